"""Examining one page: from its file's bytes and the generator's facts to `Facts`. Pure."""

import copy
import functools
import re
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from sitebeacon import urls
from sitebeacon.content import head, html, images, noise, normalise, videos
from sitebeacon.content.facts import UNCOMPARED, Content, Facts, Method, digest_of
from sitebeacon.content.head import Head
from sitebeacon.content.html import Element
from sitebeacon.content.layout import Layout
from sitebeacon.pages.model import Kind, Page

_SEARCH_PAGE = re.compile(r"(?:[\w-]{2,7}/)?search(?:/index)?\.html?", re.IGNORECASE)
_SEARCH_FORM = etree.XPath(".//input | .//div[contains(@id, 'search')]")
_HTML_START = re.compile(rb"<(?:!doctype html|html|head|body)", re.IGNORECASE)
_BLANK = re.compile(r"(?:\s|</?(?:html|head|body|p|div)\b[^>]*>|<!--.*?-->)*+", re.DOTALL)
_YEAR = r"(?:19|20)\d\d"
_STAMP = re.compile(
    rf"(\(c\)|copyright)(\D{{0,40}}){_YEAR}(?: ?- ?{_YEAR})?"
    rf"|(last (?:updated?|modified|built)|generated|built)\b[\w ,:]{{0,30}}?{_YEAR}[\d :.,/TZ+-]*",
    re.IGNORECASE,
)
_STAMP_REACH = 300


def by_bytes(digest: str, *problems: str) -> Facts:
    return Facts(digest, Content(media=digest).fingerprint, problems=problems)


def is_read_from_final_html(page: Page, method: Method) -> bool:
    """Whether the theme's furniture has to be told from this page's content."""
    if page.kind in (Kind.FILE, Kind.LATER_LISTING):
        return False
    if page.kind is Kind.LISTING and method.source == "body":
        return page.own_template
    return method.source == "html" or page.own_template or bool(_BLANK.fullmatch(page.body or ""))


def without_furniture(root: Element, method: Method) -> Element:
    """The body of a finished page, less what the settings and common names rule out."""
    _drop_ignored(root, method)
    body = html.body_of(root)
    noise.strip_furniture(body)
    noise.strip_generated(body)
    return body


def _drop_ignored(root: Element, method: Method) -> None:
    for css in method.ignore_selectors:
        for element in html.select(root, css):
            html.drop(element)


