"""The manifest as JSON. What is decoded may have come from anywhere, so all of it is checked."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from sitebeacon import __version__, limits, urls
from sitebeacon._support import files
from sitebeacon.errors import SitebeaconError
from sitebeacon.manifest import format2
from sitebeacon.manifest.model import Build, Change, Manifest

_NOT_OURS = "it is not a sitebeacon manifest"


class InvalidManifest(Exception):
    """The message says what is wrong with the manifest."""


class NewerFormat(SitebeaconError):
    pass


class _Format(msgspec.Struct):
    format: float | str | None = None


class _BuildOnly(msgspec.Struct):
    build: Build


def encode(manifest: Manifest) -> bytes:
    return msgspec.json.encode(format2.from_manifest(manifest))


def build_in(file: Path) -> Build | None:
    """Read only the build of a local copy, which is far quicker than reading its pages."""
    try:
        return msgspec.json.decode(file.read_bytes(), type=_BuildOnly).build
    except (OSError, ValueError, msgspec.DecodeError, RecursionError):
        return None


def decode(data: bytes, origin: str) -> Manifest:
    """`origin` says where the data came from, for the message about a newer format."""
    if len(data) > limits.MANIFEST_BYTES:
        raise InvalidManifest(f"it is over {limits.MANIFEST_BYTES // limits.MB} MB")
    # Tiny values take many times their size in memory, and no manifest is made of them.
    weight = 4 * (data.count(b"[") + data.count(b"{")) + data.count(b",")
    if weight > min(len(data) // 2, limits.MANIFEST_WEIGHT) + 1000:
        raise InvalidManifest(_NOT_OURS)
    try:
        return _within_site(format2.to_manifest(_document(files.decode(data), origin)))
    except msgspec.ValidationError as error:
        raise InvalidManifest(f"it is malformed ({str(error)[:200]})") from None
    except (msgspec.DecodeError, RecursionError):
        raise InvalidManifest("it is not valid JSON, or was cut off") from None
    except (ValueError, TypeError, LookupError, AttributeError):
        raise InvalidManifest("it is malformed") from None


def _document(text: str, origin: str) -> format2.Document:
    major = str(msgspec.json.decode(text, type=_Format).format).partition(".")[0][:9]
    if major == str(format2.NUMBER):
        return msgspec.json.decode(text, type=format2.Document)
    if major == "1":
        from sitebeacon.manifest import format1

        return format1.migrate(msgspec.json.decode(text, type=format1.Document))
    if major.isdecimal() and int(major) > format2.NUMBER:
        raise NewerFormat(
            f"{origin} is in format {major}, written by a newer sitebeacon than this one "
            f"({__version__}). Going on would lose its history: upgrade sitebeacon."
        )
    raise InvalidManifest(_NOT_OURS)


def _within_site(manifest: Manifest) -> Manifest:
    """Drop each path that could lead outside the site, and whatever else a type cannot rule out."""
    site, pages, removed = urls.site_url(manifest.site), manifest.pages, manifest.removed

    def is_path(text: str | None) -> bool:
        return text is None or (len(text) <= limits.URL_LENGTH and urls.is_clean_path(text))

    def is_address(link: str) -> bool:
        return len(link) <= limits.URL_LENGTH and urls.resolve(site, link) == link

    for path, page in list(pages.items()):
        if not is_path(path):
            del pages[path]
        elif page.images and not all(map(is_address, page.images)):
            pages[path] = replace(page, inputs="", images=())
    removed = {p: each for p, each in removed.items() if is_path(p) and is_path(each.target)}
    return replace(
        manifest,
        site=site,
        host=replace(manifest.host, asked=tuple(filter(is_path, manifest.host.asked))),
        removed=removed,
        redirects={p: r for p, r in manifest.redirects.items() if is_path(p) and is_path(r.target)},
        broken={
            p: b for p, b in manifest.broken.items() if all(map(is_path, (p, b.target, b.closest)))
        },
        stale=tuple(filter(is_path, manifest.stale)),
        pending={
            path: change
            for path, change in manifest.pending.items()
            if path in (removed if change.event.change is Change.REMOVED else pages)
            if change.event.change is not Change.REQUESTED
        },
    )
