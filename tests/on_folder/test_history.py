"""Where the previous build comes from, and what happens when it cannot be had."""

import gzip
import json
import shutil

import pytest

from tests.support.projects import KEY, Folder
from tests.support.servers import Reply, endless, hang_up, in_turn, silent

EVERYTHING = {"", "a.html", "b.html"}
MANIFEST = "/sitebeacon.json"


def urlset(folder, *paths, tag="urlset", entry="url"):
    rows = "".join(
        f"<{entry}><loc>{folder.url}{path}</loc><lastmod>2026-01-01</lastmod></{entry}>"
        for path in paths
    )
    return f'<{tag} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{rows}</{tag}>'.encode()


@pytest.mark.parametrize("form", ["flat", "gzip", "index", "text", "named in robots.txt"])
def test_first_use_adopts_the_live_sitemap(folder, form):
    old = urlset(folder, "index.html", "a", "gone.html")
    text = "".join(f"{folder.url}{path}\r\n" for path in ("", "a.html", "gone.html")).encode()
    folder.host.replies = {
        "flat": {"/sitemap.xml": Reply(200, b"\xef\xbb\xbf" + old)},
        "gzip": {"/sitemap.xml.gz": Reply(200, gzip.compress(old))},
        "index": {
            "/sitemap.xml": Reply(200, urlset(folder, "1.gz", tag="sitemapindex", entry="sitemap")),
            "/1.gz": Reply(200, gzip.compress(old)),
        },
        "text": {"/sitemap.txt": Reply(200, text)},
        "named in robots.txt": {
            "/robots.txt": Reply(200, f"Sitemap: {folder.url}map.xml".encode()),
            "/map.xml": Reply(200, old),
        },
    }[form]
    assert folder.establish() == {"b.html", "gone.html"}
    assert folder.lastmods == {"": None, "a.html": None, "b.html": "2026-12-25T12:00:00+00:00"}
    folder.page("a.html", "<p>Edited.</p>")
    assert folder.publish() == {"a.html"}


def test_first_run_all_sends_everything(folder):
    folder.host.replies["/sitemap.xml"] = Reply(200, urlset(folder, "", "a.html", "gone.html"))
    assert folder.establish("--first-run", "all") == EVERYTHING | {"gone.html"}


@pytest.mark.parametrize("missing", [Reply(403), Reply(200, b"<!doctype html><html>Home")])
def test_a_hosts_way_of_saying_missing_is_not_taken_for_a_file(folder, missing):
    folder.host.missing = missing
    folder.host.replies["/"] = Reply(200, b"<html>Home")
    assert folder.publish() == set()
    assert folder.report["history"] == "none: a new site"
    assert folder.report["warnings"] == folder.engine.requests == []
    assert folder.publish() == EVERYTHING


def test_a_deploy_that_drops_the_manifest_gets_a_loud_warning(folder):
    folder.establish()
    lastmods = folder.lastmods
    (folder.host.root / "sitebeacon.json").unlink()
    assert folder.publish() == set()
    assert "THE DEPLOY DROPS THE MANIFEST" in folder.last.log
    assert folder.lastmods == lastmods


BOMB = gzip.compress(b" " * 1_000_000) * 600
TINY_VALUES = gzip.compress(b"[") + gzip.compress(b'"ab",' * 200_000) * 250
UNREADABLE = {
    "answers 503": Reply(503),
    "answers 401": Reply(401),
    "the connection failed": hang_up,
    "no answer within": silent,
    "no answer within 5": endless(piece=b" ", pause=0.2),
    "was cut off": Reply(200, b'{"format": 1, "pag', {"Content-Length": 999}),
    "not valid JSON": Reply(200, b'{"format": 1, "pag'),
    "not a sitebeacon manifest": Reply(200, b"[" * 100_000),
    "is not a sitebeacon": Reply(200, TINY_VALUES, {"Content-Encoding": "gzip"}),
    "at `$.site`": Reply(200, b'{"format": 1, "site": 7}'),
    "over 512 MB": endless(),
    "is over 512": Reply(200, BOMB, {"Content-Encoding": "gzip"}),
    "redirects more than 5": endless(status=302, headers={"Location": MANIFEST}),
}


