"""Deciding what the history is, from the live site and the local copy."""

import dataclasses
from collections.abc import Collection
from pathlib import Path

from sitebeacon import urls
from sitebeacon._support.messages import Log
from sitebeacon.content.facts import UNCOMPARED
from sitebeacon.content.reader import Reader
from sitebeacon.history.diff import Baseline
from sitebeacon.history.guesses import has_guesses, without_guesses
from sitebeacon.history.live import LiveSitemap, LiveView
from sitebeacon.history.state import State
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import FILE_NAME, HELD, Build, Change, Manifest, Mode, Record
from sitebeacon.settings import Settings

_ANCESTORS_KEPT = 50


@dataclasses.dataclass
class History:
    baselines: list[Baseline] = dataclasses.field(default_factory=list)
    builds: list[Build] = dataclasses.field(default_factory=list)
    """Those behind the baselines, the newest first."""
    source: str = "none: a new site"
    problem: str | None = None
    failures: int = 0
    builds_in_use: set[str] = dataclasses.field(default_factory=set)
    """Those whose receipts still matter."""

    @property
    def next_sequence(self) -> int:
        return 1 + max((build.sequence for build in self.builds), default=0)

    @property
    def ancestors(self) -> tuple[str, ...]:
        older = (ancestor for build in self.builds for ancestor in build.ancestors)
        return tuple(dict.fromkeys([*(b.id for b in self.builds), *older]))[:_ANCESTORS_KEPT]


def manifest_url(site: str, settings: Settings) -> str | None:
    """Where the network has the previous manifest, if the settings look there."""
    if settings.previous in ("auto", "live"):
        return site + FILE_NAME
    is_url = isinstance(settings.previous, str) and settings.previous != "local"
    return str(settings.previous) if is_url else None


