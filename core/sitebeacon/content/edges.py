"""Finding the blocks at the edges of a page's content, which may be the theme's or the author's.

A template can only put things around what the author wrote: a date under the title, an edit link
at the end, a sidebar beside it. One page cannot show whose such a block is. So these blocks stay
in the fingerprint, and shared_edits.py discounts an edit to them only on evidence.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from lxml import etree

from sitebeacon import urls
from sitebeacon.content import dates, html, noise, normalise, output
from sitebeacon.content.facts import Content
from sitebeacon.content.html import Element

# These limits keep the work in line with the page's size.
_MOST_BLOCKS = 60
_DEEPEST = 14
_SHORT = 300
_DATE_REACH = 3
# A listing's card has at most so many characters, and so have all the labels around its cards.
_CARD, _LABELS = 600, 60

_CONTAINERS = frozenset(
    {"div", "main", "article", "section", "header", "footer", "aside", "center", "form"}
    | {"table", "tbody", "tr", "td"}
)
_INLINE = frozenset({"a", "button", "label", "small", "span", "text", "time"})
# Markdown has no syntax for these, so they are a template's even without a class.
_TEMPLATE_TAGS = _INLINE | {"address", "hgroup"} | _CONTAINERS - {"section", "table"}
_AUTHORED_TAGS = frozenset({"article", "blockquote", "details", "figure", "pre", "h1", "h2", "h3"})
_SUBSTANCE = ("pre", "table", "math", "iframe", "video", "audio", "figure")
_NOT_A_LETTER = re.compile(r"[\W\d_]+")
# A link may name a file. Of scripts, only those that hold text still have a type.
_HAS_CODE = etree.XPath("boolean(descendant::code[not(parent::a)] | descendant::script[@type])")
_LINKED_TEXT = etree.XPath("descendant::a//text()", smart_strings=False)


class Block(NamedTuple):
    content: Content
    name: str = ""
    """Its tag and first class, by which the same box is known on other pages."""
    has_cards: bool = False
    """Whether it is made of boxes that each lead to another of the site's pages."""


class Divided(NamedTuple):
    """Normalised content, both whole and divided into its core and the blocks at its edges."""

    whole: Content
    core: Content
    blocks: tuple[Block, ...] = ()
    is_listing: bool = False
    output: str = ""
    """The lines that programs printed. The core has them without their numbers."""

    def joined(self, other: "Divided") -> "Divided":
        whole, core = self.whole.joined(other.whole), self.core.joined(other.core)
        blocks, printed = self.blocks + other.blocks, self.output + other.output
        return Divided(whole, core, blocks, other.is_listing, printed)


def divide(tree: Element, site: str, base: str, *, has_theme: bool) -> Divided:
    """Where the theme is already gone, only a date near either end may be a build's stamp."""
    whole = core = normalise.content_of(tree, base)
    found = _around_content(tree, site) if has_theme else _dates_at_the_ends(tree, [])
    blocks = tuple(_block(each, site, base) for each in islice(found, _MOST_BLOCKS))
    # The longest go first, since a short block's words may also stand within a long one.
    for block in sorted(blocks, key=lambda each: -len(each.content.text)):
        core = Content(
            text=_cut(core.text, block.content.text, " "),
            links=_cut(core.links, block.content.links, "\n"),
            media=_cut(core.media, block.content.media, "\n"),
        )
    if printed := normalise.printed_in(tree):
        core = core._replace(text=output.without_values(core.text, set(printed)))
    may_list = has_theme and len(whole.text) < _CARD * (whole.links.count("\n") + 1)
    is_listing = may_list and _is_all_entries(tree, site, base)
    return Divided(whole, core, blocks, is_listing, "\n".join(printed))


def _is_all_entries(body: Element, site: str, base: str) -> bool:
    """Whether nearly all the text is in links to other pages, or on the cards that those head."""
    entries, cards, own = set(), set(), urls.identity(base)
    for link in () if html.holds(body, "pre", "table") else noise.page_links(body, site):
        target = urls.resolve(base, link.get("href", "")) or base
        if urls.identity(target.partition("#")[0]) != own:
            entries.add(link)
            # Some themes lay an empty link over a card.
            if html.is_within(link, "h1", *html.SUBHEADINGS) or not html.is_shown(link):
                cards.add(next(link.iterancestors("article", "li", "div"), link))
    entries.update(card for card in cards if noise.length_of(card) < _CARD)
    outermost = (each for each in entries if entries.isdisjoint(each.iterancestors()))
    listed = sum(map(noise.length_of, outermost))
    return bool(noise.length_of(body) - listed < min(listed, _LABELS))


