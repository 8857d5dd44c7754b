"""Whether a build may send, and when. Pure."""

from typing import NamedTuple

from sitebeacon import urls
from sitebeacon.ci.environment import Verdict
from sitebeacon.manifest.model import Build, Mode
from sitebeacon.settings import Settings


class Invocation(NamedTuple):
    """What an adapter knows about how its generator was run."""

    pushes_afterwards: bool = False
    """The same command goes on to deploy, and the adapter will say when it has."""
    deployed_by: str | None = None
    """A tool that runs the build and decides later whether to publish it."""
    unreliable: str | None = None
    """Why this build can neither send nor become history."""


class Plan(NamedTuple):
    mode: Mode
    why: str
    is_history: bool = True
    sends_after_push: bool = False
    blocks_submit: bool = False
    """Whether `sitebeacon submit` must not send for this build either."""


CLOSED_TO_CRAWLERS = Plan(Mode.NEVER, "robots.txt disallows the whole site", blocks_submit=True)


def decide(site: str, settings: Settings, invocation: Invocation, ci: Verdict | None) -> Plan:
    if invocation.unreliable:
        return Plan(Mode.NEVER, invocation.unreliable, is_history=False)
    if ci and not ci.is_production:
        return Plan(Mode.NEVER, ci.why, is_history=False, blocks_submit=True)
    if not settings.key:
        return Plan(Mode.NEVER, "there is no key (set INDEXNOW_KEY; `sitebeacon key` makes one)")
    if settings.submit != "never" and (refusal := refuse_private_site(site, settings.endpoint)):
        return Plan(Mode.NEVER, refusal)
    if settings.submit != "auto":
        return Plan(Mode(settings.submit), f"submit is set to {settings.submit}")
    if invocation.deployed_by:
        return Plan(
            Mode.NEVER, f"{invocation.deployed_by} deploys later; then run `sitebeacon submit`"
        )
    if invocation.pushes_afterwards:
        return Plan(Mode.AFTER_DEPLOY, "this command deploys the site", sends_after_push=True)
    if ci:
        return Plan(Mode.BUILD, ci.why)
    return Plan(Mode.NEVER, "this is not a CI build (see the submit setting)")


def refuse_to_submit(settings: Settings, ci: Verdict | None, built: Build | None) -> str | None:
    """Why `sitebeacon submit` is to do nothing here. `built` is a folder's build."""
    if settings.submit == "never":
        return "submit is set to never"
    if ci is None or ci.is_production:
        return None
    # The build knew production_branch, which a later job may not.
    is_vouched_for = ci.is_other_branch and built and built.delivery is Mode.AFTER_DEPLOY
    return None if is_vouched_for else ci.why


def refuse_private_site(site: str, endpoint: str) -> str | None:
    if urls.is_private(site) and not urls.is_loopback(endpoint):
        return f"{urls.host(site)} is not public, so it is sent only to a loopback endpoint"
    return None
