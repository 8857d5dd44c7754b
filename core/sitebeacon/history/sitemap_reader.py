"""Reading a sitemap that anyone may have written."""

import dataclasses
import io
import zlib
from typing import NamedTuple

from lxml import etree

from sitebeacon import limits
from sitebeacon._support import files

NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"
MARK = "Written by sitebeacon"
_TOO_LARGE = f"it is over {limits.SITEMAP_BYTES // limits.MB} MB"
_MOST_ELEMENTS = 60 * limits.SITEMAP_URLS


class InvalidSitemap(Exception):
    """The text says what is wrong with it."""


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


def parse(data: bytes) -> SitemapFile | None:
    """XML or plain text, gzipped or not. None for an HTML page, which means "not found"."""
    if data.startswith(b"\x1f\x8b"):
        data = _gunzip(data)
    opening = files.decode(data[:2048]).lstrip().lower()
    if opening.startswith("http"):
        return SitemapFile(
            [Location(url) for url in files.decode(data).split()[: limits.SITE_URLS]]
        )
    if "<urlset" not in opening and ("<html" in opening or "<!doctype html" in opening):
        return None
    if "<!doctype" in opening:
        raise InvalidSitemap("it declares a DOCTYPE or entities, which no sitemap needs")
    try:
        sitemap = _parse_xml(data.lstrip(b" \t\r\n"))
    except etree.XMLSyntaxError as error:
        raise InvalidSitemap(f"it is not well-formed XML (line {error.lineno})") from None
    if sitemap:
        sitemap.is_ours = MARK.lower() in opening
    return sitemap


def _gunzip(data: bytes) -> bytes:
    stream = zlib.decompressobj(wbits=31)
    try:
        plain = stream.decompress(data, limits.SITEMAP_BYTES + 1)
    except zlib.error:
        raise InvalidSitemap("its gzip data is damaged") from None
    if len(plain) > limits.SITEMAP_BYTES:
        raise InvalidSitemap(f"{_TOO_LARGE} when unpacked")
    if not stream.eof:
        raise InvalidSitemap("it was cut off")
    return plain


def _parse_xml(data: bytes) -> SitemapFile | None:
    if data.count(b"<") > 2 * _MOST_ELEMENTS:
        raise InvalidSitemap("it has far more elements than a sitemap can")
    events = etree.iterparse(io.BytesIO(data), ("start", "end"), resolve_entities=False)
    _, root = next(events)
    namespace, _, name = str(root.tag).lstrip("{").rpartition("}")
    if name not in ("urlset", "sitemapindex"):
        if name in ("rss", "feed"):
            raise InvalidSitemap("it is a feed, which lists only recent pages")
        return None  # a page without its html tag, or a host's XML error
    if root.getroottree().docinfo.doctype:
        raise InvalidSitemap("it declares a DOCTYPE or entities, which no sitemap needs")
    locations = []
    for event, entry in events:
        if event == "end" and entry.getparent() is root:
            links = entry.iterchildren("{*}link")
            locations.append(
                Location(
                    (entry.findtext("{*}loc") or "").strip(),
                    (entry.findtext("{*}lastmod") or "").strip() or None,
                    tuple((link.get("hreflang", ""), link.get("href", "")) for link in links),
                )
            )
            root.remove(entry)
            if len(locations) > 10 * limits.SITEMAP_URLS:
                raise InvalidSitemap(f"it lists far more than {limits.SITEMAP_URLS:,} URLs")
    return SitemapFile(locations, name == "sitemapindex", namespace=namespace or None)
