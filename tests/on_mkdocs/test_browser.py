"""Material reads sitemap.xml in the browser. These tests browse a site that has ours."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.mike_project import Mike

# The network guard covers Python alone, so the browser is left unable to find any other host.
FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
]


@pytest.fixture
def tab(require):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium, "Chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield browser.new_page(viewport={"width": 1400, "height": 900})
        browser.close()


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


def test_a_version_that_is_not_canonical_keeps_its_switcher_and_instant_navigation(make, tab):
    docs = make(Mike).pages("index", "a", "b").prepare(canonical_version="latest")
    docs.mike("deploy", "2.0", "latest")
    docs.mike("deploy", "dev")
    tab.goto(docs.url + "latest/a/", wait_until="networkidle")

    def switch_to(version):
        tab.locator(".md-version__current").hover(force=True)
        tab.locator(".md-version__link", has_text=version).click()

    switch_to("dev")
    expect(tab).to_have_url(docs.url + "dev/a/")
    tab.wait_for_load_state("networkidle")
    tab.evaluate("window.sameDocument = true")
    tab.locator(".md-nav--primary").get_by_role("link", name="B", exact=True).click()
    expect(tab.locator("h1")).to_have_text("B")
    assert tab.evaluate("window.sameDocument === true")
    switch_to("2.0")
    expect(tab).to_have_url(docs.url + "2.0/b/")
