"""What only a browser shows: our redirects, and Material's use of sitemap.xml."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.mike_project import Mike
from tests.support.projects import MkDocs
from tests.support.removals import prose

LONG = "\n\n".join(map(prose, range(30)))


@pytest.fixture
def docs(make):
    return make(MkDocs).configure().pages("index", "a", "b")


def publish_at(docs, folder, **extra):
    docs.base, docs.url = f"{folder}/", f"{docs.host.url}{folder}/"
    theme = {"name": "material", "font": False, "features": ["navigation.instant"]}
    docs.configure(theme=theme, extra=extra)
    docs.publish()
    assert "Written by sitebeacon" in docs.read("site/sitemap.xml")


def test_instant_navigation_works_for_listed_pages_only(docs, tab):
    docs.pages("c+d & é")
    docs.write("docs/b.md", "---\nsitemap: false\n---\n# B\n")
    publish_at(docs, "docs")
    tab.goto(docs.url, wait_until="networkidle")
    tab.evaluate("window.sameDocument = true")
    for label, is_instant in (("A", True), ("C+D & É", True), ("B", False)):
        tab.locator(".md-nav--primary").get_by_role("link", name=label, exact=True).click()
        expect(tab.locator("h1")).to_have_text(label)
        assert tab.evaluate("window.sameDocument === true") == is_instant


def test_the_version_switcher_stays_on_the_page(docs, tab):
    for version in ("1.0", "2.0"):
        publish_at(docs, version, version={"provider": "mike"})
    versions = [{"version": name, "title": name, "aliases": []} for name in ("2.0", "1.0")]
    (docs.host.root / "versions.json").write_text(json.dumps(versions), encoding="utf-8")
    tab.goto(docs.host.url + "2.0/a/", wait_until="networkidle")
    tab.locator(".md-version__current").hover(force=True)
    tab.locator(".md-version__link", has_text="1.0").click()
    expect(tab).to_have_url(docs.host.url + "1.0/a/")


def test_the_language_switcher_stays_on_the_page(docs, tab):
    languages = [{"name": code, "link": f"/{code}/", "lang": code} for code in ("en", "fr")]
    for language in ("en", "fr"):
        publish_at(docs, language, alternate=languages)
    tab.goto(docs.host.url + "en/a/", wait_until="networkidle")
    tab.locator(".md-select button").hover()
    tab.locator(".md-select__link[hreflang=fr]").click()
    expect(tab).to_have_url(docs.host.url + "fr/a/")


@pytest.mark.parametrize("base", ["", "docs/"])
def test_an_old_url_with_a_fragment_lands_on_that_section(make, tab, base):
    docs = make(MkDocs, base=base).configure().pages("index")
    docs.write("docs/rye.md", f"# Rye\n\n{LONG}\n\n## Baking\n\n{LONG}\n")
    docs.establish()
    (docs.root / "docs/rye.md").rename(docs.root / "docs/loaf.md")
    docs.publish()
    tab.goto(docs.url + "rye/#baking")
    expect(tab).to_have_url(docs.url + "loaf/#baking")
    expect(tab.locator("#baking")).to_be_in_viewport()
    expect(tab.locator("h1#rye")).not_to_be_in_viewport()


@pytest.mark.parametrize("options", [{}, {"canonical_version": "latest"}], ids=["own", "canonical"])
def test_every_version_keeps_its_switcher_and_instant_navigation(make, tab, options):
    docs = make(Mike).pages("index", "a", "b").prepare(**options)
    docs.mike("deploy", "1.0", "latest")
    docs.mike("deploy", "-u", "2.0", "latest")
    docs.mike("deploy", "dev")
    tab.goto(docs.url + "latest/a/", wait_until="networkidle")
    for version in ("dev", "1.0", "2.0"):
        tab.locator(".md-version__current").hover(force=True)
        tab.locator(".md-version__link", has_text=version).click()
        expect(tab).to_have_url(f"{docs.url}{version}/a/")
        tab.wait_for_load_state("networkidle")
        tab.evaluate("window.sameDocument = true")
        for label in "BA":
            tab.locator(".md-nav--primary").get_by_role("link", name=label, exact=True).click()
            expect(tab.locator("h1")).to_have_text(label)
        # A version and its alias share one sitemap, so Material is instant at only one address.
        is_listed_by_alias = bool(options) and version == "2.0"
        assert tab.evaluate("window.sameDocument === true") != is_listed_by_alias, version
