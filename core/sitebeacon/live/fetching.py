"""Fetching a site's manifest, robots.txt and sitemaps. Each `Unknown` names its URL."""

import dataclasses
import time

from sitebeacon import limits, urls
from sitebeacon._support import files, http
from sitebeacon._support.clock import TimeBudget
from sitebeacon._support.http import Absent, Present, Unknown
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import FILE_NAME, Manifest
from sitebeacon.pages import sitemap_reader
from sitebeacon.pages.sitemap_reader import InvalidSitemap, SitemapFile

_FEW_ATTEMPTS = 3
_LEAST_TIME_FOR_SITEMAPS = 10.0


@dataclasses.dataclass(frozen=True)
class Damaged(Unknown):
    """The host served something that is not a whole manifest."""


@dataclasses.dataclass(frozen=True)
class LiveSitemap:
    dates: dict[str, int | None]
    """Every path that it lists, with its date if the sitemap is ours."""
    is_ours: bool
    foreign_dates: dict[str, int] = dataclasses.field(default_factory=dict)
    """The dates that another tool wrote, which may only be the time of its build."""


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
        fetched = Absent("") if is_site_open else absent_if_site_is_open(site, fetched, budget)
    if isinstance(fetched, Unknown):
        return fetched
    return files.decode(fetched.body) if isinstance(fetched, Present) else ""


def _about(url: str, unknown: Unknown) -> Unknown:
    return dataclasses.replace(unknown, why=f"{url} cannot be read: {unknown.why}")


def absent_if_site_is_open(site: str, unknown: Unknown, budget: TimeBudget) -> Absent | Unknown:
    """A 403 or a web page means "not found" only if the home page gets a different answer."""
    home, reply = http.fetch(site, budget, limits.PAGE_BYTES), unknown.reply
    if isinstance(home, Unknown):
        return dataclasses.replace(unknown, why=f"{unknown.why}, and the home page is closed too")
    if reply and reply.status == 200 and isinstance(home, Present):
        if http.title_or_body(home.body) == http.title_or_body(reply.body):
            seen = "the same one for every address, such as a maintenance page"
            if home.url != site:
                seen = f"after redirecting to {home.url.partition('?')[0]}, perhaps a login"
            return dataclasses.replace(unknown, why=f"{unknown.why} ({seen})")
    return Absent(unknown.why)


def find_sitemap(
    site: str, sitemap_file: str, named: list[str], budget: TimeBudget
) -> LiveSitemap | Absent | Unknown:
    names = (sitemap_file, "sitemap.xml", "sitemap.xml.gz", "sitemap.txt")
    declared = filter(None, (urls.resolve(site, link) for link in named[:5]))
    for url in dict.fromkeys([*(site + name for name in names), *declared]):
        parts = Absent("") if urls.below(site, url) is None else fetch_sitemaps(url, budget)
        if isinstance(parts, Unknown):
            return parts
        if isinstance(parts, Absent):
            continue
        locations = sitemap_reader.by_path(site, sitemap_reader.pages_in(parts))
        dates = sitemap_reader.dates_of(locations)
        if parts[url].is_ours:
            return LiveSitemap({path: dates.get(path) for path in locations}, is_ours=True)
        return LiveSitemap(dict.fromkeys(locations), is_ours=False, foreign_dates=dates)
    return Absent("the site has no sitemap")


def fetch_sitemaps(start: str, budget: TimeBudget) -> dict[str, SitemapFile] | Absent | Unknown:
    """Fetch a sitemap and, if it is an index, its parts on the same host. They are keyed by URL."""
    deadline = time.monotonic() + max(budget.left, _LEAST_TIME_FOR_SITEMAPS)
    failure: Absent | Unknown | None = None

    def load(url: str) -> SitemapFile:
        nonlocal failure
        if time.monotonic() > deadline:
            raise InvalidSitemap("its parts take longer to fetch than max_wait allows")
        fetched = http.fetch(url, budget, limits.SITEMAP_BYTES)
        if isinstance(fetched, Present) and (sitemap := sitemap_reader.parse(fetched.body)):
            return sitemap
        if isinstance(fetched, Unknown) and not fetched.may_be_absent:
            failure = _about(url, fetched)
        elif url == start:
            failure = Absent(f"{start} is not there")
        raise InvalidSitemap(f"{url} is missing, although it is listed there")

    try:
        return sitemap_reader.walk(start, load)
    except InvalidSitemap as error:
        refusal = _about(start, Unknown(str(error), is_temporary=False))
        return refusal if failure is None else failure
