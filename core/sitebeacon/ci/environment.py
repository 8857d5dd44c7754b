"""Whether a build in CI is for production, and which commit it builds."""

from typing import NamedTuple

from sitebeacon.ci import context, github, variables
from sitebeacon.ci.context import Context
from sitebeacon.ci.services import SERVICES, UNKNOWN_SERVICE, Service
from sitebeacon.ci.variables import Environment

_USUAL_BRANCHES = ("main", "master")


class Verdict(NamedTuple):
    is_production: bool
    why: str
    is_other_branch: bool = False
    """The branch's name is the only objection."""
    commit: str | None = None
    branch: str | None = None


def judge(
    environment: Environment, production_branch: str | None, site: str | None = None
) -> Verdict | None:
    """Give None outside CI. Where one service runs another's tools, any of them can refuse."""
    for services in (SERVICES, [UNKNOWN_SERVICE]):
        builds = [(each, build) for each in services if (build := _read(each, environment, site))]
        if builds:
            verdicts = (_judge(each.name, build, production_branch) for each, build in builds)
            verdict = min(verdicts, key=lambda each: (each.is_production, each.is_other_branch))
            commits = (build.commit for _, build in builds if build.commit)
            branches = (_branch_of(build) for _, build in builds if build.ref and not build.is_tag)
            return verdict._replace(commit=next(commits, None), branch=next(branches, None))
    return None


def building_host(environment: Environment) -> str:
    """Name the host that is running this build, or give an empty text."""
    hosts = (each for each in SERVICES if each.host)
    return next((each.host for each in hosts if variables.holds(environment, each.marker)), "")


def _read(service: Service, environment: Environment, site: str | None) -> Context | None:
    if not variables.holds(environment, service.marker):
        return None
    build = context.read(service, environment, site)
    if service.event_file:
        event = variables.first(environment, service.event)
        return github.refine(build, event, variables.first(environment, service.event_file))
    # Such a build could be a pull request, so it is left to the submit setting, as on a laptop.
    says_nothing = service.is_vague and not (build.ref or build.is_tag or build.objection)
    return None if says_nothing and not variables.holds(environment, "CI") else build


def _branch_of(build: Context) -> str:
    branch = build.ref.removeprefix("refs/heads/").removeprefix("refs/remotes/")
    return branch.removeprefix("origin/")


def _judge(service: str, build: Context, wanted: str | None) -> Verdict:
    building = f"{service} is building"
    branch = _branch_of(build)
    if build.objection:
        return Verdict(False, f"{building} {build.objection}")
    if build.is_production and not (wanted and branch):
        return Verdict(True, f"{building} for production")
    if build.doubt and not build.is_production and branch != wanted:
        remedy = f"; if {branch} is production, set production_branch to it" if branch else ""
        return Verdict(False, f"{service} may be building a pull request ({build.doubt}){remedy}")
    if build.is_tag:
        return Verdict(True, f"{building} a tag")
    if not branch:
        return Verdict(True, f"{service} names no branch, which counts as production")
    wanted = wanted or build.default_branch
    if branch in ((wanted,) if wanted else _USUAL_BRANCHES):
        return Verdict(True, f"{building} the production branch, {branch}")
    expected = wanted or " or ".join(_USUAL_BRANCHES)
    why = f"{building} the branch {branch}, and production_branch is {expected}"
    return Verdict(False, why, is_other_branch=True)
