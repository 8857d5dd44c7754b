"""Probing removed pages and known redirects, which shows what the host really does with them."""

from typing import NamedTuple

from sitebeacon import urls
from sitebeacon._support import http
from sitebeacon.check.findings import Findings
from sitebeacon.check.pages import request_politely, spread
from sitebeacon.content import head
from sitebeacon.history.live_pages import as_built
from sitebeacon.hosts.patterns import WILDCARD
from sitebeacon.manifest.destinations import RemovalKind
from sitebeacon.manifest.model import Manifest

_MOST_HOPS = 10


class _Visit(NamedTuple):
    reply: http.Reply
    """The last reply that came."""
    is_redirected: bool
    loops: bool = False


def examine(site: str, manifest: Manifest, size: int, findings: Findings) -> None:
    """Probe up to `size` removed pages, the latest first, and as many other redirects."""
    removed = sorted(manifest.removed, key=lambda path: -manifest.removed[path].event.time)[:size]
    others = [p for p in manifest.redirects if p not in manifest.removed and not WILDCARD.search(p)]
    for path in (*removed, *spread(others, size)):
        if (visit := _visit(site + path)) is None:
            continue
        if visit.reply.status == 429:  # The host asks us to stop.
            return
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
        if removal and should_be_gone and as_built(reply.body, removal.record.digest):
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
        if (target := _next_url(reply)) is None:
            return _Visit(reply, is_redirected=len(seen) > 1)
        if target in seen or len(seen) > _MOST_HOPS:
            return _Visit(reply, is_redirected=True, loops=True)
        if urls.is_private(target) and not urls.is_private(url):
            return None
        url = target


def _next_url(reply: http.Reply) -> str | None:
    target = None
    if reply.status == 200:
        target = head.redirect_in(reply.body, reply.url)
    elif 300 <= reply.status < 400 and (location := reply.headers.get("Location")):
        target = urls.resolve(reply.url, location)
    return target and target.partition("#")[0]
