"""A sitemap is written as one file while it fits, and otherwise as an index and its parts."""

import gzip
import io
import itertools
import operator
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lxml import etree

from sitebeacon import limits
from sitebeacon._support import files, values
from sitebeacon.output.entries import SitemapEntry
from sitebeacon.pages.sitemap_reader import MARK, NAMESPACE, REPLACEMENT_MARK

if TYPE_CHECKING:
    from lxml.etree._serializer import _IncrementalFileWriter as Writer

_EXTENSIONS = {
    "xhtml": "http://www.w3.org/1999/xhtml",
    "image": "http://www.google.com/schemas/sitemap-image/1.1",
    "video": "http://www.google.com/schemas/sitemap-video/1.1",
    "news": "http://www.google.com/schemas/sitemap-news/0.9",
}
_XHTML, _IMAGE, _VIDEO, _NEWS = (f"{{{uri}}}" for uri in _EXTENSIONS.values())
_OPENING = f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {MARK} -->\n'.encode()
_CLOSING = b"</urlset>\n"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_extras_of = operator.attrgetter(*set(SitemapEntry._fields) - {"url", "lastmod"})


class _Part(NamedTuple):
    """A part holds some XML and the newest `lastmod` in it."""

    xml: bytes
    lastmod: int | None


def write(
    output: Path,
    name: str,
    site: str,
    entries: Iterable[SitemapEntry],
    most: int = limits.SITEMAP_URLS,
    omitted_digests: Iterable[str] | None = None,
) -> None:
    """Write `name` and its .gz, and clear away parts that an earlier build needed.

    `omitted_digests` are given when this takes the place of a generator's sitemap.
    """
    stem = name.removesuffix(".xml")
    opening = _OPENING
    if omitted_digests is not None:
        opening += " ".join(["<!--", REPLACEMENT_MARK, *omitted_digests, "-->\n"]).encode()
    urlsets = _urlsets(entries, most, limits.HOSTED_FILE_BYTES - len(opening))
    first = list(itertools.islice(urlsets, 2))
    parts: dict[str, int | None] = {}
    if len(first) > 1:
        for number, urlset in enumerate(itertools.chain(first, urlsets), 1):
            parts[part := f"{stem}-{number}.xml"] = urlset.lastmod
            write_with_gzip(output / part, _OPENING + urlset.xml)
        write_with_gzip(output / name, opening + _index(site, parts))
    elif first:
        write_with_gzip(output / name, opening + first[0].xml)
    elif _is_ours(output / name):
        _remove_both(output / name)  # The schema allows no empty sitemap.
    for old in output.glob(f"{stem}-[0-9]*.xml"):
        if old.name not in parts and _is_ours(old):
            _remove_both(old)


def withdraw(output: Path, name: str, site: str) -> None:
    """Remove a sitemap that an earlier build left in the output, and this one does not write."""
    if _is_ours(output / name):
        write(output, name, site, [])


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(len(_OPENING)) == _OPENING


def write_with_gzip(path: Path, document: bytes) -> None:
    # Some hosts serve x.gz in place of x, so the two must always agree.
    files.write(path, document)
    files.write(path.with_name(f"{path.name}.gz"), gzip.compress(document, 5, mtime=0))


def _remove_both(path: Path) -> None:
    path.unlink(missing_ok=True)
    path.with_name(f"{path.name}.gz").unlink(missing_ok=True)


def index_of(url: str) -> bytes:
    """Give an index that leads to one sitemap."""
    return _OPENING + _index("", {url: None})


def _index(site: str, lastmods: Mapping[str, int | None]) -> bytes:
    root = etree.Element("sitemapindex", xmlns=NAMESPACE)
    for name, lastmod in lastmods.items():
        entry = etree.SubElement(root, "sitemap")
        etree.SubElement(entry, "loc").text = site + name
        if lastmod is not None:
            etree.SubElement(entry, "lastmod").text = values.w3c(lastmod)
    return etree.tostring(root, pretty_print=True)


