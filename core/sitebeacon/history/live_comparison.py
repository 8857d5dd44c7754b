"""Comparing live pages with built ones, with both read alike by today's method."""

import functools
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from sitebeacon import urls
from sitebeacon.content import html
from sitebeacon.content.comparison import Revision, changed_parts
from sitebeacon.content.facts import PARTS, Content, Facts
from sitebeacon.content.reader import Reader
from sitebeacon.history import live_body
from sitebeacon.history.live_copy import LiveCopy, as_finished_file
from sitebeacon.pages.model import Kind, Page
from sitebeacon.settings import Settings

Differences = dict[str, tuple[str, str]]
"""The live and the built content of each part that differs."""


class _Reading(NamedTuple):
    """What one way of reading both copies of a page found."""

    differences: Differences
    live_fingerprint: str = ""
    built_fingerprint: str = ""

    @classmethod
    def of(cls, live: Facts, built: Facts, parts: Collection[str]) -> "_Reading":
        # A file that is not HTML or is too complex has no content. Only its bytes can be compared.
        old, new = (
            facts.content or Content(media=f"file {facts.digest}") for facts in (live, built)
        )
        if live.content is None or built.content is None:
            return cls(_differing(old, new, PARTS))
        return cls(_differing(old, new, parts), live.fingerprint, built.fingerprint)


class LiveComparison:
    def __init__(
        self, copy: LiveCopy, reader: Reader, settings: Settings, *, whole_page: bool = False
    ) -> None:
        """`reader` is the built site's. `whole_page` compares what surrounds a page's body too."""
        self._copy, self._reader, self._settings = copy, reader, settings
        self._whole_page = whole_page
        self._readings = functools.cache(lambda path, parts: list(self._read(path, parts)))

    def differences(self, path: str, parts: Collection[str]) -> Differences:
        """Compare these parts of a downloaded page."""
        found: Differences = {}
        for reading in self._readings(path, tuple(parts)):
            found |= reading.differences
        return {part: found[part] for part in PARTS if part in found}

    def own_edits(self, suspects: Mapping[str, Collection[str]]) -> dict[str, tuple[str, ...]]:
        """Give the parts that differ on each page, unless the edit is one that pages share."""
        edited: set[str] = set()
        revisions: dict[int, list[Revision]] = {}
        for path, parts in suspects.items():
            for number, reading in enumerate(self._readings(path, tuple(parts))):
                old, new = reading.live_fingerprint, reading.built_fingerprint
                if reading.differences and old:
                    revisions.setdefault(number, []).append(Revision(path, old, new))
                elif reading.differences:
                    edited.add(path)
        for alike in revisions.values():
            edited.update(changed_parts(alike, len(self._copy.pages)))
        return {path: tuple(self.differences(path, suspects[path])) for path in edited}

    def built_content(self, path: str) -> Content:
        return self._reader.content_of(self._copy.pages[path].page, self._copy.files(path)[1])

    def _read(self, path: str, parts: Collection[str]) -> Iterator[_Reading]:
        """Yield a reading of the final HTML, and then one of the body and the entries if any."""
        page = self._copy.pages[path].page
        live, built = self._copy.files(path)
        is_listing = page.kind is Kind.LISTING and self._copy.site.has_generator
        bodies = live_body.in_both(page.body, live, built) if page.body else None
        if is_listing:
            needs_final_html = page.own_template or (bool(page.body) and not bodies)
        else:
            needs_final_html = page.own_template or not bodies or self._whole_page
        # A generator takes the title from metadata, which a live page shows only in its head.
        in_final_html = parts if needs_final_html else {"title"}.intersection(parts)
        finished = as_finished_file(page)
        yield self._in_final_html(finished._replace(entries=page.entries), in_final_html, path)
        if bodies:
            old, new = (finished._replace(body=body) for body in bodies)
            read = self._reader.facts_of
            yield _Reading.of(read(old, live), read(new, built), parts)
        if is_listing:
            yield _Reading(self._in_entries(page, parts, path))

    def _in_final_html(self, page: Page, parts: Collection[str], path: str) -> _Reading:
        """Read both copies by the built theme and, if they differ, each by its own theme."""
        if not parts:
            return _Reading({})
        live, built = self._copy.files(path)
        read = self._reader.facts_of
        by_built_theme = _Reading.of(read(page, live), read(page, built), parts)
        if not by_built_theme.differences:
            return by_built_theme
        old, new = self._sampled_readers
        by_own_theme = _Reading.of(old.facts_of(page, live), new.facts_of(page, built), parts)
        return min(by_own_theme, by_built_theme, key=lambda reading: len(reading.differences))

    @functools.cached_property
    def _sampled_readers(self) -> list[Reader]:
        """The live theme and the built one, each learned from the same pages."""
        site, source = self._copy.site, self._reader.method.source
        return [
            Reader(site.url, folder, self._copy.sample, source, self._settings)
            for folder in (self._copy.folder, site.output)
        ]

    def _in_entries(self, page: Page, parts: Collection[str], path: str) -> Differences:
        """A listing changes with the titles and URLs of its entries, and not with excerpts."""
        site = self._copy.site.url
        shown = self._in_final_html(as_finished_file(page), ("text", "links"), path).differences
        if not shown:
            return {}
        old, new = (
            Content(
                text=_entry_titles(page, data, site),
                links="\n".join(url for url in links.split("\n") if url.startswith(site)),
            )
            for data, links in zip(
                self._copy.files(path), shown.get("links", ("", "")), strict=True
            )
        )
        return _differing(old, new, parts)


def _differing(live: Content, built: Content, parts: Collection[str]) -> Differences:
    pairs = zip(PARTS, live, built, strict=True)
    return {part: (old, new) for part, old, new in pairs if old != new and part in parts}


def _entry_titles(page: Page, data: bytes, site: str) -> str:
    """The words of the links to a listing's entries."""
    base = site + urls.encode_file(page.file)
    targets = {urls.identity(urls.resolve(site, entry.url) or "") for entry in page.entries}
    try:
        links = html.parse(html.as_utf8(data)).iter("a")
    except html.TooComplex:
        return ""
    titles = {
        html.text_of(link)
        for link in links
        if urls.identity(urls.resolve(base, link.get("href", "")) or "") in targets
    }
    return " | ".join(sorted(titles))
