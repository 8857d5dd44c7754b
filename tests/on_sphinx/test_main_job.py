"""Sphinx builds send exactly what changed, however much of the site each one writes."""

import shutil

import pytest

from tests.support.projects import KEY
from tests.support.sphinx_project import Sphinx


@pytest.mark.parametrize(
    ("theme", "builder", "ending"),
    [
        ("alabaster", "html", ".html"),
        ("furo", "dirhtml", "/"),
        ("sphinx_rtd_theme", "html", ".html"),
    ],
)
def test_a_live_site_is_adopted_and_then_edits_are_sent(docs, theme, builder, ending):
    hidden = ["genindex*", "search*"]
    legacy = {"html_theme": theme, "sitemap_url_scheme": "{link}", "sitemap_excludes": hidden}
    docs.configure(extensions=["sphinx_sitemap"], **legacy)
    docs.build("-b", builder)
    docs.write(f"site/{KEY}.txt", KEY)
    docs.deploy()

    docs.configure(**legacy).clean()
    assert docs.publish("-b", builder) == set()
    assert len(docs.sitemap()) == 4

    docs.next_day()
    docs.page("a", "Little about a.")
    docs.page("d")
    docs.delete("docs/b.rst")
    docs.configure(copyright="2027, Docs", **legacy).clean()
    assert docs.publish("-b", builder, "-W") == {f"{name}{ending}" for name in "abd"}


def test_incremental_parallel_and_full_builds_agree(docs):
    docs.pages(*"defghij")  # Sphinx works in parallel only on more than five
    assert len(docs.establish("-j", "2")) == 11
    assert docs.publish() == set()
    assert "no targets are out of date" in docs.last.log
    assert len(docs.sitemap()) == 11

    docs.page("j", "Little about j.")
    assert docs.publish("-j", "2") == {"j.html"}

    docs.delete("docs/b.rst")
    assert docs.publish() == {"b.html"}
    assert "the stale file is still in" in docs.last.stderr

    shutil.rmtree(docs.root / "doctrees" / "sitebeacon")
    docs.delete("site/b.html")
    assert docs.publish() == {"b.html"}  # Until now, an engine found the stale file.
    assert docs.last.log.count("WARNING") == 1
    assert f"{docs.url}b.html: gone" in docs.last.log
    assert len(docs.sitemap()) == 10
    assert docs.publish() == set()


def test_a_build_of_some_files_announces_no_removal(docs):
    docs.establish()
    docs.clean()
    docs.build("docs/c.rst")
    assert "a.html" not in docs.sitemap()
    assert docs.sent() == set()


def test_by_products_are_left_out_and_a_pages_metadata_counts(docs):
    docs.configure(
        "sphinx.ext.autodoc",
        "sphinx.ext.viewcode",
        html_additional_pages={"welcome": "welcome.html"},
        templates_path=["templates"],
        html_use_opensearch=docs.url,
    )
    docs.write("docs/templates/welcome.html", "<title>Welcome</title><p>Come in.</p>")
    docs.page("a", ".. automodule:: colorsys\n\n.. autofunction:: colorsys.rgb_to_hsv")
    docs.page("b", fields=":sitemap: false")
    docs.page("c", ".. meta::\n   :robots: noindex\n\nHidden.")
    docs.page("d é", ".. meta::\n   :description: Old.\n\nText.", ":date: 2026-03-14")
    assert docs.establish() == {"index.html", "a.html", "d%20%C3%A9.html", "welcome.html"}
    assert docs.lastmods["d%20%C3%A9.html"].startswith("2026-03-14")
    assert {
        "genindex.html": "it is an index that Sphinx generates",
        "py-modindex.html": "it is an index that Sphinx generates",
        "_modules/colorsys.html": "it is a copy of source code",
        "search.html": "it is a search page",
    }.items() <= docs.left_out.items()

    docs.replace("docs/d é.rst", "Old.", "New.")
    assert docs.publish() == {"d%20%C3%A9.html"}


def test_the_sample_site(make):
    docs = make(Sphinx, base="manual/")
    docs.copy_sample("sphinx")
    guide = {f"guide/{name}.html" for name in ("install", "rain", "serial", "siting")}
    assert docs.establish("-W") == {"index.html", "reference.html", *guide}
    assert docs.cli("check", docs.url).status == 0
