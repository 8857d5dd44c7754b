"""One build, from the pages that a generator wrote to the report.

A generator knows that its build succeeded only after the last file is written. So `write` puts
everything in the output folder, with every change still owed, and only `finish` sends or keeps
anything.
"""

import contextlib
import dataclasses
import functools
import hashlib
import os
from collections.abc import Callable, Iterable
from concurrent.futures import Future

from sitebeacon import clock, limits, net, urls
from sitebeacon.clock import Patience
from sitebeacon.content.reader import Progress, Reader
from sitebeacon.delivery import ci, policy
from sitebeacon.delivery.courier import Delivery, Outcome
from sitebeacon.delivery.policy import Occasion, Plan
from sitebeacon.errors import SitebeaconError
from sitebeacon.history import diff, live, previous
from sitebeacon.history.manifest import FILE_NAME, Build, Manifest, Mode
from sitebeacon.history.previous import Historian, History
from sitebeacon.history.state import State, read_bytes
from sitebeacon.journal import Journal, Message
from sitebeacon.key import KeyFile
from sitebeacon.output import robots_txt, site_files
from sitebeacon.pages.model import Page, Site
from sitebeacon.report import advice, formats, telling
from sitebeacon.report.model import Findings, Problem, Report
from sitebeacon.selection.catalogue import Catalogue
from sitebeacon.selection.robots import Robots
from sitebeacon.selection.rules import Rules
from sitebeacon.settings import Settings
from sitebeacon.submission import Submission

_OFFLINE_SECONDS = 3.0


@dataclasses.dataclass
class _Written:
    manifest: Manifest
    history: History
    findings: Findings


