"""Reading a sitemap that anyone may have written."""

import contextlib
import dataclasses
import io
import zlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from sitebeacon import limits, urls
from sitebeacon._support import files, values

NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"
MARK = "Written by sitebeacon"
REPLACEMENT_MARK = "It replaces the generator's sitemap. Digests of the paths which that omitted:"
TOO_LARGE = f"it is over {limits.SITEMAP_BYTES // limits.MB} MB"
_HAS_DOCTYPE = "it declares a DOCTYPE or entities, which no sitemap needs"
_ENTRIES_HELD = 100
_MOST_ELEMENTS = 60 * limits.SITEMAP_URLS


class InvalidSitemap(Exception):
    """The message says what is wrong with the sitemap."""


class Location(NamedTuple):
    url: str
    lastmod: str | None = None
    alternates: tuple[tuple[str, str], ...] = ()


@dataclasses.dataclass
class SitemapFile:
    locations: list[Location]
    is_index: bool = False
    is_ours: bool = False
    namespace: str | None = NAMESPACE
    omitted_digests: frozenset[str] | None = None
    """These are the digests of the paths omitted by a generator's sitemap that ours replaced."""


def is_ours_alone(file: Path) -> bool:
    """Whether we wrote this file, and not in place of a generator's."""
    with file.open("rb") as stream:
        opening = opening_of(stream.read(1024))
    return MARK.encode() in opening and REPLACEMENT_MARK.encode() not in opening


def opening_of(content: bytes) -> bytes:
    """Give the start of a file, unpacked if it is gzipped."""
    with contextlib.suppress(zlib.error):
        return zlib.decompressobj(wbits=31).decompress(content[:1024])
    return content[:1024]


def by_path(site: str, locations: Iterable[Location]) -> dict[str, Location]:
    """Key the entries that lie within a site by their paths, and drop the others."""
    found = {}
    for location in locations:
        path = urls.below(site, location.url)
        if path is None or not urls.is_clean_path(path):
            path = urls.below_or_home(site, urls.resolve(site, location.url) or "")
            if not location.url or path is None or not urls.is_clean_path(path):
                continue
        found[path] = location
    return found


def dates_of(locations: Mapping[str, Location]) -> dict[str, int]:
    """Give the `lastmod` of each entry that has a valid one."""
    times: dict[str | None, int] = {}
    for text in {location.lastmod for location in locations.values()} - {None}:
        with contextlib.suppress(ValueError):
            times[text] = values.moment(text)
    return {path: times[each.lastmod] for path, each in locations.items() if each.lastmod in times}


def parse(data: bytes) -> SitemapFile | None:
    """Read XML or plain text, gzipped or not. Give None for a web page, which means "not found"."""
    if data.startswith(b"\x1f\x8b"):
        data = _gunzip(data)
    if not data or data.isspace():
        raise InvalidSitemap("it is empty")
    opening = files.decode(data[:2048]).lstrip().lower()
    if opening.startswith("http"):
        return SitemapFile(
            [Location(url) for url in files.decode(data).split()[: limits.SITE_URLS]]
        )
    if "<urlset" not in opening and ("<html" in opening or "<!doctype html" in opening):
        return None
    if "<!doctype" in opening:
        raise InvalidSitemap(_HAS_DOCTYPE)
    try:
        sitemap = _parse_xml(data.lstrip(b" \t\r\n"))
    except etree.XMLSyntaxError as error:
        raise InvalidSitemap(f"it is not well-formed XML (line {error.lineno})") from None
    if sitemap:
        sitemap.is_ours = MARK.lower() in opening
        if sitemap.is_ours and REPLACEMENT_MARK.lower() in opening:
            digests = data.partition(REPLACEMENT_MARK.encode())[2].partition(b"-->")[0]
            sitemap.omitted_digests = frozenset(files.decode(digests).split())
    return sitemap


def _gunzip(data: bytes) -> bytes:
    stream = zlib.decompressobj(wbits=31)
    try:
        plain = stream.decompress(data, limits.SITEMAP_BYTES + 1)
    except zlib.error:
        raise InvalidSitemap("its gzip data is damaged") from None
    if len(plain) > limits.SITEMAP_BYTES:
        raise InvalidSitemap(f"{TOO_LARGE} when unpacked")
    if not stream.eof:
        raise InvalidSitemap("it was cut off")
    return plain


def _parse_xml(data: bytes) -> SitemapFile | None:
    if data.count(b"<") > 2 * _MOST_ELEMENTS:
        raise InvalidSitemap("it has far more elements than a sitemap can")
    _, root = next(etree.iterparse(io.BytesIO(data), ("start",), resolve_entities=False))
    namespace, _, name = str(root.tag).lstrip("{").rpartition("}")
    if name not in ("urlset", "sitemapindex"):
        if name in ("rss", "feed"):
            raise InvalidSitemap("it is a feed, which lists only recent pages")
        return None  # It is a page without its html tag, or a host's XML error.
    if root.getroottree().docinfo.doctype:
        raise InvalidSitemap(_HAS_DOCTYPE)
    locations = []
    tags = ("{*}url", "{*}sitemap")
    for _, entry in etree.iterparse(io.BytesIO(data), tag=tags, resolve_entities=False):
        locations.append(_location(entry))
        if len(locations) % _ENTRIES_HELD == 0 and (parent := entry.getparent()) is not None:
            del parent[: parent.index(entry)]
        if len(locations) > 10 * limits.SITEMAP_URLS:
            raise InvalidSitemap(f"it lists far more than {limits.SITEMAP_URLS:,} URLs")
    return SitemapFile(locations, name == "sitemapindex", namespace=namespace or None)


def _location(entry: etree._Element) -> Location:
    """This visits the children once, which takes half the time of a search for each."""
    url, lastmod, alternates = None, None, []
    for child in entry:
        name = str(child.tag).rpartition("}")[2]
        if name == "loc":
            url = url or child.text
        elif name == "lastmod":
            lastmod = lastmod or child.text
        elif name == "link":
            alternates.append((child.get("hreflang", ""), child.get("href", "")))
    return Location((url or "").strip(), (lastmod or "").strip() or None, tuple(alternates))


def walk(start: str, load: Callable[[str], SitemapFile]) -> dict[str, SitemapFile]:
    """Load a sitemap and, if it is an index, its parts on the same host. They are keyed by URL."""
    found: dict[str, SitemapFile] = {}
    queue = [start]
    for url in queue:
        found[url] = sitemap = load(url)
        if sum(len(each.locations) for each in found.values()) > limits.SITE_URLS:
            raise InvalidSitemap(f"it lists over {limits.SITE_URLS:,} URLs")
        for location in sitemap.locations if sitemap.is_index else ():
            part = urls.resolve(url, location.url)
            if part and urls.host(part) == urls.host(start) and part not in queue:
                queue.append(part)
            if len(queue) > limits.FETCHED_SITEMAPS:
                raise InvalidSitemap(f"it has over {limits.FETCHED_SITEMAPS} parts")
    return found


def pages_in(parts: Mapping[str, SitemapFile]) -> list[Location]:
    return [each for part in parts.values() if not part.is_index for each in part.locations]
