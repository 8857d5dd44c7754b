"""Deciding which pages changed, from the digests of their old and new versions.

Where a page's source changed, that decides. Otherwise its fingerprint does, with one exception: an
edit that many pages share at their edges (see edges.py) is the theme's. To show that without the
old text, each page has sums of the hashes of the words at its edges. The same edit moves a sum by
the same amount on every page, whatever else the blocks say.
"""

import posixpath
import re
import struct
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, Protocol

from xxhash import xxh32_intdigest

from sitebeacon import urls
from sitebeacon._support.clock import DAY
from sitebeacon.content import dates
from sitebeacon.content.edges import Block, Divided
from sitebeacon.content.facts import Content, Source, differing_parts

_MANY_PAGES = 10
_FEWEST_PAGES = 3
_LEAST_PROSE = 60
_SUM_LIMIT = 1 << 32
_PACKED = struct.Struct(">IIII?5I")
_TOKEN = re.compile(r"\w+|[^\w\s]")
_DIGIT = re.compile(r"\d")
_DAY_NUMBER = re.compile(r"(?<![0-9:])(?:[012]?[0-9]|3[01])(?![0-9:])")

Parts = tuple[str, ...]


class Version(Protocol):
    """A page as one build saw it: its facts, or its record in a manifest."""

    @property
    def digest(self) -> str: ...
    @property
    def fingerprint(self) -> str: ...
    @property
    def edges(self) -> str: ...
    @property
    def source(self) -> Source | None: ...


class Revision(NamedTuple):
    """A page whose file differs between two builds."""

    path: str
    old: Version
    new: Version
    by_old_method: Callable[[], Version] | None = None
    """Reads the new file with the old build's selectors, where those were others."""


class Verdicts(NamedTuple):
    changed: dict[str, Parts]
    """The parts that differ, by path."""
    held_back: set[str]
    """The pages that differ only by an edit that was taken for the theme's."""


class _Sums(NamedTuple):
    """Sums over the blocks at a page's edges, or how far an edit moved each."""

    exact: int = 0
    wording: int = 0
    """This leaves out numbers, dates and the paths of links, which vary from page to page."""
    page_links: int = 0
    dates: int = 0
    cards: int = 0

    def since(self, before: "_Sums") -> "_Sums":
        return _Sums(*((new - old) % _SUM_LIMIT for new, old in zip(self, before, strict=True)))


