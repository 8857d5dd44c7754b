"""Choosing the `lastmod` of each page that has none from an earlier build.

A page that moved unchanged keeps its date. Otherwise the order is: declared metadata, the
page's own markup, the sitemap being replaced or adopted, the last commit, a listing's newest entry,
and for a page that is known to be new, the build's time.
"""

import bisect
import itertools
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from sitebeacon import limits, urls
from sitebeacon._support import http
from sitebeacon._support.clock import DAY, ONE_BUILD, TimeBudget
from sitebeacon.catalogue import generator_sitemap
from sitebeacon.catalogue.model import Catalogue, Listed
from sitebeacon.history import git_log
from sitebeacon.history.diff import Changes
from sitebeacon.history.model import History
from sitebeacon.manifest.model import Record
from sitebeacon.pages.model import Site
from sitebeacon.settings import Settings

Dates = Mapping[str, int]
"""Times by path."""

_EARLIEST = 662_688_000  # A date before 1991 is a tool's placeholder, such as 1970 or 1980.
_RECENT = 2 * DAY
_NEARLY_ALL = 0.8
_PAGES_THAT_SHOW_A_SITE = 3
_SECONDS_FOR_ASKING = 5.0


class Evidence(NamedTuple):
    """Each of these costs time, so it is called only if a page still lacks a date by its turn."""

    replaced_sitemap: Callable[[], Dates]
    adopted_sitemap: Callable[[], Dates]
    last_commits: Callable[[Collection[Path]], Mapping[Path, int]]
    new_among: Callable[[Collection[str]], Collection[str]]
    """This picks the paths that are known not to have been live before this build."""


def dated_pages(
    site: Site,
    settings: Settings,
    catalogue: Catalogue,
    history: History,
    changes: Changes,
    moved: Mapping[str, Record],
    now: int,
) -> dict[str, Record]:
    """`moved` has the earlier record of each page that moved unchanged, by its new path."""
    listed, pages = catalogue.listed, changes.pages

    def replaced_dates() -> Dates:
        if site.has_generator:
            return generator_sitemap.dates_in(site, settings, listed)
        return catalogue.generator_sitemap.dates

    def adopted_dates() -> Dates:
        return urls.respelled(history.sitemap.foreign_dates if history.sitemap else {}, listed)

    def new_among(paths: Collection[str]) -> Collection[str]:
        return _never_live(site.url, sorted(changes.first_seen.intersection(paths)), history)

    evidence = Evidence(replaced_dates, adopted_dates, git_log.last_changes, new_among)
    chosen: dict[str, int | None] = dict(choose(listed, pages, evidence, now))
    for path, earlier in moved.items():
        dates = [earlier.lastmod, listed[path].page.declared.modified]
        first = chosen.get(path, pages[path].lastmod)
        known = (date for date in dates if date is not None and date <= now)
        chosen[path] = max(known, default=None if first == now else first)
    return pages | {path: replace(pages[path], lastmod=time) for path, time in chosen.items()}


def choose(
    listed: Mapping[str, Listed],
    records: Mapping[str, Record],
    evidence: Evidence,
    now: int,
) -> dict[str, int]:
    """Give a date to each page whose record has none, where anything tells it."""
    lacking = {path for path, record in records.items() if record.lastmod is None}
    chosen: dict[str, int] = {}

    def take(dates: Dates) -> None:
        usable = {path: time for path, time in dates.items() if path in lacking and time <= now}
        chosen.update(usable)
        lacking.difference_update(usable)

    def take_unless_stamped(dates: Dates, written: int = now) -> None:
        take(_without_stamps(dates, lacking, written, fewest=min(2, len(listed))))

    take({p: time for p in lacking if (time := listed[p].page.declared.modified) is not None})
    if lacking:
        take_unless_stamped({p: t for p, each in listed.items() if (t := each.facts.modified)})
    if lacking:
        take_unless_stamped(evidence.replaced_sitemap())
    if lacking and (adopted := evidence.adopted_sitemap()):
        # The build that wrote it may be months old, and its stamp is no truer for that.
        take_unless_stamped(adopted, min(now, max(adopted.values())))

    listings = {path: listed[path].page.entries for path in lacking if listed[path].page.entries}
    if sources := {path: Path(source) for path in lacking if (source := listed[path].page.source)}:
        commits = evidence.last_commits(set(sources.values()))
        take_unless_stamped(
            {p: commits[source] for p, source in sources.items() if source in commits}
        )

    new = set(evidence.new_among(lacking)) if lacking else set()
    take(dict.fromkeys(new - listings.keys(), now))
    # A listing changes with its entries, so they count even where its own source has a commit.
    spelt = {each.page.url: path for path, each in listed.items()} if listings else {}
    for path in [*listings, *listings]:  # The second round is for a listing of listings.
        paths = filter(None, (spelt.get(entry.url) for entry in listings[path]))
        times = [chosen.get(p) or records[p].lastmod for p in (path, *paths) if p in records]
        if newest := max(filter(None, times), default=None):
            chosen[path] = newest
    return dict.fromkeys(new, now) | chosen


def _without_stamps(dates: Dates, lacking: Collection[str], written: int, fewest: int) -> Dates:
    """Drop a recent time that nearly every page has, since it is that of a build or a checkout.

    Some tools stamp only the pages that declare no date, so those are also judged by themselves.
    """
    dates = {path: time for path, time in dates.items() if time >= _EARLIEST}
    for paths in (dates, lacking):
        times = sorted(dates[path] for path in paths if path in dates)
        if len(times) < fewest:
            continue
        median = times[len(times) // 2]
        first, last = median - ONE_BUILD, median + ONE_BUILD
        shared = bisect.bisect_right(times, last) - bisect.bisect_left(times, first)
        if shared >= _NEARLY_ALL * len(times) and median >= written - _RECENT:
            dates = {path: time for path, time in dates.items() if not first <= time <= last}
    return dates


def _never_live(site: str, paths: list[str], history: History) -> Collection[str]:
    """Pick those that are known to be new, among pages that no earlier build or sitemap had."""
    live = history.sitemap
    if not paths or history.builds or history.predecessor or (live and live.is_ours):
        return paths
    if live is None:  # The history is unknown, or the owner keeps builds off the network.
        return ()
    budget = TimeBudget(_SECONDS_FOR_ASKING, retries=False)

    def is_absent(path: str) -> bool:
        return http.seems_absent(http.fetch_once(site + path, budget, limits.PAGE_BYTES))

    if live.dates:  # Another tool's sitemap may omit pages that are years old.
        return list(filter(is_absent, paths)) if len(paths) <= limits.PAGES_ASKED_ABOUT else ()
    sample = itertools.islice(dict.fromkeys(["", *paths]), _PAGES_THAT_SHOW_A_SITE)
    return paths if all(map(is_absent, sample)) else ()
