"""Telling at which URL a version built by mike is published.

With `canonical_version: latest`, mike sets every version's site_url to /latest/. That is true
only of the version which has that alias; any other keeps its own URL and its own history.
"""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from sitebeacon import page_url

if TYPE_CHECKING:
    from mkdocs.config.defaults import MkDocsConfig

_CLAIMED_ALIAS = "_SITEBEACON_MIKE_ALIAS"


def version() -> str | None:
    """Set in the build that `mike deploy` starts."""
    return os.environ.get("MIKE_DOCS_VERSION")


def _option(config: MkDocsConfig, name: str) -> str:
    mike: Any = config.plugins.get("mike")
    return str(mike.config.get(name) or "") if mike else ""


def note_alias(config: MkDocsConfig) -> None:
    """mike tells its build nothing of aliases, but it loads plugins in its own process first."""
    canonical = _option(config, "canonical_version")
    if canonical and not version() and canonical in sys.argv[1:]:
        os.environ[_CLAIMED_ALIAS] = canonical


def own_url(config: MkDocsConfig) -> str | None:
    """The URL of the version being built, if site_url names another version."""
    built, canonical = version(), _option(config, "canonical_version")
    if not built or not canonical or canonical in (built, os.environ.get(_CLAIMED_ALIAS)):
        return None

    from mike.commands import list_versions

    deployed = list_versions(config.remote_branch, _option(config, "deploy_prefix"))
    if not config.site_url or deployed.find(canonical) == (built, canonical):
        return None
    return page_url(urljoin(config.site_url.rstrip("/"), "."), f"{built}/")
