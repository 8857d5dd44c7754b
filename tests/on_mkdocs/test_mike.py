"""mike from end to end, pushing to a repository that a hook publishes."""

import pytest

from tests.support.mike_project import Mike
from tests.support.servers import Reply


def within(folder, *paths):
    return {f"{folder}/{path}" for path in paths}


def second_release(docs):
    docs.append("docs/a.md", "New in 2.0.\n")
    docs.pages("new").delete("docs/old.md")


@pytest.fixture
def docs(make):
    return make(Mike).pages("index", "a", "b", "old")


def test_each_version_is_a_site_of_its_own(docs):
    docs.prepare()
    assert docs.publish("deploy", "1.0", "latest") == within("1.0", "", "a/", "b/", "old/")
    docs.append("docs/b.md", "Mended.\n")
    assert docs.publish("deploy", "1.0") == {"1.0/b/"}
    second_release(docs)
    assert docs.publish("deploy", "-u", "2.0", "latest") == within("2.0", "", "a/", "b/", "new/")
    assert docs.publish("deploy", "dev") == within("dev", "", "a/", "b/", "new/")
    for url in ("", "latest/"):
        assert (
            docs.cli("check", docs.url + url, "--json", status=None).json["site"]
            == docs.url + "2.0/"
        )

    assert docs.publish("alias", "-u", "1.0", "latest") == set()
    assert "lacks these pages, so their URLs stop working" in docs.last.log
    assert docs.publish("delete", "dev") == within("dev", "", "a/", "b/", "new/")
    assert "no-canonical-version" in docs.cli("check", docs.url, status=None).stdout


def test_only_the_canonical_version_is_listed_and_sent(docs):
    docs.prepare(canonical_version="latest")
    docs.keeps_state = True
    assert docs.publish("deploy", "1.0", "latest") == within("latest", "", "a/", "b/", "old/")
    second_release(docs)
    assert docs.publish("deploy", "-u", "2.0", "latest") == within("latest", "a/", "new/", "old/")
    assert docs.publish("deploy", "dev", "--title", "latest") == set()

    docs.pages("a", "old").delete("docs/new.md")
    docs.append("docs/b.md", "Mended in 1.0.\n")
    assert docs.publish("deploy", "1.0") == set()
    for url in ("", "2.0/", "dev/"):
        found = docs.cli("check", docs.url + url, "--json", status=None).json
        assert (found["site"], found["sampled"]) == (docs.url + "latest/", 4)

    moved_back = within("latest", "a/", "b/", "new/", "old/")
    assert docs.publish("alias", "-u", "1.0", "latest") == moved_back
    assert "1 fault, 0 notes; 4 pages" in docs.cli("check", docs.url, status=1).stdout  # new/
    docs.append("docs/index.md", "We have gone back to 1.0.\n")
    assert docs.publish("deploy", "1.0") == {"latest/"}
    assert docs.publish("delete", "dev", "2.0") == set()


def test_submit_finds_the_site_from_a_versions_url_or_the_root(docs):
    docs.prepare(canonical_version="latest")
    docs.env["SITEBEACON_SUBMIT"] = "after-deploy"
    docs.mike("deploy", "2.0", "latest")
    docs.cli("submit", docs.url + "2.0/")
    assert docs.sent() == within("latest", "", "a/", "b/", "old/")

    docs.append("docs/a.md", "More.\n")
    docs.mike("deploy", "2.0")
    docs.mike("deploy", "dev")
    docs.forget()
    assert "canonical links name" in docs.cli("submit", docs.url + "dev/").log
    assert docs.sent() == set()
    docs.cli("submit", docs.url, "--commit", docs.git("rev-parse", "HEAD").strip())
    assert docs.sent() == {"latest/a/"}


def test_a_move_that_is_not_sent_gives_a_command_that_sends_it(docs):
    docs.prepare(canonical_version="latest")
    docs.publish("deploy", "1.0", "latest")
    second_release(docs)
    docs.publish("deploy", "-u", "2.0", "latest")
    assert docs.publish("alias", "-u", "1.0", "latest", push=False, status=1) == set()
    assert f"sitebeacon submit {docs.url}latest/ " in docs.last.log
    replay = docs.last.log.partition("run: sitebeacon ")[2].splitlines()[0].split()
    docs.git("push", "-q", "origin", "gh-pages")
    docs.cli(*replay)
    assert docs.sent() >= within("latest", "a/", "new/", "old/")


@pytest.mark.parametrize("fails", [True, False])
def test_what_an_alias_changes_goes_with_the_next_release_unless_it_was_sent(docs, fails):
    docs.prepare(canonical_version="latest")
    docs.keeps_state = True
    docs.publish("deploy", "1.0", "latest")
    second_release(docs)
    docs.publish("deploy", "2.0")
    working, changes = docs.engine.reply, within("latest", "a/", "new/", "old/")
    if fails:
        docs.engine.reply = Reply(403)
    sent = docs.publish("alias", "-u", "2.0", "latest", status=int(fails))
    assert sent == (set() if fails else changes)
    docs.engine.reply = working
    assert docs.publish("deploy", "-u", "2.1", "latest") == (changes if fails else set())
    assert docs.publish("deploy", "-u", "2.2", "latest") == set()
