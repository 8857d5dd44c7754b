"""Redirects, the host's rules, and what a build says about the URLs that it breaks."""

import json

import pytest

from tests.support.projects import Folder
from tests.support.removals import broken, lines_to_paste, removals, stub
from tests.support.servers import Reply

NETLIFY = {"NETLIFY": "true", "CONTEXT": "production"}
CLOUDFLARE = {"CF_PAGES": "1", "CF_PAGES_BRANCH": "main"}
GITLAB = {"SITEBEACON_HOST": "gitlab"}
PULL_REQUEST = {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": "pull_request", "INDEXNOW_KEY": None}


def rename(site, old, new):
    (site.output / old).rename(site.output / new)


def test_each_removal_has_a_class_and_only_some_are_broken(folder):
    names = ("stub", "rule", "chain", "away", "moved", "gone", "hidden", "nowhere", "loop", "spa")
    folder.pages(*names).establish()
    for name in ("rule", "chain", "away", "gone", "nowhere", "loop", "spa"):
        folder.delete(f"site/{name}.html")
    rename(folder, "moved.html", "new.html")
    stub(folder, "stub.html", "a.html#part")
    stub(folder, "back.html", "/loop.html")
    folder.page("hidden.html", head='<meta name="robots" content="noindex">')
    folder.write(
        "site/_redirects",
        """
        /rule.html /b.html
        /chain.html /stub.html 302
        /away.html https://elsewhere.example/
        /nowhere.html /typo.html
        /loop.html /back.html
        /spa* /index.html 200
        """,
    )
    folder.build("--allow-mass-removal", "--no-redirect-moves")

    assert folder.sent() == {f"{name}.html" for name in (*names, "new")}
    assert removals(folder) == {
        "stub.html": "redirected -> a.html",
        "rule.html": "redirected -> b.html",
        "chain.html": "redirected -> a.html",
        "away.html": "redirected -> https://elsewhere.example/",
        "nowhere.html": "redirected -> typo.html",
        "loop.html": "redirected -> back.html",
        "moved.html": "moved -> new.html",
        "gone.html": "gone",
        "spa.html": "gone",
        "hidden.html": "unlisted",
    }
    assert broken(folder) == {
        "moved.html": "moved -> new.html",
        "gone.html": "gone",
        "spa.html": "gone",
        "nowhere.html": "redirect to a missing page -> typo.html",
        "loop.html": "redirect loop -> back.html",
    }
    assert folder.left_out["stub.html"] == f"it redirects to {folder.url}a.html#part"
    assert f"{folder.url}back.html: redirects in a loop" in folder.last.log
    assert lines_to_paste(folder.last) == [
        "/gone.html / 301",
        "/moved.html /new.html 301",
        "/spa.html / 301",
    ]


def test_a_stub_works_although_its_template_doubled_a_slash(folder):
    folder.pages("old").establish()
    stub(folder, "old.html", f"{folder.url}/a.html")
    folder.build()
    assert removals(folder) == {"old.html": "redirected -> a.html"}
    assert folder.report["warnings"] == []


def test_a_published_redirect_is_remembered_until_it_breaks(folder):
    folder.pages("old/x", "new/x", "new/y")
    stub(folder, "stub.html", "a.html")
    folder.establish()
    folder.delete("site/old/x.html")
    rules = "/old/* /new/:splat\n/v1/* /new/:splat\n/short /a.html\n/to-b /b.html\n"
    folder.write("site/_redirects", rules)
    folder.publish()
    assert broken(folder) == {}
    folder.next_day(400)
    folder.publish()
    assert len(folder.last.log.splitlines()) <= 2

    (folder.output / "old").rmdir()
    folder.delete("site/stub.html")
    folder.delete("site/b.html")
    rename(folder, "a.html", "c.html")
    folder.write("site/_redirects", "/to-b /b.html\n")
    folder.publish("--no-redirect-moves")
    assert broken(folder) == {
        "a.html": "moved -> c.html",
        "b.html": "gone",
        "old/x.html": "redirect dropped -> new/x.html",
        "short": "redirect dropped -> c.html",
        "stub.html": "redirect dropped -> c.html",
        "to-b": "redirect to a missing page -> b.html",
        "v1/*": "redirect dropped -> new/*",
    }
    folder.publish()
    assert broken(folder) == {}


def test_the_manifest_names_no_draft(folder):
    folder.pages("drafts/plan", "private/pay").establish()
    folder.delete("site/b.html")
    stub(folder, "private/link.html", "/a.html")
    rules = "/b.html /drafts/plan.html\n/peek /private/pay.html\n/drafts/plan2 /a.html\n"
    folder.write("site/_redirects", rules + "/private/payroll /a.html")
    folder.write("sitebeacon.toml", 'exclude = ["private/link*", "private/payroll"]')
    folder.page("private/pay.html", head='<meta name="robots" content="noindex">')
    folder.build()
    assert folder.manifest["redirects"] == {"b.html": {"was_page": True}}
    for secret in ("plan", "peek", "payroll", "private/link"):
        assert secret not in json.dumps(folder.manifest)


@pytest.mark.parametrize(
    ("environment", "unlisted"),
    [(CLOUDFLARE, {"topics/"}), (NETLIFY, {"forced/"}), ({}, set()), (GITLAB, set())],
)
def test_a_rule_unlists_a_page_where_the_host_applies_it(folder, environment, unlisted):
    environment = environment | {"SITEBEACON_SUBMIT": "build"}
    folder.pages("topics/index", "start/index", "forced/index").establish()
    rules = "/topics/ /start/ 301\n/start /start/ 301\n/forced/ /start/ 301!\n/a.html /b.html 3O1!"
    folder.write("site/_redirects", rules)
    assert folder.publish(**environment) == unlisted
    assert removals(folder) == dict.fromkeys(unlisted, "redirected -> start/")
    assert {"topics/", "start/", "forced/", "a.html"} - folder.sitemap().keys() == unlisted
    assert "_redirects, line 4 is ignored" in folder.last.log
    assert folder.publish(**environment) == set()


def test_rules_of_a_site_in_a_folder_start_at_the_hosts_root(make):
    site = make(Folder, base="project/").pages("index", "a", "b")
    site.establish()
    site.delete("site/a.html")
    rename(site, "b.html", "c.html")
    site.write("site/_redirects", "/project/a.html /project/\n/b.html /c.html")
    site.publish("--no-redirect-moves")
    assert removals(site) == {"a.html": "redirected -> ", "b.html": "moved -> c.html"}
    assert lines_to_paste(site.last) == ["/project/b.html /project/c.html 301"]


def test_a_noindex_header_unlists_pages_of_this_host_only(folder):
    folder.pages("v1/index", "v1/x").establish()
    noindex = "\n  X-Robots-Tag: noindex\n"
    folder.write("site/_headers", f"/v1/*{noindex}https://:project.pages.dev/*{noindex}")
    assert folder.publish() == {"v1/", "v1/x.html"}
    assert removals(folder) == {"v1/": "unlisted", "v1/x.html": "unlisted"}
    assert folder.sitemap().keys() == {"", "a.html", "b.html"}
    assert broken(folder) == {}


def test_netlify_redirects_to_lower_case(folder):
    folder.pages("DataModel/index", "é/index").establish()
    rename(folder, "DataModel", "datamodel")
    folder.build(**NETLIFY)
    assert removals(folder) == {"DataModel/": "redirected -> datamodel/"}


def test_strip_html_outranks_canonical_links(folder):
    folder.page("a.html", head=f'<link rel="canonical" href="{folder.url}a.html">')
    folder.establish()
    dates = folder.lastmods
    assert folder.publish("--strip-html") == {"a", "b"}
    assert folder.lastmods == {"": dates[""], "a": dates["a.html"], "b": dates["b.html"]}
    assert "canonical link" in folder.last.log
    assert broken(folder) == {}


def test_fail_stops_the_build_before_anything_is_sent_or_kept(folder):
    folder.establish()
    folder.delete("site/a.html")
    folder.page("b.html", "<p>Edited.</p>")
    folder.write("sitebeacon.toml", 'on_broken_url = "fail"')
    kept = {file: file.read_bytes() for file in folder.state_dir.rglob("sitebeacon.json")}
    for _ in range(2):
        assert "on_broken_url is fail" in folder.build(status=1).log
        assert broken(folder) == {"a.html": "gone"}
    assert folder.engine.requests == []
    assert kept == {file: file.read_bytes() for file in folder.state_dir.rglob("sitebeacon.json")}

    assert "a.html" not in folder.build("--on-broken-url", "ignore", CI=None).log
    folder.build("--retired", "/a.html")
    assert folder.sent() == {"a.html", "b.html"}
    assert (removals(folder), broken(folder)) == ({"a.html": "gone"}, {})


def test_fail_says_that_it_could_not_check_when_the_history_is_unknown(folder):
    folder.establish()
    folder.forget()
    folder.delete("site/a.html")
    folder.host.replies["*"] = Reply(503)
    assert "could not check" in folder.build("--on-broken-url", "fail").log
    assert broken(folder) == {}


def test_a_pull_request_shows_broken_urls_first_and_as_text(folder, tmp_path):
    name = "[x](y)|<b>*`&_"
    folder.pages(name).establish()
    rename(folder, f"{name}.html", "```.html")
    folder.page("b.html", "<p>Edited.</p>")
    summary = tmp_path / "summary.md"
    folder.forget()
    folder.build(
        "--on-broken-url",
        "fail",
        "--no-redirect-moves",
        status=1,
        GITHUB_STEP_SUMMARY=summary,
        **PULL_REQUEST,
    )
    text = summary.read_text(encoding="utf-8")

    assert folder.cli("status", "site", "--markdown").stdout.strip() == text.strip()
    assert text.index("will stop working") < text.index("b.html")
    assert r"%5Bx%5D(y)%7C%3Cb%3E\*%60&amp;\_.html | moved to" in text
    assert """[redirects]\n"%5Bx%5D(y)%7C%3Cb%3E*%60&_.html" = "%60%60%60.html"\n```""" in text
    assert folder.engine.requests == []


def test_a_pull_request_shows_what_will_be_redirected(folder, tmp_path):
    folder.establish()
    rename(folder, "a.html", "c.html")
    folder.build(GITHUB_STEP_SUMMARY=(summary := tmp_path / "summary.md"), **PULL_REQUEST)
    assert f"| {folder.url}a.html | moved to {folder.url}c.html |" in summary.read_text("utf-8")


def test_check_finds_what_the_host_does_with_removed_urls(folder):
    folder.pages("left", "dead", "loop", "ignored", "fine", "gone", "excluded").establish()
    left_behind = (folder.output / "left.html").read_bytes()
    for name in ("left", "dead", "loop", "ignored", "fine", "gone"):
        folder.delete(f"site/{name}.html")
    folder.write("site/_redirects", "/ignored.html /a.html")
    folder.publish("--exclude", "excluded.html")
    folder.host.replies |= {
        "/left.html": Reply(200, left_behind),
        "/dead.html": Reply(301, headers={"Location": "/typo.html"}),
        "/loop.html": Reply(200, b'<meta http-equiv="refresh" content="0;url=loop.html">'),
        "/fine.html": Reply(301, headers={"Location": "/a.html"}),
    }
    findings = folder.cli("check", folder.url, "--json", status=1).json["findings"]
    faults = {each["code"]: each["message"].replace(folder.url, "/") for each in findings}
    assert faults == {
        "removed-still-served": "/left.html was removed, but still answers 200 with its old page",
        "redirect-broken": "/dead.html redirects to /typo.html, which answers 404; "
        "/loop.html redirects in a loop",
        "redirect-ignored": "/ignored.html should redirect, but answers 404",
        "url-broken": "/gone.html stopped working on 2026-12-26",
    }


def test_the_lines_to_paste_show_letters_and_hide_no_character(folder):
    names = ["日本", "é\u202eb", "a%41", "a\x7f"]
    folder.pages(*names).establish()
    for name in names:
        folder.delete(f"site/{name}.html")
    log = folder.build(CI=None).log
    redirects = "\n".join(folder.report["redirects_to_add"]["lines"])
    for lines in (log.partition("sitebeacon's settings:\n")[2].splitlines()[0], redirects):
        assert lines in log
        for shown in ("日本", "é%E2%80%AEb", "a%2541", "a%7F"):
            assert f'{shown}.html"' in lines
        folder.write("sitebeacon.toml", lines)
        folder.build(CI=None, SITEBEACON_ON_BROKEN_URL="fail")
