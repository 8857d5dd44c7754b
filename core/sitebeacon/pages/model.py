"""The facts that a generator can tell about a file that it wrote."""

import enum
from pathlib import Path
from typing import NamedTuple

from sitebeacon import urls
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
    """Absolute, or relative to the site's URL."""
    title: str


class Translation(NamedTuple):
    """Pages with the same `group` are versions of one another."""

    group: str
    language: str
    is_default: bool = False


class BuiltPage(NamedTuple):
    """A `Page` once it has been checked, with its defaults filled in and its metadata parsed."""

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
    source: Path | str | None = None
    """The file that the author edits. Its path differs by machine, so no digest may include it."""
    alternates: tuple[tuple[str, str], ...] = ()
    """Each pair is a language code and the URL of a version in a separately built site."""


class LeftOut(NamedTuple):
    """Why a page is not listed. Code compares `rule`, and `detail` only completes the sentence."""

    rule: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.rule} {self.detail}".rstrip()


class Site(NamedTuple):
    url: str
    output: Path
    has_generator: bool = True
    """This is False when there is only a folder of finished files."""
    alias: str | None = None
    """The pages may name this other site URL as canonical, and still count as this site's."""
    plain_sitemap: bool = False
    """Whether to write sitemap.txt as well."""
    published_at: str | None = None
    """Where the folder is published, if it is another version of the site at `url`."""

    @property
    def has_own_robots(self) -> bool:
        """Whether crawlers will go by a robots.txt in this build, and not by the host's."""
        return urls.is_host_root(self.url) and (self.output / "robots.txt").is_file()
