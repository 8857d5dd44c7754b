"""`sitebeacon publish`: the owner's own build and deploy, and then the sending."""

import shlex
import shutil
import signal
import subprocess

import pytest

from tests.support.projects import KEY, Folder
from tests.support.servers import Reply, in_turn


def build(site):
    return shlex.join(map(str, site.command))


def deploy(site):
    return f"mkdir -p {site.host.root} && cp -r {site.output}/. {site.host.root}"


def publish(site, line=None, **options):
    return site.cli(
        "publish", "--", "sh", "-c", line or f"{build(site)} && {deploy(site)}", **options
    )


@pytest.fixture
def edited(folder):
    folder.establish()
    folder.forget()
    folder.page("a.html", "<p>Edited.</p>")
    return folder


@pytest.mark.parametrize("ci", ["true", None])
def test_a_first_deploy_sends_as_soon_as_the_key_is_live(folder, ci):
    folder.host.replies[f"/{KEY}.txt"] = in_turn(Reply(404))
    run = publish(folder, CI=ci, SITEBEACON_MAX_WAIT=60)
    assert "key file is not live yet" in run.stderr
    assert folder.sent() == {"", "a.html", "b.html"}
    assert folder.report["counts"]["added"] == 3
    assert publish(folder, CI=ci).log == (
        "sitebeacon: 0 added, 0 changed, 0 removed, 3 unchanged; nothing to send\n"
    )
    assert folder.sent() == set()


def test_an_engine_that_crawls_at_once_sees_the_new_page_from_a_late_host(edited):
    site, seen = edited, []
    staged, polls = site.root / "staged", []

    def go_live_late(request):
        polls.append(staged.exists())
        if polls[-3:] == [True] * 3:
            shutil.copytree(staged, site.host.root, dirs_exist_ok=True)
            shutil.rmtree(staged)
        site.host.respond(request)

    def crawl(request):
        seen.append((site.host.root / "a.html").read_text(encoding="utf-8"))
        site.engine.respond(request)

    site.host.replies["/sitebeacon.json"], site.engine.reply = go_live_late, crawl
    for version in range(3):
        site.page("a.html", f"<p>Version {version}.</p>")
        run = publish(site, f"{build(site)} && cp -r site staged", SITEBEACON_MAX_WAIT=60)
        assert "still serves build" in run.stderr
        assert f"Version {version}." in seen.pop()
    assert seen == []


def test_it_overrules_submit_build_and_needs_neither_the_folder_nor_the_directory(edited):
    line = f"cd {edited.root} && {build(edited)} --submit build --key {KEY} && {deploy(edited)}"
    edited.write("elsewhere/deploy.sh", f"{line} && rm -r site")
    edited.root = edited.root / "elsewhere"
    edited.engine.reply = lambda request: edited.engine.respond(request) if is_live() else None

    def is_live():
        return "Edited" in (edited.host.root / "a.html").read_text(encoding="utf-8")

    edited.cli("publish", "sh", "deploy.sh", INDEXNOW_KEY=None)
    assert edited.sent() == {"a.html"}
    assert len(edited.engine.requests) == 1


def test_several_sites_are_each_sent_even_if_one_never_goes_live(edited, make):
    other = make(Folder, "other").pages("index")
    other_build = f"(cd {other.root} && {build(other)})"
    publish(edited, f"{other_build} && {build(edited)} && {deploy(edited)}", status=1)
    assert edited.sent() == {"a.html"}
    publish(edited, f"{other_build} && {deploy(other)} && {build(edited)} && {deploy(edited)}")
    assert edited.engine.take() == [other.url]


def test_it_works_around_make_and_rsync(edited, require):
    require(shutil.which("rsync"), "rsync")
    recipe = f"github:\n\t{build(edited)}\n\trsync -ac --delete site/ {edited.host.root}/\n"
    edited.write("Makefile", recipe.encode())
    edited.cli("publish", "--", "make", "github")
    assert edited.sent() == {"a.html"}


def test_input_output_and_options_pass_through(edited):
    line = f'read word; echo "out $word $1"; echo err >&2; {build(edited)} && {deploy(edited)}'
    done = subprocess.run(
        [edited.python, "-m", "sitebeacon", "publish", "sh", "-c", line, "sh", "--help"],
        cwd=edited.root,
        env=edited.environment(),
        input="hello\n",
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.startswith("out hello --help\n")
    assert done.stdout.endswith("sitebeacon: 1 sent (200)\n")
    assert done.stderr == "err\n"


def test_a_command_whose_deploy_fails_sends_nothing_and_loses_nothing(edited):
    run = publish(edited, f"{build(edited)} && exit 7", status=7)
    assert "nothing sent: sh ended with status 7" in run.stdout
    assert "run: sitebeacon submit" in run.stderr
    assert edited.engine.requests == []
    publish(edited)
    assert edited.sent() == {"a.html"}


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        (["no-such-command"], 127, "was not found"),
        (["./site"], 126, "Cannot run './site'"),
        (["true"], 1, "built no site"),
        (["--max-wait", "soon", "true"], 2, "expected seconds"),
        ([], 2, "Missing argument"),
    ],
)
def test_a_command_that_cannot_do_the_job(folder, command, status, message):
    assert message in folder.cli("publish", *command, status=status).stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_reaches_the_command_and_nothing_is_sent_even_if_it_exits_with_0(edited, number):
    wait = "trap 'echo caught; exit 0' TERM INT; echo ready; while :; do sleep 0.1; done"
    line = f"{build(edited)} >/dev/null && {deploy(edited)}; {wait}"
    process = subprocess.Popen(
        [edited.python, "-m", "sitebeacon", "publish", "--", "sh", "-c", line],
        cwd=edited.root,
        env=edited.environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,  # With a terminal, Ctrl-C would reach the command directly.
    )
    assert process.stdout.readline() == "ready\n"
    process.send_signal(number)
    assert edited.finish(process, status=128 + number).stdout.startswith("caught\n")
    assert edited.engine.requests == []


def test_a_deploy_that_is_too_late_prints_a_command_that_works(edited):
    command = [*edited.command, "--key", KEY, "--state-dir", "elsewhere"]
    del edited.env["INDEXNOW_KEY"]
    run = edited.cli("publish", "--max-wait", "0", *command, status=1)
    assert edited.engine.requests == []
    edited.deploy()
    edited.next_day(3)
    assert edited.publish("--key", KEY) == set()
    edited.run(*shlex.split(run.stderr.rpartition("run: ")[2]), SITEBEACON_ENDPOINT=None)
    assert edited.sent() == {"a.html"}


@pytest.mark.parametrize(
    ("env", "status", "why"),
    [
        ({"NETLIFY": "true", "CONTEXT": "deploy-preview"}, 0, "Netlify is building a preview"),
        ({"SITEBEACON_SUBMIT": "never"}, 0, "submit is set to never"),
        ({"INDEXNOW_KEY": None}, 1, "there is no key"),
    ],
)
def test_a_build_that_may_not_send_leaves_its_changes_pending(edited, env, status, why):
    edited.delete(f"site/{KEY}.txt")
    assert why in publish(edited, status=status, **env).stdout.splitlines()[-1]
    assert edited.engine.requests == []
    assert edited.establish() == {"a.html"}
