"""Telling the owner which URLs a build breaks. Large moves are summed up by folder."""

from collections import defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from sitebeacon.hosts.paste import Snippet
from sitebeacon.hosts.rules import HostRules
from sitebeacon.log import Log, count
from sitebeacon.manifest.model import Why
from sitebeacon.redirects import mending
from sitebeacon.redirects.model import Breakage, Broken, by_shift
from sitebeacon.report.model import WHOLE_REPORT, RunReport
from sitebeacon.settings import Settings
from sitebeacon.urls import folders_of

_FOLDER_SIZE = 5
_LINES_IN_LOG = 25
_LONGEST_LINE = 1000
_WORDS = {
    Why.MOVED: "moved to {}",
    Why.GONE: "gone",
    Why.NOT_COMPARED: "gone or moved: its live page was not compared with the new ones",
    Why.REDIRECT_DROPPED: "the redirect to {} was dropped",
    Why.REDIRECT_TO_NOWHERE: "redirects to {}, which is missing",
    Why.REDIRECT_LOOP: "redirects in a loop, through {}",
}
_WORDS_WITHOUT_TARGET = _WORDS | {
    Why.REDIRECT_DROPPED: "the redirect was dropped",
    Why.REDIRECT_TO_NOWHERE: "redirects to a missing page",
    Why.REDIRECT_LOOP: "redirects in a loop",
}


class Line(NamedTuple):
    address: str
    what: str


def headline(broken: Sequence[Broken]) -> str:
    return f"{count(len(broken), 'URL')} will stop working"


def earlier_headline(broken: Sequence[Broken]) -> str:
    return f"{count(len(broken), 'URL')} stopped working in the last 30 days"


def redirected_headline(moved: Sequence[Broken]) -> str:
    result = "the old URL now redirects" if len(moved) == 1 else "the old URLs now redirect"
    return f"{count(len(moved), 'page')} moved, and {result}"


def is_announced(report: RunReport) -> bool:
    """Whether the build warned of broken URLs, which it does not if on_broken_url is ignore."""
    return headline(report.broken) in report.warnings


def tell(report: RunReport, breakage: Breakage, on_broken_url: str, log: Log) -> None:
    site = report.site
    if moved := report.redirected:
        keep = _to_paste(
            report.redirects_to_keep,
            "Later builds keep these redirects. To have them in your source too, add",
        )
        log.info(redirected_headline(moved), [*details(site, moved), *keep])
    if on_broken_url == "ignore":
        return
    if not breakage.is_checked and on_broken_url == "fail":
        log.warn(
            "on_broken_url could not check for broken URLs, since the previous build cannot be "
            "read. Build again once it can"
        )
    if report.broken:
        log.warn(headline(report.broken), [*details(site, report.broken), *remedy(report)])
    if faulty := breakage.never_worked:
        log.warn(
            f"{count(len(faulty), 'redirect')} cannot work. Correct or remove each",
            details(site, faulty),
        )


def remedy(report: RunReport) -> list[str]:
    opening = "To redirect, check each target and add"
    return [*_to_paste(report.redirects_to_add, opening), *to_let_go(report)]


def to_let_go(report: RunReport) -> list[str]:
    # Any further down, the line could land within a TOML table.
    opening = (
        "To let a URL go instead, replace 'retired', or add it as the first line in sitebeacon's "
        "settings"
    )
    if len(line := report.retired or "") > _LONGEST_LINE:
        return [f"{opening}. The line to paste is in {WHOLE_REPORT}."]
    return [f"{opening}:", line]


def _to_paste(snippet: Snippet | None, opening: str) -> list[str]:
    if snippet is None:
        return []
    lines = [f"{opening} to {snippet.place}:", *snippet.lines[:_LINES_IN_LOG]]
    if (rest := len(snippet.lines) - _LINES_IN_LOG) > 0:
        lines.append(f"The rest ({count(rest, 'line')}) is in {WHOLE_REPORT}.")
    return lines


def details(site: str, broken: Sequence[Broken]) -> list[str]:
    lines = summarise(site, broken)
    shown = [f"  {line.address}: {line.what}" for line in lines[:_LINES_IN_LOG]]
    if len(lines) > _LINES_IN_LOG:
        shown.append(f"  and {len(lines) - _LINES_IN_LOG:,} more")
    return shown


def summarise(site: str, broken: Sequence[Broken]) -> list[Line]:
    """One line for each folder whose URLs broke in the same way, and then one for each URL."""
    rest = {each.url: each for each in broken}
    lines = []

    def sum_up(urls: list[str], folder: str, why: Why, target: str | None) -> None:
        if len(urls) >= _FOLDER_SIZE:
            lines.append(Line(f"{folder}* ({count(len(urls), 'URL')})", _say(why, target)))
            for url in urls:
                del rest[url]

    moves = {url: each.target or "" for url, each in rest.items() if each.why is Why.MOVED}
    for shift, group in by_shift(moves).items():
        sum_up(group, shift.old, Why.MOVED, f"{shift.new}*")
    by_folder = defaultdict(list)
    for url, each in rest.items():
        by_folder[next(folders_of(url.rstrip("/"))), each.why].append(url)
    for (folder, why), group in by_folder.items():
        if folder.count("/") > site.count("/") and why is not Why.MOVED:
            sum_up(group, folder, why, None)
    return [*lines, *(Line(each.url, _say(each.why, each.target)) for each in rest.values())]


def _say(why: Why, target: str | None) -> str:
    return (_WORDS if target else _WORDS_WITHOUT_TARGET)[why].format(target)


def with_remedy(
    report: RunReport, listed: Container[str], settings: Settings, host: HostRules | None = None
) -> RunReport:
    """Add the lines that would mend a report's broken URLs."""
    if not (found := [*report.broken, *report.still_broken]):
        return report
    is_told = report.broken and settings.on_broken_url != "ignore"
    moved = {each.url.removeprefix(report.site): each.target or "" for each in report.redirected}
    add = mending.to_redirect(report.site, found, listed, settings, host, moved if is_told else {})
    keep = report.redirects_to_keep
    return replace(
        report,
        redirects_to_add=add,
        redirects_to_keep=None if is_told and add and keep and add.place == keep.place else keep,
        retired=mending.to_retire([each.url.removeprefix(report.site) for each in found], settings),
    )
