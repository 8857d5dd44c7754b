"""Keeping live pages in a temporary folder, where they can be read as a built site is."""

import contextlib
import functools
import heapq
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from sitebeacon.content.layout import SAMPLE_SIZE, sample_order
from sitebeacon.history.live_pages import LivePages
from sitebeacon.pages.model import Kind, Page, Site


class Counterpart(NamedTuple):
    """A built page that the live site has too."""

    page: Page
    built_digest: str
    live_digest: str


class LiveCopy:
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
        """Both themes are learned from these. Changed pages alone would make an edit look usual."""
        chosen = _sample_of(
            path for path, each in self.pages.items() if each.page.kind is not Kind.FILE
        )
        for path in chosen:
            page, built_digest, live_digest = self.pages[path]
            if built_digest == live_digest:
                self._save(path, (self.site.output / page.file).read_bytes())
        self.download(chosen)
        return [as_finished_file(self.pages[path].page) for path in _sample_of(self._saved)]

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
    return sorted(suspects, key=lambda path: (counts[suspects[path]], sample_order(path)))


def _sample_of(paths: Iterable[str]) -> list[str]:
    return heapq.nsmallest(SAMPLE_SIZE, paths, key=sample_order)


def as_finished_file(page: Page) -> Page:
    """Strip a page of what only a generator knows, so that its final HTML is read."""
    return Page(page.file, page.url, Kind.FILE if page.kind is Kind.FILE else Kind.PAGE)
