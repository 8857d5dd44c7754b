"""This decides which robots.txt crawlers will obey, and names the sitemaps in the site's own."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sitebeacon import urls
from sitebeacon._support import files
from sitebeacon.history.sitemap_reader import MARK
from sitebeacon.manifest.model import Manifest
from sitebeacon.pages.model import Site
from sitebeacon.selection.robots import Robots

_NEW_FILE = f"# {MARK}\nUser-agent: *\nDisallow:\n"


class HostRobots(NamedTuple):
    """What is known about the robots.txt that the live site serves."""

    rules: str | None = None
    """This is the text that was last read: empty if it forbids nothing, None if never read."""
    may_be_replaced: bool = False
    """Whether this build saw that the host supplies no file of its own."""
    is_awaited: bool = False
    """Whether a temporary failure kept it from being read."""

    @classmethod
    def from_live(cls, text: str) -> "HostRobots":
        # Cloudflare serves a file of comments alone for a site that has none.
        says_something = any(line.partition("#")[0].strip() for line in text.splitlines())
        is_the_hosts = bool(os.environ.get("READTHEDOCS")) or (says_something and MARK not in text)
        return cls(text if Robots(text).has_rules else "", may_be_replaced=not is_the_hosts)


def _read(output: Path) -> str | None:
    file = output / "robots.txt"
    return files.decode(file.read_bytes()) if file.is_file() else None


def depends_on_host(site: Site) -> bool:
    """Whether crawlers will go by the host's robots.txt, and not by one in this build."""
    return not (urls.is_host_root(site.url) and (site.output / "robots.txt").is_file())


def in_force(site: Site, host: HostRobots) -> Robots:
    """Give the rules that crawlers will find at the host's root once this build is deployed."""
    return Robots((host.rules if depends_on_host(site) else _read(site.output)) or "")


def came_from(manifest: Manifest, text: str, sitemap_file: str) -> bool:
    """Whether a robots.txt was that build's own, so that the next deploy replaces it."""
    if manifest.has_own_robots is not None:
        return manifest.has_own_robots
    names_our_sitemap = manifest.site + sitemap_file in Robots(text).sitemaps
    return urls.is_host_root(manifest.site) and names_our_sitemap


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
