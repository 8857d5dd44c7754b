"""Faults after which a change could be taken for delivered, although no engine has it."""

import shlex
import shutil

import pytest

from tests.support.projects import KEY, Folder
from tests.support.servers import Engine, Reply

MANIFEST = "/sitebeacon.json"
LAPTOP = {"CI": None}


@pytest.fixture
def site(folder):
    folder.establish()
    return folder


@pytest.fixture(params=["loopback endpoint", "real endpoint"])
def either(request, folder):
    """Receipts from a loopback endpoint are kept apart from real ones, so both kinds are tested."""
    if request.param == "real endpoint":
        folder.look_public()
    folder.establish()
    return folder


def edit(site, name, text="Edited."):
    site.page(f"{name}.html", f"<p>{text}</p>")


def github(commit, branch="main"):
    return {"GITHUB_ACTIONS": "true", "GITHUB_SHA": commit, "GITHUB_REF": f"refs/heads/{branch}"}


def test_a_removal_whose_reply_was_lost_does_not_cancel_out(site):
    site.delete("site/a.html")
    site.engine.accept_with(504)
    assert site.publish() == site.owed == {"a.html"}
    site.engine.reply = None
    assert site.pages("a").publish() == {"a.html"}


def test_a_removal_that_submit_may_have_sent_does_not_cancel_out(site):
    site.delete("site/a.html")
    for _ in range(2):
        site.publish("--submit", "never")
        site.cli("submit", "site")
        assert site.sent() == {"a.html"}
        site.pages("a")


def test_what_only_a_laptop_build_saw_cancels_out(site):
    site.delete("site/a.html")
    edit(site, "b")
    site.build(**LAPTOP)
    site.pages("a", "b").build()
    assert site.sent() == set()


@pytest.mark.parametrize("change", ["added", "edited"])
def test_a_change_sent_before_a_failed_deploy_is_sent_again(either, change):
    site, name = either, "c" if change == "added" else "a"
    edit(site, name)
    site.build()
    assert site.sent() == {f"{name}.html"}
    site.next_day()
    site.host.replies[MANIFEST] = Reply(503)
    site.build()
    site.deploy()
    assert site.sent() == {f"{name}.html"}
    site.next_day()
    site.build()  # The live sitemap shows that the last deploy succeeded.
    assert site.sent() == set()


def test_a_revert_sent_before_a_failed_deploy_is_sent_again_behind_a_stale_cdn(site):
    stale = Reply(200, (site.output / "sitebeacon.json").read_bytes())
    edit(site, "a")
    site.publish()
    site.host.replies[MANIFEST] = stale
    site.pages("a").build()
    site.sent()
    site.build()
    assert site.sent() == {"a.html"}


@pytest.mark.parametrize("how", ["same machine", "commit", "the job's commit"])
def test_submit_sends_for_a_build_that_was_overtaken(site, how):
    site.env["SITEBEACON_SUBMIT"] = "after-deploy"
    for name in "ab":
        edit(site, name)
        site.build(**({} if how == "same machine" else github(name * 8)))
        site.deploy()
    if how != "same machine":
        site.forget()
    flags = ["--commit", "a" * 8] if how == "commit" else []
    site.cli("submit", site.url, *flags, **(github("a" * 8) if how == "the job's commit" else {}))
    assert site.sent() == {"a.html", "b.html"}


@pytest.mark.parametrize(("days_later", "expected"), [(0, {"a.html"}), (1, set())])
def test_a_retry_of_a_job_sends_its_urls_and_a_nightly_build_does_not(site, days_later, expected):
    edit(site, "a")
    for days in (0, days_later):
        site.next_day(days)
        site.publish("--submit", "after-deploy", **github("abcd1234"))
    site.cli("submit", "site", **github("abcd1234"))
    assert site.sent() == expected


def test_an_overtaken_build_with_no_changes_is_not_waited_for(site):
    for commit in ("aaaa1234", "bbbb1234"):
        site.publish("--submit", "after-deploy", **github(commit))
    site.forget()
    assert "nothing to send" in site.cli("submit", site.url, "--commit", "aaaa1234").stdout


def test_another_branch_is_declined_even_if_the_manifest_names_none(site):
    run = site.cli("submit", site.url, "--commit", "ffff1234", **github("ffff1234", "topic"))
    assert "is building the branch topic" in run.stdout


def test_a_failed_wait_for_a_commit_is_remembered_by_the_machine_that_built_it(site):
    edit(site, "a")
    site.publish("--submit", "after-deploy", **github("abcd1234"))
    site.host.replies[MANIFEST] = Reply(503)
    site.cli("submit", site.url, "--commit", "abcd", status=1)
    site.host.replies.clear()
    site.build()
    assert site.sent() == {"a.html"}


def test_a_job_on_the_hosts_production_branch_sends_and_one_on_another_does_not(site):
    edit(site, "a")
    netlify = {"NETLIFY": "true", "CONTEXT": "production", "BRANCH": "production"}
    site.publish("--submit", "after-deploy", COMMIT_REF="abcd1234", **netlify)
    site.forget()
    other = site.cli("submit", site.url, "--commit", "ffff1234", **github("ffff1234", "topic"))
    assert "nothing sent: GitHub Actions is building the branch topic" in other.stdout
    site.cli("submit", site.url, "--commit", "abcd1234", **github("abcd1234", "production"))
    assert site.sent() == {"a.html"}


