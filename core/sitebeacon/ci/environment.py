"""What a CI service says about a build: its branch, its commit, and whether it is a preview."""

import json
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from sitebeacon.ci.services import SERVICES, UNKNOWN_SERVICE, Service

Environment = Mapping[str, str]

_FALSE = ("", "false", "0", "no", "off")
_USUAL_BRANCHES = ("main", "master")


class Verdict(NamedTuple):
    is_production: bool
    why: str
    is_other_branch: bool = False
    commit: str | None = None


def judge(environment: Environment, production_branch: str | None) -> Verdict | None:
    """None outside CI. Where one service runs another's tools, any of them can refuse."""
    for candidates in (SERVICES, [UNKNOWN_SERVICE]):
        if services := [each for each in candidates if _value(environment, each.marker)]:
            verdicts = (_judge(service, environment, production_branch) for service in services)
            verdict = min(verdicts, key=lambda each: (each.is_production, each.is_other_branch))
            return verdict._replace(commit=_value(environment, services[0].commit))
    return None


def _judge(service: Service, environment: Environment, wanted: str | None) -> Verdict:
    building = f"{service.name} is building"
    ref = _value(environment, service.branch) or ""
    if ref.startswith("refs/pull/") or any(_value(environment, s) for s in service.pull_request):
        return Verdict(False, f"{building} a pull request")
    stage = _value(environment, service.stage)
    if stage and stage != "production":
        return Verdict(False, f"{building} a preview ({service.stage}={stage})")
    if stage and not wanted:
        return Verdict(True, f"{building} for production")
    if ref.startswith("refs/tags/") or _value(environment, service.tag):
        return Verdict(True, f"{building} a tag")
    if not (branch := ref.removeprefix("refs/heads/").removeprefix("origin/")):
        return Verdict(True, f"{service.name} names no branch, which counts as production")
    wanted = wanted or _value(environment, service.default_branch) or _github_default(environment)
    if branch in ((wanted,) if wanted else _USUAL_BRANCHES):
        return Verdict(True, f"{building} the production branch, {branch}")
    expected = wanted or " or ".join(_USUAL_BRANCHES)
    why = f"{building} the branch {branch}, and production_branch is {expected}"
    return Verdict(False, why, is_other_branch=True)


def _value(environment: Environment, test: str) -> str | None:
    names, _, accepted = test.partition("=")
    for name in names.split("|"):
        value = environment.get(name, "").strip()
        if value.lower() in accepted.split("|") if accepted else value.lower() not in _FALSE:
            return value
    return None


def _github_default(environment: Environment) -> str | None:
    try:
        event = json.loads(Path(environment["GITHUB_EVENT_PATH"]).read_bytes())
        return str(event["repository"]["default_branch"])
    except (OSError, ValueError, LookupError, TypeError):
        # The event of a scheduled run may name no repository, but it runs on the default branch.
        is_scheduled = environment.get("GITHUB_EVENT_NAME") == "schedule"
        return environment.get("GITHUB_REF_NAME") if is_scheduled else None


def checked_out_commit() -> str | None:
    """For `submit --commit` on a host that does not name the commit it builds."""
    here = Path.cwd()
    if not any((folder / ".git").exists() for folder in (here, *here.parents)):
        return None
    try:
        git = subprocess.run(
            ["git", "rev-parse", "--verify", "HEAD"], capture_output=True, check=True, timeout=5
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return git.stdout.decode().strip()
