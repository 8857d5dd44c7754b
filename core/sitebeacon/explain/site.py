"""Choosing the pages of a built folder to compare with the live site, and comparing them."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from sitebeacon import urls
from sitebeacon._support import clock
from sitebeacon.catalogue.listing import Effort, list_pages
from sitebeacon.content.comparison import Parts, Revision, authors_edit, compare
from sitebeacon.content.facts import PARTS, UNCOMPARED, differing_parts, digest_of_stream
from sitebeacon.content.reader import Reader
from sitebeacon.content.workers import COMMAND_WORKERS
from sitebeacon.explain.selectors import Search, Selectors, Suggestion
from sitebeacon.history.respelling import Renames
from sitebeacon.hosts.host import Earlier
from sitebeacon.live.comparison import (
    Counterpart,
    Differences,
    LiveComparison,
    LiveCopy,
    likeliest_edits_first,
)
from sitebeacon.live.live_pages import MISSING, LivePages
from sitebeacon.manifest.model import Manifest
from sitebeacon.manifest.robots import Robots
from sitebeacon.output import robots_txt
from sitebeacon.output.robots_txt import HostRobots
from sitebeacon.pages.model import BuiltPage, Site
from sitebeacon.settings import Settings


class PageResult(NamedTuple):
    path: str
    change: str
    """One of added, changed, removed, unchanged and unknown."""
    differences: Differences
    unseen: tuple[str, ...] = ()
    """The parts whose fingerprints differ although the HTML shows no difference."""
    problem: str | None = None
    """Why the live page is missing, or is not the one that the live manifest describes."""
    is_shared: bool = False
    """Whether a build takes the difference for the theme's or a program's."""


class Explanation(NamedTuple):
    pages: list[PageResult]
    suggestion: Suggestion | None


@dataclasses.dataclass
class Explainer:
    site: Site
    settings: Settings
    files: Sequence[BuiltPage]
    """Every file in the built folder."""
    built: Manifest | None
    live: Manifest | None

    def __post_init__(self) -> None:
        """A page that the build only spells anew is compared with its live self."""
        if self.built and (live := self.live):
            renames = Renames(self.site.url, self._listed, self._listed.__getitem__)
            new = renames.of(live.pages, live.host.spelling)
            self.live = replace(live, pages={new.get(p, p): each for p, each in live.pages.items()})

    def path_of(self, spelling: str) -> str | None:
        """The path of the built or live page that `a`, `a/` or `a/index.html` means."""
        known = [*self._listed, *(self.live.pages if self.live else ())]
        if spelling in known:
            return spelling
        wanted = urls.identity(spelling)
        return next((path for path in known if urls.identity(path) == wanted), None)

    def explain(self, named: Sequence[str], source: LivePages) -> Explanation:
        """Compare the named paths, or else every page that may have changed."""
        published = self.live.pages if self.live else {}
        results = {
            path: PageResult(path, "unchanged", {}) for path in named or [*self._listed, *published]
        }
        suspects = {}
        for path in results:
            if path not in self._listed:
                results[path] = PageResult(path, "removed", {})
            elif self.built and self.live and path not in published:
                results[path] = PageResult(path, "added", {})
            elif parts := self._suspect_parts(path) or (PARTS if named else ()):
                suspects[path] = parts
        with LiveCopy.temporary(self.site, self._counterparts) as copy:
            copy.download(likeliest_edits_first(suspects), source)
            ignoring = functools.cache(functools.partial(self._comparison, copy))
            for path, parts in suspects.items():
                results[path] = self._result(path, parts, copy, ignoring(()))
            found = {path: page.differences for path, page in results.items() if page.differences}
            for path in self._not_sent({p: suspects[p] for p in found}, ignoring(())):
                results[path] = results[path]._replace(change="unchanged", is_shared=True)
                del found[path]
            suggestion = Search(copy, found, ignoring).suggestion()
        return Explanation([results[path] for path in named or sorted(results)], suggestion)

    def _not_sent(self, differing: Mapping[str, Parts], comparison: LiveComparison) -> set[str]:
        """Give those of the pages that a build counts as unchanged, although they differ."""
        built, live = self.built, self.live
        if built and live and self._is_same_method:
            pairs = [(p, old, built.pages[p]) for p, old in live.pages.items() if p in built.pages]
            revisions = (
                Revision(path, old, new, new_outputs=old.new_outputs)
                for path, old, new in pairs
                if old.digest != new.digest
            )
            site, times = (old for _, old, _ in pairs), (live.build.time, built.build.time)
            if all(self._fingerprinted_parts(path) is not None for path in differing):
                return differing.keys() - compare(revisions, site, times).changed.keys()
        if built and built.method.source != "html":
            return set()
        times = (live.build.time if live else 0, clock.now())
        return comparison.verdicts(differing, times).held_back

    @functools.cached_property
    def _listed(self) -> dict[str, BuiltPage]:
        """The built pages by path, spelt as the manifests spell them."""
        if self.built:
            by_path = {urls.path_of_file(page.file): page for page in self.files}
        else:
            by_path = self._choose_as_a_build_would()
        by_identity = {urls.identity(path): page for path, page in by_path.items()}
        if (manifest := self.built or self.live) and manifest.host.spelling.lower_case:
            by_identity = {name.lower(): page for name, page in by_identity.items()} | by_identity
        listed = {
            path: page
            for path in (manifest.pages if manifest else ())
            if (page := by_path.get(path) or by_identity.get(urls.identity(path)))
        }
        if not self.built:
            taken = {page.file for page in listed.values()}
            listed |= {path: page for path, page in by_path.items() if page.file not in taken}
        return {p: BuiltPage(page.file, self.site.url + p, page.kind) for p, page in listed.items()}

    def _choose_as_a_build_would(self) -> dict[str, BuiltPage]:
        """Give the pages of a folder that has no manifest. Warnings are left to the build."""
        host = Robots(remembered=(self.live and self.live.host_robots) or ())
        robots, effort = robots_txt.in_force(self.site, HostRobots(host)), Effort(COMMAND_WORKERS)
        earlier = Earlier(self.live.host, self.live.pages) if self.live else Earlier()
        catalogue = list_pages(
            self.site, self.settings, self.files, robots, earlier, None, effort, lambda _: None
        )
        return {path: each.page for path, each in catalogue.listed.items()}

    @functools.cached_property
    def _counterparts(self) -> Mapping[str, Counterpart]:
        published = self.live.pages if self.live else {}
        found = {}
        for path, page in self._listed.items():
            if path in published or not (self.built and self.live):
                with (self.site.output / page.file).open("rb") as stream:
                    digest = digest_of_stream(stream)
                record = published.get(path)
                live = (record.digest, record.new_outputs) if record else ("", 0)
                found[path] = Counterpart(page, digest, *live)
        return found

    def _fingerprinted_parts(self, path: str) -> tuple[str, ...] | None:
        """The parts in which the manifests differ, or None if they cannot tell."""
        new, old = (each.pages.get(path) if each else None for each in (self.built, self.live))
        if not (new and old) or new.digest != self._counterparts[path].built_digest:
            return None
        return differing_parts(old.fingerprint, new.fingerprint) or authors_edit(old, new)

    def _suspect_parts(self, path: str) -> tuple[str, ...]:
        counterpart = self._counterparts[path]
        is_same_file = counterpart.built_digest == counterpart.live_digest
        record = self.live.pages.get(path) if self.live else None
        if is_same_file or (record and record.fingerprint == UNCOMPARED):
            return ()
        parts = self._fingerprinted_parts(path)
        return PARTS if parts is None else parts

    def _comparison(self, copy: LiveCopy, ignored: Selectors) -> LiveComparison:
        settings = dataclasses.replace(
            self.settings, ignore_selectors=(*self.settings.ignore_selectors, *ignored)
        )
        pages = list(self._listed.values())
        reader = Reader(self.site.url, self.site.output, pages, "html", settings)
        return LiveComparison(copy, reader)

    def _result(
        self, path: str, parts: Sequence[str], copy: LiveCopy, comparison: LiveComparison
    ) -> PageResult:
        is_published = self.live is not None and path in self.live.pages
        problem = copy.problems.get(path)
        if path not in copy:
            if problem == MISSING and not is_published:
                return PageResult(path, "added", {})
            return PageResult(path, "unknown", {}, problem=problem)
        differences = comparison.differences(path, parts)
        certain = self._fingerprinted_parts(path) or () if self._is_same_method else ()
        unseen = tuple(part for part in certain if part not in differences)
        change = "changed" if differences or unseen else "unchanged"
        return PageResult(path, change, differences, unseen, problem if is_published else None)

    @functools.cached_property
    def _is_same_method(self) -> bool:
        """Whether the two manifests and this run all read pages in the same way."""
        if not (self.built and self.live):
            return False
        asked = replace(
            self.built.method,
            content_selector=self.settings.content_selector,
            ignore_selectors=self.settings.ignore_selectors,
        )
        return asked == self.built.method == self.live.method
