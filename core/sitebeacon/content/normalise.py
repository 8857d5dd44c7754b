"""From a tree of content to the text, links and media that a reader would notice changing."""

import re
import unicodedata
from collections.abc import Iterator

from lxml import etree

from sitebeacon import urls
from sitebeacon.content import html, images
from sitebeacon.content.facts import Content
from sitebeacon.content.html import Element

_CODE_EDGE = "\ufdd0"  # a code point that Unicode reserves for use inside programs
_BLOCKS = (
    "address article aside blockquote br caption dd details div dl dt figcaption figure footer "
    "h1 h2 h3 h4 h5 h6 header hr label li main ol option p section summary table td th tr ul"
)
# A stylesheet keeps the walk inside libxslt, several times faster than one in Python.
_TO_TEXT = etree.XSLT(
    etree.XML(f"""
    <stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform">
      <output method="text" encoding="UTF-8"/>
      <template match="script|style|svg|template|button|dialog|noscript|title"/>
      <template match="{"|".join(_BLOCKS.split())}">
        <text> </text><apply-templates/><text> </text>
      </template>
      <template match="pre|script[starts-with(@type, 'math/')]">
        <text> {_CODE_EDGE}</text><value-of select="."/><text>{_CODE_EDGE} </text>
      </template>
      <template match="code|kbd|samp|tt">
        <value-of select="concat('{_CODE_EDGE}', normalize-space(), '{_CODE_EDGE}')"/>
      </template>
      <template match="code[pre]"><apply-templates/></template>
      <template match="input[@checked][@type='checkbox']">[x]</template>
    </stylesheet>""")
)
_LINKS = etree.XPath(".//a/@href", smart_strings=False)
_EMBEDS = ("img", "source", "video", "audio", "track", "iframe", "embed", "object")

_PLAIN_SPELLING = {
    **dict.fromkeys('\u2018\u2019\u201a\u201c\u201d\u201e«»\u2039\u203a"`', "'"),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014", "-"),
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff", ""),
    "<<": "'",
    ">>": "'",
    "…": "...",
    ". . .": "...",
    "→": "->",
    "←": "<-",
    "©": "(c)",
    "®": "(r)",
    "™": "(tm)",
    "±": "+/-",
    "½": "1/2",
    "¼": "1/4",
    "¾": "3/4",
}
_OBJECT_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]{6,}")
_LINE_END = re.compile(r"[ \t\r]+\n")


def fold(prose: str) -> str:
    """Prose without the differences that typography settings make."""
    if not prose.isascii():
        prose = unicodedata.normalize("NFC", prose)
    for typeset, plain in _PLAIN_SPELLING.items():
        if typeset[0] in prose:
            prose = prose.replace(typeset, plain)
    prose = " ".join(prose.split())
    while "--" in prose:
        prose = prose.replace("--", "-")
    return prose.replace("''", "'").replace(" - ", "-")


def text_of(content: Element) -> str:
    """Prose folded, and code as it stands: `-f` is not `--f`, and indents matter."""
    pieces = str(_TO_TEXT(content)).split(_CODE_EDGE)
    pieces[::2] = fold(_CODE_EDGE.join(pieces[::2])).split(_CODE_EDGE)
    pieces[1::2] = [
        _LINE_END.sub("\n", code).strip("\n").rstrip() if "\n" in code else code
        for code in pieces[1::2]
    ]
    text = "".join(pieces)
    return _OBJECT_ADDRESS.sub(" at 0x", text) if " at 0x" in text else text


def take_heading(content: Element) -> str:
    """The first heading's text, which leaves the tree so that it counts as title and not text."""
    heading = next(content.iter("h1"), None)
    if heading is None or next(heading.iter("p", "div", "pre"), None) is not None:  # never closed
        return ""
    etree.strip_elements(heading, "svg", "script", with_tail=False)
    text = html.text_of(heading)
    heading.text = None
    for element in heading.iterdescendants():
        element.text = element.tail = None
    return text


def content_of(content: Element, base: str) -> Content:
    media = "\n".join(_media(content, base))  # first, since it unlinks lightboxes
    links = [urls.resolve(base, link) or link for link in _LINKS(content) if link[:1] not in "#"]
    return Content(text=text_of(content), links="\n".join(links), media=media)


def _media(content: Element, base: str) -> Iterator[str]:
    for element in content.iter(*_EMBEDS):
        if element.tag == "img":
            _unlink_lightbox(element, base)
            if alt := element.get("alt"):
                yield fold(alt)
            if images.is_emoji(element):  # its address moves with the emoji library's version
                continue
        for link in images.sources_of(element):
            yield urls.resolve(base, link) or link


def _unlink_lightbox(image: Element, base: str) -> None:
    wrapper = next(image.iterancestors("a"), None)
    if wrapper is None or not (link := wrapper.get("href")):
        return
    shown = {urls.resolve(base, source) for source in images.sources_of(image)}
    if "lightbox" in wrapper.get("class", "") or urls.resolve(base, link) in shown:
        del wrapper.attrib["href"]
