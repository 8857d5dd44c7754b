"""What reading a page yields. All of it is plain data, so that it can be cached."""

import hashlib
import operator
from collections.abc import Iterable
from typing import BinaryIO, NamedTuple

import msgspec
import xxhash
from lxml import etree

from sitebeacon import urls
from sitebeacon._support import files

PARTS = ("title", "text", "links", "media", "details")
_PART_LENGTH = 8
DIGEST_LENGTH = 12
UNCOMPARED = ""
"""The fingerprint of a page that is never compared, and so never counts as changed."""

ALGORITHM = 4
"""Raise this whenever the same page would get another fingerprint."""
PARSER = "html5" if etree.LIBXML_VERSION >= (2, 14) else "html4"
"""The tokenizer of this machine's libxml2. The two read some pages differently."""


class Method(msgspec.Struct, frozen=True):
    """How fingerprints were made. Only those of one method can be compared."""

    source: str
    """`body` where a generator reported rendered bodies; `html` for finished files alone."""
    algorithm: int = ALGORITHM
    content_selector: str | None = None
    ignore_selectors: tuple[str, ...] = ()
    parser: str = PARSER
    front_matter: bool = False
    """Whether finished files were read with the front matter of their sources."""

    @property
    def has_metadata(self) -> bool:
        return self.source != "html" or self.front_matter


class Content(NamedTuple):
    """A page's own content, normalised, one field for each of PARTS."""

    title: str = ""
    text: str = ""
    links: str = ""
    media: str = ""
    details: str = ""

    def joined(self, other: "Content") -> "Content":
        return Content(*map(str.__add__, self, other))

    def relative_to(self, site: str) -> "Content":
        """Addresses within `site` count from its root, so a site that moves keeps its digests."""
        title, text, *addresses, details = self
        root = f"{urls.origin(site)}/"
        links, media = [each.replace(site, "./").replace(root, "/") for each in addresses]
        return Content(title, text, links, media, details)

    def fingerprint(self) -> str:
        hashes = [hashlib.sha256(part.encode(errors="replace")) for part in self]
        return "".join([each.hexdigest()[:_PART_LENGTH] for each in hashes])


def part_of(fingerprint: str, part: str) -> str:
    """The hash of one of PARTS."""
    start = PARTS.index(part) * _PART_LENGTH
    return fingerprint[start : start + _PART_LENGTH]


def differing_parts(old: str, new: str) -> tuple[str, ...]:
    if old == new or UNCOMPARED in (old, new):
        return ()
    return tuple(part for part in PARTS if part_of(old, part) != part_of(new, part))


def digest_of(data: bytes) -> str:
    """A short, fast hash. SHA-256 would take a fifth of our time on pages with long menus."""
    return xxhash.xxh3_64_hexdigest(data)[:DIGEST_LENGTH]


def digest_of_text(text: str) -> str:
    return digest_of(text.encode(errors="replace"))


def digest_of_source(data: bytes) -> str:
    """A checkout may change a file's line endings."""
    return digest_of(data.replace(b"\r\n", b"\n") if b"\r" in data else data)


def digest_of_stream(stream: BinaryIO) -> str:
    return digest_of_pieces(files.pieces(stream))


def digest_of_pieces(pieces: Iterable[bytes]) -> str:
    digest = xxhash.xxh3_64()
    for piece in pieces:
        digest.update(piece)
    return digest.hexdigest()[:DIGEST_LENGTH]


class Source(NamedTuple):
    """Digests that show whether an author edited a page."""

    file: str
    """The file that the author edits."""
    body: str
    """The markup that was rendered from it, apart from white space and comments."""
    fields: str
    """Its front matter."""
    path: str = ""
    """Where the file lies, from the config's folder. A page with a new slug is known by this."""


class Facts(NamedTuple):
    """Everything that later steps need to know about one page's file."""

    digest: str
    """A digest of the file's bytes."""
    fingerprint: str = UNCOMPARED
    inputs: str = ""
    """Two digests: of the method and the generator's report, and of the bytes that were parsed."""
    edges: str = ""
    """Sums over the blocks at the page's edges. See sums.py."""
    source: Source | None = None
    refusal: str | None = None
    """Why the page itself asks not to be listed."""
    canonical: str | None = None
    """The target of the canonical link, unless that is the page's own URL."""
    language: str | None = None
    """The page's language, if it may be news or has alternates."""
    alternates: tuple[tuple[str, str], ...] = ()
    """Pairs of a language code and a URL, from the page's own links."""
    heading: str = ""
    """The page's heading, if it may be news."""
    published: int | None = None
    """The page's `article:published_time`, if there is no generator to ask."""
    images: tuple[str, ...] = ()
    videos: tuple[dict[str, str], ...] = ()
    """Each maps the sitemap's element names to their text, in the schema's order."""
    problems: tuple[str, ...] = ()
    modified: int | None = None
    """When the page says that it last changed. It can only be the page's first date."""
    content: Content | None = None
    """What the fingerprint was made from. It is kept only on request, and is never cached."""

    @property
    def is_plain(self) -> bool:
        """Whether a manifest's row holds all of these facts, so that it can serve as a cache."""
        return not any(_details_of(self))


# The row's lastmod has already taken `modified` into account.
_KEPT_IN_A_MANIFEST = ("digest", "fingerprint", "inputs", "edges", "source", "modified")
_details_of = operator.attrgetter(*(f for f in Facts._fields if f not in _KEPT_IN_A_MANIFEST))
