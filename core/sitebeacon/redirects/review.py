"""Classing each removed page, and finding the addresses that stop working."""

import dataclasses
import functools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from sitebeacon import limits, urls
from sitebeacon.catalogue import rules
from sitebeacon.catalogue.model import Catalogue
from sitebeacon.content import examine, head
from sitebeacon.history.diff import REMOVALS_KEPT, Changes
from sitebeacon.history.model import NEW_SITE, History
from sitebeacon.hosts.patterns import WILDCARD
from sitebeacon.hosts.rules import REDIRECTS_TO
from sitebeacon.key import reveals_key
from sitebeacon.live.live_pages import LivePages
from sitebeacon.manifest import public
from sitebeacon.manifest.model import (
    Break,
    Change,
    Destination,
    Redirect,
    Removal,
    RemovalKind,
    Why,
)
from sitebeacon.pages.model import LeftOut, Site
from sitebeacon.redirects.model import Breakage, Broken
from sitebeacon.redirects.own import OwnRedirects
from sitebeacon.redirects.routes import End, Route, Router
from sitebeacon.settings import Settings

_FAULTS = {End.MISSING: Why.REDIRECT_TO_NOWHERE, End.LOOP: Why.REDIRECT_LOOP}
_MAY_BE_STUBS = (head.REDIRECTS, head.REDIRECTING_SCRIPT, examine.NO_CONTENT, rules.STRAY)


def is_redirect(why: LeftOut) -> bool:
    """Whether a page is left out only because a stub or the host leads elsewhere."""
    return why.rule in (head.REDIRECTS, REDIRECTS_TO)


class Review(NamedTuple):
    destinations: dict[str, Destination]
    """What became of each removed page."""
    breakage: Breakage
    left_out: dict[str, LeftOut]
    """The catalogue's reasons, with the target of each stub."""
    removed: dict[str, Removal]
    redirects: dict[str, Redirect]
    broken: dict[str, Break]
    """These last three are what the manifest may say."""


class _Before(NamedTuple):
    """The addresses of the live site, by path."""

    removed: Collection[str] = ()
    """The pages that work there, and that this build does not list."""
    redirects: Mapping[str, Redirect] = {}
    broken: Mapping[str, Break] = {}


def review_redirects(
    site: Site,
    settings: Settings,
    catalogue: Catalogue,
    history: History,
    changes: Changes,
    own: OwnRedirects,
    live_pages: LivePages,
    now: int,
) -> Review:
    router = Router(
        site.output, catalogue.host_rules, catalogue.listed, own.files, catalogue.host.spelling
    )
    if before := _before(history, catalogue, router, live_pages):
        removed = [path for path in before.removed if not reveals_key(site.output, settings, path)]
        before = before._replace(removed=removed)
    return _Reviewer(catalogue, settings, router, own, before or _Before()).review(
        changes, now, is_checked=before is not None
    )


def _before(
    history: History, catalogue: Catalogue, router: Router, live_pages: LivePages
) -> _Before | None:
    """Give None if the history is unknown. A build that was never deployed does not count."""
    listed = catalogue.listed
    if history.presumed is Change.UNKNOWN:
        return None
    if history.sitemap and not (history.live or history.former):
        removed = [
            path for path in urls.respelled(history.sitemap.dates, listed) if path not in listed
        ]
        missing = [path for path in removed if router.follow(path).end is not End.SERVED]
        # A sitemap may list URLs that never worked, so the host is asked.
        dead = live_pages.not_served(missing)
        return _Before([path for path in removed if path not in dead])
    former = history.former
    if manifest := former.manifest if former and former.is_replaced else history.deployed:
        removed = [path for path in (*manifest.pages, *manifest.stale) if path not in listed]
        return _Before(dict.fromkeys(removed), manifest.redirects, manifest.broken)
    return _Before() if history.description == NEW_SITE or former else None


