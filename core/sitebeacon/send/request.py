"""What `sitebeacon submit` is asked to send."""

import dataclasses
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sitebeacon._support import clock, values
from sitebeacon.manifest.model import Change, Event, Manifest, Pending
from sitebeacon.settings import Settings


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
    checks_pages: bool = False
    """Whether the upload may be half finished, so that each page must be seen to be live."""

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
            differing = differing_paths(self.replaces.manifest, manifest)
            changes = dict.fromkeys(differing, requested) | changes
        if self.since is not None:
            for path, event in manifest.events():
                if event and event.time >= self.since:
                    changes.setdefault(path, Pending(event, event.time))
        return changes

    def as_command(self, site: str, settings: Settings, left: Iterable[Pending]) -> str:
        """Repeat this request so that it works once later builds have taken `left` for sent."""
        words = ["sitebeacon", "submit", site]
        if self.only:
            words += [word for url in self.only for word in ("--url", url)]
        else:
            starts = [min(change.since, change.event.time) for change in left]
            guess = clock.now() - clock.DAY  # Without a manifest, the changes' age is unknown.
            words += ["--since", values.w3c(min(starts, default=self.since or guess))]
            words += ["--all"] if self.everything else []
            words += ["--replaces", self.replaces.location] if self.replaces else []
        return shlex.join([*words, *_as_flags(settings)])


def _as_flags(settings: Settings) -> list[str]:
    """Give the flags that another machine would need, with `<key>` in place of the key."""
    stored, words = settings.without_key(), []
    if settings.endpoint != Settings.endpoint:
        words += ["--endpoint", stored.endpoint]
    if settings.state_dir != Settings.state_dir.absolute():
        words += ["--state-dir", str(settings.state_dir)]
    if stored.key_location:
        words += ["--key-location", stored.key_location]
    return words if settings.verify_key else [*words, "--no-verify-key"]


def differing_paths(withdrawn: Manifest, live: Manifest) -> Iterator[str]:
    for path in sorted(withdrawn.pages.keys() | live.pages.keys()):
        old, new = withdrawn.pages.get(path), live.pages.get(path)
        if not (old and new and (old.digest == new.digest or old.fingerprint == new.fingerprint)):
            yield path
