"""HTTP with bounds on time, size and redirects, for replies that cannot be trusted."""

import dataclasses
import logging
import re
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import NamedTuple, NoReturn, TypeVar

from sitebeacon import __version__, limits, urls
from sitebeacon._support import files
from sitebeacon._support.clock import Failure, TimeBudget

USER_AGENT = f"sitebeacon/{__version__} (sitemap and IndexNow client)"
NOT_FOUND = (404, 410)
REDIRECTS = (301, 302, 303, 307, 308)
_THREAD_NAME = "sitebeacon"
_TITLE = re.compile(rb"<title[^<>]*>([^<]*)", re.IGNORECASE)
BOT_CHALLENGE = (
    "Cloudflare answers with a bot challenge. Turn off Bot Fight Mode, which no firewall rule can "
    "skip; or keep state_dir between builds and set submit: build, previous: local and "
    "verify_key: false"
)
T = TypeVar("T")


class Reply(NamedTuple):
    status: int
    body: bytes
    headers: Mapping[str, str]
    url: str

    @property
    def is_temporary_failure(self) -> bool:
        return self.status in (408, 425, 429) or self.status >= 500

    @property
    def is_redirect(self) -> bool:
        return self.status in REDIRECTS

    @property
    def location(self) -> str | None:
        """Where a redirect leads. This is None for any other reply, or for a malformed target."""
        target = self.headers.get("Location", "")
        return urls.resolve(self.url, target) if self.is_redirect else None

    @property
    def is_bot_challenge(self) -> bool:
        return self.headers.get("cf-mitigated") == "challenge"

    @property
    def retry_after(self) -> float:
        from urllib3.exceptions import InvalidHeader
        from urllib3.util import Retry

        try:
            return Retry().parse_retry_after(self.headers.get("Retry-After", "0"))
        except (InvalidHeader, ValueError, OverflowError):
            return 0.0


class _NotABoolean:
    def __bool__(self) -> NoReturn:
        raise TypeError("`if fetched:` would confuse an absent file with an unknown one")


@dataclasses.dataclass(frozen=True)
class Present(_NotABoolean):
    """The host served the file. `url` is where any redirects ended."""

    body: bytes
    headers: Mapping[str, str]
    url: str


@dataclasses.dataclass(frozen=True)
class Absent(_NotABoolean):
    """The host said that there is no such file."""

    why: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class Unknown(Failure, _NotABoolean):
    """The file may or may not exist. `why` never holds its URL, which may hold the key."""

    reply: Reply | None = None
    """The host's reply, if one came."""
    may_be_absent: bool = False
    """Some hosts give this reply for a missing file, and others when they are closed to us."""

    @property
    def is_offline(self) -> bool:
        return self.reply is None and self.is_temporary


Fetched = Present | Absent | Unknown


def fetch(url: str, budget: TimeBudget, limit: int = limits.REPLY_BYTES) -> Fetched:
    """Fetch a page or a file, and retry after a temporary failure."""
    return budget.retry(lambda: fetch_once(url, budget, limit))


def fetch_once(url: str, budget: TimeBudget, limit: int = limits.REPLY_BYTES) -> Fetched:
    reply = get(url, budget, limit)
    if isinstance(reply, Unknown):
        return reply
    if reply.status == 200:
        return Present(reply.body, reply.headers, reply.url)
    if reply.is_bot_challenge:
        return Unknown(BOT_CHALLENGE, is_temporary=False, reply=reply)
    why = f"the host answers {reply.status}"
    if reply.status in NOT_FOUND:
        return Absent(why)
    return Unknown(
        why,
        is_temporary=reply.is_temporary_failure,
        retry_after=reply.retry_after,
        reply=reply,
        may_be_absent=reply.status == 403,  # S3 answers 403 for a missing file.
    )


def fetch_text_once(url: str, budget: TimeBudget, limit: int = limits.REPLY_BYTES) -> Fetched:
    """Fetch a file that is not markup. Some hosts send their home page for a missing one."""
    fetched = fetch_once(url, budget, limit)
    if isinstance(fetched, Present) and files.decode(fetched.body[:256]).lstrip().startswith("<"):
        reply = Reply(200, fetched.body, fetched.headers, fetched.url)
        why = "the host answers with a web page"
        return Unknown(why, is_temporary=False, reply=reply, may_be_absent=True)
    return fetched


def title_or_body(page: bytes) -> bytes:
    """A maintenance or login page may differ from one request to the next, but not in its title."""
    return title[1] if (title := _TITLE.search(page)) else page


def seems_absent(fetched: object) -> bool:
    """Whether a file looks missing. That is enough to go on waiting, but not to forget anything."""
    return isinstance(fetched, Absent) or (isinstance(fetched, Unknown) and fetched.may_be_absent)


def get(url: str, budget: TimeBudget, limit: int = limits.REPLY_BYTES) -> Reply | Unknown:
    """Make one GET request, and follow its redirects."""
    for _ in range(limits.REDIRECTS + 1):
        reply = request(url, budget, limit=limit)
        if isinstance(reply, Unknown) or not reply.is_redirect:
            return reply
        target = reply.location
        if target is None or (urls.is_private(target) and not urls.is_private(url)):
            return Unknown("it redirects to an address that is not public", is_temporary=False)
        url = target
    return Unknown(f"it redirects more than {limits.REDIRECTS} times", is_temporary=False)


def request(
    url: str, budget: TimeBudget, *, json: bytes | None = None, limit: int = limits.REPLY_BYTES
) -> Reply | Unknown:
    """Make one GET request, or one POST of `json`."""
    timeout = max(budget.request_timeout, 0.01)
    # A socket's time-out restarts with every byte and does not cover name look-ups.
    exchange = in_background(lambda: _exchange(url, json, limit, timeout))
    try:
        return exchange.result(timeout)
    except TimeoutError:
        return Unknown(f"no answer within {timeout:.0f} s")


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


def _exchange(url: str, json: bytes | None, limit: int, timeout: float) -> Reply | Unknown:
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
            # A file that was found is read in full. For any other reply, the start is enough.
            whole = response.status_code == 200 and json is None
            pieces, size = [], 0
            for piece in response.iter_content(64 * 1024):
                pieces.append(piece)
                size += len(piece)
                if time.monotonic() > deadline:
                    raise TimeoutError
                if size > limit and whole:
                    return Unknown(f"it is over {limit // limits.MB} MB", is_temporary=False)
                if size > limits.REPLY_BYTES and not whole:
                    break
            return Reply(response.status_code, b"".join(pieces), response.headers, url)
    except (TimeoutError, requests.Timeout):
        raise TimeoutError from None
    except requests.exceptions.SSLError as error:
        if "CERTIFICATE_VERIFY_FAILED" not in str(error):
            return Unknown("the secure connection was cut off")
        why = "its TLS certificate was refused (REQUESTS_CA_BUNDLE names a private CA)"
        return Unknown(why, is_temporary=False)
    except requests.exceptions.ProxyError:
        return Unknown("the proxy could not be reached")
    except requests.exceptions.ChunkedEncodingError:
        return Unknown("the reply was cut off")
    except requests.ConnectionError:
        return Unknown("the connection failed")
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        return Unknown(f"the request failed ({type(error).__name__})", is_temporary=False)


def _is_not_ours(record: logging.LogRecord) -> bool:
    """urllib3 logs each URL, the key file's too, and a generator's --debug would show it."""
    return record.threadName != _THREAD_NAME
