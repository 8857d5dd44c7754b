"""What survives of the sitemap that a generator wrote into the folder."""

import gzip
import os

import pytest

from tests.support.projects import DAY, Folder
from tests.support.sitemaps import index, sitemap

ALL = {"", "a.html", "b.html"}


def written(folder):
    return folder.read("site/sitemap.xml"), folder.left_out, folder.report["warnings"]


@pytest.mark.parametrize("form", ["flat", "index", "index of another name"])
def test_opt_outs_dates_and_alternates_survive_a_second_run_too(folder, form):
    folder.pages("hidden")
    links = "".join(
        f'<x:link hreflang="{code}" href="{folder.url}{path}"/>'
        for code, path in (("en", "a"), ("de", "b"))
    )
    entries = ("index.html", f"a <lastmod>2020-01-02</lastmod>{links}", f"b {links}")
    if form == "flat":
        folder.write("site/sitemap.xml", sitemap(folder, *entries))
    else:
        folder.write("site/en/map.xml", sitemap(folder, *entries[:2]))
        folder.write("site/de/map.xml.gz", gzip.compress(sitemap(folder, entries[2])))
        name = "sitemap.xml" if form == "index" else "sitemap-index.xml"
        folder.write(f"site/{name}", index(folder, "en/map.xml", "de/map.xml.gz", name))
    folder.build()
    assert folder.lastmods.keys() == ALL
    assert folder.lastmods["a.html"] == "2020-01-02T00:00:00+00:00"
    assert folder.alternates("b.html") == {"en": "a.html", "de": "b.html", "x-default": "a.html"}
    first = written(folder)
    assert "hidden" not in first[0] + folder.read("site/sitebeacon.json")

    folder.forget()
    folder.build()
    assert written(folder) == first


def test_a_page_that_comes_after_the_generators_sitemap_is_no_opt_out(folder):
    folder.write("site/sitemap.xml", sitemap(folder, "", "a.html"))
    folder.build()
    folder.pages("c").build()
    assert folder.lastmods.keys() == {"", "a.html", "c.html"}


def test_our_own_gzipped_copy_is_not_taken_for_the_generators(folder):
    folder.build()
    (folder.output / "sitemap.xml").unlink()
    folder.pages("c").build()
    assert folder.lastmods.keys() == ALL | {"c.html"}


@pytest.mark.parametrize("pack", [gzip.compress, bytes], ids=["gzipped", "gzipped in name only"])
def test_the_generators_may_be_gzipped_alone(folder, pack):
    folder.write("site/sitemap.xml.gz", pack(sitemap(folder, "", "a.html")))
    folder.build()
    assert folder.lastmods.keys() == {"", "a.html"}


def test_the_home_page_of_a_site_in_a_folder_may_lack_its_slash(make):
    site = make(Folder, base="docs/").pages("index", "a", "hidden")
    home = site.url.rstrip("/")
    links = f'<x:link hreflang="en" href="{home}"/><x:link hreflang="de" href="{home}/a.html"/>'
    document = sitemap(site, f" {links}", f"a.html {links}")
    document = document.replace(f"{home}/<".encode(), f"{home}<".encode())
    site.write("site/sitemap.xml", document)
    site.deploy()
    site.build()
    assert site.reasons == {}  # The live sitemap is adopted, with the home page.
    assert site.lastmods.keys() == {"", "a.html"}
    assert site.alternates("") == {"en": "", "de": "a.html", "x-default": ""}
    assert site.report["warnings"] == []
    site.deploy()
    assert "unchanged" in site.cli("status", "site", "--url", home).stdout
    assert "1 unchanged" in site.cli("diff", "site", home).stdout


def test_include_outranks_it(folder):
    folder.write("site/sitemap.xml", sitemap(folder, "", "a.html"))
    folder.build("--include", "b.html")
    assert folder.lastmods.keys() == ALL


def test_a_later_page_of_a_listing_goes_with_its_first(folder):
    folder.pages("page/2/index", "tags/x/index", "tags/x/page/2/index")
    folder.write("site/sitemap.xml", sitemap(folder, *ALL))
    folder.build()
    assert folder.lastmods.keys() == ALL | {"page/2/"}


def outdated(folder):
    folder.write("site/sitemap.xml", sitemap(folder, "", "a.html", "c.html", "d.html"))
    then = (folder.output / "b.html").stat().st_mtime - DAY
    os.utime(folder.output / "sitemap.xml", (then, then))


DISTRUSTED = {
    "omits 3 of 5 pages": lambda site: sitemap(site, "", "a.html"),
    "omits the home page": lambda site: sitemap(site, "a", "b", "c", "d"),
    "1 URL with no file": lambda site: sitemap(site, "", "a", "c", "d", "gone"),
    "is older than b.html": outdated,
    "no URL below": lambda site: sitemap(site, "", "a").replace(b"127.0.0.1", b"localhost"),
    "not well-formed XML": lambda site: sitemap(site, "", "a", "c", "d")[:-9],
    "gzip data is damaged": lambda site: gzip.compress(b"")[:10] + b"\xff" * 20,
    "is not a sitemap": lambda site: b"<html>Not found",
    "cannot be read: gone.xml": lambda site: index(site, "gone.xml"),
    "declares a DOCTYPE": lambda site: b'<!DOCTYPE a [<!ENTITY b "c">]><urlset/>',
}


@pytest.mark.parametrize("why", DISTRUSTED)
def test_a_stale_partial_or_damaged_one_gets_a_warning_and_hides_no_page(folder, why):
    if data := DISTRUSTED[why](folder.pages("c", "d")):
        folder.write("site/sitemap.xml", data)
    folder.build()
    (warning,) = folder.report["warnings"]
    assert why in warning
    assert folder.lastmods.keys() == ALL | {"c.html", "d.html"}


def test_a_partial_one_gets_a_warning_only_for_pages_that_are_newly_listed(folder):
    def warnings():
        folder.write("site/sitemap.xml", sitemap(folder, "", "a.html"))
        folder.build()
        folder.deploy()
        return folder.report["warnings"]

    folder.pages("c", "d")
    assert "although it omits them: b.html, c.html, d.html." in warnings()[0]
    assert warnings() == []
    folder.pages("e")
    assert "although it omits them: e.html." in warnings()[0]


@pytest.mark.parametrize("german", [1, 6])
def test_a_languages_sitemap_is_read_although_no_index_names_it(folder, german):
    names = ["de/index", *(f"de/{number}" for number in range(german))]
    folder.pages(*names, "tags/x", "de/tags/x")
    folder.write("site/sitemap.xml", sitemap(folder, "", "a.html", "b.html"))
    folder.write("site/de/sitemap.xml", sitemap(folder, *(f"{name}.html" for name in names)))
    expected = ALL | {"de/", *(f"{name}.html" for name in names[1:])}
    for _ in range(2):
        folder.build("--submit", "never")
        assert folder.lastmods.keys() == expected
        assert folder.report["warnings"] == []
