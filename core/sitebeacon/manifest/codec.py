"""The manifest as JSON. What is decoded may have come from anywhere, so all of it is checked."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from sitebeacon import __version__, limits, urls
from sitebeacon._support import files, values
from sitebeacon.content.facts import PARTS, Method
from sitebeacon.errors import SitebeaconError
from sitebeacon.manifest.destinations import decode_destinations, decode_redirects
from sitebeacon.manifest.model import (
    Build,
    Change,
    Event,
    Handover,
    Manifest,
    Mode,
    Pending,
    PendingState,
    Record,
    Removal,
)

FORMAT = 1
T = TypeVar("T")

_BUILD_ID = re.compile(r"[0-9a-f]{16}")
_LONGEST_DIGEST = 128
_LONGEST_LIST = 1000
_ROWS_PER_PIECE = 10_000
_compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class InvalidManifest(Exception):
    """The message says what is wrong with the manifest."""


class NewerFormat(SitebeaconError):
    pass


def encode(manifest: Manifest) -> Iterator[bytes]:
    events: dict[Event | None, int | None] = {None: None}

    def number(event: Event | None) -> int | None:
        return events.setdefault(event, len(events) - 1)

    head = {
        "format": FORMAT,
        "generator": f"sitebeacon {__version__}",
        "site": manifest.site,
        "build": manifest.build._asdict(),
        "method": manifest.method._asdict(),
    }
    yield _compact(head)[:-1].encode()
    yield b',\n"pages":'
    yield from _mapping(
        (path, (page.fingerprint, page.digest, page.lastmod, number(page.event), page.inputs))
        for path, page in manifest.pages.items()
    )
    yield b',\n"removed":'
    yield from _mapping(
        (path, (page.fingerprint, page.digest, page.lastmod, number(page.event), number(event)))
        for path, (page, event) in manifest.removed.items()
    )
    groups: dict[Pending, list[str]] = {}
    for path, change in manifest.pending.items():
        groups.setdefault(change, []).append(path)
    sections = {
        "owed": [
            {
                "event": number(change.event),
                "since": change.since,
                "standing": change.state,
                "covers_earlier": change.covers_earlier,
                "paths": paths,
            }
            for change, paths in groups.items()
        ],
        "events": [event._asdict() for event in events if event],
        "handovers": [handover._asdict() for handover in manifest.handovers],
        "host_robots": manifest.host_robots,
        "has_own_robots": manifest.has_own_robots,
        "branch": manifest.branch,
        "destinations": manifest.destinations,
        "redirects": manifest.redirects,
    }
    for name, content in sections.items():
        yield f',\n"{name}":{_compact(content)}'.encode()
    yield b"}\n"


def _mapping(rows: Iterable[tuple[str, object]]) -> Iterator[bytes]:
    rows, separator = iter(rows), b""
    yield b"{"
    while piece := dict(itertools.islice(rows, _ROWS_PER_PIECE)):
        yield separator + _compact(piece)[1:-1].encode()
        separator = b",\n"
    yield b"}"


def build_in(file: Path) -> Build | None:
    """Read only the build of a local copy. `encode` puts it on the first line."""
    try:
        with file.open("rb") as stream:
            opening = stream.readline(limits.MB).removesuffix(b",\n")
        return _build(json.loads(opening + b"}")["build"])
    except (OSError, ValueError, TypeError, LookupError, RecursionError):
        return None


def decode(data: bytes, origin: str) -> Manifest:
    """`origin` says where the data came from, for the message about a newer format."""
    if len(data) > limits.MANIFEST_BYTES:
        raise InvalidManifest(f"it is over {limits.MANIFEST_BYTES // limits.MB} MB")
    # Tiny values take many times their size in memory, and no manifest is made of them.
    weight = 4 * (data.count(b"[") + data.count(b"{")) + data.count(b",")
    if weight > min(len(data) // 2, limits.MANIFEST_WEIGHT) + 1000:
        raise InvalidManifest("it is not a sitebeacon manifest")
    try:
        document = json.loads(files.decode(data))
    except (ValueError, RecursionError):
        raise InvalidManifest("it is not valid JSON, or was cut off") from None
    if not isinstance(document, dict) or "format" not in document:
        raise InvalidManifest("it is not a sitebeacon manifest")
    major = str(document["format"]).partition(".")[0][:9]
    if major.isdecimal() and int(major) > FORMAT:
        raise NewerFormat(
            f"{origin} is in format {major}, written by a newer sitebeacon than this one "
            f"({__version__}). Going on would lose its history: upgrade sitebeacon."
        )
    section = "format"
    try:
        _require(major == str(FORMAT))
        section = "site"
        site = urls.site_url(_typed(document["site"], str))
        section = "build"
        build = _build(document["build"])
        section = "method"
        method = _method(document["method"])
        section = "events"
        events: dict[object, Event] = dict(enumerate(map(_event, document["events"])))
        section = "pages"
        pages = _pages(_typed(document.pop("pages"), dict), events)
        section = "removed"
        rows = _typed(document["removed"], dict)
        records = _pages({path: [*row[:4], ""] for path, row in rows.items()}, events)
        removed = {path: Removal(last, events[rows[path][4]]) for path, last in records.items()}
        section = "owed"
        pending = dict(_pending(document["owed"], events, pages, removed))
        section = "handovers"
        handovers = tuple(map(_handover, _list(document.get("handovers", []))))
        section = "host_robots"
        host_robots = None if (rules := document.get(section)) is None else _typed(rules, str)
        section = "has_own_robots"
        has_own_robots = None if (flag := document.get(section)) is None else _typed(flag, bool)
        section = "branch"
        branch = _optional_text(document.get(section))
    except (ValueError, TypeError, LookupError):
        raise InvalidManifest(f"its {section!r} is missing or malformed") from None
    return Manifest(
        site,
        build,
        method,
        pages,
        removed,
        pending,
        handovers,
        host_robots,
        has_own_robots,
        branch,
        destinations=decode_destinations(document.get("destinations")),
        redirects=decode_redirects(document.get("redirects")),
    )


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _typed(value: object, kind: type[T]) -> T:
    if type(value) is not kind:
        raise TypeError
    return value


def _list(value: object) -> list[Any]:
    _require(len(items := _typed(value, list)) <= _LONGEST_LIST)
    return items


def _texts(value: object) -> tuple[str, ...]:
    return tuple(map(_text, _list(value)))


def _optional_text(value: object) -> str | None:
    return None if value is None else _text(value)


def _text(value: object) -> str:
    _require(len(text := _typed(value, str)) <= 10_000)
    return text


def _moment(value: object) -> int:
    _require(values.EARLIEST <= (seconds := _typed(value, int)) <= values.LATEST)
    return seconds


def _count(value: object) -> int:
    _require(0 <= (number := _typed(value, int)) < 2**53)
    return number


def _build_id(value: object) -> str:
    _require(_BUILD_ID.fullmatch(text := _typed(value, str)))  # It names files in state_dir.
    return text


def _build(fields: dict[str, Any]) -> Build:
    return Build(
        id=_build_id(fields["id"]),
        sequence=_count(fields["sequence"]),
        time=_moment(fields["time"]),
        commit=_optional_text(fields["commit"]),
        delivery=Mode(fields["delivery"]),
        has_key=_typed(fields["has_key"], bool),
        ancestors=tuple(map(_build_id, _texts(fields["ancestors"]))),
        failures=_count(fields["failures"]),
        veto=_optional_text(fields["veto"]),
    )


def _handover(fields: dict[str, Any]) -> Handover:
    return Handover(
        build=_build_id(fields["build"]),
        commit=_optional_text(fields["commit"]),
        time=_moment(fields["time"]),
        event_builds=tuple(map(_build_id, _typed(fields["event_builds"], list))),
    )


def _method(fields: dict[str, Any]) -> Method:
    selector = fields["content_selector"]
    return Method(
        source=_text(fields["source"]),
        algorithm=_count(fields["algorithm"]),
        content_selector=None if selector is None else _text(selector),
        ignore_selectors=_texts(fields["ignore_selectors"]),
        furniture=_texts(fields["furniture"]),
        boilerplate=_texts(fields["boilerplate"]),
        parser=_text(fields.get("parser", "")),
        front_matter=fields.get("front_matter") is True,
    )


def _event(fields: dict[str, Any]) -> Event:
    parts = tuple(part for part in PARTS if part in _texts(fields["parts"]))
    _require(fields["change"] != Change.REQUESTED)
    return Event(
        Change(fields["change"]), parts, _moment(fields["time"]), _build_id(fields["build"])
    )


def _pages(rows: dict[str, Any], events: dict[object, Event]) -> dict[str, Record]:
    _require(len(rows) <= limits.SITE_URLS)
    earliest, latest = values.EARLIEST, values.LATEST
    # The rows are replaced in place and checked inline, since there may be a million.
    for path, (fingerprint, digest, lastmod, number, inputs) in rows.items():
        if not (
            type(fingerprint) is type(digest) is type(inputs) is str
            and len(fingerprint) + len(digest) + len(inputs) <= _LONGEST_DIGEST
            and (lastmod is None or (type(lastmod) is int and earliest <= lastmod <= latest))
        ):
            raise ValueError
        event = None if number is None else events[number]
        rows[path] = Record(fingerprint, digest, lastmod, event, inputs)
    for path in [p for p in rows if len(p) > limits.URL_LENGTH or not urls.is_clean_path(p)]:
        del rows[path]  # It could lead outside the site.
    return rows


def _pending(
    groups: object,
    events: dict[object, Event],
    pages: dict[str, Record],
    removed: dict[str, Removal],
) -> Iterator[tuple[str, Pending]]:
    for group in _typed(groups, list):
        change = Pending(
            events[group["event"]],
            _moment(group["since"]),
            PendingState(group["standing"]),
            _typed(group["covers_earlier"], bool),
        )
        known = removed if change.event.change is Change.REMOVED else pages
        yield from ((path, change) for path in _typed(group["paths"], list) if path in known)
