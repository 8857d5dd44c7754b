"""robots.txt: which one counts, and naming the sitemaps in it."""

import os
from collections.abc import Sequence
from pathlib import Path

from sitebeacon import urls
from sitebeacon._support import files
from sitebeacon.history.sitemap_reader import MARK
from sitebeacon.pages.model import Site
from sitebeacon.selection.robots import Robots

_NEW_FILE = f"# {MARK}\nUser-agent: *\nDisallow:\n"


def _read(output: Path) -> str | None:
    file = output / "robots.txt"
    return files.decode(file.read_bytes()) if file.is_file() else None


def is_supplied_by_host(live: str | None) -> bool:
    """Whether creating the file would replace one that the build does not have."""
    return bool(os.environ.get("READTHEDOCS")) or (live is not None and MARK not in live)


def in_force(site: Site, sitemap_file: str, live: str | None) -> Robots:
    """The rules that crawlers will find, at the root of the host, once this build is deployed."""
    robots = Robots(live or "")
    if not urls.is_host_root(site.url):
        return robots
    if (built := _read(site.output)) is not None:
        return Robots(built)
    # A live file that names our sitemap came from an earlier build, and is about to go.
    return Robots() if site.url + sitemap_file in robots.sitemaps else robots


def announce(site: Site, names: Sequence[str], dropped: Sequence[str], *, may_create: bool) -> None:
    found = _read(site.output)
    if found is None and not may_create:
        return
    text = _NEW_FILE if found is None else found
    for name in dropped if MARK in text else ():
        text = text.replace(f"Sitemap: {site.url}{name}\n", "")
    named = {urls.resolve(site.url, link) for link in Robots(text).sitemaps if "://" in link}
    newline = "\r\n" if "\r\n" in text else "\n"
    for url in (site.url + name for name in names if site.url + name not in named):
        text += newline if text and not text.endswith(("\n", "\r")) else ""
        text += f"Sitemap: {url}{newline}"
    if text != found:
        files.write(site.output / "robots.txt", text.encode())
