"""`sitebeacon check`: a healthy site, and one broken in each way that it can find."""

import json

import pytest

from sitebeacon.check.findings import CODES
from tests.support.projects import KEY, Folder, document
from tests.support.servers import Reply, hang_up

KEY_FILE = f"/{KEY}.txt"


def serve(path, *reply):
    return lambda site: site.host.replies.update({path: Reply(*reply)})


def page(head):
    return serve("/a.html", 200, document("A", head=head).encode())


def sitemap(entries, namespace="http://www.sitemaps.org/schemas/sitemap/0.9"):
    def change(site):
        rows = entries.replace("SITE/", site.url)
        text = f'<urlset xmlns="{namespace}">{rows}</urlset>'
        site.host.replies["/sitemap.xml"] = Reply(200, text.encode())

    return change


def manifest(change):
    def apply(site):
        edited = site.manifest
        change(edited)
        site.host.replies["/sitebeacon.json"] = Reply(200, json.dumps(edited).encode())

    return apply


def pending(standing):
    def change(edited):
        unsent = edited["events"][0] | {"build": "0" * 16}  # No receipt names this build.
        edited["pages"][""]["pending"] = len(edited["pending"])
        edited["pending"].append({"event": unsent, "since": 0, "state": standing})

    return manifest(change)


def removed(reply):
    def apply(site):
        old_page = (site.output / "b.html").read_bytes()
        site.delete("site/b.html")
        site.publish()
        site.host.replies["/b.html"] = reply or Reply(200, old_page)

    return apply


def redirected_key(site):
    site.host.replies[KEY_FILE] = Reply(301, b"", {"Location": "/k"})
    site.host.replies["/k"] = Reply(200, KEY.encode())


def link(code, path):
    return f'<link xmlns="http://www.w3.org/1999/xhtml" hreflang="{code}" href="SITE/{path}"/>'


BOTH = link("en", "") + link("fr", "a.html")
ONE_WAY = f"<url><loc>SITE/</loc>{BOTH}</url><url><loc>SITE/a.html</loc></url>"
FAULTS = [
    ("site-unreachable", lambda site: site.host.replies.update({"*": hang_up})),
    ("wrong-host", serve("/a.html", 301, b"", {"Location": "http://www.localhost:9/a.html"})),
    ("wrong-host", sitemap("<url><loc>http://www.localhost:9/</loc></url>")),
    ("bot-challenge", serve("*", 403, b"<html>", {"cf-mitigated": "challenge"})),
    ("wrong-base-path", manifest(lambda edited: edited.update(site=edited["site"] + "old/"))),
    ("soft-404", lambda site: setattr(site.host, "missing", Reply(200, b"<html>"))),
    ("manifest-missing", serve("/sitebeacon.json", 404)),
    ("manifest-unreadable", serve("/sitebeacon.json", 200, b"{")),
    ("sending-fails", manifest(lambda edited: edited["build"].update(failures=4))),
    ("built-without-key", manifest(lambda edited: edited["build"].update(has_key=False))),
    ("urls-owed", pending("due")),
    ("removals-held", pending("held-mass")),
    ("key-unknown", lambda site: (site.forget(), site.env.pop("INDEXNOW_KEY"))),
    ("key-missing", serve(KEY_FILE, 404)),
    ("key-missing", serve(KEY_FILE, 200, b"<html>Home")),
    ("key-mismatch", serve(KEY_FILE, 200, b"another-key")),
    ("key-untidy", serve(KEY_FILE, 200, KEY.encode("utf-8-sig"))),
    ("key-redirects", redirected_key),
    ("key-scope", lambda site: site.env.update(SITEBEACON_KEY_LOCATION=".well-known/")),
    ("robots-unreadable", serve("/robots.txt", 500)),
    ("robots-disallows", serve("/robots.txt", 200, b"User-agent: *\nDisallow: /*a.html$")),
    ("robots-no-sitemap", serve("/robots.txt", 404)),
    ("robots-sitemap-unusable", serve("/robots.txt", 200, b"Sitemap: /sitemap.xml")),
    ("sitemap-missing", serve("/sitemap.xml", 404)),
    ("sitemap-unreadable", serve("/sitemap.xml", 200, b"<urlset>")),
    ("sitemap-foreign", sitemap("<url><loc>SITE/</loc></url>")),
    ("sitemap-form", sitemap("")),
    ("sitemap-form", sitemap("<url><loc>/a.html</loc></url>")),
    ("sitemap-form", sitemap("<url><loc>SITE/</loc></url>" * 2)),
    ("sitemap-form", sitemap("<url><loc>SITE/</loc><lastmod>2999-01-01</lastmod></url>")),
    ("sitemap-form", sitemap("<url><loc>SITE/</loc><lastmod>2026-01-01 10:00</lastmod></url>")),
    ("sitemap-limit", sitemap("<url><loc>SITE/</loc></url>" * 50_001)),
    ("hreflang-code", sitemap(f"<url><loc>SITE/</loc>{link('pt_BR', '')}</url>")),
    ("hreflang-return", sitemap(ONE_WAY)),
    ("page-missing", serve("/a.html", 404)),
    ("page-redirects", serve("/a.html", 308, b"", {"Location": "/a"})),
    ("page-redirects", page('<meta http-equiv="refresh" content="0; url=b.html">')),
    ("removed-still-served", removed(None)),
    ("redirect-broken", removed(Reply(301, b"", {"Location": "/typo.html"}))),
    ("url-broken", removed(Reply(404))),
    ("redirect-ignored", manifest(lambda edited: edited.update(redirects={"old/": {}}))),
    ("page-noindex", page('<meta name="robots" content="noindex">')),
    ("page-noindex", serve("/a.html", 200, b"", {"X-Robots-Tag": "noindex"})),
    ("page-canonical", page('<link rel="canonical" href="b.html">')),
]


