"""What goes into the Python API and what comes out. Fields may be added, so all are named."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, tzinfo
from pathlib import Path
from typing import Literal, get_args

_Kind = Literal["page", "article", "listing", "later-listing"]
_KINDS = get_args(_Kind)


@dataclasses.dataclass(frozen=True, kw_only=True, slots=True)
class Entry:
    """One item of a listing."""

    url: str
    """Absolute, or relative to the site's URL."""
    title: str


@dataclasses.dataclass(frozen=True, kw_only=True, slots=True)
class Translation:
    """Pages with the same `group` are versions of one another in different languages."""

    group: str
    language: str
    is_default: bool = False


@dataclasses.dataclass(frozen=True, kw_only=True, slots=True)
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
    source: Path | None = None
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
        if self.kind is not None and self.kind not in _KINDS:
            raise ValueError(f"kind must be one of {', '.join(_KINDS)}, not {self.kind!r}.")
        if not isinstance(self.file, str) or self.file.startswith("/"):
            raise ValueError(f"file must be a str, relative to the output folder: {self.file!r}")


@dataclasses.dataclass(frozen=True, kw_only=True, slots=True)
class Report:
    """What a build found and did. Every URL is absolute, and report.json has the details."""

    summary: str
    """The line that the build logged. Its wording may change."""
    added: tuple[str, ...]
    changed: tuple[str, ...]
    removed: tuple[str, ...]
    sent: tuple[str, ...]
    """What an engine accepted, which includes anything that earlier builds left pending."""
    pending: tuple[str, ...]
    """What a later build, or `sitebeacon submit`, has still to send."""
    warnings: tuple[str, ...]
