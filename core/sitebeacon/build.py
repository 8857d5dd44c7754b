"""What one build does, from the pages that a generator wrote to the files that we add.

A generator knows that its build succeeded only after the last file is written. So `write` leaves
every change pending, and only finish.py sends anything or makes this build the previous one.
"""

import functools
import hashlib
from collections.abc import Collection, Iterator, Mapping

from msgspec.structs import replace

from sitebeacon import key
from sitebeacon._support import clock
from sitebeacon._support.clock import TimeBudget
from sitebeacon.catalogue.listing import Effort, list_pages
from sitebeacon.catalogue.model import Catalogue
from sitebeacon.content.facts import Facts
from sitebeacon.content.reader import encode_cache, read_cache
from sitebeacon.finish import Written
from sitebeacon.history import baselines, dates, diff, moved_site, respelling
from sitebeacon.history.baselines import Inheritance
from sitebeacon.history.diff import Changes, NewBuild
from sitebeacon.history.earlier import earlier_builds
from sitebeacon.history.method_change import MethodChange
from sitebeacon.history.model import Former, History
from sitebeacon.job import Job
from sitebeacon.live.live_pages import LivePages
from sitebeacon.live.survey import LiveSite
from sitebeacon.manifest.model import Build, Manifest, Mode, Why
from sitebeacon.output import robots_txt, site_files
from sitebeacon.pages.model import BuiltPage, Site
from sitebeacon.redirects import mending
from sitebeacon.redirects.model import Broken
from sitebeacon.redirects.own import plan_redirects
from sitebeacon.redirects.review import Review, review_redirects
from sitebeacon.report import advice, broken
from sitebeacon.report.model import LeftOutRow, Problem, RunReport, counts_of
from sitebeacon.send.plan import Invocation, Plan, decide


def write(
    job: Job,
    site: Site,
    invocation: Invocation,
    live: LiveSite,
    pages: Collection[BuiltPage],
    effort: Effort,
    *,
    had_errors: bool,
) -> Written:
    settings, state, log = job.settings, job.state, job.log
    budget = TimeBudget(settings.wait_in_build if live.is_optional else live.wait_left)

    # What came before?
    history = earlier_builds(site.url, settings, live, state, log)
    host_robots = robots_txt.on_host(site, live, history)
    inherited = baselines.inheritance(history, state)

    # Which pages count, and may this build send?
    effort = effort._replace(known=functools.partial(_known_facts, job, history))
    robots = robots_txt.in_force(site, host_robots)
    catalogue = list_pages(
        site, settings, pages, robots, history.of_host, live.asker, effort, log.warn
    )
    is_closed = catalogue.is_closed_to_crawlers
    plan = decide(job, invocation, is_closed=is_closed, awaits_robots=host_robots.is_awaited)
    build = _identify(job, plan, catalogue, inherited, clock.now(not_before=history.latest_time))

    # Which pages moved, what changed, and what becomes of the old URLs?
    stored = _with_former(job, invocation, live, history, catalogue, plan)
    history = respelling.in_new_spelling(stored, catalogue)
    former = history.former
    live_pages = LivePages((former.pages_at or former.address) if former else site.url, budget)
    own = plan_redirects(site, settings, catalogue, history, live_pages)
    meant = {*own.moves, *own.written}
    cleared = sorted(history.stale.difference(own.stale, catalogue.listed))
    new_build = NewBuild(
        build.id, build.time, had_errors, settings.allow_mass_removal, meant, cleared
    )
    changes = _compare(
        job, site, catalogue, history, new_build, None if live.is_optional else live_pages
    )
    review = review_redirects(
        site, settings, catalogue, history, changes, own, live_pages, build.time
    )
    records = dates.dated_pages(
        site, settings, catalogue, history, changes, own.unchanged, build.time
    )
    manifest = Manifest(
        site=site.url,
        build=build,
        method=catalogue.reader.method,
        handovers=inherited.handovers,
        host_robots=robots_txt.to_remember(site, host_robots, catalogue),
        has_own_robots=site.has_own_robots,
        host=catalogue.host,
        redirects=review.redirects,
        broken=review.broken,
        stale=tuple(sorted(own.stale)),
        pages=records,
        removed=review.removed,
        # If another version comes to take the alias, that deploy works out what to send.
        pending={} if invocation.is_other_version else changes.pending,
    )

    # What should the owner hear?
    findings = _findings(job, manifest, plan, catalogue, history, changes, review, own.new)
    lost_key = advice.lost_key(settings, history) if plan.will_be_deployed else None
    if not invocation.is_other_version:
        broken.tell(findings, review.breakage, settings.on_broken_url, log)
        doubted = [each.url.removeprefix(site.url) for each in review.breakage.broken]
        log.warn_all(catalogue.host_rules.warnings(doubted))
        log.warn_all(advice.about_robots(site, live, history))
        log.warn_all(advice.about_stale_files(sorted(own.stale.values()), site.output))
        log.warn_all(advice.about_build(site, settings, catalogue, history, changes))
        log.warn_all([lost_key] if lost_key else [])
        if invocation.advice:
            log.info(invocation.advice)
        if note := advice.about_spelling(site, history):
            log.info(note)
        first_build = advice.about_first_build(site, settings, history)
        if first_build and (plan.will_be_deployed or not history.builds):
            log.info(first_build[0], first_build[1:])

    # Only now is anything written.
    state.save(state.cache, encode_cache(catalogue.facts, catalogue.reader.stamp))
    if plan.is_history and (plan.mode is Mode.NEVER or plan.is_local):
        state.save_published(
            live=stored.published(seen_live=True), sent=stored.published(seen_live=False)
        )
    site_files.write_stubs(site, own.files, has_aliases=bool(invocation.deployed_by))
    may_add_robots = host_robots.may_be_replaced
    faults = site_files.write(site, settings, catalogue, manifest, may_add_robots=may_add_robots)
    problems = [Problem(site.url + path, log.clean(fault)) for path, fault in faults]
    log.warn_all(advice.about_pages(catalogue, problems, history, changes))
    log.warn_all(advice.about_size(site, settings, manifest, history))
    return Written(
        job,
        site,
        plan,
        manifest,
        replace(findings, problems=problems),
        changed_paths=changes.events.keys(),
        destinations=review.destinations,
        has_problem=bool(history.problem or lost_key),
        builds_in_use=history.builds_in_use,
        wait_left=budget.left,
    )


