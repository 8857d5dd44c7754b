"""A static host and an IndexNow engine on loopback, each able to misbehave."""

import contextlib
import json
import mimetypes
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import unquote

from sitebeacon.send import sandbox


class Reply(NamedTuple):
    status: int = 200
    body: bytes = b""
    headers: dict | None = None

    def __call__(self, request):
        request.send_response(self.status)
        for name, value in ({"Content-Length": len(self.body)} | (self.headers or {})).items():
            request.send_header(name, str(value))
        request.end_headers()
        request.wfile.write(self.body)


def endless(start=b"{", piece=b" " * 65536, pause=0.0, status=200, headers=None):
    def reply(request):
        request.send_response(status)
        for name, value in (headers or {}).items():
            request.send_header(name, value)
        request.end_headers()
        request.wfile.write(start)
        while not request.server.closing.wait(pause):
            request.wfile.write(piece)

    return reply


def silent(request):
    request.server.closing.wait()


def hang_up(request):
    request.connection.close()


def in_turn(*replies):
    """Each reply once, and then whatever the server would do by itself."""
    queue = list(replies)
    return lambda request: (queue.pop(0) if queue else request.server.respond)(request)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self)
        with contextlib.suppress(OSError, ValueError):  # the client may give up
            self.server.route(self)(self)

    do_POST = do_GET

    def log_message(self, *args):
        pass


class _Server(ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}/"
        self.requests = []
        self.closing = threading.Event()
        self.thread = threading.Thread(target=self.serve_until_closed, daemon=True)
        self.thread.start()

    def serve_until_closed(self):
        while not self.closing.is_set():
            self.handle_request()

    def handle_error(self, request, client_address):
        pass

    def close(self):
        if self.closing.is_set():
            return
        self.closing.set()
        socket.create_connection(self.server_address).close()  # This wakes the thread.
        self.thread.join()
        self.server_close()


class Host(_Server):
    """Serves `root`. `replies` overrides a path, or with "*" every path."""

    def __init__(self, root, tls=None):
        self.root, self.replies, self.missing = root, {}, Reply(404)
        super().__init__(tls)

    def route(self, request):
        return self.replies.get(request.path) or self.replies.get("*") or self.respond

    def respond(self, request):
        path = unquote(request.path.partition("?")[0]).lstrip("/")
        for file in (path, f"{path}index.html", f"{path}.html"):
            if (self.root / file).is_file():
                headers = {"Content-Type": mimetypes.guess_type(file)[0] or "text/plain"}
                return Reply(200, (self.root / file).read_bytes(), headers)(request)
        return self.missing(request)


class Engine(_Server):
    """Judges requests by the sandbox's rules, unless `reply` is set."""

    def __init__(self):
        self.reply, self.accepted = None, []
        super().__init__()
        self.endpoint = self.url + "indexnow"

    def route(self, request):
        return self.reply or self.respond

    def respond(self, request, status=200):
        content_type = request.headers.get("Content-Type", "")
        received = sandbox.judge(request.command, request.path, content_type, request.body)
        if received.status == 200:
            self.accepted += received.urls
        Reply(status if received.status == 200 else received.status)(request)

    def accept_with(self, status):
        self.reply = lambda request: self.respond(request, status)

    def take(self):
        accepted, self.accepted = self.accepted, []
        return accepted

    @property
    def payloads(self):
        return [json.loads(request.body) for request in self.requests]
