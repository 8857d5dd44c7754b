"""Sending after the deploy, for `submit`, `publish` and `mkdocs gh-deploy`."""

import dataclasses

from msgspec.structs import replace

from sitebeacon._support.clock import Failure, TimeBudget
from sitebeacon.catalogue import rules
from sitebeacon.ci.environment import Verdict
from sitebeacon.errors import SettingsError
from sitebeacon.history.pending import Deploy
from sitebeacon.job import Job
from sitebeacon.live import fetching, live_pages
from sitebeacon.live.waiting import Awaited, builds_of_commit
from sitebeacon.manifest.model import Build, Manifest, Mode, Pending, RemovalKind, Veto
from sitebeacon.manifest.robots import Robots
from sitebeacon.report import display
from sitebeacon.report.model import Outcome, RunReport
from sitebeacon.send import plan
from sitebeacon.send.delivery import Delivery, declined
from sitebeacon.send.request import Request

_WAIT_ON_UNKNOWN_BRANCH = 180


@dataclasses.dataclass
class Submission:
    job: Job
    request: Request = dataclasses.field(default_factory=Request)
    built: Manifest | None = None
    """The manifest of a built folder. Without one, the run sends for whatever is live."""

    def __post_init__(self) -> None:
        job, request = self.job, self.request
        self._budget = TimeBudget(0 if request.dry_run else job.settings.wait_after_deploy)
        self._delivery = Delivery(job.site, {})
        self._live: Manifest | None = None
        self._is_vetoed = False
        self._own = self.built or self._last_local_build()
        self._awaited = Awaited(job.site, self._own.build if self._own else None, request.commit)

    def run(self) -> RunReport:
        job = self.job
        with job.log.owner_errors():
            if objection := self._objection():
                return self._report_objection(objection)
            self._require_key()
            try:
                self._submit()
            except KeyboardInterrupt:
                job.log.warn(self.advice())
                raise
        return self._report()

    def _last_local_build(self) -> Manifest | None:
        """Given only a URL, the build that this machine has just made is the one to wait for."""
        request = self.request
        if not request.is_routine or request.commit or request.dry_run:
            return None
        manifest = self.job.state.read_last_build()
        return manifest if manifest and manifest.build.delivery is Mode.AFTER_DEPLOY else None

    def _objection(self) -> str | None:
        """Give the reason why this job must not send, if there is one."""
        ci = self.job.ci
        if self.request.dry_run:
            return None
        if self.job.settings.submit == "never":
            return "submit is set to never"
        if ci is None or ci.is_production:
            return None
        return None if ci.is_other_branch and self._is_production_branch(ci) else ci.why

    def _is_production_branch(self, ci: Verdict) -> bool:
        """The build knew which branch is production, and this job may not."""
        job, asked = self.job, self.request.commit
        if self.built:
            return self.built.build.delivery is Mode.AFTER_DEPLOY
        served = Awaited(job.site).within(0)
        if served is None or served.build.veto:
            return False
        if (commit := asked or ci.commit) and builds_of_commit(served, commit):
            return True
        if not asked or served.build.branch is not None:
            return bool(asked) and served.build.branch == ci.branch
        # The manifest names no branch, so only this commit going live could show it.
        seconds = 0 if job.settings.production_branch else _WAIT_ON_UNKNOWN_BRANCH
        return self._awaited.within(min(seconds, self._budget.left), job.log.waiting) is not None

    def _live_build_left_to_this_job(self) -> Manifest | None:
        ci, built = self.job.ci, self.built
        if built and built.build.delivery is not Mode.AFTER_DEPLOY:
            return None
        preview_commit = ci.commit if ci and not ci.is_production else None
        commit = None if built else self.request.commit or preview_commit
        if not (built or commit or ci is None or ci.is_production):
            return None
        live = dataclasses.replace(self._awaited, commit=commit).within(0)
        return live if live and (built or live.build.delivery is Mode.AFTER_DEPLOY) else None

    def _report_objection(self, why: str) -> RunReport:
        """Declining is a failure if a live build counts on this run, since later ones will too."""
        job, built = self.job, self.built
        self._live = self._live_build_left_to_this_job()
        if self._live:
            manifest = built or self._live
            self._delivery = Delivery(job.site, self._backlog(manifest))
            if self._delivery.due:
                job.state.record_unsent(manifest.build, is_local=True)
                self._delivery.fail(why)
                return self._report()
        return declined(job.site, why, job.log)

    def _require_key(self) -> None:
        job = self.job
        if job.key_file is None:
            raise SettingsError(
                "There is no key. Set INDEXNOW_KEY, or pass --key, to the key that the site was "
                "built with."
            )
        refusal = plan.refuse_private_site(job.site, job.settings.endpoint)
        if refusal and not self.request.dry_run:
            raise SettingsError(
                f"{refusal}. Start `sitebeacon sandbox`, and pass it as --endpoint."
            )

    def _submit(self) -> None:
        job, request = self.job, self.request
        needs_live_manifest = self.built is None and (request.commit or not request.only)
        if needs_live_manifest and not self._wait_for_deploy():
            return
        manifest = None if request.only else self.built or self._live
        changes = request.select(job.site, manifest, self._backlog(manifest) if manifest else {})
        delivery = self._delivery = Delivery(job.site, changes, job.key_file)
        if manifest and (veto := manifest.build.veto) and delivery.due:
            if request.is_routine or veto == Veto.CLOSED_TO_CRAWLERS:
                self._is_vetoed = True
                delivery.fail(plan.VETOES[veto])
        if request.dry_run:
            delivery.settle(Outcome.PENDING, "this is a dry run")
            return
        if manifest:
            self._warn_about(manifest.build)
        if delivery.due and (self._live or not manifest or self._wait_for_deploy()):
            self._send(manifest)
        if not delivery.failure and (left := self._left()):
            delivery.fail(delivery.results[next(iter(left))].why)
        elif request.only and not (delivery.failure or delivery.statuses):
            delivery.fail("none of these URLs can be sent: see the warnings above")

    def _send(self, manifest: Manifest | None) -> None:
        job = self.job
        if manifest:
            job.state.record_attempt(manifest.build.id)
        if not (self.request.is_routine and manifest and manifest.host_robots is not None):
            self._obey_robots()
        if manifest and self.request.checks_pages:
            self._hold_back_pages_not_live(manifest)
        self._delivery.send(job.settings, job.state, self._budget, job.log.waiting)

    def _wait_for_deploy(self) -> bool:
        state, commit = self.job.state, self.request.commit
        # If the wait fails, the next build here must not take these builds for sent.
        awaited = (
            {self._own.build.id} if self._own else state.ci_builds(commit) if commit else set()
        )
        for build in () if self.request.dry_run else awaited - state.local_builds:
            state.record_attempt(build)
        found = self._awaited.wait(self._budget, self.job.log.waiting)
        if isinstance(found, Failure):
            remedy = ". Check that the site was deployed, or raise max_wait"
            self._delivery.fail(found.why + (remedy if found.is_temporary else ""))
            return False
        self._live = found
        return True

    def _backlog(self, manifest: Manifest) -> dict[str, Pending]:
        """Give what is pending for a build, and for any that it overtook before they were sent."""
        state, ci, own = self.job.state, self.job.ci, self._own
        asked = {manifest.build.id, *([own.build.id] if own else [])}
        if commit := self.request.commit or (ci and ci.commit):
            asked.update(builds_of_commit(manifest, commit))
        else:  # Nothing says which of this machine's builds the job is about.
            asked.update(state.ci_builds())
        changes = state.backlog(manifest, Deploy.LIVE, asked).pending
        if own and own.build.id != manifest.build.id:
            for path, change in state.backlog(own, Deploy.LIVE, asked).pending.items():
                if not change.is_held and (path in manifest.pages or path in manifest.removed):
                    changes.setdefault(path, change)
        return changes

    def _hold_back_pages_not_live(self, manifest: Manifest) -> None:
        due, removed = self._delivery.due, manifest.removed
        digests = {p: (manifest.pages.get(p) or removed[p].record).digest for p in due}
        pages = list(
            live_pages.LivePages(self.job.site, self._budget, gives_up=False).fetch(digests)
        )
        seen = [page for page in pages if page.problem != live_pages.PAST_THE_CAP]

        def is_live(page: live_pages.LivePage) -> bool:
            if page.path not in removed:
                return page.problem is None
            return page.problem is not None or removed[page.path].kind is RemovalKind.UNLISTED

        # The pages past the cap count as live only if all the others are.
        if behind := [page.path for page in seen if not is_live(page)]:
            unseen = [page.path for page in pages[len(seen) :]]
            self._delivery.fail("the live site does not show this change yet", behind + unseen)

    def _obey_robots(self) -> None:
        """A build applies robots.txt itself. This is for URLs that no build has checked."""
        delivery, text = self._delivery, fetching.fetch_robots(self.job.site, self._budget)
        if isinstance(text, str):
            robots = Robots(text)
            forbidden = [path for path in delivery.due if robots.forbids(delivery.url_of(path))]
            delivery.settle(Outcome.UNDELIVERABLE, rules.FORBIDDEN, forbidden)
        elif text.is_temporary:
            delivery.fail(text.why)

    def _warn_about(self, build: Build) -> None:
        ci, request, warn = self.job.ci, self.request, self.job.log.warn
        is_built_elsewhere = build.id not in self.job.state.local_builds
        if request.is_routine and build.delivery is not Mode.AFTER_DEPLOY:
            if is_built_elsewhere and self._delivery.due:
                warn(
                    "this site was not built with submit: after-deploy, so a build on another "
                    "machine will send the same URLs again. Add that setting to the build"
                )
        if self._live is None or request.commit or self._own:
            return
        if request.is_routine and ci and ci.commit and not builds_of_commit(self._live, ci.commit):
            warn(f"the live site is not at this job's commit. To wait, pass --commit {ci.commit}")
        if request.since is not None and build.time < request.since:
            warn("the live build is older than --since. If a deploy is under way, run this later")

    def _left(self) -> dict[str, Pending]:
        """Give what this run should have sent, and has not."""
        pending = self._delivery.still_pending()
        return {path: change for path, change in pending.items() if not change.is_held}

    def _report(self) -> RunReport:
        """Update report.json, keeping what the build itself found."""
        job, delivery, manifest = self.job, self._delivery, self.built or self._live
        build, replay = manifest.build if manifest else None, None
        stored = display.stored(job.state, job.site, build.id if build else None)
        findings = stored or RunReport(site=job.site)
        if build:
            findings = replace(findings, build=build.id, failures_in_a_row=build.failures)
        job.log.warn_all(delivery.warnings())
        if delivery.failure and not (self._is_vetoed or self.request.dry_run):
            replay = job.log.clean(self._replay())
            job.log.warn(self.advice())
        destinations = manifest.destinations if manifest else None
        report = delivery.report(
            replace(findings, replay=replay), job.log, destinations=destinations
        )
        if not self.request.dry_run and (delivery.changes or delivery.failure):
            display.save(report, job.state, job.log)
        return report

    def advice(self) -> str:
        is_live = self._live or self.request.only
        when = "to send what is pending" if is_live else "once the deploy is live"
        return f"{when}, run: {self._replay()}"

    def _replay(self) -> str:
        job, left = self.job, self._left() or (self._own.pending if self._own else {})
        return job.log.hide_key(self.request.as_command(job.site, job.settings, left.values()))
