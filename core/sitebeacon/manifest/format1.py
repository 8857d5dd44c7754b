"""The migration from format 1, which releases 1.0 and 1.1 wrote.

It drops what a public file should never have held: the words of pages, the text of robots.txt, and
redirects that have nothing to do with a listed page.
"""

from typing import Any

import msgspec

from sitebeacon import urls
from sitebeacon.manifest import format2, public
from sitebeacon.manifest.model import Veto
from sitebeacon.manifest.robots import Robots

_VETOES = {
    None: None,
    "robots.txt disallows the whole site": Veto.CLOSED_TO_CRAWLERS,
    "this version's canonical links name another version": Veto.OTHER_VERSION,
}


class Document(msgspec.Struct):
    """The fields with a default came with release 1.1. Format 2 checks what is left open here."""

    site: str
    build: dict[str, Any]
    method: dict[str, Any]
    pages: dict[str, tuple[str, str, int | None, int | None, str]]
    removed: dict[str, tuple[str, str, int | None, int | None, int]]
    owed: list[dict[str, Any]]
    events: list[Any]
    host_robots: str | None = None
    handovers: list[Any] = []
    has_own_robots: bool | None = None
    branch: str | None = None
    destinations: dict[str, tuple[str, str | None]] = {}
    redirects: dict[str, str | None] = {}
    images: dict[str, tuple[str, list[str]]] = {}


def migrate(old: Document) -> format2.Document:
    site, robots = urls.site_url(old.site), Robots(old.host_robots or "")
    targets = public.Targets(site, old.pages)
    has_own_robots = old.has_own_robots
    if has_own_robots is None:  # Only a site's own robots.txt got a line for our sitemap.
        names_our_sitemap = any(link.startswith(site) for link in robots.sitemaps)
        has_own_robots = urls.is_host_root(site) and names_our_sitemap

    groups = {path: number for number, group in enumerate(old.owed) for path in group["paths"]}
    events = dict(enumerate(old.events))

    def page(path: str, row: tuple[Any, ...]) -> dict[str, Any]:
        fields = dict(zip(("fingerprint", "digest", "lastmod", "event"), row, strict=False))
        fields["pending"] = groups.get(path)
        if path in old.pages:
            fields["inputs"], fields["images"] = old.images.get(path, (row[4], ()))
        return fields

    def removal(path: str, row: tuple[Any, ...]) -> dict[str, Any]:
        kind, target = old.destinations.get(path, (None, None))
        return {"page": page(path, row), "event": row[4], "kind": kind, "target": targets[target]}

    veto = _VETOES.get(old.build["veto"], Veto.PREVIEW)
    allowed = {
        path: target
        for path, target in old.redirects.items()
        if path in old.removed or not robots.forbids(site + path)
    }
    fields = {
        "site": site,
        "build": old.build | {"veto": veto, "branch": old.branch},
        "method": {"parser": ""} | old.method,
        "handovers": old.handovers,
        "host_robots": None if old.host_robots is None else robots.to_remember(site, old.pages),
        "has_own_robots": has_own_robots,
        "redirects": public.redirects(allowed, targets, former_pages=old.removed),
        "events": old.events,
        "pending": [g | {"event": events[g["event"]], "state": g["standing"]} for g in old.owed],
        "removed": {path: removal(path, row) for path, row in old.removed.items()},
        "pages": {path: page(path, row) for path, row in old.pages.items()},
    }
    return msgspec.convert(fields, format2.Document)
