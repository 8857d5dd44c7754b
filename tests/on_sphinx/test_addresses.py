"""The site's address on Read the Docs, and taking over from sphinx-sitemap."""

import pytest
from lxml import etree

from tests.support.hosts import act_as
from tests.support.sphinx_project import Sphinx

PAGES = {"index.html", "a.html"}


def on_read_the_docs(docs, kind="branch"):
    docs.env |= {
        "READTHEDOCS": "True",
        "READTHEDOCS_CANONICAL_URL": docs.url,
        "READTHEDOCS_VERSION_TYPE": kind,
    }
    docs.env.pop("CI", None)


def test_read_the_docs_gives_the_address_and_a_pull_request_sends_nothing(make):
    docs = make(Sphinx, base="en/latest/").configure(html_baseurl="").pages("a")
    on_read_the_docs(docs)
    assert docs.establish() == PAGES
    docs.page("a", "Edited.")
    on_read_the_docs(docs, "external")
    docs.build()
    assert docs.sent() == set()


def test_an_old_version_on_read_the_docs_never_claims_the_pages_of_another(make):
    docs = make(Sphinx, base="en/1.0/").pages("a")
    docs.configure(html_baseurl=f"{docs.host.url}en/stable/")
    on_read_the_docs(docs, "tag")
    assert docs.establish() == set()
    assert docs.manifest["site"] == docs.url


def test_the_sitemap_lists_what_sphinx_sitemap_did(make):
    docs = make(Sphinx, base="en/2.0/").pages("a", "old-one", "private é")
    legacy = {
        "html_baseurl": docs.host.url,
        "version": "2.0",
        "sitemap_url_scheme": "{lang}{version}{link}",
        "sitemap_excludes": ["old-*", "private é/", "genindex/", "search/"],
        "sitemap_filename": "pages.xml",
    }

    def listed(*extensions):
        docs.configure(extensions=list(extensions), **legacy).clean()
        docs.build("-b", "dirhtml", "-W", SITEBEACON_SUBMIT="never")
        return {loc.text for loc in etree.parse(docs.output / "pages.xml").iter("{*}loc")}

    assert listed("sphinx_sitemap") == listed("sphinx_sitebeacon") == {docs.url, f"{docs.url}a/"}
    assert docs.left_out["old-one/"] == "sitemap_excludes matches it"
    assert listed("sphinx_sitebeacon", "sphinx_sitemap") == {docs.url, f"{docs.url}a/"}
    assert "sphinx-sitemap is enabled too" in docs.last.stderr


def test_the_language_links_of_sphinx_sitemap_are_kept(make):
    docs = make(Sphinx, base="en/").pages("a")
    docs.configure(html_baseurl=docs.host.url, sitemap_url_scheme="{lang}{link}")
    docs.write("docs/locales/pt_BR/LC_MESSAGES/.keep", "")
    docs.build()
    expected = {"en": "a.html", "pt-BR": f"{docs.host.url}pt_BR/a.html", "x-default": "a.html"}
    assert docs.alternates("a.html") == expected


def test_the_home_page_is_listed_as_its_canonical_link_spells_it(make):
    site = make(Sphinx).configure().pages("a")
    site.append(
        "docs/conf.py",
        """
        def shorten(app, name, template, context, tree):
            context["pageurl"] = context["pageurl"].removesuffix("index.html")

        def setup(app):
            app.connect("html-page-context", shorten)
        """,
    )
    assert site.establish() == {"", "a.html"}


@pytest.mark.parametrize("known_from", ["the setting", "the live site"])
def test_a_link_to_index_takes_the_hosts_spelling(make, known_from):
    site = make(Sphinx).pages("a", "g/index")
    if known_from == "the setting":
        site.configure(html_link_suffix="", sitebeacon={"host": "cloudflare"})
    else:
        assert site.configure(html_link_suffix="").establish() == {"index", "a", "g/index"}
    act_as(site.host, "cloudflare")
    assert site.establish() - {"a"} == {"", "g/"}
    assert site.report["warnings"] == []
    assert site.publish() == set()
    assert set(site.sitemap()) == {"", "a", "g/"}
    site.cli("check", site.url)