@pytest.mark.parametrize("ci_deploys_between", [False, True])
def test_a_laptop_remembers_a_forgotten_submit(either, ci_deploys_between):
    site = either
    site.pages("c").build("--submit", "after-deploy", **LAPTOP)
    site.deploy()
    if ci_deploys_between:
        site.build("--state-dir", "ci")
        site.deploy()
    edit(site, "a")
    site.build("--submit", "after-deploy", **LAPTOP)
    site.deploy()
    site.cli("submit", "site", **LAPTOP)
    assert site.sent() == {"a.html", "c.html"}
    site.build()
    assert site.sent() == set()


def test_a_rehearsal_does_not_mend_a_failure(either):
    site, sandbox = either, Engine()
    edit(site, "a")
    site.publish("--submit", "after-deploy")
    site.engine.reply = Reply(429)
    site.cli("submit", "site", status=1)
    site.cli("submit", "site", "--endpoint", sandbox.endpoint)
    sandbox.close()
    assert len(sandbox.accepted) == 1
    assert site.cli("status", "site", "--json").json["urls"][0]["fate"] == "owed"
    site.engine.reply = None
    site.build()
    assert site.sent() == {"a.html"}


def test_deploying_a_rehearsal_of_a_public_site_loses_nothing(folder):
    sandbox = folder.engine.endpoint
    folder.look_public()
    folder.establish()
    edit(folder, "a")
    assert folder.publish("--endpoint", sandbox) == {"a.html"}
    assert folder.publish() == {"a.html"}


def test_a_local_history_does_not_assume_that_submit_ran(folder):
    folder.env["SITEBEACON_PREVIOUS"] = "local"
    folder.establish()
    edit(folder, "a")
    for _ in range(2):
        folder.build("--submit", "after-deploy")
    folder.deploy()
    folder.cli("submit", "site")
    assert folder.sent() == {"a.html"}
    folder.build()
    assert folder.sent() == set()


@pytest.mark.parametrize(
    ("replies", "seen"),
    [
        ({"*": Reply(200, b"<html><title>Back soon</title>")}, "such as a maintenance page"),
        (
            {
                "*": Reply(302, headers={"Location": "/login"}),
                "/login": Reply(200, b"<html><title>Sign in</title>"),
            },
            "/login, perhaps a login",
        ),
    ],
)
def test_a_site_that_is_closed_for_one_build_is_not_taken_for_new(site, replies, seen):
    site.host.replies = dict(replies)
    site.publish()
    (warning,) = site.report["warnings"]
    assert seen in warning
    assert "removals cannot be known" in warning
    assert site.report["history"] == "unknown"


@pytest.mark.parametrize("form", ["folder", "URL"])
def test_the_difference_from_a_withdrawn_deploy_can_be_sent(site, make, form):
    good = shutil.copytree(site.host.root, site.root / "good")
    site.delete("site/a.html")
    site.pages("c").publish()
    archive = make(Folder, "archive").host
    shutil.copytree(site.output, archive.root)
    site.host.root = good
    site.delete("site/c.html")
    assert site.pages("a").publish() == set()
    site.cli("submit", site.url, "--replaces", archive.url if form == "URL" else archive.root)
    assert site.sent() == {"a.html", "c.html"}


def test_check_does_not_advise_sending_what_the_next_build_will_send(folder):
    folder.publish()
    findings = folder.cli("check", folder.url, "--json", status=None).json["findings"]
    (pending,) = (finding for finding in findings if finding["code"] == "urls-owed")
    assert "next build" in pending["remedy"]
    assert "submit" not in pending["remedy"] + folder.last.log


def test_a_missing_key_fails_a_production_build_but_does_not_trouble_a_contributor(site):
    site.delete(f"site/{KEY}.txt")
    run = site.build("--on-error", "fail", status=1, INDEXNOW_KEY=None)
    assert "this build has no key" in run.stderr
    for mode in ("auto", "after-deploy"):
        run = site.build("--on-error", "fail", "--submit", mode, INDEXNOW_KEY=None, **LAPTOP)
        assert run.stderr == ""


def test_held_removals_are_counted_and_warned_of(folder):
    folder.pages(*"cdefghijklm").establish()
    for name in "cdefghijklm":
        folder.delete(f"site/{name}.html")
    folder.publish()
    assert folder.report["counts"]["removed"] == 11
    assert "warning: 11 removals held back" in folder.last.stderr


def test_the_printed_command_works_when_the_endpoint_holds_the_key(site):
    site.env["SITEBEACON_ENDPOINT"] += f"?token={KEY}"
    edit(site, "a")
    site.publish("--submit", "after-deploy")
    site.engine.reply = Reply(500)
    command = site.cli("submit", "site", status=1).stderr.rpartition("run: ")[2]
    stored = (file.read_bytes() for file in site.state_dir.rglob("*") if file.is_file())
    assert KEY.encode() not in b"".join(stored)
    site.engine.reply = None
    site.run(*shlex.split(command), SITEBEACON_ENDPOINT=None)
    assert site.sent() == {"a.html"}
    assert site.engine.requests[-1].path.endswith(f"?token={KEY}")
