"""How a host spells the URL of a page: its ending, and whether it keeps capitals.

A host treats all pages of one *form* alike. A form is named by an example: `page.html` and `page`
are the file page.html, while `folder/index.html`, `folder/index`, `folder/` and `folder` are its
index file. Some hosts treat the home page apart, and some a name with a dot, as in `folder.1/`.
"""

import re
from typing import Annotated, Literal, NamedTuple, get_args

from msgspec import Meta, Struct

from sitebeacon import urls

Ending = Literal["/index.html", "/index", ".html", "/", ""]

_ENDINGS: dict[str, Ending] = {ending: ending for ending in get_args(Ending)}
_CAPITALS = re.compile(r"%[0-9A-F]{2}|([A-Z]+)")


class Parts(NamedTuple):
    stem: str
    ending: Ending
    form: str


def parts_of(path: str, file: str) -> Parts | None:
    """Give None for a path that is not a respelling of its file's name, and for the home page's."""
    if not (path and file.endswith(".html")):
        return None
    if file == "index.html":
        return Parts("", _ENDINGS[f"/{path}"], path) if path in (file, "index") else None
    is_folder = file.endswith("/index.html")
    stem = urls.encode_file(file.removesuffix("/index.html" if is_folder else ".html"))
    ending = ending_of(path, stem)
    if ending is None:
        return None
    name = ("folder" if is_folder else "page") + (".1" if "." in stem.rpartition("/")[2] else "")
    return Parts(path[: len(stem)], ending, name + ending)


def ending_of(path: str, stem: str) -> Ending | None:
    """Give None unless the path is the stem, in any case, with one of the endings."""
    rest = path[len(stem) :] if stem else f"/{path}"
    return _ENDINGS.get(rest) if path[: len(stem)].lower() == stem.lower() else None


def in_lower_case(path: str) -> str:
    return _CAPITALS.sub(lambda found: found[0].lower() if found[1] else found[0], path)


class Spelling(Struct, frozen=True, omit_defaults=True):
    endings: Annotated[dict[str, Ending], Meta(max_length=50)] = {}
    """The ending at which the host answers 200, for each form that the site has."""
    lower_case: bool | None = None
    """This is None while no page has a capital."""

    @property
    def changes_anything(self) -> bool:
        kept = (
            urls.identity(form) + end in (form, f"/{form}") for form, end in self.endings.items()
        )
        return bool(self.lower_case) or not all(kept)

    def of(self, path: str, file: str) -> str:
        """Give the path at which the host serves a page."""
        if (parts := parts_of(path, file)) is None:
            return path
        stem = in_lower_case(parts.stem) if self.lower_case else parts.stem
        return (stem + self.endings.get(parts.form, parts.ending)).removeprefix("/")


class HostRecord(Struct, frozen=True, omit_defaults=True):
    """What the manifest remembers of the host, so that an outage changes no URL."""

    name: Annotated[str, Meta(max_length=50)] = ""
    """This is set only if the host's own reply named it."""
    spelling: Spelling = Spelling()
    asked: Annotated[tuple[str, ...], Meta(max_length=20)] = ()
    """The next build asks about these pages again while its generator works."""
    has_config: bool = False
    """Whether the build had a vercel.json, so that the next one notices if it has gone."""