class _Edges(NamedTuple):
    core: int
    """A hash of the rest of the page."""
    boxes: int
    """A hash of the blocks' names, which is the same for pages of one template."""
    days: int
    """This has a bit for each day of the month that the blocks' dates may show."""
    entries: int
    """For a listing, this is a hash of all but its numbers and dates."""
    has_prose: bool
    sums: _Sums

    @classmethod
    def of(cls, page: Version) -> "_Edges":
        try:
            core, boxes, days, entries, has_prose, *sums = _PACKED.unpack(bytes.fromhex(page.edges))
        except (ValueError, struct.error):  # The page is all core.
            return cls(_sum([page.fingerprint]), 0, 0, 0, True, _Sums())
        return cls(core, boxes, days, entries, has_prose, _Sums(*sums))

    def may_show(self, moment: int) -> bool:
        days = (time.gmtime(moment + shift).tm_mday for shift in (-DAY // 2, DAY // 2))
        return any(self.days >> day & 1 for day in days)


class _Edit(NamedTuple):
    """What changed at the edges of one page."""

    moved: _Sums
    boxes: int
    has_prose: bool
    build_days: int
    """If a date changed and no word did: how many of the two versions show their build's day."""

    @property
    def may_be_listing(self) -> bool:
        return bool(self.moved.page_links) and self.moved.exact != self.moved.cards


def edges_of(content: Divided, site: str) -> str:
    """What a manifest keeps about the blocks at a page's edges."""
    blocks = [block for block in content.blocks if any(block.content)]
    if not (blocks or content.is_listing):
        return ""
    each = [_Sums(), *(_sums_of(block, site, len(content.core.text)) for block in blocks)]
    shown = " ".join(date for block in blocks for date in _dates_in(block))
    return _PACKED.pack(
        _hash(content.core, site),
        _sum({block.name for block in blocks}),
        sum({1 << int(day) for day in _DAY_NUMBER.findall(shown)}),
        content.is_listing and _hash(_without_numbers(content.whole), site),
        not content.is_listing and len(content.core.text) >= _LEAST_PROSE // 2,
        *(sum(column) % _SUM_LIMIT for column in zip(*each, strict=True)),
    ).hex()


def _hash(content: Content, site: str) -> int:
    return _sum([content.relative_to(site).fingerprint()])


def _without_numbers(content: Content) -> Content:
    return content._replace(text=_DIGIT.sub("", dates.DATE.sub("", content.text)))


def _dates_in(block: Block) -> list[str]:
    text = block.content.text
    return dates.DATE.findall(text) if dates.YEAR.search(text) else []


def _sums_of(block: Block, site: str, prose: int) -> _Sums:
    """A date is one word, so that events in different months never share an edit."""
    content, shown = block.content.relative_to(site), _dates_in(block)
    words = _TOKEN.findall(dates.DATE.sub(" date ", content.text) if shown else content.text)
    # The word beside a number, such as a month or a unit, varies with it.
    numbers = {at for at, word in enumerate(words) if _DIGIT.search(word)}
    wording = [word for at, word in enumerate(words) if numbers.isdisjoint((at - 1, at, at + 1))]
    links, media = content.links.splitlines(), content.media.splitlines()
    hosts = [link.partition("://")[2].partition("/")[0] for link in links]
    # A page may link to one file or to several in a folder that moves, such as a release's.
    paths = [*{link.rpartition("/")[0] for link in links}, *map(posixpath.basename, links)]
    exact = _sum([*words, *shown, *media, *_TOKEN.findall(" ".join(paths))])
    return _Sums(
        exact,
        wording=_sum([*wording, *"0" * len(numbers), *media, *hosts]),
        page_links=_sum(link for link in links if link != "./" and urls.names_a_page(link)),
        dates=_sum(shown),
        # On a page with little prose of its own, the cards are the content.
        cards=exact if block.has_cards and prose > max(_LEAST_PROSE, len(content.text) / 3) else 0,
    )


def _sum(tokens: Iterable[str]) -> int:
    return sum(xxh32_intdigest(token.encode(errors="replace")) for token in tokens) % _SUM_LIMIT


def authors_edit(old: Version, new: Version) -> Parts:
    """The parts that an edit to the page's source has changed, or may have changed."""
    if not (old.source and new.source) or old.source.file == new.source.file:
        return ()
    body = ("text",) if old.source.body != new.source.body else ()
    return body + (("details",) if old.source.fields != new.source.fields else ())


def is_most(pages: int, site_size: int) -> bool:
    return pages >= _FEWEST_PAGES and 2 * pages > site_size


def compare(
    revisions: Iterable[Revision], site: Iterable[Version], old_time: int, new_time: int
) -> Verdicts:
    """Judge all revisions at once. `site` has the old version of every page that is left."""
    changed: dict[str, Parts] = {}
    edits: dict[str, _Edit] = {}
    only_at_edges, recounted = set(), set()
    for page in revisions:
        (parts, new), edited = _differing(page), authors_edit(page.old, page.new)
        if parts or edited:
            changed[page.path] = parts or edited
        if parts:
            before, after = _Edges.of(page.old), _Edges.of(new)
            moved = after.sums.since(before.sums)
            days = before.may_show(old_time) + after.may_show(new_time)
            if moved.exact or before.core == after.core:
                may_be_stamp = bool(moved.dates) and not (moved.wording or moved.page_links)
                edits[page.path] = _Edit(moved, before.boxes, after.has_prose, days * may_be_stamp)
            if before.core == after.core and not edited:
                only_at_edges.add(page.path)
            if before.entries == after.entries != 0 and not edited:
                recounted.add(page.path)
    held_back = only_at_edges and only_at_edges & _by_the_theme(edits, site)
    # A theme counts posts and their words, and dates them. An author edits few listings at once.
    if len(recounted) >= _MANY_PAGES:
        held_back |= recounted
    return Verdicts({p: parts for p, parts in changed.items() if p not in held_back}, held_back)


def _differing(page: Revision) -> tuple[Parts, Version]:
    """The parts that match by neither method, and the new version as the old method reads it."""
    parts = differing_parts(page.old.fingerprint, page.new.fingerprint)
    if not (parts and page.by_old_method):
        return parts, page.new
    new = page.by_old_method()
    by_old_method = differing_parts(page.old.fingerprint, new.fingerprint)
    return tuple(part for part in parts if part in by_old_method), new


def _by_the_theme(edits: Mapping[str, _Edit], site: Iterable[Version]) -> set[str]:
    """The pages whose edit is the theme's."""
    having = Counter(_Edges.of(page).boxes for page in site if page.fingerprint)
    reached, site_size = Counter(edit.boxes for edit in edits.values()), having.total()

    # Of the edits that follow the day of the build, the commonest has nothing else in it.
    days = 1 if sum(edit.build_days > 0 for edit in edits.values()) >= _MANY_PAGES else 2
    stamps = Counter(edit.moved.exact for edit in edits.values() if edit.build_days >= days)
    usual = max(stamps.values(), default=1)

    def is_themes(paths: list[str]) -> bool:
        sample = [edits[path] for path in paths]
        if len(sample) > 1 and sum(edit.build_days >= days for edit in sample) >= usual:
            return True
        # A new post is linked from many listings, but from other posts only by the theme.
        if any(edit.may_be_listing for edit in sample):
            with_prose = sum(edit.has_prose for edit in sample)
            if with_prose < _FEWEST_PAGES or not is_most(len(paths), site_size):
                return False
        # A theme's edit reaches every page that has the box. An author picks some of them.
        boxes = {edit.boxes for edit in sample if edit.boxes}
        is_thorough = not boxes or any(2 * reached[each] > having[each] for each in boxes)
        return is_thorough and (len(paths) >= _MANY_PAGES or is_most(len(paths), site_size))

    same: dict[int, list[str]] = defaultdict(list)
    worded_alike: dict[int, list[str]] = defaultdict(list)
    reshuffled: dict[int, list[str]] = defaultdict(list)
    for path, (moved, boxes, has_prose, build_days) in edits.items():
        if moved.exact:
            same[moved.exact].append(path)
        # Without prose at its core, a page's own numbers are in its blocks.
        if has_prose if moved.wording else (build_days and moved.exact == moved.dates):
            worded_alike[moved.wording].append(path)
        if moved.exact == moved.cards:
            reshuffled[boxes].append(path)
    varied = [p for p in worded_alike.values() if _is_varied([edits[path].moved for path in p])]
    groups = (*same.values(), *varied, *reshuffled.values())
    return {path for paths in groups if is_themes(paths) for path in paths}


def _is_varied(moves: list[_Sums]) -> bool:
    """Whether a block has a link or a date of each page's own, so that each sum moved otherwise.

    Where many moved alike, the few others have an author's edit as well.
    """
    commonest = max(Counter(move.exact for move in moves).values())
    kinds = len({(move.exact - move.dates) % _SUM_LIMIT for move in moves})
    return 2 * commonest <= len(moves) and (kinds == 1 or 2 * kinds > len(moves))
