"""Finding a page's body again after plugins have rewritten the finished HTML."""

import difflib

from lxml import etree

from sitebeacon.content import html
from sitebeacon.content.html import Element

_EDGE = "sitebeacon-edge"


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
    old = [_name(child) for child in holder if child.tag != _EDGE]
    namesakes = _namesakes(before, holder)
    candidates = _namesakes(after, holder)
    if has_bare_text or len(candidates) != len(namesakes):
        return body

    children = list(candidates[namesakes.index(holder)])
    matcher = difflib.SequenceMatcher(None, old, list(map(_name, children)), autojunk=False)
    kept: list[Element] = []
    for action, old_start, old_end, start, end in matcher.get_opcodes():
        if action == "equal":
            shift = start - old_start
            kept += children[max(first + shift, start) : max(min(last + 1 + shift, end), 0)]
        elif old_start <= last and old_end > first:
            kept += children[start:end]
    return "".join(etree.tostring(child, method="html", encoding=str) for child in kept) or body


def _parse(markup: str) -> Element:
    return html.parse(markup.encode(errors="replace"))


def _name(element: Element) -> tuple[object, ...]:
    return element.tag, element.get("id"), *sorted(element.get("class", "").split())


def _namesakes(root: Element, element: Element) -> list[Element]:
    return [other for other in root.iter(str(element.tag)) if _name(other) == _name(element)]