class Pipeline:
    def __init__(
        self, site: Site, settings: Settings, occasion: Occasion, show: Callable[[Message], None]
    ) -> None:
        """Starts fetching the history, so create it before the generator does its work."""
        self._site, self._settings = site, settings
        self.journal = Journal(settings.key, show)
        self._key_file = KeyFile.of(site.url, settings)
        self._now = clock.now()
        self._ci = ci.judge(os.environ, settings.production_branch)
        self.plan = policy.decide(site.url, settings, occasion, self._ci)
        self._state = State(settings.state_dir, site.url, self.journal)
        self._lock = contextlib.ExitStack()
        self._written: _Written | None = None
        self._may_be_offline = self._ci is None and self.plan.mode is Mode.NEVER
        self._wait_left = settings.wait_in_build
        self._live: Future[live.LiveView] | None = None
        if url := previous.manifest_url(site.url, settings):
            self._live = net.in_background(functools.partial(self._survey, url))

    def write(
        self,
        pages: Iterable[Page],
        *,
        logged_errors: bool = False,
        progress: Progress | None = None,
    ) -> None:
        site, settings = self._site, self._settings
        catalogue, reader = self._read(pages, progress)
        view = self._live.result() if self._live else None
        self._live = None
        self._lock.enter_context(self._state.locked())
        history = self._recall(view, reader, catalogue)
        live_robots, view = view.robots if view else None, None

        if catalogue.is_closed_to_crawlers:
            self.plan = Plan(
                Mode.NEVER, "robots.txt disallows the whole site", self.plan.is_history
            )
        build = self._identify(catalogue, history)
        circumstances = diff.Circumstances(
            build.id, self._now, logged_errors, settings.allow_mass_removal
        )
        found = diff.compare(catalogue.listed, history.baselines, circumstances)
        history.baselines.clear()
        manifest = Manifest(site.url, build, reader.method, found.pages, found.removed, found.owed)

        problems = [
            Problem(site.url + path, problem)
            for path, (page, facts) in catalogue.listed.items()
            if page.declared.problems or facts.problems
            for problem in (*page.declared.problems, *facts.problems)
        ]

        def complain(path: str, problem: str) -> None:
            problems.append(Problem(site.url + path, problem))

        # The manifest before the sitemap: our sitemap without one reads as a faulty deploy.
        if self._key_file:
            self._key_file.write(site.output)
        site_files.write_manifest(site, manifest)
        site_files.write_sitemaps(
            site, settings, catalogue, found.pages, self._now, live_robots, complain
        )

        advice.about_pages(catalogue, problems, self.journal)
        advice.about_removals(found, catalogue, site.output, self.journal)
        decision = f"{self.plan.mode}: {self.plan.why}"
        findings = Findings(
            len(found.pages), found.changes, history.source, decision, catalogue.left_out, problems
        )
        self._written = _Written(manifest, history, findings)

    def finish(self) -> Report:
        """The build has succeeded: send if that is the plan, keep the history, and report."""
        assert self._written, "write comes first"
        written = self._written
        with self._lock:
            if written.history.problem and self._settings.on_error == "fail":
                self.journal.flush()
                raise SitebeaconError(
                    "The history could not be read, and on_error is fail. To deploy regardless, "
                    "build once with SITEBEACON_ON_ERROR=warn."
                )
            delivery = self._deliver(written)
            report = Report(self._site.url, written.manifest.build, delivery, written.findings)
            site_files.warn_of_size(self._site, self.journal)
            advice.about_failures(written.manifest, self.journal)
            self._state.save(self._state.report, formats.as_json(report, self.journal))
        telling.tell(report, self.journal, in_step_summary=not self.plan.sends_after_push)
        return report

    def fail_if_undelivered(self, report: Report) -> None:
        if report.delivery.failure and self._settings.on_error == "fail":
            raise SitebeaconError("Sending failed, and on_error is fail. The URLs stay owed.")

    def abandon(self, why: str) -> None:
        """The build has failed: send nothing and keep nothing."""
        self._lock.close()
        self.journal.tell(f"nothing sent: {why}")
        self.journal.flush()

    def after_push(self, *, succeeded: bool) -> None:
        assert self._written, "write comes first"
        assert self._key_file, "no plan sends without a key"
        if not succeeded:
            self.abandon("the push failed")
            return
        manifest, journal = self._written.manifest, self.journal
        submission = Submission(
            manifest.site,
            self._settings,
            self._key_file,
            journal,
            journal.waiting,
            manifest=manifest,
        )
        report = submission.run()
        submission.keep(report)
        telling.tell(report, journal)
        if report.delivery.failure:
            raise SitebeaconError("The site is deployed, but its changes were not sent.")

    def _survey(self, url: str) -> live.LiveView:
        if self._may_be_offline:
            patience = Patience(_OFFLINE_SECONDS, hurried=True)
        else:
            patience = Patience(self._wait_left)
        view = live.survey(self._site.url, url, self._settings.sitemap_file, patience)
        self._wait_left = patience.left
        return view

    def _read(self, pages: Iterable[Page], progress: Progress | None) -> tuple[Catalogue, Reader]:
        site, settings = self._site, self._settings
        is_own = functools.partial(site_files.is_own, settings=settings, key_file=self._key_file)
        catalogue = Catalogue(site.url, Rules(site, settings, is_own))
        candidates = catalogue.screen(pages)
        if len(candidates) > limits.SITE_URLS:
            raise SitebeaconError(
                f"The site has over {limits.SITE_URLS:,} pages. Split it, or exclude some."
            )
        source = "body" if site.has_generator else "html"
        reader = Reader(site.url, site.output, candidates, source, settings)
        facts = reader.read(read_bytes(self._state.cache), progress)
        if cache := reader.as_cache(facts):
            self._state.save(self._state.cache, cache)
        if (css := settings.content_selector) and not reader.selects_anything(css):
            self.journal.warn(f"content_selector {css!r} matches on no page, so it has no effect")
        # Crawlers read robots.txt only at the root of a host.
        robots = robots_txt.read(site.output) if urls.is_host_root(site.url) else None
        catalogue.admit(candidates, facts, Robots(robots or ""))
        return catalogue, reader

    def _recall(self, view: live.LiveView | None, reader: Reader, catalogue: Catalogue) -> History:
        historian = Historian(
            self._site.url, self._settings, self._state, reader, self.journal, self._may_be_offline
        )
        paths = catalogue.listed.keys()
        history = historian.from_live(view, paths) if view else historian.from_disk(paths)
        if not self._key_file and any(build.has_key for build in history.builds):
            # Expected where the key is a secret that only production builds are given.
            say = self.journal.tell if self._ci and not self.plan.is_history else self.journal.warn
            say("this build has no key, so deploying it drops the key file. Set INDEXNOW_KEY")
        return history

    def _identify(self, catalogue: Catalogue, history: History) -> Build:
        build = Build(
            id="",
            sequence=history.next_sequence,
            time=self._now,
            commit=(self._ci and self._ci.commit) or ci.checked_out_commit(),
            delivery=self.plan.mode,
            has_key=self._key_file is not None,
            ancestors=history.ancestors,
            failures=history.failures,
        )
        # Derived, not random, so that SOURCE_DATE_EPOCH makes the manifest reproducible.
        pages = "".join([path + facts.digest for path, (_, facts) in catalogue.listed.items()])
        return build._replace(id=hashlib.sha256(f"{build}{pages}".encode()).hexdigest()[:16])

    def _deliver(self, written: _Written) -> Delivery:
        manifest, plan = written.manifest, self.plan
        delivery = Delivery(manifest.site, manifest.owed)
        delivery.sort_out(self._key_file)
        if plan.is_history:
            self._keep()  # before sending, in case the process dies there
            self._state.record_settings(self._settings.for_submit(self._site.output))
            self._state.prune(written.history.builds_in_use)
        failures = manifest.build.failures
        if plan.mode is Mode.NEVER:
            delivery.settle(Outcome.OWED, plan.why)
        elif plan.sends_after_push:
            self._state.begin_sending(manifest.build.id)
            delivery.settle(Outcome.HANDED_OVER, "they are sent once the push is live")
        elif plan.mode is Mode.AFTER_DEPLOY:
            delivery.settle(Outcome.HANDED_OVER, "run `sitebeacon submit` after the deploy")
        elif delivery.pending:
            self.journal.tell(f"this build sends: {plan.why}")
            failures = 0 if self._send(delivery) else failures + 1

        owed = delivery.still_owed()
        if owed != manifest.owed or failures != manifest.build.failures:
            build = manifest.build._replace(failures=failures)
            written.manifest = dataclasses.replace(manifest, build=build, owed=owed)
            site_files.write_manifest(self._site, written.manifest)
            if plan.is_history:
                self._keep()
        return delivery

    def _send(self, delivery: Delivery) -> bool:
        assert self._key_file, "no plan sends without a key"
        settings, patience = self._settings, Patience(self._wait_left)
        # Not a failure: failing the build would keep the key from ever being deployed.
        if settings.verify_key and (fault := self._key_file.live_fault(patience)):
            why = f"the key file is not live yet ({fault}); the first build after it is sends them"
            delivery.settle(Outcome.HELD, why)
            return False
        delivery.send(
            self._key_file,
            settings.endpoint,
            self._state,
            patience,
            is_key_checked=settings.verify_key,
        )
        return not delivery.failure

    def _keep(self) -> None:
        with (self._site.output / FILE_NAME).open("rb") as published:
            self._state.save(self._state.manifest, published)
