"""Gathering the evidence for the first dates of pages, from the folder, git and the live site."""

import itertools
from collections.abc import Collection

from sitebeacon import limits, urls
from sitebeacon._support import http
from sitebeacon._support.clock import TimeBudget
from sitebeacon.history import first_dates, generator_sitemap, git_log
from sitebeacon.history.diff import Diff
from sitebeacon.history.generator_sitemap import GeneratorSitemap
from sitebeacon.history.sources import Sources
from sitebeacon.pages.model import Site
from sitebeacon.selection.catalogue import Catalogue
from sitebeacon.settings import Settings

_PAGES_THAT_SHOW_A_SITE = 3
_SECONDS_FOR_ASKING = 5.0


def add_first_dates(
    diff: Diff,
    site: Site,
    settings: Settings,
    catalogue: Catalogue,
    replaced: GeneratorSitemap,
    sources: Sources,
    now: int,
) -> None:
    def replaced_dates() -> first_dates.Dates:
        if site.has_generator:
            return generator_sitemap.dates_in(site, settings, catalogue)
        return replaced.dates

    def adopted_dates() -> first_dates.Dates:
        dates = sources.sitemap.foreign_dates if sources.sitemap else {}
        return urls.respelled(dates, catalogue.listed)

    def new_among(paths: Collection[str]) -> Collection[str]:
        return _never_live(site.url, sorted(diff.first_seen.intersection(paths)), sources)

    evidence = first_dates.Evidence(replaced_dates, adopted_dates, git_log.last_changes, new_among)
    chosen = first_dates.choose(site.url, catalogue.listed, diff.pages, evidence, now)
    for path, time in chosen.items():
        diff.pages[path] = diff.pages[path]._replace(lastmod=time)


def _never_live(site: str, paths: list[str], sources: Sources) -> Collection[str]:
    """Pick those that are known to be new, among pages that no earlier build or sitemap had."""
    live = sources.sitemap
    if not paths or sources.builds or (live and live.is_ours):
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
