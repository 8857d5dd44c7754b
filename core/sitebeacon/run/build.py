"""One build, from the pages that a generator wrote to the files that we add.

A generator knows that its build succeeded only after the last file is written. So this leaves
every change owed, and only the `WrittenBuild` that it gives can send or keep anything.
"""

import contextlib
import functools
import hashlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future

from sitebeacon import limits
from sitebeacon._support import clock, http
from sitebeacon._support.clock import TimeBudget
from sitebeacon._support.messages import Message
from sitebeacon.ci import environment, policy
from sitebeacon.ci.policy import Invocation, Plan
from sitebeacon.content import cache
from sitebeacon.content.facts import Facts
from sitebeacon.content.reader import Progress, Reader
from sitebeacon.errors import SitebeaconError
from sitebeacon.history import baselines, diff, live
from sitebeacon.history.baselines import History, HistoryLoader
from sitebeacon.history.live import LiveView
from sitebeacon.history.state import read_bytes
from sitebeacon.manifest.model import Build, Manifest, Mode
from sitebeacon.output import robots_txt, site_files
from sitebeacon.pages.model import Page, Site
from sitebeacon.report import advice
from sitebeacon.report.model import BuildDetails, Problem
from sitebeacon.run.finish import WrittenBuild
from sitebeacon.run.job import Job
from sitebeacon.selection.catalogue import Catalogue
from sitebeacon.selection.rules import Rules
from sitebeacon.settings import Settings

_OFFLINE_SECONDS = 3.0


