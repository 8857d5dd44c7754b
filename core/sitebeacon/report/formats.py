"""A report as JSON, and as Markdown for a GitHub step summary."""

import itertools
import json
import os
import re
from collections.abc import Iterator, Mapping

from sitebeacon._support.messages import Log
from sitebeacon.report.model import Report, in_plain_words

FORMAT = 1
_ROWS_IN_SUMMARY = 500  # GitHub drops a summary of over 1 MB
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]|~$!#]")


def as_json(
    report: Report, log: Log, earlier: Mapping[str, object] | None = None
) -> Iterator[bytes]:
    """`earlier` is the same build's first report, for a run that has no findings of its own."""
    document: dict[str, object] = {
        "format": FORMAT,
        "site": report.site,
        "build": report.build and report.build.id,
        "summary": report.summary(),
        "failures_in_a_row": report.build.failures if report.build else 0,
        "replay": report.replay,
        "warnings": log.warnings,
    }
    if details := report.details:
        document |= {
            "counts": report.counts(),
            "history": details.history,
            "decision": details.decision,
            "left_out": [{"url": u, "reason": why} for u, why in sorted(details.left_out.items())],
            "problems": [problem._asdict() for problem in details.problems],
        }
    document |= {k: v for k, v in (earlier or {}).items() if k not in (*document, "urls")}
    yield log.hide_key(json.dumps(document, indent=1).removesuffix("\n}")).encode()
    # The one list that may be huge is streamed, a row to a line.
    rows, separator = report.rows(), "\n  "
    yield b',\n "urls": ['
    while piece := [json.dumps(row._asdict()) for row in itertools.islice(rows, 5000)]:
        yield log.hide_key(separator + ",\n  ".join(piece)).encode()
        separator = ",\n  "
    yield b"]\n}\n"


def add_step_summary(report: Report, log: Log) -> None:
    if not (file := os.environ.get("GITHUB_STEP_SUMMARY")):
        return

    def text(words: str) -> str:
        plain = log.clean(words).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return _MARKDOWN_SIGN.sub(r"\\\g<0>", plain)

    lines = [f"### sitebeacon: {text(report.site)}", "", text(report.summary()), ""]
    lines += [f"> **Warning:** {text(note)}\n" for note in log.warnings]
    if total := len(report.delivery.changes):
        lines += ["| URL | Change | Result |", "|---|---|---|"]
        lines += [
            f"| {text(row.url)} | {text(row.reason)} | {in_plain_words(row.fate)} |"
            for row in itertools.islice(report.rows(), _ROWS_IN_SUMMARY)
        ]
    if total > _ROWS_IN_SUMMARY:
        lines.append(f"\n{total - _ROWS_IN_SUMMARY:,} more are in report.json, in state_dir.")
    try:
        with open(file, "a", encoding="utf-8") as summary:
            summary.write("\n".join(lines) + "\n\n")
    except OSError as error:
        log.warn(f"the step summary was not written to {file}: {error.strerror}")
