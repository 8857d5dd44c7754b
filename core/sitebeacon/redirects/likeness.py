"""Recognising a page that was edited as it moved, by comparing its live copy with the new pages.

Pages made from one template resemble each other as closely as two versions of one page do. So a
pair must be far closer than any rival, and the words that name the page's subject must remain.
"""

import dataclasses
import functools
import heapq
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple, TypeVar

from rapidfuzz.distance import OSA

from sitebeacon import urls
from sitebeacon.content.facts import Content, part_of
from sitebeacon.manifest.model import Record
from sitebeacon.redirects.moves import Arrival, is_another_listing, is_long, name_of

# Two texts must share this much, by how many of the title, the name and the source agree.
_NEEDED = (0.75, 0.55, 0.35, 0.25)
_RIVAL = 0.5
_CANDIDATES = 5
_RELATIVES = 8
_SKETCH = 64
_SHORTEST_TYPO = 5
_LONGEST_TEXT = 100_000
# Chinese, Japanese and Thai have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|[^\W\u0e00-\u0e7f\u3040-\u9fff]+")

_Label = tuple[str, str]
K = TypeVar("K")


class Match(NamedTuple):
    likeness: float
    """The share of their runs of words that two texts have in common, from 0 to 1."""
    has_title: bool
    """Whether their titles have the same words."""


class Text(NamedTuple):
    title_words: frozenset[str]
    words: frozenset[str]
    runs: frozenset[int]
    """A hash of every run of three words."""
    is_long: bool

    @classmethod
    def of(cls, content: Content | None) -> "Text":
        content = content or Content()
        words = _WORD.findall(content.text[:_LONGEST_TEXT].lower())
        runs = map(" ".join, zip(words, words[1:], words[2:], strict=False))
        return cls(
            title_words=frozenset(_WORD.findall(content.title.lower())),
            words=frozenset(words),
            runs=frozenset(zlib.crc32(run.encode(errors="replace")) for run in runs),
            is_long=is_long(content.text),
        )

    @property
    def sketch(self) -> list[int]:
        """Similar texts have most of their smallest hashes in common."""
        return heapq.nsmallest(_SKETCH, self.runs)

    def match(self, other: "Text") -> Match:
        total = len(self.runs) + len(other.runs)
        likeness = 2 * len(self.runs & other.runs) / total if total else 0.0
        return Match(likeness, bool(self.title_words) and self.title_words == other.title_words)

    def loses(self, subject: frozenset[str], later: "Text") -> bool:
        """Whether a word of its subject left the text, as "Ubuntu" does in a page for Debian."""
        return bool((subject & self.words) - later.title_words - later.words)


@dataclasses.dataclass
class LikenessFinder:
    """Every mapping is keyed by path."""

    listed: Collection[str]
    live: Mapping[str, Record]
    added: Mapping[str, Arrival]
    moves: Mapping[str, str]
    """The pairs that fingerprints have made."""
    same_source: Mapping[str, str]
    """The pairs that come from one source file."""
    renames: Mapping[str, str]
    """The pairs whose source git takes to be renamed, which it judges by likeness too."""
    read_built: Callable[[str], Content | None]

    def __post_init__(self) -> None:
        self._built = functools.lru_cache(512)(lambda path: Text.of(self.read_built(path)))

    def find(self, removed: Iterable[tuple[str, Content]]) -> tuple[dict[str, str], dict[str, str]]:
        """Give the new path of each of these live pages that moved, and of each that may have."""
        best, closest = {}, {}
        claims: dict[str, dict[str, Match]] = defaultdict(dict)
        for old, content in removed:
            text = Text.of(content)
            matches = {new: text.match(self._built(new)) for new in self._candidates(old, text)}
            for each, match in matches.items():
                claims[each][old] = match
            new = max(matches, key=matches.__getitem__, default=None)
            if new is not None and matches[new].likeness >= _NEEDED[-1]:
                closest[old] = new
            if new is not None and self._is_convincing(old, text, new):
                matches |= {p: text.match(self._built(p)) for p in self._relatives_of(old, new)}
                if _stands_out(new, matches):
                    best[old] = new
        sole = {old: new for old, new in best.items() if _stands_out(old, claims[new])}
        return sole, closest

    def _candidates(self, old: str, text: Text) -> list[str]:
        votes = Counter(new for run in text.sketch for new in self._by_run.get(run, ()))
        renamed = [pairs[old] for pairs in (self.same_source, self.renames) if old in pairs]
        return [*renamed, *(new for new, _ in votes.most_common(_CANDIDATES))]

    def _is_convincing(self, old: str, text: Text, new: str) -> bool:
        later, arrival = self._built(new), self.added[new]
        is_same_file = self.same_source.get(old) == new
        typos = _misspelt(text.title_words, later.title_words) if is_same_file else set()
        if is_another_listing(old, new, arrival) or text.loses(text.title_words - typos, later):
            return False
        likeness, has_title = text.match(later)
        has_source = is_same_file or self.renames.get(old) == new
        signs = has_title + (name_of(old) == name_of(new)) + has_source
        if likeness < _NEEDED[signs] or not (text.is_long or signs >= 2):
            return False
        # A post that gets another date loses the old one from both its path and its text.
        dropped = _words_of_path(old) - _words_of_path(new) - typos
        return not text.loses(
            frozenset(w for w in dropped if not (has_title and w.isdigit())), later
        )

    def _relatives_of(self, old: str, new: str) -> set[str]:
        labels = {*_labels(old, self.live[old]), *_labels(new, self.added[new])}
        return {path for label in labels for path in self._relatives.get(label, ())}

    @functools.cached_property
    def _by_run(self) -> dict[int, list[str]]:
        """A run that many pages have says nothing, so only a few are kept for each."""
        unpaired = sorted(self.added.keys() - self.moves.values())
        return _index((run, new) for new in unpaired for run in self._built(new).sketch)

    @functools.cached_property
    def _relatives(self) -> dict[_Label, list[str]]:
        pages = ((path, self.added.get(path) or self.live[path]) for path in self.listed)
        return _index((label, path) for path, page in pages for label in _labels(path, page))


def _stands_out(path: str, matches: Mapping[str, Match]) -> bool:
    """Whether each rival is unlike, differs at least twice as much, or lacks the shared title."""
    likeness, has_title = matches[path]
    return all(
        rival.likeness < min(_RIVAL, likeness / 2)
        or 1 - rival.likeness > 2 * (1 - likeness) + 0.02
        or (has_title and not rival.has_title)
        for other, rival in matches.items()
        if other != path
    )


def _misspelt(words: Iterable[str], corrected: Collection[str]) -> set[str]:
    """Give the words that are one slip away from a corrected one. A number is no slip."""
    long = (word for word in words if word.isalpha() and len(word) >= _SHORTEST_TYPO)
    return {word for word in long if any(OSA.distance(word, other) == 1 for other in corrected)}


def _index(pairs: Iterable[tuple[K, str]]) -> dict[K, list[str]]:
    paths: dict[K, list[str]] = defaultdict(list)
    for key, path in pairs:
        if len(paths[key]) < _RELATIVES:
            paths[key].append(path)
    return paths


def _labels(path: str, page: Record | Arrival) -> list[_Label]:
    """Give the name, title and folder, which pages made from one template tend to share."""
    title, folder = part_of(page.fingerprint, "title"), next(urls.folders_of(path.rstrip("/")))
    return [("name", name_of(path)), ("title", title), ("folder", folder)]


def _words_of_path(path: str) -> frozenset[str]:
    return frozenset(_WORD.findall(urls.identity(path).lower()))
