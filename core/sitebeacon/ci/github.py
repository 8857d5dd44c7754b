"""What a GitHub, Forgejo or Gitea event adds to the variables.

For many events GITHUB_REF is the default branch, or empty, although the workflow goes on to check
out a pull request. Only the event file tells.
"""

import json
import re
from pathlib import Path
from typing import Any

from sitebeacon._support import files
from sitebeacon.ci import variables
from sitebeacon.ci.context import PULL_REQUEST, Context

Event = dict[str, Any]

# These events are about some commit other than the one that GITHUB_REF names.
_INDIRECT = (
    "check_run",
    "check_suite",
    "deployment",
    "deployment_status",
    "issue_comment",
    "status",
    "workflow_run",
)
_NO_BRANCH = "a commit that is on no branch of this repository"


def refine(context: Context, name: str, event_file: str) -> Context:
    """Correct `context` by the event called `name`."""
    if context.objection:
        return context
    event = _load(event_file)
    # The event of a scheduled run may name no repository, but it runs on the default branch.
    default = _text(event, "repository", "default_branch") or (name == "schedule" and context.ref)
    context = context._replace(default_branch=(default or "").removeprefix("refs/heads/"))
    if name in _INDIRECT and not event:
        return context._replace(objection=f"for a {name} event whose file cannot be read")
    if _is_about_a_pull_request(event):
        return context._replace(objection=PULL_REQUEST)
    if deployment := _object(event, "deployment"):
        return _deployment(context, deployment, _text(event, "deployment_status", "state"))
    if _text(event, "action").startswith("vercel."):
        payload = _object(event, "client_payload")
        return _deployment(context, {**payload, "sha": _text(payload, "git", "sha")}, "")
    if name in ("workflow_run", "check_suite"):
        return _earlier_run(context, _object(event, name))
    if name == "check_run":
        return _earlier_run(context, _object(event, name, "check_suite"))
    if name == "status":
        return _status(context, event.get("branches"))
    return context


def _is_about_a_pull_request(event: Event) -> bool:
    head_repository = _text(event, "workflow_run", "head_repository", "full_name")
    return bool(
        event.get("pull_request")
        or _object(event, "issue").get("pull_request")
        or _text(event, "workflow_run", "event").startswith(("pull_request", "merge_group"))
        or head_repository not in ("", _text(event, "repository", "full_name") or head_repository)
        or variables.is_pull_request_ref(_text(event, "deployment", "ref"))
        or variables.naming_a_pull_request(_object(event, "inputs"))
        or variables.naming_a_pull_request(_object(event, "client_payload"))
    )


def _deployment(context: Context, deployment: Event, state: str) -> Context:
    name = _text(deployment, "environment")
    is_production = deployment.get("production_environment") or _is_production_name(name)
    if not is_production or deployment.get("transient_environment"):
        return context._replace(objection=f"for a deployment to {name!r}, not to production")
    if state not in ("", "success"):
        return context._replace(objection=f"for a deployment whose state is {state}")
    # The ref is dropped because it is often a commit or gh-pages, and not the source's branch.
    commit = _text(deployment, "sha") or context.commit
    return context._replace(is_production=True, ref="", commit=commit)


def _is_production_name(name: str) -> bool:
    """Hosts often leave production_environment false. Vercel puts the project after a dash."""
    words = set(re.findall(r"[a-z]+", name.lower().partition(" \N{EN DASH} ")[0]))
    if words & {"non", "pre", "preview", "staging"}:
        return False
    return name == "github-pages" or bool(words & {"live", "prod", "production"})


def _earlier_run(context: Context, run: Event) -> Context:
    cause, branch = _text(run, "event"), _text(run, "head_branch")
    if _text(run, "path").startswith("dynamic/pages/"):  # GitHub's own deployment of Pages.
        return context
    if not branch:
        return context._replace(objection=_NO_BRANCH)
    if variables.is_pull_request_ref(branch):
        return context._replace(objection=PULL_REQUEST)
    doubt = ""
    if cause in _INDIRECT:
        doubt = f"a {cause} event started the earlier workflow"
    elif run.get("pull_requests") and not cause:
        doubt = "the event lists one"
    return context._replace(ref=branch, is_tag=cause == "release", doubt=doubt)


def _status(context: Context, branches: object) -> Context:
    """A status lists the branches that contain its commit."""
    names = [_text(branch, "name") for branch in branches] if isinstance(branches, list) else []
    if not any(names):
        return context._replace(objection=_NO_BRANCH)
    is_merged = context.ref.removeprefix("refs/heads/") in names
    return context if is_merged else context._replace(ref=next(filter(None, names)))


def _load(event_file: str) -> Event:
    try:
        return _object(json.loads(files.decode(Path(event_file).read_bytes())))
    except (OSError, ValueError, RecursionError):
        return {}


def _object(value: object, *keys: str) -> Event:
    for key in keys:
        value = _object(value).get(key)
    return value if isinstance(value, dict) else {}


def _text(value: object, *keys: str) -> str:
    text = _object(value, *keys[:-1]).get(keys[-1])
    return text if isinstance(text, str) else ""
