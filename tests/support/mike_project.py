"""A MkDocs project whose versions mike pushes to GitHub Pages on loopback."""

import importlib.util
import os
import re
import shutil
from pathlib import Path

import requests
from lxml import etree

from tests.support.gh_pages import serve_gh_pages
from tests.support.projects import MkDocs
from tests.support.removals import visit


class Mike(MkDocs):
    keeps_state = False

    def prepare(self, *, settings=None, **options):
        theme = {"name": "material", "font": False, "features": ["navigation.instant"]}
        extra = {"version": {"provider": "mike"}}
        self.configure({"mike": options}, theme=theme, extra=extra, settings=settings)
        self.write("run_mike.py", "import sys, mike.driver\nsys.exit(mike.driver.main())\n")
        if not (self.root / ".git").exists():
            serve_gh_pages(self)
        return self

    def mike(self, *arguments, push=True, **options):
        self.next_day()
        self.last = self.run("run_mike", *arguments, *(["--push"] if push else []), **options)
        return self.last

    def crawl(self):
        """Give the date of each path that a crawler finds from /robots.txt. Each must work."""
        robots = requests.get(self.host.url + "robots.txt", timeout=10).text
        sitemaps, found = re.findall(r"^Sitemap: (.+)", robots, re.MULTILINE), {}
        for url in sitemaps:
            root = etree.fromstring(requests.get(url, timeout=10).content)
            for entry in root.iterfind("{http://www.sitemaps.org/schemas/sitemap/0.9}*"):
                location = entry.findtext("{*}loc")
                if entry.tag.endswith("sitemap"):
                    sitemaps.append(location)
                    continue
                path = location.removeprefix(self.url)
                assert visit(self, path) == [path]
                found[path] = entry.findtext("{*}lastmod")
        return found

    def publish(self, *arguments, push=True, **options):
        """Run mike inside `sitebeacon publish`, and give what was sent."""
        self.next_day()
        if not self.keeps_state:
            self.forget()
        command = ["mike", *arguments, *(["--push"] if push else [])]
        self.last = self.cli("publish", "--", *command, **options)
        return self.sent()


class ZensicalMike(Mike):
    """Zensical's fork of mike is not on PyPI, so this makes its two differences to mike itself.

    It runs `zensical build`, and loads no plugin. FORK_OF_MIKE may name a checkout of the real one.
    """

    def prepare(self, *, settings=None, **options):
        super().prepare(settings=settings, **options)
        if not (fork := os.environ.get("FORK_OF_MIKE")):
            fork = self.root.with_name("fork")
            shutil.copytree(
                Path(importlib.util.find_spec("mike").origin).parent,
                fork / "mike",
                dirs_exist_ok=True,
            )
            (fork / "mike/mkdocs_utils.py").unlink()
            (fork / "mike/utils.py").write_text(_FORK_UTILS, encoding="utf-8")
            for file in ("commands.py", "driver.py"):
                text = (fork / "mike" / file).read_text(encoding="utf-8")
                text = re.sub(
                    r"(?m)^from \.mkdocs_plugin .*", "from .utils import MikePlugin", text
                )
                (fork / "mike" / file).write_text(
                    text.replace("mkdocs_utils", "utils"), encoding="utf-8"
                )
        self.env["PYTHONPATH"] += f"{os.pathsep}{fork}"
        self.starts_cold = True
        return self


_FORK_UTILS = """
import contextlib, json, os, subprocess, types

with open("mkdocs.yml", encoding="utf-8") as file:
    OPTIONS = {"alias_type": "symlink", "redirect_template": None, "deploy_prefix": ""}
    OPTIONS |= json.load(file)["plugins"][0]["mike"]
MikePlugin = types.SimpleNamespace(default=lambda: types.SimpleNamespace(config=OPTIONS))
inject_plugin = contextlib.nullcontext

def load_config(config_file=None):
    return {"site_dir": os.path.abspath("site"), "use_directory_urls": True, "plugins": {},
            "remote_branch": "gh-pages", "remote_name": "origin"}

def build(config_file, version, **options):
    environment = os.environ | {"MIKE_DOCS_VERSION": version}
    subprocess.run(["zensical", "build", "--clean"], env=environment, check=True)

def version_info():
    return "Zensical"
"""
