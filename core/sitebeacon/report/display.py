"""Putting a finished report before the owner."""

from sitebeacon._support.messages import Log
from sitebeacon.indexnow.sender import HOLDS, Outcome
from sitebeacon.report import formats
from sitebeacon.report.model import Report


def show_report(report: Report, log: Log, *, in_step_summary: bool = True) -> None:
    """One line if all is well; a warning if a URL is stuck."""
    delivery = report.delivery
    results = set(delivery.results.values())
    is_stuck = any(
        fate.outcome is Outcome.UNDELIVERABLE or fate in HOLDS.values() for fate in results
    )
    if in_step_summary:
        formats.add_step_summary(report, log)
    log.result(report.summary(), is_warning=bool(delivery.failure) or is_stuck)
    lost = [
        path for path, fate in delivery.results.items() if fate.outcome is Outcome.UNDELIVERABLE
    ]
    for path in lost[:5]:
        log.warn(f"undeliverable: {delivery.url_of(path)}")
    log.flush()