class Pipeline:
    def __init__(
        self,
        site: Site,
        settings: Settings,
        invocation: Invocation,
        show: Callable[[Message], None],
    ) -> None:
        """Starts fetching the history, so create it before the generator does its work."""
        self.job = Job.start(site.url, settings, show)
        self._site = site
        self._now = clock.now()
        self._plan = policy.decide(site.url, settings, invocation, self.job.ci)
        self._may_be_offline = self.job.ci is None and self._plan.mode is Mode.NEVER
        self._live: Future[LiveView] | None = None
        if url := baselines.manifest_url(site.url, settings):
            wait = _OFFLINE_SECONDS if self._may_be_offline else settings.wait_in_build
            budget = TimeBudget(wait, hurried=self._may_be_offline)
            self._live = http.in_background(
                lambda: live.survey(site.url, url, settings.sitemap_file, budget)
            )

    def write(
        self,
        pages: Iterable[Page],
        *,
        logged_errors: bool = False,
        progress: Progress | None = None,
    ) -> WrittenBuild:
        with self.job.log.owner_errors(), contextlib.ExitStack() as lock:
            site, job, settings = self._site, self.job, self.job.settings
            catalogue, reader = self._read(pages, progress)
            lock.enter_context(job.state.locked())
            history, live_robots, wait_left = self._recall(reader, catalogue)
            is_closed = catalogue.is_closed_to_crawlers and self._plan.is_history
            plan = policy.CLOSED_TO_CRAWLERS if is_closed else self._plan

            build = self._identify(catalogue, history, plan)
            circumstances = diff.Circumstances(
                build.id, self._now, logged_errors, settings.allow_mass_removal
            )
            found = diff.compare(catalogue.listed, history.baselines, circumstances)
            advice.about_changes(found, history, catalogue, site.output, job.log)
            history.baselines.clear()  # on a large site, a third of the memory
            manifest = Manifest(
                site.url, build, reader.method, found.pages, found.removed, found.owed
            )
            problems = self._write_files(catalogue, manifest, live_robots)
            advice.about_settings(settings, job.key_file, catalogue, job.log)
            advice.about_pages(catalogue, problems, job.log)

            decision = f"{plan.mode}: {plan.why}"
            details = BuildDetails(
                len(found.pages),
                found.changes,
                history.source,
                decision,
                catalogue.left_out,
                problems,
            )
            return WrittenBuild(
                job, site, plan, manifest, history, details, wait_left, lock.pop_all()
            )

    def abandon(self, why: str) -> None:
        self.job.log.result(f"nothing sent: {why}", is_warning=False)

    def _read(self, pages: Iterable[Page], progress: Progress | None) -> tuple[Catalogue, Reader]:
        site, job, settings = self._site, self.job, self.job.settings
        is_own = functools.partial(site_files.is_own, site, settings, job.key_file)
        catalogue = Catalogue(site.url, Rules(site, settings, is_own))
        candidates = catalogue.screen(pages)
        if len(candidates) > limits.SITE_URLS:
            raise SitebeaconError(
                f"The site has over {limits.SITE_URLS:,} pages. Split it, or exclude some."
            )
        source = "body" if site.has_generator else "html"
        reader = Reader(site.url, site.output, candidates, source, settings)
        facts = reader.read(self._earlier_facts(reader.stamp), progress)
        job.state.save(job.state.cache, cache.encode(facts, reader.stamp))
        if (css := settings.content_selector) and not reader.selects_anything(css):
            job.log.warn(f"content_selector {css!r} matches on no page, so it has no effect")
        live_robots = self._live.result().robots if self._live else None
        robots = robots_txt.in_force(site, settings.sitemap_file, live_robots)
        catalogue.admit(candidates, facts, robots)
        return catalogue, reader

    def _earlier_facts(self, stamp: str) -> Iterator[Facts]:
        """From the cache; on a new machine, what the live manifest can tell."""
        if cached := cache.decode(read_bytes(self.job.state.cache), stamp):
            yield from cached
        elif self._live and (published := self._live.result().manifest):
            yield from published.plain_facts()

    def _recall(self, reader: Reader, catalogue: Catalogue) -> tuple[History, str | None, float]:
        """The history, the live robots.txt, and how much of max_wait is left for sending."""
        job, paths = self.job, catalogue.listed.keys()
        view, self._live = self._live.result() if self._live else None, None
        loader = HistoryLoader(
            job.site, job.settings, job.state, reader, job.log, self._may_be_offline
        )
        history = loader.from_live(view, paths) if view else loader.from_disk(paths)
        if not job.key_file and any(build.has_key for build in history.builds):
            # Expected where the key is a secret that only production builds are given.
            say = job.log.warn if self._plan.is_history else job.log.info
            say("this build has no key, so deploying it drops the key file. Set INDEXNOW_KEY")
        if view is None:
            return history, None, job.settings.wait_in_build
        return history, view.robots, view.wait_left

    def _identify(self, catalogue: Catalogue, history: History, plan: Plan) -> Build:
        job = self.job
        build = Build(
            id="",
            sequence=history.next_sequence,
            time=self._now,
            commit=(job.ci and job.ci.commit) or environment.checked_out_commit(),
            delivery=plan.mode,
            has_key=job.key_file is not None,
            ancestors=history.ancestors,
            failures=history.failures,
            veto=plan.why if plan.blocks_submit else None,
        )
        # Derived, not random, so that SOURCE_DATE_EPOCH makes the manifest reproducible.
        pages = "".join([path + facts.digest for path, (_, facts) in catalogue.listed.items()])
        return build._replace(id=hashlib.sha256(f"{build}{pages}".encode()).hexdigest()[:16])

    def _write_files(
        self, catalogue: Catalogue, manifest: Manifest, live_robots: str | None
    ) -> list[Problem]:
        site, job = self._site, self.job
        problems = [
            Problem(site.url + path, problem)
            for path, (page, facts) in catalogue.listed.items()
            if page.declared.problems or facts.problems
            for problem in (*page.declared.problems, *facts.problems)
        ]

        def complain(path: str, problem: str) -> None:
            problems.append(Problem(site.url + path, problem))

        if job.key_file:
            job.key_file.write(site.output)
        # The manifest before the sitemap: our sitemap without one reads as a faulty deploy.
        site_files.write_manifest(site, manifest)
        site_files.write_sitemaps(
            site, job.settings, catalogue, manifest.pages, self._now, live_robots, complain
        )
        return list(dict.fromkeys(problems))
