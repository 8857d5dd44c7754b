"""Comparing a build with those before it. Nothing here touches the disk or the network."""

import dataclasses
import functools
from collections.abc import Collection, Container, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from sitebeacon import limits
from sitebeacon._support.clock import DAY
from sitebeacon.catalogue.model import Listed
from sitebeacon.content.facts import PARTS, UNCOMPARED, Facts
from sitebeacon.history.baselines import Baseline
from sitebeacon.manifest.model import Change, Event, Pending, PendingState, Record, Removal

REMOVALS_KEPT = 30 * DAY
UNSENT_REMOVALS_KEPT = 365 * DAY
_FEW_REMOVALS = 10
_BYTES_PER_PAGE = 100


@dataclasses.dataclass(frozen=True)
class Changes:
    """The site's pages, and how they differ from before. Every mapping is keyed by path."""

    pages: dict[str, Record] = dataclasses.field(default_factory=dict)
    removed: dict[str, Removal] = dataclasses.field(default_factory=dict)
    pending: dict[str, Pending] = dataclasses.field(default_factory=dict)
    events: dict[str, Event] = dataclasses.field(default_factory=dict)
    """The changes that this build saw, and the held removals that it released."""
    first_seen: set[str] = dataclasses.field(default_factory=set)
    """The pages that no baseline has."""
    expired: set[str] = dataclasses.field(default_factory=set)
    """The removals that were given up unsent."""
    held_back: set[str] = dataclasses.field(default_factory=set)
    """The pages whose only difference was taken for the theme's or a program's."""


class NewBuild(NamedTuple):
    id: str
    now: int
    logged_errors: bool = False
    allow_mass_removal: bool = False
    moved: Container[str] = ()
    """The pages that moved or that the owner redirects, which did not go by accident."""
    cleared: Collection[str] = ()
    """The pages that were removed earlier, and whose stale files were served until now."""


class _Verdict(NamedTuple):
    change: Change | None
    parts: tuple[str, ...]
    same: list[Record]
    """The earlier records of the page's present content, whose dates therefore still hold."""
    outdated: list[Event | None]
    """The latest event of each record whose content differs."""

    def latest_event(self) -> Event | None:
        for record in self.same:
            if record.event:
                return record.event
        return None


def compare(
    listed: Mapping[str, Listed], baselines: Sequence[Baseline], build: NewBuild
) -> Changes:
    """A change against any baseline counts. The newest baseline comes first."""
    judged = [each.compared_with(listed, build.now) for each in baselines]
    found = _Comparison(judged, build, len(listed))
    for path, page in listed.items():
        found.keep(path, page)
    found.remove_the_rest()
    for each in judged:
        if not each.is_only_for_dates:
            found.diff.held_back.update(p for p in each.held_back if p not in found.diff.events)
    return found.diff


