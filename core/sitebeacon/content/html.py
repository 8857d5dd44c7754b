"""Parsing HTML as forgivingly as a browser does."""

import contextlib
import functools
import re
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

from sitebeacon import limits
from sitebeacon._support import files

Element: TypeAlias = etree._Element
Name = tuple[object, ...]
SUBHEADINGS = frozenset({"h2", "h3", "h4", "h5", "h6"})

_PARSER = etree.HTMLParser(
    encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False, huge_tree=True
)
_PROPER_END = re.compile(rb"</body>\s*(?:</html>\s*)?")
_HEAD_TAGS = {"base", "link", "meta", "noscript", "script", "style", "template", "title"}
_STRAY_END = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)
# Unclosed tags can nest without end, and many steps take time in line with an element's depth.
_DEEPEST_ELEMENTS = etree.XPath("/".join("*" * 64))
_UNWRAPPED = "sitebeacon-unwrapped"


class TooComplex(Exception):
    """The tree would take too much memory, or nests too deeply for the parser to finish it."""


def as_utf8(data: bytes) -> bytes:
    return files.decode(data).encode()


def parse(source: bytes) -> Element:
    """The `html` element of UTF-8 source. It always has a `body`."""
    if len(source) > limits.PAGE_TAGS and source.count(b"<") > limits.PAGE_TAGS:
        raise TooComplex
    # libxml2 mislays what follows these end tags; browsers add it to the body.
    end = source.find(b"</body>")
    if end < 0 or not _PROPER_END.fullmatch(source, end):
        source = _STRAY_END.sub(b"", source)
    root = etree.fromstring(source, _PARSER) if source and not source.isspace() else None
    if root is None:
        root = etree.Element("html")
    elif any(error.type_name == "ERR_RESOURCE_LIMIT" for error in _PARSER.error_log):
        raise TooComplex
    for element in _DEEPEST_ELEMENTS(root):
        _flatten(element)
    if root.find("body") is None:
        etree.SubElement(root, "body")
    # libxml2 does not know that an HTML5 element ends a head which was never closed.
    if (head := root.find("head")) is not None:
        if strays := [child for child in head if child.tag not in _HEAD_TAGS]:
            body_of(root)[:0] = strays
    return root


def _flatten(root: Element) -> None:
    """Unwrap the elements that hold the deepest ones, and keep their text, links and media."""
    elements = list(root.iterdescendants())
    grandparents = {e.getparent() for e in elements if next(iter(e), None) is not None}
    for element in grandparents.intersection(elements):
        if element is not None and (element.tag != "a" or element.find(".//a") is not None):
            element.tag = _UNWRAPPED
    etree.strip_tags(root, _UNWRAPPED)


def parse_fragment(markup: str) -> Element:
    return body_of(parse(b"<body>" + markup.encode(errors="replace")))


def body_of(root: Element) -> Element:
    return next(root.iterchildren("body"))


def name_of(element: Element) -> Name:
    """An element is recognised in another copy of its page by its tag, id and classes."""
    return element.tag, element.get("id"), *sorted(element.get("class", "").split())


def raw_text_of(element: Element) -> str:
    return etree.tostring(element, method="text", encoding=str, with_tail=False)


def text_of(element: Element) -> str:
    return " ".join(raw_text_of(element).split())


def is_shown(element: Element) -> bool:
    return bool(element.text) or next(iter(element), None) is not None


def holds(box: Element, *tags: str) -> bool:
    return next(box.iterdescendants(*tags), None) is not None


def is_within(element: Element, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def outermost(root: Element, *tags: str) -> Iterator[Element]:
    """The elements with these tags that are not inside another of them."""
    inner: set[Element] = set()
    for element in root.iter(*tags):
        if element not in inner:
            inner = set(element.iterdescendants(*tags))
            yield element


def drop(element: Element) -> None:
    """Empty an element in place, which keeps the text after it and any iteration over it safe."""
    element.clear(keep_tail=True)


def wrap_bare_text(body: Element) -> None:
    """Wrap text that stands directly in the body in an element, so that it can be a block."""
    for child in [child for child in body if child.tail and not child.tail.isspace()]:
        with contextlib.suppress(ValueError):  # lxml cannot set text with control characters.
            wrapper = etree.Element("text")
            wrapper.text, child.tail = child.tail, None
            child.addnext(wrapper)


@functools.lru_cache(maxsize=256)
def compile_selector(css: str) -> etree.XPath:
    import cssselect

    try:
        selector = etree.XPath(cssselect.HTMLTranslator().css_to_xpath(css))
        selector(etree.Element("html"))  # A namespace prefix fails only when it is used.
    except (cssselect.SelectorError, etree.XPathError, RecursionError) as error:
        raise ValueError(f"expected a CSS selector such as div.content ({error})") from None
    return selector


def select(root: Element, css: str) -> list[Element]:
    return list(compile_selector(css)(root))
