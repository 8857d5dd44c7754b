"""Pairing removed pages with added ones by their fingerprints.

A wrong pair sends visitors to the wrong page, so a page is left unpaired whenever there is doubt.
"""

import dataclasses
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from sitebeacon import urls
from sitebeacon.content.facts import UNCOMPARED, Content, part_of
from sitebeacon.manifest.model import Record
from sitebeacon.redirects.model import Shift, by_shift

_LONG_TEXT = 150

# Two tags of one post have the same text, so such a listing is known by its name as well.
_LISTING = re.compile(r"(?:^|/)(?:tags?|categor(?:y|ies)|authors?|archives?|series|page)/.")


class Arrival(NamedTuple):
    """A page that the live site lacks, fingerprinted by the live manifest's method."""

    fingerprint: str
    digest: str
    is_listing: bool = False
    entries: int = 0


class Move(NamedTuple):
    path: str
    is_same_content: bool


def name_of(path: str) -> str:
    return urls.identity(path).rpartition("/")[2].lower()


def is_long(text: str) -> bool:
    """Whether a text is more than a placeholder. A Chinese character says as much as a syllable."""
    widths = (3 if unicodedata.east_asian_width(c) == "W" else 1 for c in text[:_LONG_TEXT])
    return sum(widths) >= _LONG_TEXT


def is_another_listing(old: str, new: str, arrival: Arrival) -> bool:
    return name_of(old) != name_of(new) and (arrival.is_listing or bool(_LISTING.search(new)))


def moved_folders(pairs: Mapping[str, str], removed: Iterable[str]) -> dict[str, Shift]:
    """Give each folder of which most pages went to one place, by its old path."""
    totals = Counter(folder for path in removed for folder in urls.folders_of(path))
    return {
        shift.old: shift
        for shift, paths in by_shift(pairs).items()
        if len(paths) > 1 and 2 * len(paths) > totals[shift.old]
    }


def _body(fingerprint: str) -> Hashable:
    return part_of(fingerprint, "text"), part_of(fingerprint, "media")


def _text(fingerprint: str) -> Hashable:
    return part_of(fingerprint, "text")


def _title_and_text(fingerprint: str) -> Hashable:
    return part_of(fingerprint, "title"), part_of(fingerprint, "text")


@dataclasses.dataclass
class MoveFinder:
    """Every mapping is keyed by path."""

    site: str
    live: Mapping[str, Record]
    removed: Mapping[str, Record]
    added: Mapping[str, Arrival]
    same_source: Mapping[str, str]
    """The pairs that come from one source file."""
    read: Callable[[str], Content | None]
    """Gives the content of an added page, by the live manifest's method."""

    def find(self) -> dict[str, Move]:
        """The moves that need no live page to be recognised, by old path."""
        texts = {_text(record.fingerprint) for record in self.removed.values()}
        alike = (
            page.fingerprint for page in self.live.values() if _text(page.fingerprint) in texts
        )
        copies = Counter(key(each) for each in alike for key in (_text, _title_and_text))
        pairs = self._sole_pairs(_text) | self._sole_pairs(_title_and_text)

        taken, by_path = set(pairs.values()), set()
        for old, new in list(self._paired_by_path(pairs)):
            if pairs[old] == new if old in pairs else new not in taken:
                pairs[old] = new
                taken.add(new)
                by_path.add(old)

        old_urls = {urls.identity(self.site + new): (old, new) for old, new in pairs.items()}
        moves = {}
        for old, new in pairs.items():
            if content := self.read(new):
                is_same = self._is_same_content(old, new, content, old_urls)
                if old in by_path or self._is_convincing(old, new, content, is_same, copies):
                    moves[old] = Move(new, is_same)
        return moves

    def _paired_by_path(self, pairs: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        """Pages that look alike are told apart by name, once most of their folder has moved."""
        distinct = {old: new for old, new in pairs.items() if self._has_same_words(old, new)}
        shifts = moved_folders(distinct, self.removed)
        respelled = {urls.identity(path): path for path in self.added}
        for old, page in self.removed.items():
            moved = (shifts[each].apply(old) for each in urls.folders_of(old) if each in shifts)
            new, renamed = next(moved, old), self.same_source.get(old)
            if renamed and _body(self.added[renamed].fingerprint) == _body(page.fingerprint):
                yield old, renamed
            elif new in self.added and self._has_same_words(old, new):
                yield old, new
            elif urls.identity(old) in respelled:  # To a visitor, a.html and a/ are one page.
                yield old, respelled[urls.identity(old)]

    def _sole_pairs(self, key: Callable[[str], Hashable]) -> dict[str, str]:
        """The removed and added pages that share a key with each other and with no third."""

        def sole(pages: Mapping[str, Record] | Mapping[str, Arrival]) -> dict[Hashable, str]:
            keys = {p: key(page.fingerprint) for p, page in pages.items() if page.fingerprint}
            counts = Counter(keys.values())
            return {each: path for path, each in keys.items() if counts[each] == 1}

        added = sole(self.added)
        return {old: added[each] for each, old in sole(self.removed).items() if each in added}

    def _has_same_words(self, old: str, new: str) -> bool:
        before, after = self.removed[old].fingerprint, self.added[new].fingerprint
        if UNCOMPARED in (before, after):  # The later pages of a listing have no fingerprint.
            return before == after
        return _title_and_text(before) == _title_and_text(after)

    def _is_convincing(
        self, old: str, new: str, content: Content, is_same: bool, copies: Counter[Hashable]
    ) -> bool:
        key = _title_and_text if self._has_same_words(old, new) else _text
        is_unique = copies[key(self.removed[old].fingerprint)] == 1
        if is_another_listing(old, new, self.added[new]):
            # A tag does not become a category, and posts may pass to another author.
            was, now = (urls.identity(path).rpartition("/")[0] for path in (old, new))
            return is_unique and self.added[new].entries > 1 and was == now and "author" not in now
        if is_long(content.text):
            return is_same or is_unique
        is_blank = not (content.text.strip() or content.media)
        return is_same and is_unique and (not is_blank or name_of(old) == name_of(new))

    def _is_same_content(
        self, old: str, new: str, content: Content, moved: Mapping[str, tuple[str, str]]
    ) -> bool:
        """Whether the page is unchanged, but for links to things that moved as it did."""
        record, arrival, site = self.removed[old], self.added[new], self.site
        if record.digest == arrival.digest or record.fingerprint == arrival.fingerprint:
            return True

        def as_before(line: str, shift: Shift | None) -> str:
            url, mark, fragment = line.partition("#")
            if not url.startswith(site) or (path := url.removeprefix(site)) in self.live:
                return line
            if pair := moved.get(urls.identity(url)):
                # A link may spell the page as `a/` or as `a/index.html`.
                before, after = pair
                path = before + path.removeprefix(after) if path.startswith(after) else before
            elif shift and path.startswith(shift.old):
                path = shift.apply(path)
            return site + path + mark + fragment

        # The files beside a page, such as its images, may have moved with it or stayed.
        return any(
            record.fingerprint
            == content._replace(
                links="\n".join(as_before(line, shift) for line in content.links.split("\n")),
                media="\n".join(as_before(line, shift) for line in content.media.split("\n")),
            )
            .relative_to(site)
            .fingerprint()
            for shift in (Shift.between(new, old), None)
        )
