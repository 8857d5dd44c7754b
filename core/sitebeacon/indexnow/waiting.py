"""Waiting until the live site serves a given build, and the key."""

import dataclasses
import itertools
from collections.abc import Callable
from typing import TypeVar

from sitebeacon._support import http
from sitebeacon._support.clock import TimeBudget
from sitebeacon.history import live
from sitebeacon.indexnow.key import KeyFile
from sitebeacon.manifest.model import FILE_NAME, Build, Manifest

T = TypeVar("T")
Waiting = Callable[[str, float], None]
"""Told what is being waited for, and for how many more seconds."""

_SLOWEST_POLL = 7  # the attempt whose back-off is kept from then on: about 8 s


class NotLive(Exception):
    """The text says what the live site shows instead."""

    def __init__(self, why: str, *, is_final: bool = False) -> None:
        super().__init__(why)
        self.is_final = is_final


@dataclasses.dataclass(frozen=True)
class Watch:
    site: str
    budget: TimeBudget
    on_wait: Waiting

    def for_manifest(self, build: Build | None = None, commit: str | None = None) -> Manifest:
        """The live manifest, once it is that of `build` or a later one, or of `commit`."""
        return self._until(lambda: self._look(build, commit))

    def for_key(self, key_file: KeyFile) -> None:
        def look() -> None:
            try:
                fault = key_file.fault_in(http.get(key_file.url, self.budget))
            except http.FetchError as error:
                why = f"{key_file.url} cannot be read: {error}"
                raise NotLive(why, is_final=not error.temporary) from None
            if fault:
                raise NotLive(f"the key file is not live: {fault}")

        self._until(look)

    def _until(self, look: Callable[[], T]) -> T:
        tries = itertools.count(1)
        while True:
            try:
                return look()
            except NotLive as state:
                if state.is_final or not self.budget.left:
                    raise
                self.on_wait(str(state), self.budget.left)
                self.budget.pause(min(next(tries), _SLOWEST_POLL))

    def _look(self, build: Build | None, commit: str | None) -> Manifest:
        url = self.site + FILE_NAME
        try:
            manifest = live.fetch_manifest(url, self.budget, retry=False)
        except live.Unreadable as fault:
            # A coming deploy replaces a corrupt manifest, but none is known to be coming.
            is_final = fault.is_hopeless or (fault.is_corrupt and not (build or commit))
            raise NotLive(str(fault), is_final=is_final) from None
        if manifest is None:
            raise NotLive(f"{url} is not there")
        if manifest.site != self.site:
            why = f"{url} was built for {manifest.site}"
            raise NotLive(why, is_final=not (build or commit))
        served = manifest.build
        if build and build.id not in (served.id, *served.ancestors):
            # A build that began before ours was deployed knows nothing of it, but has replaced it.
            if served.sequence < build.sequence or served.time <= build.time:
                raise NotLive(f"the live site still serves build {served.id}, not {build.id}")
        if commit and not (served.commit or "").lower().startswith(commit.lower()):
            was = (
                f"commit {served.commit[:12]}" if served.commit else "a build that names no commit"
            )
            raise NotLive(f"the live site still serves {was}, not {commit[:12]}")
        return manifest
