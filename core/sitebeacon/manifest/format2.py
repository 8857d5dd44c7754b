"""Today's format: the model's fields, with each change stored once and named by its number."""

from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from sitebeacon import __version__, limits
from sitebeacon.manifest.model import (
    Count,
    Event,
    Manifest,
    PageFields,
    Pending,
    Record,
    Removal,
    RemovalKind,
    SiteFields,
    Text,
)

NUMBER = 2


class StoredPage(PageFields, frozen=True):
    event: Count | None = None
    pending: Count | None = None


class StoredRemoval(Struct, gc=False, omit_defaults=True):
    page: StoredPage
    event: Count
    kind: RemovalKind | None = None
    target: Text | None = None


class Document(SiteFields, frozen=True, kw_only=True):
    format: float = NUMBER
    generator: str = f"sitebeacon {__version__}"
    events: list[Event]
    pending: list[Pending]
    removed: dict[str, StoredRemoval]
    pages: Annotated[dict[str, StoredPage], Meta(max_length=limits.SITE_URLS)]


def from_manifest(manifest: Manifest) -> Document:
    events: dict[Event, int] = {}
    changes: dict[Pending, int] = {}

    def stored(path: str, page: Record) -> StoredPage:
        change, fields = manifest.pending.get(path), list(structs.astuple(page))
        fields[-1] = page.event and events.setdefault(page.event, len(events))
        fields.append(change and changes.setdefault(change, len(changes)))
        return StoredPage(*fields)

    def removal(path: str, each: Removal) -> StoredRemoval:
        event = events.setdefault(each.event, len(events))
        return StoredRemoval(stored(path, each.record), event, each.kind, each.target)

    return Document(
        **_site_fields(manifest),
        pages={path: stored(path, page) for path, page in manifest.pages.items()},
        removed={path: removal(path, each) for path, each in manifest.removed.items()},
        events=list(events),
        pending=list(changes),
    )


def to_manifest(document: Document) -> Manifest:
    """Raise LookupError for the number of a change that is not there."""
    events, pending = document.events, dict[str, Pending]()

    def record(path: str, page: StoredPage) -> Record:
        if page.pending is not None:
            pending[path] = document.pending[page.pending]
        fields = list(structs.astuple(page)[:-1])
        fields[-1] = None if page.event is None else events[page.event]
        return Record(*fields)

    return Manifest(
        **_site_fields(document),
        pages={path: record(path, page) for path, page in document.pages.items()},
        removed={
            path: Removal(record(path, each.page), events[each.event], each.kind, each.target)
            for path, each in document.removed.items()
        },
        pending=pending,
    )


def _site_fields(holder: SiteFields) -> dict[str, Any]:
    return {name: getattr(holder, name) for name in SiteFields.__struct_fields__}
