"""This reduces content to the text, links and media that a reader would notice changing."""

import re
import unicodedata
from collections.abc import Iterator

from lxml import etree

from sitebeacon import urls
from sitebeacon.content import html, images, output
from sitebeacon.content.facts import Content
from sitebeacon.content.html import Element

_CODE_EDGE = "\x7f"  # An ASCII mark keeps most pages on Python's quickest string routines.
_BLOCKS = (
    "address article aside blockquote br caption dd details dl dt figcaption figure footer "
    "h1 h2 h3 h4 h5 h6 header hr label li main ol option summary table td text th tr ul"
)
_HIDDEN = (
    "(@hidden or contains(translate(@style, ' ', ''), 'display:none')) and (* or normalize-space())"
)
# A stylesheet keeps the walk inside libxslt, several times faster than one in Python.
_TO_TEXT = etree.XSLT(
    etree.XML(f"""
    <stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform">
      <output method="text" encoding="UTF-8"/>
      <template match="/">
        <variable name="text"><apply-templates/></variable>
        <value-of select="normalize-space($text)"/>
      </template>
      <template match="template|noscript|title"/>
      <template match="button[../pre or ancestor::pre]"/>
      <template match="svg">
        <value-of select="substring-after(.//use/@*[contains(name(), 'href')], '#')"/>
        <apply-templates select=".//text"/>
      </template>
      <!-- The place of a cell matters, and so does the icon that is all it shows. -->
      <template match="td[not(normalize-space())]">
        <text> [</text>
        <for-each select=".//i/@class | .//path/@d"><value-of select="."/></for-each>
        <apply-templates/><text>] </text>
      </template>
      <template match="del|s|strike">[-<apply-templates/>-]</template>
      <!-- These show something that their text does not. -->
      <template match="sup|sub|mfrac|mroot|msqrt|msub|msup|meter|progress">
        <value-of select="concat('[', name(), @value)"/><apply-templates/><text>]</text>
      </template>
      <template match="ol[@start > 1]|td[@colspan > 1 or @rowspan > 1]">
        <value-of select="concat(' [', @start, @colspan, '/', @rowspan, '] ')"/>
        <apply-templates/><text> </text>
      </template>
      <template match="{"|".join(_BLOCKS.split())}">
        <text> </text><apply-templates/><text> </text>
      </template>
      <template match="div|p|section">
        <if test="@*"><if test="{_HIDDEN}"> [hidden]</if></if>
        <text> </text><apply-templates/><text> </text>
      </template>
      <template match="pre"> [pre] </template>
      <template match="code|kbd|samp|tt|script[@type]">
        <value-of select="concat('{_CODE_EDGE}', normalize-space(), '{_CODE_EDGE}')"/>
      </template>
      <template match="code[pre]"><apply-templates/></template>
      <template match="input[@checked][@type='checkbox']">[x]</template>
      <template match="input[@type='submit']"><value-of select="@value"/></template>
    </stylesheet>""")
)
_LINKS = etree.XPath("descendant-or-self::a/@href", smart_strings=False)
_STYLES = etree.XPath("descendant-or-self::*/@style", smart_strings=False)
_BACKGROUND = re.compile(r"""url\(\s*['"]?([^'"()#\s][^'"()]*)""")
_ANCHORS = etree.XPath("descendant-or-self::a[@href]")
_EMBEDS = ("img", "source", "video", "audio", "track", "iframe", "embed", "object")

