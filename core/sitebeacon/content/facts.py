"""What reading a page yields. All of it is plain data, so that it can be cached as JSON."""

import hashlib
from collections.abc import Sequence
from typing import BinaryIO, NamedTuple

import xxhash

PARTS = ("title", "text", "links", "media", "details")
_PART_LENGTH = 8
_DIGEST_LENGTH = 12
FINGERPRINT_LENGTH = len(PARTS) * _PART_LENGTH
UNCOMPARED = ""
"""The fingerprint of a page that differs from nothing."""

ALGORITHM = 1
"""Raise this whenever the same page would get another fingerprint."""


class Method(NamedTuple):
    """How fingerprints were made. Only those of one method can be compared."""

    source: str
    """`body` where a generator reported rendered bodies; `html` for finished files alone."""
    algorithm: int = ALGORITHM
    content_selector: str | None = None
    ignore_selectors: tuple[str, ...] = ()
    furniture: tuple[str, ...] = ()
    """The places in the layout that were found to be the theme's."""
    boilerplate: tuple[str, ...] = ()
    """The title parts and descriptions that were found to be the whole site's."""


class Content(NamedTuple):
    """A page's own content, normalised, one field for each of PARTS."""

    title: str = ""
    text: str = ""
    links: str = ""
    media: str = ""
    details: str = ""

    def joined(self, other: "Content") -> "Content":
        return Content(*map(str.__add__, self, other))

    @property
    def fingerprint(self) -> str:
        return "".join(
            [
                hashlib.sha256(part.encode(errors="replace")).hexdigest()[:_PART_LENGTH]
                for part in self
            ]
        )


def differing_parts(old: str, new: str) -> tuple[str, ...]:
    if old == new or UNCOMPARED in (old, new):
        return ()
    starts = range(0, FINGERPRINT_LENGTH, _PART_LENGTH)
    return tuple(
        part
        for part, start in zip(PARTS, starts, strict=True)
        if old[start : start + _PART_LENGTH] != new[start : start + _PART_LENGTH]
    )


def digest_of(data: bytes) -> str:
    """Not SHA-256, which would be a fifth of our time where every page holds a long menu."""
    return xxhash.xxh3_64_hexdigest(data)[:_DIGEST_LENGTH]


def digest_of_stream(stream: BinaryIO) -> str:
    digest = xxhash.xxh3_64()
    while piece := stream.read(1 << 20):
        digest.update(piece)
    return digest.hexdigest()[:_DIGEST_LENGTH]


class Facts(NamedTuple):
    digest: str
    """Of the file's bytes."""
    fingerprint: str = UNCOMPARED
    inputs: str = ""
    """A digest of all else that the reading depended on: the generator's facts and the method."""
    refusal: str | None = None
    """Why the page itself asks not to be listed."""
    canonical: str | None = None
    """Kept only if it is not the page's own URL."""
    language: str | None = None
    """Kept only for news and for a page with alternates."""
    alternates: Sequence[Sequence[str]] = ()
    """Pairs of a language code and a URL, from the page's own links."""
    heading: str = ""
    """Kept only for a page that may be news."""
    published: int | None = None
    """From `article:published_time`, where there is no generator to ask."""
    images: Sequence[str] = ()
    videos: Sequence[dict[str, str]] = ()
    """Each maps the sitemap's element names to their text, in the schema's order."""
    problems: Sequence[str] = ()

    @property
    def is_plain(self) -> bool:
        """Whether the fingerprint is all that reading found, so that a manifest can stand in."""
        return not any(self[3:])
