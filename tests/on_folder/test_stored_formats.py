"""What each release stored opens whole. Never edit a fixture: add one for each new release."""

import json
import shutil

import msgspec
import pytest

from sitebeacon.manifest import codec
from tests.support.projects import REPOSITORY, Folder

FIXTURES = REPOSITORY / "tests" / "fixtures"


@pytest.fixture
def rebuilt(make):
    def rebuild(fixture):
        folder = make(Folder)
        shutil.copytree(FIXTURES / fixture, folder.root, dirs_exist_ok=True)
        folder.url, folder.state_dir = "http://127.0.0.1:9/", folder.root / "state"
        folder.build("--previous", "local", "--state-dir", "state", "--submit", "never")
        return folder

    return rebuild


def test_release_1_0(rebuilt):
    folder = rebuilt("format-1")
    assert folder.report["counts"] == {"added": 0, "changed": 0, "removed": 0, "unchanged": 3}
    assert folder.reasons == {"a.html": "changed: text", "gone.html": "removed"}
    assert folder.lastmods["b.html"] == "2026-12-23T12:00:00+00:00"
    assert folder.manifest["build"]["sequence"] == 3


def test_release_1_1(rebuilt):
    folder = rebuilt("release-1.1")
    # The last build was a local trial, so this one is compared with the last live one as well.
    # Offline, a fingerprint of 1.1's cannot show whether the page whose file differs has changed.
    counts = {"added": 0, "changed": 0, "removed": 1, "unchanged": 2, "unknown": 1}
    assert folder.report["counts"] == counts
    # With a history on disk, what was left to submit stays pending until it has a receipt.
    assert folder.owed == {"a.html", "b.html", "gone.html"}
    assert folder.lastmods["a.html"] == "2026-12-23T12:00:00+00:00"
    assert [each["commit"] for each in folder.manifest["handovers"]] == ["abcd1234"]
    assert folder.manifest["build"]["sequence"] == 4


def test_release_2_0(rebuilt):
    folder = rebuilt("release-2.0")
    assert folder.report["counts"] == {"added": 0, "changed": 0, "removed": 0, "unchanged": 4}
    assert "a.html" in folder.owed
    assert folder.lastmods["b.html"] == "2026-12-23T12:00:00+00:00"
    assert "new.html" in folder.read("site/old.html")
    assert [row["url"] for row in folder.report["still_broken"]] == [f"{folder.url}gone.html"]
    assert folder.manifest["build"]["sequence"] == 4
    (state,) = folder.state_dir.glob("sites/*/state.json")
    (sent,) = json.loads(state.read_bytes())["sent"].values()
    assert sent["28084c63e0827a80"]["accepted"] == ["b.html", "new.html", "gone.html", "old.html"]


def test_no_field_of_release_2_0_is_lost_in_reading():
    stored = (FIXTURES / "release-2.0" / "site" / "sitebeacon.json").read_bytes()
    written = codec.encode(codec.decode(stored, ""))
    assert json.loads(written) | {"generator": ""} == json.loads(stored) | {"generator": ""}


def test_no_field_of_release_1_1_is_lost_in_reading():
    stored = (FIXTURES / "release-1.1" / "site" / "sitebeacon.json").read_bytes()
    old = json.loads(stored)
    new = codec.decode(codec.encode(codec.decode(stored, "")), "")

    def event(number):
        return None if number is None else old["events"][number]

    def as_json(value):
        return json.loads(msgspec.json.encode(value))

    assert as_json(new.build) == old["build"] | {"branch": old["branch"]}
    assert as_json(new.handovers) == old["handovers"]
    assert {
        path: [page.fingerprint, page.digest, page.lastmod, as_json(page.event)]
        for path, page in new.pages.items()
    } == {path: [*row[:3], event(row[3])] for path, row in old["pages"].items()}
    assert {path: as_json(each.event) for path, each in new.removed.items()} == {
        path: event(row[4]) for path, row in old["removed"].items()
    }
    assert {p: (as_json(c.event), c.since, c.state) for p, c in new.pending.items()} == {
        path: (event(group["event"]), group["since"], group["standing"])
        for group in old["owed"]
        for path in group["paths"]
    }
    assert as_json(new.destinations) == old["destinations"]
    assert new.redirects.keys() == old["redirects"].keys() != set()


@pytest.mark.parametrize(
    ("stored", "veto"),
    [
        ("robots.txt disallows the whole site", "closed-to-crawlers"),
        ("this version's canonical links name another version", "other-version"),
        ("GitHub Actions is building a pull request", "preview"),
    ],
)
def test_a_veto_in_format_1_still_holds(stored, veto):
    old = json.loads((FIXTURES / "release-1.1" / "site" / "sitebeacon.json").read_bytes())
    old["build"]["veto"] = stored
    assert codec.decode(json.dumps(old).encode(), "").build.veto == veto


def test_the_state_of_format_1_becomes_one_file(rebuilt):
    (state,) = (rebuilt("release-1.1").state_dir / "sites").iterdir()
    assert not [entry for entry in state.iterdir() if entry.is_dir()]
    records = json.loads((state / "state.json").read_bytes())
    assert records["builds"]["90529e92ac01f5c9"]["commit"] == "abcd1234"
    assert records["builds"]["6b71860ea50f95f4"]["is_local"]
    (sent,) = records["sent"].values()
    assert sent["9074d211fd8579f2"]["accepted"]
