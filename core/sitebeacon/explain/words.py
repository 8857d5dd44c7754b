"""The words that differ between two texts, found in time that grows in line with their length."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

_IDEOGRAPHS = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"  # These scripts put no space between words.
_WORD = re.compile(rf"(?:[{_IDEOGRAPHS}]|[^\s{_IDEOGRAPHS}]+)\s*")
_CONTEXT = 5
_MOST_EDITS = 5000  # The time grows with the edits, so a text with more is shown as replaced whole.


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
    gaps = _merged(_gaps(split(old), split(new)))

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


def _gaps(old: list[str], new: list[str]) -> Iterator[_Gap]:
    if Levenshtein.distance(old, new, score_cutoff=_MOST_EDITS, score_hint=1) > _MOST_EDITS:
        yield _Gap(range(len(old)), range(len(new)))
        return
    for edit in Levenshtein.opcodes(old, new, score_hint=1):
        if edit.tag != "equal":
            yield _Gap(range(edit.src_start, edit.src_end), range(edit.dest_start, edit.dest_end))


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
