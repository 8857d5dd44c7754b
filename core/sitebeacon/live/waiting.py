"""Waiting until the live site serves a given build."""

import dataclasses

from sitebeacon._support import http
from sitebeacon._support.clock import Failure, OnWait, TimeBudget
from sitebeacon.live import fetching
from sitebeacon.manifest.model import FILE_NAME, Build, Manifest

_RETRY_SECONDS = 6 * 3600


@dataclasses.dataclass(frozen=True)
class Awaited:
    """The deploy to wait for. With neither a build nor a commit, any live manifest will do."""

    site: str
    build: Build | None = None
    commit: str | None = None

    def wait(self, budget: TimeBudget, on_wait: OnWait | None = None) -> Manifest | Failure:
        """Give the live manifest, once it is that of this deploy or of a later one."""
        return budget.retry(lambda: self._look(budget), on_wait)

    def within(self, seconds: float, on_wait: OnWait | None = None) -> Manifest | None:
        """Wait as `wait` does, for a caller that needs no reason."""
        found = self.wait(TimeBudget(seconds), on_wait)
        return found if isinstance(found, Manifest) else None

    def _look(self, budget: TimeBudget) -> Manifest | Failure:
        url = self.site + FILE_NAME
        # A deploy that is known to be coming will replace whatever is wrong with the manifest.
        is_coming = bool(self.build or self.commit)
        found = fetching.fetch_manifest(url, budget)
        if isinstance(found, Manifest):
            if found.site != self.site:
                return Failure(f"{url} was built for {found.site}", is_temporary=is_coming)
            return self._compare(found)
        if isinstance(found, http.Absent):
            return Failure(f"{url} is not there")
        may_pass = found.may_be_absent or (isinstance(found, fetching.Damaged) and is_coming)
        return Failure(found.why) if may_pass else found

    def _compare(self, manifest: Manifest) -> Manifest | Failure:
        build, served = self.build, manifest.build
        if build and not served.is_or_follows(build):
            # A build that began before ours was deployed knows nothing of it, but has replaced it.
            if served.sequence < build.sequence or served.time <= build.time:
                return Failure(f"the live site still serves build {served.id}, not {build.id}")
        if self.commit and not builds_of_commit(manifest, self.commit):
            was = (
                f"commit {served.commit[:12]}" if served.commit else "a build that names no commit"
            )
            return Failure(f"the live site still serves {was}, not {self.commit[:12]}")
        return manifest


def builds_of_commit(manifest: Manifest, commit: str) -> list[str]:
    """Give the ids of this commit's builds whose changes may be waiting to be sent."""

    def matches(other: str | None) -> bool:
        return (other or "").lower().startswith(commit.lower())

    live, earlier = manifest.build, [each for each in manifest.handovers if matches(each.commit)]
    if not matches(live.commit):
        return [each.build for each in earlier]
    # A build that soon follows one of the same commit, and changes nothing, is likely a retry.
    is_repeat = all(change.event.build != live.id for change in manifest.pending.values())
    retried = (each for each in earlier if is_repeat and live.time - each.time <= _RETRY_SECONDS)
    return [live.id, *(each.build for each in retried)]