@pytest.mark.parametrize("why", UNREADABLE)
def test_an_unreadable_manifest_makes_every_page_owed_once(folder, why):
    folder.establish()
    lastmods = folder.lastmods
    folder.delete("site/b.html")
    folder.host.replies[MANIFEST] = UNREADABLE[why]
    folder.cap_resources()
    if "over" in why:  # Half a gigabyte may take a while to arrive.
        folder.env["SITEBEACON_MAX_WAIT"] = "60"
    assert folder.publish() == EVERYTHING
    assert why in folder.last.stderr
    assert "history is unknown" in folder.last.stderr
    assert folder.lastmods.items() < lastmods.items()
    folder.host.replies.clear()
    assert folder.publish() == set()


@pytest.mark.parametrize(
    ("why", "body"),
    [
        ("when unpacked", gzip.compress(b" " * 60_000_000)),
        (
            "DOCTYPE",
            b'<!DOCTYPE urlset [<!ENTITY a "b">]><urlset><url><loc>&a;</loc></url></urlset>',
        ),
        ("DOCTYPE", b"<!--" + b"x" * 3000 + b'--><!DOCTYPE urlset [<!ENTITY a "b">]><urlset/>'),
        ("not well-formed", b"<urlset><url>"),
        ("cut off", gzip.compress(b"<urlset/>")[:-9]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_hostile_sitemap_is_refused(folder, why, body):
    folder.host.replies["/sitemap.xml"] = Reply(200, body)
    assert folder.establish() == EVERYTHING
    assert why in folder.last.stderr


def test_a_passing_fault_is_retried(folder):
    folder.establish()
    folder.host.replies[MANIFEST] = in_turn(Reply(503), Reply(200, b'{"form'))
    assert folder.publish(SITEBEACON_MAX_WAIT=30) == set()


def test_on_error_fail_stops_before_sending(folder):
    folder.establish()
    folder.forget()
    folder.host.replies[MANIFEST] = Reply(500)
    assert "SITEBEACON_ON_ERROR=warn" in folder.build("--on-error", "fail", status=1).stderr
    assert folder.engine.requests == []


def test_a_newer_format_stops_the_build(folder):
    folder.host.replies[MANIFEST] = Reply(200, b'{"format": 3}')
    assert "upgrade sitebeacon" in folder.build(status=1).stderr
    assert not (folder.output / "sitebeacon.json").exists()


def test_the_local_copy_stands_in_and_a_damaged_one_is_ignored(folder):
    folder.establish()
    folder.page("a.html", "<p>Edited.</p>")
    folder.host.replies[MANIFEST] = Reply(500)
    folder.build()
    folder.deploy()
    assert folder.sent() == {"a.html"}
    folder.host.replies.clear()
    for file in folder.state_dir.rglob("*.*"):
        file.write_bytes(b'{"format": 1, \xff')
    assert "local copy is ignored" in folder.build().stderr
    assert folder.sent() == set()


def test_a_change_against_a_stale_copy_or_the_local_one_is_not_lost(folder):
    folder.establish()
    stale = Reply(200, (folder.output / "sitebeacon.json").read_bytes())
    folder.page("a.html", "<p>Edited.</p>")
    folder.pages("c").publish()
    folder.host.replies[MANIFEST] = stale
    folder.page("a.html")
    folder.delete("site/c.html")
    folder.build()
    assert folder.sent() == {"a.html", "c.html"}


def test_an_old_local_copy_does_not_resend_what_another_machine_sent(folder):
    folder.establish()
    laptop = shutil.copytree(folder.state_dir, folder.root / "laptop")
    folder.page("a.html", "<p>Edited.</p>")
    folder.publish()
    assert folder.publish("--state-dir", laptop) == set()


@pytest.mark.parametrize("outage", [hang_up, Reply(200, b"<html>Back soon")])
def test_a_laptop_build_during_an_outage_does_not_make_the_whole_site_owed_later(folder, outage):
    folder.establish()
    lastmods = folder.lastmods
    folder.forget()
    folder.host.replies["*"] = outage
    assert "warning" not in folder.build(CI=None).stderr
    folder.host.replies.clear()
    folder.build()
    folder.cli("submit", "site", "--since", "1h")
    assert folder.sent() == set()
    assert folder.lastmods == lastmods


def test_a_page_that_only_a_trial_build_had_is_never_named(folder):
    folder.establish()
    folder.pages("secret").build(CI=None)
    folder.delete("site/secret.html")
    folder.build()
    assert folder.sent() == set()
    assert "secret" not in str(folder.manifest)


def test_a_removal_that_a_laptop_build_saw_first_is_counted_where_it_is_sent(folder):
    folder.establish()
    folder.delete("site/a.html")
    folder.build(CI=None)
    assert "1 removed, 2 unchanged; 1 sent" in folder.build().stdout


def test_a_site_with_nothing_left_to_list_is_not_announced_as_removed(folder):
    folder.establish()
    assert folder.publish("--exclude", "*") == set()
    assert "no page is listed" in folder.last.stderr


def test_no_selector_in_a_manifest_can_break_the_build(folder):
    folder.establish("--ignore-selectors", "*")
    folder.page("a.html", "<p>Edited.</p>")
    assert folder.pages("c").publish() >= {"c.html"}


def test_previous_may_be_local_or_a_path(folder):
    folder.establish("--previous", "local")
    kept = shutil.copy(folder.output / "sitebeacon.json", folder.root / "kept.json")
    folder.host.requests.clear()
    folder.page("a.html", "<p>Edited.</p>")
    for previous in ("local", kept):
        folder.build("--previous", previous)
        assert folder.sent() == {"a.html"}
    assert {request.path for request in folder.host.requests} == {f"/{KEY}.txt", "/a.html"}


def test_a_manifest_for_another_url_leaves_no_page_unsent(folder):
    folder.establish()
    other = folder.manifest | {"site": "http://127.0.0.1:9/old/"}
    folder.host.replies[MANIFEST] = Reply(200, json.dumps(other).encode())
    assert folder.publish() == EVERYTHING
    assert "was at http://127.0.0.1:9/old/" in folder.last.stderr


def test_a_url_of_another_host_in_a_manifest_is_never_sent(make):
    folder = make(Folder, base="docs/").pages("index")
    folder.establish("--submit", "never")
    tampered = folder.manifest
    for path in ("http://127.0.0.2:9/x", "//127.0.0.2:9/x", "../x", "%2E%2E/x", "a b"):
        tampered["pages"][path] = tampered["pages"][""]
    folder.host.replies["/docs" + MANIFEST] = Reply(200, json.dumps(tampered).encode())
    assert folder.publish() == {""}
    folder.cli("submit", folder.url, "--all")
    assert folder.sent() == {""}


def test_mass_removal_is_held_until_allowed(folder):
    names = {f"p{number}.html" for number in range(11)}
    for name in names:
        folder.page(name)
    folder.establish()
    for name in names:
        folder.delete(f"site/{name}")
    for _ in range(2):
        assert folder.publish() == set()
        assert "11 held" in folder.last.log
    folder.page("p0.html")
    assert folder.publish("--allow-mass-removal") == names - {"p0.html"}


def test_old_removals_leave_the_manifest(folder):
    folder.establish()
    folder.delete("site/a.html")
    folder.publish()
    folder.delete("site/b.html")
    folder.publish("--submit", "never")
    folder.next_day(31)
    folder.publish("--submit", "never")
    assert set(folder.manifest["removed"]) == {"b.html"}
    folder.next_day(365)
    folder.publish("--submit", "never")
    assert folder.manifest["removed"] == {}
    assert "lapsed" in folder.last.stderr
