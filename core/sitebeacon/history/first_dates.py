"""Choosing the first `lastmod` of a page. Nothing here touches the disk or the network.

The order is: declared metadata, the page's own markup, the sitemap being replaced or adopted, the
last commit, a listing's newest entry, and for a page that is known to be new, the build's time.
"""

import bisect
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from sitebeacon import urls
from sitebeacon._support.clock import DAY
from sitebeacon.manifest.model import Record
from sitebeacon.selection.catalogue import Listed

Dates = Mapping[str, int]
"""Times by path."""

_EARLIEST = 662_688_000  # A date before 1991 is a tool's placeholder, such as 1970 or 1980.
ONE_BUILD = 3600
"""Times that are at most this many seconds apart may come from the same build."""
_RECENT = 2 * DAY
_NEARLY_ALL = 0.8


class Evidence(NamedTuple):
    """Each of these costs time, so it is called only if a page still lacks a date by its turn."""

    replaced_sitemap: Callable[[], Dates]
    adopted_sitemap: Callable[[], Dates]
    last_commits: Callable[[Collection[Path]], Mapping[Path, int]]
    new_among: Callable[[Collection[str]], Collection[str]]
    """This picks the paths that are known not to have been live before this build."""


def choose(
    site: str,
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
    if sources := {path: source for path in lacking if (source := listed[path].page.source)}:
        commits = evidence.last_commits(set(sources.values()))
        take_unless_stamped(
            {p: commits[source] for p, source in sources.items() if source in commits}
        )

    new = set(evidence.new_among(lacking)) if lacking else set()
    take(dict.fromkeys(new - listings.keys(), now))
    # A listing changes with its entries, so they count even where its own source has a commit.
    for path in [*listings, *listings]:  # The second round is for a listing of listings.
        paths = filter(None, (urls.below(site, entry.url) for entry in listings[path]))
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
