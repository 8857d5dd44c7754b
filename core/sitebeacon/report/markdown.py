"""A report as Markdown, for a GitHub step summary or a comment on a pull request."""

import re
from collections.abc import Iterator, Sequence

from sitebeacon.hosts.paste import Snippet
from sitebeacon.log import Log
from sitebeacon.redirects.model import Broken
from sitebeacon.report import broken
from sitebeacon.report.model import RunReport, in_plain_words

_MOST_ROWS = 500  # GitHub drops a summary of over 1 MB.
_SIGN = re.compile(r"[\\`*_\[\]|~$!#]")
_BACKTICKS = re.compile(r"`+")


def render(report: RunReport, log: Log, *, only_broken: bool = False) -> str:
    """Whatever comes from the site stays text."""
    has_broken, headline = broken.is_announced(report), broken.headline(report.broken)
    if only_broken and not (has_broken or report.redirected):
        return ""
    lines = [f"### sitebeacon: {_text(report.site, log)}\n"]
    if has_broken:
        lines += _section(headline, report.site, report.broken, report.redirects_to_add, log)
        lines += [f"{_text(line, log)}\n" for line in broken.to_let_go(report)]
    if moved := report.redirected:
        title = broken.redirected_headline(moved)
        lines += _section(title, report.site, moved, report.redirects_to_keep, log)
    if not only_broken:
        notes = (note for note in report.warnings if note != headline)
        lines += [
            _text(report.summary, log),
            "",
            *(f"> **Warning:** {_text(n, log)}\n" for n in notes),
        ]
        cells = [(row.url, row.description, in_plain_words(row.fate)) for row in report.urls]
        lines += _table(("URL", "Change", "Result"), cells, log)
    return "\n".join(lines).rstrip()


def _section(
    title: str, site: str, rows: Sequence[Broken], snippet: Snippet | None, log: Log
) -> Iterator[str]:
    yield f"**{title}.**\n"
    yield from _table(("URL", "Why"), broken.summarise(site, rows), log)
    if snippet:
        code = "\n".join(map(log.clean, snippet.lines[:_MOST_ROWS]))
        fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(code))])
        yield f"Add to {_text(snippet.place, log)}:\n"
        yield f"{fence}{_text(snippet.language, log)}\n{code}\n{fence}\n"
        yield from _more(len(snippet.lines) - _MOST_ROWS)


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]], log: Log) -> Iterator[str]:
    if rows:
        yield f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|"
        for row in rows[:_MOST_ROWS]:
            yield f"| {' | '.join(_text(cell, log) for cell in row)} |"
        yield ""
        yield from _more(len(rows) - _MOST_ROWS)


def _text(words: str, log: Log) -> str:
    plain = log.clean(words).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _SIGN.sub(r"\\\g<0>", plain)


def _more(number: int) -> Iterator[str]:
    if number > 0:
        yield f"{number:,} more are in report.json, in state_dir.\n"
