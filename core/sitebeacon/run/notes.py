"""How a build tells `sitebeacon publish`, which runs it, what to wait for and send."""

import dataclasses
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sitebeacon._support import files
from sitebeacon.ci.policy import Plan
from sitebeacon.content.facts import digest_of
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import FILE_NAME, Manifest
from sitebeacon.run.job import Job
from sitebeacon.settings import Settings

VARIABLE = "_SITEBEACON_PUBLISH"
"""This names a temporary folder that only its owner can read, since a note holds the key."""


class Note(NamedTuple):
    manifest: Manifest
    settings: Settings
    why: str
    """The build's reason for sending or not sending."""


def folder() -> Path | None:
    """Give the folder for notes, if this process runs inside `sitebeacon publish`."""
    return Path(named) if (named := os.environ.get(VARIABLE)) else None


def leave(job: Job, output: Path, plan: Plan) -> None:
    """Leave a note of a finished build. It replaces any earlier one for the same site."""
    if (notes := folder()) is None:
        return
    place, settings = notes / digest_of(job.site.encode()), job.settings
    with (output / FILE_NAME).open("rb") as manifest:  # The command may go on to delete it.
        files.write(place / FILE_NAME, manifest)
    fields = {
        "why": plan.why,
        "settings": {name: getattr(settings, name) for name in Settings.FOR_SENDING},
        "key": settings.key,
        "state_dir": str(settings.state_dir),
    }
    files.write(place / "note.json", json.dumps(fields).encode())


def read(notes: Path) -> Iterator[Note]:
    """Yield the notes in the order in which they were left."""
    for file in sorted(notes.glob("*/note.json"), key=lambda file: file.stat().st_mtime_ns):
        fields = json.loads(file.read_bytes())
        settings = Settings(key=fields["key"], state_dir=Path(fields["state_dir"]))
        known = {name: fields["settings"][name] for name in Settings.FOR_SENDING}
        manifest = codec.decode(file.with_name(FILE_NAME).read_bytes(), "The new manifest")
        yield Note(manifest, dataclasses.replace(settings, **known), fields["why"])
