"""What one build knows about a site. docs/manifest.md describes how it is stored."""

import dataclasses
import enum
from collections.abc import Iterator
from typing import NamedTuple

from sitebeacon.content.facts import Facts, Method

FILE_NAME = "sitebeacon.json"


class Change(enum.StrEnum):
    ADDED = enum.auto()
    CHANGED = enum.auto()
    REMOVED = enum.auto()
    UNKNOWN = enum.auto()
    """The history could not be read, so the page may have changed."""
    REQUESTED = enum.auto()
    """Named on the command line. Never stored."""


class Mode(enum.StrEnum):
    """Who sends what a build owes."""

    BUILD = "build"
    AFTER_DEPLOY = "after-deploy"
    NEVER = "never"


class PendingState(enum.StrEnum):
    DUE = "due"
    UNCONFIRMED = "unconfirmed"
    """An engine took it once, with neither a 200 nor our own check of the key."""
    HELD_FOR_ERRORS = "held-errors"
    HELD_AS_MASS_REMOVAL = "held-mass"


HELD = (PendingState.HELD_FOR_ERRORS, PendingState.HELD_AS_MASS_REMOVAL)


class Event(NamedTuple):
    """A change, and the build that saw it."""

    change: Change
    parts: tuple[str, ...]
    time: int
    build: str

    @property
    def reason(self) -> str:
        if self.change is Change.UNKNOWN:
            return "history unknown"
        return f"{self.change}: {', '.join(self.parts)}" if self.parts else str(self.change)


class Record(NamedTuple):
    fingerprint: str
    digest: str
    lastmod: int | None
    event: Event | None
    """The page's latest; None if it was adopted and has not changed since."""
    inputs: str = ""
    """Of a plain page's `Facts`, which this record then holds in full."""


class Removal(NamedTuple):
    record: Record
    event: Event


class Pending(NamedTuple):
    """A URL that an engine has yet to accept."""

    event: Event
    since: int
    standing: PendingState = PendingState.DUE
    covers_earlier: bool = False
    """A removal that overtook another debt, which is owed again if the page comes back."""


class Build(NamedTuple):
    id: str
    sequence: int
    time: int
    commit: str | None
    delivery: Mode
    has_key: bool
    ancestors: tuple[str, ...] = ()
    failures: int = 0
    """How many builds in a row could not deliver."""
    veto: str | None = None
    """Why not even `sitebeacon submit` is to send for this build."""


@dataclasses.dataclass(frozen=True, slots=True)
class Manifest:
    """Every mapping is keyed by path."""

    site: str
    build: Build
    method: Method
    pages: dict[str, Record]
    removed: dict[str, Removal]
    owed: dict[str, Pending]

    def plain_facts(self) -> Iterator[Facts]:
        records = (record for record in self.pages.values() if record.inputs)
        return (Facts(record.digest, record.fingerprint, record.inputs) for record in records)

    def events(self) -> Iterator[tuple[str, Event | None]]:
        """The latest event of every page, listed or lately removed."""
        for pages in (self.pages, self.removed):
            yield from ((path, page.event) for path, page in pages.items())
