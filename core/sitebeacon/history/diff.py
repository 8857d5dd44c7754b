"""Comparing a build with those before it. Pure."""

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence

from sitebeacon.content.facts import PARTS, differing_parts
from sitebeacon.manifest.model import HELD, Change, Event, Pending, PendingState, Record, Removal
from sitebeacon.pages.model import Page
from sitebeacon.selection.catalogue import Listed

REMOVALS_KEPT = 30 * 86400
UNSENT_REMOVALS_KEPT = 365 * 86400
_FEW_REMOVALS = 10


@dataclasses.dataclass(frozen=True)
class Baseline:
    """One account of what engines know. With a stale CDN or a rollback there are two."""

    pages: Mapping[str, Record] = dataclasses.field(default_factory=dict)
    removed: Mapping[str, Removal] = dataclasses.field(default_factory=dict)
    owed: Mapping[str, Pending] = dataclasses.field(default_factory=dict)
    presumed: Change | None = None
    """What every page is taken to have undergone, for want of fingerprints."""
    is_comparable: bool = True
    by_its_method: Callable[[Page], str] | None = None
    """Set when its fingerprints were made another way than today's."""

    def record_of(self, path: str) -> Record | None:
        """A page whose removal is still owed has, as far as engines know, never left."""
        if (record := self.pages.get(path)) is None and path in self.owed:
            if self.owed[path].standing is not PendingState.UNCONFIRMED and path in self.removed:
                return self.removed[path].record
        return record

    def differences(self, record: Record, listed: Listed) -> tuple[str, ...]:
        if record.digest == listed.facts.digest or not self.is_comparable:
            return ()
        parts = differing_parts(record.fingerprint, listed.facts.fingerprint)
        if parts and self.by_its_method:
            return differing_parts(record.fingerprint, self.by_its_method(listed.page))
        return parts


@dataclasses.dataclass
class Diff:
    """Every mapping is keyed by path."""

    pages: dict[str, Record] = dataclasses.field(default_factory=dict)
    removed: dict[str, Removal] = dataclasses.field(default_factory=dict)
    owed: dict[str, Pending] = dataclasses.field(default_factory=dict)
    changes: dict[str, Event] = dataclasses.field(default_factory=dict)
    """What this build saw. A removal is here once it is no longer held."""
    expired: int = 0
    """How many removals were given up unsent."""


@dataclasses.dataclass(frozen=True)
class Circumstances:
    build: str
    now: int
    logged_errors: bool = False
    allow_mass_removal: bool = False


def compare(
    listed: Mapping[str, Listed], baselines: Sequence[Baseline], circumstances: Circumstances
) -> Diff:
    """A change against any baseline counts. The newest baseline comes first."""
    comparison = _Comparison(baselines or [Baseline()], circumstances)
    for path, page in listed.items():
        comparison.keep(path, page)
    comparison.remove_the_rest()
    return comparison.diff


