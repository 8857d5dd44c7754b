"""The words that `sitebeacon diff` shows."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitebeacon.explain.words import Edit, edits

TEXTS = st.lists(st.integers(0, 150).map(str), max_size=200).map(" ".join)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("a b", "a  b", []),
        ("1 2 3 4 5 6 x 7", "1 2 3 4 5 6 y 7", [Edit("2 3 4 5 6", "x", "y", "7")]),
        ("a x b y c", "a p b q c", [Edit("a", "x b y", "p b q", "c")]),
        ("", "new", [Edit("", "", "new", "")]),
        ("今天天气很好", "今天天气不好", [Edit("今天天气", "很", "不", "好")]),
    ],
)
def test_an_edit_comes_with_its_context(old, new, expected):
    assert edits(old, new) == expected


@given(TEXTS, TEXTS)
def test_the_edits_account_for_every_word(old, new):
    found = edits(old, new)
    removed = Counter(word for edit in found for word in edit.removed.split())
    added = Counter(word for edit in found for word in edit.added.split())
    assert Counter(old.split()) - removed + added == Counter(new.split())
    assert bool(found) == (old != new)


def test_a_long_text_gives_its_few_edits():
    old = " ".join(f"the word{n}" for n in range(10_000))
    new = old.replace("word7 ", "seven ").replace("word9000 ", "")
    assert [(e.removed, e.added) for e in edits(old, new)] == [("word7", "seven"), ("word9000", "")]
    assert len(edits("a b " * 10_000, "b b a " * 10_000)) == 1