class _Comparison:
    def __init__(self, baselines: Sequence[Baseline], build: NewBuild, size: int) -> None:
        self.diff = Changes()
        self._baselines = [each for each in baselines if not each.is_only_for_dates] or [Baseline()]
        self._live = max(self._baselines, key=lambda each: each.is_deployed)
        self._for_dates = [each for each in baselines if each.is_only_for_dates]
        self._build = build
        self._now = build.now
        self._room_for_images = limits.MANIFEST_IMAGE_BYTES - _BYTES_PER_PAGE * size
        # These are cached so that a million pages with the same change share one object.
        self._event = functools.cache(
            lambda change, parts: Event(change, parts, self._now, build.id)
        )
        self._pending = functools.cache(Pending)
        self._inherited = self._inherit()

    def _inherit(self) -> dict[str, Pending]:
        """Gather the pending changes of all baselines.

        A receipt names the build that saw a change, and holds only if that build goes live. So this
        build takes over the changes of any build that may never have done so.
        """

        @functools.cache
        def taken_over(change: Pending) -> Pending:
            return replace(change, event=replace(change.event, build=self._build.id))

        inherited: dict[str, Pending] = {}
        for baseline in reversed(self._baselines):
            if baseline.is_deployed:
                inherited |= baseline.pending
        for baseline in reversed(self._baselines):
            for path, change in () if baseline.is_deployed else baseline.pending.items():
                if inherited.get(path) != change:
                    inherited[path] = taken_over(change)
        return inherited

    def keep(self, path: str, listed: Listed) -> None:
        verdict = _verdict(self._baselines, path)
        if verdict.change is Change.ADDED and not verdict.same:
            self.diff.first_seen.add(path)
        pending = self._inherited.get(path)
        if pending and pending.event.change is Change.REMOVED:
            pending = self._pending_before_removal(path, pending)
        if verdict.change:
            event = self.diff.events[path] = self._event(verdict.change, verdict.parts)
            pending = self._pending(event, min(pending.since, self._now) if pending else self._now)
        if pending:
            self.diff.pending[path] = pending
        facts = listed.facts
        is_cacheable = self._is_cacheable(facts)
        self.diff.pages[path] = Record(
            facts.fingerprint,
            facts.digest,
            self._lastmod(path, listed, verdict),
            edges=facts.edges,
            source=facts.source,
            inputs=facts.inputs if is_cacheable else "",
            images=tuple(facts.images) if is_cacheable else (),
            new_outputs=self._live.new_outputs.get(path, 0),
            event=pending.event if pending else verdict.latest_event(),
        )

    def _is_cacheable(self, facts: Facts) -> bool:
        """Whether a record can hold all the facts. A large site has less room for images."""
        if not facts.images:
            return facts.is_plain
        size = sum(len(link) + len('"",') for link in facts.images)
        if size > self._room_for_images or not facts._replace(images=()).is_plain:
            return False
        self._room_for_images -= size
        return True

    def _lastmod(self, path: str, listed: Listed, verdict: _Verdict) -> int | None:
        """Give None for a page that has yet to get a first date, which dates.py chooses."""
        dates = []
        for record in verdict.same or _verdict(self._for_dates, path).same:
            # After an upgrade, a manifest may hold new text with its old date. Ignore that date.
            if record.lastmod is not None and record.event not in verdict.outdated:
                dates.append(min(record.lastmod, self._now))
        if not dates:
            return self._now if verdict.change is Change.CHANGED else None
        declared = listed.page.declared.modified
        if declared is not None and declared <= self._now:
            dates.append(declared)
        return max(dates)

    def _pending_before_removal(self, path: str, removal: Pending) -> Pending | None:
        """Give what is pending for a page that is back: not its removal, but what preceded it."""
        for baseline in self._baselines:
            change = baseline.pending.get(path)
            if change and change.event.change is not Change.REMOVED:
                return change
            if change and change.covers_earlier and (event := baseline.removed[path].record.event):
                return Pending(replace(event, build=self._build.id), removal.since)
        return None

    def remove_the_rest(self) -> None:
        diff = self.diff
        gone: dict[str, Record] = {}
        is_mass = False
        for baseline in reversed(self._baselines):
            missing = {p: record for p, record in baseline.pages.items() if p not in diff.pages}
            lost = sum(path not in self._build.moved for path in missing)
            is_mass = is_mass or lost > max(_FEW_REMOVALS, len(baseline.pages) / 2)
            is_mass = is_mass or (bool(missing) and not diff.pages)
            gone |= missing
            diff.removed.update({p: r for p, r in baseline.removed.items() if p not in diff.pages})

        for path in self._build.cleared:
            removal = diff.removed.get(path)
            gone.setdefault(path, removal.record if removal else Record(UNCOMPARED, ""))

        hold = PendingState.HELD_AS_MASS_REMOVAL if is_mass else PendingState.HELD_FOR_ERRORS
        for path, record in gone.items():
            event = diff.events[path] = self._event(Change.REMOVED, ())
            diff.removed[path] = Removal(record, event)
            if (earlier := self._inherited.get(path)) is None:
                self._inherited[path] = self._pending(event, self._now, hold)
            else:
                is_released = earlier.event.change is Change.REMOVED and not earlier.is_held
                state = PendingState.DUE if is_released else hold
                since = min(earlier.since, self._now)
                covers_earlier = earlier.covers_earlier or earlier.event.change != Change.REMOVED
                self._inherited[path] = self._pending(event, since, state, covers_earlier)

        for path in list(diff.removed):
            self._carry_removal(path)

    def _carry_removal(self, path: str) -> None:
        diff, pending = self.diff, self._inherited.get(path)
        removal = diff.removed[path]
        if pending and pending.event.change is not Change.REMOVED:
            pending = None  # It is an older baseline's, and the removal that followed was sent.
        if self._now - removal.event.time > (UNSENT_REMOVALS_KEPT if pending else REMOVALS_KEPT):
            del diff.removed[path]
            diff.expired.update([path] if pending else [])
        elif pending:
            if self._may_release(path, pending):
                # The event is new, so that `submit --since` finds it at the time of its release.
                event = diff.events[path] = self._event(Change.REMOVED, ())
                state = PendingState.DUE
                pending = self._pending(event, pending.since, state, pending.covers_earlier)
            diff.removed[path] = replace(removal, event=pending.event)
            diff.pending[path] = pending

    def _may_release(self, path: str, removal: Pending) -> bool:
        if self._build.allow_mass_removal or path in self._build.moved:
            return removal.is_held
        return removal.state is PendingState.HELD_FOR_ERRORS and not self._build.logged_errors


def _verdict(baselines: Sequence[Baseline], path: str) -> _Verdict:
    change = None
    parts: tuple[str, ...] = ()
    same: list[Record] = []
    outdated: list[Event | None] = []
    is_newest_outdated = False
    for baseline in baselines:
        record = baseline.record_of(path)
        if record is None:
            change = Change.ADDED
        elif differing := baseline.verdicts.get(path):
            outdated.append(record.event)
            change = change or Change.CHANGED
            parts = tuple(part for part in PARTS if part in parts + differing)
            is_newest_outdated = is_newest_outdated or not same
        else:
            change = change or (Change.ADDED if path in baseline.respelled else None)
            change = change or (Change.UNKNOWN if path in baseline.doubtful else baseline.presumed)
            same.append(record)
    parts = parts if change is Change.CHANGED else ()
    return _Verdict(change, parts, [] if is_newest_outdated else same, outdated)
