"""A report as Markdown, for a GitHub step summary or a comment on a pull request."""

import itertools
import os
import re
from collections.abc import Iterable, Iterator, Sequence

from sitebeacon._support.messages import Log
from sitebeacon.removals.model import Breakage
from sitebeacon.report import broken
from sitebeacon.report.model import Report, Row, in_plain_words

_MOST_ROWS = 500  # GitHub drops a summary of over 1 MB.
_SIGN = re.compile(r"[\\`*_\[\]|~$!#]")
_BACKTICKS = re.compile(r"`+")


class Markdown:
    """Whatever comes from the site stays text."""

    def __init__(self, site: str, log: Log) -> None:
        self._site, self._log = site, log

    def whole(
        self, summary: str, breakage: Breakage, warnings: Sequence[str], rows: Iterable[Row]
    ) -> str:
        is_shown = broken.is_announced(breakage, warnings)
        lines = [*self._opening(breakage if is_shown else Breakage()), self._text(summary), ""]
        shown_above = broken.headline(breakage.broken)
        lines += [
            f"> **Warning:** {self._text(note)}\n" for note in warnings if note != shown_above
        ]
        cells = ((row.url, row.description, in_plain_words(row.fate)) for row in rows)
        return "\n".join([*lines, *self._table(("URL", "Change", "Result"), cells)]).rstrip()

    def only_broken(self, breakage: Breakage) -> str:
        return "\n".join(self._opening(breakage)).rstrip()

    def _opening(self, breakage: Breakage) -> Iterator[str]:
        yield f"### sitebeacon: {self._text(self._site)}\n"
        if breakage.broken:
            yield f"**{broken.headline(breakage.broken)}.**\n"
            yield from self._table(("URL", "Why"), broken.summarise(self._site, breakage.broken))
        if snippet := breakage.snippet:
            code = "\n".join(map(self._log.clean, snippet.lines[:_MOST_ROWS]))
            fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(code))])
            yield f"Add to {self._text(snippet.place)}:\n"
            yield f"{fence}{self._text(snippet.language)}\n{code}\n{fence}\n"
            yield from _more(len(snippet.lines) - _MOST_ROWS)

    def _table(self, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
        rows = iter(rows)
        if shown := list(itertools.islice(rows, _MOST_ROWS)):
            yield f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|"
            yield from (f"| {' | '.join(map(self._text, row))} |" for row in shown)
            yield ""
            yield from _more(sum(1 for _ in rows))

    def _text(self, words: str) -> str:
        plain = self._log.clean(words)
        plain = plain.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return _SIGN.sub(r"\\\g<0>", plain)


def _more(number: int) -> Iterator[str]:
    if number > 0:
        yield f"{number:,} more are in report.json, in state_dir.\n"


def add_step_summary(report: Report, log: Log, *, only_broken: bool = False) -> None:
    """`only_broken` is for a build whose URLs are sent later, by a run that adds the rest."""
    file, breakage = os.environ.get("GITHUB_STEP_SUMMARY"), report.breakage
    if not file or (only_broken and not broken.is_announced(breakage, log.warnings)):
        return
    markdown = Markdown(report.site, log)
    if only_broken:
        text = markdown.only_broken(breakage)
    else:
        text = markdown.whole(report.summary(), breakage, log.warnings, report.rows())
    try:
        with open(file, "a", encoding="utf-8") as summary:
            summary.write(text + "\n\n")
    except OSError as error:
        log.warn(f"the step summary was not written to {file}: {error.strerror}")
