"""Which redirects and targets a manifest may name. A short link or a draft must stay secret."""

import functools
from collections.abc import Collection, Container, Mapping

from sitebeacon import urls
from sitebeacon.hosts.patterns import WILDCARD
from sitebeacon.manifest.model import Redirect


class Targets:
    def __init__(self, site: str, listed: Collection[str]) -> None:
        self._site, self._listed = site, listed

    def __getitem__(self, url: str | None) -> str | None:
        """Give the listed page that a URL leads to, or its pattern if that covers listed pages."""
        bare = (url or "").partition("#")[0].partition("?")[0]
        path = urls.below_or_home(self._site, bare)
        if path is None or path in self._listed:
            return path
        if wildcard := WILDCARD.search(path):
            return path if path[: wildcard.start()] in self._folders else None
        return self._by_identity.get(urls.identity(path))

    @functools.cached_property
    def _by_identity(self) -> dict[str, str]:
        return {urls.identity(path): path for path in self._listed}

    @functools.cached_property
    def _folders(self) -> set[str]:
        return {folder for path in self._listed for folder in urls.folders_of(path)}


def redirects(
    working: Mapping[str, str | None], targets: Targets, *, former_pages: Container[str]
) -> dict[str, Redirect]:
    """Keep those that start at a page that was listed, or end at one that is."""
    found = ((path, Redirect(targets[url], path in former_pages)) for path, url in working.items())
    return {path: each for path, each in found if each.was_page or each.target is not None}
