"""One build, from the pages that a generator wrote to the files that we add.

A generator knows that its build succeeded only after the last file is written. So this leaves
every change pending, and only the `WrittenBuild` that it returns can send or keep anything.
"""

import contextlib
import functools
import hashlib
from collections.abc import Callable, Collection, Iterator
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
from sitebeacon.history import baselines, diff, generator_sitemap, live
from sitebeacon.history.baselines import History
from sitebeacon.history.generator_sitemap import GeneratorSitemap
from sitebeacon.history.live import LiveView
from sitebeacon.history.live_pages import LivePages
from sitebeacon.history.method_change import MethodChange
from sitebeacon.history.sources import SourceFinder, Sources, manifest_url
from sitebeacon.history.state import read_bytes
from sitebeacon.hosts.rules import HostRules
from sitebeacon.manifest.model import Build, Manifest, Mode
from sitebeacon.output import robots_txt, site_files
from sitebeacon.output.robots_txt import HostRobots
from sitebeacon.pages.model import Page, Site
from sitebeacon.removals import live_site
from sitebeacon.removals.assess import Assessment, Removals
from sitebeacon.removals.pairing import Pairing
from sitebeacon.report import advice, broken
from sitebeacon.report.model import BuildDetails, Problem
from sitebeacon.run import dating, notes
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
        """This starts fetching the history, so create it before the generator does its work."""
        self.job = job = Job.start(site.url, settings, show)
        self._site = site
        self._now = clock.now()
        is_publishing = notes.folder() is not None
        self._plan = policy.decide(
            site.url, settings, invocation, job.ci, is_publishing=is_publishing
        )
        self._will_be_deployed = self._plan.is_history and bool(
            job.ci or is_publishing or invocation.pushes_afterwards
        )
        self._may_be_offline = job.ci is None and self._plan.mode is Mode.NEVER
        self._wait_left = settings.wait_in_build
        self._survey: Future[LiveView] | None = None
        if url := manifest_url(site.url, settings):
            wait = _OFFLINE_SECONDS if self._may_be_offline else settings.wait_in_build
            budget = TimeBudget(wait, retries=not self._may_be_offline)
            self._survey = http.in_background(
                lambda: live.survey(site.url, url, settings.sitemap_file, budget)
            )

    def write(
        self,
        pages: Collection[Page],
        *,
        logged_errors: bool = False,
        progress: Progress | None = None,
        workers: int = 1,
    ) -> WrittenBuild:
        site, job, settings = self._site, self.job, self.job.settings
        with job.log.owner_errors(), contextlib.ExitStack() as lock:
            is_own = functools.partial(site_files.is_own, site, settings, job.key_file)
            catalogue = Catalogue(site.url, Rules(site, settings, is_own))
            candidates = catalogue.screen(pages)
            reader, facts = self._read(candidates, progress, workers)

            lock.enter_context(job.state.locked())
            sources, host_robots = self._find_history()
            robots = robots_txt.in_force(site, settings.sitemap_file, host_robots)
            catalogue.admit(candidates, facts, robots)
            replaced = generator_sitemap.apply(site, settings, catalogue, pages, job.log.warn)
            host = HostRules.read(site.url, site.output)
            catalogue.leave_out(host.refusals(catalogue.listed))
            plan = self._final_plan(catalogue, host_robots)
            if plan.is_history and (plan.mode is Mode.NEVER or self._is_local):
                sources.keep_apart(job.state)
            reveals_key = functools.partial(site_files.reveals_key, site, settings)
            history = baselines.assemble(sources, job.state, reader, catalogue, reveals_key)
            budget = TimeBudget(self._wait_left)
            live_pages = None if self._may_be_offline else LivePages(site.url, budget)
            change = MethodChange(site, settings, reader, catalogue.listed, live_pages, job.log)
            history.baselines = change.resolve(history.baselines, sources.overwritten)

            build = self._identify(catalogue, history, plan)
            circumstances = diff.Circumstances(
                build.id, self._now, logged_errors, settings.allow_mass_removal
            )
            found = diff.compare(catalogue.listed, history.baselines, circumstances)
            dating.add_first_dates(found, site, settings, catalogue, replaced, sources, self._now)
            pairing = Pairing(catalogue, site.output, reader, live_pages if sources.live else None)
            removals = self._assess_removals(catalogue, host, sources, pairing, found)
            advice.about_changes(found, history, catalogue, site.output, job.log)
            # On a large site, the earlier builds take a third of the memory.
            del sources
            history.baselines.clear()

            manifest = Manifest(
                site.url,
                build,
                reader.method,
                found.pages,
                found.removed,
                found.pending,
                handovers=history.recent_handovers,
                host_robots=host_robots.rules,
                branch=job.ci.branch if job.ci else None,
                destinations=removals.public_destinations,
                redirects=removals.public_redirects,
            )
            problems = self._write_files(catalogue, manifest, host_robots, replaced)
            advice.about_settings(settings, job.key_file, catalogue, job.log)
            advice.about_coverage(catalogue, found, history, job.log)
            advice.about_pages(catalogue, problems, job.log)
            if not job.key_file and self._will_be_deployed:
                advice.about_missing_key(history, job.log)

            details = BuildDetails(
                listed=len(found.pages),
                changes=found.changes,
                history=history.source,
                decision=f"{plan.mode}: {plan.why}",
                left_out=catalogue.left_out,
                problems=problems,
                breakage=removals.breakage,
            )
            return WrittenBuild(
                job,
                site,
                plan,
                manifest,
                history,
                details,
                destinations=removals.destinations,
                is_local=self._is_local,
                wait_left=budget.left,
                lock=lock.pop_all(),
            )

    def abandon(self, why: str) -> None:
        self.job.log.result(f"nothing sent: {why}", is_warning=False)

    @property
    def _is_local(self) -> bool:
        """Whether only this machine could send for the build after its deploy."""
        return self.job.ci is None or notes.folder() is not None

    def _read(
        self, pages: list[Page], progress: Progress | None, workers: int
    ) -> tuple[Reader, list[Facts]]:
        site, job, settings = self._site, self.job, self.job.settings
        if len(pages) > limits.SITE_URLS:
            raise SitebeaconError(
                f"The site has over {limits.SITE_URLS:,} pages. Split it, or exclude some."
            )
        source = "body" if site.has_generator else "html"
        reader = Reader(site.url, site.output, pages, source, settings)
        facts = reader.read(self._earlier_facts(reader.stamp), progress, workers)
        job.state.save(job.state.cache, cache.encode(facts, reader.stamp))
        if (css := settings.content_selector) and not reader.selects_anything(css):
            job.log.warn(f"content_selector {css!r} matches on no page, so it has no effect")
        return reader, facts

    def _earlier_facts(self, stamp: str) -> Iterator[Facts]:
        """Yield facts from the cache or, on a new machine, from the live manifest."""
        if cached := cache.decode(read_bytes(self.job.state.cache), stamp):
            yield from cached
        elif self._survey and isinstance(published := self._survey.result().manifest, Manifest):
            yield from published.plain_facts()

    def _find_history(self) -> tuple[Sources, HostRobots]:
        job = self.job
        view, self._survey = self._survey.result() if self._survey else None, None
        finder = SourceFinder(job.site, job.settings, job.state, job.log, self._may_be_offline)
        sources = finder.find(view)
        self._now = clock.now(not_before=sources.latest_time)

        fetched: str | http.Unknown | None = None
        if view:
            fetched, self._wait_left = view.robots, view.wait_left
        elif robots_txt.depends_on_host(self._site):
            fetched = live.fetch_robots(job.site, TimeBudget(_OFFLINE_SECONDS, retries=False))
        if isinstance(fetched, str):
            return sources, HostRobots.from_live(fetched)
        # An owner who keeps the history on disk has chosen not to depend on the live site.
        is_missed = bool(view) and robots_txt.depends_on_host(self._site)
        if is_missed and fetched is not None and not (sources.problem or self._may_be_offline):
            advice.about_unread_robots(fetched.why, job.log)
        is_passing = is_missed and fetched is not None and fetched.is_temporary
        return sources, HostRobots(sources.host_robots, is_awaited=is_passing)

    def _final_plan(self, catalogue: Catalogue, host_robots: HostRobots) -> Plan:
        if catalogue.is_closed_to_crawlers and self._plan.is_history:
            return policy.CLOSED_TO_CRAWLERS
        if host_robots.rules is None and host_robots.is_awaited and self._plan.mode is Mode.BUILD:
            return policy.ROBOTS_UNKNOWN
        return self._plan

    def _assess_removals(
        self,
        catalogue: Catalogue,
        host: HostRules,
        sources: Sources,
        pairing: Pairing,
        found: diff.Diff,
    ) -> Removals:
        site, settings, log = self._site, self.job.settings, self.job.log
        before = live_site.find(sources, catalogue.listed)
        assessment = Assessment(catalogue, site.output, host, settings, before, pairing)
        removals = assessment.conclude(found, self._now)
        broken.warn(site.url, removals.breakage, settings.on_broken_url, log)
        for warning in host.warnings(catalogue.listed):
            log.warn(warning)
        return removals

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
        # The id is derived, not random, so that SOURCE_DATE_EPOCH makes the manifest reproducible.
        pages = "".join([path + page.facts.digest for path, page in catalogue.listed.items()])
        return build._replace(id=hashlib.sha256(f"{build}{pages}".encode()).hexdigest()[:16])

    def _write_files(
        self,
        catalogue: Catalogue,
        manifest: Manifest,
        host_robots: HostRobots,
        replaced: GeneratorSitemap,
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
        # The manifest comes first, since our sitemap without one reads as a faulty deploy.
        site_files.write_manifest(site, manifest)
        site_files.write_sitemaps(
            site,
            job.settings,
            catalogue,
            manifest.pages,
            self._now,
            host_robots,
            replaced,
            complain,
        )
        return list(dict.fromkeys(problems))
