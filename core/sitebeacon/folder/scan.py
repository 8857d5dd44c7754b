"""The pages of a built folder, with no generator to ask."""

import re
from pathlib import Path

from sitebeacon import urls
from sitebeacon._support import files
from sitebeacon.errors import SettingsError
from sitebeacon.pages.model import BuiltPage, Kind

_PAGE_FOLDER = re.compile(r"((?:.*/)?)page/(\d+)/index\.html")
_NUMBERED_FILE = re.compile(r"((?:.*/)?(?:index|(?:tag|category|author)/[^/]*?))(\d+)\.html")
_TITLE = re.compile(rb"<title[^<>]*>((?:[^<]|<(?!/?title))*+)</title>", re.IGNORECASE)


def scan(folder: Path, site: str) -> list[BuiltPage]:
    if not folder.is_dir():
        raise SettingsError(f"{folder} is not a folder. Build the site, then name its output.")
    kinds = {file: Kind.of_file(file) for file in files.walk(folder)}
    if Kind.PAGE not in kinds.values():
        raise SettingsError(f"{folder} holds no HTML page. Build the site, then name its output.")
    return [
        BuiltPage(
            file,
            site + urls.path_of_file(file),
            Kind.LATER_LISTING if _is_later_listing(folder, file) else kind,
        )
        for file, kind in kinds.items()
    ]


def _is_later_listing(folder: Path, file: str) -> bool:
    """Whether a file is named like page 2, 3, ... of a listing, and not of a series from 1."""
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
    # tag/python2.html or index2.html may be a listing of its own, with a title of its own.
    title, first_title = _title(folder / file).split(), _title(folder / first).split()
    if not first.endswith("index.html"):
        return title == first_title
    return set(first_title) <= set(title) or found[2].encode() in title


def _opening(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(16384)


def _title(file: Path) -> bytes:
    return found[1] if (found := _TITLE.search(_opening(file))) else b""
