"""What a run found and did. The fields are those of report.json."""

import dataclasses
import enum
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct

from sitebeacon.history.model import ADOPTED
from sitebeacon.hosts.paste import Snippet
from sitebeacon.log import count
from sitebeacon.manifest.model import Change, Destination, Event, PendingState, RemovalKind
from sitebeacon.redirects.model import Broken

NOTHING_TO_SEND = "nothing to send"
WHOLE_REPORT = "report.json, in state_dir (by default .cache/sitebeacon)"
SHARED_EDIT = "the difference was taken for a change of theme, build date or program output"
_PLAIN_WORDS = {
    "owed": "pending",
    "not owed": "sent",
    "handed over": "waiting",
}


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
        Outcome.HELD,
        "the build logged errors, so the page may be missing by accident. Fix them and build again",
    ),
    PendingState.HELD_AS_MASS_REMOVAL: Result(
        Outcome.HELD,
        "over half the site went at once. If that is meant, build once with "
        "SITEBEACON_ALLOW_MASS_REMOVAL=true",
    ),
}


class Row(Struct, frozen=True, gc=False, omit_defaults=True):
    url: str
    change: str
    parts: tuple[str, ...]
    reason: str
    fate: str
    why: str
    removal: RemovalKind | None = None
    target: str | None = None
    is_earlier: bool = False
    """Whether the change was already pending before this run."""

    @classmethod
    def of(
        cls,
        url: str,
        event: Event,
        result: tuple[str, str],
        destination: Destination | None,
        *,
        is_earlier: bool = False,
    ) -> "Row":
        kind, target = destination or (None, None)
        return cls(url, event.change, event.parts, event.reason, *result, kind, target, is_earlier)

    @property
    def description(self) -> str:
        if self.removal is None:
            return self.reason
        return f"{self.reason} ({self.removal}{f' to {self.target}' if self.target else ''})"


class LeftOutRow(Struct, frozen=True, gc=False):
    url: str
    reason: str


class Problem(Struct, frozen=True):
    url: str
    problem: str


class RunReport(Struct, frozen=True, kw_only=True):
    """The content of report.json."""

    format: int = 1
    site: str
    build: str | None = None
    summary: str = ""
    """The line that the run logged. Its wording may change."""
    failure: str | None = None
    """What kept the run from sending, if that counts as a failure."""
    failures_in_a_row: int = 0
    replay: str | None = None
    """The command that sends what this run should have, and did not."""
    warnings: tuple[str, ...] = ()
    counts: dict[str, int] = {}
    history: str | None = None
    decision: str | None = None
    left_out: list[LeftOutRow] = []
    held_back: list[str] = []
    """The pages that differ only by an edit that was taken for the theme's."""
    problems: list[Problem] = []
    broken: list[Broken] = []
    still_broken: list[Broken] = []
    redirects_to_add: Snippet | None = None
    retired: str | None = None
    """The `retired` setting that would let the broken URLs go."""
    redirected: list[Broken] = []
    """The moved pages that got a redirect in this build."""
    redirects_to_keep: Snippet | None = None
    urls: list[Row] = []


@dataclasses.dataclass(frozen=True, kw_only=True, slots=True)
class Report:
    """What the Python API tells of a build. Every URL is absolute, and report.json has the rest."""

    summary: str
    """The line that the build logged. Its wording may change."""
    added: tuple[str, ...]
    changed: tuple[str, ...]
    removed: tuple[str, ...]
    sent: tuple[str, ...]
    """What an engine accepted, which includes anything that earlier builds left pending."""
    pending: tuple[str, ...]
    """What a later build, or `sitebeacon submit`, has still to send."""
    warnings: tuple[str, ...]


def in_short(report: RunReport) -> Report:
    def that_were(change: Change) -> tuple[str, ...]:
        return tuple(row.url for row in report.urls if row.change == change and not row.is_earlier)

    accepted, done = (Outcome.SENT, Outcome.UNCONFIRMED), (Outcome.SENT, Outcome.UNDELIVERABLE)
    return Report(
        summary=report.summary,
        added=that_were(Change.ADDED),
        changed=that_were(Change.CHANGED),
        removed=that_were(Change.REMOVED),
        sent=tuple(row.url for row in report.urls if row.fate in accepted),
        pending=tuple(row.url for row in report.urls if row.fate not in done),
        warnings=report.warnings,
    )


def counts_of(events: Iterable[Event], listed: int) -> dict[str, int]:
    seen = Counter(event.change for event in events)
    counts = {str(kind): seen[kind] for kind in (Change.ADDED, Change.CHANGED, Change.REMOVED)}
    counts["unchanged"] = listed - seen.total() + seen[Change.REMOVED]
    return counts | ({"unknown": seen[Change.UNKNOWN]} if seen[Change.UNKNOWN] else {})


def summarise(
    counts: Mapping[str, int], rows: list[Row], statuses: Iterable[int], why_not: str | None
) -> str:
    """Give the log's one line. `statuses` are the engine's answers to the batches that it took."""
    results = Counter((row.fate, row.why) for row in rows if row.fate != Outcome.SENT)
    clauses = [f"{number} {_in_summary(*result)}" for result, number in results.items()]
    if sent := [row for row in rows if row.fate == Outcome.SENT]:
        clause = f"{len(sent)} sent ({', '.join(map(str, sorted(set(statuses))))})"
        if earlier := sum(row.is_earlier for row in sent):
            share = "all" if earlier == len(sent) else earlier
            clause += f", {share} of them pending from an earlier build"
        clauses.insert(0, clause)
    elif not clauses:
        clauses.append(f"nothing sent: {why_not}" if why_not else NOTHING_TO_SEND)
    elif not any(fate in (Outcome.UNCONFIRMED, Outcome.HANDED_OVER) for fate, _ in results):
        clauses[0] = f"nothing sent, {clauses[0]}"
    tally = ", ".join(f"{number} {kind}" for kind, number in counts.items())
    return "; ".join(filter(None, (tally, *clauses)))


def _in_summary(fate: str, why: str) -> str:
    if (fate, why) in HOLDS.values():  # A warning gives the reason.
        return fate
    return why if fate == Outcome.HANDED_OVER else f"{in_plain_words(fate)}: {why}"


def about_held_back(report: RunReport) -> list[str]:
    pages = len(report.held_back)
    return [f"{count(pages, 'page')} held back: {SHARED_EDIT}"] if pages else []


def caveats(report: RunReport) -> list[str]:
    """Give what a build's counts leave unsaid."""
    is_blind = report.history == ADOPTED and report.counts.get("unchanged")
    return [*about_held_back(report), *(["edits were not looked for"] if is_blind else [])]


def in_plain_words(fate: str) -> str:
    """Put a `fate` of report.json, whose values cannot change, in the words of the manual."""
    return _PLAIN_WORDS.get(fate, fate)
