"""A change of method sends the edit that comes with it, and nothing else. 1.0 is the real one."""

import pytest

from sitebeacon import limits
from tests.support.projects import Folder
from tests.support.releases import as_if_by_another_algorithm, fetched_pages
from tests.support.servers import Reply, endless, hang_up, silent

NAMES = ("index", "anchors", "buoys", "charts", "depths")
PAGES = {"", *(f"{name}.html" for name in NAMES[1:])}
LAPTOP = {"CI": None}
PREVIEW = {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": "pull_request"}


def write_site(site, menu=NAMES, footer="Harbour Press", edited=()):
    """No tag or name marks this theme's menu and footer, so they have to be learned."""
    links = " ".join(f'<a href="{name}.html">{name.title()}</a>' for name in menu)
    for name in NAMES:
        prose = f"{'Little' if name in edited else 'All'} about {name}, and {name[::-1]} too."
        site.write(
            f"site/{name}.html",
            f"<html><head><title>{name.title()} - Harbour</title></head><body>"
            f'<div class="a">{links}</div><div class="b"><h1>{name.title()}</h1><p>{prose}</p>'
            f'<p>Ask the {name}keeper.</p></div><div class="c">{footer}</div></body></html>',
        )


def edit_with_a_new_theme(site):
    write_site(site, (*NAMES, "news"), "Made by the harbour office", edited={"buoys"})


@pytest.fixture
def site(make, release_1_0):
    """A site that 1.0 deployed, with an edit, a new menu and a new footer waiting."""
    site = make(Folder)
    write_site(site)
    with release_1_0.installed_in(site):
        site.establish()
    site.dates = site.lastmods
    edit_with_a_new_theme(site)
    site.host.requests.clear()
    return site


@pytest.fixture
def unlike(site):
    """The same, where no old fingerprint happens to match today's."""
    as_if_by_another_algorithm(site)
    return site


def redated(site):
    return {path for path, date in site.lastmods.items() if date != site.dates[path]}


@pytest.mark.parametrize("fixture", ["site", "unlike"])
def test_an_upgrade_sends_the_edit_alone_and_keeps_every_date(request, fixture):
    site = request.getfixturevalue(fixture)
    assert site.publish() == redated(site) == {"buoys.html"}
    assert site.reasons["buoys.html"].startswith("changed: text")
    assert "warning" not in site.last.log

    site.host.requests.clear()
    write_site(site, edited={"charts"})
    assert site.publish() == {"buoys.html", "charts.html"}
    assert fetched_pages(site) == set()


def test_a_page_with_the_same_bytes_is_not_fetched(unlike):
    write_site(unlike, edited={"buoys"})
    assert unlike.publish() == {"buoys.html"}
    assert fetched_pages(unlike) == {"buoys.html"}


def test_another_html_parser_is_another_method(folder):
    folder.establish()
    as_if_by_another_algorithm(folder, parser="another")
    folder.page("a.html", "<p>Edited.</p>")
    folder.replace("site/b.html", "<body>", "<body><nav>A menu</nav>")
    assert folder.publish() == {"a.html"}


def test_an_edit_that_every_page_shares_is_the_themes_in_an_upgrade_too(make, release_1_0):
    def write(built, edited=()):
        write_site(site, edited=edited)
        for number, name in enumerate(NAMES):
            day = built if number else "March 3"
            site.replace(f"site/{name}.html", "</h1>", f'</h1><p class="date">{day}, 2026</p>')

    site = make(Folder)
    write("May 21")
    with release_1_0.installed_in(site):
        site.establish()
    write("May 22", edited={"buoys"})
    pages = site.cli("diff", "site", "--json").json["pages"]
    assert {page["url"] for page in pages if not page["shared"]} == {f"{site.url}buoys.html"}
    assert site.publish() == {"buoys.html"}


@pytest.mark.parametrize("where", [LAPTOP, PREVIEW], ids=["laptop", "preview"])
def test_a_build_that_is_not_deployed_does_not_swallow_the_edit(unlike, where):
    unlike.build(**where)
    assert unlike.sent() == set()
    assert where is PREVIEW or fetched_pages(unlike) == set()
    unlike.build()
    assert unlike.sent() == redated(unlike) == {"buoys.html"}


@pytest.mark.parametrize(
    ("where", "expected"), [(LAPTOP, PAGES), (PREVIEW, {"buoys.html"})], ids=["laptop", "preview"]
)
def test_a_build_that_is_deployed_without_sending_leaves_the_edit_pending(unlike, where, expected):
    assert unlike.publish(**where) == set()
    assert unlike.publish() == expected
    assert redated(unlike) <= {"buoys.html"}


BAD_PAGES = {
    "slow": silent,
    "huge": endless(b"<p>"),
    "missing": Reply(404),
    "cut off": hang_up,
    "password": Reply(401),
    "login page": Reply(302, headers={"Location": "/login"}),
}


@pytest.mark.parametrize("reply", BAD_PAGES.values(), ids=BAD_PAGES)
def test_a_page_that_cannot_be_compared_is_sent_with_a_warning(unlike, reply):
    unlike.host.replies |= {"/charts.html": reply, "/login": Reply(200, b"<h1>Sign in</h1>")}
    assert unlike.publish("--on-error", "fail") == {"buoys.html", "charts.html"}
    assert "1 page could not be compared with the live site" in unlike.last.stderr
    assert f"{unlike.url}charts.html: " in unlike.last.stderr
    assert redated(unlike) == {"buoys.html"}


def test_a_live_page_from_another_build_is_no_evidence(unlike):
    unlike.host.replies["/buoys.html"] = Reply(200, unlike.read("site/buoys.html").encode())
    assert unlike.publish() == {"buoys.html"}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [("</body>", "<script src=/rum.js></script></body>", {"buoys.html"}), ('"', "'", PAGES)],
    ids=["adds a script", "minifies"],
)
def test_a_host_that_rewrites_pages_hides_no_edit(unlike, old, new, expected):
    for page in unlike.host.root.glob("*.html"):
        page.write_bytes(page.read_bytes().replace(old.encode(), new.encode()))
    assert unlike.publish() == expected
    assert ("If the host rewrites HTML" in unlike.last.stderr) == (expected == PAGES)
    assert redated(unlike) <= {"buoys.html"}


def test_an_upgrade_of_a_large_site_whose_files_all_differ(make, release):
    def write(built, edited=()):
        for number in range(limits.LIVE_PAGES + 150):
            cells = ("", "yes") if number in edited else ("yes", "")
            table = "<table><tr><td>{}<td>{}</table>".format(*cells)
            site.page(f"p{number}x.html", f"<p>On {number}.</p>{table}<!-- {built} -->")

    site = make(Folder)
    write("Monday")
    with release.installed_in(site):
        site.establish()
    write("Tuesday", edited=(7, 640))
    assert site.publish("--max-wait", "300") == {"p7x.html", "p640x.html"}
    assert "warning" not in site.last.log
