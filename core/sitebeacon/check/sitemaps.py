"""Examining a live sitemap."""

import re

from sitebeacon import limits, urls
from sitebeacon._support import clock, http, values
from sitebeacon._support.clock import TimeBudget
from sitebeacon.check.findings import Findings
from sitebeacon.live import fetching, versions
from sitebeacon.output import navigation
from sitebeacon.pages.sitemap_reader import NAMESPACE, Location

_W3C_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?")


def examine(site: str, name: str, budget: TimeBudget, findings: Findings) -> list[str]:
    """Return the URLs that the sitemap lists within the site."""
    parts = fetching.fetch_sitemaps(site + name, budget)
    if not isinstance(parts, dict):
        is_missing = isinstance(parts, http.Absent)
        findings.add("sitemap-missing" if is_missing else "sitemap-unreadable", parts.why)
        return []
    own = parts[site + name]
    is_elsewhere = not any(location.url.startswith(site) for location in own.locations)
    is_for_navigation = own.namespace == navigation.NAMESPACE or (
        own.is_ours and is_elsewhere and versions.is_versioned(site)
    )
    if is_for_navigation and not urls.is_host_root(site):
        # This version got its alias after it was built, so only the root's sitemap lists it.
        listed = examine(urls.parent_of(site), name, budget, findings)
        return [url for url in listed if url.startswith(site)]
    if not own.is_ours:
        findings.add("sitemap-foreign", f"{site}{name} was not written by sitebeacon")
    locations: dict[str, Location] = {}
    for url, sitemap in parts.items():
        if sitemap.namespace != NAMESPACE:
            findings.add("sitemap-form", f"{url} is not in the namespace {NAMESPACE}")
        if not sitemap.locations:
            findings.add("sitemap-form", f"{url} lists nothing")
        if len(sitemap.locations) > limits.SITEMAP_URLS:
            findings.add("sitemap-limit", f"{url} has over {limits.SITEMAP_URLS:,} entries")
        for location in sitemap.locations:
            _examine_entry(site, location, findings)
            if location.url in locations:
                findings.add("sitemap-form", f"{location.url} is listed twice")
            if not sitemap.is_index:
                locations[location.url] = location
    _examine_languages(locations, findings)
    return [url for url in locations if url.startswith(site)]


def _examine_entry(site: str, location: Location, findings: Findings) -> None:
    url, lastmod = location.url, location.lastmod
    if not url.startswith(("http://", "https://")):
        findings.add("sitemap-form", f"{url!r} is not an absolute URL")
    elif len(url) > limits.URL_LENGTH:
        findings.add("sitemap-limit", f"{url[:80]}... is over {limits.URL_LENGTH:,} characters")
    elif not url.isascii() or " " in url:
        findings.add("sitemap-form", f"{url} is not percent-encoded")
    elif not (urls.resolve(site, url) or "").startswith(site):
        findings.misplaced(site, url, f"the sitemap lists {url}, which is outside {site}")
    if lastmod is None:
        return
    try:
        if not _W3C_DATE.fullmatch(lastmod):
            raise ValueError
        if values.moment(lastmod) > clock.now() + clock.DAY:  # A bare date has no zone.
            findings.add("sitemap-form", f"the lastmod of {url} is in the future")
    except ValueError:
        findings.add("sitemap-form", f"the lastmod of {url}, {lastmod!r}, is not a W3C date")


def _examine_languages(locations: dict[str, Location], findings: Findings) -> None:
    targets = {
        url: {target for _, target in location.alternates} for url, location in locations.items()
    }
    for url, location in locations.items():
        if location.alternates and url not in targets[url]:
            findings.add("hreflang-return", f"{url} does not list itself")
        for code, target in location.alternates:
            if not _is_valid_code(code):
                findings.add("hreflang-code", f"{url} has the code {code!r}")
            if target in targets and url not in targets[target]:
                findings.add("hreflang-return", f"{target} does not link back to {url}")


def _is_valid_code(code: str) -> bool:
    try:
        return values.language(code).lower() == code.lower()
    except ValueError:
        return False
