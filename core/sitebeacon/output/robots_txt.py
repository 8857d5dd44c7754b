"""This decides which robots.txt crawlers will obey, and names the sitemaps in the site's own."""

import functools
import itertools
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from sitebeacon import urls
from sitebeacon._support import files
from sitebeacon.catalogue.model import Catalogue
from sitebeacon.catalogue.rules import FORBIDDEN
from sitebeacon.ci.environment import building_host
from sitebeacon.history.model import History
from sitebeacon.live.survey import LiveSite
from sitebeacon.manifest.model import RobotsRule
from sitebeacon.manifest.robots import SITEMAP_LINE, Robots, is_usable
from sitebeacon.pages.model import Site
from sitebeacon.pages.sitemap_reader import MARK

_DEEPEST = 5
NEW_FILE = f"# {MARK}\nUser-agent: *\nDisallow:\n"


class HostRobots(NamedTuple):
    """What is known about the robots.txt that the live site serves."""

    rules: Robots | None = None
    """The rules as they were last read, or None if they never were."""
    may_be_replaced: bool = False
    """Whether this build saw that the host supplies no file of its own."""
    is_awaited: bool = False
    """Whether they were never read, because of a failure that should pass."""


def on_host(site: Site, live: LiveSite, history: History) -> HostRobots:
    manifests = [earlier.manifest for earlier in history.builds]
    rules, may_be_replaced, is_awaited = None, False, False
    if isinstance(text := live.robots, str):
        # Cloudflare serves a file of comments alone for a site that has none.
        says_something = any(line.partition("#")[0].strip() for line in text.splitlines())
        is_the_hosts = (says_something and MARK not in text) or building_host(
            os.environ
        ) == "readthedocs"
        rules, may_be_replaced = Robots(text), not is_the_hosts
    elif known := [each.host_robots for each in manifests if each.host_robots is not None]:
        rules = Robots(remembered=known[0])
    elif text is not None and not site.has_own_robots:
        # With its history on disk, a build may never be able to reach the live site.
        is_awaited = text.is_temporary and (live.manifest is not None or not text.is_offline)
    # The next deploy replaces a file that was the last build's own.
    if rules and manifests and (history.live or manifests[0]).has_own_robots:
        rules = Robots()
    return HostRobots(rules, may_be_replaced, is_awaited)


def in_force(site: Site, host: HostRobots) -> Robots:
    """Give the rules that crawlers will find at the host's root once this build is deployed."""
    return Robots(_read(site.output) or "") if site.has_own_robots else host.rules or Robots()


def to_remember(
    site: Site, host: HostRobots, catalogue: Catalogue
) -> tuple[RobotsRule, ...] | None:
    if host.rules is None:
        return None
    forbidden = (url for url, why in catalogue.left_out.items() if why.rule == FORBIDDEN)
    paths = itertools.chain(catalogue.listed, (url.removeprefix(site.url) for url in forbidden))
    return () if site.has_own_robots else host.rules.to_remember(site.url, paths)


def _read(output: Path) -> str | None:
    file = output / "robots.txt"
    return files.decode(file.read_bytes()) if file.is_file() else None


def announce(site: Site, names: Sequence[str], dropped: Sequence[str], *, may_create: bool) -> None:
    found = _read(site.output)
    if found is None and not may_create:
        return
    text = NEW_FILE if found is None else found
    for name in dropped if MARK in text else ():
        text = text.replace(f"Sitemap: {site.url}{name}\n", "")
    text = SITEMAP_LINE.sub(functools.partial(_corrected, site), text)
    named = {
        urls.resolve(site.url, link) for link in Robots(text).sitemaps if is_usable(link, site.url)
    }
    newline = "\r\n" if "\r\n" in text else "\n"
    for url in (site.url + name for name in names if site.url + name not in named):
        text += newline if text and not text.endswith(("\n", "\r")) else ""
        text += f"Sitemap: {url}{newline}"
    if text != found:
        files.write(site.output / "robots.txt", text.encode())


def _corrected(site: Site, line: re.Match[str]) -> str:
    """Give a full URL to a line that engines cannot use, if it ends in one of the built files."""
    link = line[1]
    names = link.split("/")[-_DEEPEST:] if not is_usable(link, site.url) else []
    for path in ("/".join(names[start:]) for start in range(len(names))):
        if urls.is_clean_path(path) and os.path.isfile(site.output / unquote(path)):
            return line[0].removesuffix(link) + site.url + path
    return line[0]
