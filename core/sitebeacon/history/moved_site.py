"""Recognising a manifest for another site URL as this site's own history."""

import dataclasses
import itertools

from sitebeacon import urls
from sitebeacon.catalogue.model import Catalogue
from sitebeacon.content.facts import part_of
from sitebeacon.history.earlier import other_sites_in
from sitebeacon.history.model import EarlierBuild, Former, History
from sitebeacon.history.pending import Deploy
from sitebeacon.history.state import State
from sitebeacon.log import Log
from sitebeacon.manifest.model import Manifest
from sitebeacon.settings import Settings

_PARTS = ("title", "text")


def with_former_address(
    history: History, catalogue: Catalogue, settings: Settings, state: State, log: Log
) -> History:
    """Unless there is a history, look among the manifests that were met, and in `state_dir`."""
    site = catalogue.site
    if history.has_own_build:
        return history
    for manifest in itertools.chain(history.other_sites, other_sites_in(state, settings)):
        if _is_same_site(manifest, catalogue):
            is_usual = settings.previous in ("auto", "live", "local")
            log.info(
                f"this site was at {manifest.site}, so its dates and redirects carry over. If it "
                f"has moved, make each URL there redirect to the same path below {site}"
                + ("" if is_usual else ". Remove the 'previous' setting after this deploy")
            )
            is_served_here = is_usual and manifest in history.other_sites
            return following(history, Former(manifest, site if is_served_here else manifest.site))
    for manifest in history.other_sites[:1]:
        log.warn(
            f"the previous manifest is for {manifest.site}, and has other pages, so it is not this "
            f"site's history. If the site has not moved, correct its URL, which is now {site}"
        )
    return history


def following(history: History, former: Former) -> History:
    if history.has_own_build or former.is_only_a_list:
        return dataclasses.replace(history, former=former if former.is_replaced else None)
    description = f"the manifest of {former.manifest.site}"
    return History(description, history.builds, problem=history.problem, former=former)


def with_release(history: History, former: Former, site: str) -> History:
    """Add the version on mike's branch that this build follows."""
    if history.problem and not history.has_own_build and former.manifest.site == site:
        # It is what the live site would have served, if that could be read.
        builds = [*history.builds, EarlierBuild(former.manifest, Deploy.UNKNOWN)]
        return dataclasses.replace(history, builds=builds)
    return following(history, former)


def _is_same_site(manifest: Manifest, catalogue: Catalogue) -> bool:
    """Whether most of its pages are here, with the same title or the same text.

    The paths alone would not do, since translations of one site share them.
    """
    ours = {urls.identity(path).lower(): each.facts for path, each in catalogue.listed.items()}
    same = 0
    for path, page in manifest.pages.items():
        if facts := ours.get(urls.identity(path).lower()):
            parts = (part_of(page.fingerprint, p) == part_of(facts.fingerprint, p) for p in _PARTS)
            same += page.digest == facts.digest or any(parts)
    return 2 * same > len(manifest.pages)
