"""A page as an adapter describes it. It is checked and completed here, once."""

import dataclasses
import functools
import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, tzinfo
from pathlib import Path
from typing import Literal

from sitebeacon import urls
from sitebeacon._support import files, values
from sitebeacon.errors import InvalidArgument
from sitebeacon.pages.declared import Declared
from sitebeacon.pages.model import BuiltPage, Entry, Kind, Site, Translation

_Kind = Literal["page", "article", "listing", "later-listing"]
_KINDS = {kind.replace("_", "-"): kind for kind in Kind if kind is not Kind.FILE}
_FREQUENCIES = ("always", "hourly", "daily", "weekly", "monthly", "yearly", "never")
_UNDECLARED = Declared()


@dataclasses.dataclass(kw_only=True, slots=True)
class Page:
    """A file that the generator wrote, and whatever else the generator knows about it."""

    file: str
    """Relative to the output folder, with forward slashes."""
    url: str | None = None
    """Absolute, or relative to the site's URL. By default, where hosts serve `file`."""
    kind: _Kind | None = None
    """By default an HTML file is a page, and any other is listed only through `include`."""
    body: str | None = None
    """The HTML made from the page's source, without the theme. By default it is looked for."""
    own_template: bool = False
    """Whether the page's template may add content of its own to `body`."""
    entries: Sequence[Entry] = ()
    """What a listing lists."""
    source: Path | str | None = None
    """The file that the author edits. Its last commit may give the page its first date."""
    metadata: Mapping[str, object] | None = None
    """The front matter: title, dates, tags, `sitemap: false`, videos and so on."""
    timezone: tzinfo = UTC
    """The zone of any time in `metadata` that names none."""
    resolve_link: Callable[[str], str | None] | None = None
    """Gives the URL of a source file that `metadata` names, or None for any other text."""
    translation: Translation | None = None
    alternates: Mapping[str, str] | None = None
    """By language code, the absolute URLs of its versions in sites that are built separately."""
    priority: float | None = None
    changefreq: str | None = None
    left_out: str | None = None
    """Why the page is neither listed nor sent, such as "it is a draft"."""
    problems: Sequence[str] = ()
    """Faults in the page's source, to be reported with those that sitebeacon finds."""

    def __post_init__(self) -> None:
        if not isinstance(file := self.file, str) or not file:
            raise self._invalid("file", "a path in the output folder, as a str")
        if "./" in file or "//" in file:
            self.file = file = posixpath.normpath(file)
        # A generator may write a page elsewhere, and then only its URL can say where that is.
        if file.startswith("/") or (file.startswith("../") and self.url is None):
            raise self._invalid("file", "a path inside the output folder, such as a/index.html")
        if self.kind is not None and self.kind not in _KINDS:
            raise self._invalid("kind", f"one of {', '.join(_KINDS)}")
        if self.changefreq and self.changefreq not in _FREQUENCIES:
            raise self._invalid("changefreq", f"one of {', '.join(_FREQUENCIES)}")
        if self.priority is not None:
            try:
                self.priority = values.number(self.priority, 0, 1)
            except ValueError:
                raise self._invalid("priority", "a number from 0 to 1") from None

    def _invalid(self, field: str, expected: str) -> InvalidArgument:
        value = getattr(self, field)
        return InvalidArgument(f"A Page's {field} cannot be {value!r}: expected {expected}.")


def completed(given: Iterable[Page], site: Site, *, scan_output: bool) -> list[BuiltPage]:
    """Of two pages with one file, the later is the one on disk."""
    absolute = functools.cache(functools.partial(_absolute, site.url))
    pages = {page.file: _completed(page, site, absolute) for page in given}
    for file in files.walk(site.output) if scan_output else ():
        if file not in pages:
            url = site.url + urls.path_of_file(file)
            pages[file] = BuiltPage(file, url, Kind.of_file(file), is_stray=True)
    return list(pages.values())


def _completed(page: Page, site: Site, absolute: Callable[[str], str]) -> BuiltPage:
    entries = page.entries and [Entry(absolute(url), title) for url, title in page.entries]
    return BuiltPage(
        file=page.file,
        url=site.url + urls.path_of_file(page.file) if page.url is None else absolute(page.url),
        kind=_KINDS[page.kind] if page.kind else Kind.of_file(page.file),
        body=page.body,
        own_template=page.own_template,
        entries=tuple(entries),
        declared=_declared(page),
        translation=page.translation,
        withheld=page.left_out,
        source=page.source,
        alternates=tuple(page.alternates.items()) if page.alternates else (),
    )


def _absolute(site: str, link: str) -> str:
    if link.startswith(("http://", "https://", "/", "../")):
        return urls.resolve(site, link) or link
    return site + ("" if link == "." else urls.encode(link.removeprefix("./")))


def _declared(page: Page) -> Declared:
    declared = Declared.read(page.metadata, page.timezone) if page.metadata else _UNDECLARED
    if page.resolve_link:
        declared = declared.with_links(page.resolve_link)
    if page.priority is None and not page.changefreq and not page.problems:
        return declared
    return declared._replace(
        priority=None if page.priority is None else str(round(abs(page.priority), 3)),
        changefreq=page.changefreq,
        problems=(*declared.problems, *page.problems),
    )
