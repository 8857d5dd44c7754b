"""How a process tells `sitebeacon publish`, which runs it, what to wait for and send.

The notes are in a temporary folder that only its owner can read, since they hold the key.
"""

import os
from pathlib import Path
from typing import Any

import msgspec

from sitebeacon._support import files
from sitebeacon.content.facts import digest_of_text
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import Manifest
from sitebeacon.settings import Settings


class Note(msgspec.Struct, frozen=True, kw_only=True):
    """A site that the command built, or else replaced or deleted without a build."""

    site: str
    stored_settings: dict[str, Any]
    is_build: bool
    new: bytes | None
    """The content of the site's manifest. The command may go on to delete the file."""
    old: bytes | None = None
    old_copy: str | None = None
    """A URL that still serves the old manifest."""
    why: str = ""
    """The build's reason for sending or not sending."""
    lacks_key: bool = False

    @property
    def settings(self) -> Settings:
        fields = dict(self.stored_settings)
        return Settings(state_dir=Path(os.fsdecode(fields.pop("state_dir"))), **fields)


def to_store(settings: Settings) -> dict[str, Any]:
    fields = {name: getattr(settings, name) for name in ("key", "submit", *Settings.FOR_SENDING)}
    return fields | {"state_dir": os.fsencode(settings.state_dir)}


def manifest_in(content: bytes | None) -> Manifest | None:
    return codec.decode(content, "A manifest") if content else None


def leave(folder: Path, note: Note) -> None:
    """If the command replaces a site twice, engines still know it as it was the first time."""
    file = folder / digest_of_text(f"{note.is_build} {note.site}")
    if not note.is_build and file.exists():
        if not (note.old or note.new):
            return
        if (first := _read(file)).old or first.new:
            note = msgspec.structs.replace(note, old=first.old)
    files.write(file, msgspec.msgpack.encode(note))


def read(folder: Path) -> list[Note]:
    """Give the notes in the order in which they were left."""
    found = filter(Path.is_file, folder.glob("[!.]*"))
    return list(map(_read, sorted(found, key=lambda file: file.stat().st_mtime_ns)))


def _read(file: Path) -> Note:
    return msgspec.msgpack.decode(file.read_bytes(), type=Note)
