"""The pages of a built folder, with no generator to ask."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from sitebeacon import urls
from sitebeacon.errors import SettingsError
from sitebeacon.pages.model import Kind, Page

_PAGE_FOLDER = re.compile(r"((?:.*/)?)page/(\d+)/index\.html")
_NUMBERED_FILE = re.compile(r"((?:.*/)?(?:index|(?:tag|category|author)/[^/]*?))(\d+)\.html")
_PAGE_NUMBER = re.compile(rb"\bpage \d", re.IGNORECASE)
_TITLE = re.compile(rb"<title[^<>]*>((?:[^<]|<(?!/?title))*+)</title>", re.IGNORECASE)


def scan(folder: Path, site: str) -> list[Page]:
    if not folder.is_dir():
        raise SettingsError(f"{folder} is not a folder. Build the site, then name its output.")
    kinds = {file: Kind.of_file(file) for file in walk(folder)}
    if Kind.PAGE not in kinds.values():
        raise SettingsError(f"{folder} holds no HTML page. Build the site, then name its output.")
    return [
        Page(
            file,
            site + urls.path_of_file(file),
            Kind.LATER_LISTING if _is_later_listing(folder, file) else kind,
        )
        for file, kind in kinds.items()
    ]


def walk(folder: Path) -> Iterator[str]:
    """Yield every file that is not hidden. A symbolic link must lead to one in the folder."""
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
    """Whether a file is page 2, 3, ... of a listing, and not one of a series that starts at 1."""
    if "page/" in file and (found := _PAGE_FOLDER.fullmatch(file)):
        first, one = f"{found[1]}index.html", f"{found[1]}page/1/index.html"
    elif file[-6:-5].isdigit() and (found := _NUMBERED_FILE.fullmatch(file)):
        first, one = f"{found[1]}.html", f"{found[1]}1.html"
    else:
        return False
    if int(found[2]) < 2 or not (folder / first).is_file():
        return False
    # Hugo does write a page 1, but only as a redirect to the listing.
    if (folder / one).is_file() and b"refresh" not in _opening(folder / one)[:1024]:
        return False
    if file.endswith("/index.html"):
        return True
    # tag/python2.html or index2.html may be a page of its own, and then it has a title of its own.
    title, first_title = _title(folder / file), _title(folder / first)
    if not first.endswith("index.html"):
        return title == first_title
    return set(first_title.split()) <= set(title.split()) or bool(_PAGE_NUMBER.search(title))


def _opening(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(16384)


def _title(file: Path) -> bytes:
    return found[1] if (found := _TITLE.search(_opening(file))) else b""