def _block(found: Element | str, site: str, base: str) -> Block:
    if isinstance(found, str):
        return Block(Content(text=found))
    name = " ".join([str(found.tag), *found.get("class", "").split()[:1]])
    return Block(normalise.content_of(found, base), name, noise.has_cards(found, site))


def _cut(whole: str, piece: str, separator: str) -> str:
    if not piece:
        return whole
    padded, padded_piece = (f"{separator}{text}{separator}" for text in (whole, piece))
    if padded_piece not in padded:  # Inline elements may have no space between them.
        padded_piece = piece
    before, _, after = padded.partition(padded_piece)
    return f"{before.rstrip(separator)}{separator}{after.lstrip(separator)}".strip(separator)


def _dates_at_the_ends(parent: Element, taken: list[Element]) -> Iterator[str]:
    """The dates in short lines of prose among the first and last few children."""
    for is_backwards in (False, True):
        children = filter(html.is_shown, parent.iterchildren(reversed=is_backwards))
        for child in islice((each for each in children if each not in taken), _DATE_REACH):
            is_line = child.tag in ("p", "div", *_INLINE) and not html.holds(child, "p", "pre")
            if is_line and len(text := html.raw_text_of(child)) < _SHORT:
                taken = [*taken, child]
                yield from dates.DATE.findall(
                    normalise.fold(text) if dates.YEAR.search(text) else ""
                )


def _around_content(body: Element, site: str) -> Iterator[Element | str]:
    """Follow the bulk of the text down the tree, and look at what stands before and after it."""
    if (main := noise.main_of(body)) is None and len(articles := body.findall(".//article")) == 1:
        main = articles[0]
    title = next((body if main is None else main).iter("h1"), None)
    around_main, around_title = (
        set() if each is None else {each, *each.iterancestors()} for each in (main, title)
    )
    parent = body
    for _ in range(_DEEPEST):
        bulk = next((child for child in parent if child in around_main), None)
        if bulk is None:
            bulk = _bulk_of(parent, around_title, site)
        boxes, is_layout = _until_authored(parent.iterchildren(), site)
        if bulk in around_main or bulk in around_title:
            # What stands beside a box with both the title and the prose is not part of that prose.
            boxes, is_layout = [child for child in parent if _is_templated(child, site)], True
        elif not is_layout:
            last = _until_authored(parent.iterchildren(reversed=True), site)[0]
            boxes += last
            yield from _heading_over(last, parent)
        for box in dict.fromkeys(boxes):  # On a short page, the two ends may overlap.
            if box is not bulk and (html.is_shown(box) or box.tag == "img"):
                yield from _blocks_in(box, site, is_beside=is_layout and bulk is not None)
        yield from _dates_at_the_ends(parent, boxes if bulk is None else [*boxes, bulk])
        if bulk is None:
            return
        parent = bulk


def _bulk_of(parent: Element, around_title: set[Element], site: str) -> Element | None:
    """The child that has most of the text, links apart. The title counts as a paragraph of it."""
    boxes = list(parent.iterchildren(*_CONTAINERS))
    if len(boxes) == 1 and (boxes[0].tag == "article" or len(parent) == 1):
        return boxes[0]
    frame = set(filter(_is_frame, boxes))  # A legal notice may outweigh a short text.
    sizes = {box: _size(box) for box in boxes if box not in frame and _may_hold_content(box)}
    if not sizes:
        return None
    total = _size(parent) - sum(map(_size, frame))
    for box in around_title.intersection(sizes):
        sizes[box] += _SHORT // 2
        total += _SHORT // 2
    largest = max(sizes, key=sizes.__getitem__)
    if 2 * sizes[largest] <= total:
        return None
    # Cards that lead to other pages may outweigh a short text.
    is_beside_prose = largest not in around_title and parent.find("p") is not None
    return None if is_beside_prose and noise.has_cards(largest, site) else largest


def _is_frame(box: Element) -> bool:
    return noise.is_header_or_footer(box) and _size(box) < _CARD


