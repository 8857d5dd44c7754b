"""Sending after the deploy: the job of `sitebeacon submit`, and the end of `mkdocs gh-deploy`."""

import dataclasses
import shlex
from collections.abc import Sequence

from sitebeacon._support import clock, values
from sitebeacon._support.clock import TimeBudget
from sitebeacon.ci import policy
from sitebeacon.errors import SettingsError
from sitebeacon.history.state import read_json
from sitebeacon.indexnow.key import KeyFile
from sitebeacon.indexnow.sender import Delivery, Outcome
from sitebeacon.indexnow.waiting import NotLive, Waiting, Watch
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import HELD, Build, Change, Event, Manifest, Mode, Pending
from sitebeacon.report import formats
from sitebeacon.report.model import Report
from sitebeacon.run.job import Job
from sitebeacon.settings import Settings


@dataclasses.dataclass(frozen=True)
class Order:
    """What to send. By default, what the manifest owes."""

    commit: str | None = None
    since: int | None = None
    everything: bool = False
    only: Sequence[str] = ()
    dry_run: bool = False

    @property
    def is_routine(self) -> bool:
        return self.since is None and not self.everything and not self.only


@dataclasses.dataclass
class Submission:
    job: Job
    on_wait: Waiting
    order: Order = Order()
    manifest: Manifest | None = None
    """The build to send for; without one, it is fetched from the live site."""

    def __post_init__(self) -> None:
        self._budget = TimeBudget(0 if self.order.dry_run else self.job.settings.wait_after_deploy)
        self._watch = Watch(self.job.site, self._budget, self.on_wait)
        self._delivery = Delivery(self.job.site, {})
        self._awaited = self.manifest.build if self.manifest else self._last_local_build()
        self._is_live = False

    def run(self) -> Report:
        job = self.job
        built = self.manifest.build if self.manifest else None
        if not self.order.dry_run and (why := policy.refuse_to_submit(job.settings, job.ci, built)):
            return Report(job.site, built, self._delivery, refusal=why)
        with job.log.owner_errors():
            try:
                self._submit(self._key_file())
            except NotLive as state:
                self._delivery.fail(f"{state}. Check the deploy, or raise max_wait")
            except KeyboardInterrupt:
                job.log.warn(self._advice())
                raise
        report = Report(job.site, self.manifest.build if self.manifest else None, self._delivery)
        if not self.order.dry_run:
            report.replay = self._replay() if self._delivery.failure or self._left() else None
            if report.replay:
                job.log.warn(self._advice())
            self._keep(report)
        return report

    def _key_file(self) -> KeyFile:
        job = self.job
        if job.key_file is None:
            raise SettingsError(
                "There is no key, nor a single key file to read. Set INDEXNOW_KEY, or pass --key."
            )
        refusal = policy.refuse_private_site(job.site, job.settings.endpoint)
        if refusal and not self.order.dry_run:
            raise SettingsError(
                f"{refusal}. Start `sitebeacon sandbox`, and pass it as --endpoint."
            )
        return job.key_file

    def _last_local_build(self) -> Build | None:
        """Given only a URL, the build that this machine has just made is the one to wait for."""
        build = codec.build_in(self.job.state.manifest)
        is_meant = self.order.is_routine and not (self.order.commit or self.order.dry_run)
        return build if is_meant and build and build.delivery is Mode.AFTER_DEPLOY else None

    def _submit(self, key_file: KeyFile) -> None:
        job, order = self.job, self.order
        if self.manifest is None and (order.commit or not order.only):
            self._mark(self._awaited, is_unfinished=True)
            self.manifest = self._watch.for_manifest(self._awaited, order.commit)
            self._is_live = True
        build = self.manifest.build if self.manifest and not order.only else None
        delivery = self._delivery = Delivery(job.site, self._debts())
        delivery.set_aside(key_file)
        if order.dry_run:
            delivery.settle(Outcome.PENDING, "this is a dry run")
            return
        if build and build.veto and order.is_routine:
            delivery.settle(Outcome.HELD, build.veto)
            return
        if build:
            self._warn_about(build)
        if delivery.pending:
            self._mark(build, is_unfinished=True)
            if build and not self._is_live:
                self._watch.for_manifest(build)
                self._is_live = True
            if job.settings.verify_key:
                self._watch.for_key(key_file)
            delivery.send(
                key_file,
                job.settings.endpoint,
                job.state,
                self._budget,
                is_key_checked=job.settings.verify_key,
                by_get=len(order.only) == 1,
            )
        if not self._left():
            self._mark(build, is_unfinished=False)

    def _mark(self, build: Build | None, *, is_unfinished: bool) -> None:
        if build:
            state = self.job.state
            (state.begin_sending if is_unfinished else state.end_sending)(build.id)

    def _warn_about(self, build: Build) -> None:
        ci, order, warn = self.job.ci, self.order, self.job.log.warn
        if ci and order.is_routine and build.delivery is not Mode.AFTER_DEPLOY:
            warn(
                "this site was not built with submit: after-deploy, so a build on another machine "
                "will send the same URLs again. Change that setting"
            )
        is_unawaited = self._is_live and not (order.commit or self._awaited)
        if is_unawaited and order.is_routine and ci and ci.commit not in (None, build.commit):
            warn("the live site is not at this job's commit. To wait for it, pass --commit")
        if is_unawaited and order.since is not None and build.time < order.since:
            warn(
                "the live build is older than --since. If a deploy is under way, run this after it"
            )

    def _debts(self) -> dict[str, Pending]:
        order, manifest, now = self.order, self.manifest, clock.now()
        requested = Pending(Event(Change.REQUESTED, (), now, ""), now)
        if order.only or manifest is None:
            return {url.removeprefix(self.job.site): requested for url in order.only}
        debts = self.job.state.outstanding(manifest.owed)
        if order.everything:
            debts = dict.fromkeys(manifest.pages, requested) | debts
        if order.since is not None:
            for path, event in manifest.events():
                if event and event.time >= order.since:
                    debts.setdefault(path, Pending(event, event.time))
        return debts

    def _left(self) -> list[Pending]:
        """What this run should have delivered, and has not."""
        results = self._delivery.results
        return [
            debt
            for path, debt in self._delivery.still_pending().items()
            if debt.standing not in HELD
            and (path not in results or results[path].outcome is not Outcome.HELD)
        ]

    def _keep(self, report: Report) -> None:
        """Update report.json, keeping what the build itself found."""
        state = self.job.state
        if report.delivery.owed or report.delivery.failure:
            earlier = read_json(state.report)
            is_same_build = report.build and earlier.get("build") == report.build.id
            content = formats.as_json(report, self.job.log, earlier if is_same_build else None)
            state.save(state.report, content)

    def _advice(self) -> str:
        when = (
            "to send what is owed"
            if self._is_live or self.order.only
            else "once the deploy is live"
        )
        return f"{when}, run: {self._replay()}"

    def _replay(self) -> str:
        """A command that still works once later builds have taken these URLs for delivered."""
        order, settings = self.order, self.job.settings
        words = ["sitebeacon", "submit", self.job.site]
        if order.only:
            words += [word for url in order.only for word in ("--url", url)]
        else:
            starts = [min(debt.since, debt.event.time) for debt in self._left()]
            guess = clock.now() - 86400  # without the manifest, the age of its debts is unknown
            since = min(starts, default=order.since or guess)
            words += ["--since", values.w3c(since), *(["--all"] if order.everything else [])]
        if settings.endpoint != Settings.endpoint:
            words += ["--endpoint", settings.endpoint]
        if settings.key_location:
            words += ["--key-location", self.job.log.hide_key(settings.key_location)]
        if not settings.verify_key:
            words.append("--no-verify-key")
        return shlex.join(words)
