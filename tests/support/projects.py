"""A site as its owner has it: sources, a build command, a host to deploy to and an engine."""

import json
import os
import shutil
import signal
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

from tests.support import fork_server
from tests.support.servers import Engine, Host

REPOSITORY = Path(__file__).parents[2]
GUARD = Path(__file__).parent / "guard"
KEY = "5f0c2a7e9b314d68a1c4e7f20b9d3a56"
DAY = 86400
TODAY = 1_798_200_000  # 2026-12-25T12:00:00Z
_INHERITED = ("PATH", "HOME", "TMPDIR", "SYSTEMROOT", "NETWORK_GUARD_LOG")

# A shell starts a background job deaf to Ctrl-C, and the programs that we stop would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Run(NamedTuple):
    status: int
    stdout: str
    stderr: str

    @property
    def log(self):
        return self.stdout + self.stderr

    @property
    def json(self):
        return json.loads(self.stdout)

    def checked(self, status):
        """Every run is also checked for a traceback and for the key."""
        assert status is None or self.status == status, self.log
        assert "Traceback" not in self.log, self.log
        assert KEY not in self.log, self.log
        return self


class Project:
    command = ()
    output_name = "site"
    starts_cold = not hasattr(os, "fork")
    """Whether each run starts a new Python, as `start` always does."""

    def __init__(self, folder, base="", python=sys.executable):
        self.root, self.base, self.python = folder / "project", base, Path(python)
        self.root.mkdir(parents=True)
        self.host, self.engine = Host(folder / "live"), Engine()
        self.output = self.root / self.output_name
        self.state_dir = self.root / ".cache" / "sitebeacon"
        self.url = self.host.url + base
        self.env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        self.env["PATH"] = f"{self.python.parent}{os.pathsep}{self.env['PATH']}"
        self.env |= {
            "PYTHONPATH": str(GUARD),
            "CI": "true",
            "INDEXNOW_KEY": KEY,
            "SITE_URL": self.url,
            "SITEBEACON_ENDPOINT": self.engine.endpoint,
            "SITEBEACON_MAX_WAIT": "0",
            "SOURCE_DATE_EPOCH": str(TODAY),
            "NO_MKDOCS_2_WARNING": "1",
            **{f"GIT_{who}_NAME": "Test" for who in ("AUTHOR", "COMMITTER")},
            **{f"GIT_{who}_EMAIL": "test@example.org" for who in ("AUTHOR", "COMMITTER")},
        }

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.host.close()
        self.engine.close()

    def write(self, name, text):
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        if file.suffix == ".py":
            # Python would reuse the bytecode if the size and the second of writing were the same.
            shutil.rmtree(file.parent / "__pycache__", ignore_errors=True)

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def append(self, name, text):
        self.write(name, (self.read(name) + textwrap.dedent(text)).encode())

    def replace(self, name, old, new):
        assert old in self.read(name), f"{old!r} is not in {name}"
        self.write(name, self.read(name).replace(old, new).encode())

    def delete(self, name):
        (self.root / name).unlink()

    def copy_sample(self, name):
        ignore = shutil.ignore_patterns("site", "output", ".cache")
        shutil.copytree(
            REPOSITORY / "sample_sites" / name, self.root, dirs_exist_ok=True, ignore=ignore
        )

    def next_day(self, days=1):
        self.env["SOURCE_DATE_EPOCH"] = str(int(self.env["SOURCE_DATE_EPOCH"]) + days * DAY)

    def look_public(self):
        """Spell loopback as 127.1, which the product takes for a real site and a real engine."""
        self.url = self.url.replace("127.0.0.1", "127.1")
        self.env["SITEBEACON_ENDPOINT"] = self.engine.endpoint.replace("127.0.0.1", "127.1")

    def cap_resources(self):
        """From here on, a run that needs over 2 GB or a minute of processor time fails."""
        self.env["CAP_RESOURCES"] = "1"

    def environment(self, **changes):
        return {
            name: str(value) for name, value in (self.env | changes).items() if value is not None
        }

    def start(self, module, *arguments, **env):
        return subprocess.Popen(
            [self.python, "-m", module, *map(str, arguments)],
            cwd=self.root,
            env=self.environment(**env),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )

    def finish(self, process, status=0):
        try:
            stdout, stderr = process.communicate(timeout=fork_server.TIMEOUT)
        finally:
            process.kill()
        return Run(process.returncode, stdout, stderr).checked(status)

    def run(self, module, *arguments, status=0, **env):
        if self.starts_cold:
            return self.finish(self.start(module, *arguments, **env), status)
        arguments, env = list(map(str, arguments)), self.environment(**env)
        return Run(*fork_server.run(self.python, module, arguments, self.root, env)).checked(status)

    def cli(self, *arguments, **options):
        return self.run("sitebeacon", *arguments, **options)

    def git(self, *arguments, **env):
        command = ["git", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.root, env=self.environment(**env), capture_output=True, check=True
        )
        return done.stdout.decode()

    def build(self, *arguments, **options):
        self.last = self.run(*self.command, *arguments, **options)
        return self.last

    def forget(self):
        shutil.rmtree(self.state_dir, ignore_errors=True)

    def deploy(self):
        shutil.rmtree(self.host.root / self.base, ignore_errors=True)
        shutil.copytree(self.output, self.host.root / self.base)

    def sent(self):
        """The paths that the engine has accepted since this was last asked, each only once."""
        accepted = [url.removeprefix(self.url) for url in self.engine.take()]
        assert len(accepted) == len(set(accepted)), accepted
        return set(accepted)

    def publish(self, *arguments, **options):
        """Build on a new machine and deploy. Gives what was sent."""
        self.forget()
        self.build(*arguments, **options)
        self.deploy()
        return self.sent()

    def establish(self, *arguments, **options):
        """Reach the steady state: live, with nothing owed. Gives every path."""
        key_file = self.host.root / self.base / f"{KEY}.txt"
        key_file.parent.mkdir(parents=True, exist_ok=True)
        key_file.write_text(KEY, encoding="utf-8")
        everything = self.publish(*arguments, **options)
        self.engine.requests.clear()
        self.next_day()
        return everything

    @property
    def manifest(self):
        return json.loads((self.output / "sitebeacon.json").read_bytes())

    @property
    def owed(self):
        manifest = self.manifest
        pages = manifest["pages"] | {path: row["page"] for path, row in manifest["removed"].items()}
        return {path for path, page in pages.items() if "pending" in page}

    @property
    def report(self):
        return json.loads((self.state_dir / "report.json").read_bytes())

    @property
    def reasons(self):
        return {row["url"].removeprefix(self.url): row["reason"] for row in self.report["urls"]}

    @property
    def left_out(self):
        return {row["url"].removeprefix(self.url): row["reason"] for row in self.report["left_out"]}

    def sitemap(self, name="sitemap.xml"):
        """Each `url` element, by path."""
        from lxml import etree

        entries = etree.parse(self.output / name).getroot()
        return {entry.findtext("{*}loc").removeprefix(self.url): entry for entry in entries}

    @property
    def lastmods(self):
        return {path: entry.findtext("{*}lastmod") for path, entry in self.sitemap().items()}

    def alternates(self, path):
        links = self.sitemap()[path].iterfind("{*}link")
        return {link.get("hreflang"): link.get("href").removeprefix(self.url) for link in links}


