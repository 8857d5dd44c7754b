"""Skipping a page's menus before it is parsed. They are often most of its bytes.

What is left is also what decides whether a page has to be read again, so a new menu entry, which
changes every file of a site, costs no parsing.
"""

import re

from sitebeacon.content.head import SMALL_PAGE

_NAV_START = re.compile(rb"<nav[\s>]")
_NOT_ONLY_A_MENU = re.compile(rb"<(?:main|article|h1|script|meta|!--)")
_META_TAG = re.compile(rb"<[mM][eE][tT][aA]")  # This is quicker than IGNORECASE.
_LARGE_PAGE = 16384
_BODY_OPENING = 200


def without_menus(data: bytes) -> bytes:
    """A page with its plain `nav` elements emptied."""
    kept, copied, position = [], 0, 0
    while (start := data.find(b"<nav", position)) >= 0:
        if not _NAV_START.match(data, start):
            position = start + 1
        elif (position := _end_of_menu(data, start)) < 0:
            break
        elif not _NOT_ONLY_A_MENU.search(data, start, position):
            kept.append(data[copied:start])
            copied = position
    return b"<nav></nav>".join([*kept, data[copied:]])


def without_themes_menus(data: bytes) -> bytes:
    """The same, but an author's own `nav` within the article stays."""
    before, start, rest = data.partition(b"<article")
    article, end, after = rest.rpartition(b"</article>")
    return without_menus(before) + start + article + end + without_menus(after)


def _end_of_menu(data: bytes, start: int) -> int:
    """The position after the end tag of the `nav` at `start`, or -1 if it has none."""
    depth, position = 0, start
    while (end := data.find(b"</nav>", position)) >= 0:
        depth += data.count(b"<nav", position, end) - 1
        position = end + len(b"</nav>")
        if not depth:
            return position
    return -1


def around_menus(data: bytes, body: str | None, since: int = 0) -> bytes:
    """A large page from `since` on, without the stretch of menus before its rendered body.

    This searches from both ends, and so takes no longer when the menus grow.
    """
    if len(data) - since < _LARGE_PAGE or not body:
        return data[since:]
    opening = body[:_BODY_OPENING].encode(errors="replace")
    end = data.rfind(b"</nav>", since, max(data.rfind(opening, since), 0))
    start = data.find(b"<nav", since, max(end, 0))
    return data[since:start] + data[end:] if start >= 0 else data[since:]


def head_if_enough(data: bytes, body: str | None) -> bytes:
    """Cut a page down to its head, unless its body holds metadata or the page is small."""
    end = data.find(b"</head>")
    if end < 0 or len(data) < SMALL_PAGE:
        return data
    rest = around_menus(data, body, end)
    return data if _META_TAG.search(rest) or b"VideoObject" in rest else data[:end]
