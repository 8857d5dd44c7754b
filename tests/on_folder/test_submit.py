"""`sitebeacon submit`: sending after the deploy."""

import shlex

import pytest

from tests.support.projects import KEY, Folder
from tests.support.servers import Reply, in_turn

PATIENT = {"SITEBEACON_MAX_WAIT": 60}


@pytest.fixture
def built(folder):
    """An edit has been built for after-deploy, and is not yet deployed."""
    folder.establish()
    folder.env["SITEBEACON_SUBMIT"] = "after-deploy"
    folder.page("a.html", "<p>Edited.</p>")
    folder.forget()
    folder.build(GITHUB_ACTIONS="true", GITHUB_SHA="abc1234def")
    assert folder.engine.requests == []
    return folder


def test_it_waits_for_the_build_and_then_for_the_key(built):
    stale = Reply(200, (built.host.root / "sitebeacon.json").read_bytes())
    built.deploy()
    built.host.replies["/sitebeacon.json"] = in_turn(stale, Reply(502))
    built.host.replies[f"/{KEY}.txt"] = in_turn(Reply(404), Reply(200, b"<html>Home"))
    run = built.cli("submit", "site", **PATIENT)
    assert "still serves build" in run.stderr
    assert "key file is not live" in run.stderr
    assert built.sent() == {"a.html"}
    assert len(built.engine.requests) == 1
    assert built.report["urls"][0]["fate"] == "sent"
    assert built.report["counts"]["changed"] == 1

    assert "nothing to send" in built.cli("submit", "site").stdout
    assert built.publish() == built.owed == set()


def test_it_needs_only_what_the_build_recorded(built):
    built.deploy()
    built.cli("submit", "site", INDEXNOW_KEY=None, SITEBEACON_ENDPOINT=None)
    assert built.sent() == {"a.html"}
    stored = (file.read_bytes() for file in built.state_dir.rglob("*") if file.is_file())
    assert KEY.encode() not in b"".join(stored)


def test_it_works_from_the_live_url_and_the_key_alone(built):
    built.forget()
    assert "names no commit" in built.cli("submit", built.url, "--commit", "abc1234", status=1).log
    built.deploy()
    built.cli("submit", built.url.rstrip("/"), "--commit", "ABC1234")
    assert built.sent() == {"a.html"}


def test_a_deploy_that_never_comes_sends_nothing(built):
    assert "still serves build" in built.cli("submit", "site", status=1).stdout
    assert built.engine.requests == []


def test_a_later_build_that_is_already_live_is_good_enough(built):
    built.deploy()
    mine = (built.output / "sitebeacon.json").read_bytes()
    built.publish()
    built.write("site/sitebeacon.json", mine)
    built.cli("submit", "site")
    assert built.sent() == {"a.html"}


def test_a_failure_is_remembered_by_the_next_build_on_this_machine(built):
    built.deploy()
    built.engine.reply = Reply(429)
    built.cli("submit", "site", status=1)
    built.engine.reply = None
    built.build("--submit", "build")
    assert built.sent() == {"a.html"}


def test_the_printed_command_replays_a_failure_after_later_builds(built):
    built.delete("site/b.html")
    built.build()
    built.deploy()
    built.engine.reply = Reply(500)
    command = built.cli("submit", "site", status=1).stderr.rpartition("run: ")[2]
    built.engine.reply = None
    built.next_day(3)
    built.publish()
    assert built.owed == set()
    built.run(*shlex.split(command), SITEBEACON_ENDPOINT=None)
    assert built.sent() == {"a.html", "b.html"}


def test_receipts_clear_a_debt_of_any_mode(folder):
    folder.establish("--submit", "never")
    assert "not built with submit: after-deploy" in folder.cli("submit", "site").stderr
    assert len(folder.sent()) == 3
    folder.build()
    assert folder.sent() == folder.owed == set()


