"""Finding a build's moves, which needs its own pages read again and perhaps some live ones."""

import dataclasses
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from sitebeacon import limits
from sitebeacon.catalogue.model import Catalogue
from sitebeacon.content.facts import Content
from sitebeacon.live.live_pages import MISSING, LivePages
from sitebeacon.manifest.model import Manifest
from sitebeacon.pages.model import BuiltPage, Kind
from sitebeacon.redirects import renames
from sitebeacon.redirects.likeness import LikenessFinder
from sitebeacon.redirects.moves import Arrival, Move, MoveFinder, moved_folders


class Pairs(NamedTuple):
    moves: dict[str, Move]
    """This is keyed by the old path."""
    not_compared: set[str]
    """The removed pages that may have moved, but whose live copies could not be read."""
    closest: dict[str, str]
    """The added page that a removed one most resembles, which the owner may redirect it to."""


@dataclasses.dataclass
class Pairing:
    catalogue: Catalogue
    output: Path
    needs_redirect: Callable[[str], bool]

    def find(self, earlier: Manifest, live_pages: LivePages) -> Pairs:
        listed, reader, before = self.catalogue.listed, self.catalogue.reader, earlier.pages
        removed = {path: page for path, page in before.items() if path not in listed}
        read = reader.reading_by(earlier.method) or reader.reading_by(reader.method)
        assert read
        added = {
            path: Arrival(
                facts.fingerprint if earlier.method == reader.method else read(page).fingerprint,
                facts.digest,
                is_listing=page.kind is Kind.LISTING,
                entries=len(page.entries),
            )
            for path, (page, facts) in listed.items()
            if path not in before
        }
        site = self.catalogue.site
        same_source = renames.by_path(removed, {path: listed[path].facts for path in added})
        moves = MoveFinder(
            site, before, removed, added, same_source, lambda p: read(listed[p].page).content
        ).find()
        unread = {
            old
            for old, page in removed.items()
            if old not in moves and page.fingerprint and self.needs_redirect(old)
        }
        if not unread or len(moves) == len(added):
            return Pairs(moves, set(), {})

        def live_copies() -> Iterator[tuple[str, Content]]:
            digests = {old: removed[old].digest for old in sorted(unread)}
            for page in live_pages.fetch(digests):
                if page.body or page.problem == MISSING:
                    unread.remove(page.path)
                if page.body:
                    yield page.path, self._content(page.path, page.body)

        pairs = {old: move.path for old, move in moves.items()}
        sources = {path: Path(file) for path in added if (file := listed[path].page.source)}
        renamed = renames.by_git(earlier.build.commit, removed, sources)
        finder = LikenessFinder(
            listed, before, added, pairs, same_source, renamed, self._read_built
        )
        edited, closest = finder.find(live_copies())
        moves |= {old: Move(new, False) for old, new in edited.items()}
        pairs |= edited
        free = added.keys() - pairs.values()
        # A folder's index is named after it, so it follows unless it resembles another page.
        for folder, shift in moved_folders(pairs, removed).items():
            for old in {folder, f"{folder}index.html"} & removed.keys() - moves.keys() - unread:
                if (new := shift.apply(old)) in free and closest.get(old, new) == new:
                    moves[old] = Move(new, False)
        return Pairs(moves, unread, closest)

    def _read_built(self, path: str) -> Content | None:
        page = self.catalogue.listed[path].page
        file = self.output / page.file
        if page.kind is Kind.FILE or file.stat().st_size > limits.PAGE_BYTES:
            return None
        return self._content(path, file.read_bytes())

    def _content(self, path: str, data: bytes) -> Content:
        """A live page has no generator to describe it, so neither side gets that help."""
        page = BuiltPage("page.html", self.catalogue.site + path)
        content = self.catalogue.reader.content_of(page, data)
        # A page may cite its own URL, whose words say nothing more about its subject.
        return content._replace(text=content.text.replace(page.url, ""))
