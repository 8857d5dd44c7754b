"""What an author declares in a page's front matter or metadata."""

from __future__ import annotations  # Or each page would evaluate those of `parsed` anew.

import contextlib
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, tzinfo
from typing import NamedTuple, TypeVar

from sitebeacon._support import values

T = TypeVar("T")
VideoFields = dict[str, str]

_DATE_FIELD = re.compile("date|published", re.IGNORECASE)
_MODIFIED = ("modified", "updated", "lastmod", "last_modified")
_LABELS = ("tags", "category", "categories", "author", "authors", "series", "subtitle", "cover")
_SEVERAL = (list, tuple, set)


class Declared(NamedTuple):
    title: str = ""
    description: str = ""
    details: str = ""
    """These are the tags, authors and date, which a template prints outside the body."""
    published: int | None = None
    modified: int | None = None
    opted_out: bool = False
    videos: tuple[VideoFields, ...] = ()
    priority: str | None = None
    changefreq: str | None = None
    problems: tuple[str, ...] = ()
    fields: Mapping[str, object] | None = None
    """All of the metadata, any of which a template may print."""

    @classmethod
    def read(cls, metadata: Mapping[str, object], zone: tzinfo = UTC) -> Declared:
        """Read metadata whose times are in `zone`. A bad value is ignored and noted."""
        if not metadata:
            return cls()
        fields = {str(name).lower(): value for name, value in metadata.items()}
        if isinstance(dates := fields.get("date"), Mapping):  # Material's blog nests its dates.
            fields |= {"date": dates.get("created"), "updated": dates.get("updated")}
        problems: list[str] = []

        def parsed(name: str, parse: Callable[[object], T]) -> T | None:
            if fields.get(name) in (None, ""):
                return None
            try:
                return parse(fields[name])
            except ValueError as error:
                problems.append(f"{name}: {fields[name]!r} is ignored: {error}")
                return None

        def moment(value: object) -> int:
            return values.moment(value, zone)

        published = parsed("date", moment)
        given = (parsed(name, moment) for name in _MODIFIED if name in fields)
        edits = [when for when in given if when is not None]
        labels = sorted(
            {label for name in fields.keys() & _LABELS for label in _labels(fields[name] or None)}
        )
        return cls(
            title=str(fields.get("title") or ""),
            description=str(fields.get("description") or ""),
            details="\n".join([*labels, "" if published is None else str(published)]).strip(),
            published=published,
            modified=max(edits, default=published),
            opted_out=parsed("sitemap", values.yes_no) is False,
            videos=tuple(_videos(fields, zone)) if "video" in " ".join(fields) else (),
            problems=tuple(problems),
            fields=fields,
        )

    def fields_named_in(self, source: str) -> str:
        """The metadata that the author wrote, as text. Plugins add their own, such as git dates."""
        source = source.lower()
        named = ((name, value) for name, value in (self.fields or {}).items() if name in source)
        return ascii(sorted((name, list(_labels(value))) for name, value in named))

    def with_links(self, resolve: Callable[[str], str | None]) -> Declared:
        """Give a copy in which a video's fields hold URLs instead of the names of source files."""
        videos = ({name: resolve(text) or text for name, text in v.items()} for v in self.videos)
        return self._replace(videos=tuple(videos)) if self.videos else self


def _labels(value: object) -> Iterable[str]:
    items = value if isinstance(value, _SEVERAL) else [value]
    # An object's own repr holds its address, which differs on every build.
    return (text for item in items if item is not None and " at 0x" not in (text := str(item)))


def _videos(fields: Mapping[str, object], zone: tzinfo) -> Iterable[VideoFields]:
    """`video` is a URL, a mapping or a list; `video_title` and the like add to the first."""
    given = fields.get("video") or fields.get("videos") or []
    videos = [
        dict(video) if isinstance(video, Mapping) else {"url": video}
        for video in (given if isinstance(given, list) else [given])
        if isinstance(video, Mapping) or "." in str(video)
    ]
    flat = {name[6:]: value for name, value in fields.items() if name[:6] in ("video_", "video-")}
    if flat:
        videos[:1] = [(videos[0] if videos else {}) | flat]
    for video in videos:
        texts = {str(name): str(value) for name, value in video.items() if value is not None}
        for name in filter(_DATE_FIELD.search, texts):
            with contextlib.suppress(ValueError):  # It is reported with the video's other faults.
                texts[name] = values.w3c(values.moment(texts[name], zone))
        yield texts
