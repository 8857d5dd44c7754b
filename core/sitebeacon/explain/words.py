"""The words that differ between two texts, found in time that grows in line with their length."""

import bisect
import difflib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_IDEOGRAPHS = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"  # These scripts put no space between words.
_WORD = re.compile(rf"(?:[{_IDEOGRAPHS}]|[^\s{_IDEOGRAPHS}]+)\s*")
_CONTEXT = 5
_FEW_WORDS = 60
_DEEPEST = 6


class Edit(NamedTuple):
    """Words that were replaced, with a few unchanged words on either side."""

    before: str
    removed: str
    added: str
    after: str


class _Gap(NamedTuple):
    old: range
    new: range


def split(text: str) -> list[str]:
    return [word.rstrip() for word in _WORD.findall(text)]


def edits(old: str, new: str) -> list[Edit]:
    spaced_old, spaced_new = _WORD.findall(old), _WORD.findall(new)
    whole = _Gap(range(len(spaced_old)), range(len(spaced_new)))
    gaps = _merged(_gaps(split(old), split(new), whole, _DEEPEST))

    def words(spaced: list[str], start: int, stop: int) -> str:
        return " ".join("".join(spaced[max(start, 0) : stop]).split())

    ends = [0, *(gap.new.stop for gap in gaps)]
    starts = [*(gap.new.start for gap in gaps[1:]), len(spaced_new)]
    return [
        Edit(
            before=words(spaced_new, max(gap.new.start - _CONTEXT, previous), gap.new.start),
            removed=words(spaced_old, gap.old.start, gap.old.stop),
            added=words(spaced_new, gap.new.start, gap.new.stop),
            after=words(spaced_new, gap.new.stop, min(gap.new.stop + _CONTEXT, following)),
        )
        for gap, previous, following in zip(gaps, ends, starts, strict=False)
    ]


def _gaps(old: Sequence[str], new: Sequence[str], gap: _Gap, depth: int) -> Iterator[_Gap]:
    """This is a patience diff. Only short stretches go to difflib, which is quadratic or worse."""
    a, b = gap
    while a and b and old[a[0]] == new[b[0]]:
        a, b = a[1:], b[1:]
    while a and b and old[a[-1]] == new[b[-1]]:
        a, b = a[:-1], b[:-1]
    if not (a or b):
        return
    old_words, new_words = old[a.start : a.stop], new[b.start : b.stop]
    if max(len(a), len(b)) <= _FEW_WORDS:
        matcher = difflib.SequenceMatcher(None, old_words, new_words, autojunk=False)
        for action, i, j, k, m in matcher.get_opcodes():
            if action != "equal":
                yield _Gap(a[i:j], b[k:m])
    elif depth and (anchors := _anchors(old_words, new_words)):
        i = k = 0
        for j, m in [*anchors, (len(a), len(b))]:
            yield from _gaps(old, new, _Gap(a[i:j], b[k:m]), depth - 1)
            i, k = j + 1, m + 1
    else:
        yield _Gap(a, b)


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """Find the longest ordered chain of words that occur exactly once in each text."""
    old_counts, new_counts = Counter(old), Counter(new)
    in_new = {word: at for at, word in enumerate(new) if new_counts[word] == old_counts[word] == 1}
    in_old = {in_new[word]: at for at, word in enumerate(old) if word in in_new}
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for at in in_old:
        length = bisect.bisect(ends, at)
        previous[at] = ends[length - 1] if length else None
        ends[length : length + 1] = [at]
    chain = []
    last = ends[-1] if ends else None
    while last is not None:
        chain.append((in_old[last], last))
        last = previous[last]
    return chain[::-1]


def _merged(gaps: Iterator[_Gap]) -> list[_Gap]:
    """Join edits that only a word or two separate, since a rewritten sentence reads best whole."""
    merged: list[_Gap] = []
    for gap in gaps:
        if merged and gap.new.start - merged[-1].new.stop <= 2:
            first = merged.pop()
            old, new = range(first.old.start, gap.old.stop), range(first.new.start, gap.new.stop)
            merged.append(_Gap(old, new))
        else:
            merged.append(gap)
    return merged
