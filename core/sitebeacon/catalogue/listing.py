"""Reading a site's pages, and choosing those to list. `sitebeacon diff` takes the same step."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from sitebeacon import limits
from sitebeacon.catalogue import generator_sitemap, rules
from sitebeacon.catalogue.model import Catalogue, Listed
from sitebeacon.catalogue.rules import Rules
from sitebeacon.content.facts import Facts
from sitebeacon.content.reader import Progress, Reader
from sitebeacon.errors import SitebeaconError
from sitebeacon.hosts import host
from sitebeacon.hosts.asking import Asker
from sitebeacon.hosts.host import Earlier
from sitebeacon.hosts.spelling import Spelling
from sitebeacon.manifest.robots import Robots
from sitebeacon.pages.model import BuiltPage, Kind, LeftOut, Site
from sitebeacon.settings import Settings


class Effort(NamedTuple):
    """How the pages are read. None of this changes the result."""

    workers: int = 1
    progress: Progress | None = None
    known: Callable[[str], Iterable[Facts]] = lambda stamp: ()
    """Given a reader's stamp, this yields earlier facts, which may save parsing."""


def list_pages(
    site: Site,
    settings: Settings,
    files: Collection[BuiltPage],
    robots: Robots,
    earlier: Earlier,
    asker: Asker | None,
    effort: Effort,
    warn: Callable[[str], None],
) -> Catalogue:
    """Apply the settings, what each page says, robots.txt, the generator's sitemap and the host."""
    checks = Rules(site, settings)
    listed: dict[str, Listed] = {}
    left_out: dict[str, LeftOut] = {}

    def leave_out(paths: Iterable[str], why: LeftOut) -> None:
        for path in paths:
            left_out[site.url + path] = why
            del listed[path]

    pages = []
    for page in map(checks.as_served, filter(checks.is_candidate, files)):
        if reason := checks.before_reading(page):
            left_out[page.url] = LeftOut(reason)
        else:
            pages.append(page)

    reader, facts = _read(site, settings, pages, effort)
    if (css := settings.content_selector) and not reader.selects_anything(css):
        warn(f"content_selector {css!r} matches on no page, so it has no effect. Correct it")
    for page, found in zip(pages, facts, strict=True):
        if reason := checks.after_reading(page, found):
            left_out[page.url] = LeftOut(reason)
        elif (path := checks.path_of(page, found)) is None:
            left_out[page.url] = LeftOut(rules.NOT_CANONICAL, found.canonical or "")
        else:
            listed[path] = Listed(page, found)
    listed = {path: listed[path] for path in sorted(listed)}

    forbidden = [path for path in listed if robots.forbids(site.url + path)]
    # Closing a whole site is usually a staging leftover, and no reason to empty its sitemap.
    is_closed = 0 < len(forbidden) == len(listed)
    leave_out(() if is_closed else forbidden, LeftOut(rules.FORBIDDEN))

    theirs = generator_sitemap.read(site, settings, listed, files, warn)
    leave_out(sorted(theirs.omitted), LeftOut(generator_sitemap.OMITTED))

    for path, index in rules.copies({p: each.facts.digest for p, each in listed.items()}).items():
        if not checks.is_included(path):
            leave_out([path], LeftOut(rules.COPY, site.url + index))

    paths = {path: each.page.file for path, each in listed.items()}
    asker = asker or Asker(site.url, is_reachable=False)
    host_rules, record = host.find(site, settings, paths, earlier, asker)
    if new := _respelled(paths, record.spelling):
        # Of two pages that share a URL, the host serves the one that is already spelt so.
        for path, served in new.items():
            if served in listed:
                leave_out([path], LeftOut(rules.SAME_URL, listed[served].page.url))
            else:
                listed[served] = listed.pop(path)
        listed, theirs = {path: listed[path] for path in sorted(listed)}, theirs.respelled(new)
        # The owner may have named a page by either spelling.
        changed = listed.keys() - paths.keys()
        leave_out(list(filter(checks.is_excluded, changed)), LeftOut(rules.EXCLUDED))
        forbidden = [p for p in changed if p in listed and robots.forbids(site.url + p)]
        leave_out(() if is_closed else forbidden, LeftOut(rules.FORBIDDEN))
    for path, why in host_rules.refusals(listed).items():
        leave_out([path], why)

    left_out = _as_removals_are_spelt(site, left_out, files, earlier)
    record = replace(record, asked=tuple(p for p in record.asked if new.get(p, p) in listed))
    listings = {page.url for page in pages if page.kind in (Kind.LISTING, Kind.LATER_LISTING)}
    return Catalogue(
        site.url,
        listed,
        left_out,
        listings,
        is_closed,
        robots,
        host_rules,
        record,
        theirs,
        reader,
        facts,
    )


def _respelled(files: Mapping[str, str], spelling: Spelling) -> dict[str, str]:
    """Give the host's spelling of each path that it spells otherwise."""
    paths = files.items() if spelling.changes_anything else ()
    return {path: new for path, file in paths if (new := spelling.of(path, file)) != path}


def _as_removals_are_spelt(
    site: Site, left_out: dict[str, LeftOut], pages: Iterable[BuiltPage], earlier: Earlier
) -> dict[str, LeftOut]:
    """Give the reason for a page that was listed under the URL that it had then."""
    if not earlier.record.spelling.changes_anything:
        return left_out
    files = {page.url.removeprefix(site.url): page.file for page in pages if page.url in left_out}
    spellings = _respelled(files, earlier.record.spelling).items()
    new = {site.url + path: site.url + old for path, old in spellings if old in earlier.paths}
    return {new.get(url, url): why for url, why in left_out.items()}


def _read(
    site: Site, settings: Settings, pages: list[BuiltPage], effort: Effort
) -> tuple[Reader, list[Facts]]:
    if len(pages) > limits.SITE_URLS:
        raise SitebeaconError(
            f"The site has over {limits.SITE_URLS:,} pages. Split it, or exclude some."
        )
    source = "body" if site.has_generator else "html"
    reader = Reader(site.url, site.output, pages, source, settings)
    return reader, reader.read(effort.known(reader.stamp), effort.progress, effort.workers)
