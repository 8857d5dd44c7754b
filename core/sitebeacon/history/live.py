"""Asking the live site about the previous build. Each `Unknown` here names the URL concerned."""

import dataclasses
import re
import time

from sitebeacon import limits, urls
from sitebeacon._support import files, http
from sitebeacon._support.clock import TimeBudget
from sitebeacon._support.http import Absent, Present, Unknown
from sitebeacon.history import sitemap_reader
from sitebeacon.history.sitemap_reader import InvalidSitemap, SitemapFile
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import FILE_NAME, Manifest
from sitebeacon.selection.robots import Robots

_FEW_ATTEMPTS = 3
_LEAST_TIME_FOR_SITEMAPS = 10.0
_TITLE = re.compile(rb"<title[^<>]*>([^<]*)", re.IGNORECASE)


@dataclasses.dataclass(frozen=True)
class Damaged(Unknown):
    """The host served something that is not a whole manifest."""


@dataclasses.dataclass
class LiveSitemap:
    dates: dict[str, int | None]
    """Every path that it lists, with its date if the sitemap is ours."""
    is_ours: bool
    foreign_dates: dict[str, int] = dataclasses.field(default_factory=dict)
    """The dates that another tool wrote, which may only be the time of its build."""


@dataclasses.dataclass
class LiveView:
    manifest: Manifest | Absent | Unknown
    robots: str | Unknown
    """The text of robots.txt, which is empty if the host has none."""
    sitemap: LiveSitemap | None = None
    """The sitemap is looked for only when no manifest was read."""
    wait_left: float = 0.0


def survey(site: str, manifest_url: str, sitemap_file: str, budget: TimeBudget) -> LiveView:
    manifest = budget.retry(lambda: fetch_manifest(manifest_url, budget))
    if isinstance(manifest, Unknown) and manifest.may_be_absent:
        manifest = _absent_if_site_is_open(site, manifest, budget)
    if isinstance(manifest, Unknown) and manifest.is_offline:
        view = LiveView(manifest, robots=manifest)
    else:
        is_open = not isinstance(manifest, Unknown)
        is_expected = isinstance(manifest, Manifest) and bool(manifest.host_robots)
        robots = fetch_robots(site, budget, is_site_open=is_open, is_expected=is_expected)
        view = LiveView(manifest, robots)
    if not isinstance(manifest, Manifest):
        _add_sitemap(view, site, sitemap_file, budget)
    view.wait_left = budget.left
    return view


def _add_sitemap(view: LiveView, site: str, sitemap_file: str, budget: TimeBudget) -> None:
    robots = Robots(view.robots if isinstance(view.robots, str) else "")
    sitemap = _find_sitemap(site, sitemap_file, robots, budget)
    manifest = view.manifest
    if isinstance(sitemap, LiveSitemap):
        view.sitemap = sitemap
        # A host that serves another tool's sitemap is open, and has never had our manifest.
        if isinstance(manifest, Unknown) and manifest.may_be_absent and not sitemap.is_ours:
            view.manifest = Absent(manifest.why)
            view.robots = fetch_robots(site, budget, is_site_open=True)
    elif isinstance(sitemap, Unknown) and isinstance(manifest, Absent):
        view.manifest = sitemap  # Without either, a new site cannot be told from an old one.


def fetch_manifest(url: str, budget: TimeBudget) -> Manifest | Absent | Unknown:
    """Make one attempt to read a manifest."""
    fetched = http.fetch_text_once(url, budget, limits.MANIFEST_BYTES)
    if not isinstance(fetched, Present):
        return _about(url, fetched) if isinstance(fetched, Unknown) else fetched
    try:
        return codec.decode(fetched.body, url)
    except codec.InvalidManifest as error:
        # It may have been caught in the middle of an upload.
        reply = http.Reply(200, b"", fetched.headers, fetched.url)
        return Damaged(f"{url} cannot be read: {error}", max_attempts=_FEW_ATTEMPTS, reply=reply)


def manifest_at_or_above(url: str, budget: TimeBudget) -> Manifest | Absent | Unknown:
    """Find the manifest from a URL that may be a page's and not its site's."""
    found = fetch_manifest(url + FILE_NAME, budget)
    if http.seems_absent(found) and not urls.is_host_root(url):
        return manifest_at_or_above(urls.parent_of(url), budget)
    return found


