"""Publish a scratch copy of a sample site on loopback, change it, and show what is sent.

Run by `make demo`, as `python -m sample_sites.demo GENERATOR` with mkdocs, pelican or sphinx.
"""

import datetime
import functools
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
import urllib.request
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

from sitebeacon.send.sandbox import Received, Sandbox


class Story(NamedTuple):
    command: list[str]
    output: str
    edited: str
    added: str
    added_text: str
    deleted: str
    added_url: str


STORIES = {
    "mkdocs": Story(
        ["mkdocs", "build", "--strict"],
        "site",
        "docs/guide/power.md",
        "docs/guide/winter.md",
        "# Winter\n\nIce under the sensor reads as a very calm tide.\n",
        "docs/sensors/pressure.md",
        "guide/winter/",
    ),
    "pelican": Story(
        ["pelican"],
        "output",
        "content/hydration.md",
        "content/spelt.md",
        f"Title: Spelt\nDate: {datetime.datetime.now(datetime.UTC).isoformat()}\n"
        "Slug: spelt\nCategory: Recipes\nTags: wheat\n\nSpelt drinks less water than wheat does.\n",
        "content/stale.md",
        "spelt.html",
    ),
    "sphinx": Story(
        ["sphinx", "-W", "docs", "site"],
        "site",
        "docs/guide/rain.rst",
        "docs/guide/wind.rst",
        "Measuring wind\n==============\n\nMount the vane well above the roof.\n",
        "docs/guide/serial.rst",
        "guide/wind.html",
    ),
}


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def main(generator: str, scratch: Path) -> None:
    story, project, live = STORIES[generator], scratch / "project", scratch / "live"
    shutil.copytree(Path(__file__).parent / generator, project)
    received: list[Received] = []
    sandbox = Sandbox(0, received.append)
    host = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietFiles, directory=live))
    for server in (sandbox, host):
        threading.Thread(target=server.serve_forever, daemon=True).start()
    # Built from nothing, so that neither your own key nor your CI service has a say.
    environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    environment |= {
        "CI": "true",
        "INDEXNOW_KEY": secrets.token_hex(16),
        "SITEBEACON_ENDPOINT": sandbox.endpoint,
        "SITE_URL": f"http://127.0.0.1:{host.server_port}",
    }

    def publish(title: str) -> None:
        print(f"\n== {generator}: {title}")
        for folder in (".cache", "docs/.cache", story.output):  # every CI machine is new
            shutil.rmtree(project / folder, ignore_errors=True)
        command = [sys.executable, "-m", *story.command]
        build = subprocess.run(
            command, cwd=project, env=environment, capture_output=True, text=True, check=False
        )
        log = build.stdout + build.stderr
        if build.returncode:
            sys.exit(log)
        for line in log.splitlines():
            if "sitebeacon:" in line:
                print(line[line.index("sitebeacon:") :])
        print(f"The sandbox received{':' if received else ' nothing.'}")
        for request in received:
            print("\n".join(f"  {request.status}  {url}" for url in request.urls))
        received.clear()
        shutil.rmtree(live, ignore_errors=True)
        shutil.copytree(project / story.output, live)

    publish("the first deploy, which puts the key file live")
    publish("the next build, which sends what was held")
    publish("no change")
    with (project / story.edited).open("a", encoding="utf-8") as page:
        page.write("\nThis paragraph is new.\n")
    (project / story.added).write_text(story.added_text, encoding="utf-8")
    (project / story.deleted).unlink()
    publish(f"edit {story.edited}, add {story.added}, delete {story.deleted}")
    added = project / story.added
    renamed = added.with_stem(f"{added.stem}-notes")
    renamed.write_text(
        story.added_text.replace("Slug: spelt", "Slug: spelt-notes"), encoding="utf-8"
    )
    added.unlink()
    publish(f"rename {story.added} to {renamed.name}")
    publish("no change, on another new machine")
    with urllib.request.urlopen(f"{environment['SITE_URL']}/{story.added_url}") as reply:
        target = re.search(r'url=([^"]+)', reply.read().decode())
    print(f"/{story.added_url} still answers {reply.status}, and leads to {target and target[1]}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
