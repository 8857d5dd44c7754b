"""Sending at build time, to an engine that may misbehave."""

import json
import ssl

import pytest
import trustme

from tests.support.projects import KEY, Folder
from tests.support.servers import Host, Reply, endless, hang_up, in_turn


def refusal(status, code):
    return Reply(status, json.dumps({"errorCode": code, "message": f"for {KEY}"}).encode())


@pytest.fixture
def edited(folder):
    folder.establish()
    folder.page("a.html", "<p>Edited.</p>")
    return folder


def test_the_request_follows_the_protocol(edited):
    edited.publish()
    (request,) = edited.engine.requests
    assert request.headers["Content-Type"] == "application/json; charset=utf-8"
    assert request.headers["User-Agent"].startswith("sitebeacon/")
    host = edited.url.split("/")[2]
    assert json.loads(request.body) == {
        "host": host,
        "key": KEY,
        "urlList": [edited.url + "a.html"],
    }


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (Reply(400), "400: the engine found the request malformed"),
        (Reply(403), "403: the engine could not verify the key"),
        (refusal(403, "SiteVerificationNotCompleted"), "passes by itself"),
        (
            refusal(403, "UserForbiddedToAccessSite"),
            "UserForbiddedToAccessSite: the engine refuses",
        ),
        (Reply(422), "422: the engine says that the URLs do not match"),
        (Reply(429), "429: the engine is limiting"),
        (Reply(301, headers={"Location": "/elsewhere"}), "Check the endpoint"),
        (endless(status=500), "500: the engine is in trouble"),
        (hang_up, "was not reached"),
    ],
)
def test_a_failure_is_explained_and_the_next_build_sends_it(edited, reply, advice):
    edited.engine.reply = reply
    assert edited.publish() == set()
    assert advice in edited.last.stdout
    assert KEY not in str(edited.report)
    edited.engine.reply = None
    assert edited.publish() == {"a.html"}
    assert edited.publish() == set()


