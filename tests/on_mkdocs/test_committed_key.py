"""Committing the key on purpose is a plain choice, which draws no warning."""

import pytest

from tests.support.projects import KEY


@pytest.mark.parametrize("has_key_file", [False, True])
def test_the_key_setting(docs, has_key_file):
    del docs.env["INDEXNOW_KEY"]
    docs.configure(settings={"key": KEY})
    if has_key_file:
        docs.write(f"docs/{KEY}.txt", f"{KEY}\r\n".encode("utf-8-sig"))
    docs.establish("--strict")
    docs.append("docs/a.md", "More.\n")
    assert docs.publish("--strict") == {"a/"}
    assert docs.report["warnings"] == []
    assert docs.read(f"site/{KEY}.txt") == KEY


def test_a_committed_key_file_is_the_key(docs):
    del docs.env["INDEXNOW_KEY"]
    docs.write(f"docs/{KEY}.txt", f"{KEY}\r\n".encode("utf-8-sig"))
    for name in ("changelog", "release-notes-2026", "20260301", f"loaderio-{'1a' * 16}"):
        docs.write(f"docs/{name}.txt", name)
    assert docs.establish("--strict") == {"", "a/", "b/"}
    assert docs.report["warnings"] == []
    docs.append("docs/a.md", "More.\n")
    assert docs.publish("--strict", SITEBEACON_SUBMIT="after-deploy") == set()
    docs.cli("submit", "site")
    assert docs.sent() == {"a/"}
    assert {payload["key"] for payload in docs.engine.payloads} == {KEY}


def test_two_key_files_are_both_named_unless_a_key_is_set(docs):
    others = ["0a1b2c3d", "Zx81QpLm04TtVbn7"]
    for key in others:
        docs.write(f"docs/{key}.txt", key)
    assert docs.publish(INDEXNOW_KEY=None) == set()
    assert "0a1b2c3d.txt, Zx81QpLm04TtVbn7.txt" in docs.last.log
    assert docs.establish("--strict") == {"", "a/", "b/"}