def fetch_robots(
    site: str, budget: TimeBudget, *, is_site_open: bool = False, is_expected: bool = False
) -> str | Unknown:
    """Fetch the text of the host's robots.txt, which is empty if there is none.

    Where the host is known to have had rules, only a plain 404 or 410 shows that they are gone.
    """
    url = urls.origin(site) + "/robots.txt"

    def attempt() -> http.Fetched:
        fetched = http.fetch_text_once(url, budget)
        if isinstance(fetched, Unknown):  # The rest of the budget is kept for sending.
            return dataclasses.replace(_about(url, fetched), max_attempts=_FEW_ATTEMPTS)
        return fetched

    fetched = budget.retry(attempt)
    if isinstance(fetched, Unknown) and fetched.may_be_absent and not is_expected:
        fetched = Absent("") if is_site_open else _absent_if_site_is_open(site, fetched, budget)
    if isinstance(fetched, Unknown):
        return fetched
    return files.decode(fetched.body) if isinstance(fetched, Present) else ""


def _about(url: str, unknown: Unknown) -> Unknown:
    return dataclasses.replace(unknown, why=f"{url} cannot be read: {unknown.why}")


def _absent_if_site_is_open(site: str, unknown: Unknown, budget: TimeBudget) -> Absent | Unknown:
    """A 403 or a web page means "not found" only if the home page gets a different answer."""
    home, reply = http.fetch(site, budget, limits.PAGE_BYTES), unknown.reply
    if isinstance(home, Unknown):
        return dataclasses.replace(unknown, why=f"{unknown.why}, and the home page is closed too")
    if reply and reply.status == 200 and isinstance(home, Present):
        if _title_or_body(home.body) == _title_or_body(reply.body):
            seen = "the same one for every address, such as a maintenance page"
            if home.url != site:
                seen = f"after redirecting to {home.url.partition('?')[0]}, perhaps a login"
            return dataclasses.replace(unknown, why=f"{unknown.why} ({seen})")
    return Absent(unknown.why)


def _title_or_body(page: bytes) -> bytes:
    """A maintenance or login page may differ from one request to the next, but not in its title."""
    return title[1] if (title := _TITLE.search(page)) else page


def _find_sitemap(
    site: str, sitemap_file: str, robots: Robots, budget: TimeBudget
) -> LiveSitemap | Absent | Unknown:
    names = (sitemap_file, "sitemap.xml", "sitemap.xml.gz", "sitemap.txt")
    declared = filter(None, (urls.resolve(site, link) for link in robots.sitemaps[:5]))
    for url in dict.fromkeys([*(site + name for name in names), *declared]):
        parts = Absent("") if urls.below(site, url) is None else fetch_sitemaps(url, budget)
        if isinstance(parts, Unknown):
            return parts
        if isinstance(parts, Absent):
            continue
        entries = (each for part in parts.values() if not part.is_index for each in part.locations)
        locations = sitemap_reader.by_path(site, entries)
        dates = sitemap_reader.dates_of(locations)
        if parts[url].is_ours:
            return LiveSitemap({path: dates.get(path) for path in locations}, is_ours=True)
        return LiveSitemap(dict.fromkeys(locations), is_ours=False, foreign_dates=dates)
    return Absent("the site has no sitemap")


def fetch_sitemaps(start: str, budget: TimeBudget) -> dict[str, SitemapFile] | Absent | Unknown:
    """Fetch a sitemap and, if it is an index, its parts on the same host. They are keyed by URL."""
    deadline = time.monotonic() + max(budget.left, _LEAST_TIME_FOR_SITEMAPS)
    found: dict[str, SitemapFile] = {}
    queue = [start]

    def refusal(url: str, why: str) -> Unknown:
        return _about(url, Unknown(why, is_temporary=False))

    for url in queue:
        if time.monotonic() > deadline:
            return refusal(start, "its parts take longer to fetch than max_wait allows")
        fetched = http.fetch(url, budget, limits.SITEMAP_BYTES)
        if isinstance(fetched, Unknown) and not fetched.may_be_absent:
            return _about(url, fetched)
        try:
            sitemap = sitemap_reader.parse(fetched.body) if isinstance(fetched, Present) else None
        except InvalidSitemap as error:
            return refusal(url, str(error))
        if sitemap is None and url == start:
            return Absent(f"{start} is not there")
        if sitemap is None:
            return refusal(url, f"it is missing, although {start} lists it")
        found[url] = sitemap
        if sum(len(each.locations) for each in found.values()) > limits.SITE_URLS:
            return refusal(start, f"it lists over {limits.SITE_URLS:,} URLs")
        for location in sitemap.locations if sitemap.is_index else ():
            part = urls.resolve(url, location.url)
            if part and urls.host(part) == urls.host(start) and part not in queue:
                queue.append(part)
            if len(queue) > limits.FETCHED_SITEMAPS:
                return refusal(start, f"it has over {limits.FETCHED_SITEMAPS} parts")
    return found
