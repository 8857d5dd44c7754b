"""Taking out of a local copy what it only assumed, once the live site can be read. Pure."""

import dataclasses
from collections.abc import Collection

from sitebeacon.manifest.model import Change, Manifest, Mode, PendingState


def has_guesses(local: Manifest) -> bool:
    return any(debt.event.change is Change.UNKNOWN for debt in local.owed.values())


def without_guesses(local: Manifest, live: Manifest | None, paths: Collection[str]) -> Manifest:
    """`paths` are those that today's build lists."""
    # Made while the site seemed new, as when its host showed a maintenance page.
    lineage = {live.build.id, *live.build.ancestors} if live else set()
    seemed_new = live is not None and lineage.isdisjoint({local.build.id, *local.build.ancestors})
    pages, owed = dict(local.pages), dict(local.owed)
    for path, debt in local.owed.items():
        is_added = debt.event.change is Change.ADDED
        is_live = live is not None and path in live.pages
        if debt.event.change is Change.UNKNOWN or (is_added and seemed_new and is_live):
            del owed[path]
            pages[path] = pages[path]._replace(event=None, lastmod=None)
        # A page that only a trial build ever had may be a draft, so its URL must not get out.
        is_trial = local.build.delivery is Mode.NEVER and debt.standing is PendingState.DUE
        if is_added and is_trial and live is not None and not is_live and path not in paths:
            del owed[path], pages[path]
    return dataclasses.replace(local, pages=pages, owed=owed)
