"""HTTP with bounds on time, size and redirects, for replies that cannot be trusted."""

import itertools
import logging
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import NamedTuple, TypeVar

from sitebeacon import __version__, limits, urls
from sitebeacon._support.clock import TimeBudget

USER_AGENT = f"sitebeacon/{__version__} (sitemap and IndexNow client)"
_THREAD_NAME = "sitebeacon"
T = TypeVar("T")


class FetchError(Exception):
    """No usable reply came. The message never holds the URL, which may hold the key."""

    def __init__(self, why: str, *, temporary: bool) -> None:
        super().__init__(why)
        self.temporary = temporary


class Reply(NamedTuple):
    status: int
    body: bytes
    headers: Mapping[str, str]
    url: str

    @property
    def is_temporary_failure(self) -> bool:
        return self.status in (408, 425, 429) or self.status >= 500

    @property
    def retry_after(self) -> float:
        from urllib3.exceptions import InvalidHeader
        from urllib3.util import Retry

        try:
            return Retry().parse_retry_after(self.headers.get("Retry-After", "0"))
        except (InvalidHeader, ValueError, OverflowError):
            return 0.0


def in_background(job: Callable[[], T]) -> Future[T]:
    """Run a job on a thread that, unlike an executor's, cannot keep the process alive."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True, name=_THREAD_NAME).start()
    return future


def get(url: str, budget: TimeBudget, limit: int = limits.REPLY_BYTES) -> Reply:
    """One try at a URL, following its redirects."""
    for _ in range(limits.REDIRECTS + 1):
        reply = request(url, budget, limit=limit)
        if reply.status not in (301, 302, 303, 307, 308):
            return reply
        target = urls.resolve(url, reply.headers.get("Location", ""))
        if target is None or (urls.is_private(target) and not urls.is_private(url)):
            raise FetchError("it redirects to an address that is not public", temporary=False)
        url = target
    raise FetchError(f"it redirects more than {limits.REDIRECTS} times", temporary=False)


def with_retries(
    attempt: Callable[[], Reply],
    budget: TimeBudget,
    is_temporary: Callable[[Reply], bool] = lambda reply: reply.is_temporary_failure,
) -> Reply:
    """Repeat a request while its failure is temporary and patience lasts."""
    tries = itertools.count(1)
    while True:
        try:
            reply = attempt()
        except FetchError as error:
            if not (error.temporary and budget.pause(next(tries))):
                raise
        else:
            if not (is_temporary(reply) and budget.pause(next(tries), reply.retry_after)):
                return reply


def request(
    url: str, budget: TimeBudget, *, json: bytes | None = None, limit: int = limits.REPLY_BYTES
) -> Reply:
    """One GET, or one POST of `json`."""
    timeout = max(budget.request_timeout, 0.01)
    # A socket's time-out restarts with every byte and does not cover name look-ups.
    exchange = in_background(lambda: _exchange(url, json, limit, timeout))
    try:
        return exchange.result(timeout)
    except TimeoutError:
        raise FetchError(f"no answer within {timeout:.0f} s", temporary=True) from None


def _exchange(url: str, json: bytes | None, limit: int, timeout: float) -> Reply:
    import requests
    import urllib3

    class Session(requests.Session):
        def get_redirect_target(self, resp: requests.Response) -> None:
            """Keep requests from reading a redirect's body, which may be endless."""

    for logger in ("urllib3.connection", "urllib3.connectionpool"):
        logging.getLogger(logger).addFilter(_is_not_ours)
    deadline = time.monotonic() + timeout
    headers = {"User-Agent": USER_AGENT, "Cache-Control": "no-cache"}
    if json is not None:
        headers["Content-Type"] = "application/json; charset=utf-8"
    method = "GET" if json is None else "POST"
    try:
        with (
            Session() as session,
            session.request(
                method, url, data=json, headers=headers, timeout=timeout, stream=True
            ) as response,
        ):
            # Only a file that was found matters in full; of a refusal, the start is enough.
            whole = response.status_code == 200 and json is None
            pieces, size = [], 0
            for piece in response.iter_content(64 * 1024):
                pieces.append(piece)
                size += len(piece)
                if time.monotonic() > deadline:
                    raise TimeoutError
                if size > limit and whole:
                    raise FetchError(f"it is over {limit // limits.MB} MB", temporary=False)
                if size > limits.REPLY_BYTES and not whole:
                    break
            return Reply(response.status_code, b"".join(pieces), response.headers, url)
    except (TimeoutError, requests.Timeout):
        raise TimeoutError from None
    except requests.exceptions.SSLError:
        why = "its TLS certificate was refused (REQUESTS_CA_BUNDLE names a private CA)"
        raise FetchError(why, temporary=False) from None
    except requests.exceptions.ProxyError:
        raise FetchError("the proxy could not be reached", temporary=True) from None
    except requests.exceptions.ChunkedEncodingError:
        raise FetchError("the reply was cut off", temporary=True) from None
    except requests.ConnectionError:
        raise FetchError("the connection failed", temporary=True) from None
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        raise FetchError(f"the request failed ({type(error).__name__})", temporary=False) from None


def _is_not_ours(record: logging.LogRecord) -> bool:
    """urllib3 logs each URL, the key file's too, and a generator's --debug would show it."""
    return record.threadName != _THREAD_NAME
