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


def test_a_key_file_alone_serves_submit(docs):
    del docs.env["INDEXNOW_KEY"]
    docs.write(f"docs/{KEY}.txt", f"{KEY}\n")
    assert docs.publish("--strict") == set()
    assert docs.report["warnings"] == []
    docs.cli("submit", "site")
    assert docs.sent() == {"", "a/", "b/"}
