"""Probing removed pages and known redirects, which shows what the host really does with them."""

from typing import NamedTuple

from sitebeacon import urls
from sitebeacon._support import http, values
from sitebeacon.check.findings import Findings
from sitebeacon.check.pages import request_politely, spread
from sitebeacon.hosts.patterns import WILDCARD
from sitebeacon.live.live_pages import as_built
from sitebeacon.manifest.model import Manifest, RemovalKind
from sitebeacon.redirects import stubs
from sitebeacon.report import broken
from sitebeacon.report.status import known_to
from sitebeacon.settings import Settings

_MOST_HOPS = 10


class _Visit(NamedTuple):
    reply: http.Reply
    """The last reply that came."""
    is_redirected: bool
    loops: bool = False


def examine(
    site: str, manifest: Manifest, settings: Settings, size: int, findings: Findings
) -> None:
    """Probe up to `size` removed pages, the latest first, and as many other redirects."""
    removed = sorted(manifest.removed, key=lambda path: -manifest.removed[path].event.time)[:size]
    others = [p for p in manifest.redirects if p not in manifest.removed and not WILDCARD.search(p)]
    remedy = "\n".join(broken.remedy(known_to(manifest, settings)))
    faulty = spread([*manifest.broken, *manifest.stale], size)
    for path in dict.fromkeys([*faulty, *removed, *spread(others, size)]):
        if (visit := _visit(site + path)) is None:
            continue
        if visit.reply.status == 429:  # The host asks us to stop.
            return
        is_missing = visit.reply.status in http.NOT_FOUND and not visit.is_redirected
        if path in manifest.broken and is_missing:
            since = values.w3c(manifest.broken[path].time)[:10]
            findings.add("url-broken", f"{site}{path} stopped working on {since}", remedy)
        elif path in manifest.stale and visit.reply.status == 200 and not visit.is_redirected:
            message = f"{site}{path} was removed, but its file was left in the output folder"
            findings.add("removed-still-served", message, "Delete it there, and deploy again.")
        else:
            _judge(site + path, path, visit, manifest, findings)


def _judge(url: str, path: str, visit: _Visit, manifest: Manifest, findings: Findings) -> None:
    reply = visit.reply
    if visit.loops:
        findings.add("redirect-broken", f"{url} redirects in a loop")
    elif reply.status in http.NOT_FOUND and visit.is_redirected:
        message = f"{url} redirects to {reply.url}, which answers {reply.status}"
        findings.add("redirect-broken", message)
    elif reply.status in http.NOT_FOUND and path in manifest.redirects:
        findings.add("redirect-ignored", f"{url} should redirect, but answers {reply.status}")
    elif reply.status == 200 and urls.identity(reply.url) == urls.identity(url):
        # An excluded page is meant to stay, and only `destinations` says which pages those are.
        removal, destination = manifest.removed.get(path), manifest.destinations.get(path)
        should_be_gone = destination and destination.kind is not RemovalKind.UNLISTED
        is_listed = reply.url.removeprefix(manifest.site) in manifest.pages
        if (
            removal
            and should_be_gone
            and not is_listed
            and as_built(reply.body, removal.record.digest)
        ):
            message = f"{url} was removed, but still answers 200 with its old page"
            findings.add("removed-still-served", message)


def _visit(url: str) -> _Visit | None:
    """Follow redirects and stubs as a browser would. Give None if a request gets no reply."""
    seen: list[str] = []
    while True:
        reply = request_politely(url)
        if isinstance(reply, http.Unknown):
            return None
        seen.append(url)
        link = stubs.target_of(reply.body, url) if reply.status == 200 else reply.location
        if not (target := (link or "").partition("#")[0]):
            return _Visit(reply, is_redirected=len(seen) > 1)
        if target in seen or len(seen) > _MOST_HOPS:
            return _Visit(reply, is_redirected=True, loops=True)
        if urls.is_private(target) and not urls.is_private(url):
            return None
        url = target