def test_held_removals_are_not_handed_over(make):
    folder = make(Folder).pages("index", *"abcdefghijk")
    folder.establish()
    folder.env["SITEBEACON_SUBMIT"] = "after-deploy"
    for name in "abcdefghijk":
        folder.delete(f"site/{name}.html")
    folder.publish()
    folder.publish()
    assert "11 held" in folder.cli("submit", "site", status=1).stdout
    assert folder.sent() == set()
    folder.publish("--allow-mass-removal")
    folder.cli("submit", "site")
    assert len(folder.sent()) == 11


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], {"a.html"}),
        (["--since", "12h"], {"a.html"}),
        (["--since", "3d"], {"", "a.html", "b.html"}),
        (["--since", "2026-12-26"], {"a.html"}),
        (["--all"], {"", "a.html", "b.html"}),
    ],
)
def test_a_dry_run_lists_what_would_be_sent(built, flags, expected):
    rows = built.cli("submit", "site", "--dry-run", "--json", *flags).json["urls"]
    assert {row["url"].removeprefix(built.url) for row in rows} == expected
    assert built.engine.requests == []


def test_one_url_uses_get_and_an_outsider_does_not_sink_the_batch(make):
    folder = make(Folder, base="project/").pages("index")
    folder.establish()
    folder.cli("submit", folder.url, "--url", "é.html")
    assert folder.engine.requests[0].command == "GET"
    assert folder.sent() == {"%C3%A9.html"}
    outsiders = [folder.host.url + "other.html", "http://127.0.0.2:9/project/"]
    run = folder.cli("submit", "site", *(f"--url={url}" for url in (folder.url, *outsiders)))
    assert folder.sent() == {""}
    assert all(f"undeliverable: {url}" in run.stderr for url in outsiders)


def test_a_url_that_cannot_be_delivered_is_a_failure(built):
    built.cli("submit", "site", "--url", "http://127.0.0.2:9/", status=1)


def test_given_a_url_it_waits_for_the_build_that_this_machine_made(built):
    assert "once the deploy is live, run:" in built.cli("submit", built.url, status=1).stderr
    built.deploy()
    built.build("--submit", "build")
    assert built.sent() == {"a.html"}


def test_it_trusts_the_builds_view_of_the_branch(built):
    built.deploy()
    built.forget()
    run = built.cli("submit", "site", GITHUB_ACTIONS="true", GITHUB_REF_NAME="docs")
    assert built.sent() == {"a.html"}
    assert "pass --state-dir" in run.stderr


def test_it_obeys_a_builds_refusal(built):
    built.write("site/robots.txt", "User-agent: *\nDisallow: /\n")
    built.publish()
    assert "disallows the whole site" in built.cli("submit", "site", status=1).stdout
    assert built.engine.requests == []


def test_a_rehearsal_does_not_clear_the_real_debt(built):
    built.deploy()
    built.cli("submit", "site")
    real = built.cli(
        "submit", "site", "--dry-run", "--json", "--endpoint", "https://engine.invalid/"
    )
    assert [row["url"] for row in real.json["urls"]] == [built.url + "a.html"]


def test_declining_to_send_for_a_live_production_build_is_a_failure(built):
    pull_request = {"GITLAB_CI": "true", "CI_MERGE_REQUEST_ID": 7, "CI_COMMIT_SHA": "fedcba98"}
    assert "pull request" in built.cli("submit", "site", **pull_request).stdout  # not live yet
    built.deploy()
    assert "pull request" in built.cli("submit", built.url, **pull_request).stdout  # not its build
    assert "pull request" in built.cli("submit", "site", status=1, **pull_request).stdout
    assert "run: " in built.cli("submit", built.url, status=1, SITEBEACON_SUBMIT="never").stderr
    assert built.engine.requests == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "Name a folder that was built with sitebeacon"),
        (["site", "--since", "lately"], "expected 3d"),
        (["site", "--since", "3"], "expected 3d"),
        (["site", "--since", "2999-01-01"], "in the past"),
        (["site", "--url", ""], "expected a URL"),
        (["site", "--endpoint", f"127.0.0.1/?key={KEY}"], "key=<key>"),
        (["site", "--commit", "main"], "expected a commit's hash"),
        (["site", "--all", "--url", "a"], "Drop --since, --all"),
    ],
)
def test_bad_usage(built, arguments, message):
    assert message in built.cli("submit", *arguments, status=2).stderr
