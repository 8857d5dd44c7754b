"""Naming the places in a page by their route from the body, such as `div.wrap > div.foot`."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from sitebeacon.content.html import Element

_LAST_POSITION = 6
CONTAINERS = frozenset(
    {"div", "main", "article", "section", "header", "center", "table", "tbody", "tr", "td"}
)

Occurrences = dict[int, list[Element]]
"""The elements at one place, by the number of the sampled page."""


def count_namesakes(box: Element) -> int:
    siblings = itertools.chain(box.itersiblings(), box.itersiblings(preceding=True))
    return sum((other.tag, other.get("class")) == (box.tag, box.get("class")) for other in siblings)


def unnamed(parents: Occurrences, named: dict[str, Occurrences]) -> dict[str, Occurrences]:
    """Name by position the boxes that have no recurring name, such as a middle row."""
    recurring = (found.values() for found in named.values() if len(found) > 1)
    known = {elements[0] for pages in recurring for elements in pages if len(elements) == 1}
    places: dict[str, Occurrences] = defaultdict(dict)
    for number, (parent, *_) in parents.items():
        for step, elements in _positions(parent).items():
            places[step][number] = elements
    return {
        step: found
        for step, found in places.items()
        if 2 * sum(box not in known for (box,) in found.values()) > len(parents)
    }


def _positions(parent: Element) -> dict[str, list[Element]]:
    """The first few boxes of each tag, as `div:1`, `div:2` and so on."""
    seen: Counter[object] = Counter()
    found = {}
    for box in parent.iterchildren(*CONTAINERS):
        seen[box.tag] += 1
        if seen[box.tag] <= _LAST_POSITION:
            found[f"{box.tag!s}:{seen[box.tag]}"] = [box]
    return found


def tag_of(step: str) -> str:
    return re.split(r"[.#:]", step)[0]


def steps(parent: Element) -> dict[str, list[Element]]:
    """The children by name. The first and the last of several namesakes are places too."""
    named: dict[str, list[Element]] = {}
    for child in parent:
        name = str(child.tag)
        if classes := child.get("class", "").split():
            name = f"{name}.{classes[0]}"
        elif identifier := child.get("id"):
            name = f"{name}#{identifier}"
        elif not (len(child) or child.text):
            continue
        named.setdefault(name, []).append(child)
    for name, namesakes in list(named.items()):
        if len(namesakes) > 1:
            named |= {f"{name}:first": namesakes[:1], f"{name}:last": namesakes[-1:]}
    return named


def find(
    parent: Element, places: Iterable[str], prefix: str = ""
) -> list[tuple[str, list[Element]]]:
    """The elements at each of `places` that a page has."""
    wanted: dict[str, list[str]] = {}
    for place in places:
        step, _, rest = place.partition(" > ")
        wanted.setdefault(step, []).append(rest)
    children = steps(parent) if wanted else {}
    if wanted.keys() - children.keys():
        children |= _positions(parent)
    found = []
    for step in wanted.keys() & children.keys():
        elements = children[step]
        if "" in wanted[step]:
            found.append((prefix + step, elements))
        elif len(elements) == 1:
            found += find(elements[0], wanted[step], f"{prefix}{step} > ")
    return found
