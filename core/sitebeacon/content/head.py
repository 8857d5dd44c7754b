"""What a page tells crawlers about itself."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from sitebeacon import limits, urls
from sitebeacon._support import files, values
from sitebeacon.content import html
from sitebeacon.content.html import Element

CRAWLERS = ("googlebot", "bingbot")
"""These are the largest readers of sitemaps and of IndexNow, so rules for them alone count too."""
SMALL_PAGE = 2048
"""A page of fewer bytes than this may be a redirect in disguise."""

VERIFICATION_FILE = "it is a search engine's verification file"
MARKED_NOINDEX = "it is marked noindex"
REDIRECTS = "it redirects to another page"
REDIRECTING_SCRIPT = "its script redirects to another page"
_NOINDEX = re.compile(r"(?<![\w-])noindex|(?:^|,)\s*none\s*(?:,|$)", re.IGNORECASE)
_ROBOT_NAMES = ("robots", *CRAWLERS)
_REFRESH_TARGET = re.compile(r"[\d.\s]*[;,]\s*(?=\S)(?:url\s*=\s*)?(.*)", re.I | re.DOTALL)
_MARKUP = re.compile(r"</?span\b[^<>]*>")
# A page may quote a template's tags, but not before its document or a code block has begun.
_TEMPLATE = re.compile(
    rb"(?:\s|<!--.*?-->)*+(?:\{#|(?:(?!<(?:!doctype|html|head\b|title|body|pre|code)).)*?\{%)",
    re.DOTALL | re.IGNORECASE,
)
_REDIRECTING_SCRIPT = re.compile(
    rb"<script[^<>]*>\s*(?:window\.|document\.)?location(?:(?:\.href)? ?=[^=]|\.replace\()"
)
_JSON_LD = re.compile(rb"application/ld\+json[^<>]{0,200}>")
_TINY_FILE = 400
_TEMPLATE_REACH = 4096


class Head(NamedTuple):
    refusal: str | None = None
    canonical: str | None = None
    language: str | None = None
    alternates: tuple[tuple[str, str], ...] = ()
    title: str = ""
    description: str = ""
    base: str | None = None
    published: int | None = None
    redirect: str | None = None
    """The URL that the page's meta refresh leads to."""


def read(root: Element, source: bytes, url: str, size: int = 0) -> Head:
    """`size` is that of the whole file, where `source` is only a part of it."""
    size = size or len(source)
    refusal = _not_a_page(source, size)
    canonical = base = published = redirect = None
    title = description = ""
    alternates = []
    for element in root.iter("meta", "link", "title", "base"):
        get, tag = element.get, element.tag
        if tag == "meta":
            name, content = get("name", "").strip().lower(), get("content", "")
            if name == "description":
                description = description or content
            elif name in _ROBOT_NAMES and _NOINDEX.search(content):
                refusal = REDIRECTS if refusal == REDIRECTS else MARKED_NOINDEX
            elif not name and (refresh := _refresh(element, size)):
                refusal = REDIRECTS
                redirect = redirect or urls.resolve(base or url, refresh[1].strip().strip("'\""))
            elif get("property") == "article:published_time":
                with contextlib.suppress(ValueError):
                    published = values.moment(content)
        elif tag == "link":
            relations = get("rel", "").lower().split()
            if "canonical" in relations and not canonical and (link := get("href", "").strip()):
                canonical = (urls.resolve(base or url, link) or "").partition("#")[0] or None
            elif "alternate" in relations and (language := get("hreflang")) and not get("type"):
                if target := urls.resolve(base or url, get("href", "")):
                    alternates.append((language, target))
        elif tag == "base":
            base = base or urls.resolve(url, get("href", "")[: limits.URL_LENGTH])
        elif not title and next(element.iterancestors("svg"), None) is None:
            title = _MARKUP.sub("", html.text_of(element))  # typogrify leaves these tags.
    return Head(
        refusal=refusal,
        canonical=canonical,
        language=root.get("lang"),
        alternates=tuple(alternates),
        title=title,
        description=description,
        base=base,
        published=published,
        redirect=redirect,
    )


def json_ld(source: bytes) -> Iterator[object]:
    """The data of each JSON-LD script that can be read."""
    end = 0
    while end >= 0 and (script := _JSON_LD.search(source, end)):
        end = source.find(b"</script", script.end())
        with contextlib.suppress(ValueError, RecursionError):
            yield json.loads(files.decode(source[script.end() : end]), strict=False)


def redirect_in(data: bytes, url: str) -> str | None:
    """Where a file leads if it is a stub, which is a page that only redirects."""
    if b"refresh" not in (source := html.as_utf8(data)).lower():
        return None
    try:
        target = read(html.parse(source), source, url).redirect
    except html.TooComplex:
        return None
    return target and urls.with_single_slashes(target)


def _refresh(meta: Element, page_size: int) -> re.Match[str] | None:
    """Match the link, if the element sends visitors elsewhere."""
    if meta.get("http-equiv", "").strip().lower() != "refresh":
        return None
    # A full page may send only visitors without JavaScript elsewhere.
    optional = page_size > SMALL_PAGE and next(meta.iterancestors("noscript"), None) is not None
    return None if optional else _REFRESH_TARGET.match(meta.get("content", ""))


def _not_a_page(source: bytes, size: int) -> str | None:
    if not source or source.isspace():
        return "its file is empty"
    if size < SMALL_PAGE and _REDIRECTING_SCRIPT.search(source):
        return REDIRECTING_SCRIPT
    if _TEMPLATE.match(source, 0, _TEMPLATE_REACH):
        return "it is a template that was copied, not rendered"
    if size < _TINY_FILE and re.search(rb"-verification: ?\w|>Verification: ?\w", source):
        return VERIFICATION_FILE
    return None