class Examiner(NamedTuple):
    site: str
    method: Method
    layout: Layout
    wants_images: bool = False
    wants_videos: bool = False

    def examine(self, page: Page, data: bytes) -> Facts:
        digest = digest_of(data)
        if page.kind is Kind.FILE:
            return by_bytes(digest)
        try:
            return self._examine_html(page, html.as_utf8(data), digest)
        except html.TooDeep:
            return by_bytes(digest, "its elements nest too deeply, so any new byte is a change")

    def _examine_html(self, page: Page, source: bytes, digest: str) -> Facts:
        method = self.method
        if Kind.of_file(page.file) is Kind.FILE and not _HTML_START.search(source, 0, 4096):
            return Facts(digest, refusal="it is not HTML")
        if method.source == "html":
            page = Page(page.file, page.url, Kind.PAGE if page.entries else page.kind)
        from_final = is_read_from_final_html(page, method) and not _shows_entries(page, source)
        if method.content_selector or method.ignore_selectors:
            root = html.parse(source)
        else:
            root = html.parse(
                noise.without_menus(source) if from_final else head.opening_of(source)
            )
        # Links are relative to the file, which may lie a level below an extensionless URL.
        base = self.site + urls.encode_file(page.file)
        told = head.read(root, source, base)
        if told.refusal or page.kind is Kind.LATER_LISTING:
            return Facts(digest, UNCOMPARED, told.refusal, told.canonical)
        base = told.base or base
        described = videos.described_in_json_ld(root) if b"VideoObject" in source else []

        trees = self._content_trees(page, root, from_final)
        heading = next(filter(None, [normalise.take_heading(tree) for tree in trees]), "")
        problems: list[str] = []
        pictures: dict[str, None] = {}
        if self.wants_images:
            for tree in trees:
                pictures |= dict.fromkeys(images.find(tree, base, problems))
        clips = []
        if self.wants_videos:
            embedded = [video for tree in trees for video in videos.embedded_in(tree)]
            if mentions := [*page.declared.videos, *described, *embedded]:
                defaults = self._video_defaults(page, told, heading, trees)
                clips = videos.complete(mentions, defaults, base, problems)

        content = self._content(page, told, heading, trees, base, from_final)
        published = told.published if method.source == "html" else None
        return Facts(
            digest,
            content.fingerprint,
            "it is a search page" if _is_search_page(page, trees, content) else None,
            told.canonical,
            told.language,
            told.alternates,
            (heading or told.title) if published or page.declared.published else "",
            published,
            tuple(pictures),
            tuple(clips),
            tuple(problems),
        )

    def _content_trees(self, page: Page, root: Element, from_final: bool) -> list[Element]:
        """The page's content: the selected regions; else its body, its final HTML or both."""
        css = self.method.content_selector
        if css and (from_final or page.kind is not Kind.LISTING):
            selected = copy.deepcopy(root)
            _drop_ignored(selected, self.method)
            if regions := html.select(selected, css):
                for region in regions:
                    noise.strip_generated(region)
                return regions
        trees = [self._body_tree(page.body, root)] if page.body else []
        if from_final:
            trees.append(without_furniture(root, self.method))
            self.layout.strip(trees[-1])
        return trees

    def _body_tree(self, body: str, root: Element) -> Element:
        tree = html.parse_fragment(body)
        # A selector may lean on the theme's elements, which the body alone lacks.
        ignored = {
            (element.tag, element.get("class"), html.text_of(element))
            for css in self.method.ignore_selectors
            for element in html.select(root, css)
        }
        for element in (
            list(tree.iterdescendants(*{str(tag) for tag, _, _ in ignored})) if ignored else ()
        ):
            if (element.tag, element.get("class"), html.text_of(element)) in ignored:
                html.drop(element)
        _drop_ignored(tree, self.method)
        noise.strip_generated(tree)
        return tree

    def _content(
        self,
        page: Page,
        told: Head,
        heading: str,
        trees: list[Element],
        base: str,
        from_final: bool,
    ) -> Content:
        parts = [normalise.content_of(tree, base) for tree in trees]
        if from_final and page.body and len(parts) == 2 and parts[0] == parts[1]:
            parts.pop()  # the template adds nothing, so having one is no change
        elif from_final and parts:
            parts[-1] = parts[-1]._replace(text=_without_stamps(parts[-1].text))
        if not from_final and page.entries:
            links, entry_titles = zip(*page.entries, strict=True)
            parts.append(Content("", normalise.fold(" | ".join(entry_titles)), "\n".join(links)))

        declared = page.declared
        titles, description = {declared.title, heading}, normalise.fold(declared.description)
        if page.body is None and from_final:
            titles |= self.layout.own_titles(told)
            description = normalise.fold(self.layout.own_description(told))
            if description.rstrip(". ") in parts[-1].text:
                description = ""  # an excerpt, which one theme makes and the next does not
        names = sorted(set(map(normalise.fold, titles)) - {""})
        content = Content(title="\n".join([*names, description]), details=declared.details)
        return functools.reduce(Content.joined, parts, content)

    def _video_defaults(
        self, page: Page, told: Head, heading: str, trees: list[Element]
    ) -> dict[str, str]:
        paragraphs = (
            html.text_of(paragraph)
            for tree in trees
            for paragraph in tree.iter("p", "li")
            if next(paragraph.iter("video", "iframe"), None) is None
        )
        return {
            "title": page.declared.title or heading or told.title,
            "description": page.declared.description
            or (self.layout.own_description(told) if page.body is None else "")
            or next(filter(None, paragraphs), ""),
        }


def _shows_entries(page: Page, source: bytes) -> bool:
    """A home page's template may be given a listing's entries and show none of them."""
    names = (entry.link.rstrip("/").rpartition("/")[2] for entry in page.entries[:10])
    spellings = (spelling.encode() for name in names for spelling in (name, unquote(name)))
    return any(before + name in source for name in spellings for before in (b"/", b'"', b"'", b"="))


def _without_stamps(text: str) -> str:
    """Text without a copyright year or build date at its end, where a nameless footer has it."""
    ending = text[-_STAMP_REACH:]
    if "20" not in ending:
        return text
    return text[:-_STAMP_REACH] + _STAMP.sub(lambda found: "".join(found.groups("")), ending)


def _is_search_page(page: Page, trees: list[Element], content: Content) -> bool:
    """One that searches, not one that is about searching."""
    if not _SEARCH_PAGE.fullmatch(page.file):
        return False
    is_prose = bool(page.body) and not page.own_template
    return any(map(_SEARCH_FORM, trees)) or not (content.text or is_prose)
