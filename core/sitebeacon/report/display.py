"""Putting a finished report before the owner."""

from sitebeacon._support.messages import Log
from sitebeacon.report import markdown
from sitebeacon.report.model import Report


def show_report(report: Report, log: Log, *, in_step_summary: bool = True) -> None:
    markdown.add_step_summary(report, log, only_broken=not in_step_summary)
    log.result(report.summary(), is_warning=bool(report.delivery.failure))
