"""Carrying the history over to a new spelling of the same pages, such as `a` for `a.html`.

Such a page is neither removed nor moved. It keeps its record, and its new URL is sent once.
"""

import dataclasses
import functools
from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

from msgspec.structs import replace

from sitebeacon import urls
from sitebeacon.catalogue.model import Catalogue
from sitebeacon.history.model import EarlierBuild, History
from sitebeacon.history.pending import Deploy
from sitebeacon.hosts.spelling import Spelling
from sitebeacon.pages.model import BuiltPage

T = TypeVar("T")


def in_new_spelling(history: History, catalogue: Catalogue) -> History:
    listed, needs_html = catalogue.listed, catalogue.host_rules.provider.needs_html
    renames = Renames(catalogue.site, listed, lambda path: listed[path].page, needs_html)
    builds = [_build(each, renames) for each in history.builds]
    pairs = zip(history.builds, builds, strict=True)
    live = next((new.manifest for old, new in pairs if old.manifest is history.live), None)
    if former := history.former:
        respelled = _build(EarlierBuild(former.manifest, Deploy.LIVE), renames)
        former = former._replace(manifest=respelled.manifest)
    if sitemap := history.sitemap:
        new = renames.of(sitemap.dates, Spelling())
        dates, foreign = _rekeyed(sitemap.dates, new), _rekeyed(sitemap.foreign_dates, new)
        sitemap = dataclasses.replace(sitemap, dates=dates, foreign_dates=foreign)
    return dataclasses.replace(history, builds=builds, live=live, sitemap=sitemap, former=former)


@dataclasses.dataclass
class Renames:
    site: str
    listed: Collection[str]
    page_at: Callable[[str], BuiltPage]
    needs_html: bool = False

    def of(self, paths: Collection[str], spelling: Spelling) -> dict[str, str]:
        """Give the new path for each earlier one that named the same file in another way."""
        listed, old_paths = self.listed, {}
        for old in (path for path in paths if path not in listed):
            for new in self._by_name.get(urls.identity(old).lower(), ()):
                page = self.page_at(new)
                own = page.url.removeprefix(self.site)
                is_same = urls.leads_to(old, page.file) or old == spelling.of(own, page.file)
                # A spelling that stops working needs a redirect, so the page counts as moved.
                breaks = self.needs_html and new == f"{old.rstrip('/')}.html"
                if is_same and not breaks and new not in paths:
                    old_paths[new] = old
        return {old: new for new, old in old_paths.items()}

    @functools.cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.listed:
            found.setdefault(urls.identity(path).lower(), []).append(path)
        return found


def _build(earlier: EarlierBuild, renames: Renames) -> EarlierBuild:
    manifest = earlier.manifest
    if not (new := renames.of(manifest.pages, manifest.host.spelling)):
        return earlier
    taken = set(new.values())
    manifest = replace(
        manifest,
        pages=_rekeyed(manifest.pages, new),
        pending=_rekeyed({p: each for p, each in manifest.pending.items() if p not in taken}, new),
        removed={
            path: replace(each, target=new[each.target]) if each.target in new else each
            for path, each in manifest.removed.items()
            if path not in taken
        },
        redirects={
            path: replace(each, target=new[each.target]) if each.target in new else each
            for path, each in manifest.redirects.items()
        },
    )
    return earlier._replace(manifest=manifest, respelled={to: old for old, to in new.items()})


def _rekeyed(by_path: Mapping[str, T], new: Mapping[str, str]) -> dict[str, T]:
    return {new.get(path, path): value for path, value in by_path.items()}