def _may_hold_content(box: Element) -> bool:
    return box.tag != "header" and (html.holds(box, "p", "li", "pre") or _size(box) > _SHORT)


def _until_authored(children: Iterable[Element], site: str) -> tuple[list[Element], bool]:
    """The children up to one that looks like an author's, and whether those are all of them."""
    found: list[Element] = []
    shown = filter(html.is_shown, children)
    for child, following in pairwise(chain(shown, [None])):
        if child is None or (child.tag == "h1" and not html.text_of(child)):
            continue  # The first heading stays in the tree without its text.
        is_repeated = following is not None and html.name_of(child) == html.name_of(following)
        is_in_sentence = bool(child.tail and child.tail.strip()) and child.tag not in _CONTAINERS
        if (
            is_repeated and child.tag not in _INLINE and html.name_of(child) != ("p", None)
        ) or is_in_sentence:
            return found, False
        if not _is_templated(child, site):
            return found, False
        found.append(child)
    return found, True


def _heading_over(last: list[Element], parent: Element) -> Iterator[Element]:
    """A heading over nothing but slight boxes, as for comments, may be the template's."""
    before = last[-1].itersiblings(preceding=True) if last else parent.iterchildren(reversed=True)
    heading = next(filter(html.is_shown, before), None)
    if heading is not None and heading.tag in html.SUBHEADINGS and not _LINKED_TEXT(heading):
        under = list(heading.itersiblings())
        if under and not (heading.tail or "").strip() and all(map(_is_bare, under)):
            yield heading


def _is_bare(box: Element) -> bool:
    has_image = next(box.iter("img"), None) is not None
    return _is_slight(box, 1) and not (has_image or noise.has_download(box))


def _blocks_in(box: Element, site: str, *, is_beside: bool, depth: int = 0) -> Iterator[Element]:
    """The box itself, or else those parts of it that hold nothing of substance."""
    if is_beside or _is_frame(box):
        is_block = not (box.tag == "pre" or html.holds(box, "pre", "article"))
    else:
        is_box = _is_templated(box, site)
        is_block = is_box and (_is_slight(box, depth) or noise.has_cards(box, site))
    if is_block and not noise.has_download(box):
        yield box
    elif box.tag in _CONTAINERS and depth < 4:
        for child in box:
            yield from _blocks_in(child, site, is_beside=is_beside, depth=depth + 1)


def _is_slight(box: Element, depth: int) -> bool:
    """Whether the box is free of code, media and long prose."""
    if box.tag in ("code", *_SUBSTANCE) or html.holds(box, *_SUBSTANCE) or _HAS_CODE(box):
        return False
    if depth and html.holds(box, "p", "li"):
        return False  # It is prose inside something larger, such as an entry of a reference.
    return len(html.text_of(box)) <= _SHORT


def _is_templated(element: Element, site: str) -> bool:
    if element.tag in _AUTHORED_TAGS or noise.is_authored(element):
        return False
    if element.get("class") or element.tag in _TEMPLATE_TAGS:
        return not _is_section(element)
    is_wrapper = len(element) == 1 and not (element.text or element[0].tail or "").strip()
    if is_wrapper and (element[0].tag == "small" or "/edit/" in element[0].get("href", "")):
        return True
    return (element.tag == "section" and not _is_section(element)) or noise.is_menu(element, site)


def _is_section(box: Element) -> bool:
    """Whether the box is a section of prose, with the slug of its heading for an id."""
    if box.tag != "section" and "section" not in box.get("class", ""):
        return False
    # Sphinx puts an empty element for each label before the heading.
    heading = next(filter(html.is_shown, box), None)
    if heading is None or heading.tag not in ("h1", *html.SUBHEADINGS):
        return False
    slug, title = (
        _NOT_A_LETTER.sub("", text).lower() for text in (box.get("id", ""), html.text_of(heading))
    )
    # Sphinx falls back on id1, id2 and so on where a heading is repeated or is not in Latin script.
    return slug in ("id", title) and html.holds(box, "p", "li", "td", "pre")


def _size(element: Element) -> int:
    """The length of an element's text, without its links and the spaces that indent its markup."""
    text = etree.tostring(element, method="text", encoding="utf-8", with_tail=False)
    linked = "".join(_LINKED_TEXT(element)).encode()
    return len(text.translate(None, b" \t\r\n")) - len(linked.translate(None, b" \t\r\n"))
