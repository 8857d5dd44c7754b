"""The end of a build, once its files are written: sending, keeping the history, and reporting."""

import contextlib
import dataclasses

from sitebeacon._support.clock import TimeBudget
from sitebeacon.ci.policy import Plan
from sitebeacon.errors import SitebeaconError
from sitebeacon.history.baselines import History
from sitebeacon.indexnow.key import KeyFile
from sitebeacon.indexnow.sender import Delivery, Outcome
from sitebeacon.manifest.model import FILE_NAME, Manifest, Mode
from sitebeacon.output import site_files
from sitebeacon.pages.model import Site
from sitebeacon.report import advice, display, formats
from sitebeacon.report.model import BuildDetails, Report
from sitebeacon.run.job import Job
from sitebeacon.run.submit import Submission


@dataclasses.dataclass
class WrittenBuild:
    """Holds the lock on `state_dir` until `finish` or `abandon`."""

    job: Job
    site: Site
    plan: Plan
    manifest: Manifest
    history: History
    details: BuildDetails
    wait_left: float
    lock: contextlib.ExitStack

    def abandon(self, why: str) -> None:
        """The build has failed: send nothing and keep nothing."""
        self.lock.close()
        self.job.log.result(f"nothing sent: {why}", is_warning=False)

    def finish(self) -> Report:
        """The build has succeeded."""
        log, state = self.job.log, self.job.state
        with log.owner_errors(), self.lock:
            if self.history.problem and self.job.settings.on_error == "fail":
                raise SitebeaconError(
                    "The history could not be read, and on_error is fail. To deploy regardless, "
                    "build once with SITEBEACON_ON_ERROR=warn."
                )
            delivery = self._deliver()
            report = Report(self.site.url, self.manifest.build, delivery, self.details)
            advice.about_manifest(self.manifest, self.site.output, log)
            state.save(state.report, formats.as_json(report, log))
        display.show_report(report, log, in_step_summary=not self.plan.sends_after_push)
        return report

    def fail_if_undelivered(self, report: Report) -> None:
        if report.delivery.failure and self.job.settings.on_error == "fail":
            raise SitebeaconError("Sending failed, and on_error is fail. The URLs stay owed.")

    def after_push(self) -> None:
        log = self.job.log
        report = Submission(self.job, log.waiting, manifest=self.manifest).run()
        display.show_report(report, log)
        if report.replay:
            raise SitebeaconError("The site is deployed, but not all its changes were delivered.")

    def _deliver(self) -> Delivery:
        job, plan, manifest = self.job, self.plan, self.manifest
        delivery = Delivery(manifest.site, manifest.owed)
        delivery.set_aside(job.key_file)
        self._keep()  # before sending, in case the process dies there
        if plan.is_history:
            job.state.record_settings(job.settings.for_submit(self.site.output))
            job.state.prune(self.history.builds_in_use)
        if job.ci and not (plan.mode is Mode.NEVER and delivery.pending):  # or the summary has it
            job.log.info(f"submit: {self.details.decision}")

        failures = manifest.build.failures
        if plan.mode is Mode.NEVER or job.key_file is None:
            delivery.settle(Outcome.PENDING, plan.why)
        elif plan.sends_after_push:
            job.state.begin_sending(manifest.build.id)
            delivery.settle(Outcome.HANDED_OVER, "they are sent once the push is live")
        elif plan.mode is Mode.AFTER_DEPLOY:
            delivery.settle(Outcome.HANDED_OVER, "run `sitebeacon submit` after the deploy")
        elif delivery.pending:
            failures = 0 if self._send(delivery, job.key_file) else failures + 1

        owed = delivery.still_pending()
        if owed != manifest.owed or failures != manifest.build.failures:
            build = manifest.build._replace(failures=failures)
            self.manifest = dataclasses.replace(manifest, build=build, owed=owed)
            site_files.write_manifest(self.site, self.manifest)
            self._keep()
        return delivery

    def _send(self, delivery: Delivery, key_file: KeyFile) -> bool:
        settings, budget = self.job.settings, TimeBudget(self.wait_left)
        if settings.verify_key and (fault := key_file.live_fault(budget)):
            if fault.is_absence:  # no failure: failing the build would keep the key from going live
                why = (
                    f"the key file is not live yet ({fault.text}). Deploy, and the next build sends"
                )
                delivery.settle(Outcome.HELD, why)
            else:
                delivery.fail(f"the key cannot be checked: {fault.text}. Check the host")
            return False
        delivery.send(
            key_file,
            settings.endpoint,
            self.job.state,
            budget,
            is_key_checked=settings.verify_key,
        )
        return not delivery.failure

    def _keep(self) -> None:
        if self.plan.is_history:
            with (self.site.output / FILE_NAME).open("rb") as published:
                self.job.state.save(self.job.state.manifest, published)
