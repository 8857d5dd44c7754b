"""The dates that a site has on the day that sitebeacon is turned on, and afterwards."""

import json

from tests.support.projects import Folder
from tests.support.servers import Reply
from tests.support.sitemaps import sitemap

NOW = "2026-12-25T12:00:00+00:00"


def stating(day):
    return f'<meta property="article:modified_time" content="{day}">'


def days(folder):
    return {path: lastmod and lastmod[:10] for path, lastmod in folder.lastmods.items()}


def test_the_dates_of_the_live_sitemap_and_of_the_pages_are_kept(folder):
    live = ("index.html <lastmod>2021-01-01</lastmod>", "a <lastmod>2020-01-01</lastmod>", "b")
    folder.host.replies["/sitemap.xml"] = Reply(200, sitemap(folder, *live))
    folder.page("b.html", head=stating("2019-01-01"))
    assert folder.establish() == set()
    first = {"": "2021-01-01", "a.html": "2020-01-01", "b.html": "2019-01-01"}
    assert days(folder) == first

    folder.page("b.html", head=stating("2022-02-02"))
    folder.page("a.html", "<p>Edited.</p>", stating("2020-01-01"))
    assert folder.publish() == {"a.html"}
    assert days(folder) == first | {"a.html": "2026-12-26"}


def test_a_live_site_with_no_sitemap_is_not_dated_today(folder):
    folder.deploy()
    folder.establish()
    assert set(folder.lastmods.values()) == {None}
    folder.pages("c").publish()
    assert days(folder) == {"": None, "a.html": None, "b.html": None, "c.html": "2026-12-26"}


def test_a_live_site_is_noticed_without_a_home_page(make):
    folder = make(Folder).pages("en/index", "en/a")
    folder.deploy()
    folder.build()
    assert set(folder.lastmods.values()) == {None}


def test_a_page_that_the_live_sitemap_omits_is_new_only_if_it_is_not_served(folder):
    folder.deploy()
    folder.host.replies["/sitemap.xml"] = Reply(200, sitemap(folder, "", "a.html"))
    folder.pages("c").build()
    assert folder.lastmods == {"": None, "a.html": None, "b.html": None, "c.html": NOW}


def test_a_stamp_on_every_page_is_no_date(folder):
    for name in ("index", "a", "b"):
        folder.page(f"{name}.html", head=stating("2026-12-25T11:58:00Z"))
    folder.deploy()
    folder.build()
    assert set(folder.lastmods.values()) == {None}


def test_git_dates_a_page_that_was_left_without_one_and_sends_nothing(folder):
    folder.write("mkdocs.yml", json.dumps({"site_url": folder.url}))
    folder.deploy()
    folder.establish()
    folder.git("init", "-q")
    for year, name in enumerate(("index", "a"), 2020):
        folder.write(f"docs/{name}.md", f"# {name}")
        folder.git("add", "docs")
        folder.git("commit", "-qm", "Write", GIT_AUTHOR_DATE=f"{year}-01-01T00:00:00Z")
    assert folder.publish() == set()
    dated = {"": "2020-01-01", "a.html": "2021-01-01", "b.html": None}
    assert days(folder) == dated

    folder.append("docs/a.md", "\n")
    folder.git("commit", "-qam", "Tidy", GIT_AUTHOR_DATE="2026-01-01T00:00:00Z")
    assert folder.publish() == set()
    assert days(folder) == dated
