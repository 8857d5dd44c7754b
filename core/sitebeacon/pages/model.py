"""The facts that a generator can tell about a file that it wrote."""

import enum
from pathlib import Path
from typing import NamedTuple

from sitebeacon.pages.declared import Declared


class Kind(enum.StrEnum):
    PAGE = enum.auto()
    ARTICLE = enum.auto()
    LISTING = enum.auto()
    LATER_LISTING = enum.auto()
    """Page 2, 3, ... of a listing is sent when it comes or goes, and not when entries shift."""
    FILE = enum.auto()
    """A file that is not HTML is listed only if `include` matches it."""

    @classmethod
    def of_file(cls, file: str) -> "Kind":
        return cls.PAGE if file[-6:].lower().endswith((".html", ".htm", ".xhtml")) else cls.FILE


class Entry(NamedTuple):
    """One item of a listing."""

    url: str
    title: str


class Translation(NamedTuple):
    """Pages with the same `group` are versions of one another."""

    group: str
    language: str
    is_default: bool


class Page(NamedTuple):
    file: str
    """The name is relative to the output folder, with forward slashes."""
    url: str
    """The URL is absolute and normalised."""
    kind: Kind = Kind.PAGE
    body: str | None = None
    """The HTML that the generator rendered from the page's source, without the theme."""
    own_template: bool = False
    """Whether the page's template may add content of its own to the body."""
    entries: tuple[Entry, ...] = ()
    declared: Declared = Declared()
    translation: Translation | None = None
    withheld: str | None = None
    """This says why the generator does not publish the page, such as that it is a draft."""
    is_stray: bool = False
    """A file that the generator did not write is listed only if `include` matches it."""
    source: Path | None = None
    """The file that the author edits. Its path differs by machine, so no digest may include it."""
    alternates: tuple[tuple[str, str], ...] = ()
    """Each pair is a language code and the URL of a version in a separately built site."""


class Site(NamedTuple):
    url: str
    output: Path
    has_generator: bool = True
    """This is False when there is only a folder of finished files."""
    alias: str | None = None
    """The pages may name this other site URL as canonical, and still count as this site's."""
    plain_sitemap: bool = False
    """Whether to write sitemap.txt as well."""