class _Comparison:
    def __init__(self, baselines: Sequence[Baseline], circumstances: Circumstances) -> None:
        self.diff = Diff()
        self._baselines = baselines
        self._circumstances = circumstances
        self._now = circumstances.now
        self._debts: dict[str, Pending] = {}
        for baseline in reversed(baselines):
            self._debts |= baseline.owed
        # Shared, since a million pages may have the same event and the same debt.
        self._event = functools.cache(
            lambda change, parts: Event(change, parts, self._now, circumstances.build)
        )
        self._debt = functools.cache(Pending)

    def keep(self, path: str, listed: Listed) -> None:
        change, parts, same = self._verdict(path, listed)
        declared = listed.page.declared.modified
        if declared is not None and declared > self._now:
            declared = None
        dates = [min(record.lastmod, self._now) for record in same if record.lastmod is not None]
        if not dates and change is Change.CHANGED:
            dates = [self._now]
        elif declared is not None:
            dates.append(declared)
        elif not dates and change is Change.ADDED and not same:
            dates = [self._now]

        debt = self._debts.get(path)
        if debt and debt.event.change is Change.REMOVED:
            debt = self._debt_under_removal(path, debt)
        event = next((record.event for record in same if record.event), None) if same else None
        if change:
            event = self.diff.changes[path] = self._event(change, parts)
            debt = self._debt(event, min(debt.since, self._now) if debt else self._now)
        if debt:
            self.diff.owed[path] = debt
        facts = listed.facts
        inputs = facts.inputs if facts.is_plain else ""
        self.diff.pages[path] = Record(
            facts.fingerprint, facts.digest, max(dates, default=None), event, inputs
        )

    def _verdict(
        self, path: str, listed: Listed
    ) -> tuple[Change | None, tuple[str, ...], list[Record]]:
        """The page's change, the parts that differ, and the records whose dates still hold."""
        change, parts = None, tuple[str, ...]()
        same: list[Record] = []
        is_newest_outdated = False
        for baseline in self._baselines:
            record = baseline.record_of(path)
            if record is None:
                change = Change.ADDED
            elif differing := baseline.differences(record, listed):
                change = change or Change.CHANGED
                parts = tuple(part for part in PARTS if part in parts + differing)
                is_newest_outdated = is_newest_outdated or not same
            else:
                change = change or baseline.presumed
                same.append(record)
        return change, parts if change is Change.CHANGED else (), [] if is_newest_outdated else same

    def _debt_under_removal(self, path: str, removal: Pending) -> Pending | None:
        """What a page that is back still owes: not its removal, but whatever came before."""
        for baseline in self._baselines:
            debt = baseline.owed.get(path)
            if debt and debt.event.change is not Change.REMOVED:
                return debt
            if debt and debt.covers_earlier and (event := baseline.removed[path].record.event):
                return Pending(event, removal.since)
        return None

    def remove_the_rest(self) -> None:
        diff, newest = self.diff, self._baselines[0]
        gone: dict[str, Record] = {}
        is_mass = False
        for baseline in reversed(self._baselines):
            missing = {p: record for p, record in baseline.pages.items() if p not in diff.pages}
            is_mass = is_mass or len(missing) > max(_FEW_REMOVALS, len(baseline.pages) / 2)
            is_mass = is_mass or (bool(missing) and not diff.pages)
            gone |= missing
            diff.removed |= {p: r for p, r in baseline.removed.items() if p not in diff.pages}

        for path, record in gone.items():
            if path in newest.removed and path in newest.owed:
                if newest.owed[path].standing not in HELD:
                    diff.changes[path] = newest.removed[path].event
                continue
            event, earlier = self._event(Change.REMOVED, ()), self._debts.get(path)
            standing = (
                PendingState.HELD_AS_MASS_REMOVAL if is_mass else PendingState.HELD_FOR_ERRORS
            )
            since = min(earlier.since, self._now) if earlier else self._now
            diff.removed[path] = Removal(record, event)
            self._debts[path] = self._debt(event, since, standing, earlier is not None)

        for path, removal in list(diff.removed.items()):
            debt = self._debts.get(path)
            if debt and debt.event.change is not Change.REMOVED:
                debt = None  # an older baseline's, settled by the removal that followed it
            if self._now - removal.event.time > (UNSENT_REMOVALS_KEPT if debt else REMOVALS_KEPT):
                del diff.removed[path]
                diff.expired += debt is not None
            elif debt and self._may_release(debt):
                # A new event, so that `submit --since` finds it at the time of its release.
                event = diff.changes[path] = self._event(Change.REMOVED, ())
                diff.removed[path] = removal._replace(event=event)
                diff.owed[path] = self._debt(
                    event, debt.since, PendingState.DUE, debt.covers_earlier
                )
            elif debt:
                diff.owed[path] = debt

    def _may_release(self, debt: Pending) -> bool:
        circumstances = self._circumstances
        if circumstances.allow_mass_removal:
            return debt.standing in HELD
        return debt.standing is PendingState.HELD_FOR_ERRORS and not circumstances.logged_errors
