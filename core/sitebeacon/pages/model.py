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
    """Page 2, 3, ... of a listing: announced when it comes or goes, not when entries shift."""
    FILE = enum.auto()
    """Not HTML: listed only through `include`."""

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
    """Relative to the output folder, with forward slashes."""
    url: str
    """Absolute and normalised."""
    kind: Kind = Kind.PAGE
    body: str | None = None
    """The HTML that the generator rendered from the page's source, without the theme."""
    own_template: bool = False
    """Whether the page's template may add content of its own to the body."""
    entries: tuple[Entry, ...] = ()
    declared: Declared = Declared()
    translation: Translation | None = None
    withheld: str | None = None
    """Why the generator does not publish it: a draft, say."""
    is_stray: bool = False
    """Written by something other than the generator, so listed only through `include`."""
    source: Path | None = None
    """The file that the author edits. Its path differs by machine, so no digest may include it."""
    alternates: tuple[tuple[str, str], ...] = ()
    """Pairs of a language code and the URL of its version in a site that is built separately."""


class Site(NamedTuple):
    url: str
    output: Path
    has_generator: bool = True
    """False when there is only a folder of finished files."""
    alias: str | None = None
    """Another site URL, which these pages name as canonical without being any less this site's."""
    plain_sitemap: bool = False
    """Whether to write sitemap.txt as well."""
