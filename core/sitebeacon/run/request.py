"""What `sitebeacon submit` is asked to send."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sitebeacon._support import clock
from sitebeacon.manifest.model import Change, Event, Manifest, Pending


class Withdrawn(NamedTuple):
    """A deploy that engines were told about, and that is no longer live."""

    location: str
    manifest: Manifest


@dataclasses.dataclass(frozen=True)
class Request:
    """By default, the request is for whatever is pending."""

    commit: str | None = None
    since: int | None = None
    everything: bool = False
    only: Sequence[str] = ()
    replaces: Withdrawn | None = None
    dry_run: bool = False

    @property
    def is_routine(self) -> bool:
        return self.since is None and not (self.everything or self.only or self.replaces)

    def select(
        self, site: str, manifest: Manifest | None, pending: Mapping[str, Pending]
    ) -> dict[str, Pending]:
        now = clock.now()
        requested = Pending(Event(Change.REQUESTED, (), now, ""), now)
        if manifest is None:
            return {url.removeprefix(site): requested for url in self.only}
        changes = dict(pending)
        if self.everything:
            changes = dict.fromkeys(manifest.pages, requested) | changes
        if self.replaces:
            differing = _differing_paths(self.replaces.manifest, manifest)
            changes = dict.fromkeys(differing, requested) | changes
        if self.since is not None:
            for path, event in manifest.events():
                if event and event.time >= self.since:
                    changes.setdefault(path, Pending(event, event.time))
        return changes

    def as_arguments(self, since: str) -> list[str]:
        """Give the flags that repeat this request, with every change from `since` on."""
        if self.only:
            return [word for url in self.only for word in ("--url", url)]
        words = ["--since", since, *(["--all"] if self.everything else [])]
        return [*words, "--replaces", self.replaces.location] if self.replaces else words


def _differing_paths(withdrawn: Manifest, live: Manifest) -> Iterator[str]:
    for path in sorted(withdrawn.pages.keys() | live.pages.keys()):
        old, new = withdrawn.pages.get(path), live.pages.get(path)
        if not (old and new and (old.digest == new.digest or old.fingerprint == new.fingerprint)):
            yield path
