"""Moves under Pelican, which leaves old files in its output unless it is told otherwise."""

import pytest

from tests.support.removals import broken, prose, removals, visit


def test_a_stub_of_pelican_redirect_is_read_and_left_alone(blog):
    blog.post("rye", prose(1), tags="bread")
    blog.establish()
    blog.configure(PLUGINS=["pelican_redirect", "sitebeacon"])
    blog.post("rye", prose(1), slug="rye-bread", tags="baking", original_url="rye.html")
    blog.publish()
    assert removals(blog) == {"rye.html": "redirected -> rye-bread.html", "tag/bread.html": "gone"}
    assert "sitebeacon" not in blog.read("output/rye.html")


@pytest.mark.parametrize("body", ["![Lake](/lake.jpg)", "At last.", "A {} view. " + prose(1)])
def test_a_post_whose_title_is_corrected_is_known_by_its_file(blog, body):
    blog.post("view", body.format("sunet"), title="Sunet", slug=None)
    blog.establish()
    blog.post("view", body.format("sunset"), title="Sunset", slug=None)
    blog.publish()
    assert removals(blog) == {"sunet.html": "redirected -> sunset.html"}


def test_a_file_that_now_holds_another_post_is_no_move(blog):
    def write(*posts):
        for file, (title, body) in enumerate(posts):
            blog.post(f"p{file}", body, title=title, slug=None)

    write(("Rye", prose(1)), ("Ubuntu", f"On Ubuntu: {prose(3)}"), ("Lake", "![](/lake.jpg)"))
    blog.establish()
    write(("Spelt", prose(2)), ("Debian", f"On Debian: {prose(3)}"), ("Cat", "![](/cat.jpg)"))
    blog.publish()
    assert removals(blog) == dict.fromkeys(["rye.html", "ubuntu.html", "lake.html"], "gone")


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("category", "category", "redirected -> category/cook.html"),
        ("category", "tags", "gone"),
        ("author", "author", "gone"),
    ],
)
def test_a_renamed_category_is_known_by_its_entries(blog, old, new, verdict):
    def file_under(**label):
        for day, name in enumerate(("rye", "spelt"), 1):
            blog.post(name, date=f"2026-04-0{day}", **label)

    file_under(**{old: "baker"})
    blog.establish()
    file_under(**{new: "cook"})
    blog.publish()
    assert removals(blog) == {f"{old}/baker.html": verdict}


def test_in_a_folder_that_is_not_cleaned_the_old_slug_redirects_and_stale_pages_are_named(blog):
    blog.configure(DELETE_OUTPUT_DIRECTORY=False).post("rye", prose(1))
    blog.establish()
    blog.post("rye", prose(1), slug="rye-bread")
    blog.delete("content/a.md")
    blog.post("b", status="draft")
    for _ in range(2):
        blog.publish()
        assert "will be deployed: a.html, b.html." in blog.last.log
        assert visit(blog, "rye.html") == ["rye.html", "rye-bread.html"]
        blog.next_day(40)
    assert "a.html was removed, but its file" in blog.cli("check", blog.url, status=1).stdout
    assert blog.configure().publish() == {"a.html", "b.html"}  # Only now do they answer 404.
    assert broken(blog) == {"a.html": "gone", "b.html": "gone"}
    assert visit(blog, "rye.html") == ["rye.html", "rye-bread.html"]
    assert blog.publish() == set()


def test_the_remedy_names_the_file_that_holds_the_settings(blog):
    blog.establish()
    blog.delete("content/a.md")
    imported = "import sys\nsys.path.append('.')\nfrom pelicanconf import *\n"
    for file, own in (("pelicanconf.py", ""), ("publishconf.py", "SITEBEACON = {}\n")):
        blog.write("publishconf.py", imported + own)
        assert f"`SITEBEACON = {{...}}` in {file}:" in blog.build("-s", "publishconf.py").log


def test_an_old_file_that_was_altered_is_not_replaced(blog):
    blog.configure(DELETE_OUTPUT_DIRECTORY=False).post("rye", prose(1))
    blog.establish()
    blog.append("output/rye.html", "<p>A note of my own.</p>")
    blog.post("rye", prose(1), slug="rye-bread")
    blog.publish()
    assert "A note of my own" in blog.read("output/rye.html")
    blog.configure().publish()
    assert visit(blog, "rye.html") == ["rye.html", "rye-bread.html"]
