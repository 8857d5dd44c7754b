"""Which addresses work on the live site, as far as the history tells."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from sitebeacon.content.facts import Method
from sitebeacon.history import baselines
from sitebeacon.history.pending import Deploy
from sitebeacon.history.sources import NEW_SITE, Sources
from sitebeacon.manifest.destinations import Destination
from sitebeacon.manifest.model import Change, Manifest, Record


class LiveSite(NamedTuple):
    """Every mapping is keyed by path. A new site has no addresses."""

    pages: Mapping[str, Record] = {}
    redirects: Mapping[str, str | None] = {}
    destinations: Mapping[str, Destination] = {}
    method: Method | None = None
    """This is None if the pages come from a sitemap, and so have no fingerprints."""


def find(sources: Sources, listed: Collection[str]) -> LiveSite | None:
    """Give None if the history is unknown. A build that was never deployed does not count."""
    if sources.presumed is Change.UNKNOWN:
        return None
    if sources.sitemap and not sources.live:
        return LiveSite(baselines.adopt(sources.sitemap, listed, None).pages)
    if manifest := sources.live or _likeliest(sources):
        return LiveSite(manifest.pages, manifest.redirects, manifest.destinations, manifest.method)
    return LiveSite() if sources.description == NEW_SITE else None


def _likeliest(sources: Sources) -> Manifest | None:
    """The local copy that is most likely to be live, when the site does not serve its manifest."""
    deployed = (
        earlier
        for earlier in sources.builds
        if earlier.deploy is not Deploy.UNKNOWN or not earlier.is_trial
    )
    earlier = min(deployed, key=lambda each: each.is_trial, default=None)
    return earlier.manifest if earlier else None
