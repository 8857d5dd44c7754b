"""The hosts' own code: wrangler, and the matchers of Netlify and Vercel. See `make test-hosts`."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import threading
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

_QUIET = {
    "CI": "true",
    "WRANGLER_SEND_METRICS": "false",
    "WRANGLER_SEND_ERROR_REPORTS": "false",
    "WRANGLER_HIDE_BANNER": "true",  # The banner is what checks for updates.
    "CLOUDFLARE_CF_FETCH_ENABLED": "false",
}


def _tools():
    assert [name for _, name in socket.if_nameindex() if _is_up(name)] == ["lo"], "make test-hosts"
    return Path(os.environ["HOST_TOOLS"])


def _is_up(interface):
    return b"UP" in subprocess.check_output(["ip", "-brief", "link", "show", interface])


def match(cases, folder):
    """Each case has a host's name, its rule files and some paths."""
    command = ["node", _tools() / "match.mjs"]
    subprocess.run(command, input=json.dumps(cases).encode(), cwd=folder, check=True)
    return json.loads((folder / "answers.json").read_bytes())


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextlib.contextmanager
def wrangler(folder, port=None, *, workers=False):
    """Serve a folder as Cloudflare Pages does, or Workers. Gives the site's URL."""
    port, home = port or free_port(), folder.parent / "wrangler"
    home.mkdir(exist_ok=True)
    what = ["dev", "--name", "site", "--assets", folder] if workers else ["pages", "dev", folder]
    options = ["--ip", "127.0.0.1", "--port", str(port), "--compatibility-date", "2025-01-01"]
    options += ["--inspector-port", "0"]  # Otherwise two that start at once may pick the same.
    process = subprocess.Popen(
        [_tools() / "node_modules/.bin/wrangler", *what, *options],
        cwd=home,
        env={"PATH": os.environ["PATH"], "HOME": str(home), **_QUIET},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=(home / "errors.log").open("w"),
        start_new_session=True,
    )
    try:
        assert any(b"Ready on" in line for line in process.stdout), (
            home / "errors.log"
        ).read_text()
        threading.Thread(target=process.stdout.read, daemon=True).start()
        yield f"http://127.0.0.1:{port}/"
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def request(url):
    """Give the status and the Location of one GET."""
    parts = urlsplit(url)
    with contextlib.closing(HTTPConnection(parts.netloc, timeout=60)) as connection:
        connection.request("GET", parts.path)
        reply = connection.getresponse()
        return reply.status, reply.getheader("Location")
