"""A local IndexNow endpoint that enforces the protocol, for rehearsal and tests."""

import json
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from sitebeacon import limits, urls
from sitebeacon._support.clock import TimeBudget
from sitebeacon.key import KeyFile
from sitebeacon.settings import parsers

_LARGEST_REQUEST = 32 * limits.MB


class Received(NamedTuple):
    """A request and the answer to it. The key is not kept."""

    method: str
    status: int
    message: str
    urls: list[str]


class _Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def judge(method: str, target: str, content_type: str, body: bytes) -> Received:
    submitted: list[str] = []
    try:
        fields = _fields(method, target, content_type, body)
        listed = fields.get("urlList")
        if not (isinstance(listed, list) and listed and all(isinstance(u, str) for u in listed)):
            raise _Refusal(400, "no URLs were given")
        submitted = listed
        _verify(fields, submitted)
    except _Refusal as refusal:
        return Received(method, refusal.status, str(refusal), submitted)
    return Received(method, 200, "accepted", submitted)


def _fields(method: str, target: str, content_type: str, body: bytes) -> dict[str, object]:
    if method == "GET":
        query = dict(parse_qsl(target.partition("?")[2]))
        url = query.pop("url", None)
        return {**query, "urlList": url and [url], "host": _netloc(url or "")}
    if method != "POST":
        raise _Refusal(405, "only GET and POST are allowed")
    if not content_type.lower().startswith("application/json"):
        raise _Refusal(400, "the Content-Type must be application/json")
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise _Refusal(400, "the body must be a JSON object")
    return fields


def _netloc(url: str) -> str:
    try:
        return urls.host(urls.normalise(url))
    except ValueError:
        raise _Refusal(400, "a URL is missing or malformed") from None


def _verify(fields: dict[str, object], submitted: list[str]) -> None:
    host, key, location = (fields.get(name) for name in ("host", "key", "keyLocation"))
    if not (isinstance(host, str) and isinstance(key, str) and isinstance(location, str | None)):
        raise _Refusal(400, "host and key are required, as text")
    if not parsers.KEY.fullmatch(key):
        raise _Refusal(422, "a key is 8 to 128 letters, digits and hyphens")
    if len(submitted) > limits.URLS_PER_REQUEST:
        raise _Refusal(422, f"a request takes at most {limits.URLS_PER_REQUEST:,} URLs")
    for url in submitted:
        if host.lower() not in (_netloc(url), urlsplit(url).hostname):
            raise _Refusal(422, "a URL does not belong to the host")
        if not url.isascii() or any(sign in url for sign in ' "<>\\^`{|}'):
            raise _Refusal(422, "a URL is not percent-encoded")
    first = urls.normalise(submitted[0])
    if location and _netloc(location) != urls.host(first):
        raise _Refusal(422, "keyLocation does not belong to the host")
    key_file = KeyFile(key, urls.normalise(location or f"{urls.origin(first)}/{key}.txt"), None)
    if not all(key_file.covers(urls.normalise(url)) for url in submitted):
        raise _Refusal(422, "a URL lies outside the folder of keyLocation")
    if failure := key_file.verify(TimeBudget(5, retries=False)):
        raise _Refusal(403, failure.why.replace(key_file.url, "its URL"))


class Sandbox(ThreadingHTTPServer):
    def __init__(self, port: int, on_request: Callable[[Received], None]) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.on_request = on_request

    @property
    def endpoint(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/indexnow"


class _Handler(BaseHTTPRequestHandler):
    server: Sandbox
    timeout = 10

    def _answer(self) -> None:
        length = self.headers.get("Content-Length", "0")
        is_sane = length.isdecimal() and len(length) < 10 and int(length) <= _LARGEST_REQUEST
        body = self.rfile.read(int(length)) if is_sane else b""
        received = judge(self.command, self.path, self.headers.get("Content-Type", ""), body)
        self.server.on_request(received)
        reply = (
            b"" if received.status == 200 else json.dumps({"message": received.message}).encode()
        )
        self.send_response(received.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _answer

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing, because the request line of a GET holds the key."""