_TYPESET = {
    **dict.fromkeys("\u2018\u2019\u201a\u201c\u201d\u201e«»\u2039\u203a", "'"),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014", "-"),
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff", ""),
    **dict.fromkeys("\u00a0\u2002\u2003\u2009\u200a\u202f", " "),
    "…": "...",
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
_TYPED = {'"': "'", "`": "'", "<<": "'", ">>": "'", "''": "'", "---": "-", "--": "-"}
# These scripts put no spaces between words, so a space is only where a line was wrapped.
_UNSPACED = r"[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]"
_WRAPPED = re.compile(rf" (?<={_UNSPACED} )(?={_UNSPACED})")


def fold(prose: str) -> str:
    """Prose without the differences that typography settings make."""
    return _fold_signs(" ".join(prose.split()))


def _fold_signs(prose: str) -> str:
    if not prose.isascii():
        prose = unicodedata.normalize("NFC", prose)
        for typeset, plain in _TYPESET.items():
            prose = prose.replace(typeset, plain)
        while "  " in prose:
            prose = prose.replace("  ", " ")
        prose = _WRAPPED.sub("", prose) if "\u3002" in prose else prose
    for typed, plain in _TYPED.items():
        if typed[0] in prose:  # Looking for one character is far quicker than for two.
            prose = prose.replace(typed, plain)
    return prose.replace(" - ", "-").strip() if "-" in prose else prose.strip()


def text_of(content: Element) -> str:
    """Fold the prose, but keep code as it stands: `-f` is not `--f`, and indents matter."""
    pieces = str(_TO_TEXT(content)).split(_CODE_EDGE)
    pieces[::2] = _fold_signs(_CODE_EDGE.join(pieces[::2])).split(_CODE_EDGE)
    prose = "".join(pieces)
    if "" in pieces[1::2]:  # An empty `code` element leaves the spaces on both its sides.
        prose = " ".join(prose.split())
    blocks = map(_preformatted, html.outermost(content, "pre"))
    sources = (
        each.text or "" for each in content.iter("script") if "text/" in each.get("type", "")
    )
    return "\n".join([*blocks, *sources, output.without_addresses(prose)])


def _preformatted(pre: Element) -> str:
    lines = html.raw_text_of(pre).split("\n")
    return output.without_traces([line.rstrip(" \t\r") for line in lines])


def printed_in(content: Element) -> list[str]:
    """The lines of `text_of(content)` that a program printed."""
    blocks = html.outermost(content, "pre")
    return [line for pre in blocks for line in output.printed_lines(pre, _preformatted(pre))]


def take_heading(content: Element) -> str:
    """The first heading's text, which leaves the tree so that it counts as title and not text."""
    heading = next(next(content.iter("main"), content).iter("h1"), None)
    heading = next(content.iter("h1"), None) if heading is None else heading
    # A heading that holds blocks was never closed.
    if heading is None or html.holds(heading, "p", "div", "pre"):
        return ""
    text = html.text_of(heading)
    heading.text = None
    for element in heading.iterdescendants():
        element.text = element.tail = None
    return text


def markup_of(content: Element) -> bytes:
    """All that the markup says, apart from white space and comments."""
    markup = etree.tostring(content, method="html", encoding="utf-8", with_tail=False)
    return markup.translate(None, b" \t\r\n").replace(b"<p></p>", b"")


def content_of(content: Element, base: str) -> Content:
    media = "\n".join(_media(content, base))  # This goes first, since it unlinks lightboxes.
    targets = _LINKS(content)
    if any("/blob/" in target for target in targets):
        targets = list(map(_without_revision, _ANCHORS(content)))
    links = [urls.resolve(base, link) or link for link in targets if link[:1] not in "#"]
    return Content(text=text_of(content), links="\n".join(links), media=media)


def _without_revision(anchor: Element) -> str:
    """API references link each item to its source, at a commit and line that every build moves."""
    repository, blob, rest = (target := anchor.get("href", "")).partition("/blob/")
    if not (blob and "#L" in rest) or (parent := anchor.getparent()) is None:
        return target
    # An author's link is part of a sentence, or says what it leads to.
    label = html.text_of(anchor)
    is_in_prose = (
        parent.tag in ("p", "li", "td", "dd") and (parent.text or anchor.tail or "").strip()
    )
    if is_in_prose or " " in label or (label and label in rest):
        return target
    return repository + blob + rest.partition("/")[2].partition("#")[0]


def _media(content: Element, base: str) -> Iterator[str]:
    shown_in_links: dict[Element, set[str | None]] = {}
    for element in content.iter(*_EMBEDS):
        sources = [urls.resolve(base, link) or link for link in images.sources_of(element)]
        if element.tag == "img":
            if (wrapper := next(element.iterancestors("a"), None)) is not None:
                shown_in_links.setdefault(wrapper, set()).update(sources)
            if alt := element.get("alt"):
                yield fold(alt)
            if images.is_emoji(element):  # Its address moves with the emoji library's version.
                continue
        yield from sources
    for link in _BACKGROUND.findall(" ".join(_STYLES(content))):
        yield urls.resolve(base, link) or link
    for wrapper, shown in shown_in_links.items():
        if link := wrapper.get("href"):
            if "lightbox" in wrapper.get("class", "") or urls.resolve(base, link) in shown:
                del wrapper.attrib["href"]
