"""Sending pending changes in batches, and keeping the result for each URL."""

import dataclasses
import enum
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sitebeacon import limits, urls
from sitebeacon._support.clock import OnWait, TimeBudget
from sitebeacon.history.state import State
from sitebeacon.indexnow import protocol
from sitebeacon.indexnow.key import KeyFile, KeyNotLive
from sitebeacon.manifest.model import Change, Pending, PendingState
from sitebeacon.settings import Settings


class Outcome(enum.StrEnum):
    """The values are those of `fate` in report.json."""

    SENT = "sent"
    UNCONFIRMED = "sent unconfirmed"
    PENDING = "owed"
    HELD = "held"
    HANDED_OVER = "handed over"
    UNDELIVERABLE = "undeliverable"


class Result(NamedTuple):
    outcome: Outcome
    why: str


HOLDS = {
    PendingState.HELD_FOR_ERRORS: Result(
        Outcome.HELD, "the build logged errors, so the page may be missing by accident"
    ),
    PendingState.HELD_AS_MASS_REMOVAL: Result(
        Outcome.HELD, "over half the site went at once; if that is meant, set allow_mass_removal"
    ),
}
_UNCONFIRMED = "the engine has not checked the key and neither have we, so it is sent once more"


@dataclasses.dataclass
class Delivery:
    """The changes of one run. They are keyed by path, or by URL if they lie outside the site."""

    site: str
    changes: Mapping[str, Pending]
    key_file: KeyFile | None = None
    results: dict[str, Result] = dataclasses.field(default_factory=dict)
    statuses: list[int] = dataclasses.field(default_factory=list)
    """The engine's answer to each batch that it accepted."""
    failure: str | None = None
    """What went wrong. A run has succeeded if, and only if, this is None."""

    def __post_init__(self) -> None:
        """Set aside the changes that must wait, and those that no engine would take."""
        key_file = self.key_file
        is_all_covered = key_file is None or key_file.covers(self.site)
        for path, change in self.changes.items():
            if change.is_held:
                self.results[path] = HOLDS[change.state]
            elif key_file and (":" in path or not is_all_covered):
                if not key_file.covers(url := self.url_of(path)):
                    is_foreign = urls.host(url) != urls.host(self.site)
                    where = "on another host" if is_foreign else f"outside {key_file.scope}"
                    why = f"the key is not valid for a URL {where}"
                    self.results[path] = Result(Outcome.UNDELIVERABLE, why)

    def url_of(self, path: str) -> str:
        return path if path.startswith(("http://", "https://")) else self.site + path

    @property
    def due(self) -> list[str]:
        """The paths that have no result yet."""
        return [path for path in self.changes if path not in self.results]

    def settle(self, outcome: Outcome, why: str, paths: Iterable[str] | None = None) -> None:
        """Give a result to `paths`, or to all that are due."""
        self.results |= dict.fromkeys(self.due if paths is None else paths, Result(outcome, why))

    def fail(self, why: str, paths: Iterable[str] | None = None) -> None:
        self.failure = why
        self.settle(Outcome.PENDING, why, paths)

    def send(
        self, settings: Settings, state: State, budget: TimeBudget, on_wait: OnWait | None = None
    ) -> None:
        """Check the key, then send what is due. With `on_wait`, wait for the key to go live."""
        key_file, due = self.key_file, self.due
        if key_file is None or not due:
            return
        failure = key_file.verify(budget, on_wait) if settings.verify_key else None
        if isinstance(failure, KeyNotLive) and on_wait is None:
            # This is no failure, since failing the build would keep the key from going live.
            self.settle(
                Outcome.HELD, f"{failure.why}. The first build after this deploy sends them"
            )
            return
        if failure:
            self.fail(failure.why)
            return
        by_get = len(due) == 1 and self.changes[due[0]].event.change is Change.REQUESTED
        for start in range(0, len(due), limits.URLS_PER_REQUEST):
            batch = due[start : start + limits.URLS_PER_REQUEST]
            addresses = list(map(self.url_of, batch))
            answer = protocol.submit(addresses, key_file, settings.endpoint, budget, by_get=by_get)
            if isinstance(answer, int):
                self._accept(
                    batch, answer, state, is_confirmed=settings.verify_key or answer == 200
                )
            elif answer.is_about_batch:
                self.fail(answer.why, batch)
            else:
                self.fail(answer.why)
                return

    def _accept(self, batch: list[str], status: int, state: State, *, is_confirmed: bool) -> None:
        self.statuses.append(status)
        changes = {path: self.changes[path] for path in batch}
        doubtful = {
            path: changes.pop(path)
            for path in ([] if is_confirmed else batch)
            if changes[path].state is not PendingState.UNCONFIRMED
            and changes[path].event.change is not Change.REQUESTED
        }
        state.add_receipts(changes, confirmed=True)
        state.add_receipts(doubtful, confirmed=False)
        self.settle(Outcome.SENT, f"the engine answered {status}", changes)
        self.settle(Outcome.UNCONFIRMED, f"{status}: {_UNCONFIRMED}", doubtful)

    def still_pending(self) -> dict[str, Pending]:
        left = {}
        for path, change in self.changes.items():
            outcome = self.results[path].outcome if path in self.results else Outcome.PENDING
            if outcome is Outcome.UNCONFIRMED:
                left[path] = change._replace(state=PendingState.UNCONFIRMED)
            elif outcome not in (Outcome.SENT, Outcome.UNDELIVERABLE):
                left[path] = change
        return left
