"""What a visitor will get at a URL once this build is deployed."""

import enum
import functools
import os
from collections.abc import Container, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from sitebeacon import limits, urls
from sitebeacon.hosts.patterns import WILDCARD
from sitebeacon.hosts.providers import NETLIFY
from sitebeacon.hosts.rules import HostRules
from sitebeacon.hosts.spelling import Spelling, in_lower_case
from sitebeacon.pages.model import Kind
from sitebeacon.redirects import stubs

_MOST_HOPS = 20  # Browsers give up here, and call it a loop.
_STUB_OPENING = 64 * 1024


class End(enum.Enum):
    SERVED = enum.auto()
    MISSING = enum.auto()
    LOOP = enum.auto()


class Route(NamedTuple):
    end: End
    target: str | None = None
    """This is the last URL of the redirects, or the first of a loop. It is None without any."""
    tail: str = ""
    """The query and fragment that a visitor arrives with, at a page of this site."""


def without_tail(url: str) -> str:
    return url.partition("#")[0].partition("?")[0]


class Router:
    def __init__(
        self,
        output: Path,
        host: HostRules,
        listed: Container[str],
        overlay: Mapping[str, str | None] = {},
        spelling: Spelling | None = None,
    ) -> None:
        """`overlay` has the target of each stub that is yet to be written, or None to delete it."""
        self._overlay, self._spelling = overlay, spelling or Spelling()
        self._output, self._host, self._listed = output, host, listed
        self._site = host.site
        self._step = functools.cache(self._next)
        self.stub_target = functools.cache(self._read_stub)
        """Where a file leads, if it is a stub."""

    def follow(self, path: str, *, may_be_pattern: bool = False, tail: str = "") -> Route:
        """A rule's pattern can be followed too, since it matches itself."""
        is_pattern = may_be_pattern and bool(WILDCARD.search(path))
        hops: list[str] = []
        while isinstance(step := self._step(path, is_pattern, bool(hops)), str):
            below = urls.below_or_home(self._site, page := without_tail(step))
            if below is None:
                return Route(End.SERVED, step)  # Another site's page is taken on trust.
            path, tail = below, step.removeprefix(page) or tail
            if self._site + path in hops or len(hops) == _MOST_HOPS:
                return Route(End.LOOP, hops[0])
            hops.append(self._site + path)
            if len(path) > limits.URL_LENGTH:  # A rule that repeats its splat grows without end.
                return Route(End.LOOP, urls.truncate(hops[0], limits.URL_LENGTH))
        return Route(step, hops[-1] if hops else None, tail)

    def follow_link(self, url: str) -> Route:
        """Give a route that has a target, even if there is no redirect on the way."""
        if (path := urls.below_or_home(self._site, page := without_tail(url))) is None:
            return Route(End.SERVED, url)
        route = self.follow(path, tail=url.removeprefix(page))
        return route._replace(target=route.target or self._site + path)

    def _next(self, path: str, is_pattern: bool, is_redirected: bool) -> End | str:
        """Give the URL that one request redirects to, or else how the request ends."""
        if path in self._listed:
            return End.SERVED
        if not is_pattern and (respelled := self._host.vercel.respell(path)) != path:
            return self._site + respelled
        if self._host.provider is NETLIFY and in_lower_case(path) in self._listed:
            return self._site + in_lower_case(path)
        file = self.file_of(path)
        answer = self._host.answer(path)
        if answer and answer.rule.status == 200:
            if file or not answer.target.startswith(self._site):
                return End.SERVED
            if answer.rule.is_fallback:
                # An application may have a route there, but it is not the page that was removed.
                return End.SERVED if is_redirected else End.MISSING
            return answer.target
        if answer and (answer.rule.overrides_file or not file):
            if answer.rule.is_redirect:
                return answer.target
            if not is_pattern:
                return End.MISSING
        if file:
            # A rule that leads to a spelling which the host redirects may be led back by it.
            served = self._spelling.of(path, file) if is_redirected else path
            return self.stub_target(file) or (End.SERVED if served == path else self._site + served)
        if is_pattern and (wildcard := WILDCARD.search(path)):
            folder = unquote(path[: wildcard.start()].rpartition("/")[0])
            return End.SERVED if os.path.isdir(self._output / folder) else End.MISSING
        return self._other_spelling(path) or End.MISSING

    def file_of(self, path: str) -> str | None:
        """The file that the host serves at a path."""
        name = unquote(path, errors="surrogateescape")
        if name.startswith("/") or ".." in name.split("/"):
            return None
        files = urls.files_at(name)
        if self._host.provider.needs_html and not self._host.vercel.clean_urls:
            files = [file for file in files if file != f"{name}.html"]
        found = next(filter(self._exists, files), None)
        if found is None and self._host.vercel.clean_urls and name.endswith("/"):
            return self.file_of(path.removesuffix("/"))
        if found is None and self._host.provider is NETLIFY:
            return next(filter(None, (self._by_lower_case.get(f.lower()) for f in files)), None)
        return found

    def _exists(self, file: str) -> bool:
        if file in self._overlay:
            return self._overlay[file] is not None
        return os.path.isfile(f"{self._output}/{file}")

    @functools.cached_property
    def _by_lower_case(self) -> dict[str, str]:
        """Netlify finds a page in any case."""
        files = (file.relative_to(self._output).as_posix() for file in self._output.rglob("*.html"))
        return {file.lower(): file for file in (*files, *self._overlay) if self._exists(file)}

    def _other_spelling(self, path: str) -> str | None:
        """Where the host redirects by itself, when it has no file at a path."""
        name, spelling = urls.identity(path), self._host.provider.finds_page
        if unquote(path).removeprefix(name) not in spelling:
            return None
        if not (file := self.file_of(urls.encode_file(name))):
            return None
        found = urls.path_of_file(file)
        spellings = (found, urls.without_html(found))
        return self._site + next((each for each in spellings if each in self._listed), found)

    def _read_stub(self, file: str) -> str | None:
        if file in self._overlay or Kind.of_file(file) is not Kind.PAGE:
            return self._overlay.get(file)
        with open(f"{self._output}/{file}", "rb") as stream:
            return stubs.target_of(stream.read(_STUB_OPENING), self._site + urls.encode_file(file))
