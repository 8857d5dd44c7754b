"""The one rule for whether a change still has to be sent. docs/architecture.md has the table."""

import dataclasses
import enum
from collections.abc import Collection, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from sitebeacon.manifest.model import Change, Event, Manifest, Mode, Pending, PendingState


class Deploy(enum.Enum):
    """What is known about the deploy of a build."""

    LIVE = enum.auto()
    """The live site has served its manifest."""
    ASSUMED = enum.auto()
    """Its pages are taken to be live, but `sitebeacon submit` may never have seen them so."""
    UNKNOWN = enum.auto()
    """It may have failed, or have been rolled back."""


@dataclasses.dataclass(frozen=True)
class Receipts:
    """What this machine knows about sending. Paths are grouped by the build that saw the change."""

    accepted: Mapping[str, Collection[str]] = dataclasses.field(default_factory=dict)
    unconfirmed: Mapping[str, Collection[str]] = dataclasses.field(default_factory=dict)
    responsible_for: Collection[str] = ()
    """The builds whose changes this machine sends, so that no receipt here means not sent."""
    replaced: Mapping[str, int] = dataclasses.field(default_factory=dict)
    """When each page changed in a deploy that built nothing, which no manifest can record."""


class Backlog(NamedTuple):
    """The changes that no engine is known to have accepted, by path."""

    pending: dict[str, Pending]
    """Whoever sends next must take these."""
    handed_over: dict[str, Pending]
    """These are left to `sitebeacon submit`, which may have run on another machine."""


def backlog_of(manifest: Manifest, deploy: Deploy, receipts: Receipts) -> Backlog:
    build = manifest.build
    is_left_to_submit = (
        build.delivery is Mode.AFTER_DEPLOY
        and deploy is Deploy.LIVE
        and build.id not in receipts.responsible_for
    )
    # A build sends before its deploy. If that deploy failed, the engine found the old pages.
    may_have_sent_in_vain = build.delivery is Mode.BUILD and deploy is Deploy.UNKNOWN

    def has_receipt(kind: Mapping[str, Collection[str]], path: str, event: Event) -> bool:
        is_void = may_have_sent_in_vain and event.build == build.id
        return not is_void and path in kind.get(event.build, ())

    backlog = Backlog({}, {})
    unlisted = _left_by_earlier_builds(manifest, receipts) | _replaced(manifest, receipts)
    for path, change in (unlisted | manifest.pending).items():
        if has_receipt(receipts.accepted, path, change.event):
            continue
        is_unconfirmed = has_receipt(receipts.unconfirmed, path, change.event)
        is_handed_over = is_left_to_submit and path in manifest.pending and not change.is_held
        group = backlog.handed_over if is_handed_over else backlog.pending
        group[path] = replace(change, state=PendingState.UNCONFIRMED) if is_unconfirmed else change
    return backlog


def _replaced(manifest: Manifest, receipts: Receipts) -> dict[str, Pending]:
    kinds = ((manifest.pages, Change.CHANGED), (manifest.removed, Change.REMOVED))
    return {
        path: Pending(Event(change, (), time, manifest.build.id), time)
        for path, time in receipts.replaced.items()
        for pages, change in kinds
        if path in pages
    }


def _left_by_earlier_builds(manifest: Manifest, receipts: Receipts) -> dict[str, Pending]:
    """Find the changes that a later build took for sent, although sending them is up to us."""
    builds = {
        build
        for handover in manifest.handovers
        if handover.build in receipts.responsible_for
        for build in handover.event_builds
    }
    events = manifest.events() if builds else ()
    return {
        path: Pending(event, event.time)
        for path, event in events
        if event and event.build in builds
    }
