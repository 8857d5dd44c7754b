"""The text of `sitebeacon status`: what changed, in columns, and a summary of the rest."""

import re
import shlex
from collections.abc import Iterator, Sequence

from sitebeacon._support import values
from sitebeacon.log import Log, count, examples
from sitebeacon.manifest.model import Manifest
from sitebeacon.report import broken
from sitebeacon.report.model import (
    Outcome,
    Problem,
    Row,
    RunReport,
    about_held_back,
    in_plain_words,
)

_EXAMPLES = 2
_WIDEST_COLUMN = 80
_URL = re.compile(r"https?://\S+")


def of_site(manifest: Manifest, report: RunReport, log: Log) -> Iterator[str]:
    for title, found in (
        (broken.redirected_headline, report.redirected),
        (broken.headline, report.broken if broken.is_announced(report) else []),
        (broken.earlier_headline, report.still_broken),
    ):
        if found:
            yield from map(log.clean, [f"{title(found)}:", *broken.details(report.site, found)])
    if report.still_broken or broken.is_announced(report):
        yield from map(log.clean, [*broken.remedy(report), ""])
    if changes := report.urls:
        cells = [(row.url, row.description, in_plain_words(row.fate)) for row in changes]
        yield from _columns([("URL", "Change", "Result"), *cells], log)
        results = dict.fromkeys((row.fate, row.why) for row in changes if row.fate != Outcome.SENT)
        if results:
            yield ""
        yield from (log.clean(f"{in_plain_words(fate)}: {why}") for fate, why in results)
    else:
        yield "Nothing changed, and nothing is pending."
    for line in about_held_back(report):
        yield log.clean(f"{line}: {examples(report.held_back, _EXAMPLES)}.")
        command = shlex.join(["sitebeacon", "submit", report.site, "--url", report.held_back[0]])
        yield log.clean(f"To send one: {command}")
    listed = count(len(manifest.pages), "page")
    yield f"\n{manifest.site} has {listed} in its sitemap, built {values.w3c(manifest.build.time)}."

    left_out: dict[str, list[str]] = {}
    for row in report.left_out:
        path = row.url.removeprefix(manifest.site) or row.url
        left_out.setdefault(_URL.sub("another address", row.reason), []).append(path)
    if left_out:
        yield f"Left out ({sum(map(len, left_out.values())):,}; --json lists them all):"
        groups = sorted(left_out.items(), key=lambda group: -len(group[1]))
        yield from _columns(
            [(f"  {why}", examples(paths, _EXAMPLES)) for why, paths in groups], log
        )


def of_page(rows: Sequence[Row], log: Log) -> Iterator[str]:
    for row in rows:
        change = row.description if row.fate else f"{row.change}: {row.reason}"
        yield log.clean(f"{row.url}: {change}")
        if row.fate:
            yield log.clean(f"  {in_plain_words(row.fate)}: {row.why}")


def of_problems(problems: Sequence[Problem], log: Log) -> Iterator[str]:
    if problems:
        yield "Problems:"
        yield from _columns([(f"  {p.url}", p.problem) for p in problems], log)


def _columns(rows: Sequence[Sequence[str]], log: Log) -> Iterator[str]:
    cleaned = [list(map(log.clean, row)) for row in rows]
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*cleaned, strict=True)]
    for row in cleaned:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
