"""The outcome of a run, and its one-line summary."""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sitebeacon.indexnow.sender import Delivery, Outcome, Result
from sitebeacon.manifest.destinations import Destination
from sitebeacon.manifest.model import Build, Change, Event
from sitebeacon.removals.model import Breakage

_PLAIN_WORDS = {
    "owed": "pending",
    "not owed": "sent",
    "handed over": "waiting",
}


class Row(NamedTuple):
    url: str
    change: str
    parts: tuple[str, ...]
    reason: str
    fate: str
    why: str
    destination: Destination | None = None
    """What became of the page, if it was removed."""

    @property
    def description(self) -> str:
        if self.destination is None:
            return self.reason
        kind, target = self.destination
        return f"{self.reason} ({kind} to {target})" if target else f"{self.reason} ({kind})"

    def as_json(self) -> dict[str, object]:
        fields = self._asdict()
        if destination := fields.pop("destination"):
            fields["removal"] = destination.kind
            fields |= {"target": destination.target} if destination.target else {}
        return fields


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
    breakage: Breakage


@dataclasses.dataclass
class Report:
    site: str
    build: Build | None
    delivery: Delivery
    details: BuildDetails | None = None
    """This is None if the run built nothing."""
    replay: str | None = None
    """The command that sends what this run should have, and did not."""
    refusal: str | None = None
    destinations: Mapping[str, Destination] = dataclasses.field(default_factory=dict)
    """What became of each removed page, by path."""

    @classmethod
    def declined(cls, site: str, why: str) -> "Report":
        """Give the report of a run that sends nothing and has nothing pending."""
        return cls(site, None, Delivery(site, {}), refusal=why)

    @property
    def breakage(self) -> Breakage:
        return self.details.breakage if self.details else Breakage()

    def rows(self) -> Iterator[Row]:
        delivery = self.delivery
        for path, change in delivery.changes.items():
            event = change.event
            outcome, why = delivery.results[path]
            yield Row(
                delivery.url_of(path),
                event.change,
                event.parts,
                event.reason,
                outcome,
                why,
                self.destinations.get(path),
            )

    def counts(self) -> dict[str, int]:
        if self.details is None:
            return {}
        seen = Counter(event.change for event in self.details.changes.values())
        counts = {str(kind): seen[kind] for kind in (Change.ADDED, Change.CHANGED, Change.REMOVED)}
        counts["unchanged"] = self.details.listed - seen.total() + seen[Change.REMOVED]
        return counts | ({"unknown": seen[Change.UNKNOWN]} if seen[Change.UNKNOWN] else {})

    def summary(self) -> str:
        delivery = self.delivery
        results = Counter(delivery.results.values())
        outcomes = {result.outcome for result in results}
        clauses = [
            _clause(result, number)
            for result, number in results.items()
            if result.outcome is not Outcome.SENT
        ]
        if sent := self._sent_clause():
            clauses.insert(0, sent)
        elif not clauses:
            failure = delivery.failure or self.refusal
            clauses.append(f"nothing sent: {failure}" if failure else "nothing to send")
        elif not (delivery.statuses or Outcome.HANDED_OVER in outcomes):
            clauses[0] = f"nothing sent, {clauses[0]}"
        counts = ", ".join(f"{number} {kind}" for kind, number in self.counts().items())
        return "; ".join(filter(None, (counts, *clauses)))

    def _sent_clause(self) -> str | None:
        results = self.delivery.results
        sent = [path for path, result in results.items() if result.outcome is Outcome.SENT]
        if not sent:
            return None
        clause = f"{len(sent)} sent ({', '.join(map(str, sorted(set(self.delivery.statuses))))})"
        earlier = sum(path not in self.details.changes for path in sent) if self.details else 0
        if earlier:
            share = "all" if earlier == len(sent) else earlier
            clause += f", {share} of them pending from an earlier build"
        return clause


def _clause(result: Result, number: int) -> str:
    if result.outcome is Outcome.HANDED_OVER:
        return f"{number} {result.why}"
    return f"{number} {in_plain_words(result.outcome)}: {result.why}"


def in_plain_words(fate: str) -> str:
    """Put a `fate` of report.json, whose values cannot change, in the words of the manual."""
    return _PLAIN_WORDS.get(fate, fate)
