"""`sitebeacon diff`: how a built folder differs from the live site."""

import pytest

from tests.support.projects import Folder
from tests.support.servers import Reply

NAMES = ("index", "anchors", "buoys", "charts", "depths")
SAYINGS = ("calm seas", "fresh breeze", "thick fog", "heavy swell", "light rain")


def snapshot(root):
    return {file: file.read_bytes() for file in root.rglob("*") if file.is_file()}


def diff(project, *arguments, **options):
    return project.cli("diff", "site", *arguments, INDEXNOW_KEY=None, **options)


def by_path(project, run):
    return {page["url"].removeprefix(project.url): page for page in run.json["pages"]}


@pytest.fixture
def edited(folder):
    """A built folder with a new menu, an edit, a new page and a removal. None of it is live."""
    folder.page("a.html", '<p>Moor at the old pier today.</p><a href="b.html">B</a>')
    folder.pages("c").establish()
    folder.page(
        "a.html", '<p>Moor at the new pier today.</p><a href="/d.html">B</a><img src=x.png>'
    )
    folder.pages("d").delete("site/c.html")
    for name in ("index", "a", "b"):
        folder.replace(f"site/{name}.html", "<body>", '<body><nav><a href="d.html">D</a></nav>')
    return folder


def test_it_shows_what_changed_and_writes_and_sends_nothing(edited):
    edited.build(CI=None)
    before, url = snapshot(edited.root), edited.url
    edited.host.requests.clear()
    assert diff(edited).log.splitlines() == [
        f"{url}a.html",
        "  text    Moor at the [-old-] {+new+} pier today. B",
        f"  links   - {url}b.html",
        f"          + {url}d.html",
        f"  media   + {url}x.png",
        "",
        f"added     {url}d.html",
        f"removed   {url}c.html",
        "",
        f"{url}: 1 added, 1 changed, 1 removed, 2 unchanged",
    ]
    assert snapshot(edited.root) == before
    assert not edited.engine.requests


def test_json_needs_no_manifest_in_the_folder(edited):
    edited.delete("site/sitebeacon.json")
    assert "--site-url" in diff(edited, status=2).stderr
    run = diff(edited, "--site-url", edited.url, "--json")
    pages = by_path(edited, run)
    assert {path: page["change"] for path, page in pages.items()} == {
        "a.html": "changed",
        "c.html": "removed",
        "d.html": "added",
    }
    assert pages["a.html"]["parts"]["text"] == [
        {"before": "Moor at the", "removed": "old", "added": "new", "after": "pier today. B"}
    ]
    assert pages["a.html"]["parts"]["media"] == {"removed": [], "added": [f"{edited.url}x.png"]}
    assert run.json["ignore_selectors"] is None


def test_a_page_is_named_by_its_url_its_path_or_its_file(edited):
    pages = by_path(edited, diff(edited, f"{edited.url}b.html", "/", "site/a.html", "--json"))
    assert [(path, page["change"]) for path, page in pages.items()] == [
        ("b.html", "unchanged"),
        ("", "unchanged"),
        ("a.html", "changed"),
    ]
    assert "'nowhere' is not a listed page" in diff(edited, "nowhere", status=2).stderr


def test_a_live_page_that_cannot_be_read_is_named(edited):
    edited.host.replies["/a.html"] = Reply(401)
    assert "a.html (the host answers 401)" in diff(edited, status=1).stdout
    edited.host.replies["*"] = Reply(503)
    assert "503" in diff(edited, status=1).stderr


def test_a_page_that_the_host_rewrote_is_shown_with_a_warning_and_no_control_codes(edited):
    live = edited.host.root / "a.html"
    live.write_bytes(live.read_bytes().replace(b"old", b"\xc2\x9b31mold"))
    run = diff(edited)
    assert r"[-\x9b31mold-] {+new+}" in run.stdout
    assert "the host serves other bytes" in run.stderr


def write_sayings(project, shift, prose="All about"):
    for number, name in enumerate(NAMES):
        saying = SAYINGS[(number + shift) % len(SAYINGS)]
        body = f'<p>{prose} {name}.</p><p class="saying">Expect <b>{saying}</b>.</p>'
        project.page(f"{name}.html", f'<div class="prose">{body}</div>')


def test_the_suggested_line_silences_the_element_and_nothing_else(make):
    site = make(Folder)
    site.write("sitebeacon.toml", 'ignore_selectors = [".advert"]\n')
    write_sayings(site, 0)
    site.establish()
    write_sayings(site, 1)
    site.replace("site/buoys.html", "All about", "Little about")
    printed = diff(site).stdout
    assert "p.saying differs on 5 pages, and 4 of them differ in nothing else" in printed
    (line,) = (line for line in printed.splitlines() if "ignore_selectors" in line)
    assert line.strip() == 'ignore_selectors = [".advert", "p.saying"]'

    site.write("sitebeacon.toml", line)
    assert list(by_path(site, diff(site, "--json"))) == ["buoys.html"]
    assert site.publish() == {"buoys.html"}
    write_sayings(site, 2)
    site.replace("site/buoys.html", "All about", "Little about")
    assert site.publish() == set()


def test_edits_to_many_pages_do_not_suggest_ignoring_the_content(make):
    site = make(Folder)
    write_sayings(site, 0)
    site.establish()
    write_sayings(site, 0, prose="Little about")
    run = diff(site, "--json")
    assert run.json["counts"]["changed"] == len(NAMES)
    assert run.json["ignore_selectors"] is None


def test_a_host_that_asks_for_fewer_requests_gets_them_and_the_list_stays_short(folder):
    names = [f"p{n}" for n in range(20)]
    folder.pages(*names).establish()
    for name in names:
        folder.page(f"{name}.html", "<p>Edited.</p>")
        folder.host.replies[f"/{name}.html"] = Reply(429)
    folder.host.requests.clear()
    lines = diff(folder, status=1).stdout.splitlines()
    assert "(429)" in lines[0]
    assert "and 8 more" in lines[-3]
    assert lines[-1].endswith("3 unchanged, 20 not compared")
    assert len(folder.host.requests) <= 5


def test_a_selector_that_would_spare_no_page_is_not_suggested(make):
    site = make(Folder)
    write_sayings(site, 0)
    site.establish()
    write_sayings(site, 1, prose="Little about")
    assert diff(site, "--json").json["ignore_selectors"] is None
