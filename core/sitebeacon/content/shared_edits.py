"""Telling the theme's edits at the edges of pages from an author's, by how pages share them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from sitebeacon import urls
from sitebeacon.content.sums import LIMIT, Sums

MANY_PAGES = 10
_FEWEST_PAGES = 3


class Edit(NamedTuple):
    """What changed at the edges of one page."""

    moved: Sums
    boxes: int
    has_prose: bool
    build_days: int
    """If a date changed and no word did: how many of the two versions show their build's day."""

    @property
    def may_be_listing(self) -> bool:
        return bool(self.moved.page_links) and self.moved.exact != self.moved.cards

    @property
    def may_count_posts(self) -> bool:
        moved = self.moved
        return not (self.has_prose or moved.wording or moved.page_links or moved.dates)


def is_most(pages: int, site_size: int) -> bool:
    return pages >= _FEWEST_PAGES and 2 * pages > site_size


def by_the_theme(edits: Mapping[str, Edit], having: Counter[int]) -> set[str]:
    """The pages whose edit is the theme's. `having` counts the site's pages by their boxes."""
    reached, site_size = Counter(edit.boxes for edit in edits.values()), having.total()

    # Of the edits that follow the day of the build, the commonest has nothing else in it.
    days = 1 if sum(edit.build_days > 0 for edit in edits.values()) >= MANY_PAGES else 2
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
        return is_thorough and (len(paths) >= MANY_PAGES or is_most(len(paths), site_size))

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
    shared = (path for paths in same.values() if len(paths) >= _FEWEST_PAGES for path in paths)
    counts = {path for path in shared if edits[path].may_count_posts}
    return set(filter(urls.looks_like_listing, counts)).union(*filter(is_themes, groups))


def _is_varied(moves: list[Sums]) -> bool:
    """Whether a block has a link or a date of each page's own, so that each sum moved otherwise.

    Where many moved alike, the few others have an author's edit as well.
    """
    commonest = max(Counter(move.exact for move in moves).values())
    kinds = len({(move.exact - move.dates) % LIMIT for move in moves})
    return 2 * commonest <= len(moves) and (kinds == 1 or 2 * kinds > len(moves))
