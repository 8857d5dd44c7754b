"""Finding in a live page what a generator would have reported as its body.

The built page shows where the theme puts the body. If the live page has the same element in the
same place, then that element holds the earlier body.
"""

import itertools
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from lxml import etree

from sitebeacon.content import html
from sitebeacon.content.html import Element, Name

_MOST_LOOKALIKES = 20


class _Place(NamedTuple):
    holder: Element
    before: list[Name]
    """The names of the theme's own elements that precede the body within the holder."""
    after: list[Name]


def in_both(body: str, live: bytes, built: bytes) -> tuple[str, str] | None:
    """The body as the live page and the built page have it, or None if it cannot be found."""
    try:
        place = _place_of(html.parse_fragment(body), html.parse(html.as_utf8(built)))
        counterpart = _counterpart(place.holder, html.parse(html.as_utf8(live))) if place else None
    except html.TooComplex:
        return None
    if place is None or counterpart is None:
        return None
    return _body_in(counterpart, place), _body_in(place.holder, place)


def _place_of(body: Element, root: Element) -> _Place | None:
    if len(body) == 0:
        return None
    longest = max(body, key=lambda child: len(_letters(child)))
    outline, letters = (html.name_of(longest), len(longest)), _letters(longest)
    start = _squeezed(longest.text)
    lookalikes = (
        element
        for element in html.body_of(root).iterdescendants(str(longest.tag))
        if (html.name_of(element), len(element)) == outline and _squeezed(element.text) == start
    )
    found = [e for e in itertools.islice(lookalikes, _MOST_LOOKALIKES) if _letters(e) == letters]
    if len(found) != 1 or (holder := found[0].getparent()) is None:
        return None
    names = list(map(html.name_of, holder))
    first = holder.index(found[0]) - body.index(longest)
    if first < 0 or names[first : first + len(body)] != list(map(html.name_of, body)):
        return None
    return _Place(holder, names[:first], names[first + len(body) :])


def _counterpart(element: Element, other_root: Element) -> Element | None:
    """Find the element of another page that has the same names on its route from the body."""
    route = [element, *element.iterancestors()][::-1]
    other = html.body_of(other_root)
    for parent, child in itertools.pairwise(route[1:]):
        ours, theirs = _namesakes(parent, child), _namesakes(other, child)
        if len(ours) != len(theirs):
            return None
        other = theirs[ours.index(child)]
    return other


def _body_in(holder: Element, place: _Place) -> str:
    _drop_leading(list(holder), place.before)
    _drop_leading(reversed(holder), place.after)
    holder.tag = "div"
    holder.attrib.clear()
    markup = etree.tostring(holder, method="html", encoding=str, with_tail=False)
    return markup.removeprefix("<div>").removesuffix("</div>")


def _drop_leading(elements: Iterable[Element], names: list[Name]) -> None:
    left = Counter(names)
    for element in elements:
        if not left[name := html.name_of(element)]:
            return
        left[name] -= 1
        html.drop(element)


def _namesakes(parent: Element, element: Element) -> list[Element]:
    name = html.name_of(element)
    return [child for child in parent if html.name_of(child) == name]


def _letters(element: Element) -> str:
    return _squeezed(html.raw_text_of(element))


def _squeezed(text: str | None) -> str:
    """Remove the spaces from a text, since a minifier changes them."""
    return "".join((text or "").split())
