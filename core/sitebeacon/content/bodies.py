"""Finding a page's body in another copy of the page: one that plugins rewrote, or the live one.

The page shows where the theme puts the body. If the copy has the same element in the same place,
then that element holds the copy's body.
"""

import itertools
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from lxml import etree

from sitebeacon.content import html
from sitebeacon.content.html import Element, Name

_MOST_LOOKALIKES = 20
_OPENING = 5
_THEMES = "sitebeacon-theme"


class _Place(NamedTuple):
    holder: Element
    before: list[Name]
    """The names of the theme's own elements that precede the body within the holder."""
    own: list[Element]
    after: list[Name]


def after_rewrites(body: str, rendered: str, final: str) -> str:
    """`body`, which the theme placed in `rendered`, as it stands in `final`.

    What a plugin adds before or after it stays out. Where it cannot be told from its
    surroundings, the answer is `body` itself.
    """
    if not body.strip() or final is rendered or body in final:
        return body
    if not (found := _find(body, *(page.encode(errors="replace") for page in (rendered, final)))):
        return body
    place, holder = found
    children = _without_theme(holder, place)
    spare = len(children) - len(place.own)
    start = _added_before(place.own[0], children, spare)
    end = _added_before(place.own[-1], children[::-1], spare - start)
    for added in children[:start] + children[len(children) - end :]:
        holder.remove(added)
    return _markup_in(holder) or body


def _added_before(first: Element, elements: list[Element], most: int) -> int:
    """How many elements stand before the body's first, where at most so many were added."""
    ours, *theirs = (
        (html.name_of(each), _letters(each)[:_OPENING])
        for each in (first, *elements[: max(most + 1, 0)])
    )
    return theirs.index(ours) if ours in theirs else 0


def in_both(body: str, live: bytes, built: bytes) -> tuple[str, str] | None:
    """The body as the live page and the built page have it, or None if it cannot be found."""
    if not (found := _find(body, html.as_utf8(built), html.as_utf8(live))):
        return None
    place, counterpart = found
    for holder in (counterpart, place.holder):
        _without_theme(holder, place)
    return _markup_in(counterpart), _markup_in(place.holder)


def _find(body: str, page: bytes, copy: bytes) -> tuple[_Place, Element] | None:
    """The body's place in the page, and the element of the copy that stands for its holder."""
    try:
        if (place := _place_of(html.parse_fragment(body), html.parse(page))) is None:
            return None
        ours = _namesakes(place.holder.getroottree().getroot(), place.holder)
        theirs = _namesakes(html.parse(copy), place.holder)
    except html.TooComplex:
        return None
    # A holder with no name may have namesakes in the body, but those come after it.
    is_found = len(ours) == len(theirs) or (bool(theirs) and ours[0] is place.holder)
    return (place, theirs[ours.index(place.holder)]) if is_found else None


def _place_of(body: Element, root: Element) -> _Place | None:
    if len(body) == 0:
        return None
    longest = max(body, key=lambda child: len(_letters(child)))
    own, letters = list(map(html.name_of, body)), _letters(longest)
    lookalikes = (
        element
        for element in _namesakes(root, longest)
        if len(element) == len(longest) and _squeezed(element.text) == _squeezed(longest.text)
    )
    for element in itertools.islice(lookalikes, _MOST_LOOKALIKES):
        if (holder := element.getparent()) is not None and _letters(element) == letters:
            names = list(map(html.name_of, holder))
            first = holder.index(element) - body.index(longest)
            if first >= 0 and names[first : first + len(own)] == own:
                return _Place(holder, names[:first], list(body), names[first + len(own) :])
    return None


def _without_theme(holder: Element, place: _Place) -> list[Element]:
    """Take the theme's own elements from both ends of the holder, and give those that are left."""

    def leading(elements: Iterable[Element], names: list[Name]) -> Iterable[Element]:
        left = Counter(names)
        for element in elements:
            if not left[name := html.name_of(element)]:
                return
            left[name] -= 1
            yield element

    for element in {*leading(holder, place.before), *leading(reversed(holder), place.after)}:
        element.tag = _THEMES
    etree.strip_elements(holder, _THEMES, with_tail=False)
    return list(holder)


def _markup_in(holder: Element) -> str:
    holder.tag = "div"
    holder.attrib.clear()
    markup = etree.tostring(holder, method="html", encoding=str, with_tail=False)
    return markup.removeprefix("<div>").removesuffix("</div>")


def _namesakes(root: Element, element: Element) -> list[Element]:
    name = html.name_of(element)
    return [other for other in root.iter(str(element.tag)) if html.name_of(other) == name]


def _letters(element: Element) -> str:
    return _squeezed(html.raw_text_of(element))


def _squeezed(text: str | None) -> str:
    """Remove the spaces from a text, since a minifier changes them."""
    return "".join((text or "").split())
