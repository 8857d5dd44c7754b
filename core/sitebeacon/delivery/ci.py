"""What a CI service says about a build: its branch, its commit, and whether it is a preview."""

import json
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

Environment = Mapping[str, str]

_FALSE = ("", "false", "0", "no", "off")
_USUAL_BRANCHES = ("main", "master")


class _Service(NamedTuple):
    """A service's variables. `A|B` is the first that is set; `A=x|y` tests A's value."""

    name: str
    marker: str
    branch: str = ""
    commit: str = ""
    pull_request: tuple[str, ...] = ()
    tag: str = ""
    default_branch: str = ""
    stage: str = ""
    """Says "production" or otherwise, on a host that builds and deploys by itself."""


_SERVICES = (
    _Service("Netlify", "NETLIFY", "BRANCH", "COMMIT_REF", ("PULL_REQUEST",), stage="CONTEXT"),
    _Service(
        "Vercel", "VERCEL", "VERCEL_GIT_COMMIT_REF", "VERCEL_GIT_COMMIT_SHA", stage="VERCEL_ENV"
    ),
    _Service("Cloudflare Pages", "CF_PAGES", "CF_PAGES_BRANCH", "CF_PAGES_COMMIT_SHA"),
    _Service("Cloudflare Workers", "WORKERS_CI", "WORKERS_CI_BRANCH", "WORKERS_CI_COMMIT_SHA"),
    # Each version is published at its own URL, so no branch is the wrong one.
    _Service(
        "Read the Docs",
        "READTHEDOCS",
        commit="READTHEDOCS_GIT_COMMIT_HASH",
        pull_request=("READTHEDOCS_VERSION_TYPE=external",),
    ),
    _Service(
        "GitHub Actions",
        "GITHUB_ACTIONS",
        "GITHUB_REF|GITHUB_REF_NAME",
        "GITHUB_SHA",
        ("GITHUB_EVENT_NAME=pull_request|pull_request_target|merge_group", "GITHUB_HEAD_REF"),
        "GITHUB_REF_TYPE=tag",
    ),
    _Service(
        "GitLab CI",
        "GITLAB_CI",
        "CI_COMMIT_BRANCH|CI_COMMIT_REF_NAME",
        "CI_COMMIT_SHA",
        ("CI_MERGE_REQUEST_ID", "CI_MERGE_REQUEST_IID", "CI_EXTERNAL_PULL_REQUEST_IID"),
        "CI_COMMIT_TAG",
        "CI_DEFAULT_BRANCH",
    ),
    _Service(
        "CircleCI",
        "CIRCLECI",
        "CIRCLE_BRANCH",
        "CIRCLE_SHA1",
        ("CIRCLE_PULL_REQUEST", "CIRCLE_PR_NUMBER"),
        "CIRCLE_TAG",
    ),
    _Service(
        "Travis CI",
        "TRAVIS",
        "TRAVIS_BRANCH",
        "TRAVIS_COMMIT",
        ("TRAVIS_PULL_REQUEST",),
        "TRAVIS_TAG",
    ),
    _Service(
        "Buildkite",
        "BUILDKITE",
        "BUILDKITE_BRANCH",
        "BUILDKITE_COMMIT",
        ("BUILDKITE_PULL_REQUEST",),
        "BUILDKITE_TAG",
        "BUILDKITE_PIPELINE_DEFAULT_BRANCH",
    ),
    _Service(
        "Azure Pipelines",
        "TF_BUILD",
        "BUILD_SOURCEBRANCH",
        "BUILD_SOURCEVERSION",
        ("BUILD_REASON=pullrequest",),
    ),
    _Service(
        "Bitbucket Pipelines",
        "BITBUCKET_BUILD_NUMBER|BITBUCKET_COMMIT",
        "BITBUCKET_BRANCH",
        "BITBUCKET_COMMIT",
        ("BITBUCKET_PR_ID",),
        "BITBUCKET_TAG",
    ),
    _Service(
        "Jenkins", "JENKINS_URL", "BRANCH_NAME|GIT_BRANCH", "GIT_COMMIT", ("CHANGE_ID",), "TAG_NAME"
    ),
    _Service("Render", "RENDER", "RENDER_GIT_BRANCH", "RENDER_GIT_COMMIT", ("IS_PULL_REQUEST",)),
    _Service(
        "Drone",
        "DRONE",
        "DRONE_BRANCH",
        "DRONE_COMMIT_SHA",
        ("DRONE_BUILD_EVENT=pull_request",),
        "DRONE_TAG",
        "DRONE_REPO_BRANCH",
    ),
    _Service(
        "Woodpecker",
        "CI=woodpecker",
        "CI_COMMIT_BRANCH",
        "CI_COMMIT_SHA",
        ("CI_PIPELINE_EVENT=pull_request",),
        "CI_COMMIT_TAG",
        "CI_REPO_DEFAULT_BRANCH",
    ),
)


class Verdict(NamedTuple):
    is_production: bool
    why: str
    commit: str | None = None


def judge(environment: Environment, production_branch: str | None) -> Verdict | None:
    """None outside CI. Where one service runs another's tools, any of them can refuse."""
    verdicts = [
        Verdict(
            *_judge(service, environment, production_branch), _value(environment, service.commit)
        )
        for service in _SERVICES
        if _value(environment, service.marker)
    ]
    if verdicts:
        return min(verdicts, key=lambda verdict: verdict.is_production)
    if not _value(environment, "CI"):
        return None
    signs = (sign for service in _SERVICES for sign in service.pull_request)
    if sign := next((sign for sign in signs if _value(environment, sign)), None):
        return Verdict(False, f"CI is building a pull request ({sign.partition('=')[0]})")
    return Verdict(True, "CI names no branch")


def _judge(service: _Service, environment: Environment, wanted: str | None) -> tuple[bool, str]:
    building = f"{service.name} is building"
    ref = _value(environment, service.branch) or ""
    if ref.startswith("refs/pull/") or any(_value(environment, s) for s in service.pull_request):
        return False, f"{building} a pull request"
    stage = _value(environment, service.stage)
    if stage and stage != "production":
        return False, f"{building} a preview ({service.stage}={stage})"
    if ref.startswith("refs/tags/") or _value(environment, service.tag):
        return True, f"{building} a tag"
    branch = ref.removeprefix("refs/heads/").removeprefix("origin/")
    if not branch or (stage and not wanted):
        return True, f"{building} for production"
    wanted = wanted or _value(environment, service.default_branch) or _github_default(environment)
    if branch in ((wanted,) if wanted else _USUAL_BRANCHES):
        return True, f"{building} the production branch, {branch}"
    expected = wanted or " or ".join(_USUAL_BRANCHES)
    return False, f"{building} the branch {branch}, and production_branch is {expected}"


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
