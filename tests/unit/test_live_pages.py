"""Fetching live pages: only the described build counts, and the host is treated politely."""

import threading

import pytest

from sitebeacon import limits
from sitebeacon._support.clock import TimeBudget
from sitebeacon.content.facts import digest_of
from sitebeacon.live.live_pages import OTHER_BYTES, PAST_THE_CAP, LivePages
from tests.support.projects import document
from tests.support.servers import Host, Reply, endless, hang_up

PAGE = document("Tides", "<p>High water at noon.</p>").encode()
SCRIPT = b'<script defer src="/beacon.js"></script><meta name="host" content="x">\n'


@pytest.fixture
def host(tmp_path):
    host = Host(tmp_path)
    host.missing = Reply(200, PAGE)
    yield host
    host.close()


def digests(number):
    return {f"{n}.html": digest_of(PAGE) for n in range(number)}


def verified(live, number):
    return {page.path: page.body for page in live.fetch(digests(number)) if not page.problem}


def problems(host, number):
    return [page.problem for page in LivePages(host.url, TimeBudget(30)).fetch(digests(number))]


def test_only_a_page_with_the_recorded_digest_is_given(host):
    host.replies["/1.html"] = Reply(200, PAGE.replace(b"noon", b"dusk"))
    host.replies["/2.html"] = Reply(301, headers={"Location": "/2"})
    found = verified(LivePages(host.url, TimeBudget(0)), 3)
    assert found == {"0.html": PAGE, "2.html": PAGE}


@pytest.mark.parametrize(
    "served",
    [
        PAGE.replace(b"</body>", SCRIPT + b"</body>"),
        PAGE.replace(b"</head>", b"\n" + SCRIPT + b"</head>"),
        PAGE + b"<!-- served in 3 ms -->",
    ],
    ids=["body", "head", "file"],
)
def test_a_block_that_the_host_inserts_is_taken_out(host, served):
    host.missing = Reply(200, served)
    assert verified(LivePages(host.url, TimeBudget(0)), 1) == {"0.html": PAGE}


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (Reply(404), "no such page"),
        (Reply(401), "401"),
        (Reply(302, headers={"Location": "/login?next=0.html"}), "redirects to"),
        (Reply(200, b"<form>Sign in</form>"), OTHER_BYTES),
        (endless(b"<p>"), "over 32 MB"),
        (hang_up, "connection"),
    ],
)
def test_a_bad_page_says_what_is_wrong_and_spoils_no_other(host, reply, problem):
    host.replies |= {"/0.html": reply, "/login?next=0.html": Reply(200, b"<form>Sign in</form>")}
    bad, good = problems(host, 2)
    assert problem in bad
    assert good is None


def test_a_few_requests_run_at_once_and_no_more(host):
    together = threading.Barrier(limits.LIVE_PAGES_AT_ONCE, timeout=5)
    seen = []

    def reply(request):
        together.wait()
        seen.append(len(host.requests))
        together.wait()
        Reply(200, PAGE)(request)

    host.missing = reply
    assert problems(host, 2 * limits.LIVE_PAGES_AT_ONCE) == [None] * 2 * limits.LIVE_PAGES_AT_ONCE
    assert seen[0] == limits.LIVE_PAGES_AT_ONCE


def test_the_cap_holds_across_calls(host, monkeypatch):
    monkeypatch.setattr(limits, "LIVE_PAGES", 5)
    live = LivePages(host.url, TimeBudget(30))
    assert len(verified(live, 3)) == 3
    assert [page.problem for page in live.fetch(digests(3))] == [None, None, PAST_THE_CAP]
    assert len(host.requests) == 5


def test_a_429_stops_all_further_requests(host):
    host.missing = Reply(429)
    assert all("429" in problem for problem in problems(host, 50))
    assert len(host.requests) <= limits.LIVE_PAGES_AT_ONCE


def test_a_host_that_rewrites_every_page_is_not_asked_for_them_all(host):
    host.missing = Reply(200, PAGE.replace(b'"', b"'"))
    assert set(problems(host, 100)) == {OTHER_BYTES}
    assert len(host.requests) < 30


def test_no_request_starts_once_the_time_is_up(host, monkeypatch):
    monkeypatch.setattr("sitebeacon.live.live_pages._LEAST_SECONDS", -1.0)
    monkeypatch.setattr(TimeBudget, "left", -1.0)
    assert set(problems(host, 3)) == {"max_wait ran out"}
    assert not host.requests
