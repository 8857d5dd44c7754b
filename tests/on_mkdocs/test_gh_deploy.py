"""`mkdocs gh-deploy`, pushing to a local bare repository that a hook publishes."""

import json

import pytest

from tests.support.gh_pages import serve_gh_pages
from tests.support.servers import Reply, in_turn


@pytest.fixture
def pages(docs):
    docs.hook = serve_gh_pages(docs)
    docs.command = ("mkdocs", "gh-deploy", "--force")
    del docs.env["CI"]
    return docs


@pytest.mark.parametrize("in_group", [False, True])
def test_it_sends_once_the_push_is_live(pages, in_group):
    if in_group:
        config = json.loads(pages.read("mkdocs.yml"))
        config["plugins"] = [{"material/group": {"enabled": True, "plugins": ["sitebeacon"]}}]
        pages.write("mkdocs.yml", json.dumps(config))
    pages.build()
    assert pages.sent() == {"", "a/", "b/"}

    pages.append("docs/a.md", "More.\n")
    pages.forget()
    stale = Reply(200, (pages.host.root / "sitebeacon.json").read_bytes())
    pages.host.replies["/sitebeacon.json"] = in_turn(stale, stale, stale)
    assert "still serves build" in pages.build(SITEBEACON_MAX_WAIT=60).log
    assert pages.sent() == {"a/"}


def test_a_failed_push_sends_nothing_and_loses_nothing(pages):
    pages.build()
    pages.sent()
    pages.append("docs/a.md", "More.\n")
    refusal = pages.hook.with_name("pre-receive")
    refusal.write_text("#!/bin/sh\nexit 1\n")
    refusal.chmod(0o755)
    push = pages.start(*pages.command)
    assert "nothing sent: the push failed" in push.communicate()[1]
    assert push.returncode
    assert pages.sent() == set()
    refusal.unlink()
    pages.build()
    assert pages.sent() == {"a/"}


def test_an_unconfirmed_sending_exits_non_zero_too(pages):
    pages.engine.accept_with(202)
    assert "run: sitebeacon submit" in pages.build(SITEBEACON_VERIFY_KEY="no", status=1).log


def test_a_failure_after_the_push_exits_non_zero_with_the_replay(pages):
    pages.engine.reply = Reply(503)
    assert f"sitebeacon submit {pages.url} --since" in pages.build(status=1).log
    pages.engine.reply = None
    pages.build()
    assert pages.sent() == {"", "a/", "b/"}


def test_under_publish_it_sends_once(pages):
    pages.cli("publish", "--", *pages.command)
    assert pages.sent() == {"", "a/", "b/"}
    assert len(pages.engine.requests) == 1
