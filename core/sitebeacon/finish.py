"""The end of a build, once its generator has succeeded: keeping it, sending and reporting."""

import dataclasses
from collections.abc import Collection, Container, Mapping

from msgspec.structs import replace

from sitebeacon._support import files
from sitebeacon._support.clock import TimeBudget
from sitebeacon.errors import SitebeaconError
from sitebeacon.job import Job
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import FILE_NAME, Destination, Manifest, Mode, Veto
from sitebeacon.output import site_files
from sitebeacon.pages.model import Site
from sitebeacon.report import advice, display
from sitebeacon.report.model import Outcome, RunReport
from sitebeacon.send import notes
from sitebeacon.send.delivery import Delivery, declined
from sitebeacon.send.notes import Note
from sitebeacon.send.plan import Plan


@dataclasses.dataclass(frozen=True)
class Written:
    """A build whose files are written, with every change still pending."""

    job: Job
    site: Site
    plan: Plan
    manifest: Manifest
    findings: RunReport
    _: dataclasses.KW_ONLY
    changed_paths: Container[str]
    destinations: Mapping[str, Destination]
    has_problem: bool
    """Whether the history could not be read, or the key is lost."""
    builds_in_use: Collection[str]
    wait_left: float


def finish(written: Written) -> RunReport:
    job, plan, log = written.job, written.plan, written.job.log
    if plan.veto is Veto.OTHER_VERSION:
        _leave_note(written)
        display.show(report := declined(job.site, plan.why, log), log, in_step_summary=False)
        return report
    _stop_if_asked(written)
    if plan.is_history:
        _keep(written)  # This comes before sending, in case the process dies there.
    delivery, failures = _deliver(written)
    manifest = _record(written, delivery, failures)
    log.warn_all(advice.about_failures(manifest))
    if not (plan.sends_after_push or (job.notes and plan.mode is Mode.AFTER_DEPLOY)):
        log.warn_all(delivery.warnings())  # Otherwise this run gives them when it sends.
    report = _report(written, delivery, manifest.build.failures)
    _leave_note(written)
    sends_later = plan.sends_after_push or (job.notes and delivery.changes)
    display.show(report, log, in_step_summary=not sends_later)
    return report


def after_push(written: Written) -> None:
    from sitebeacon.send.submit import Submission

    log = written.job.log
    report = Submission(written.job, built=written.manifest).run()
    if report.urls or report.failure:
        display.show(report, log)
    log.flush()
    if report.failure:
        raise SitebeaconError("The site is deployed, but not all its changes were sent: see above.")


def _stop_if_asked(written: Written) -> None:
    job = written.job
    if written.has_problem and job.settings.on_error == "fail":
        raise SitebeaconError(
            "The build stops for the warning above, since on_error is fail. To deploy "
            "regardless, build once with SITEBEACON_ON_ERROR=warn."
        )
    if written.findings.broken and job.settings.on_broken_url == "fail":
        # The report is still written, since it tells the owner what to mend.
        display.show(report_failure(written, "the build failed"), job.log)
        raise SitebeaconError(
            "The build stops for the broken URLs above, since on_broken_url is fail. To deploy "
            "regardless, build once with SITEBEACON_ON_BROKEN_URL=warn."
        )


def report_failure(written: Written, why: str) -> RunReport:
    """Save the report of a build that will not be deployed, so that `status` can say so."""
    delivery = Delivery(written.job.site, written.manifest.pending, written.job.key_file)
    delivery.settle(Outcome.PENDING, why)
    return _report(written, delivery, written.manifest.build.failures)


def _keep(written: Written) -> None:
    """Save the local copy. Its changes stay pending once sent, as the deploy may yet fail."""
    job, plan, output = written.job, written.plan, written.site.output
    if plan.mode is not Mode.BUILD or job.is_rehearsal_of_real_site:
        job.state.record_unsent(written.manifest.build, is_local=plan.is_local)
    with (output / FILE_NAME).open("rb") as manifest:
        job.state.save(job.state.last_build, files.pieces(manifest))
    job.state.record_build(job.settings.for_submit(output), in_use=written.builds_in_use)


def _deliver(written: Written) -> tuple[Delivery, int]:
    """Also give the number of builds in a row that have now failed to send."""
    job, plan, failures = written.job, written.plan, written.manifest.build.failures
    delivery = Delivery(job.site, written.manifest.pending, job.key_file)
    if plan.mode is Mode.NEVER:
        later = ". A production build will send them" if plan.veto is Veto.PREVIEW else ""
        delivery.settle(Outcome.PENDING, plan.why + later)
    elif plan.mode is Mode.AFTER_DEPLOY:
        how = "" if plan.sends_after_push or job.notes else f", with `sitebeacon submit {job.site}`"
        delivery.settle(Outcome.HANDED_OVER, f"to send once the deploy is live{how}")
    elif delivery.due:
        delivery.send(job.settings, job.state, TimeBudget(written.wait_left))
        failures = 0 if delivery.statuses and not delivery.failure else failures + 1
    return delivery, failures


def _record(written: Written, delivery: Delivery, failures: int) -> Manifest:
    """Write the result into the manifest that will be deployed."""
    state, before = written.job.state, written.manifest
    if written.job.is_rehearsal_of_real_site:
        return before
    counted = replace(before, build=replace(before.build, failures=failures))
    manifest = replace(counted, pending=delivery.still_pending())
    if counted.build != before.build and written.plan.is_history:
        state.save(state.last_build, codec.encode(counted))
    if counted.build != before.build or manifest.pending != before.pending:
        site_files.write_manifest(written.site, manifest)
    return manifest


def _report(written: Written, delivery: Delivery, failures: int) -> RunReport:
    job, findings = written.job, replace(written.findings, failures_in_a_row=failures)
    new, destinations = written.changed_paths, written.destinations
    report = delivery.report(findings, job.log, destinations=destinations, new=new)
    display.save(report, job.state, job.log)
    return report


def _leave_note(written: Written) -> None:
    job, plan = written.job, written.plan
    if job.notes:
        note = Note(
            site=written.site.published_at or job.site,
            stored_settings=notes.to_store(job.settings),
            is_build=True,
            new=(written.site.output / FILE_NAME).read_bytes(),
            why=plan.why,
            lacks_key=plan.lacks_key,
        )
        notes.leave(job.notes, note)
