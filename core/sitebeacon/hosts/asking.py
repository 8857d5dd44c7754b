"""Asking the live host where it serves a page. Only an answer about that very page counts."""

import functools
from collections.abc import Iterable
from concurrent.futures import Future
from pathlib import Path

from sitebeacon import limits, urls
from sitebeacon._support import http
from sitebeacon._support.clock import TimeBudget
from sitebeacon._support.http import title_or_body
from sitebeacon.hosts import spelling

_SECONDS = 5
_MOST_HOPS = 3  # A host may change the case, the ending and the slash one at a time.


class Asker:
    """Each path is requested once, and none after the host has failed to answer."""

    def __init__(self, site: str, *, is_reachable: bool = True) -> None:
        self._site, self._is_reachable = site, is_reachable
        self._replies: dict[str, Future[http.Reply | http.Unknown]] = {}

    def start(self, paths: Iterable[str]) -> None:
        """Send these requests now, so that their replies need not be waited for one by one."""
        for path in paths if self._is_reachable else ():
            if path not in self._replies:
                budget = TimeBudget(_SECONDS, retries=False)
                url = self._site + path
                ask = functools.partial(http.request, url, budget, limit=limits.PAGE_BYTES)
                self._replies[path] = http.in_background(ask)

    def reply(self, path: str) -> http.Reply | None:
        self.start([path])
        reply = self._replies[path].result() if path in self._replies else None
        if isinstance(reply, http.Reply) and not reply.is_temporary_failure:
            return reply
        self._is_reachable = False
        return None

    def served_at(self, path: str, stem: str, file: Path, expected: str) -> str | None:
        """Give the spelling of a page's path that answers 200, or None if the host does not tell.

        An answer that was `expected` changes nothing, so it needs no proof.
        """
        at = path
        for _ in range(_MOST_HOPS + 1):
            if (reply := self.reply(at)) is None:
                return None
            if reply.status == 200:
                is_proven = at == expected or self._is_the_page(reply, stem, file, at != path)
                return at if is_proven else None
            moved = urls.below_or_home(self._site, to) if (to := reply.location) else None
            if moved is None or moved == at or spelling.ending_of(moved, stem) is None:
                return None
            if (at := moved) == expected:
                return at
        return None

    def _is_the_page(self, reply: http.Reply, stem: str, file: Path, was_redirected: bool) -> bool:
        """A firewall, a maintenance page or a single-page application answers 200 to anything."""
        title = title_or_body(reply.body)
        if file.is_file() and title == title_or_body(file.read_bytes()):
            return True
        ending = reply.url[len(self._site + stem) :] if stem else ".html"
        missing = self.reply(f"{stem}-sitebeacon-no-such-page{ending}")
        if missing is None or missing.status in (*http.NOT_FOUND, 403):
            return missing is not None
        return was_redirected and title != title_or_body(missing.body)
