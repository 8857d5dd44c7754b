"""Naming the sitemaps in robots.txt."""

import os
from collections.abc import Sequence
from pathlib import Path

from sitebeacon import files, urls
from sitebeacon.history.sitemap_reader import MARK
from sitebeacon.selection.robots import Robots

_NEW_FILE = f"# {MARK}\nUser-agent: *\nDisallow:\n"


def read(output: Path) -> str | None:
    file = output / "robots.txt"
    return files.decode(file.read_bytes()) if file.is_file() else None


def is_supplied_by_host(live: str | None) -> bool:
    """Whether creating the file would replace one that the build does not have."""
    return bool(os.environ.get("READTHEDOCS")) or (live is not None and MARK not in live)


def announce(output: Path, site: str, sitemaps: Sequence[str], *, may_create: bool) -> None:
    text = read(output)
    if text is None and not may_create:
        return
    text = _NEW_FILE if text is None else text
    named = {urls.resolve(site, link) for link in Robots(text).sitemaps if "://" in link}
    if missing := [site + name for name in sitemaps if site + name not in named]:
        newline = "\r\n" if "\r\n" in text else "\n"
        if text and not text.endswith(("\n", "\r")):
            text += newline
        lines = "".join(f"Sitemap: {url}{newline}" for url in missing)
        files.write(output / "robots.txt", (text + lines).encode())
