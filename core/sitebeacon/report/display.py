"""Putting a finished report before the owner: in the log, in report.json and in a step summary."""

import os
from pathlib import Path

import msgspec

from sitebeacon._support import files
from sitebeacon.content.facts import digest_of_text
from sitebeacon.history.records import read_json
from sitebeacon.history.state import State
from sitebeacon.log import Log
from sitebeacon.report.model import RunReport

COPIES_VARIABLE = "_SITEBEACON_REPORT_COPIES"
"""The GitHub action names a folder here, because it cannot know each site's state_dir."""


def as_json(document: object, log: Log) -> bytes:
    text = msgspec.json.format(msgspec.json.encode(document), indent=1).decode()
    return f"{log.hide_key(text)}\n".encode()


def save(report: RunReport, state: State, log: Log) -> None:
    state.save(state.report, content := as_json(report, log))
    if folder := os.environ.get(COPIES_VARIABLE):
        files.write(Path(folder, f"{digest_of_text(report.site)}.json"), content)


def stored(state: State, site: str, build: str | None = None) -> RunReport | None:
    """Read report.json, if it is that of this site and, given one, of this build."""
    report = read_json(state.report, RunReport)
    return report if report and report.site == site and build in (None, report.build) else None


def show(report: RunReport, log: Log, *, in_step_summary: bool = True) -> None:
    """A build whose URLs are sent later puts only its broken URLs in the step summary."""
    if file := os.environ.get("GITHUB_STEP_SUMMARY"):
        from sitebeacon.report import markdown

        try:
            if text := markdown.render(report, log, only_broken=not in_step_summary):
                with open(file, "a", encoding="utf-8") as summary:
                    summary.write(text + "\n\n")
        except OSError as error:
            log.warn(f"the step summary was not written to {file}: {error.strerror}")
    log.result(report.summary, is_warning=bool(report.failure))
