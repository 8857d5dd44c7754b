"""What one build knows about a site. These fields are also those of the stored file.

The manifest is public, so it holds only what a visitor can already see. docs/manifest.md has the
rule. The bounds on each type apply when a manifest is read, since it may come from anywhere.
"""

import enum
from collections.abc import Iterator
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from sitebeacon import limits
from sitebeacon._support import values
from sitebeacon.content.facts import Facts, Method, Source
from sitebeacon.hosts.spelling import HostRecord

FILE_NAME = "sitebeacon.json"

BuildId = Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]
Count = Annotated[int, Meta(ge=0, le=2**53)]
Digest = Annotated[str, Meta(max_length=128)]
Moment = Annotated[int, Meta(ge=values.EARLIEST, le=values.LATEST)]
Text = Annotated[str, Meta(max_length=10_000)]


class Change(enum.StrEnum):
    ADDED = enum.auto()
    CHANGED = enum.auto()
    REMOVED = enum.auto()
    UNKNOWN = enum.auto()
    """The history could not be read, so the page may have changed."""
    REQUESTED = enum.auto()
    """The page was named on the command line. A manifest never stores this."""


class Mode(enum.StrEnum):
    """Who sends a build's changes: the build itself, `sitebeacon submit`, or a later build."""

    BUILD = "build"
    AFTER_DEPLOY = "after-deploy"
    NEVER = "never"


class Veto(enum.StrEnum):
    """Why not even `sitebeacon submit` may send for a build."""

    PREVIEW = "preview"
    CLOSED_TO_CRAWLERS = "closed-to-crawlers"
    OTHER_VERSION = "other-version"


class PendingState(enum.StrEnum):
    DUE = "due"
    UNCONFIRMED = "unconfirmed"
    """An engine took the URL once, with neither a 200 nor our own check of the key."""
    HELD_FOR_ERRORS = "held-errors"
    HELD_AS_MASS_REMOVAL = "held-mass"


class RemovalKind(enum.StrEnum):
    REDIRECTED = enum.auto()
    MOVED = enum.auto()
    """The same page is at another URL, and nothing redirects."""
    GONE = enum.auto()
    NOT_COMPARED = "not compared"
    """The page may have moved, but its live copy could not be compared with the new pages."""
    UNLISTED = enum.auto()
    """The URL is still served."""


class Why(enum.StrEnum):
    """Why a URL does not work."""

    MOVED = "moved"
    GONE = "gone"
    NOT_COMPARED = "not compared"
    REDIRECT_DROPPED = "redirect dropped"
    REDIRECT_TO_NOWHERE = "redirect to a missing page"
    REDIRECT_LOOP = "redirect loop"


class Destination(NamedTuple):
    """What became of a removed page."""

    kind: RemovalKind
    target: str | None = None
    """An absolute URL."""


class Event(Struct, frozen=True, gc=False):
    """A change to a page, and the build that saw it."""

    change: Change
    parts: Annotated[tuple[Digest, ...], Meta(max_length=20)]
    time: Moment
    build: BuildId

    @property
    def reason(self) -> str:
        if self.change is Change.UNKNOWN:
            return "history unknown"
        return f"{self.change}: {', '.join(self.parts)}" if self.parts else str(self.change)


class PageFields(Struct, frozen=True, gc=False, omit_defaults=True):
    fingerprint: Digest
    digest: Digest
    lastmod: Moment | None = None
    edges: Digest = ""
    source: Source | None = None
    inputs: Digest = ""
    """This is `Facts.inputs`, and is set only if the record can serve as the page's cache entry."""
    images: Annotated[tuple[Text, ...], Meta(max_length=limits.IMAGES_PER_PAGE)] = ()
    new_outputs: Count = 0
    """In how many consecutive builds a program has printed new numbers into the page."""


class Record(PageFields, frozen=True):
    """What the manifest says about one page."""

    event: Event | None = None
    """The page's latest change, or None if it has not changed since it was adopted."""


class Removal(Struct, frozen=True, gc=False):
    record: Record
    event: Event
    kind: RemovalKind | None = None
    target: str | None = None
    """The path of the listed page that it moved to or redirects to."""


