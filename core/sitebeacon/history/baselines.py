"""Turning the earlier builds into what a new one is compared with, and what it inherits."""

import dataclasses
import functools
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from sitebeacon import urls
from sitebeacon.catalogue import rules
from sitebeacon.catalogue.model import Catalogue, Listed
from sitebeacon.content import comparison
from sitebeacon.content.comparison import Revision
from sitebeacon.content.facts import UNCOMPARED, Facts, Method
from sitebeacon.content.reader import Reader
from sitebeacon.history.earlier import ANCESTORS_KEPT
from sitebeacon.history.model import EarlierBuild, History
from sitebeacon.history.pending import Deploy
from sitebeacon.history.state import State
from sitebeacon.live.fetching import LiveSitemap
from sitebeacon.manifest.model import Change, Handover, Manifest, Mode, Pending, Record, Removal
from sitebeacon.pages.model import BuiltPage, LeftOut


@dataclasses.dataclass(frozen=True)
class Baseline:
    """This is what engines may know of the site. A failed deploy or a rollback leaves two."""

    pages: Mapping[str, Record] = dataclasses.field(default_factory=dict)
    removed: Mapping[str, Removal] = dataclasses.field(default_factory=dict)
    pending: Mapping[str, Pending] = dataclasses.field(default_factory=dict)
    _: dataclasses.KW_ONLY
    presumed: Change | None = None
    """The change that every page is taken to have undergone, for want of fingerprints."""
    is_deployed: bool = True
    is_trial: bool = False
    """Whether nothing was ever sent for this build."""
    is_only_for_dates: bool = False
    is_comparable: bool = True
    by_its_method: Callable[[BuiltPage], Facts] | None = None
    """This reads a page as that build did, if it used another method than today's."""
    method: Method | None = None
    time: int = 0
    verdicts: Mapping[str, tuple[str, ...]] = dataclasses.field(default_factory=dict)
    """The parts that differ, by path. method_change.py and `compared_with` fill this in."""
    doubtful: Collection[str] = ()
    """These pages could not be compared, so they may or may not have changed."""
    respelled: Collection[str] = ()
    """Engines know these pages under another spelling."""
    held_back: Collection[str] = ()
    """These pages' only difference was taken for the theme's or a program's."""
    new_outputs: Mapping[str, int] = dataclasses.field(default_factory=dict)
    """What `compared_with` found for `Record.new_outputs`, by path."""

    def record_of(self, path: str) -> Record | None:
        """Give the page as engines know it. A removal that was never attempted does not count."""
        if (record := self.pages.get(path)) is None and path in self.removed:
            if (removal := self.pending.get(path)) and (removal.is_held or self.is_trial):
                return self.removed[path].record
        return record

    def compared_with(self, listed: Mapping[str, Listed], now: int) -> "Baseline":
        """Give a copy with all verdicts. They come at once, since pages may share an edit."""
        revisions = (
            Revision(
                path,
                record,
                each.facts,
                self.by_its_method and functools.partial(self.by_its_method, each.page),
                record.new_outputs,
            )
            for path, each in (listed.items() if self.is_comparable else ())
            if (record := self.record_of(path)) and record.digest != each.facts.digest
            if path not in self.verdicts
        )
        site = (record for path, record in self.pages.items() if path in listed)
        found = comparison.compare(revisions, site, (self.time, now))
        return dataclasses.replace(
            self,
            verdicts={**found.changed, **self.verdicts},
            held_back=found.held_back.union(self.held_back),
            new_outputs=found.new_outputs,
        )

    def without(self, paths: Collection[str]) -> "Baseline":
        if not paths:
            return self
        return dataclasses.replace(
            self,
            pages={path: page for path, page in self.pages.items() if path not in paths},
            removed={path: page for path, page in self.removed.items() if path not in paths},
            pending={path: change for path, change in self.pending.items() if path not in paths},
        )


