"""What a manifest says about addresses that are not pages: removed pages, and redirects.

Both fields are optional, and only describe. So a row that cannot be read is skipped.
"""

import contextlib
import enum
from typing import NamedTuple

from sitebeacon import limits, urls


class RemovalKind(enum.StrEnum):
    REDIRECTED = enum.auto()
    MOVED = enum.auto()
    """The same page is at another URL, and nothing redirects."""
    GONE = enum.auto()
    UNLISTED = enum.auto()
    """The URL is still served."""


class Destination(NamedTuple):
    """What became of a removed page."""

    kind: RemovalKind
    target: str | None = None
    """An absolute URL."""


def decode_destinations(rows: object) -> dict[str, Destination]:
    destinations = {}
    for path, row in _by_clean_path(rows).items():
        if isinstance(row, list) and len(row) >= 2 and row[0] in list(RemovalKind):
            destinations[path] = Destination(RemovalKind(row[0]), _url(row[1]))
    return destinations


def decode_redirects(rows: object) -> dict[str, str | None]:
    return {path: _url(target) for path, target in _by_clean_path(rows).items()}


def _by_clean_path(rows: object) -> dict[str, object]:
    pairs = rows.items() if isinstance(rows, dict) else ()
    return {p: row for p, row in pairs if len(p) <= limits.URL_LENGTH and urls.is_clean_path(p)}


def _url(value: object) -> str | None:
    if isinstance(value, str) and len(value) <= limits.URL_LENGTH:
        with contextlib.suppress(ValueError):
            return urls.normalise(value)
    return None
