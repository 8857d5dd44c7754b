"""The hosts whose behaviour differs, and how to tell which one serves a site."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from sitebeacon.ci.environment import building_host
from sitebeacon.hosts.patterns import WILDCARD


class Dialect(NamedTuple):
    """How a host reads `_redirects`."""

    name: str
    wildcard: re.Pattern[str]
    statuses: tuple[int, ...] | None = None
    """The status codes that a rule may have. None allows all."""
    ignores_trailing_slash: bool = True
    overrides_file: bool = False
    """Whether a rule wins over a file at the same path, without being forced."""


NETLIFY_DIALECT = Dialect("Netlify", re.compile(r"(\*(?![^/])|(?<=/):[^/]+)"))
CLOUDFLARE_DIALECT = Dialect(
    "Cloudflare",
    re.compile(r"(\*|:[A-Za-z]\w*)", re.ASCII),
    statuses=(200, 301, 302, 303, 307, 308),
    ignores_trailing_slash=False,
    overrides_file=True,
)
GITLAB_DIALECT = Dialect("GitLab Pages", WILDCARD, (200, 301, 302))


class Provider(NamedTuple):
    name: str
    """This is the value of the `host` setting."""
    domain: str | None = None
    header: str | None = None
    """Only this host's replies have this header, which a proxy in front of it passes on."""
    server: str | None = None
    files: tuple[str, ...] = ()
    dialects: tuple[Dialect, ...] = ()
    """A line of `_redirects` counts only if all of these would apply it."""
    reads_headers: bool = False
    redirects_to_slash: bool = False
    """Whether it redirects `folder` to `folder/`, where it leaves `.html` alone."""
    finds_page: tuple[str, ...] = ()
    """With no file at a URL with one of these endings, it redirects to the page of that name."""
    needs_html: bool = False
    """Whether x.html is missing at `x`, unless the host is told to strip the ending."""


UNKNOWN = Provider(
    "", dialects=(NETLIFY_DIALECT, CLOUDFLARE_DIALECT, GITLAB_DIALECT), reads_headers=True
)
NETLIFY = Provider(
    "netlify",
    ".netlify.app",
    header="x-nf-request-id",
    server="netlify",
    files=("netlify.toml",),
    dialects=(NETLIFY_DIALECT,),
    reads_headers=True,
    redirects_to_slash=True,
    finds_page=("/", ".html", "/index.html"),
)
CLOUDFLARE = Provider(
    "cloudflare",
    ".pages.dev",
    files=("wrangler.toml", "wrangler.json", "wrangler.jsonc"),
    dialects=(CLOUDFLARE_DIALECT,),
    reads_headers=True,
    finds_page=("/",),
)
WORKERS = CLOUDFLARE._replace(
    name="cloudflare-workers",
    domain=".workers.dev",
    files=(),
    finds_page=("/", ".html", "/index.html"),
)
VERCEL = Provider(
    "vercel", ".vercel.app", "x-vercel-id", "vercel", files=("vercel.json",), needs_html=True
)
GITLAB = Provider("gitlab", ".gitlab.io", dialects=(GITLAB_DIALECT,), redirects_to_slash=True)
GITHUB = Provider(
    "github", ".github.io", "x-github-request-id", "github.com", redirects_to_slash=True
)
READ_THE_DOCS = Provider("readthedocs", ".readthedocs.io", "x-rtd-project")
OTHER = Provider("other")

BY_NAME = {
    each.name: each
    for each in (CLOUDFLARE, WORKERS, GITHUB, GITLAB, NETLIFY, READ_THE_DOCS, VERCEL, OTHER)
}


def named_by_domain(site: str) -> Provider | None:
    name = urlsplit(site).hostname or ""
    return next((p for p in BY_NAME.values() if p.domain and name.endswith(p.domain)), None)


def named_by_reply(headers: Mapping[str, str]) -> Provider | None:
    """`Server: cloudflare` does not count, since it may be only a proxy before another host."""
    server = headers.get("Server", "").lower()
    named = (p for p in BY_NAME.values() if p.server == server or (p.header or "") in headers)
    return next(named, None)


def named_by_variables(site: str, environment: Mapping[str, str]) -> Provider | None:
    if name := building_host(environment):
        return BY_NAME[name]
    # GitLab's CI also deploys to other hosts, so it counts only for the address of its Pages.
    if (pages := environment.get("CI_PAGES_URL")) and site.startswith(pages.rstrip("/") + "/"):
        return GITLAB
    return None


def named_by_files(folders: Sequence[Path]) -> Provider:
    """The files of two hosts tell nothing."""
    named = [p for p in BY_NAME.values() if nearest(p.files, folders)]
    return named[0] if len(named) == 1 else UNKNOWN


def nearest(names: Sequence[str], folders: Sequence[Path]) -> Path | None:
    files = (folder / name for folder in folders for name in names)
    return next(filter(Path.is_file, files), None)
