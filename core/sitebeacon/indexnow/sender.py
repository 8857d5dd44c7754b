"""Sending what is owed, batch by batch, and keeping track of each URL's fate."""

import dataclasses
import enum
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sitebeacon import limits, urls
from sitebeacon._support.clock import TimeBudget
from sitebeacon.history.state import State
from sitebeacon.indexnow import protocol
from sitebeacon.indexnow.key import KeyFile
from sitebeacon.manifest.model import HELD, Change, Pending, PendingState


class Outcome(enum.StrEnum):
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
_ONLY_THAT_BATCH = (400, 422)


@dataclasses.dataclass
class Delivery:
    """Debts on their way. They are keyed by path; one outside the site, by its whole URL."""

    site: str
    owed: Mapping[str, Pending]
    results: dict[str, Result] = dataclasses.field(default_factory=dict)
    statuses: list[int] = dataclasses.field(default_factory=list)
    failure: str | None = None

    def url_of(self, path: str) -> str:
        return path if path.startswith(("http://", "https://")) else self.site + path

    def set_aside(self, key_file: KeyFile | None) -> None:
        """Set aside what must wait and what no engine would take."""
        is_all_covered = key_file is None or key_file.covers(self.site)
        for path, debt in self.owed.items():
            if debt.standing in HELD:
                self.results[path] = HOLDS[debt.standing]
            elif key_file and (":" in path or not is_all_covered):
                if not key_file.covers(url := self.url_of(path)):
                    is_foreign = urls.host(url) != urls.host(self.site)
                    where = "on another host" if is_foreign else f"outside {key_file.scope}"
                    why = f"the key cannot vouch for a URL {where}"
                    self.results[path] = Result(Outcome.UNDELIVERABLE, why)

    @property
    def pending(self) -> list[str]:
        return [path for path in self.owed if path not in self.results]

    def settle(self, outcome: Outcome, why: str, paths: Iterable[str] | None = None) -> None:
        """Give a fate to `paths`, or to all that have none."""
        self.results |= dict.fromkeys(
            self.pending if paths is None else paths, Result(outcome, why)
        )

    def fail(self, why: str, paths: Iterable[str] | None = None) -> None:
        self.failure = why
        self.settle(Outcome.PENDING, why, paths)

    def send(
        self,
        key_file: KeyFile,
        endpoint: str,
        state: State,
        budget: TimeBudget,
        *,
        is_key_checked: bool,
        by_get: bool = False,
    ) -> None:
        pending = self.pending
        for start in range(0, len(pending), limits.URLS_PER_REQUEST):
            batch = pending[start : start + limits.URLS_PER_REQUEST]
            addresses = list(map(self.url_of, batch))
            status, failure = protocol.submit(addresses, key_file, endpoint, budget, by_get=by_get)
            if status and not failure:
                self._accept(batch, status, state, is_confirmed=is_key_checked or status == 200)
                continue
            is_isolated = status in _ONLY_THAT_BATCH
            self.fail(str(failure), batch if is_isolated else None)
            if not is_isolated:
                return

    def _accept(self, batch: list[str], status: int, state: State, *, is_confirmed: bool) -> None:
        self.statuses.append(status)
        debts = {path: self.owed[path] for path in batch}
        doubtful = {
            path: debts.pop(path)
            for path in ([] if is_confirmed else batch)
            if debts[path].standing is not PendingState.UNCONFIRMED
            and debts[path].event.change is not Change.REQUESTED
        }
        state.add_receipts(debts, confirmed=True)
        state.add_receipts(doubtful, confirmed=False)
        self.settle(Outcome.SENT, f"the engine answered {status}", debts)
        self.settle(Outcome.UNCONFIRMED, f"{status}: {_UNCONFIRMED}", doubtful)

    def still_pending(self) -> dict[str, Pending]:
        left = {}
        for path, debt in self.owed.items():
            outcome = self.results[path].outcome if path in self.results else Outcome.PENDING
            if outcome is Outcome.UNCONFIRMED:
                left[path] = debt._replace(standing=PendingState.UNCONFIRMED)
            elif outcome not in (Outcome.SENT, Outcome.UNDELIVERABLE):
                left[path] = debt
        return left
