"""What Pelican adds to the upgrade contract: listings, and the dates of articles."""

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


def test_an_edit_in_an_excerpt_is_no_change_to_a_listing(blog):
    blog.establish()
    as_if_by_another_algorithm(blog)
    blog.append("content/b.md", "\nA new paragraph.\n")
    assert_sends(blog, {"b.html"})


def test_a_new_title_and_a_new_date_are_found_when_no_fingerprint_agrees(blog):
    blog.establish()
    as_if_by_another_algorithm(blog)
    blog.replace("content/b.md", "title: B", "title: Bread")
    blog.replace("content/c.md", "10:00", "11:00")
    assert_sends(blog, {"b.html", "c.html", "", "archives.html", "category/misc.html"})