@pytest.mark.parametrize(
    "reply",
    [
        Reply(429),
        Reply(429, headers={"Retry-After": "1"}),
        Reply(429, headers={"Retry-After": "soon"}),
        Reply(503, headers={"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}),
        refusal(403, "SiteVerificationNotCompleted"),
    ],
)
def test_a_temporary_failure_is_retried(edited, reply):
    edited.engine.reply = in_turn(reply)
    assert edited.publish(SITEBEACON_MAX_WAIT=60) == {"a.html"}


@pytest.mark.parametrize(
    "reply",
    [
        Reply(429, headers={"Retry-After": "3600"}),
        Reply(429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}),
        refusal(403, "UserForbiddedToAccessSite"),
    ],
)
def test_it_does_not_retry_too_early_or_in_vain(edited, reply):
    edited.engine.reply = reply
    edited.publish(SITEBEACON_MAX_WAIT=60)
    assert len(edited.engine.requests) == 1
    assert edited.owed == {"a.html"}


@pytest.mark.parametrize("status", [202, 203])
@pytest.mark.parametrize(("flag", "sendings"), [("--verify-key", 1), ("--no-verify-key", 2)])
def test_another_2xx_is_sent_once_more_unless_we_checked_the_key(edited, status, flag, sendings):
    edited.engine.accept_with(status)
    assert [edited.publish(flag) for _ in range(3)].count({"a.html"}) == sendings


def test_10001_urls_are_two_requests_and_progress_is_kept(folder):
    for number in range(9998):
        (folder.output / f"{number}.html").write_text(f"<p>{number}", encoding="utf-8")
    folder.engine.reply = in_turn(folder.engine.respond, Reply(429))
    assert len(folder.establish()) == 10_000
    assert len(folder.owed) == 1
    assert len(folder.publish()) == 1


def test_a_url_outside_the_keys_folder_is_reported_and_not_owed(folder):
    folder.page("project/in.html")
    folder.env["SITEBEACON_KEY_LOCATION"] = "project/key.txt"
    folder.publish()
    assert f"undeliverable: {folder.url}a.html" in folder.last.stderr
    assert folder.owed == {"project/in.html"}
    assert folder.publish() == {"project/in.html"}
    assert folder.engine.payloads[0]["keyLocation"] == folder.url + "project/key.txt"


def test_an_empty_key_file_is_filled(folder):
    folder.write(f"site/{KEY}.txt", "\n")
    folder.build()
    assert folder.read(f"site/{KEY}.txt") == KEY


def test_a_key_file_hosted_elsewhere_is_not_written(make):
    folder = make(Folder, base="project/").pages("index")
    folder.host.replies["/k.txt"] = Reply(200, b"\xef\xbb\xbf " + KEY.encode() + b"\r\n")
    assert folder.publish("--key-location", folder.host.url + "k.txt") == {""}
    assert not list(folder.output.glob("*.txt"))


def test_a_key_file_that_cannot_be_checked_is_a_failure(edited):
    edited.host.replies[f"/{KEY}.txt"] = Reply(503)
    assert "cannot be checked" in edited.build("--on-error", "fail", status=1).stdout
    assert edited.engine.requests == []


def test_no_key_file_is_ever_listed(edited):
    edited.build("--include", "*.txt", INDEXNOW_KEY=None)
    assert KEY not in str(edited.manifest) + str(edited.report)


def test_the_hosts_robots_txt_counts_for_a_site_below_it(make):
    folder = make(Folder, base="docs/").pages("index", "a")
    folder.host.replies["/robots.txt"] = Reply(200, b"User-agent: *\nDisallow: /docs/a.html")
    assert folder.establish() == {""}


def test_a_new_key_holds_urls_until_it_is_live(edited):
    edited.env["INDEXNOW_KEY"] = "a-second-key\n"
    assert edited.publish() == set()
    assert edited.publish() == {"a.html"}


def test_a_build_without_the_key_warns_and_keeps_the_debt(edited):
    edited.delete(f"site/{KEY}.txt")
    edited.publish("--submit", "after-deploy", INDEXNOW_KEY=None)
    assert "drops the key file" in edited.last.stderr
    assert edited.publish() == set()  # The key file is not live again yet.
    assert edited.publish() == {"a.html"}


def test_repeated_failure_shows_in_the_log_and_the_step_summary(edited):
    summary = edited.root / "summary.md"
    edited.page("x_*y*.html")
    edited.engine.reply = Reply(429)
    for _ in range(3):
        summary.unlink(missing_ok=True)
        edited.publish(GITHUB_STEP_SUMMARY=summary)
    text = summary.read_text(encoding="utf-8")
    assert "failed in 3 builds in a row" in text
    assert "failed in 3 builds in a row" in edited.last.stderr
    assert f"| {edited.url}a.html | changed: text | pending |" in text
    assert "2 pending: 429" in text
    assert r"x\_\*y\*.html" in text
    edited.engine.reply = None
    edited.publish()
    assert edited.report["failures_in_a_row"] == 0


def test_a_preview_sends_nothing_and_says_why(edited):
    assert edited.publish("--submit", "build", NETLIFY="true", CONTEXT="deploy-preview") == set()
    assert "Netlify is building a preview" in edited.last.stdout
    assert edited.publish() == {"a.html"}  # had it been promoted, nothing would be lost


def test_a_robots_txt_that_disallows_everything_stops_sending(edited):
    edited.write("site/robots.txt", "\ufeffUser-agent: *\r\nDisallow: / \r\n")
    assert edited.publish() == set()
    assert "disallows the whole site" in edited.last.stderr
    assert len(edited.sitemap()) == 3
    edited.delete("site/robots.txt")
    assert edited.publish() == {"a.html"}


def test_a_proxy_is_used_as_requests_would_use_it(edited, make):
    proxy = make(Folder, "proxy").host
    edited.build(HTTP_PROXY=proxy.url)
    assert edited.url + "sitebeacon.json" in [request.path for request in proxy.requests]


def test_a_private_ca_is_trusted_as_requests_would_trust_it(folder):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    folder.write("ca.pem", authority.cert_pem.bytes())
    folder.host.close()
    folder.host = Host(folder.host.root, tls)
    folder.url, folder.engine.reply = folder.host.url, Reply(200)
    folder.establish()
    assert "TLS certificate was refused" in folder.last.stderr
    assert "3 sent (200)" in folder.build(REQUESTS_CA_BUNDLE="ca.pem").stdout
