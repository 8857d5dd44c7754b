"""A report as JSON."""

import itertools
import json
from collections.abc import Iterator, Mapping

from sitebeacon._support.messages import Log
from sitebeacon.report import broken
from sitebeacon.report.model import Report

FORMAT = 1


def as_json(
    report: Report, log: Log, earlier: Mapping[str, object] | None = None
) -> Iterator[bytes]:
    """`earlier` is the same build's first report, for a run that has no findings of its own."""
    document: dict[str, object] = {
        "format": FORMAT,
        "site": report.site,
        "build": report.build and report.build.id,
        "summary": report.summary(),
        "failures_in_a_row": report.build.failures if report.build else 0,
        "replay": report.replay,
        "warnings": log.warnings,
    }
    if details := report.details:
        document |= {
            "counts": report.counts(),
            "history": details.history,
            "decision": details.decision,
            "left_out": [{"url": u, "reason": why} for u, why in sorted(details.left_out.items())],
            "problems": [problem._asdict() for problem in details.problems],
            **broken.as_json(details.breakage),
        }
    document |= {k: v for k, v in (earlier or {}).items() if k not in (*document, "urls")}
    yield log.hide_key(json.dumps(document, indent=1).removesuffix("\n}")).encode()
    # The one list that may be huge is streamed, a row to a line.
    rows, separator = report.rows(), "\n  "
    yield b',\n "urls": ['
    while piece := [json.dumps(row.as_json()) for row in itertools.islice(rows, 5000)]:
        yield log.hide_key(separator + ",\n  ".join(piece)).encode()
        separator = ",\n  "
    yield b"]\n}\n"