def _known_facts(job: Job, history: History, stamp: str) -> Iterator[Facts]:
    """Yield the facts in the live manifest, and then the newer ones in the cache."""
    if history.live:
        yield from history.live.known_facts()
    yield from read_cache(job.state.cache, stamp)


def _with_former(
    job: Job,
    invocation: Invocation,
    live: LiveSite,
    history: History,
    catalogue: Catalogue,
    plan: Plan,
) -> History:
    """Add the build that this one follows at another address, if there is one."""
    if invocation.former:
        return moved_site.with_release(history, invocation.former, job.site)
    if live.default_version:
        address, manifest = live.default_version
        former = Former(manifest, address, is_stand_in=plan.mode is Mode.NEVER)
        return moved_site.following(history, former)
    if invocation.deployed_by:  # Its other versions in state_dir are not this site's past.
        return history
    return moved_site.with_former_address(history, catalogue, job.settings, job.state, job.log)


def _identify(
    job: Job, plan: Plan, catalogue: Catalogue, inherited: Inheritance, now: int
) -> Build:
    """The id is derived, not random, so that SOURCE_DATE_EPOCH makes the manifest reproducible."""
    build = Build(
        id="",
        sequence=inherited.sequence,
        time=now,
        commit=job.commit,
        delivery=plan.mode,
        has_key=job.key_file is not None,
        ancestors=inherited.ancestors,
        failures=inherited.failures,
        veto=plan.veto,
        branch=job.branch,
    )
    digest = hashlib.sha256(str(build).encode())
    for path, page in catalogue.listed.items():
        digest.update((path + page.facts.digest).encode())
    return replace(build, id=digest.hexdigest()[:16])


def _compare(
    job: Job,
    site: Site,
    catalogue: Catalogue,
    history: History,
    build: NewBuild,
    live_pages: LivePages | None,
) -> Changes:
    settings, listed = job.settings, catalogue.listed
    reveals_key = functools.partial(key.reveals_key, site.output, settings)
    earlier = baselines.baselines_of(history, job.state, catalogue, reveals_key)
    change = MethodChange(site, catalogue.reader, listed, live_pages, build.now, job.log)
    return diff.compare(listed, change.resolve(earlier), build)


def _findings(
    job: Job,
    manifest: Manifest,
    plan: Plan,
    catalogue: Catalogue,
    history: History,
    changes: Changes,
    review: Review,
    moved: Mapping[str, str],
) -> RunReport:
    clean = functools.cache(job.log.clean)
    site, settings = job.site, job.settings
    findings = RunReport(
        site=job.site,
        build=manifest.build.id,
        counts=counts_of(changes.events.values(), len(manifest.pages)),
        history=clean(history.description),
        decision=clean(f"{plan.mode}: {plan.why}"),
        left_out=[LeftOutRow(u, clean(str(why))) for u, why in sorted(review.left_out.items())],
        broken=list(review.breakage.broken),
        still_broken=list(review.breakage.still_broken),
        redirected=[Broken(site + old, Why.MOVED, new) for old, new in moved.items()],
        redirects_to_keep=mending.for_setting(site, moved, settings),
        held_back=[site + path for path in sorted(changes.held_back)],
    )
    findings = broken.with_remedy(findings, catalogue.listed, settings, catalogue.host_rules)
    if former := history.former:  # That is where these URLs work now.
        renamed = [replace(b, url=b.url.replace(site, former.address, 1)) for b in findings.broken]
        return replace(findings, broken=renamed)
    return findings
