"""A dirty build over earlier output, which renders only some pages and leaves deleted ones."""

import dataclasses
from collections.abc import Iterable

from sitebeacon.pages.model import Page, Site
from sitebeacon.report import display
from sitebeacon.report.model import Report
from sitebeacon.run.job import Job


@dataclasses.dataclass(frozen=True)
class PartialBuild:
    job: Job
    site: Site

    def write(self, pages: Iterable[Page]) -> None:
        """`pages` is not the whole site, so only the key file can be written."""
        if self.job.key_file:
            self.job.key_file.write(self.site.output)

    def finish(self) -> Report:
        why = "this is a dirty build, so any manifest is left as it was"
        report = Report.declined(self.site.url, why)
        display.show_report(report, self.job.log, in_step_summary=False)
        return report
