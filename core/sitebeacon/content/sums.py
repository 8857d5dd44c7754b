"""What a manifest keeps of a page's edges, to judge an edit there without the old text.

Each page has sums of the hashes of the words in the blocks that edges.py finds. The same edit moves
a sum by the same amount on every page, whatever else the blocks say.
"""

import binascii
import posixpath
import re
import struct
import time
from collections.abc import Iterable
from typing import NamedTuple

from xxhash import xxh32_intdigest

from sitebeacon import urls
from sitebeacon._support.clock import DAY
from sitebeacon.content import dates
from sitebeacon.content.edges import Block, Divided
from sitebeacon.content.facts import Content

LIMIT = 1 << 32
_LEAST_PROSE = 60
_PACKED = struct.Struct(">5I?5I")
_TOKEN = re.compile(r"\w+|[^\w\s]")
_DIGIT = re.compile(r"\d")
_DAY_NUMBER = re.compile(r"(?<![0-9:])(?:[012]?[0-9]|3[01])(?![0-9:])")


class Sums(NamedTuple):
    """Sums over the blocks at a page's edges, or how far an edit moved each."""

    exact: int = 0
    wording: int = 0
    """This leaves out numbers, dates and the paths of links, which vary from page to page."""
    page_links: int = 0
    dates: int = 0
    cards: int = 0

    def since(self, before: "Sums") -> "Sums":
        return Sums(*((new - old) % LIMIT for new, old in zip(self, before, strict=True)))


class Edges(NamedTuple):
    core: int
    """A hash of the rest of the page, without the numbers that programs printed."""
    output: int = 0
    """A hash of `Divided.output`."""
    boxes: int = 0
    """A hash of the blocks' names, which is the same for pages of one template."""
    days: int = 0
    """This has a bit for each day of the month that the blocks' dates may show."""
    entries: int = 0
    """For a listing, this is a hash of all but its numbers and dates."""
    has_prose: bool = True
    sums: Sums = Sums()

    def may_show(self, moment: int) -> bool:
        days = (time.gmtime(moment + shift).tm_mday for shift in (-DAY // 2, DAY // 2))
        return any(self.days >> day & 1 for day in days)


def unpack(packed: str, fingerprint: str) -> Edges:
    try:
        fields = _PACKED.unpack(binascii.a2b_base64(packed))
    except (ValueError, struct.error):  # The page is all core.
        return Edges(_sum([fingerprint]))
    return Edges._make((*fields[:6], Sums._make(fields[6:])))


def pack(content: Divided, site: str) -> str:
    blocks = [block for block in content.blocks if any(block.content)]
    if not (blocks or content.is_listing or content.output):
        return ""
    each = [Sums(), *(_sums_of(block, site, len(content.core.text)) for block in blocks)]
    shown = " ".join(date for block in blocks for date in _dates_in(block))
    packed = _PACKED.pack(
        _hash(content.core, site),
        _sum(filter(None, [content.output])),
        _sum({block.name for block in blocks}),
        sum({1 << int(day) for day in _DAY_NUMBER.findall(shown)}),
        content.is_listing and _hash(_without_numbers(content.whole), site),
        not content.is_listing and len(content.core.text) >= _LEAST_PROSE // 2,
        *(sum(column) % LIMIT for column in zip(*each, strict=True)),
    )
    return binascii.b2a_base64(packed, newline=False).decode()


def _hash(content: Content, site: str) -> int:
    return _sum([content.relative_to(site).fingerprint()])


def _without_numbers(content: Content) -> Content:
    return content._replace(text=_DIGIT.sub("", dates.DATE.sub("", content.text)))


def _dates_in(block: Block) -> list[str]:
    text = block.content.text
    return dates.DATE.findall(text) if dates.YEAR.search(text) else []


def _sums_of(block: Block, site: str, prose: int) -> Sums:
    """A date is one word, so that events in different months never share an edit."""
    content, shown = block.content.relative_to(site), _dates_in(block)
    words = _TOKEN.findall(dates.DATE.sub(" date ", content.text) if shown else content.text)
    # The word beside a number, such as a month or a unit, varies with it.
    numbers = {at for at, word in enumerate(words) if _DIGIT.search(word)}
    wording = [word for at, word in enumerate(words) if numbers.isdisjoint((at - 1, at, at + 1))]
    links, media = content.links.splitlines(), content.media.splitlines()
    hosts = [link.partition("://")[2].partition("/")[0] for link in links]
    # A page may link to one file or to several in a folder that moves, such as a release's.
    paths = [*{link.rpartition("/")[0] for link in links}, *map(posixpath.basename, links)]
    exact = _sum([*words, *shown, *media, *_TOKEN.findall(" ".join(paths))])
    return Sums(
        exact,
        wording=_sum([*wording, *"0" * len(numbers), *media, *hosts]),
        page_links=_sum(link for link in links if link != "./" and urls.names_a_page(link)),
        dates=_sum(shown),
        # On a page with little prose of its own, the cards are the content.
        cards=exact if block.has_cards and prose > max(_LEAST_PROSE, len(content.text) / 3) else 0,
    )


def _sum(tokens: Iterable[str]) -> int:
    return sum(xxh32_intdigest(token.encode(errors="replace")) for token in tokens) % LIMIT
