"""Putting a finished report before the owner."""

from sitebeacon._support.messages import Journal
from sitebeacon.indexnow.sender import HOLDS, Outcome
from sitebeacon.report import formats
from sitebeacon.report.model import Report


def tell(report: Report, journal: Journal, *, in_step_summary: bool = True) -> None:
    """One line if all is well; a warning if a URL is stuck."""
    delivery = report.delivery
    fates = set(delivery.fates.values())
    is_stuck = any(
        fate.outcome is Outcome.UNDELIVERABLE or fate in HOLDS.values() for fate in fates
    )
    if in_step_summary:
        formats.add_step_summary(report, journal)
    journal.conclude(report.summary(), is_warning=bool(delivery.failure) or is_stuck)
    lost = [path for path, fate in delivery.fates.items() if fate.outcome is Outcome.UNDELIVERABLE]
    for path in lost[:5]:
        journal.warn(f"undeliverable: {delivery.url_of(path)}")
    journal.flush()
