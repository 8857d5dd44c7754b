"""What Sphinx rendered from each document, kept on disk beside its doctrees.

An incremental build renders only some documents, and a parallel one renders them in other
processes. A file for each document serves both.
"""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple


class Rendering(NamedTuple):
    document: str
    body: str
    metadata: dict[str, Any]


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:24]


class Renderings:
    def __init__(self, doctrees: Path, output: Path, builder: str) -> None:
        """`make html` and `make dirhtml` share their doctrees, so each output has a folder."""
        # The number is that of the files' format.
        self._folder = doctrees / "sitebeacon" / _digest(f"1 {builder} {output}")
        self._folder.mkdir(parents=True, exist_ok=True)

    def save(self, rendering: Rendering) -> None:
        text = json.dumps(rendering._asdict(), default=str)
        with open(self._file(rendering.document), "wb") as stream:
            stream.write(text.encode())

    def load(self, document: str) -> Rendering | None:
        """A damaged file is deleted, so that the document counts as missing."""
        if not (rendering := _load(self._file(document))):
            self.forget(document)
        return rendering

    def forget(self, document: str) -> None:
        Path(self._file(document)).unlink(missing_ok=True)

    def missing(self, documents: Iterable[str]) -> list[str]:
        # A build that is killed in the middle of `save` leaves an empty file.
        with os.scandir(self._folder) as entries:
            saved = {entry.name for entry in entries if entry.stat().st_size}
        return [document for document in documents if _digest(document) not in saved]

    def _file(self, document: str) -> str:
        return f"{self._folder}/{_digest(document)}"


def _load(file: str) -> Rendering | None:
    try:
        with open(file, "rb") as stream:
            return Rendering(**json.loads(stream.read()))
    except (OSError, ValueError, TypeError):
        return None
