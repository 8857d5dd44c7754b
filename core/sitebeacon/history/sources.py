"""Choosing the earlier builds that a new one is compared with, from the live site and `state_dir`.

A change against any build that engines may know counts. A *trial* is a build that sent nothing and
was not seen live, such as one on a laptop. Engines know nothing of it, and it may hold a draft.
"""

import dataclasses
from pathlib import Path
from typing import NamedTuple

from sitebeacon._support import clock
from sitebeacon._support.http import Unknown
from sitebeacon._support.messages import Log
from sitebeacon.content.facts import ALGORITHM
from sitebeacon.history.live import LiveSitemap, LiveView
from sitebeacon.history.pending import Deploy
from sitebeacon.history.state import State
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import FILE_NAME, Build, Change, Manifest, Mode
from sitebeacon.settings import Settings

ANCESTORS_KEPT = 50
NEW_SITE = "none: a new site"
ADOPTED = "the live sitemap, adopted"


class EarlierBuild(NamedTuple):
    manifest: Manifest
    deploy: Deploy
    is_trial: bool = False


@dataclasses.dataclass
class Sources:
    description: str = NEW_SITE
    builds: list[EarlierBuild] = dataclasses.field(default_factory=list)
    """The newest comes first."""
    live: Manifest | None = None
    sitemap: LiveSitemap | None = None
    """The pages that are live, where no manifest tells."""
    presumed: Change | None = None
    """The change that each of those pages is taken to have undergone."""
    problem: str | None = None
    overwritten: Manifest | None = None
    """A build of ours that an older release, which could not compare with it, has followed."""

    @property
    def latest_time(self) -> int:
        times = [earlier.manifest.build.time for earlier in self.builds]
        if self.sitemap and self.sitemap.is_ours:
            times += filter(None, self.sitemap.dates.values())
        return max(times, default=0)

    @property
    def host_robots(self) -> str | None:
        known = (earlier.manifest.host_robots for earlier in self.builds)
        return next((rules for rules in known if rules is not None), None)

    def keep_apart(self, state: State) -> None:
        """Save what engines may know, before a build that may be a trial replaces the last one."""
        for file, is_live in ((state.last_live, True), (state.last_sent, False)):
            known = (
                earlier.manifest
                for earlier in self.builds
                if not earlier.is_trial and (earlier.deploy is Deploy.LIVE) == is_live
            )
            if (manifest := next(known, None)) is None:
                state.discard(file)
            elif codec.build_in(file) != manifest.build:
                state.save(file, codec.encode(manifest))


def manifest_url(site: str, settings: Settings) -> str | None:
    """Give the URL of the previous manifest, unless the settings say to read it from disk."""
    if settings.previous in ("auto", "live"):
        return site + FILE_NAME
    is_url = isinstance(settings.previous, str) and settings.previous != "local"
    return str(settings.previous) if is_url else None


