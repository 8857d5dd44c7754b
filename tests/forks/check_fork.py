"""The MkDocs plugin on a fork of MkDocs or of Material, in an environment that has only that.

Run by `make test-forks`, which sets FORK_COMMAND and FORK_THEME.
"""

import os
import signal
import socket

import pytest
import requests

from tests.support.gh_pages import serve_gh_pages
from tests.support.projects import MkDocs

COMMAND, THEME = os.environ["FORK_COMMAND"], os.environ["FORK_THEME"]


@pytest.fixture
def docs(make):
    docs = make(MkDocs).configure(theme={"name": THEME, "font": False}).pages("index", "a", "b")
    docs.command = (COMMAND, "build", "-f", "mkdocs.yml")
    assert docs.establish() == {"", "a/", "b/"}
    docs.append("docs/a.md", "More.\n")
    return docs


def test_an_edit_an_addition_and_a_removal_are_sent(docs):
    docs.pages("c").delete("docs/b.md")
    assert docs.publish("--strict") == {"a/", "b/", "c/"}
    assert docs.publish() == set()
    assert set(docs.sitemap()) == {"", "a/", "c/"}


def test_a_strict_build_that_aborts_sends_nothing(docs):
    docs.append("docs/a.md", "[Broken](nowhere.md)\n")
    assert "nothing sent: the build failed" in docs.build("--strict", status=1).log
    assert docs.sent() == set()


def test_the_dev_server_sends_nothing(docs):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    server = docs.start(COMMAND, "serve", "-f", "mkdocs.yml", "-a", address)
    try:
        said = next(line for line in server.stderr if "sitebeacon:" in line)
        next(line for line in server.stderr if "Serving on" in line)
        assert requests.get(f"http://{address}/", timeout=60).ok
    finally:
        server.send_signal(signal.SIGINT)
        docs.finish(server, status=None)
    assert "this is the dev server" in said
    assert docs.sent() == set()


def test_gh_deploy_sends_after_the_push(docs):
    serve_gh_pages(docs)
    docs.run(COMMAND, "gh-deploy", "-f", "mkdocs.yml", "--force", CI=None)
    assert docs.sent() == {"a/"}
