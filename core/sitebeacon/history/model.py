"""The earlier builds that a new one is compared with, and what else is known of the live site."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sitebeacon.history.pending import Deploy
from sitebeacon.hosts.host import Earlier
from sitebeacon.live.fetching import LiveSitemap
from sitebeacon.manifest.model import Change, Manifest

NEW_SITE = "none: a new site"
ADOPTED = "the live sitemap, adopted"


class EarlierBuild(NamedTuple):
    manifest: Manifest
    deploy: Deploy
    is_trial: bool = False
    respelled: Mapping[str, str] = {}
    """The path that this build gave each page that is now spelt otherwise, by the new path."""


class Former(NamedTuple):
    """A build of the same site at another address, such as the release before this one."""

    manifest: Manifest
    address: str
    """The URL by which visitors reach it."""
    is_replaced: bool = True
    """Whether they will get this build there instead, so that a missing page breaks a URL."""
    is_stand_in: bool = False
    """Whether this build only tries out changes to it, and will never be live at its own URL."""
    pages_at: str | None = None
    """The URL that serves its pages, where `address` may only redirect to them."""
    is_only_a_list: bool = False
    """Whether it was built without sitebeacon, so that nothing but its paths is known."""


@dataclasses.dataclass(frozen=True)
class History:
    description: str = NEW_SITE
    builds: Sequence[EarlierBuild] = ()
    """The newest comes first."""
    live: Manifest | None = None
    sitemap: LiveSitemap | None = None
    """The pages that are live, where no manifest tells."""
    presumed: Change | None = None
    """The change that each of those pages is taken to have undergone."""
    problem: str | None = None
    other_sites: Sequence[Manifest] = ()
    """The manifests for other site URLs that were met on the way. One may be this site's own."""
    former: Former | None = None

    @property
    def predecessor(self) -> Former | None:
        """The former build, if it has dates and fingerprints to carry over."""
        return None if self.former and self.former.is_only_a_list else self.former

    @property
    def latest_time(self) -> int:
        times = [earlier.manifest.build.time for earlier in self.builds]
        if self.sitemap and self.sitemap.is_ours:
            times += filter(None, self.sitemap.dates.values())
        return max(times, default=0)

    @property
    def has_own_build(self) -> bool:
        """Whether a build for this very site URL was published."""
        return any(not earlier.is_trial for earlier in self.builds)

    @property
    def builds_in_use(self) -> set[str]:
        """The ids of the builds whose receipts still matter."""
        return {id for earlier in self.builds for id in earlier.manifest.builds_in_use}

    @property
    def stale(self) -> set[str]:
        """The removed pages that engines may still find, since their files were deployed again."""
        return {path for each in self.builds if not each.is_trial for path in each.manifest.stale}

    def published(self, *, seen_live: bool) -> Manifest | None:
        """Give the newest build that engines may know, among those that were seen live or not."""
        known = (each for each in self.builds if not each.is_trial)
        found = (each for each in known if (each.deploy is Deploy.LIVE) == seen_live)
        return next((each.manifest for each in found), None)

    @property
    def published_manifests(self) -> list[Manifest]:
        """Give each manifest whose URLs a visitor may know, the likeliest to be live first."""
        others = (each.manifest for each in self.builds if not each.is_trial)
        found = filter(
            None, (self.predecessor and self.predecessor.manifest, self.deployed, *others)
        )
        return list({each.build.id: each for each in found}.values())

    @property
    def deployed(self) -> Manifest | None:
        """The live manifest, or else the local copy that is most likely to be live."""
        maybe = (e for e in self.builds if e.deploy is not Deploy.UNKNOWN or not e.is_trial)
        likeliest = min(maybe, key=lambda each: each.is_trial, default=None)
        return self.live or (likeliest.manifest if likeliest else None)

    @property
    def of_host(self) -> Earlier:
        """A trial is not live, so its guess about the host is worth no more than a new one."""
        published = (each.manifest for each in self.builds if not each.is_trial)
        if manifest := self.live or next(published, None):
            return Earlier(manifest.host, manifest.pages, is_open=self.live is not None)
        sitemap = self.sitemap
        return Earlier(paths=sitemap.dates, is_ours=sitemap.is_ours) if sitemap else Earlier()