class Redirect(Struct, frozen=True, gc=False, omit_defaults=True):
    """A redirect that starts or ends at a page which is or was listed."""

    target: Text | None = None
    """The path of a listed page, or a pattern of such paths. Any other target is not stored."""
    was_page: bool = False
    """Whether it starts at a page that was listed."""
    is_ours: bool = False
    """Whether sitebeacon writes it, for a page that moved."""


class Break(Struct, frozen=True, gc=False, omit_defaults=True):
    """A URL that stopped working."""

    why: Why
    time: Moment
    target: Text | None = None
    """The path of the listed page that it should lead to."""
    closest: Text | None = None
    """The path of the listed page that it resembles, though too little to count as moved."""


class Pending(Struct, frozen=True, gc=False):
    """A change that no engine is known to have accepted."""

    event: Event
    since: Moment
    state: PendingState = PendingState.DUE
    covers_earlier: bool = False
    """Whether this removal replaced a pending change, which returns if the page does."""

    @property
    def is_held(self) -> bool:
        return self.state in (PendingState.HELD_FOR_ERRORS, PendingState.HELD_AS_MASS_REMOVAL)


class Build(Struct, frozen=True):
    id: BuildId
    sequence: Count
    time: Moment
    commit: Text | None
    delivery: Mode
    has_key: bool
    ancestors: Annotated[tuple[BuildId, ...], Meta(max_length=1000)] = ()
    """The ids of the builds that this one was compared with, and theirs in turn."""
    failures: Count = 0
    """The number of builds in a row that could not send."""
    veto: Veto | None = None
    branch: Text | None = None
    """The branch that CI built, which tells a later job whether it is on that one."""

    def is_or_follows(self, other: "Build") -> bool:
        return other.id in (self.id, *self.ancestors)


class Handover(Struct, frozen=True):
    """An earlier live build whose changes were left to `sitebeacon submit`."""

    build: BuildId
    commit: Text | None
    time: Moment
    event_builds: tuple[BuildId, ...]
    """The ids of the builds that saw those changes."""


class RobotsRule(Struct, frozen=True):
    """What robots.txt says of the paths with a certain start, which is stored as a digest."""

    length: Count
    digest: Digest
    allows: bool


class SiteFields(Struct, frozen=True, kw_only=True):
    site: Text
    build: Build
    method: Method
    handovers: Annotated[tuple[Handover, ...], Meta(max_length=1000)] = ()
    host_robots: tuple[RobotsRule, ...] | None = None
    """The rules of the host's robots.txt when it was last read, or None if it never was."""
    has_own_robots: bool = False
    """Whether the site's sources had a robots.txt, which the next deploy replaces."""
    host: HostRecord = HostRecord()
    redirects: dict[str, Redirect] = {}
    broken: dict[str, Break] = {}
    stale: tuple[str, ...] = ()
    """The removed pages whose files an earlier build left in the output folder."""


class Manifest(SiteFields, frozen=True, kw_only=True):
    """The record of one build. Every mapping is keyed by a page's path."""

    pages: dict[str, Record]
    removed: dict[str, Removal]
    pending: dict[str, Pending]

    def known_facts(self) -> Iterator[Facts]:
        """Yield the facts of each page for which the manifest holds them all."""
        for page in self.pages.values():
            if page.inputs:
                yield Facts(
                    page.digest,
                    page.fingerprint,
                    page.inputs,
                    page.edges,
                    page.source,
                    images=page.images,
                )

    @property
    def destinations(self) -> dict[str, Destination]:
        return {
            path: Destination(each.kind, None if each.target is None else self.site + each.target)
            for path, each in self.removed.items()
            if each.kind
        }

    def events(self) -> Iterator[tuple[str, Event | None]]:
        """Yield the latest event of every page, whether listed or lately removed."""
        for pages in (self.pages, self.removed):
            yield from ((path, page.event) for path, page in pages.items())

    @property
    def builds_in_use(self) -> set[str]:
        """The ids of the builds whose receipts bear on this manifest."""
        builds = {self.build.id, *(change.event.build for change in self.pending.values())}
        return builds.union(*([each.build, *each.event_builds] for each in self.handovers))