def _urlsets(entries: Iterable[SitemapEntry], most: int, most_bytes: int) -> Iterator[_Part]:
    pieces = _pieces(entries)
    start = next(pieces).xml
    # The protocol allows 50 MB, but Cloudflare refuses a deploy that has a file over 25 MiB.
    room = most_bytes - len(start) - len(_CLOSING)

    def urlset(batch: list[_Part]) -> _Part:
        dates = (piece.lastmod for piece in batch if piece.lastmod is not None)
        xml = b"".join([start, *(piece.xml for piece in batch), _CLOSING])
        return _Part(xml, max(dates, default=None))

    batch: list[_Part] = []
    size = 0
    for piece in pieces:
        if batch and (len(batch) == most or size + len(piece.xml) > room):
            yield urlset(batch)
            batch, size = [], 0
        batch.append(piece)
        size += len(piece.xml)
    if batch:
        yield urlset(batch)


def _pieces(entries: Iterable[SitemapEntry]) -> Iterator[_Part]:
    """Yield the root's start tag, then each entry by itself, so that a file can end after any."""
    buffer, plain = io.BytesIO(), _PlainEntry()

    def written() -> bytes:
        xml.write("\n")
        xml.flush()
        piece = buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()
        return piece

    with (
        etree.xmlfile(buffer, encoding="utf-8") as xml,
        xml.element("urlset", xmlns=NAMESPACE, nsmap=_EXTENSIONS),
    ):
        yield _Part(written(), None)
        for entry in entries:
            if any(_extras_of(entry)):
                _write_entry(xml, entry)
                yield _Part(written(), entry.lastmod)
            else:
                yield _Part(plain.xml(entry.url, entry.lastmod), entry.lastmod)


class _PlainEntry:
    """Most entries are a URL and perhaps a date. Refilling a tree is the quickest way for them."""

    def __init__(self) -> None:
        self._dated = etree.fromstring("<url><loc/><lastmod/></url>")
        self._undated = etree.fromstring("<url><loc/></url>")
        self._url, self._date, self._undated_url = *self._dated, *self._undated

    def xml(self, url: str, lastmod: int | None) -> bytes:
        if lastmod is None:
            self._undated_url.text = url
            return etree.tostring(self._undated) + b"\n"
        self._url.text, self._date.text = url, values.w3c(lastmod)
        return etree.tostring(self._dated) + b"\n"


def _write_entry(xml: "Writer", entry: SitemapEntry) -> None:
    with xml.element("url"):
        with xml.element("loc"):
            xml.write(entry.url)
        if entry.lastmod is not None:
            with xml.element("lastmod"):
                xml.write(values.w3c(entry.lastmod))
        if entry.changefreq:
            _leaf(xml, "changefreq", entry.changefreq)
        if entry.priority:
            _leaf(xml, "priority", entry.priority)
        for code, url in entry.alternates.items() if entry.alternates else ():
            with xml.element(_XHTML + "link", rel="alternate", hreflang=code, href=url):
                pass
        for image in entry.images:
            with xml.element(_IMAGE + "image"):
                _leaf(xml, _IMAGE + "loc", image)
        for video in entry.videos:
            with xml.element(_VIDEO + "video"):
                for field, text in video.items():
                    _leaf(xml, _VIDEO + field, text)
        if news := entry.news:
            with xml.element(_NEWS + "news"):
                with xml.element(_NEWS + "publication"):
                    _leaf(xml, _NEWS + "name", news.publication)
                    _leaf(xml, _NEWS + "language", news.language)
                _leaf(xml, _NEWS + "publication_date", values.w3c(news.published))
                _leaf(xml, _NEWS + "title", news.title)


def _leaf(xml: "Writer", tag: str, text: str) -> None:
    with xml.element(tag):
        xml.write(_NOT_XML.sub("", text))
