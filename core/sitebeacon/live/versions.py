"""Finding the site that a manifest is for, on a host that keeps several versions as mike does.

mike names them in a versions.json beside their folders. The folder of an alias serves the manifest
of its version, and with `canonical_version`, every version's manifest is for one alias's folder.
"""

import json
import os
import re
from typing import NamedTuple

from sitebeacon import limits, urls
from sitebeacon._support import http
from sitebeacon._support.clock import Failure, OnWait, TimeBudget
from sitebeacon.live import fetching
from sitebeacon.live.waiting import builds_of_commit
from sitebeacon.manifest.model import FILE_NAME, Manifest

CANONICAL_VERSION_GAIN = (
    "engines then find one set of URLs that outlasts each release, and old versions stop "
    "competing with the current one"
)
_MOST_VERSIONS = 50
_LOOK_SECONDS = 5.0
_PULL_REQUEST_HOST = re.compile(r"(?<=://)(.+)--\d+\.(org|com)\.readthedocs\.build$")
_READ_THE_DOCS = {"org": "readthedocs.io", "com": "readthedocs-hosted.com"}
_DEFAULT_VERSION = re.compile(rb'http-equiv="refresh" content="\d+; url=([^"/]{1,200})/"')

Version = list[str]
"""The URL of a version's folder, and then those of its aliases."""


class Found(NamedTuple):
    site: str
    is_canonical: bool = True
    """Whether the version that was named is the one published at `site`."""


def find_site(
    url: str, budget: TimeBudget, *, commit: str | None = None, on_wait: OnWait | None = None
) -> Found:
    """Follow the URL of a version, an alias or their root. Any other URL is its own site's.

    This waits until a named version is live and, given a commit, until a version was built from it.
    """
    root = next(filter(_versions_in, dict.fromkeys([url, urls.parent_of(url)])), None)
    if root is None or (root == url and _is_a_site(root, budget)):
        return Found(url)

    def attempt() -> Found | Failure:
        versions = _versions_in(root)
        if url == root:
            named = default_first(root, versions, _look_at(root))[: _MOST_VERSIONS if commit else 1]
        else:
            named = [version for version in versions if url in version] or [[url]]
        for version in named:
            manifest = fetching.fetch_manifest(version[0] + FILE_NAME, budget)
            if not isinstance(manifest, Manifest):
                continue
            if commit and not builds_of_commit(manifest, commit):
                continue
            is_a_version = any(manifest.site in each for each in versions)
            return Found(manifest.site, manifest.site in version) if is_a_version else Found(url)
        return Failure(f"{url} does not serve the {'commit' if commit else 'version'} yet")

    found = budget.retry(attempt, on_wait)
    return found if isinstance(found, Found) else Found(url)


def default_version(site: str, budget: TimeBudget) -> tuple[str, Manifest] | None:
    """Give the URL and the manifest of the live version that a build at `site` stands for."""
    if os.environ.get("READTHEDOCS_VERSION_TYPE") == "external":
        home = http.get(production_root(site), budget, limits.PAGE_BYTES)
        url = home.url.rpartition("/")[0] + "/" if isinstance(home, http.Reply) else None
        folders = [url] if url else []
    elif versions := _versions_in(site):
        folders = default_first(site, versions, _look_at(site))[0]
    else:
        return None
    manifest = fetching.fetch_manifest(folders[0] + FILE_NAME, budget) if folders else None
    return (folders[-1], manifest) if isinstance(manifest, Manifest) else None


def production_root(site: str) -> str:
    """Read the Docs serves a pull request on a host of its own. The root leads to the default."""
    origin = urls.origin(site)
    return _PULL_REQUEST_HOST.sub(lambda m: f"{m[1]}.{_READ_THE_DOCS[m[2]]}", origin) + "/"


def has_siblings(site: str) -> bool:
    """Whether a site is one version's own folder, and not an alias."""
    return any(version[0] == site for version in _versions_in(urls.parent_of(site)))


def is_versioned(site: str) -> bool:
    """Whether a site is the folder of a version or of an alias."""
    return any(site in version for version in _versions_in(urls.parent_of(site)))


def listed_in(root: str, content: bytes) -> list[Version]:
    """Read a versions.json. Other tools write a file of the same name."""
    try:
        return [
            [f"{root}{urls.encode_file(name)}/" for name in (entry["version"], *entry["aliases"])]
            for entry in json.loads(content)
        ]
    except (ValueError, TypeError, KeyError, RecursionError):
        return []


def default_first(root: str, versions: list[Version], home: bytes) -> list[Version]:
    """The default is where `mike set-default` redirects, or else the newest that has an alias.

    The URL by which visitors reach it comes last in it, and may be its own again.
    """
    redirect = _DEFAULT_VERSION.search(home)
    default = root + urls.encode(redirect[1].decode(errors="replace")) + "/" if redirect else ""
    ordered = sorted(versions, key=lambda version: (default not in version, len(version) == 1))
    return [[*version, default] if default in version else version for version in ordered]


def _is_a_site(root: str, budget: TimeBudget) -> bool:
    """An owner who writes versions.json by hand may keep the newest version at the root."""
    manifest = fetching.fetch_manifest(root + FILE_NAME, budget)
    return isinstance(manifest, Manifest) and manifest.site == root and bool(manifest.pages)


def _look_at(url: str) -> bytes:
    fetched = http.fetch_once(url, TimeBudget(_LOOK_SECONDS, retries=False))
    return fetched.body if isinstance(fetched, http.Present) else b""


def _versions_in(root: str) -> list[Version]:
    return listed_in(root, _look_at(f"{root}versions.json"))
