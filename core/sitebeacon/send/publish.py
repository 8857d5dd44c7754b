"""`sitebeacon publish`: run the owner's build and deploy, wait until it is live, then send."""

import dataclasses
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sitebeacon._support import process
from sitebeacon.errors import SitebeaconError
from sitebeacon.job import NOTES_VARIABLE, Job
from sitebeacon.live.waiting import Awaited
from sitebeacon.log import Log, Show
from sitebeacon.manifest.model import Mode
from sitebeacon.report import display
from sitebeacon.report.model import NOTHING_TO_SEND, Outcome, RunReport
from sitebeacon.send import notes, replacement
from sitebeacon.send.delivery import Delivery
from sitebeacon.send.notes import Note
from sitebeacon.send.request import Request
from sitebeacon.send.submit import Submission

_SECONDS_AFTER_FAILURE = 90  # This is short, since it is the upload itself that fails most often.
_INTERRUPTED = (129, 130, 131, 143)  # A shell reports these for HUP, INT, QUIT and TERM.


@dataclasses.dataclass(frozen=True)
class Publication:
    show: Show
    max_wait: float | None = None

    def run(self, command: Sequence[str]) -> int:
        """Return the exit status: the command's own if it failed."""
        with tempfile.TemporaryDirectory(prefix="sitebeacon-") as folder:
            status = process.run(command, os.environ | {NOTES_VARIABLE: folder})
            left = notes.read(Path(folder))
        if status:
            self._after_failure([note for note in left if note.is_build], command[0], status)
            return status
        if not left:
            raise SitebeaconError(
                "The command built no site, so nothing was sent. It must run a build on this "
                "machine with the plugin of this release enabled, or run `sitebeacon build` or "
                "`sitebeacon mike`."
            )
        builds = sum(note.is_build for note in left)
        reports = [self._send(note, builds) for note in left]
        return int(any(report.failure for report in reports))

    def _send(self, note: Note, builds: int) -> RunReport:
        job, manifest = self._job(note), notes.manifest_in(note.new)
        if builds > 1:
            job.log.info(f"for {job.site}:")
            job.log.flush()
        with job.log.owner_errors():
            if not (note.is_build and manifest):
                report = replacement.send(job, note)
            elif manifest.build.delivery is Mode.AFTER_DEPLOY:
                report = Submission(job, built=manifest).run()
            else:
                delivery = Delivery(job.site, manifest.pending)
                if note.lacks_key:
                    delivery.fail(note.why)
                delivery.settle(Outcome.PENDING, note.why)
                report = delivery.report(RunReport(site=job.site), job.log, refusal=note.why)
        # A single build's own line has already said so if there is nothing to send.
        if builds == 1 and report.summary == NOTHING_TO_SEND:
            job.log.flush()
        else:
            display.show(report, job.log, in_step_summary=bool(report.urls or report.failure))
        return report

    def _after_failure(self, built: Sequence[Note], program: str, status: int) -> None:
        """The command may have failed after its upload, so send what can be seen to be live."""
        ending, has_sent = f"{program} ended with status {status}", False
        for note in built:
            job, manifest = self._job(note), notes.manifest_in(note.new)
            if not (manifest and manifest.pending and manifest.build.delivery is Mode.AFTER_DEPLOY):
                continue
            submission = Submission(job, Request(checks_pages=True), manifest)
            awaited = Awaited(job.site, manifest.build)
            seconds = min(job.settings.wait_after_deploy, _SECONDS_AFTER_FAILURE)
            if status not in _INTERRUPTED and awaited.within(seconds, job.log.waiting):
                job.log.info(f"{ending}, but the build is live")
                display.show(submission.run(), job.log)
                has_sent = True
            else:
                job.log.info(submission.advice())
                job.log.flush()
        if not has_sent:
            Log(None, self.show).result(f"nothing sent: {ending}", is_warning=True)

    def _job(self, note: Note) -> Job:
        settings = note.settings
        if self.max_wait is not None:
            settings = dataclasses.replace(settings, max_wait=self.max_wait)
        return Job.start(note.site, settings, self.show)
