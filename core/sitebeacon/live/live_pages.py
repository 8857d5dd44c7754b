"""Fetching pages of the live site politely, and checking that they are the build we know of."""

import collections
import time
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import Future
from typing import NamedTuple

from sitebeacon import limits, urls
from sitebeacon._support import http
from sitebeacon._support.clock import TimeBudget
from sitebeacon.content.facts import digest_of

PAST_THE_CAP = f"only {limits.LIVE_PAGES} live pages are fetched in one run"
OTHER_BYTES = "the host serves other bytes than were built"
MISSING = "the host has no such page"
OUT_OF_TIME = "max_wait ran out"
_TOO_MANY_REQUESTS = "the host asks for fewer requests (429)"

_LEAST_SECONDS = 10.0
_LONGEST_REQUEST = 10.0
_FAILURES_BEFORE_GIVING_UP = 20
_MOST_INSERTED_TAGS = 40


class LivePage(NamedTuple):
    path: str
    body: bytes | None = None
    """What the host served as this page, if anything."""
    problem: str | None = None
    """Why the body is no evidence of the earlier build. It is None when the digest matches."""


class LivePages:
    """One run's requests for live pages, which share a cap and a time budget."""

    def __init__(
        self,
        site: str,
        budget: TimeBudget,
        *,
        needs_exact_bytes: bool = True,
        gives_up: bool = True,
    ) -> None:
        """With `needs_exact_bytes`, a page with another digest counts towards giving up."""
        self._site = site
        self._budget = budget
        self.needs_exact_bytes = needs_exact_bytes
        self._deadline: float | None = None
        self._requests = 0
        self._failures = 0
        self._has_succeeded = not gives_up
        self._why_stopped: str | None = None

    def fetch(self, digests: Mapping[str, str], *, is_capped: bool = True) -> Iterator[LivePage]:
        """Yield a result for every path, in order. Put first the paths that matter most."""
        waiting: collections.deque[Future[LivePage]] = collections.deque()
        for path, digest in digests.items():
            if len(waiting) == limits.LIVE_PAGES_AT_ONCE:
                yield self._count(waiting.popleft().result())
            self._requests += is_capped
            waiting.append(self._start(path, digest))
        yield from (self._count(page.result()) for page in waiting)

    def not_served(self, paths: Collection[str]) -> set[str]:
        """Give the paths that have no page. Those past the cap are taken to be like the others."""
        self._has_succeeded = True  # No digest is known, so no page could count as usable.
        pages = list(self.fetch(dict.fromkeys(paths, "")))
        missing = {page.path for page in pages if page.problem == MISSING}
        return set(paths) if missing and not any(page.body for page in pages) else missing

    def _start(self, path: str, digest: str) -> Future[LivePage]:
        # A max_wait of 0 forbids waiting and retrying, but it still allows a first request.
        self._deadline = self._deadline or time.monotonic() + max(self._budget.left, _LEAST_SECONDS)
        if self._requests > limits.LIVE_PAGES:
            problem: str | None = PAST_THE_CAP
        else:
            problem = self._why_stopped or (
                OUT_OF_TIME if time.monotonic() > self._deadline else None
            )
        if problem is None:
            return http.in_background(lambda: self._get(path, digest))
        skipped: Future[LivePage] = Future()
        skipped.set_result(LivePage(path, problem=problem))
        return skipped

    def _get(self, path: str, digest: str) -> LivePage:
        url = self._site + path
        seconds = min(self._budget.request_timeout, _LONGEST_REQUEST)
        reply = http.get(url, TimeBudget(seconds, retries=False), limits.PAGE_BYTES)
        if isinstance(reply, http.Unknown):
            return LivePage(path, problem=reply.why)
        if reply.status == 429:
            self._why_stopped = _TOO_MANY_REQUESTS
            return LivePage(path, problem=_TOO_MANY_REQUESTS)
        if reply.status in http.NOT_FOUND:
            return LivePage(path, problem=MISSING)
        if reply.status != 200:
            return LivePage(path, problem=f"the host answers {reply.status}")
        if (built := as_built(reply.body, digest)) is not None:
            return LivePage(path, built)
        if not _is_same_page(url, reply.url):
            return LivePage(path, problem=f"it redirects to {reply.url.partition('?')[0]}")
        return LivePage(path, reply.body, OTHER_BYTES)

    def _count(self, page: LivePage) -> LivePage:
        """Give up on a host that has not served one usable page among the first several."""
        if page.problem is None or (page.body is not None and not self.needs_exact_bytes):
            self._has_succeeded = True
        elif not self._has_succeeded:
            self._failures += 1
            if self._failures == _FAILURES_BEFORE_GIVING_UP:
                self._why_stopped = self._why_stopped or page.problem
        return page


def _is_same_page(asked: str, answered: str) -> bool:
    """Hosts redirect between spellings of a page's path, and between their own names."""
    first, second = (urls.without_origin(url).lower() for url in (asked, answered))
    return urls.identity(first) == urls.identity(second)


def as_built(served: bytes, digest: str) -> bytes | None:
    """Recover the file with this digest, if `served` is that file with at most one block added.

    Hosts insert their analytics or add-ons at the end of the head, the body or the file.
    """
    if digest_of(served) == digest:
        return served
    for end in (served.rfind(b"</body>"), served.find(b"</head>"), len(served)):
        tag = max(end, 0)
        for _ in range(_MOST_INSERTED_TAGS):
            if (tag := served.rfind(b"<", 0, tag)) < 1:
                break
            for start in (tag, tag - 1):  # The block may begin with a line break.
                if digest_of(candidate := served[:start] + served[end:]) == digest:
                    return candidate
    return None
