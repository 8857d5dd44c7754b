"""Choosing the earlier builds that a new one is compared with, from the live site and `state_dir`.

A change against any build that engines may know counts. A *trial* is a build that sent nothing and
was not seen live, such as one on a laptop. Engines know nothing of it, and it may hold a draft.
"""

import dataclasses
from collections.abc import Iterator
from pathlib import Path

from sitebeacon._support import clock
from sitebeacon._support.http import Unknown
from sitebeacon.history.model import ADOPTED, NEW_SITE, EarlierBuild, History
from sitebeacon.history.pending import Deploy
from sitebeacon.history.state import State
from sitebeacon.live.fetching import LiveSitemap
from sitebeacon.live.survey import LiveSite, manifest_url
from sitebeacon.log import Log
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import FILE_NAME, Build, Change, Manifest, Mode
from sitebeacon.settings import Settings

ANCESTORS_KEPT = 50
_LOST_REDIRECTS = (
    "If earlier builds wrote redirects for moved pages, this one lacks them: build again before "
    "you deploy"
)


def earlier_builds(
    site: str, settings: Settings, live: LiveSite, state: State, log: Log
) -> History:
    finder = _Finder(site, settings, state, log, live.is_optional)
    return dataclasses.replace(finder.find(live), other_sites=finder.other_sites)


def other_sites_in(state: State, settings: Settings) -> Iterator[Manifest]:
    """Yield the last published build of each other site that shares `state_dir`."""
    for site, theirs in state.of_other_sites():
        finder = _Finder(site, settings, theirs, Log(None, lambda message: None), False)
        copies = finder.local_copies(None)
        yield from [each.manifest for each in copies if not each.is_trial][:1]


@dataclasses.dataclass
class _Finder:
    site: str
    settings: Settings
    state: State
    log: Log
    may_be_offline: bool
    other_sites: list[Manifest] = dataclasses.field(default_factory=list)

    def find(self, live: LiveSite) -> History:
        if isinstance(self.settings.previous, Path):
            return self._from_file(self.settings.previous)
        if live.manifest is None:
            return self._from_state_dir()
        if isinstance(live.manifest, Unknown):
            return self._without_live_site(live.manifest, live.sitemap)
        if isinstance(live.manifest, Manifest) and self._is_own(live.manifest):
            return self._with_live_manifest(live.manifest)
        return self._without_live_manifest(live.sitemap)

    def _from_file(self, named: Path) -> History:
        try:
            manifest = self._load(named / FILE_NAME if named.is_dir() else named)
        except codec.InvalidManifest as damage:
            return self._unknown(str(damage))
        if manifest:
            return History(str(named), [EarlierBuild(manifest, Deploy.LIVE)])
        if not self.other_sites:
            self.log.warn(
                f"there is no previous manifest at {named}, so the site counts as new. If it is "
                "not new, correct the 'previous' setting"
            )
        return History()

    def _from_state_dir(self) -> History:
        copies = self.local_copies(None)
        if not copies and self.state.last_build.exists():
            return self._unknown(f"{self.state.last_build} is damaged, or is another site's")
        builds = [copy._replace(deploy=Deploy.ASSUMED) for copy in copies]
        return History("the local copy", builds) if builds else History()

    def _with_live_manifest(self, live: Manifest) -> History:
        copies = self.local_copies(live)
        builds = [*copies, EarlierBuild(live, Deploy.LIVE)]
        builds.sort(key=lambda earlier: earlier.manifest.build.time, reverse=True)
        description = "the live manifest" + (" and the local copy, which differ" if copies else "")
        return History(description, builds, live)

    def _without_live_site(self, failure: Unknown, sitemap: LiveSitemap | None) -> History:
        is_expected = self.may_be_offline and (failure.is_offline or failure.may_be_absent)
        if not (copies := self.local_copies(None, sitemap)):
            return self._unknown(failure.why, sitemap, is_expected=is_expected)
        problem = f"{failure.why}. The copy in state_dir is used instead"
        return self._report(History("the local copy", copies), problem, is_expected=is_expected)

    def _without_live_manifest(self, sitemap: LiveSitemap | None) -> History:
        copies = self.local_copies(None, sitemap)
        history = History("the local copy" if copies else NEW_SITE, copies)
        # Neither a trial nor a build that could not reach the live site tells what is there.
        lacks_history = not copies or _lacked_history(copies[0].manifest)
        has_only_trials = all(earlier.is_trial for earlier in copies)
        if lacks_history or (has_only_trials and (sitemap or not self.may_be_offline)):
            history = dataclasses.replace(history, sitemap=LiveSitemap({}, is_ours=False))
            if sitemap:
                sends_all = self.settings.first_run == "all" and not sitemap.is_ours
                history = History(
                    ADOPTED, copies, None, sitemap, Change.ADDED if sends_all else None
                )
        if not (sitemap and sitemap.is_ours):
            return history
        if (url := manifest_url(self.site, self.settings)) != self.site + FILE_NAME:
            problem = f"there is no manifest at {url}, so edits go unseen. Check 'previous'"
        else:
            problem = (
                f"THE DEPLOY DROPS THE MANIFEST: {self.site} serves our sitemap but no "
                f"{FILE_NAME}, so a new machine cannot see edits. Make the deploy upload that "
                "file; or point the 'previous' setting at a copy that you keep"
            )
        return self._report(history, problem)

    def _unknown(
        self, why: str, sitemap: LiveSitemap | None = None, *, is_expected: bool = False
    ) -> History:
        problem = (
            f"{why}. The history is unknown, so every page will be sent once"
            f"{'' if sitemap else ', and removals cannot be known'}"
        )
        if self.settings.redirect_moves:
            problem += f". {_LOST_REDIRECTS}"
        history = History("unknown", sitemap=sitemap, presumed=Change.UNKNOWN)
        return self._report(history, problem, is_expected=is_expected)

    def _report(self, history: History, problem: str, *, is_expected: bool = False) -> History:
        if is_expected:
            lost = (
                "" if history.builds or not self.settings.redirect_moves else f". {_LOST_REDIRECTS}"
            )
            self.log.info(f"the live site is out of reach, so the counts below may be off{lost}")
            return history
        self.log.warn(problem)
        return dataclasses.replace(history, problem=problem)

    def local_copies(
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
            self.log.warn(f"{damage}; that local copy is ignored. If this repeats, delete it")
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
            self.other_sites.append(manifest)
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
