"""Builds that must send nothing, and settings that must stop a build."""

import shutil
import signal
import socket

import pytest
import requests

from tests.support.servers import Reply


@pytest.fixture
def edited(docs):
    docs.establish()
    docs.append("docs/a.md", "More.\n")
    docs.host.requests.clear()
    return docs


def local_history(docs):
    return [file.read_bytes() for file in docs.state_dir.rglob("sitebeacon.json")]


@pytest.mark.parametrize(
    ("arguments", "env", "status", "why"),
    [
        (["--strict"], {}, 1, "the build failed"),
        (["--dirty"], {"SITEBEACON_SUBMIT": "build"}, 0, "a dirty build"),
        ([], {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": "pull_request"}, 0, "a pull request"),
    ],
)
def test_it_sends_nothing_and_advances_no_history(edited, arguments, env, status, why):
    edited.append("docs/a.md", "[broken](nowhere.md)\n")
    history = local_history(edited)
    assert why in edited.build(*arguments, status=status, **env).log
    assert edited.engine.requests == []
    assert local_history(edited) == history
    edited.build()
    assert edited.sent() == {"a/"}


def test_a_dirty_build_of_a_clean_checkout_carries_the_history(edited):
    shutil.rmtree(edited.output)
    assert edited.publish("--dirty") == set()
    assert edited.publish() == {"a/"}


def test_a_laptop_build_works_offline_and_strict(edited):
    edited.host.close()
    edited.forget()
    run = edited.build("--strict", CI=None, SITEBEACON_ON_ERROR="fail", SITEBEACON_MAX_WAIT=None)
    assert "not a CI build" in run.log
    assert "WARNING" not in run.log
    assert edited.engine.requests == []


@pytest.mark.parametrize("flags", [[], ["--clean"]])
def test_the_dev_server_touches_no_network(edited, flags):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    server = edited.start("mkdocs", "serve", "-a", address, *flags, SITEBEACON_SUBMIT="build")
    log = ""
    while "Serving on" not in log and (line := server.stderr.readline()):
        log += line
    # MkDocs says so a moment before it is true, and prints a traceback if it is stopped then.
    assert requests.get(f"http://{address}/", timeout=60).ok
    server.send_signal(signal.SIGINT)
    edited.finish(server, status=None)
    assert "this is the dev server" in log
    assert edited.engine.requests == edited.host.requests == []


def test_a_build_from_python_writes_files_and_sends_nothing(edited):
    edited.write(
        "script.py",
        """\
        from mkdocs.commands.build import build
        from mkdocs.config import load_config
        build(load_config())
        """,
    )
    edited.run("script")
    assert edited.owed == {"a/"}
    assert edited.engine.requests == []


def test_a_delivery_problem_fails_the_build_only_on_request(edited):
    edited.engine.reply = Reply(429)
    assert "WARNING" in edited.build("--strict").log
    assert "on_error is fail" in edited.build(SITEBEACON_ON_ERROR="fail", status=1).log


def test_removals_are_held_when_the_build_logged_an_error(edited):
    edited.delete("docs/b.md")
    hook = "import logging\ndef on_nav(nav, **_): logging.getLogger('mkdocs.hook').error('Oops')\n"
    edited.write("hook.py", hook)
    edited.configure(hooks=["hook.py"])
    assert edited.publish() == {"a/"}
    edited.configure()
    assert edited.publish() == {"b/"}


def test_a_missing_site_url_stops_the_build_with_the_remedy(docs):
    docs.configure(site_url=None)
    assert docs.build(status=1).log.count("site_url in mkdocs.yml is not set") == 1
    assert not docs.output.exists()
    assert docs.engine.requests == []


def test_enabled_false_turns_it_off(docs):
    docs.configure(settings={"enabled": False}, site_url=None)
    assert "sitebeacon:" not in docs.build().log


def test_status_promises_no_sending_after_a_failed_strict_build(edited):
    edited.append("docs/a.md", "[broken](nowhere.md)\n")
    edited.build("--strict", status=1, SITEBEACON_SUBMIT="after-deploy")
    shown = edited.cli("status").stdout
    assert "pending: the build failed" in shown
    assert "sitebeacon submit" not in shown
