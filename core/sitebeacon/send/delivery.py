"""Sending pending changes in batches, and keeping the result for each URL."""

import dataclasses
import functools
import itertools
from collections.abc import Container, Iterable, Iterator, Mapping

from msgspec.structs import replace

from sitebeacon import limits, urls
from sitebeacon._support.clock import OnWait, TimeBudget
from sitebeacon.history.state import State
from sitebeacon.key import KeyFile, KeyNotLive
from sitebeacon.log import Log, count
from sitebeacon.manifest.model import Change, Destination, Pending, PendingState
from sitebeacon.report.model import (
    HOLDS,
    Outcome,
    Result,
    Row,
    RunReport,
    caveats,
    summarise,
)
from sitebeacon.send import protocol
from sitebeacon.settings import Settings

_SHOWN = 5
_UNCONFIRMED = "the engine has yet to check the key, and verify_key is off, so it is sent once more"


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
                    remedy = "" if is_foreign else ". Put the key file in a folder above the URL"
                    why = f"the key is not valid for a URL {where}{remedy}"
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
            answer = protocol.submit(
                self.site, addresses, key_file, settings.endpoint, budget, by_get=by_get
            )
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
            path
            for path, change in ({} if is_confirmed else changes).items()
            if change.state is not PendingState.UNCONFIRMED
            and change.event.change is not Change.REQUESTED
        }
        state.record_receipts(changes, unconfirmed=doubtful)
        self.settle(Outcome.SENT, f"the engine answered {status}", changes)
        self.settle(Outcome.UNCONFIRMED, f"{status}: {_UNCONFIRMED}", doubtful)

    def still_pending(self) -> dict[str, Pending]:
        left = {}
        for path, change in self.changes.items():
            outcome = self.results[path].outcome if path in self.results else Outcome.PENDING
            if outcome is Outcome.UNCONFIRMED:
                left[path] = replace(change, state=PendingState.UNCONFIRMED)
            elif outcome not in (Outcome.SENT, Outcome.UNDELIVERABLE):
                left[path] = change
        return left

    def warnings(self) -> Iterator[str]:
        results = self.results
        for hold in HOLDS.values():
            if held := sum(result == hold for result in results.values()):
                yield f"{count(held, 'removal')} held back and not sent: {hold.why}"
        lost = (path for path, result in results.items() if result.outcome is Outcome.UNDELIVERABLE)
        for path in itertools.islice(lost, _SHOWN):
            yield f"undeliverable: {self.url_of(path)}: {results[path].why}"

    def report(
        self,
        findings: RunReport,
        log: Log,
        *,
        destinations: Mapping[str, Destination] | None = None,
        new: Container[str] | None = None,
        refusal: str | None = None,
    ) -> RunReport:
        """Add the results to what a build found. A build passes the paths whose change is `new`."""
        clean = functools.cache(lambda result: (result.outcome, log.clean(result.why)))
        rows = [
            Row.of(
                self.url_of(path),
                change.event,
                clean(self.results[path]),
                destinations.get(path) if destinations else None,
                is_earlier=new is not None and path not in new,
            )
            for path, change in self.changes.items()
        ]
        counts = {} if new is None else findings.counts
        summary = summarise(counts, rows, self.statuses, self.failure or refusal)
        rest = [] if new is None else caveats(findings)
        return replace(
            findings,
            urls=rows,
            summary=log.clean("; ".join([summary, *rest])),
            failure=self.failure and log.clean(self.failure),
            warnings=tuple(log.warnings),
        )


def declined(site: str, why: str, log: Log, *, is_failure: bool = False) -> RunReport:
    """Give the report of a run that sends nothing and has nothing pending."""
    delivery = Delivery(site, {}, failure=why if is_failure else None)
    return delivery.report(RunReport(site=site), log, refusal=why)
