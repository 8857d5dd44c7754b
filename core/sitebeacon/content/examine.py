"""Examining one page: from its file's bytes and what the generator reported to `Facts`."""

import functools
import re
from typing import NamedTuple

from lxml import etree

from sitebeacon import urls
from sitebeacon.content import head, html, images, modified, noise, normalise, regions, videos
from sitebeacon.content.facts import UNCOMPARED, Content, Facts, Method
from sitebeacon.content.head import Head
from sitebeacon.content.html import Element
from sitebeacon.content.layout import Layout
from sitebeacon.content.regions import Regions
from sitebeacon.pages.declared import Declared, VideoFields
from sitebeacon.pages.model import Kind, Page

_SEARCH_PAGE = re.compile(r"(?:[\w-]{2,7}/)?search(?:/index)?\.html?", re.IGNORECASE)
_SEARCH_FORM = etree.XPath(".//input | .//div[contains(@id, 'search')]")
_HTML_START = re.compile(rb"<(?:!doctype html|html|head|body)", re.IGNORECASE)


def by_bytes(digest: str, *problems: str) -> Facts:
    return Facts(digest, Content(media=digest).fingerprint, problems=problems)


class Examiner(NamedTuple):
    site: str
    method: Method
    layout: Layout
    wants_images: bool = False
    wants_videos: bool = False
    wants_news: bool = False
    wants_content: bool = False

    def examine(self, page: Page, data: bytes, digest: str) -> Facts:
        if page.kind is Kind.FILE:
            return by_bytes(digest)
        source = html.as_utf8(data)
        if Kind.of_file(page.file) is Kind.FILE and not _HTML_START.search(source, 0, 4096):
            return Facts(digest, refusal="it is not HTML")
        if self.method.source == "html":  # even if a generator has told us more
            kind = Kind.PAGE if page.entries else page.kind
            page = Page(page.file, page.url, kind, declared=page.declared)
        try:
            return self._examine_html(page, source, digest)
        except html.TooComplex:
            why = "its elements are too many or nest too deeply"
            return by_bytes(digest, f"{why}, so any new byte is a change")

    def _examine_html(self, page: Page, source: bytes, digest: str) -> Facts:
        has_video_data = b"VideoObject" in source
        root = html.parse(self._worth_parsing(page, source, has_video_data))
        # Links are relative to the file, which may lie a level below an extensionless URL.
        base = self.site + urls.encode_file(page.file)
        page_head = head.read(root, source, base)
        canonical = None if page_head.canonical == page.url else page_head.canonical
        if page_head.refusal or page.kind is Kind.LATER_LISTING:
            return Facts(digest, UNCOMPARED, refusal=page_head.refusal, canonical=canonical)
        base = page_head.base or base
        described = videos.described_in_json_ld(root) if has_video_data else []
        found = regions.find(page, root, self.site, base, self.method, self.layout)
        trees = found.trees
        heading = next(filter(None, [normalise.take_heading(tree) for tree in trees]), "")

        problems: list[str] = []
        pictures = images.find(trees, base, problems) if self.wants_images else []
        clips = []
        if self.wants_videos:
            embedded = [video for tree in trees for video in videos.embedded_in(tree)]
            if mentions := [*page.declared.videos, *described, *embedded]:
                defaults = self._video_defaults(page, page_head, heading, trees)
                clips = videos.complete(mentions, defaults, base, problems)

        content = self._content(page, page_head, heading, found, base)
        published = page_head.published if self.method.source == "html" else None
        may_be_news = self.wants_news and bool(published or page.declared.published)
        return Facts(
            digest,
            content.fingerprint,
            refusal="it is a search page" if _is_search_page(page, trees, content) else None,
            canonical=canonical,
            language=page_head.language if may_be_news or page_head.alternates else None,
            alternates=page_head.alternates,
            heading=(heading or page_head.title) if may_be_news else "",
            published=published if may_be_news else None,
            images=tuple(pictures),
            videos=tuple(clips),
            problems=tuple(problems),
            modified=modified.stated_in(source),
            content=content if self.wants_content else None,
        )

    def _worth_parsing(self, page: Page, source: bytes, has_video_data: bool) -> bytes:
        if self.method.content_selector or self.method.ignore_selectors:
            return source
        if regions.is_read_from_final_html(page, self.method):
            return noise.without_menus(source)
        return source if has_video_data else head.opening_of(source)

    def _content(
        self, page: Page, page_head: Head, heading: str, found: Regions, base: str
    ) -> Content:
        declared = Declared() if self.method.source == "html" else page.declared
        titles, description = {declared.title, heading}, normalise.fold(declared.description)
        parts = [normalise.content_of(tree, base) for tree in found.trees]
        if regions.is_read_from_final_html(page, self.method):
            final = parts.pop()
            if final not in parts:  # A template that adds nothing is no change.
                parts.append(final._replace(text=normalise.without_stamps(final.text)))
            if page.body is None:
                titles |= self.layout.own_titles(page_head)
                description = normalise.fold(self.layout.own_description(page_head))
                if description.rstrip(". ") in final.text:
                    description = ""  # It is an excerpt, which not every theme makes.
        if page.entries and found.shows_entries:
            listed = normalise.fold(" | ".join(entry.title for entry in page.entries))
            parts.append(Content(text=listed, links="\n".join(e.url for e in page.entries)))
        names = sorted(set(map(normalise.fold, titles)) - {""})
        content = Content(title="\n".join([*names, description]), details=declared.details)
        return functools.reduce(Content.joined, parts, content)

    def _video_defaults(
        self, page: Page, page_head: Head, heading: str, trees: list[Element]
    ) -> VideoFields:
        paragraphs = (
            html.text_of(paragraph)
            for tree in trees
            for paragraph in tree.iter("p", "li")
            if next(paragraph.iter("video", "iframe"), None) is None
            if "title" not in paragraph.get("class", "")  # an admonition's "Note"
        )
        return {
            "title": page.declared.title or heading or page_head.title,
            "description": page.declared.description
            or (self.layout.own_description(page_head) if page.body is None else "")
            or next(filter(None, paragraphs), ""),
        }


def _is_search_page(page: Page, trees: list[Element], content: Content) -> bool:
    """Whether the page is a search form, as opposed to an article about searching."""
    if not _SEARCH_PAGE.fullmatch(page.file):
        return False
    is_prose = bool(page.body) and not page.own_template
    return any(map(_SEARCH_FORM, trees)) or not (content.text or is_prose)