@pytest.fixture
def site(folder):
    del folder.env["SOURCE_DATE_EPOCH"]  # check compares lastmod with the real clock
    folder.publish()
    folder.publish()
    folder.engine.requests.clear()
    return folder


def test_a_healthy_site_has_no_findings_and_nothing_is_submitted(site):
    assert "0 faults, 0 notes; 2 pages fetched" in site.cli("check", site.url, "--sample", 2).stdout
    assert f"{site.url}: 0 faults" in site.cli("check", site.url + "a.html").stdout
    assert site.engine.requests == []


def test_every_finding_has_a_test():
    in_test_mike = {"no-canonical-version"}
    assert {code for code, _ in FAULTS} | in_test_mike == set(CODES)


@pytest.mark.parametrize(("code", "break_it"), FAULTS, ids=[code for code, _ in FAULTS])
def test_finding(site, code, break_it):
    break_it(site)
    run = site.cli("check", site.url, "--json", status=None)
    findings = {finding["code"]: finding for finding in run.json["findings"]}
    assert findings[code]["remedy"]
    assert run.status == any(finding["is_fault"] for finding in findings.values())


def test_a_site_built_for_the_root_but_served_below_it(make):
    site = make(Folder, base="docs/").pages("index", "a")
    served, site.url = site.url, site.host.url
    assert site.publish() == site.publish() == set()
    assert site.engine.requests == []
    cause = f"built for {site.url}, but is served at {served}"
    assert cause in site.cli("check", served, status=1).stdout
    assert "may be in a folder below it" in site.cli("check", site.url, status=1).stdout
    site.host.replies["/"] = Reply(302, b"", {"Location": "/docs/"})
    assert cause in site.cli("check", site.url, status=1).stdout


@pytest.mark.parametrize("path", ["a.html", "a", "shy.html", "sitemap.xml"])
def test_given_a_page_or_a_file_it_checks_the_site(site, path):
    site.page("shy.html", head='<meta name="robots" content="noindex">')
    site.publish()
    assert site.cli("check", site.url + path, "--json").json["site"] == site.url
