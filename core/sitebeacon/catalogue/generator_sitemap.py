"""What the sitemap that a generator wrote into the output folder says about the site's pages.

Ours takes its place. So that a second run on the same folder gives the same result, ours then
names in a comment, by their digests, the pages that the generator's omitted.
"""

import contextlib
import dataclasses
import functools
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from sitebeacon import limits, urls
from sitebeacon._support.clock import ONE_BUILD
from sitebeacon.catalogue import rules
from sitebeacon.catalogue.model import GeneratorSitemap, Listed
from sitebeacon.content.facts import digest_of_text
from sitebeacon.log import count
from sitebeacon.pages import sitemap_reader
from sitebeacon.pages.model import BuiltPage, Kind, Site
from sitebeacon.pages.sitemap_reader import InvalidSitemap, Location, SitemapFile
from sitebeacon.settings import Settings

OMITTED = "the generator's sitemap omits it (to list it, add it to include)"

_USUAL_NAMES = ("sitemap.xml", "sitemap-index.xml", "sitemap_index.xml", "sitemap.xml.gz")
_LATER_PAGE = re.compile(r"/?page/\d+$")
_FEW_OMITTED = 3
_MOST_OMITTED = 1 / 4
_MOST_MISSING = 1 / 10


class _Found(NamedTuple):
    file: Path
    sitemap: SitemapFile


def dates_in(site: Site, settings: Settings, listed: Collection[str]) -> dict[str, int]:
    """Read only the dates, since a plugin learns everything else from the generator itself."""
    try:
        found = _find(site, settings)
    except InvalidSitemap:
        return {}
    locations = sitemap_reader.by_path(site.url, found.sitemap.locations) if found else {}
    return urls.respelled(sitemap_reader.dates_of(locations), listed)


def read(
    site: Site,
    settings: Settings,
    listed: Mapping[str, Listed],
    pages: Iterable[BuiltPage],
    warn: Callable[[str], None],
) -> GeneratorSitemap:
    """Find out which of the `listed` pages the generator's sitemap omits, and what else it says."""
    if site.has_generator:
        return GeneratorSitemap()
    try:
        found = _find(site, settings)
    except InvalidSitemap as error:
        warn(f"{error}, so it is ignored. Build the site again, into an empty folder")
        return GeneratorSitemap()
    if not (found and found.sitemap.locations and listed):
        return GeneratorSitemap()

    file, sitemap = found
    named = sitemap_reader.by_path(site.url, sitemap.locations)
    if site.alias and not named:
        named = sitemap_reader.by_path(site.alias, sitemap.locations)
    if named and sitemap.omitted_digests is None:
        named = _in_folders(site, listed) | named
    locations = urls.respelled(named, listed)
    is_included = rules.matcher(settings.include)
    omitted = {path for path in listed.keys() - locations.keys() if not is_included(path)}
    overruled: set[str] = set()
    why_partial = None
    if sitemap.omitted_digests is not None:
        omitted = {path for path in omitted if digest_of_text(path) in sitemap.omitted_digests}
    else:
        omitted = {path for path in omitted if _is_usually_listed(listed[path].page)}
        why = _why_stale(site, locations, listed, pages)
        if why := why or _why_outdated(site, file, [listed[path].page.file for path in omitted]):
            warn(f"{file} is stale, so it is ignored: {why}. Delete it, or build it anew")
            return GeneratorSitemap()
        if why_partial := _why_partial(omitted, locations.keys() & listed.keys()):
            overruled, omitted = omitted, set()
        omitted |= _later_pages_of(omitted, listed, is_included)

    is_replaced = file.name.removesuffix(".gz") == settings.sitemap_file
    # The catalogue's own strings become the keys, so that a large sitemap's can be freed.
    kept = {path: locations[path] for path in listed if path in locations}
    links = {path: each.alternates for path, each in kept.items() if each.alternates}
    return GeneratorSitemap(
        sitemap_reader.dates_of(kept), links, omitted, is_replaced, overruled, why_partial
    )


