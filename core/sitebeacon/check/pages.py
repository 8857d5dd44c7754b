"""Fetching a sample of the listed pages, politely."""

import time
from collections.abc import Sequence
from urllib.parse import unquote

from sitebeacon import limits, urls
from sitebeacon._support import http
from sitebeacon._support.clock import TimeBudget
from sitebeacon.check.findings import Findings
from sitebeacon.content import head, html
from sitebeacon.content.reader import Progress
from sitebeacon.hosts.headers import says_noindex

_PAUSE = 0.3  # Read the Docs asks for fewer than four requests a second.
_STUB = "The page itself has a meta refresh. Run sitebeacon after the step that adds it."
_REBUILD = "Build and deploy again: a build that can reach the live site lists the host's spelling."


def examine(
    site: str, listed: Sequence[str], size: int, findings: Findings, progress: Progress
) -> int:
    """Examine up to `size` of the listed pages, and return how many were fetched."""
    sample = spread(listed, size)
    for number, url in enumerate(sample):
        progress(number, len(sample))
        reply = request_politely(url)
        if isinstance(reply, http.Unknown):
            findings.add("page-missing", f"{url} cannot be read: {reply.why}")
            continue
        if reply.status == 429:  # The host asks us to stop.
            return number
        _examine_reply(site, reply, findings)
    return len(sample)


def spread(items: Sequence[str], most: int) -> list[str]:
    """Pick evenly spaced items, which are the same on every run."""
    size = min(most, len(items))
    return [items[number * len(items) // size] for number in range(size)]


def request_politely(url: str) -> http.Reply | http.Unknown:
    if not urls.is_loopback(url):
        time.sleep(_PAUSE)
    return http.request(url, TimeBudget(15, retries=False), limit=limits.PAGE_BYTES)


def _examine_reply(site: str, reply: http.Reply, findings: Findings) -> None:
    url = reply.url
    if target := reply.location:
        if target.startswith(site):
            remedy = _why_respelled(url.removeprefix(site), target.removeprefix(site))
            findings.add("page-redirects", f"{url} redirects to {target}", remedy)
        else:
            findings.misplaced(site, target, f"{url} redirects to {target}")
        return
    if reply.status != 200:
        findings.add("page-missing", f"{url} answers {reply.status}")
        return
    if says_noindex(reply.headers.get("X-Robots-Tag", "")):
        findings.add("page-noindex", f"{url} is served with X-Robots-Tag: noindex")
    if "html" not in reply.headers.get("Content-Type", "html"):
        return
    source = html.as_utf8(reply.body)
    try:
        page_head = head.read(html.parse(source), source, url)
    except html.TooComplex:
        return
    canonical = page_head.canonical and urls.with_home_slash(site, page_head.canonical)
    if page_head.refusal == head.MARKED_NOINDEX:
        findings.add("page-noindex", f"{url} is listed, but {page_head.refusal}")
    elif page_head.refusal == head.REDIRECTS:
        findings.add("page-redirects", f"{url} is listed, but {page_head.refusal}", _STUB)
    elif canonical and not canonical.startswith(site):
        findings.misplaced(site, canonical, f"{url} names {canonical} as canonical")
    elif canonical and urls.identity(canonical).lower() != urls.identity(url).lower():
        findings.add("page-canonical", f"{url} names {canonical} as canonical")


def _why_respelled(path: str, target: str) -> str | None:
    """Name what the host changes, unless it leads to another page."""
    old, new = urls.identity(path), urls.identity(target)
    if old.lower() != new.lower():
        return None
    before, after = unquote(path)[len(old) :], unquote(target)[len(new) :]
    drops_html = ".htm" in before and ".htm" not in after
    causes = {
        "writes URLs in lower case": old != new and new == new.lower(),
        "changes the case of letters": old != new and new != new.lower(),
        f"drops {'index.html' if 'index' in before else '.html'}": drops_html,
        "adds .html": ".htm" in after and ".htm" not in before,
        "adds a slash at the end": after == "/" and "/" not in before and bool(new),
        "drops the slash at the end": before == "/" and not after,
    }
    found = " and ".join(cause for cause, holds in causes.items() if holds)
    setting = " If strip_html is set to false, remove that setting." if drops_html else ""
    return f"The host {found}. {_REBUILD}{setting}" if found else None