@dataclasses.dataclass
class _Reviewer:
    catalogue: Catalogue
    settings: Settings
    router: Router
    own: OwnRedirects
    before: _Before

    def __post_init__(self) -> None:
        self._site, self._removed = self.catalogue.site, set(self.before.removed)
        self._is_retired = rules.matcher(self.settings.retired)
        self._targets = public.Targets(self._site, self.catalogue.listed)

    def review(self, changes: Changes, now: int, *, is_checked: bool) -> Review:
        site, own, before, stubs = self._site, self.own, self.before, self._stubs()
        destinations = {path: self._destination(path) for path in changes.removed}
        routes = self._redirects([*own.written, *stubs, *self._rule_sources(stubs)])
        broken = self._broken()
        still_broken = {
            path: each
            for path, each in before.broken.items()
            if now - each.time <= REMOVALS_KEPT and not self._is_retired(path)
            if self._follow(path).end is not End.SERVED
        }
        never_worked = [
            Broken(site + path, _FAULTS[route.end], route.target)
            for path, route in routes.items()
            if route.end is not End.SERVED and not self._is_retired(path)
            if not (path in self._removed or path in before.redirects)
        ]
        remembered = still_broken | {
            path: Break(each.why, now, self._targets[each.target], self._targets[each.closest])
            for path, each in broken.items()
        }
        were_pages = {*changes.removed, *self._removed, *own.carried}
        were_pages.update(path for path, each in before.redirects.items() if each.was_page)
        working = {
            path: route.target
            for path, route in routes.items()
            if route.end is End.SERVED and (path in were_pages or not self._is_hidden(path))
        }
        # A move whose new page is gone is kept while it is reported, in case that is mended.
        ours = {
            old: Redirect(new, was_page=True, is_ours=True)
            for old, new in own.carried.items()
            if old in working or old in remembered or new in self.catalogue.listed
        }
        return Review(
            destinations,
            Breakage(
                list(broken.values()), broken_urls(site, still_broken), never_worked, is_checked
            ),
            {
                **self.catalogue.left_out,
                **{site + p: LeftOut(REDIRECTS_TO, to) for p, to in stubs.items()},
            },
            {
                path: replace(changes.removed[path], kind=kind, target=self._targets[target])
                for path, (kind, target) in destinations.items()
            },
            public.redirects(working, self._targets, former_pages=were_pages) | ours,
            {} if self.settings.on_broken_url == "ignore" else remembered,
        )

    def _destination(self, path: str) -> Destination:
        route = self.router.follow(path)
        if route.target:
            return Destination(RemovalKind.REDIRECTED, route.target)
        if route.end is End.SERVED:
            return Destination(RemovalKind.UNLISTED)
        if (new := self.own.moves.get(path)) in self.catalogue.listed:
            return Destination(RemovalKind.MOVED, f"{self._site}{new}")
        is_doubtful = path in self.own.not_compared
        return Destination(RemovalKind.NOT_COMPARED if is_doubtful else RemovalKind.GONE)

    def _broken(self) -> dict[str, Broken]:
        """Find the addresses that work on the live site, and will not after the deploy."""
        site, found = self._site, {}
        for path in self._removed:
            if (route := self.router.follow(path)).end is not End.SERVED:
                kind, target = self._destination(path)
                why = _FAULTS[route.end] if route.target else Why(kind)
                closest = None if target else self.own.closest.get(path)
                found[path] = Broken(site + path, why, target, _url(site, closest))
        for path, redirect in self.before.redirects.items():
            if path in self.before.broken or (route := self._follow(path)).end is End.SERVED:
                continue
            if route.target:
                found[path] = Broken(site + path, _FAULTS[route.end], route.target)
            elif path in self.own.carried:
                found[path] = Broken(
                    site + path, Why.REDIRECT_TO_NOWHERE, site + self.own.carried[path]
                )
            else:
                found[path] = Broken(
                    site + path, Why.REDIRECT_DROPPED, self._current(redirect.target)
                )
        # A rule's pattern is reported only if none of the URLs that it covers is.
        covered = {f for path in found if not WILDCARD.search(path) for f in urls.folders_of(path)}
        return {
            path: found[path]
            for path in sorted(found)
            if not self._is_retired(path)
            if path in self._removed
            or not (wildcard := WILDCARD.search(path))
            or path[: wildcard.start()] not in covered
        }

    def _redirects(self, sources: Iterable[str]) -> dict[str, Route]:
        """Follow every redirect that we know of, given the stubs and the old paths of the rules.

        A former page stays known for as long as it redirects, even if only a splat covers it.
        """
        by_identity: dict[str, tuple[str, Route]] = {}
        for path in (*self.before.removed, *self.before.redirects, *self.before.broken, *sources):
            if len(path) > limits.URL_LENGTH or not urls.is_clean_path(path):
                continue
            route = self._follow(path)
            target, identity = urls.below(self._site, route.target or ""), urls.identity(path)
            only_respells = target not in (None, path) and urls.identity(target or "") == identity
            if route.target and not (only_respells and route.end is End.SERVED):
                by_identity.setdefault(identity, (path, route))
        return dict(sorted(by_identity.values()))

    def _follow(self, path: str) -> Route:
        return self.router.follow(path, may_be_pattern=path not in self._removed)

    def _current(self, target: str | None) -> str | None:
        """Give where a dropped redirect should lead now, since its target may have changed too."""
        if target is None:
            return None
        route = self.router.follow(path := self.own.moves.get(target, target), may_be_pattern=True)
        return (route.target or self._site + path) if route.end is End.SERVED else None

    def _stubs(self) -> dict[str, str]:
        """Give the target of each file that only redirects."""
        stubs = {}
        for url, why in self.catalogue.left_out.items():
            if why.rule in _MAY_BE_STUBS:
                file = self.router.file_of(path := url.removeprefix(self._site))
                if target := file and self.router.stub_target(file):
                    stubs[path] = target
        return stubs

    def _rule_sources(self, stubs: Collection[str]) -> Iterator[str]:
        """Yield the old paths of the host's rules, except those of pages that are left out."""
        site, host_rules = self._site, self.catalogue.host_rules.rules
        left_out = self.catalogue.left_out.items() if host_rules else ()
        hidden = {
            urls.identity(url)
            for url, why in left_out
            if not is_redirect(why) and url.removeprefix(site) not in stubs
        }
        for rule in host_rules:
            path = urls.below(site, url := urls.origin(site) + urls.encode(rule.source))
            if rule.is_redirect and path is not None and urls.identity(url) not in hidden:
                if not self._is_hidden(path):
                    yield path

    def _is_hidden(self, path: str) -> bool:
        """Whether the owner keeps crawlers or visitors away from a path, or it holds the key."""
        catalogue, key = self.catalogue, self.settings.key
        if self._is_excluded(path) or path.startswith(rules.DRAFTS):
            return True
        if key and key.lower() in path.lower():
            return True
        return catalogue.host_rules.is_private(path) or catalogue.robots.forbids(self._site + path)

    @functools.cached_property
    def _is_excluded(self) -> Callable[[str], bool]:
        return rules.matcher(self.settings.exclude)


def broken_urls(site: str, breaks: Mapping[str, Break]) -> list[Broken]:
    return [
        Broken(site + path, each.why, _url(site, each.target), _url(site, each.closest))
        for path, each in sorted(breaks.items())
    ]


def _url(site: str, path: str | None) -> str | None:
    return None if path is None else site + path
