"""What a CI service says about one build, in the same terms for every service."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from sitebeacon.ci import variables
from sitebeacon.ci.services import Service
from sitebeacon.ci.variables import Environment

PULL_REQUEST = "a pull request"

_PREVIEW_TARGET = re.compile(r"(?:preview|review|staging|test)(?:/|$)", re.IGNORECASE)


class Context(NamedTuple):
    ref: str
    commit: str
    default_branch: str
    is_tag: bool
    is_production: bool
    """The service itself says that the build is for production."""
    objection: str
    """What is being built instead of production, whatever the branch."""
    doubt: str
    """Why this may be a pull request. Naming the branch in production_branch settles it."""


def read(service: Service, environment: Environment, site: str | None) -> Context:
    ref = variables.first(environment, service.branch)
    commit = variables.first(environment, service.commit)
    has_open_request = variables.holds(environment, service.open_pull_request)
    return Context(
        ref=ref,
        commit="" if commit == "HEAD" else commit,  # Amplify and Buildkite say so for a rebuild.
        default_branch=variables.first(environment, service.default_branch),
        is_tag=ref.startswith("refs/tags/") or variables.holds(environment, service.tag),
        is_production=variables.first(environment, service.stage) == "production",
        objection=_pull_request(service, environment, ref)
        or _preview(service, environment)
        or _other_version(variables.first(environment, service.published_at), site),
        doubt=f"{service.open_pull_request} is set" if has_open_request else "",
    )


def _pull_request(service: Service, environment: Environment, ref: str) -> str:
    has_sign = any(variables.holds(environment, sign) for sign in service.pull_request)
    if has_sign or variables.is_pull_request_ref(ref):
        return PULL_REQUEST
    if service.is_vague and (name := variables.naming_a_pull_request(environment)):
        return f"{PULL_REQUEST} (says {name})"
    return ""


def _preview(service: Service, environment: Environment) -> str:
    if (stage := variables.first(environment, service.stage)) not in ("", "production"):
        return f"a preview ({service.stage}={stage})"
    if _PREVIEW_TARGET.match(target := variables.first(environment, service.target)):
        return f"a preview ({service.target}={target})"
    return ""


def _other_version(published_at: str, site: str | None) -> str:
    """Only the paths are compared, because a custom domain or a proxy may stand in front."""
    try:
        path = urlsplit(published_at).path.rstrip("/") + "/"
    except ValueError:
        return ""
    if not site or path in urlsplit(site).path:
        return ""
    return f"the version at {published_at}, but site_url is {site}"
