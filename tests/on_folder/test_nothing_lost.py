"""Edits, builds, deploys and faults in any order: every change arrives, and none comes twice."""

import pytest

from tests.support import histories


@pytest.mark.parametrize("first", range(0, 200, 25))
def test_seeded_histories_keep_the_promises(tmp_path, first):
    counts, broken = histories.tally(tmp_path, range(first, first + 25))
    assert not broken, broken[0]
    assert counts["sent with faults"] > 0
    assert counts["sent without faults"] > 0
