"""Numbers that a page's code prints anew in every build stop being sent, and hide no edit."""

import pytest

CELL = '<div class="cell-output"><pre>{}</pre></div>'
MARKED_AS_OUTPUT = {
    "a class": CELL,
    "a class on the code": '<pre><code class="documenter-example-output">{}</code></pre>',
    "a prefix among the code": "<pre>bench()\n#&gt; {}</pre>",
    "a prefix on every line": "<pre>## {}</pre>",
}


def sends(folder, bodies):
    """Deploy each body in turn from a new machine, and tell which after the first were sent."""
    folder.page("a.html", bodies[0])
    folder.establish()
    for body in bodies[1:]:
        folder.page("a.html", body)
        folder.forget()
        yield folder.publish() == {"a.html"}


def timed(block, *seconds, prose="On speed."):
    return [f"<p>{prose}</p>{block.format(f'took {each}s')}" for each in seconds]


@pytest.mark.parametrize("block", MARKED_AS_OUTPUT.values(), ids=MARKED_AS_OUTPUT)
def test_a_timing_is_sent_twice_and_then_held_back(folder, block):
    assert list(sends(folder, timed(block, 1.5, 1.25, 12, 1.75))) == [True, True, False]
    assert folder.report["held_back"] == [f"{folder.url}a.html"]


def test_an_edit_beside_a_timing_is_sent_and_the_next_timing_is_not(folder):
    bodies = [*timed(CELL, 1, 2, 3), *timed(CELL, 4, 5, prose="On haste.")]
    assert list(sends(folder, bodies)) == [True, True, True, False]


def test_an_edit_is_no_evidence_that_the_output_varies(folder):
    bodies = [*timed(CELL, 1, 2), *timed(CELL, 3, 4, prose="On haste.")]
    assert list(sends(folder, bodies)) == [True] * 3


def test_a_build_that_never_went_live_is_no_evidence(folder):
    first, undeployed, *later = timed(CELL, 1, 2, 3, 4, 5)
    folder.page("a.html", first)
    folder.establish()
    folder.page("a.html", undeployed)
    folder.build("--submit", "after-deploy")
    counts = []
    for body in later:
        folder.page("a.html", body)
        folder.publish()
        counts.append(folder.report["counts"]["changed"])
    assert counts == [1, 1, 0]


def test_diff_says_that_a_timing_is_not_sent(folder):
    *earlier, last = timed(CELL, 1, 2, 3, 4)
    assert all(sends(folder, earlier))
    folder.page("a.html", last)
    folder.build("--submit", "never")
    assert "do not send it" in folder.cli("diff", "site").stdout


def test_a_build_with_the_same_output_starts_the_count_again(folder):
    assert list(sends(folder, timed(CELL, 1, 2, 3, 3, 4))) == [True, True, False, True]


@pytest.mark.parametrize(
    "body",
    [
        "<pre>sleep {}</pre>",
        '<div class="call-out"><pre>listen 808{}</pre></div>',
        CELL.format("took {0}s with resnet{0}"),
        CELL.format("took {0}s") + '<p><img src="{0}3fa9c2d871be04.png"></p><p>So.</p>',
        "<pre>## Step {}\nrun</pre>",
        CELL.format("version 1.{}.0"),
        CELL.format("took {0}s") + "<p>Use {0} cores.</p>",
    ],
    ids=["code", "a call-out", "a name", "an image", "a comment", "a version", "prose"],
)
def test_any_other_number_is_sent_every_time(folder, body):
    assert list(sends(folder, [body.format(number) for number in range(4)])) == [True] * 3


def test_new_words_in_the_output_are_sent(folder):
    bodies = [*timed(CELL, 1, 2, 3), *timed(CELL.format("{} and failed"), 4)]
    assert list(sends(folder, bodies)) == [True] * 3