def _find(site: Site, settings: Settings) -> _Found | None:
    """Find the generator's sitemap. If it is an index, gather the entries of all its parts."""
    for name in dict.fromkeys([settings.sitemap_file, *_USUAL_NAMES]):
        file = site.output / name
        if not file.is_file() or (name.endswith(".gz") and file.with_suffix("").is_file()):
            continue
        if not sitemap_reader.is_ours_alone(file):
            try:
                parts = sitemap_reader.walk(site.url + name, functools.partial(_read, site))
            except InvalidSitemap as error:
                raise InvalidSitemap(f"the sitemap {file} cannot be read: {error}") from None
            # An index whose parts are all on another host is for another site.
            first = parts[site.url + name]
            locations = sitemap_reader.pages_in(parts) if len(parts) > 1 else first.locations
            return _Found(file, dataclasses.replace(first, locations=locations))
    return None


def _in_folders(site: Site, listed: Iterable[str]) -> dict[str, Location]:
    """Read the sitemap of each top folder that has one, such as a language's, if no index does."""
    found: dict[str, Location] = {}
    for folder in sorted({path.partition("/")[0] + "/" for path in listed if "/" in path}):
        file = site.output / unquote(folder) / _USUAL_NAMES[0]
        if file.is_file() and not sitemap_reader.is_ours_alone(file):
            url = site.url + folder + file.name
            with contextlib.suppress(InvalidSitemap):  # It may be an example in the documentation.
                parts = sitemap_reader.walk(url, functools.partial(_read, site))
                paths = sitemap_reader.by_path(site.url, sitemap_reader.pages_in(parts))
                found |= {p: each for p, each in paths.items() if f"{p}/".startswith(folder)}
    return found


def _read(site: Site, url: str) -> SitemapFile:
    if (path := urls.below(site.url, url)) is None:
        return SitemapFile([Location(url)])
    file = site.output / unquote(path)
    try:
        if not file.resolve().is_relative_to(site.output.resolve()):
            raise InvalidSitemap(f"{path} lies outside the built folder")
        if file.stat().st_size > limits.SITEMAP_BYTES:
            raise InvalidSitemap(sitemap_reader.TOO_LARGE)
        if sitemap := sitemap_reader.parse(file.read_bytes()):
            return sitemap
    except (OSError, ValueError) as error:
        raise InvalidSitemap(f"{path}: {getattr(error, 'strerror', error)}") from None
    raise InvalidSitemap(f"{path} is not a sitemap")


def _is_usually_listed(page: BuiltPage) -> bool:
    """Generators omit a listing's later pages and the files that they copy, without being asked."""
    is_copy = page.source is not None and Kind.of_file(str(page.source)) is Kind.PAGE
    return page.kind is not Kind.LATER_LISTING and not is_copy


def _later_pages_of(
    omitted: Collection[str], listed: Mapping[str, Listed], is_included: Callable[[str], bool]
) -> set[str]:
    first_pages = set(map(urls.identity, omitted))
    return {
        path
        for path, each in (listed.items() if omitted else ())
        if each.page.kind is Kind.LATER_LISTING and not is_included(path)
        if _LATER_PAGE.sub("", urls.identity(path)) in first_pages
    }


def _why_stale(
    site: Site, named: Collection[str], listed: Collection[str], pages: Iterable[BuiltPage]
) -> str | None:
    if not named:
        return f"it lists no URL below {site.url}"
    unlisted = [path for path in named if path not in listed and not urls.looks_like_listing(path)]
    built = {urls.identity(page.url.removeprefix(site.url)) for page in pages} if unlisted else ()
    missing = [path for path in unlisted if urls.identity(path) not in built]
    if len(missing) > _MOST_MISSING * len(named):
        return f"it lists {count(len(missing), 'URL')} with no file, such as {site.url}{missing[0]}"
    return None


def _why_outdated(site: Site, file: Path, omitted_files: Iterable[str]) -> str | None:
    written = file.stat().st_mtime
    for name in sorted(omitted_files):
        if os.path.getmtime(site.output / name) > written + ONE_BUILD:
            return f"it is older than {name}, which it omits"
    return None


def _why_partial(omitted: Collection[str], named: Collection[str]) -> str | None:
    """An author opts a few pages out. An incremental build may list only those that it wrote."""
    # Generators differ on whether listings belong in a sitemap, so those tell nothing.
    lacking = sorted(path for path in omitted if not urls.looks_like_listing(path))
    if lacking and urls.identity(lacking[0]) == "":
        return "it omits the home page"
    total = len(lacking) + len(named)
    if len(lacking) > min(len(named), max(_FEW_OMITTED, _MOST_OMITTED * total)):
        return f"it omits {len(lacking):,} of {count(total, 'page')}"
    return None