@dataclasses.dataclass
class HistoryLoader:
    site: str
    settings: Settings
    state: State
    reader: Reader
    log: Log
    may_be_offline: bool
    history: History = dataclasses.field(default_factory=History)

    def from_disk(self, paths: Collection[str]) -> History:
        named = self.settings.previous
        file = named if isinstance(named, Path) else self.state.manifest
        try:
            manifest = self._load(file / FILE_NAME if file.is_dir() else file)
        except codec.InvalidManifest as damage:
            self._unknown(str(damage), None, paths)
            return self.history
        if manifest:
            self.history.source = str(named) if isinstance(named, Path) else "the local copy"
            self._add(manifest, is_deployed=True)
        elif isinstance(named, Path):
            self.log.warn(f"there is no previous manifest at {named}, so the site counts as new")
        return self.history

    def from_live(self, view: LiveView, paths: Collection[str]) -> History:
        live = self._own(view.manifest)
        local = self._local_copy(live)
        if live:
            self._with_live_manifest(live, local, paths)
        elif view.fault and local:
            self.history.source = "the local copy"
            self._note(f"{view.fault}. The local copy stands in for it", view.fault.is_offline)
            self._add(local, is_deployed=False)
        elif view.fault:
            self._unknown(str(view.fault), view.sitemap, paths, view.fault.is_offline)
        else:
            self._without_live_manifest(view.sitemap, local, paths)
        return self.history

    def _local_copy(self, live: Manifest | None) -> Manifest | None:
        """The local copy, unless the live build is that one or has taken it into account."""
        if self.settings.previous != "auto":
            return None
        if live and (build := codec.build_in(self.state.manifest)):
            is_absorbed = build.id in live.build.ancestors and not self.state.is_unfinished(
                build.id
            )
            if is_absorbed or build.id == live.build.id:
                return None
        try:
            return self._load(self.state.manifest)
        except codec.InvalidManifest as damage:
            self.log.warn(f"{damage}; that local copy is ignored")
            return None

    def _with_live_manifest(
        self, live: Manifest, local: Manifest | None, paths: Collection[str]
    ) -> None:
        self.history.source = "the live manifest"
        manifests = [live]
        if local:
            self.history.source += " and the local copy, which differ"
            local = without_guesses(local, live, paths)
            manifests = [live, local] if local.build.time < live.build.time else [local, live]
        for manifest in manifests:
            self._add(manifest, is_deployed=manifest is live)

    def _without_live_manifest(
        self, sitemap: LiveSitemap | None, local: Manifest | None, paths: Collection[str]
    ) -> None:
        url = manifest_url(self.site, self.settings)
        if sitemap and sitemap.is_ours and url != self.site + FILE_NAME:
            self._note(f"there is no manifest at {url}, so edits go unseen. Check 'previous'")
        elif sitemap and sitemap.is_ours:
            self._note(
                f"THE DEPLOY DROPS THE MANIFEST: {self.site} serves our sitemap but no "
                f"{FILE_NAME}, so a new machine cannot see edits. Make the deploy upload that "
                "file; or point the 'previous' setting at a copy that you keep"
            )
        if local:
            self.history.source = "the local copy"
            self._add(without_guesses(local, None, paths), is_deployed=False)
            if not has_guesses(local):
                return
        # No local copy, or one that was made offline and knew nothing of the live site.
        if sitemap is None:
            self.history.baselines.append(Baseline())
            return
        send_all = self.settings.first_run == "all" and not sitemap.is_ours
        self.history.source = "the live sitemap, adopted"
        self.history.baselines.append(_adopt(sitemap, paths, Change.ADDED if send_all else None))

    def _unknown(
        self, why: str, sitemap: LiveSitemap | None, paths: Collection[str], offline: bool = False
    ) -> None:
        self.history.source = "unknown"
        self._note(f"{why}. The history is unknown, so every page is owed once", offline)
        sitemap = sitemap or LiveSitemap(dict.fromkeys(paths), is_ours=False)
        self.history.baselines.append(_adopt(sitemap, paths, Change.UNKNOWN))

    def _note(self, problem: str, is_offline: bool = False) -> None:
        if is_offline and self.may_be_offline:
            self.log.info(f"the live site is out of reach (history: {self.history.source})")
        else:
            self.history.problem = problem
            self.log.warn(problem)

    def _load(self, file: Path) -> Manifest | None:
        try:
            return self._own(codec.decode(file.read_bytes(), str(file)))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, codec.InvalidManifest) as error:
            why = error.strerror if isinstance(error, OSError) else error
            raise codec.InvalidManifest(f"{file} cannot be read: {why}") from None

    def _own(self, manifest: Manifest | None) -> Manifest | None:
        if manifest and manifest.site != self.site:
            self.log.warn(
                f"the previous manifest is for {manifest.site}, so it is not this site's history. "
                f"If the site has not moved, correct its URL, which is now {self.site}"
            )
            return None
        return manifest

    def _add(self, manifest: Manifest, *, is_deployed: bool) -> None:
        build, history = manifest.build, self.history
        history.builds_in_use |= {build.id, *(d.event.build for d in manifest.owed.values())}
        owed = self.state.outstanding(manifest.owed)
        failures = build.failures
        if build.delivery is Mode.AFTER_DEPLOY and self.state.is_unfinished(build.id):
            failures += 1
        elif build.delivery is Mode.AFTER_DEPLOY and is_deployed:
            owed = {path: debt for path, debt in owed.items() if debt.standing in HELD}
        history.failures = max(history.failures, failures if owed else 0)

        is_same_method = manifest.method == self.reader.method
        by_its_method = None if is_same_method else self.reader.by_method(manifest.method)
        is_comparable = is_same_method or by_its_method is not None
        history.builds.append(build)
        history.baselines.append(
            Baseline(manifest.pages, manifest.removed, owed, None, is_comparable, by_its_method)
        )


def _adopt(sitemap: LiveSitemap, paths: Collection[str], presumed: Change | None) -> Baseline:
    """Another tool may spell a page by its file: `a.html` or `a/index.html` for our `a/`."""
    ours = {urls.identity(path): path for path in paths if path not in sitemap.dates}
    pages = {
        path if path in paths else ours.get(urls.identity(path), path): Record(
            UNCOMPARED, "", lastmod, None
        )
        for path, lastmod in sitemap.dates.items()
    }
    return Baseline(pages, presumed=presumed)
