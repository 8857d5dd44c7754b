"""Recognising a page that was lightly edited as it moved, by comparing it with the live page.

Pages made from one template resemble each other as closely as two versions of one page do. So no
related page may resemble the removed one, and the words that name its subject must remain.
"""

import dataclasses
import functools
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from sitebeacon import urls
from sitebeacon.content.facts import Content, part_of
from sitebeacon.manifest.model import Record
from sitebeacon.removals.folders import MovedFolders, folders_of
from sitebeacon.removals.moves import LONG_TEXT, Arrival, Move, is_another_listing, name_of

_SAME_PAGE = 0.7
_SAME_PAGE_UNDER_NEW_NAMES = 0.9
_RIVAL = 0.5
_MOST_CANDIDATES = 25
_RELATIVES = 8
_LONGEST_TEXT = 100_000
# Chinese, Japanese and Thai have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|[^\W\u0e00-\u0e7f\u3040-\u9fff]+")

_Label = tuple[str, str]


class Text(NamedTuple):
    title_words: frozenset[str]
    words: frozenset[str]
    shingles: frozenset[str]
    """Every run of three words."""
    is_long: bool

    @classmethod
    def of(cls, content: Content | None) -> "Text":
        content = content or Content()
        words = _WORD.findall(content.text[:_LONGEST_TEXT].lower())
        return cls(
            title_words=frozenset(_WORD.findall(content.title.lower())),
            words=frozenset(words),
            shingles=frozenset(map(" ".join, zip(words, words[1:], words[2:], strict=False))),
            is_long=len(content.text) >= LONG_TEXT,
        )

    def likeness(self, other: "Text") -> float:
        """The share of their shingles that two texts have in common, from 0 to 1."""
        total = len(self.shingles) + len(other.shingles)
        return 2 * len(self.shingles & other.shingles) / total if total else 0.0

    def loses(self, subject: frozenset[str], later: "Text") -> bool:
        """Whether a word of its subject left the text, as "Ubuntu" does in a page for Debian."""
        return bool((subject & self.words) - later.title_words - later.words)


@dataclasses.dataclass
class EditFinder:
    """Every mapping is keyed by path."""

    listed: Collection[str]
    live: Mapping[str, Record]
    removed: Mapping[str, Record]
    added: Mapping[str, Arrival]
    moves: Mapping[str, Move]
    """The pairs that fingerprints have made."""
    read_built: Callable[[str], Content | None]
    read_live: Callable[[Mapping[str, str]], Iterable[tuple[str, Content | None]]]
    """Given digests, yields the live pages that still have them. Both read finished HTML alike."""

    def __post_init__(self) -> None:
        pairs = {old: move.path for old, move in self.moves.items()}
        self._folders = MovedFolders(pairs, self.removed)
        self._unpaired = self.added.keys() - pairs.values()
        self._built = functools.lru_cache(256)(lambda path: Text.of(self.read_built(path)))

    def find(self, wanted: Collection[str]) -> dict[str, Move]:
        """The moves of those `wanted` pages that were edited, by old path."""
        candidates = self._candidates()
        # Every removed page that could claim the same candidate has to be compared too.
        contested = {new for old in wanted for new in candidates.get(old, ())}
        needed = [old for old, news in candidates.items() if not contested.isdisjoint(news)]
        if not needed:
            return {}
        unseen, claims, pairs = set(needed), Counter[str](), {}
        for old, content in self.read_live({old: self.removed[old].digest for old in needed}):
            unseen.remove(old)
            text = Text.of(content)
            alike = [new for new in candidates[old] if text.likeness(self._built(new)) >= _RIVAL]
            claims.update(alike)
            if len(alike) == 1 and self._is_convincing(old, text, alike[0]):
                pairs[old] = alike[0]
        claims.update(new for old in unseen for new in candidates[old])
        return {old: Move(new, False) for old, new in pairs.items() if claims[new] == 1}

    def _candidates(self) -> dict[str, list[str]]:
        """An unpaired page's candidate is where its folder went, or else any of its namesakes.

        In a small change, every added page is a candidate.
        """
        is_small = max(len(self._unpaired), len(self.removed) - len(self.moves)) <= _MOST_CANDIDATES
        namesakes = defaultdict(list)
        for new in sorted(self._unpaired):
            for label in _labels(new, self.added[new]):
                namesakes[label].append(new)
        candidates = {}
        for old, record in self.removed.items():
            if old in self.moves or not record.fingerprint:
                continue
            groups = [namesakes.get(label, []) for label in _labels(old, record)]
            if (expected := self._folders.expected_path(old)) in self._unpaired:
                candidates[old] = [expected]
            elif is_small:
                candidates[old] = self._some_unpaired
            elif sum(map(len, groups)) <= _MOST_CANDIDATES:
                candidates[old] = list(dict.fromkeys(itertools.chain(*groups)))
        return candidates

    def _is_convincing(self, old: str, text: Text, new: str) -> bool:
        later = self._built(new)
        if is_another_listing(old, new, self.added[new]) or text.loses(text.title_words, later):
            return False
        if new == self._folders.expected_path(old) and text.title_words == later.title_words:
            return True
        is_namesake = set(_labels(old, self.removed[old])) & set(_labels(new, self.added[new]))
        needed = _SAME_PAGE if is_namesake else _SAME_PAGE_UNDER_NEW_NAMES
        if not text.is_long or text.likeness(later) < needed:
            return False
        if text.loses(_words_of_path(old) - _words_of_path(new), later):
            return False
        labels = {
            *_template_labels(old, self.removed[old]),
            *_template_labels(new, self.added[new]),
        }
        others = {path for label in labels for path in self._relatives.get(label, ())}
        others = others.union(self._some_unpaired) - {new}
        return all(text.likeness(self._built(path)) < _RIVAL for path in others)

    @functools.cached_property
    def _some_unpaired(self) -> list[str]:
        return sorted(self._unpaired)[:_MOST_CANDIDATES]

    @functools.cached_property
    def _relatives(self) -> dict[_Label, list[str]]:
        """Index a few of the listed pages under each name, title and folder."""
        pages: dict[_Label, list[str]] = defaultdict(list)
        for path in self.listed:
            for label in _template_labels(path, self.added.get(path) or self.live[path]):
                if len(pages[label]) < _RELATIVES:
                    pages[label].append(path)
        return pages


def _labels(path: str, page: Record | Arrival) -> list[_Label]:
    return [("name", name_of(path)), ("title", part_of(page.fingerprint, "title"))]


def _template_labels(path: str, page: Record | Arrival) -> list[_Label]:
    """Give the name, title and folder, which pages made from one template tend to share."""
    return [*_labels(path, page), ("folder", next(folders_of(path.rstrip("/"))))]


def _words_of_path(path: str) -> frozenset[str]:
    return frozenset(_WORD.findall(urls.identity(path).lower()))
