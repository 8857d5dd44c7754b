"""An upgrade from the real 1.0, and a move from the command."""

import pytest

from tests.support.projects import Pelican
from tests.support.releases import as_if_by_another_algorithm

MENU = [("Shop", "https://example.org/shop")]


@pytest.fixture
def blog(make):
    return make(Pelican).configure().posts("a", "b", "c", "d")


def assert_sends(blog, expected):
    dates = blog.lastmods
    assert blog.configure(MENUITEMS=MENU).publish() == expected
    assert {path for path in dates if blog.lastmods[path] != dates[path]} == expected


@pytest.mark.parametrize("agree", [True, False], ids=["as they are", "no fingerprint agrees"])
def test_an_upgrade_sends_the_edit_alone_and_keeps_every_date(blog, release_1_0, agree):
    """The listings show the edit in an excerpt, which is no change to them."""
    with release_1_0.installed_in(blog):
        blog.establish()
    if not agree:
        as_if_by_another_algorithm(blog)
    blog.append("content/b.md", "\nA new paragraph.\n")
    assert_sends(blog, {"b.html"})


def test_a_new_title_and_a_new_date_are_found_when_no_fingerprint_agrees(blog):
    blog.establish()
    as_if_by_another_algorithm(blog)
    blog.replace("content/b.md", "title: B", "title: Bread")
    blog.replace("content/c.md", "10:00", "11:00")
    assert_sends(blog, {"b.html", "c.html", "", "archives.html", "category/misc.html"})


def test_a_move_from_the_command_sends_the_edit_alone(blog):
    blog.configure(PLUGINS=[]).build()
    blog.command = ("sitebeacon", "build", "output", "--site-url", blog.url)
    blog.establish()
    blog.command = Pelican.command
    blog.append("content/b.md", "\nA new paragraph.\n")
    dates = blog.lastmods
    blog.configure(MENUITEMS=MENU).publish()
    changed = {path for path, reason in blog.reasons.items() if reason.startswith("changed")}
    assert changed == {"b.html"}
    assert blog.lastmods[""] == dates[""]
