"""The hosts whose rules differ, and how to tell which one serves a site."""

import enum
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit


class Precedence(enum.Enum):
    """What a host does when a file and a redirect rule both match a request."""

    FILE = enum.auto()
    FILE_UNLESS_FORCED = enum.auto()
    RULE = enum.auto()


class Provider(NamedTuple):
    """The defaults accept whatever any host accepts, for a host that is not known."""

    name: str = ""
    reads_redirects: bool = True
    reads_headers: bool = True
    precedence: Precedence = Precedence.FILE_UNLESS_FORCED
    ignores_trailing_slash: bool = True
    statuses: tuple[int, ...] | None = None
    """The status codes that a rule may have. None allows all."""
    allows_conditions: bool = True
    allows_domains: bool = True
    allows_inner_splat: bool = True
    allows_several_splats: bool = True
    has_pretty_urls: bool = False
    """Whether it redirects to lower case, and between `x.html` and `x/`."""


UNKNOWN = Provider()
NETLIFY = Provider("Netlify", allows_inner_splat=False, has_pretty_urls=True)
CLOUDFLARE = Provider(
    "Cloudflare",
    precedence=Precedence.RULE,
    ignores_trailing_slash=False,
    statuses=(200, 301, 302, 303, 307, 308),
    allows_conditions=False,
    allows_domains=False,
    allows_several_splats=False,
)
GITLAB = Provider(
    "GitLab Pages",
    reads_headers=False,
    precedence=Precedence.FILE,
    statuses=(200, 301, 302),
    allows_conditions=False,
)
WITHOUT_RULES = Provider("this host", reads_redirects=False, reads_headers=False)

_BY_DOMAIN = {
    ".netlify.app": NETLIFY,
    ".pages.dev": CLOUDFLARE,
    ".workers.dev": CLOUDFLARE,
    ".gitlab.io": GITLAB,
    ".github.io": WITHOUT_RULES,
    ".readthedocs.io": WITHOUT_RULES,
    ".vercel.app": WITHOUT_RULES,
}
_BY_VARIABLE = {"NETLIFY": NETLIFY, "CF_PAGES": CLOUDFLARE, "WORKERS_CI": CLOUDFLARE}
_WRANGLER_FILES = ("wrangler.toml", "wrangler.json", "wrangler.jsonc")


def identify(site: str, environment: Mapping[str, str], project: Path) -> Provider:
    """The site's domain decides first, since another host may build only its previews."""
    name = urlsplit(site).hostname or ""
    for suffix, provider in _BY_DOMAIN.items():
        if name.endswith(suffix):
            return provider
    for variable, provider in _BY_VARIABLE.items():
        if environment.get(variable, "").lower() in ("1", "true"):
            return provider
    # GitLab's CI also deploys to other hosts, so only its Pages job counts.
    if environment.get("GITLAB_CI") and environment.get("CI_JOB_NAME", "").endswith("pages"):
        return GITLAB
    if any((project / file).is_file() for file in _WRANGLER_FILES):
        return CLOUDFLARE
    return UNKNOWN
