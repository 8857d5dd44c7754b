"""Finding a page's body again after plugins have rewritten the finished HTML."""

import difflib
import itertools
import operator
from collections.abc import Sequence

from lxml import etree

from sitebeacon.content import html
from sitebeacon.content.html import Element

_EDGE = "sitebeacon-edge"
_MOST_COMPARISONS = 250_000
_Opcode = tuple[str, int, int, int, int]


def body_after_rewrites(body: str, rendered: str, final: str) -> str:
    """`body`, which the theme placed in `rendered`, as it stands in `final`.

    What a plugin adds before or after it stays out. Where it cannot be told from its
    surroundings, the answer is `body` itself.
    """
    if not body.strip() or final is rendered or body in final or body not in rendered:
        return body
    edge = f"<{_EDGE}></{_EDGE}>"
    try:
        before = _parse(rendered.replace(body, edge + body + edge, 1))
        after = _parse(final)
    except html.TooComplex:
        return body
    edges = list(before.iter(_EDGE))
    holder = edges[0].getparent() if len(edges) == 2 else None
    if holder is None or edges[1].getparent() is not holder:
        return body
    first, last = holder.index(edges[0]), holder.index(edges[1]) - 2
    has_bare_text = (edges[0].tail or "").strip() or last < first
    old = [html.name_of(child) for child in holder if child.tag != _EDGE]
    namesakes = _namesakes(before, holder)
    candidates = _namesakes(after, holder)
    if has_bare_text or len(candidates) != len(namesakes):
        return body

    children = list(candidates[namesakes.index(holder)])
    kept: list[Element] = []
    for action, old_start, old_end, start, end in _alignment(
        old, list(map(html.name_of, children))
    ):
        if action == "equal":
            shift = start - old_start
            kept += children[max(first + shift, start) : max(min(last + 1 + shift, end), 0)]
        elif old_start <= last and old_end > first:
            kept += children[start:end]
    return "".join(etree.tostring(child, method="html", encoding=str) for child in kept) or body


def _alignment(old: Sequence[object], new: Sequence[object]) -> Sequence[_Opcode]:
    """difflib's opcodes. It takes quadratic time, so long lists are aligned only at their ends."""
    if len(old) * len(new) <= _MOST_COMPARISONS:
        return difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    same_start = _matching(old, new)
    same_end = _matching(old[same_start:][::-1], new[same_start:][::-1])
    old_end, end = len(old) - same_end, len(new) - same_end
    return [
        ("equal", 0, same_start, 0, same_start),
        ("replace", same_start, old_end, same_start, end),
        ("equal", old_end, len(old), end, len(new)),
    ]


def _matching(old: Sequence[object], new: Sequence[object]) -> int:
    """How many items at the start of both lists are equal."""
    return sum(itertools.takewhile(bool, map(operator.eq, old, new)))


def _parse(markup: str) -> Element:
    return html.parse(markup.encode(errors="replace"))


def _namesakes(root: Element, element: Element) -> list[Element]:
    return [
        other
        for other in root.iter(str(element.tag))
        if html.name_of(other) == html.name_of(element)
    ]
