"""Examining a live site: its home page, manifest, key file and robots.txt, then the rest."""

import contextlib
import re

from sitebeacon import limits, urls
from sitebeacon._support import files, http
from sitebeacon._support.clock import TimeBudget
from sitebeacon._support.messages import count
from sitebeacon.check import pages, sitemaps
from sitebeacon.check.findings import Finding, Findings
from sitebeacon.content.reader import Progress
from sitebeacon.history import live
from sitebeacon.indexnow.key import KeyFile
from sitebeacon.manifest.model import FILE_NAME, HELD, Manifest, Mode
from sitebeacon.selection.robots import Robots
from sitebeacon.settings import Settings

_FILE_NAME = re.compile(r"\.(?:x?html?|xml|gz|txt|json|pdf)/?$", re.IGNORECASE)


def examine(
    site: str, settings: Settings, sample: int, progress: Progress
) -> tuple[list[Finding], int]:
    """The findings, and how many pages were sampled."""
    findings, sampled = Findings(), 0
    if _examine_home(site, findings):
        manifest = _examine_manifest(site, findings)
        _examine_key(site, KeyFile.of(site, settings), manifest, findings)
        listed = sitemaps.examine(site, settings.sitemap_file, _once(120), findings)
        _examine_robots(site, site + settings.sitemap_file, listed, findings)
        sampled = pages.examine(site, listed, sample, findings, progress)
    return findings.all(), sampled


def site_of(url: str) -> str:
    """The site of which this URL is a page or a file; else the URL itself."""
    with contextlib.suppress(live.Unreadable):
        manifest = live.manifest_at_or_above(url, _once(60))
        if manifest and (path := urls.below(manifest.site, url)):
            known = (urls.identity(page) for page, _ in manifest.events())
            if _FILE_NAME.search(path) or urls.identity(path) in known:
                return manifest.site
    return url


def _once(seconds: float = 20) -> TimeBudget:
    """A check reports what it meets, and does not retry."""
    return TimeBudget(seconds, hurried=True)


def _examine_home(site: str, findings: Findings) -> bool:
    try:
        home = http.get(site, _once(), limits.PAGE_BYTES)
    except http.FetchError as error:
        findings.add("site-unreachable", f"{site} cannot be read: {error}")
        return False
    if urls.origin(home.url) != urls.origin(site):
        findings.misplaced(site, home.url, f"{site} redirects to {home.url}")
    elif home.status == 404:
        findings.add("wrong-base-path", f"{site} answers 404: the site may be in a folder below it")
    elif home.status != 200:
        findings.add("site-unreachable", f"{site} answers {home.status}")
    elif (folder := home.url.rpartition("/")[0] + "/") != site:
        with contextlib.suppress(live.Unreadable):
            moved = live.fetch_manifest(folder + FILE_NAME, _once())
            if moved and moved.site != folder:
                findings.misplaced(folder, moved.site, _served_elsewhere(moved, folder))
    with contextlib.suppress(http.FetchError):
        probe = http.request(site + "sitebeacon-no-such-page/", _once(), limit=limits.PAGE_BYTES)
        if probe.status == 200:
            findings.add("soft-404", "the host answers 200 for a page that does not exist")
    return True


def _served_elsewhere(manifest: Manifest, site: str) -> str:
    return f"the site was built for {manifest.site}, but is served at {site}"


def _examine_manifest(site: str, findings: Findings) -> Manifest | None:
    try:
        manifest = live.fetch_manifest(site + FILE_NAME, _once(60))
    except live.Unreadable as fault:
        findings.add("manifest-unreadable", str(fault))
        return None
    if manifest is None:
        findings.add("manifest-missing", f"{site}{FILE_NAME} is not there")
        return None
    if manifest.site != site:
        findings.misplaced(site, manifest.site, _served_elsewhere(manifest, site))
    build = manifest.build
    held = sum(debt.standing in HELD for debt in manifest.owed.values())
    due = 0 if build.delivery is Mode.AFTER_DEPLOY else len(manifest.owed) - held
    if build.failures > 1:
        findings.add("sending-fails", f"sending has failed in {build.failures} builds in a row")
    if due:
        findings.add("urls-owed", f"the live manifest owes {count(due, 'URL')}")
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
    try:
        reply = http.get(key_file.url, _once())
    except http.FetchError as error:
        findings.add("key-missing", f"{key_file.url} cannot be read: {error}")
        return
    if reply.url != key_file.url:
        findings.add("key-redirects", f"{key_file.url} redirects to {reply.url}")
    if reply.status == 200 and live.is_html(reply):
        findings.add("key-missing", f"{key_file.url} answers with an HTML page")
    elif fault := key_file.fault_in(reply):
        findings.add("key-mismatch" if reply.status == 200 else "key-missing", fault)
    elif reply.body.removesuffix(b"\n") != key_file.key.encode():
        findings.add("key-untidy", f"{key_file.url} has stray bytes around the key")


def _examine_robots(site: str, sitemap: str, listed: list[str], findings: Findings) -> None:
    url = urls.origin(site) + "/robots.txt"
    try:
        reply = http.get(url, _once())
    except http.FetchError as error:
        findings.add("robots-unreadable", f"{url} cannot be read: {error}")
        return
    if reply.status >= 500:
        findings.add("robots-unreadable", f"{url} answers {reply.status}")
        return
    is_there = reply.status == 200 and not live.is_html(reply)
    robots = Robots(files.decode(reply.body) if is_there else "")
    for page in filter(robots.forbids, listed or [site]):
        findings.add("robots-disallows", f"{url} disallows {page}")
    if sitemap not in (urls.resolve(url, link) for link in robots.sitemaps):
        findings.add("robots-no-sitemap", f"{url} does not name {sitemap}")
