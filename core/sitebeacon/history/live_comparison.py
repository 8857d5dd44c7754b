"""Comparing live pages with built ones, with both read alike by today's method."""

import contextlib
import functools
import heapq
import tempfile
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from sitebeacon import urls
from sitebeacon.content import html
from sitebeacon.content.facts import PARTS, Content
from sitebeacon.content.reader import Reader
from sitebeacon.history import live_body
from sitebeacon.history.live_pages import LivePages
from sitebeacon.pages.model import Kind, Page, Site
from sitebeacon.settings import Settings

_SAMPLE_SIZE = 24

Differences = dict[str, tuple[str, str]]
"""The live and the built content of each part that differs."""


class Counterpart(NamedTuple):
    """A built page that the live site has too."""

    page: Page
    built_digest: str
    live_digest: str


class LiveCopy:
    """Live pages in a temporary folder, from which the live theme is learned as any other is."""

    def __init__(
        self, site: Site, pages: Mapping[str, Counterpart], source: LivePages, folder: Path
    ) -> None:
        self.site, self.pages, self.folder = site, pages, folder
        self.problems: dict[str, str] = {}
        """Why a page is no evidence of the earlier build, by path."""
        self._source = source
        self._saved: set[str] = set()

    @classmethod
    @contextlib.contextmanager
    def temporary(
        cls, site: Site, pages: Mapping[str, Counterpart], source: LivePages
    ) -> Iterator["LiveCopy"]:
        with tempfile.TemporaryDirectory(prefix="sitebeacon-") as folder:
            yield cls(site, pages, source, Path(folder))

    def __contains__(self, path: str) -> bool:
        return path in self._saved

    def download(self, paths: Iterable[str]) -> None:
        wanted = (path for path in paths if path not in self._saved and path not in self.problems)
        for page in self._source.fetch({path: self.pages[path].live_digest for path in wanted}):
            if page.problem:
                self.problems[page.path] = page.problem
            if page.body is not None and not (page.problem and self._source.needs_exact_bytes):
                self._save(page.path, page.body)

    def files(self, path: str) -> tuple[bytes, bytes]:
        """The live file and the built one."""
        file = self.pages[path].page.file
        return (self.folder / file).read_bytes(), (self.site.output / file).read_bytes()

    @functools.cached_property
    def sample(self) -> list[Page]:
        """Pages to learn both themes from. Changed ones alone would make an edit look usual."""
        chosen = _some(path for path, each in self.pages.items() if each.page.kind is not Kind.FILE)
        for path in chosen:
            page, built_digest, live_digest = self.pages[path]
            if built_digest == live_digest:
                self._save(path, (self.site.output / page.file).read_bytes())
        self.download(chosen)
        return [_bare(self.pages[path].page) for path in _some(self._saved)]

    def _save(self, path: str, data: bytes) -> None:
        file = self.folder / self.pages[path].page.file
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
        self._saved.add(path)


def likeliest_edits_first(suspects: Mapping[str, tuple[str, ...]]) -> list[str]:
    """Order paths, given with the parts whose fingerprints differ, for fetching under a cap.

    A new method moves the same parts on many pages, so an unusual set of parts suggests an edit.
    """
    counts = Counter(suspects.values())
    return sorted(suspects, key=lambda path: (counts[suspects[path]], _shuffled(path)))


def _shuffled(path: str) -> tuple[int, str]:
    return zlib.crc32(path.encode()), path


def _some(paths: Iterable[str]) -> list[str]:
    return heapq.nsmallest(_SAMPLE_SIZE, paths, key=_shuffled)


def _bare(page: Page) -> Page:
    """The page without what only a generator knows, so that its final HTML is read."""
    return Page(page.file, page.url, Kind.FILE if page.kind is Kind.FILE else Kind.PAGE)


class LiveComparison:
    def __init__(
        self, copy: LiveCopy, reader: Reader, settings: Settings, *, whole_page: bool = False
    ) -> None:
        """`reader` is the built site's. `whole_page` compares what surrounds a page's body too."""
        self._whole_page = whole_page
        self._copy, self._reader, self._settings = copy, reader, settings

    def own_edits(self, suspects: Mapping[str, Collection[str]]) -> dict[str, tuple[str, ...]]:
        """Give the parts that differ on each page whose own content changed."""
        found = {path: tuple(self.differences(path, parts)) for path, parts in suspects.items()}
        return {path: parts for path, parts in found.items() if parts}

    def differences(self, path: str, parts: Collection[str]) -> Differences:
        """Compare these parts of a downloaded page."""
        page = self._copy.pages[path].page
        live, built = self._copy.files(path)
        if live == built:
            return {}
        in_final_html = functools.partial(self._in_final_html, page, live, built)
        is_listing = page.kind is Kind.LISTING and self._copy.site.has_generator
        bodies = live_body.in_both(page.body, live, built) if page.body else None
        if not bodies and not is_listing:
            return in_final_html(parts)

        # The generator knows the title from metadata, which the live page shows in its head.
        found = in_final_html({"title"}.intersection(parts))
        if page.own_template or (page.body and not bodies) or (self._whole_page and not is_listing):
            found |= in_final_html(parts)
        if is_listing:
            found |= self._in_entries(page, live, built, parts)
        if bodies:
            old, new = (_bare(page)._replace(body=body) for body in bodies)
            read = self._reader.content_of
            found |= _differing(read(old, live), read(new, built), parts)
        return {part: found[part] for part in PARTS if part in found}

    def built_content(self, path: str) -> Content:
        return self._reader.content_of(self._copy.pages[path].page, self._copy.files(path)[1])

    def _in_final_html(
        self, page: Page, live: bytes, built: bytes, parts: Collection[str]
    ) -> Differences:
        """A part differs if it does so by the built theme, and also by each side's own."""
        if not parts:
            return {}
        page = _bare(page)._replace(entries=page.entries)
        read = self._reader.content_of
        if not (found := _differing(read(page, live), read(page, built), parts)):
            return {}
        read_live, read_built = self._readers
        by_own_theme = _differing(read_live(page, live), read_built(page, built), parts)
        return min(by_own_theme, found, key=len)

    @functools.cached_property
    def _readers(self) -> list[Callable[[Page, bytes], Content]]:
        site, source = self._copy.site, self._reader.method.source
        return [
            Reader(site.url, folder, self._copy.sample, source, self._settings).content_of
            for folder in (self._copy.folder, site.output)
        ]

    def _in_entries(
        self, page: Page, live: bytes, built: bytes, parts: Collection[str]
    ) -> Differences:
        """A listing changes with the titles and URLs of its entries, and not with excerpts."""
        site = self._copy.site.url
        shown = self._in_final_html(_bare(page), live, built, ("text", "links"))
        if not shown:
            return {}
        old, new = (
            Content(
                text=_entry_titles(page, data, site),
                links="\n".join(url for url in links.split("\n") if url.startswith(site)),
            )
            for data, links in zip((live, built), shown.get("links", ("", "")), strict=True)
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
