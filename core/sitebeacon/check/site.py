"""Examining a live site: its home page, manifest, key file and robots.txt, then the rest."""

import re

from sitebeacon import limits, urls
from sitebeacon._support import http
from sitebeacon._support.clock import TimeBudget
from sitebeacon.check import pages, removed, sitemaps
from sitebeacon.check.findings import Finding, Findings
from sitebeacon.content.reader import Progress
from sitebeacon.history.pending import Deploy
from sitebeacon.history.state import State
from sitebeacon.key import KeyFile
from sitebeacon.live import fetching, versions
from sitebeacon.log import count
from sitebeacon.manifest.model import FILE_NAME, Manifest
from sitebeacon.manifest.robots import Robots, is_usable
from sitebeacon.settings import Settings

_BUILT_BY_ZENSICAL = re.compile(rb"""content=["']?zensical-\d""")
_FILE_NAME = re.compile(r"\.(?:x?html?|xml|gz|txt|json|pdf)/?$", re.IGNORECASE)


def examine(
    site: str, settings: Settings, state: State, sample: int, progress: Progress
) -> tuple[list[Finding], int]:
    """Return the findings, and the number of pages that were sampled."""
    findings, sampled = Findings(), 0
    if (home := _examine_home(site, findings)) is not None:
        manifest = _examine_manifest(site, home, state, findings)
        _examine_key(site, KeyFile.of(site, settings), manifest, findings)
        listed = sitemaps.examine(site, settings.sitemap_file, _once(120), findings)
        _examine_robots(site, site + settings.sitemap_file, listed, findings)
        sampled = pages.examine(site, listed, sample, findings, progress)
        if versions.has_siblings(site) and site.encode() in home:
            findings.add(
                "no-canonical-version", f"{site} names itself as canonical, as each version does"
            )
        if manifest:
            removed.examine(site, manifest, settings, sample, findings)
    return findings.all(), sampled


def site_of(url: str) -> str:
    """Give the site of which this URL is a page or a file, or else the URL itself."""
    url = versions.find_site(url, _once(60)).site
    manifest = fetching.manifest_at_or_above(url, _once(60))
    if isinstance(manifest, Manifest) and (path := urls.below(manifest.site, url)):
        known = (urls.identity(page) for page, _ in manifest.events())
        if _FILE_NAME.search(path) or urls.identity(path) in known:
            return manifest.site
    return url


def _once(seconds: float = 20) -> TimeBudget:
    """A check reports what it meets, and does not retry."""
    return TimeBudget(seconds, retries=False)


def _examine_home(site: str, findings: Findings) -> bytes | None:
    """Return the home page, or None if the site is not worth examining further."""
    home = http.get(site, _once(), limits.PAGE_BYTES)
    if isinstance(home, http.Unknown):
        findings.add("site-unreachable", f"{site} cannot be read: {home.why}")
        return None
    if home.is_bot_challenge:
        findings.add("bot-challenge", f"{site} cannot be read: {http.BOT_CHALLENGE}")
        return None
    if urls.origin(home.url) != urls.origin(site):
        findings.misplaced(site, home.url, f"{site} redirects to {home.url}")
    elif home.status == 404:
        findings.add("wrong-base-path", f"{site} answers 404: the site may be in a folder below it")
    elif home.status != 200:
        findings.add("site-unreachable", f"{site} answers {home.status}")
    elif (folder := home.url.rpartition("/")[0] + "/") != site:
        moved = fetching.fetch_manifest(folder + FILE_NAME, _once())
        if isinstance(moved, Manifest) and moved.site != folder:
            findings.misplaced(folder, moved.site, _served_elsewhere(moved, folder))
    probe = http.request(site + "sitebeacon-no-such-page/", _once(), limit=limits.PAGE_BYTES)
    if isinstance(probe, http.Reply) and probe.status == 200:
        findings.add("soft-404", "the host answers 200 for a page that does not exist")
    return home.body


def _served_elsewhere(manifest: Manifest, site: str) -> str:
    return f"the site was built for {manifest.site}, but is served at {site}"


def _examine_manifest(site: str, home: bytes, state: State, findings: Findings) -> Manifest | None:
    manifest = fetching.fetch_manifest(site + FILE_NAME, _once(60))
    if not isinstance(manifest, Manifest):
        if http.seems_absent(manifest) and _BUILT_BY_ZENSICAL.search(home):
            findings.add(
                "manifest-missing",
                f"{site}{FILE_NAME} is not there, and Zensical, which built the site, does not "
                "run the sitebeacon plugin",
                "Build with `zensical build && sitebeacon build`, and deploy again.",
            )
        elif http.seems_absent(manifest):
            findings.add("manifest-missing", f"{site}{FILE_NAME} is not there")
        else:
            findings.add("manifest-unreadable", manifest.why)
        return None
    if manifest.site != site:
        findings.misplaced(site, manifest.site, _served_elsewhere(manifest, site))
    build, pending = manifest.build, state.backlog(manifest, Deploy.LIVE).pending
    held = sum(change.is_held for change in pending.values())
    if build.failures > 1:
        findings.add("sending-fails", f"sending has failed in {build.failures} builds in a row")
    if due := len(pending) - held:
        findings.add("urls-owed", f"{count(due, 'URL')} not sent yet")
    if held:
        findings.add("removals-held", f"the live manifest holds back {count(held, 'removal')}")
    if not build.has_key:
        findings.add("built-without-key", "the live site was built without a key")
    return manifest


def _examine_key(
    site: str, key_file: KeyFile | None, manifest: Manifest | None, findings: Findings
) -> None:
    if key_file is None:
        findings.add("key-unknown", "no key was given")
        return
    paths = manifest.pages if manifest else [""]
    if outside := sum(not key_file.covers(site + path) for path in paths):
        findings.add("key-scope", f"{key_file.scope} does not cover {count(outside, 'page')}")
    fetched = http.fetch_text_once(key_file.url, _once())
    if failure := key_file.examine(fetched):
        is_served = isinstance(fetched, http.Present)
        findings.add("key-mismatch" if is_served else "key-missing", failure.why)
    if isinstance(fetched, http.Present):
        if fetched.url != key_file.url:
            findings.add("key-redirects", f"{key_file.url} redirects to {fetched.url}")
        if not failure and fetched.body.removesuffix(b"\n") != key_file.key.encode():
            findings.add("key-untidy", f"{key_file.url} has stray bytes around the key")


def _examine_robots(site: str, sitemap: str, listed: list[str], findings: Findings) -> None:
    url = urls.origin(site) + "/robots.txt"
    text = fetching.fetch_robots(site, _once(), is_site_open=True)
    if not isinstance(text, str):
        findings.add("robots-unreadable", text.why)
        return
    robots = Robots(text)
    for page in filter(robots.forbids, listed or [site]):
        findings.add("robots-disallows", f"{url} disallows {page}")
    usable = {link for link in robots.sitemaps if is_usable(link, site)}
    for link in (link for link in robots.sitemaps if link not in usable):
        findings.add("robots-sitemap-unusable", f"{url} has the line Sitemap: {link[:200]}")
    # The sitemap in the folder above leads to the default version's.
    above = urls.parent_of(site) + "sitemap.xml"
    if {sitemap, above}.isdisjoint(urls.resolve(url, link) for link in usable):
        wanted = above if versions.is_versioned(site) else sitemap
        findings.add("robots-no-sitemap", f"{url} does not name {wanted}")