def baselines_of(
    history: History, state: State, catalogue: Catalogue, reveals_key: Callable[[str], bool]
) -> list[Baseline]:
    """The newest comes first."""
    reader, found = catalogue.reader, []
    for earlier in history.builds:
        manifest = earlier.manifest
        baseline = Baseline(
            manifest.pages,
            manifest.removed,
            state.backlog(manifest, earlier.deploy).pending,
            is_deployed=earlier.deploy is not Deploy.UNKNOWN,
            is_trial=earlier.is_trial,
            is_only_for_dates=earlier.is_trial and history.live is not None,
            respelled=earlier.respelled,
            time=manifest.build.time,
        )
        if earlier.deploy is not Deploy.LIVE and (history.live or history.sitemap):
            baseline = _without_presumed_changes(baseline)
        baseline = baseline.without(_never_public(earlier, catalogue))
        found.append(_made_by(manifest.method, reader, baseline))
    if (former := history.predecessor) and not history.has_own_build:
        baseline = Baseline(pages := former.manifest.pages, time=former.manifest.build.time)
        if not former.is_stand_in:
            # Engines know none of the new URLs, and the key may not cover the old ones.
            kept = {path: page for path, page in pages.items() if path in catalogue.listed}
            baseline = dataclasses.replace(baseline, pages=kept, presumed=Change.ADDED)
        found.append(_made_by(former.manifest.method, reader, baseline))
    if history.sitemap or history.presumed:
        sitemap = history.sitemap or LiveSitemap(dict.fromkeys(catalogue.listed), is_ours=False)
        found.append(adopt(sitemap, catalogue.listed, history.presumed))
    return [each.without(set(filter(reveals_key, (*each.pages, *each.removed)))) for each in found]


def _made_by(method: Method, reader: Reader, baseline: Baseline) -> Baseline:
    by_its_method = None if method == reader.method else reader.reading_by(method)
    is_comparable = method == reader.method or by_its_method is not None
    return dataclasses.replace(
        baseline, method=method, by_its_method=by_its_method, is_comparable=is_comparable
    )


class Inheritance(NamedTuple):
    """What a build carries on from those before it."""

    sequence: int
    ancestors: tuple[str, ...]
    failures: int
    handovers: tuple[Handover, ...]


def inheritance(history: History, state: State) -> Inheritance:
    builds = [earlier.manifest.build for earlier in history.builds]
    ancestors = [*(build.id for build in builds), *(id for b in builds for id in b.ancestors)]
    failures, handovers = 0, dict[str, Handover]()
    for manifest, deploy, *_ in history.builds:
        build, backlog = manifest.build, state.backlog(manifest, deploy)
        is_sent_later = build.delivery is Mode.AFTER_DEPLOY
        if backlog.pending:
            failed_later = is_sent_later and build.id in state.attempted_builds
            failures = max(failures, build.failures + failed_later)
        if is_sent_later and deploy is Deploy.LIVE:
            saw = sorted({change.event.build for change in backlog.handed_over.values()})
            handovers[build.id] = Handover(build.id, build.commit, build.time, tuple(saw))
        for handover in manifest.handovers:
            handovers.setdefault(handover.build, handover)
    return Inheritance(
        1 + max((build.sequence for build in builds), default=0),
        tuple(dict.fromkeys(ancestors))[:ANCESTORS_KEPT],
        failures,
        tuple(handovers.values())[:ANCESTORS_KEPT],
    )


def _without_presumed_changes(baseline: Baseline) -> Baseline:
    """Drop the changes that a build only presumed, now that the live site can be read."""
    pages, pending = dict(baseline.pages), dict(baseline.pending)
    for path, change in baseline.pending.items():
        if change.event.change is Change.UNKNOWN:
            del pending[path]
            pages[path] = replace(pages[path], event=None, lastmod=None)
    return dataclasses.replace(baseline, pages=pages, pending=pending)


def _never_public(earlier: EarlierBuild, catalogue: Catalogue) -> set[str]:
    """Find the pages of an earlier build whose going must not be announced, or even recorded."""
    manifest = earlier.manifest
    gone = {p for p in manifest.pending if p in manifest.pages and p not in catalogue.listed}
    if earlier.is_trial:  # Another baseline has each page that was ever published.
        return gone
    return {path for path in gone if _was_listed_for_lack_of_robots(path, manifest, catalogue)}


def _was_listed_for_lack_of_robots(path: str, manifest: Manifest, catalogue: Catalogue) -> bool:
    """Whether a pending page was listed only because robots.txt could not be read at the time."""
    return (
        manifest.host_robots is None
        and manifest.pending[path].event.change in (Change.ADDED, Change.UNKNOWN)
        and catalogue.left_out.get(catalogue.site + path) == LeftOut(rules.FORBIDDEN)
    )


def adopt(sitemap: LiveSitemap, paths: Collection[str], presumed: Change | None) -> Baseline:
    dates = urls.respelled(sitemap.dates, paths)
    pages = {path: Record(UNCOMPARED, "", lastmod) for path, lastmod in dates.items()}
    return Baseline(pages, presumed=presumed)
