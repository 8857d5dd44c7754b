"""Deciding which pages changed, from the digests of their old and new versions.

Where a page's source changed, that decides. Otherwise its fingerprint does, unless all that differs
is the theme's (see shared_edits.py), or is numbers that a program prints anew in every build.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from sitebeacon.content import shared_edits, sums
from sitebeacon.content.facts import Source, differing_parts
from sitebeacon.content.shared_edits import MANY_PAGES, Edit
from sitebeacon.content.sums import Edges

# An example's result may change once or twice for a reason, but a timing changes in every build.
_RUNS_OF_PROOF = 2

Parts = tuple[str, ...]
Times = tuple[int, int]
"""When the old and the new build were made."""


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
    new_outputs: int = 0
    """In how many consecutive builds, up to the old one, a program printed new numbers."""


class Verdicts(NamedTuple):
    changed: dict[str, Parts]
    """The parts that differ, by path."""
    held_back: set[str]
    """The pages whose only difference was taken for the theme's or a program's."""
    new_outputs: dict[str, int]
    """`Revision.new_outputs` for the next build, by path."""


def authors_edit(old: Version, new: Version) -> Parts:
    """The parts that an edit to the page's source has changed, or may have changed."""
    if not (old.source and new.source) or old.source.file == new.source.file:
        return ()
    body = ("text",) if old.source.body != new.source.body else ()
    return body + (("details",) if old.source.fields != new.source.fields else ())


def compare(revisions: Iterable[Revision], site: Iterable[Version], times: Times) -> Verdicts:
    """Judge all revisions at once. `site` has the old version of every page that is left."""
    changed: dict[str, Parts] = {}
    edits: dict[str, Edit] = {}
    new_outputs: dict[str, int] = {}
    recounted: dict[int, set[str]] = defaultdict(set)
    held_back, only_at_edges = set(), set()
    for page in revisions:
        (parts, new), edited = _differing(page), authors_edit(page.old, page.new)
        if parts or edited:
            changed[page.path] = parts or edited
        if not parts:
            continue
        before, after = _edges_of(page.old), _edges_of(new)
        edit, has_same_core = _edit(before, after, times), before.core == after.core
        is_proven = page.new_outputs >= _RUNS_OF_PROOF
        if before.output != after.output and (is_proven or (has_same_core and not edited)):
            new_outputs[page.path] = min(page.new_outputs + 1, _RUNS_OF_PROOF)
            has_same_core = has_same_core and is_proven
            if has_same_core and not (edited or any(edit.moved)):
                held_back.add(page.path)
                continue
        if edit.moved.exact or has_same_core:
            edits[page.path] = edit
        if has_same_core and not edited:
            only_at_edges.add(page.path)
        if before.entries == after.entries != 0 and not edited:
            recounted[before.boxes].add(page.path)
    if only_at_edges:
        having = Counter(_edges_of(page).boxes for page in site if page.fingerprint)
        held_back |= only_at_edges & shared_edits.by_the_theme(edits, having)
    # A theme counts posts and their words, and dates them. An author edits few of a kind at once.
    held_back.update(*(alike for alike in recounted.values() if len(alike) >= MANY_PAGES))
    changed = {path: parts for path, parts in changed.items() if path not in held_back}
    return Verdicts(changed, held_back, new_outputs)


def _differing(page: Revision) -> tuple[Parts, Version]:
    """The parts that match by neither method, and the new version as the old method reads it."""
    parts = differing_parts(page.old.fingerprint, page.new.fingerprint)
    if not (parts and page.by_old_method):
        return parts, page.new
    new = page.by_old_method()
    by_old_method = differing_parts(page.old.fingerprint, new.fingerprint)
    return tuple(part for part in parts if part in by_old_method), new


def _edges_of(page: Version) -> Edges:
    return sums.unpack(page.edges, page.fingerprint)


def _edit(before: Edges, after: Edges, times: Times) -> Edit:
    moved = after.sums.since(before.sums)
    days = before.may_show(times[0]) + after.may_show(times[1])
    may_be_stamp = bool(moved.dates) and not (moved.wording or moved.page_links)
    return Edit(moved, before.boxes, after.has_prose, days * may_be_stamp)
