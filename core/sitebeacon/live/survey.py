"""What a build asks of the live site, while the generator works."""

from concurrent.futures import Future
from typing import NamedTuple

from sitebeacon._support import http
from sitebeacon._support.clock import TimeBudget
from sitebeacon._support.http import Absent, Unknown
from sitebeacon.hosts.asking import Asker
from sitebeacon.live import versions
from sitebeacon.live.fetching import (
    LiveSitemap,
    absent_if_site_is_open,
    fetch_manifest,
    fetch_robots,
    find_sitemap,
)
from sitebeacon.manifest.model import FILE_NAME, Manifest
from sitebeacon.manifest.robots import Robots
from sitebeacon.pages.model import Site
from sitebeacon.settings import Settings

_OPTIONAL_SECONDS = 3.0


class LiveSite(NamedTuple):
    manifest: Manifest | Absent | Unknown | None = None
    """This is None if the settings say to read the history from disk."""
    robots: str | Unknown | None = None
    """The text of robots.txt, which is empty if the host has none, and None if it is not needed."""
    sitemap: LiveSitemap | None = None
    """The sitemap is looked for only when no manifest was read."""
    wait_left: float = 0.0
    is_optional: bool = False
    """Whether this is a local build that will not send, so that it can do without the network."""
    asker: Asker | None = None
    """This is None if the site did not answer."""
    default_version: tuple[str, Manifest] | None = None
    """The URL and the manifest of the version that stands in for a site without pages."""


class Survey:
    """This asks the live site on a thread, so that the generator can work meanwhile."""

    def __init__(self, site: Site, settings: Settings, *, is_optional: bool) -> None:
        self._site, self._asker = site, Asker(site.url)
        self._unasked = LiveSite(wait_left=settings.wait_in_build, is_optional=is_optional)
        self._future: Future[LiveSite] | None = None
        if url := manifest_url(site.url, settings):
            wait = _OPTIONAL_SECONDS if is_optional else settings.wait_in_build
            budget = TimeBudget(wait, retries=not is_optional)
            self._future = http.in_background(
                lambda: _survey(site.url, url, settings.sitemap_file, budget, self._asker)
            )

    def result(self) -> LiveSite:
        """Call this once. It lets go of the manifest, which is large."""
        future, self._future, live = self._future, None, self._unasked
        if future:
            live = future.result()._replace(is_optional=live.is_optional)
        elif not self._site.has_own_robots:
            budget = TimeBudget(_OPTIONAL_SECONDS, retries=False)
            live = live._replace(robots=fetch_robots(self._site.url, budget))
        is_offline = isinstance(live.robots, Unknown) and live.robots.is_offline
        return live if is_offline else live._replace(asker=self._asker)


def manifest_url(site: str, settings: Settings) -> str | None:
    """Give the URL of the previous manifest, unless the settings say to read it from disk."""
    if settings.previous in ("auto", "live"):
        return site + FILE_NAME
    is_url = isinstance(settings.previous, str) and settings.previous != "local"
    return str(settings.previous) if is_url else None


def _survey(site: str, url: str, sitemap_file: str, budget: TimeBudget, asker: Asker) -> LiveSite:
    manifest = budget.retry(lambda: fetch_manifest(url, budget))
    if isinstance(manifest, Manifest) and manifest.site != site and url != site + FILE_NAME:
        # The `previous` setting names the site's old address, which matters for one deploy.
        own = fetch_manifest(site + FILE_NAME, budget)
        manifest = own if isinstance(own, Manifest) else manifest
    if isinstance(manifest, Unknown) and manifest.may_be_absent:
        manifest = absent_if_site_is_open(site, manifest, budget)
    if isinstance(manifest, Absent) or (isinstance(manifest, Manifest) and not manifest.pages):
        if default := versions.default_version(site, budget):
            robots: str | Unknown = fetch_robots(site, budget, is_site_open=True)
            return LiveSite(Absent(""), robots, wait_left=budget.left, default_version=default)
    if isinstance(manifest, Manifest):
        asker.start(manifest.host.asked)
        had_rules = bool(manifest.host_robots)
        robots = fetch_robots(site, budget, is_site_open=True, is_expected=had_rules)
        return LiveSite(manifest, robots, wait_left=budget.left)

    if isinstance(manifest, Unknown) and manifest.is_offline:
        robots = manifest
    else:
        robots = fetch_robots(site, budget, is_site_open=isinstance(manifest, Absent))
    named = Robots(robots).sitemaps if isinstance(robots, str) else []
    sitemap = find_sitemap(site, sitemap_file, named, budget)
    if not isinstance(sitemap, LiveSitemap):
        # Without either, a new site cannot be told from an old one.
        is_blind = isinstance(sitemap, Unknown) and isinstance(manifest, Absent)
        return LiveSite(sitemap if is_blind else manifest, robots, wait_left=budget.left)
    # A host that serves another tool's sitemap is open, and has never had our manifest.
    if isinstance(manifest, Unknown) and manifest.may_be_absent and not sitemap.is_ours:
        manifest, robots = Absent(manifest.why), fetch_robots(site, budget, is_site_open=True)
    return LiveSite(manifest, robots, sitemap, budget.left)
