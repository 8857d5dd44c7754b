"""Matching a path against many patterns with splats (`*`) and placeholders (`:name`) at once.

The patterns share one trie, which a path walks a character at a time. So a look-up does not slow
down as rules are added, and nothing backtracks.
"""

import dataclasses
import re
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar
from urllib.parse import quote

T = TypeVar("T")

# A colon inside a word, as in /Help:Contents, is part of the path.
WILDCARD = re.compile(r"(\*+|(?<!\w):[A-Za-z]\w*)", re.ASCII)
MOST_WILDCARDS = 20
MOST_ROUTES = 50
"""A path follows this many routes through the trie at once. Rules that begin alike share one."""
# The trie's other edges are single characters, so these two cannot clash with them.
_SPLAT, _PLACEHOLDER = "<splat>", "<placeholder>"
_AS_WRITTEN = "/:@!$&'()*+,;=~%?"


class Wildcard(NamedTuple):
    name: str
    is_splat: bool
    """A splat may be empty, and may span slashes. A placeholder may do neither."""
    check: re.Pattern[str] | None = None
    """The text that the wildcard takes must match this too."""


Pieces = Sequence[str | Wildcard]
"""A pattern, as text and wildcards in turn. It begins and ends with text, which may be empty."""


def split(pattern: str, wildcard: re.Pattern[str] = WILDCARD) -> Pieces:
    return [
        Wildcard("splat" if piece[0] == "*" else piece[1:], piece[0] == "*") if at % 2 else piece
        for at, piece in enumerate(wildcard.split(pattern))
    ]


class Match(NamedTuple, Generic[T]):
    order: int
    value: T
    captures: dict[str, str]
    """The text of each wildcard, by its name and by its number from 1."""


@dataclasses.dataclass(frozen=True, slots=True)
class _Pattern(Generic[T]):
    order: int
    value: T
    literals: list[str]
    """The text before, between and after the wildcards."""
    wildcards: list[Wildcard]

    def match(self, path: str, starts: tuple[int, ...]) -> Match[T] | None:
        """`starts` has the position in `path` at which each wildcard begins."""
        captures: dict[str, str] = {}
        bounds = (*starts, len(path))
        for number, wildcard in enumerate(self.wildcards, 1):
            text = path[bounds[number - 1] : bounds[number] - len(self.literals[number])]
            if wildcard.check and not wildcard.check.fullmatch(text):
                return None
            captures.setdefault(wildcard.name, text)
            captures[str(number)] = text
        return Match(self.order, self.value, captures)


@dataclasses.dataclass(eq=False, slots=True)
class _Node(Generic[T]):
    edge: str = ""
    order: int = 0
    """The order of the earliest pattern that passes through here."""
    children: dict[str, "_Node[T]"] = dataclasses.field(default_factory=dict)
    patterns: list[_Pattern[T]] = dataclasses.field(default_factory=list)
    """Those that end here differ only in their checks."""


class Patterns(Generic[T]):
    """When the same pattern is added twice, the first one counts."""

    def __init__(self, *, ignore_trailing_slash: bool) -> None:
        self._ignores_trailing_slash = ignore_trailing_slash
        self._exact: dict[str, Match[T]] = {}
        self._root: _Node[T] = _Node()
        self._size = 0
        self.has_skipped_routes = False

    def __len__(self) -> int:
        return self._size

    def add(self, pieces: Pieces, value: T) -> None:
        self._size += 1
        # Hosts compare percent-escapes as they are written, so %3A is not a colon.
        literals = [
            quote(piece, safe=_AS_WRITTEN, errors="replace")
            for piece in pieces
            if isinstance(piece, str)
        ]
        wildcards = [piece for piece in pieces if isinstance(piece, Wildcard)]
        if not wildcards:
            self._exact.setdefault(literals[0], Match(self._size, value, {}))
            return
        edges = list(literals[0])
        for wildcard, literal in zip(wildcards, literals[1:], strict=True):
            edges += [_SPLAT if wildcard.is_splat else _PLACEHOLDER, *literal]
        node = self._root
        for edge in edges:
            if edge not in node.children:
                node.children[edge] = _Node(edge, self._size)
            node = node.children[edge]
        if len(node.patterns) == MOST_ROUTES:
            self.has_skipped_routes = True
        elif not node.patterns or any(each.check for each in node.patterns[-1].wildcards):
            node.patterns.append(_Pattern(self._size, value, literals, wildcards))

    def first(self, path: str) -> Match[T] | None:
        """The match of the earliest pattern that fits a percent-encoded path."""
        spellings = [path]
        if self._ignores_trailing_slash and path != "/":
            spellings.append(path[:-1] if path.endswith("/") else path + "/")
        matches = [self._exact[each] for each in spellings if each in self._exact]
        if self._root.children:
            matches += filter(None, map(self._walk, spellings))
        return min(matches, key=lambda match: match.order, default=None)

    def _walk(self, path: str) -> Match[T] | None:
        """Follow every route through the trie at once, noting where its wildcards start."""
        active: dict[_Node[T], tuple[int, ...]] = {self._root: ()}
        _enter_splats(active, 0)
        for at, character in enumerate(path):
            # A wildcard that is entered now replaces its earlier start, which makes the one
            # before it greedy.
            following = {
                node: starts
                for node, starts in active.items()
                if node.edge == _SPLAT or (node.edge == _PLACEHOLDER and character != "/")
            }
            for node, starts in active.items():
                if child := node.children.get(character):
                    following[child] = starts
                if character != "/" and (child := node.children.get(_PLACEHOLDER)):
                    following[child] = (*starts, at)
            if not (active := following):
                return None
            _enter_splats(active, at + 1)
            if len(active) > MOST_ROUTES:
                self.has_skipped_routes = True
                earliest = set(sorted(active, key=lambda node: node.order)[:MOST_ROUTES])
                active = {node: active[node] for node in active if node in earliest}
        matches = (each.match(path, at) for node, at in active.items() for each in node.patterns)
        return min(filter(None, matches), key=lambda match: match.order, default=None)


def _enter_splats(active: dict[_Node[T], tuple[int, ...]], at: int) -> None:
    """A splat may match nothing, so it is entered without reading a character."""
    for node, starts in list(active.items()):
        if splat := node.children.get(_SPLAT):
            active[splat] = (*starts, at)
