"""Whether a build may send, and when. Nothing here touches the disk or the network."""

from typing import NamedTuple

from sitebeacon import urls
from sitebeacon.history.model import Former
from sitebeacon.job import Job
from sitebeacon.manifest.model import Mode, Veto

VETOES = {
    Veto.PREVIEW: "it was built for a pull request, a preview or another branch",
    Veto.CLOSED_TO_CRAWLERS: "robots.txt disallows the whole site",
    Veto.OTHER_VERSION: "this version's canonical links name another version",
}


class Invocation(NamedTuple):
    """What an adapter knows about how its generator was run."""

    pushes_afterwards: bool = False
    """The same command goes on to deploy, and the adapter will say when it has."""
    deployed_by: str | None = None
    """The name of a tool that runs the build and decides later whether to publish it."""
    unreliable: str | None = None
    """The reason why this build can neither send nor become history."""
    is_other_version: bool = False
    former: Former | None = None
    """The version that this one follows."""
    advice: str | None = None


class Plan(NamedTuple):
    mode: Mode
    why: str
    is_history: bool = True
    """Whether later builds on this machine are compared with this one."""
    sends_after_push: bool = False
    veto: Veto | None = None
    """What the manifest stores, if `sitebeacon submit` must not send for this build either."""
    lacks_key: bool = False
    """Whether the build would send, or hand over, if it had a key."""
    is_local: bool = False
    """Whether only this machine could send for the build after its deploy."""
    will_be_deployed: bool = False


def decide(
    job: Job, invocation: Invocation, *, is_closed: bool = False, awaits_robots: bool = False
) -> Plan:
    """The last two say that robots.txt disallows the whole site, or cannot be read for now."""
    plan = _before_reading(job, invocation)
    if is_closed and plan.is_history:
        plan = Plan(Mode.NEVER, VETOES[Veto.CLOSED_TO_CRAWLERS], veto=Veto.CLOSED_TO_CRAWLERS)
    elif awaits_robots and plan.mode is Mode.BUILD:
        plan = Plan(Mode.NEVER, "robots.txt could not be read. The next build sends them")
    is_sent_from_here = bool(job.notes or plan.sends_after_push or job.is_rehearsal_of_real_site)
    return plan._replace(
        is_local=job.ci is None or is_sent_from_here,
        will_be_deployed=plan.is_history
        and bool(job.ci or job.notes or invocation.pushes_afterwards),
    )


def can_work_offline(job: Job, invocation: Invocation) -> bool:
    """Whether this is a build on a laptop that will neither send nor be deployed from here."""
    is_published = job.notes and job.settings.submit != "never"
    plan = _before_reading(job, invocation)
    # A key file may yet turn up among the built files.
    return not (job.ci or is_published or plan.lacks_key) and plan.mode is Mode.NEVER


def _before_reading(job: Job, invocation: Invocation) -> Plan:
    if invocation.is_other_version:
        why = VETOES[Veto.OTHER_VERSION]
        return Plan(Mode.NEVER, why, is_history=False, veto=Veto.OTHER_VERSION)
    if invocation.unreliable:
        return Plan(Mode.NEVER, invocation.unreliable, is_history=False)
    if job.ci and not job.ci.is_production:
        return Plan(Mode.NEVER, job.ci.why, is_history=False, veto=Veto.PREVIEW)
    plan = _by_settings(job, invocation)
    if plan.mode is Mode.NEVER:
        return plan
    if not job.settings.key:
        why = "there is no key. Run `sitebeacon key`, and set INDEXNOW_KEY to it"
        return Plan(Mode.NEVER, why, lacks_key=True)
    refusal = refuse_private_site(job.site, job.settings.endpoint)
    return Plan(Mode.NEVER, refusal) if refusal else plan


def _by_settings(job: Job, invocation: Invocation) -> Plan:
    settings, ci = job.settings, job.ci
    if job.notes and settings.submit != "never":
        return Plan(Mode.AFTER_DEPLOY, "`sitebeacon publish` sends once the deploy is live")
    if settings.submit != "auto":
        return Plan(Mode(settings.submit), f"submit is set to {settings.submit}")
    if tool := invocation.deployed_by:
        return Plan(
            Mode.NEVER, f"{tool} deploys later. Run it as `sitebeacon publish -- {tool} ...`"
        )
    if invocation.pushes_afterwards:
        return Plan(Mode.AFTER_DEPLOY, "this command deploys the site", sends_after_push=True)
    if ci:
        return Plan(Mode.BUILD, ci.why)
    return Plan(
        Mode.NEVER,
        "this is not a CI build. To send from here, run `sitebeacon publish -- COMMAND`, where "
        "COMMAND builds and deploys the site",
    )


def refuse_private_site(site: str, endpoint: str) -> str | None:
    if urls.is_private(site) and not urls.is_loopback(endpoint):
        return f"{urls.host(site)} is not public, so it is sent only to a loopback endpoint"
    return None
