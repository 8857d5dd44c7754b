"""Finding the elements that differ on many pages, as selectors that would silence them."""

import dataclasses
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from lxml import etree

from sitebeacon.content import html, normalise
from sitebeacon.content.html import Element
from sitebeacon.live.comparison import Differences, LiveComparison, LiveCopy

_MANY_PAGES = 3
_PAGES_PER_TRIAL = 5
_MOST_TRIALS = 10
_LEVELS = 3
_SHORT_BOX = 50
_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,200}")
_TOKEN = re.compile(r"\w+")
# Authors write other unnamed elements too often for a tag alone to pick out the theme's.
_THEME_TAGS = {"address", "aside", "footer", "header", "small", "time"}

Selectors = tuple[str, ...]


class Suggestion(NamedTuple):
    selectors: Selectors
    pages: int
    """This counts the pages on which those elements differ."""
    silenced: int
    """This counts those of them that differ in nothing else."""


@dataclasses.dataclass
class Search:
    copy: LiveCopy
    found: Mapping[str, Differences]
    ignoring: Callable[[Selectors], LiveComparison]
    """Gives the comparison that the settings would make with these selectors added."""

    def suggestion(self) -> Suggestion | None:
        """Each selector is tried as the real setting, so the suggestion does what it says."""
        chosen: dict[str, list[str]] = {}
        for css, paths in self._candidates()[:_MOST_TRIALS]:
            if self._helps(css, tuple(chosen), paths):
                chosen[css] = paths
        for css, paths in list(chosen.items()):  # A later selector may cover an earlier one.
            if not self._helps(css, tuple(other for other in chosen if other != css), paths):
                del chosen[css]
        if not chosen:
            return None
        affected = {path for paths in chosen.values() for path in paths}
        comparison = self.ignoring(tuple(chosen))
        silenced = sum(not comparison.differences(path, self.found[path]) for path in affected)
        return Suggestion(tuple(chosen), len(affected), silenced) if silenced else None

    def _candidates(self) -> list[tuple[str, list[str]]]:
        """List selectors with the pages where they differ, the commonest and innermost first."""
        pages: dict[str, list[str]] = defaultdict(list)
        levels: dict[str, int] = {}
        for path, differences in self.found.items():
            for css, level in _holders(differences, *self.copy.files(path)).items():
                pages[css].append(path)
                levels[css] = min(level, levels.get(css, level))
        many = ((css, paths) for css, paths in pages.items() if len(paths) >= _MANY_PAGES)
        return sorted(many, key=lambda each: (-len(each[1]), levels[each[0]], each[0]))

    def _helps(self, css: str, others: Selectors, paths: list[str]) -> bool:
        """Whether it removes differences from many pages, and leaves them their content."""
        without, with_it = self.ignoring(others), self.ignoring((*others, css))
        helped = 0
        for path in paths[:_PAGES_PER_TRIAL]:
            before, after = (
                len(each.built_content(path).text.split()) for each in (without, with_it)
            )
            if after < before and (after == 0 or before - after > max(after, _SHORT_BOX)):
                return False
            old, new = (each.differences(path, self.found[path]) for each in (without, with_it))
            helped += _changed_tokens(new).total() < _changed_tokens(old).total()
        return helped >= _MANY_PAGES


def _changed_tokens(differences: Differences) -> Counter[str]:
    changed: Counter[str] = Counter()
    for sides in differences.values():
        old, new = (Counter(_TOKEN.findall(side)) for side in sides)
        changed += (old - new) + (new - old)
    return changed


def _holders(differences: Differences, live: bytes, built: bytes) -> dict[str, int]:
    """Give the selectors around whatever differs, each with its distance from the difference."""
    try:
        old, new = (Counter(_pieces(html.parse(html.as_utf8(data)))) for data in (live, built))
    except html.TooComplex:
        return {}
    changed = _changed_tokens(differences).keys()
    return {
        css: level
        for around, piece in (old - new) + (new - old)
        if not changed.isdisjoint(_TOKEN.findall(normalise.fold(piece)))
        for level, css in enumerate(around)
    }


def _pieces(root: Element) -> Iterator[tuple[Selectors, str]]:
    """Yield each text and URL in the body, with the selectors of the nearest elements."""
    stack: list[Selectors] = [()]
    for event, element in etree.iterwalk(html.body_of(root), events=("start", "end")):
        if event == "start":
            css = _selector(element, stack[-1])
            stack.append((css, *stack[-1])[:_LEVELS] if css else stack[-1])
            pieces = [element.text, *map(element.get, ("href", "src", "alt"))]
        else:
            stack.pop()
            pieces = [element.tail]
        yield from ((stack[-1], piece) for piece in pieces if piece and not piece.isspace())


def _selector(element: Element, around: Selectors) -> str | None:
    tag = str(element.tag)
    if tag in ("body", "main", "article", "h1") or not _PLAIN_NAME.fullmatch(tag):
        return None
    if classes := list(filter(_PLAIN_NAME.fullmatch, element.get("class", "").split())):
        # A class with a number in it, such as post-12, may be this page's alone.
        shared = [name for name in classes if not re.search(r"\d", name)]
        return ".".join([tag, *(shared or classes)[:3]])
    if _PLAIN_NAME.fullmatch(identifier := element.get("id", "")):
        return f"{tag}#{identifier}"
    return " ".join([*around[:1], tag]) if tag in _THEME_TAGS else None
