"""Moves under MkDocs: whole folders, other plugins' stubs and the host's file."""

from tests.support.projects import MkDocs
from tests.support.removals import broken, prose, removals, visit


def rename(docs, old, new):
    (docs.root / "docs" / new).parent.mkdir(exist_ok=True)
    (docs.root / "docs" / old).rename(docs.root / "docs" / new)


def test_a_moved_folder_keeps_its_urls_and_its_dates(docs):
    docs.configure(settings={"on_broken_url": "fail"})
    docs.write("docs/guide/README.md", "# Guide\n\nStart with [this](a%20b.md), or [A](../a.md).")
    docs.write("docs/guide/a b.md", "# Step\n\n![Map](map.svg) Back to the [guide](README.md).")
    docs.write("docs/guide/map.svg", "<svg/>")
    docs.write("docs/guide/long.md", f"# Long\n\n{prose(1)}")
    docs.establish()
    dates = docs.lastmods
    rename(docs, "guide", "docs/manual")
    docs.replace("docs/docs/manual/README.md", "../a.md", "../../a.md")
    docs.append("docs/docs/manual/long.md", "\n\nOne more sentence.")

    pages = ("", "a%20b/", "long/")
    maps = {"guide/index.md": "docs/manual/README.md"}
    docs.configure({"redirects": {"redirect_maps": maps}}, settings={"on_broken_url": "fail"})
    assert len(docs.publish("--strict")) == 6
    assert removals(docs) == {
        f"guide/{page}": f"redirected -> docs/manual/{page}" for page in pages
    }
    assert docs.left_out["guide/"] == f"it redirects to {docs.url}docs/manual/"
    kept = {
        page for page in pages if docs.lastmods[f"docs/manual/{page}"] == dates[f"guide/{page}"]
    }
    assert kept == {"", "a%20b/"}


def test_strip_html_is_a_setting_of_the_plugin(make):
    docs = make(MkDocs).configure(use_directory_urls=False, settings={"strip_html": True})
    assert docs.pages("index", "a", "sub/index").establish() == {"", "a", "sub/"}
    assert "canonical link" in docs.last.log
    assert docs.publish() == set()


def test_the_hosts_file_is_found_among_the_docs(docs):
    docs.establish()
    docs.delete("docs/a.md")
    docs.write("docs/_redirects", "/a/ /b/ 301")
    assert docs.publish() == {"a/"}
    assert removals(docs) == {"a/": "redirected -> b/"}


def test_turning_directory_urls_on_keeps_the_old_urls(docs):
    docs.configure(use_directory_urls=False).establish()
    docs.configure().publish()
    assert (broken(docs), visit(docs, "a.html")) == ({}, ["a.html", "a/"])
