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


@pytest.mark.parametrize(
    "body",
    [
        '<p>A plot.</p><p><img src="plot-{0}3fa9c2d871be04.png" alt="A plot"></p><p>So.</p>',
        "<p>Built from <code>{0}9da31f95ca8e72436d98440f44d0f028</code>.</p>",
        "<pre>id: 5ec08c1{0}-0b0f-40ca-9ca7-3834d80dfed{0}</pre>",
    ],
    ids=["an image's name", "a commit", "a UUID"],
)
def test_a_hash_that_is_new_in_every_build_is_sent_twice(folder, body):
    assert list(sends(folder, [body.format(number) for number in range(4)])) == [True, True, False]


def test_an_edit_beside_a_timing_is_sent_and_the_next_timing_is_not(folder):
    bodies = [*timed(CELL, 1, 2, 3), *timed(CELL, 4, 5, prose="On haste.")]
    assert list(sends(folder, bodies)) == [True, True, True, False]


def test_a_build_with_the_same_output_starts_the_count_again(folder):
    assert list(sends(folder, timed(CELL, 1, 2, 3, 3, 4))) == [True, True, False, True]


@pytest.mark.parametrize(
    "body",
    [
        "<pre>sleep {}</pre>",
        "<p>Order 40012345678901{} now.</p>",
        "<pre>## Step {}\nrun</pre>",
        CELL.format("version 1.{}.0"),
        CELL.format("took {0}s") + "<p>Use {0} cores.</p>",
    ],
    ids=["code", "a long number", "a comment", "a version", "prose"],
)
def test_any_other_number_is_sent_every_time(folder, body):
    assert list(sends(folder, [body.format(number) for number in range(4)])) == [True] * 3


def test_new_words_in_the_output_are_sent(folder):
    bodies = [*timed(CELL, 1, 2, 3), *timed(CELL.format("{} and failed"), 4)]
    assert list(sends(folder, bodies)) == [True] * 3
