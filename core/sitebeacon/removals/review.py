"""Classing each removed page, and finding the addresses that this build breaks."""

import dataclasses
from collections.abc import Collection, Iterable, Iterator, Mapping

from sitebeacon import limits, urls
from sitebeacon.hosts.patterns import WILDCARD
from sitebeacon.manifest.destinations import Destination, RemovalKind
from sitebeacon.removals.folders import count_by_folder
from sitebeacon.removals.model import Broken, Why
from sitebeacon.removals.routes import End, Route, Router

_FAULTS = {End.MISSING: Why.REDIRECT_TO_NOWHERE, End.LOOP: Why.REDIRECT_LOOP}


@dataclasses.dataclass
class Review:
    """Every collection holds paths, or is keyed by path."""

    site: str
    router: Router
    removed: Collection[str]
    """The live site's pages that this build does not list."""
    live_redirects: Mapping[str, str | None]
    moves: Mapping[str, str]

    def destination(self, path: str) -> Destination:
        route = self.router.follow(path)
        if route.target:
            return Destination(RemovalKind.REDIRECTED, route.target)
        if route.end is End.SERVED:
            return Destination(RemovalKind.UNLISTED)
        if (new := self.moves.get(path)) is not None:
            return Destination(RemovalKind.MOVED, self.site + new)
        return Destination(RemovalKind.GONE)

    def broken(self) -> list[Broken]:
        """The addresses that work on the live site, and will not after the deploy."""
        found = {}
        for path in self.removed:
            if (route := self.router.follow(path)).end is not End.SERVED:
                kind, target = self.destination(path)
                why = _FAULTS[route.end] if route.target else Why(kind)
                found[path] = Broken(self.site + path, why, target)
        for path, target in self.live_redirects.items():
            if (route := self._follow_redirect(path)).end is not End.SERVED:
                why = _FAULTS[route.end] if route.target else Why.REDIRECT_DROPPED
                found[path] = Broken(self.site + path, why, route.target or self._current(target))
        # A rule's pattern is reported only if none of the URLs that it covers is.
        known = count_by_folder(path for path in found if not WILDCARD.search(path))
        return [
            found[path]
            for path in sorted(found)
            if path in self.removed
            or not (wildcard := WILDCARD.search(path))
            or not known[path[: wildcard.start()]]
        ]

    def redirects(self, sources: Iterable[str]) -> dict[str, Route]:
        """Every redirect that we know of, given the stubs and the old paths of the rules.

        A former page stays known for as long as it redirects, even if only a splat covers it.
        """
        by_identity: dict[str, tuple[str, Route]] = {}
        for path in (*self.removed, *self.live_redirects, *sources):
            if len(path) > limits.URL_LENGTH or not urls.is_clean_path(path):
                continue
            route = self._follow_redirect(path)
            target, identity = urls.below(self.site, route.target or ""), urls.identity(path)
            only_respells = target not in (None, path) and urls.identity(target or "") == identity
            if route.target and not (only_respells and route.end is End.SERVED):
                by_identity.setdefault(identity, (path, route))
        return dict(sorted(by_identity.values()))

    def faulty(self, redirects: Mapping[str, Route]) -> Iterator[Broken]:
        """The redirects that do not work, from addresses that do not work on the live site."""
        for path, route in redirects.items():
            is_live = path in self.removed or path in self.live_redirects
            if route.end is not End.SERVED and not is_live:
                yield Broken(self.site + path, _FAULTS[route.end], route.target)

    def _follow_redirect(self, path: str) -> Route:
        return self.router.follow(path, may_be_pattern=path not in self.removed)

    def _current(self, target: str | None) -> str | None:
        """Where a dropped redirect should lead now, since its target may have changed too."""
        path = urls.below(self.site, target or "")
        if path is None:
            return target
        if path in self.moves:
            return self.site + self.moves[path]
        route = self.router.follow(path, may_be_pattern=True)
        return (route.target or target) if route.end is End.SERVED else None
