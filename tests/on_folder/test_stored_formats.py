"""What each release stored opens whole. Never edit a fixture: add one for each new release."""

import json
import shutil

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
        # The bytes are new, so that the stored fingerprints have to match.
        for page in folder.output.glob("*.html"):
            page.write_bytes(page.read_bytes() + b"\n")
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
    assert folder.report["counts"] == {"added": 0, "changed": 1, "removed": 1, "unchanged": 2}
    # With a history on disk, what was left to submit stays pending until it has a receipt.
    assert folder.owed == {"a.html", "b.html", "gone.html"}
    assert folder.lastmods["a.html"] == "2026-12-23T12:00:00+00:00"
    assert [each["commit"] for each in folder.manifest["handovers"]] == ["abcd1234"]
    assert folder.manifest["build"]["sequence"] == 4


def test_no_field_of_release_1_1_is_lost_in_reading():
    stored = (FIXTURES / "release-1.1" / "site" / "sitebeacon.json").read_bytes()
    rewritten = json.loads(b"".join(codec.encode(codec.decode(stored, ""))))
    for name, value in json.loads(stored).items():
        assert name == "generator" or rewritten[name] == value