def document(title, body="", head=""):
    return (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><title>{title}</title>{head}'
        f"</head>\n<body><main><h1>{title}</h1>\n{body}</main></body></html>\n"
    )


class Folder(Project):
    """Finished HTML, for `sitebeacon build`."""

    @property
    def command(self):
        return ("sitebeacon", "build", "site", "--site-url", self.url)

    def page(self, file, body=None, head=""):
        self.write(f"site/{file}", document(file, body or f"<p>About {file}.</p>", head))

    def pages(self, *names):
        for name in names:
            self.page(f"{name}.html")
        return self

    def publish(self, *arguments, **options):
        for name in ("sitebeacon.json", "sitemap.xml", "sitemap.xml.gz"):  # as a clean build would
            (self.output / name).unlink(missing_ok=True)
        return super().publish(*arguments, **options)


class MkDocs(Project):
    command = ("mkdocs", "build")
    # Source maps, fonts and stemmers are most of what a theme has to copy, and mike to commit.
    unused_assets = ("*.map", "/webfonts/", "/css/fonts/", "/assets/javascripts/lunr/")

    def configure(self, *plugins, theme="mkdocs", settings=None, **config):
        theme = {"name": "material", "font": False} if theme == "material" else theme
        plugins = [*plugins, {"sitebeacon": settings or {}}]
        config = {
            "site_name": "Docs",
            "site_url": self.url,
            "theme": theme,
            "plugins": plugins,
            "exclude_docs": "\n".join(self.unused_assets),
            **config,
        }
        self.write("mkdocs.yml", json.dumps(config))  # JSON is YAML
        return self

    def pages(self, *names):
        for name in names:
            self.write(f"docs/{name}.md", f"# {name.title()}\n\nAll about {name}.\n")
        return self


class Pelican(Project):
    command = ("pelican",)
    output_name = "output"

    def configure(self, **settings):
        settings = {
            "SITEURL": self.url,
            "PATH": "content",
            "TIMEZONE": "UTC",
            "PLUGINS": ["sitebeacon"],
            "DELETE_OUTPUT_DIRECTORY": True,
            "SITEBEACON": {},
            **settings,
        }
        self.write(
            "pelicanconf.py", "".join(f"{name} = {value!r}\n" for name, value in settings.items())
        )
        return self

    def post(self, name, body=None, **metadata):
        slug = name.rpartition("/")[2]
        metadata = {
            "title": slug.title(),
            "slug": slug,
            "date": "2026-03-01 10:00",
            "lang": "en",
            **metadata,
        }
        lines = "".join(
            f"{field}: {value}\n" for field, value in metadata.items() if value is not None
        )
        self.write(
            f"content/{name}.md", f"{lines}\n{f'All about {slug}.' if body is None else body}\n"
        )

    def posts(self, *names):
        for day, name in enumerate(names, 1):
            self.post(name, date=f"2026-03-{day:02} 10:00")
        return self
