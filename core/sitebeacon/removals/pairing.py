"""Finding a build's moves, which needs its own pages read again and perhaps some live ones."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from sitebeacon import limits
from sitebeacon.content.facts import Content, Method
from sitebeacon.content.reader import Reader
from sitebeacon.history.live_pages import LivePages
from sitebeacon.manifest.model import Record
from sitebeacon.pages.model import Kind, Page
from sitebeacon.removals.edits import EditFinder
from sitebeacon.removals.moves import Arrival, Move, MoveFinder
from sitebeacon.selection.catalogue import Catalogue


class Pairing:
    def __init__(
        self, catalogue: Catalogue, output: Path, reader: Reader, live_pages: LivePages | None
    ) -> None:
        """Without `live_pages`, a page whose text was edited as it moved is not recognised."""
        self._site, self._listed = catalogue.site, catalogue.listed
        self._output, self._reader, self._live_pages = output, reader, live_pages

    def find(
        self,
        live: Mapping[str, Record],
        removed: Mapping[str, Record],
        method: Method,
        is_missing: Callable[[str], bool],
    ) -> dict[str, Move]:
        """The moves by old path. `method` made the fingerprints of the `live` pages."""
        listed, reader = self._listed, self._reader
        read = reader.reading_by(method) or reader.reading_by(reader.method)
        if not (read and any(record.digest for record in removed.values())):
            return {}
        added = {
            path: Arrival(
                facts.fingerprint if method == reader.method else read(page).fingerprint,
                facts.digest,
                is_listing=page.kind is Kind.LISTING,
            )
            for path, (page, facts) in listed.items()
            if path not in live
        }
        if not added:
            return {}
        finder = MoveFinder(
            self._site, live, removed, added, lambda p: read(listed[p].page).content
        )
        moves = finder.find()
        if self._live_pages:
            edits = EditFinder(
                listed, live, removed, added, moves, self._read_built, self._read_live
            )
            moves |= edits.find([old for old in removed if old not in moves and is_missing(old)])
        return moves

    def _read_built(self, path: str) -> Content | None:
        page = self._listed[path].page
        file = self._output / page.file
        if page.kind is Kind.FILE or file.stat().st_size > limits.PAGE_BYTES:
            return None
        return self._finished_content(path, file.read_bytes())

    def _read_live(self, digests: Mapping[str, str]) -> Iterator[tuple[str, Content]]:
        for page in self._live_pages.fetch(digests) if self._live_pages else ():
            if page.body and not page.problem:
                yield page.path, self._finished_content(page.path, page.body)

    def _finished_content(self, path: str, data: bytes) -> Content:
        """A live page has no generator to describe it, so neither side gets that help."""
        return self._reader.content_of(Page("page.html", self._site + path), data)
