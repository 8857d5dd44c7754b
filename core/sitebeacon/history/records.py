"""state.json: which builds this machine made, and what engines have accepted from it."""

import contextlib
import shutil
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from sitebeacon._support import files

T = TypeVar("T")

FILE_NAME = "state.json"
ENGINES = "engines"
"""Engines share what they receive, so all their endpoints count as this one."""


class UnsentBuild(msgspec.Struct):
    """A build that was made here, and did not send."""

    time: int
    commit: str | None
    is_local: bool
    """Whether it was built outside CI or under `publish`, and so is sent here or not at all."""


class Sending(msgspec.Struct, omit_defaults=True):
    """What one endpoint was sent of the changes that one build saw."""

    time: int
    has_begun: bool = False
    """Whether this machine began to send after the build's deploy."""
    accepted: list[str] = []
    unconfirmed: list[str] = []
    replaced: list[str] = []
    """The pages that changed when this build took another's place, as with `mike alias`."""


class Records(msgspec.Struct):
    format: int = 2
    settings: dict[str, Any] = {}
    """What `sitebeacon submit` needs. The key is not among them."""
    builds: dict[str, UnsentBuild] = {}
    sent: dict[str, dict[str, Sending]] = {}
    """This is keyed by endpoint, and then by build."""

    def sending(self, endpoint: str, build: str, time: int) -> Sending:
        entry = self.sent.setdefault(endpoint, {}).setdefault(build, Sending(time))
        entry.time = max(entry.time, time)
        return entry


def read_json(file: Path, kind: type[T]) -> T | None:
    """Give None if the file is missing or damaged."""
    try:
        return msgspec.json.decode(files.decode(file.read_bytes()), type=kind)
    except (OSError, msgspec.DecodeError, RecursionError):
        return None


# Releases 1.0 and 1.1 kept the same facts as a file each, in these places.
_FORMAT_1 = ("local-builds", "ci-builds", "receipts", "unfinished", "rehearsals")


class _Receipt1(msgspec.Struct):
    confirmed: list[str] = []
    unconfirmed: list[str] = []
    sandbox: str | None = None


def migrate(folder: Path, endpoint: str) -> Records:
    """Format 1 did not say which sandbox a rehearsal began to send to, so `endpoint` is taken."""
    records = Records(settings=read_json(folder / "settings.json", dict[str, Any]) or {})
    for name in _FORMAT_1:
        for file in (folder / name).glob("[!.]*"):
            build, time = file.name.partition("-")[0], int(file.stat().st_mtime)
            if name.endswith("builds"):
                commit = files.decode(file.read_bytes()) or None
                records.builds.setdefault(build, UnsentBuild(time, commit, name == "local-builds"))
            elif receipt := read_json(file, _Receipt1):
                entry = records.sending(receipt.sandbox or ENGINES, build, time)
                entry.accepted += receipt.confirmed
                entry.unconfirmed += receipt.unconfirmed
            elif not file.suffix and (name == "unfinished" or endpoint != ENGINES):
                place = ENGINES if name == "unfinished" else endpoint
                records.sending(place, build, time).has_begun = True
    return records


def remove_format_1(folder: Path) -> None:
    for name in _FORMAT_1:
        shutil.rmtree(folder / name, ignore_errors=True)
    with contextlib.suppress(OSError):
        (folder / "settings.json").unlink()