@dataclasses.dataclass
class SourceFinder:
    site: str
    settings: Settings
    state: State
    log: Log
    may_be_offline: bool
    """Whether this is a local build that will not send, so that it has no need of the network."""

    def find(self, view: LiveView | None) -> Sources:
        if isinstance(self.settings.previous, Path):
            return self._from_file(self.settings.previous)
        if view is None:
            return self._from_state_dir()
        if isinstance(view.manifest, Unknown):
            return self._without_live_site(view.manifest, view.sitemap)
        if isinstance(view.manifest, Manifest) and self._is_own(view.manifest):
            return self._with_live_manifest(view.manifest)
        return self._without_live_manifest(view.sitemap)

    def _from_file(self, named: Path) -> Sources:
        try:
            manifest = self._load(named / FILE_NAME if named.is_dir() else named)
        except codec.InvalidManifest as damage:
            return self._unknown(str(damage))
        if manifest:
            return Sources(str(named), [EarlierBuild(manifest, Deploy.LIVE)])
        self.log.warn(f"there is no previous manifest at {named}, so the site counts as new")
        return Sources()

    def _from_state_dir(self) -> Sources:
        copies = self._local_copies(None)
        if not copies and self.state.last_build.exists():
            return self._unknown(f"{self.state.last_build} is of no use")
        builds = [copy._replace(deploy=Deploy.ASSUMED) for copy in copies]
        return Sources("the local copy", builds) if builds else Sources()

    def _with_live_manifest(self, live: Manifest) -> Sources:
        copies = self._local_copies(live)
        builds = [*copies, EarlierBuild(live, Deploy.LIVE)]
        builds.sort(key=lambda earlier: earlier.manifest.build.time, reverse=True)
        description = "the live manifest" + (" and the local copy, which differ" if copies else "")
        return Sources(description, builds, live, overwritten=self._overwritten_by(live))

    def _overwritten_by(self, live: Manifest) -> Manifest | None:
        if live.method.algorithm >= ALGORITHM or self.settings.previous != "auto":
            return None
        for file in self.state.local_copies:
            if (build := codec.build_in(file)) and build.id in live.build.ancestors:
                return self._local_copy(file)
        return None

    def _without_live_site(self, failure: Unknown, sitemap: LiveSitemap | None) -> Sources:
        is_expected = self.may_be_offline and (failure.is_offline or failure.may_be_absent)
        if not (copies := self._local_copies(None, sitemap)):
            return self._unknown(failure.why, sitemap, is_expected=is_expected)
        problem = f"{failure.why}. The copy in state_dir is used instead"
        return self._report(Sources("the local copy", copies), problem, is_expected=is_expected)

    def _without_live_manifest(self, sitemap: LiveSitemap | None) -> Sources:
        sources = Sources(builds=self._local_copies(None, sitemap))
        if sources.builds:
            sources.description = "the local copy"
        # Neither a trial nor a build that could not reach the live site tells what is there.
        lacks_history = not sources.builds or _lacked_history(sources.builds[0].manifest)
        has_only_trials = all(earlier.is_trial for earlier in sources.builds)
        if lacks_history or (has_only_trials and (sitemap or not self.may_be_offline)):
            sources.sitemap = sitemap or LiveSitemap({}, is_ours=False)
            if sitemap:
                sends_all = self.settings.first_run == "all" and not sitemap.is_ours
                sources.description = ADOPTED
                sources.presumed = Change.ADDED if sends_all else None
        if not (sitemap and sitemap.is_ours):
            return sources
        if (url := manifest_url(self.site, self.settings)) != self.site + FILE_NAME:
            problem = f"there is no manifest at {url}, so edits go unseen. Check 'previous'"
        else:
            problem = (
                f"THE DEPLOY DROPS THE MANIFEST: {self.site} serves our sitemap but no "
                f"{FILE_NAME}, so a new machine cannot see edits. Make the deploy upload that "
                "file; or point the 'previous' setting at a copy that you keep"
            )
        return self._report(sources, problem)

    def _unknown(
        self, why: str, sitemap: LiveSitemap | None = None, *, is_expected: bool = False
    ) -> Sources:
        problem = (
            f"{why}. The history is unknown, so every page will be sent once"
            f"{'' if sitemap else ', and removals cannot be known'}"
        )
        sources = Sources("unknown", sitemap=sitemap, presumed=Change.UNKNOWN)
        return self._report(sources, problem, is_expected=is_expected)

    def _report(self, sources: Sources, problem: str, *, is_expected: bool = False) -> Sources:
        if is_expected:
            self.log.info("the live site is out of reach, so the counts below may be off")
        else:
            sources.problem = problem
            self.log.warn(problem)
        return sources

    def _local_copies(
        self, live: Manifest | None, sitemap: LiveSitemap | None = None
    ) -> list[EarlierBuild]:
        """Read those builds in `state_dir` that the live one has not already taken into account."""
        state = self.state
        if self.settings.previous not in ("auto", "local"):
            return []
        copies = []
        for file in state.local_copies:
            if live and (build := codec.build_in(file)) and _descends_from(live.build, build):
                is_trial = False
            elif manifest := self._local_copy(file):
                is_trial = file == state.last_build and self._is_trial(manifest.build, live)
                deploy = Deploy.ASSUMED if _shows(sitemap, manifest) else Deploy.UNKNOWN
                deploy = Deploy.LIVE if file == state.last_live else deploy
                copies.append(EarlierBuild(manifest, deploy, is_trial))
            else:
                continue
            if file == state.last_build and not is_trial:
                break  # It has taken the other two into account.
        return copies

    def _is_trial(self, build: Build, live: Manifest | None) -> bool:
        if build.id in self.state.attempted_builds:
            return False
        return build.id in self.state.local_builds or (build.delivery is Mode.NEVER and bool(live))

    def _local_copy(self, file: Path) -> Manifest | None:
        try:
            return self._load(file)
        except codec.InvalidManifest as damage:
            self.log.warn(f"{damage}; that local copy is ignored")
            return None

    def _load(self, file: Path) -> Manifest | None:
        try:
            manifest = codec.decode(file.read_bytes(), str(file))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, codec.InvalidManifest) as error:
            why = error.strerror if isinstance(error, OSError) else error
            raise codec.InvalidManifest(f"{file} cannot be read: {why}") from None
        return manifest if self._is_own(manifest) else None

    def _is_own(self, manifest: Manifest) -> bool:
        if manifest.site != self.site:
            self.log.warn(
                f"the previous manifest is for {manifest.site}, so it is not this site's history. "
                f"If the site has not moved, correct its URL, which is now {self.site}"
            )
        return manifest.site == self.site


def _lacked_history(manifest: Manifest) -> bool:
    """Whether a build took every page for changed, because it could not read the history."""
    return any(change.event.change is Change.UNKNOWN for change in manifest.pending.values())


def _descends_from(live: Build, build: Build) -> bool:
    is_long_past = live.sequence - build.sequence > ANCESTORS_KEPT and live.time > build.time
    return live.is_or_follows(build) or is_long_past


def _shows(sitemap: LiveSitemap | None, manifest: Manifest) -> bool:
    """Whether the live sitemap is this build's, which shows that its deploy succeeded."""
    if not (sitemap and sitemap.is_ours):
        return False
    # While the clock stands still, an edit does not move a date.
    has_clock_moved = clock.now() > manifest.build.time
    return has_clock_moved and sitemap.dates == {
        p: page.lastmod for p, page in manifest.pages.items()
    }
