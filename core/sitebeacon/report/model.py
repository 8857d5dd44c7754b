"""The outcome of a run, and its one-line summary."""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sitebeacon.indexnow.sender import Delivery, Outcome, Result
from sitebeacon.manifest.model import Build, Change, Event


class Row(NamedTuple):
    url: str
    change: str
    parts: tuple[str, ...]
    reason: str
    fate: str
    why: str


class Problem(NamedTuple):
    url: str
    problem: str


@dataclasses.dataclass
class BuildDetails:
    """What a build found out about the site."""

    listed: int
    changes: Mapping[str, Event]
    history: str
    decision: str
    left_out: Mapping[str, str]
    problems: list[Problem]


@dataclasses.dataclass
class Report:
    site: str
    build: Build | None
    delivery: Delivery
    details: BuildDetails | None = None
    """None when the run only sent."""
    replay: str | None = None
    """The command that sends what this run should have, and did not."""
    refusal: str | None = None

    def rows(self) -> Iterator[Row]:
        delivery = self.delivery
        for path, debt in delivery.owed.items():
            event = debt.event
            outcome, why = delivery.results[path]
            yield Row(delivery.url_of(path), event.change, event.parts, event.reason, outcome, why)

    def counts(self) -> dict[str, int]:
        if self.details is None:
            return {}
        seen = Counter(event.change for event in self.details.changes.values())
        counts = {str(kind): seen[kind] for kind in (Change.ADDED, Change.CHANGED, Change.REMOVED)}
        counts["unchanged"] = self.details.listed - seen.total() + seen[Change.REMOVED]
        return counts | ({"unknown": seen[Change.UNKNOWN]} if seen[Change.UNKNOWN] else {})

    def summary(self) -> str:
        results = Counter(self.delivery.results.values())
        sent = [fate for fate in results if fate.outcome is Outcome.SENT]
        number_sent = sum(results.pop(fate) for fate in sent)
        clauses = [_clause(fate, number) for fate, number in results.items()]
        if number_sent:
            statuses = ", ".join(map(str, sorted(set(self.delivery.statuses))))
            clauses.insert(0, f"{number_sent} sent ({statuses})")
        elif not clauses:
            failure = self.delivery.failure or self.refusal
            clauses.append(f"nothing sent: {failure}" if failure else "nothing to send")
        elif not self.delivery.statuses:
            clauses[0] = f"nothing sent, {clauses[0]}"
        counts = ", ".join(f"{number} {kind}" for kind, number in self.counts().items())
        return "; ".join(filter(None, (counts, *clauses)))


def _clause(fate: Result, number: int) -> str:
    return f"{number} {fate.outcome}: {fate.why}"
