"""The pages of a built folder, with no generator to ask."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from sitebeacon import urls
from sitebeacon.errors import SettingsError
from sitebeacon.pages.model import Kind, Page

_PAGINATED = re.compile(r"(.*?)(?:(?<![^/])page/(\d+)/index|(?<![^/])index(\d+))\.html")


def scan(folder: Path, site: str, *, strip_html: bool = False) -> list[Page]:
    if not folder.is_dir():
        raise SettingsError(f"{folder} is not a folder. Build the site, then name its output.")
    kinds = {file: Kind.of_file(file) for file in walk(folder)}
    if Kind.PAGE not in kinds.values():
        raise SettingsError(f"{folder} holds no HTML page. Build the site, then name its output.")
    return [
        Page(
            file,
            site + urls.path_of_file(file, strip_html=strip_html),
            Kind.LATER_LISTING if _is_later_listing(folder, file) else kind,
        )
        for file, kind in kinds.items()
    ]


def walk(folder: Path) -> Iterator[str]:
    """Every file that is not hidden. A link to a file inside the folder counts; no other link."""
    root = folder.resolve()
    pending = [("", str(root))]
    while pending:
        prefix, directory = pending.pop()
        try:
            with os.scandir(directory) as listing:
                entries = list(listing)
        except OSError as error:
            # Going on would announce everything below it as removed.
            raise SettingsError(f"Cannot read {directory}: {error.strerror}.") from None
        for entry in entries:
            if entry.name.startswith("."):
                continue
            if entry.is_dir(follow_symlinks=False):
                pending.append((f"{prefix}{entry.name}/", entry.path))
            elif entry.is_file(follow_symlinks=False) or _links_to_file_in(root, entry.path):
                yield prefix + entry.name


def _links_to_file_in(root: Path, link: str) -> bool:
    target = Path(os.path.realpath(link))
    return target.is_relative_to(root) and target.is_file()


def _is_later_listing(folder: Path, file: str) -> bool:
    """`page/2/` or `index2.html` beside a first page; not one of a series that has its own 1."""
    if not (("page/" in file or file[-6:-5].isdigit()) and (found := _PAGINATED.fullmatch(file))):
        return False
    if int(found[2] or found[3]) < 2 or not (folder / found[1] / "index.html").is_file():
        return False
    first = folder / found[1] / ("page/1/index.html" if found[2] else "index1.html")
    return not first.is_file() or b"refresh" in first.read_bytes()[:1024]  # Hugo's is a redirect
