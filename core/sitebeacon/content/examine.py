"""Examining one page: from its file's bytes and what the generator reported to `Facts`."""

import functools
import re
from typing import NamedTuple

from lxml import etree

from sitebeacon import urls
from sitebeacon.content import (
    dates,
    edges,
    head,
    html,
    images,
    menus,
    noise,
    normalise,
    regions,
    sums,
    videos,
)
from sitebeacon.content.edges import Block, Divided
from sitebeacon.content.facts import (
    UNCOMPARED,
    Content,
    Facts,
    Method,
    Source,
    digest_of,
    digest_of_source,
    digest_of_text,
)
from sitebeacon.content.head import Head
from sitebeacon.content.html import Element
from sitebeacon.content.regions import Regions
from sitebeacon.pages.declared import Declared, VideoFields
from sitebeacon.pages.model import BuiltPage, Kind

SEARCH_PAGE = "it is a search page"
NO_CONTENT = "it has no content"

_SEARCH_FILE = re.compile(r"(?:[\w-]{2,7}/)?search(?:/index)?\.html?", re.IGNORECASE)
_SEARCH_FORM = etree.XPath(".//input | .//div[contains(@id, 'search')]")
_TITLE_SEPARATOR = re.compile(r"\s+[-|\u2013\u2014·•»«\u203a:/~]+\s+")
_HTML_START = re.compile(rb"<(?:!doctype html|html|head|body)", re.IGNORECASE)


def by_bytes(digest: str, *problems: str) -> Facts:
    return Facts(digest, Content(media=digest).fingerprint(), problems=problems)


class Examiner(NamedTuple):
    site: str
    method: Method
    wants_images: bool = False
    wants_videos: bool = False
    wants_news: bool = False
    wants_content: bool = False

    def examine(
        self, page: BuiltPage, data: bytes, digest: str, source: bytes = b"", parsed: bytes = b""
    ) -> Facts:
        """`source` is the file that the author edits, and `parsed` is `worth_parsing(data)`."""
        if page.kind is Kind.FILE:
            return by_bytes(digest)
        if Kind.of_file(page.file) is Kind.FILE:
            if not _HTML_START.search(html.as_utf8(data), 0, 4096):
                return Facts(digest, refusal="it is not HTML")
        if self.method.source == "html":  # This method ignores what a generator reported.
            kind = Kind.PAGE if page.entries else page.kind
            page = BuiltPage(page.file, page.url, kind, declared=page.declared, source=page.source)
        try:
            return self._examine_html(
                page, data, digest, source, parsed or self.worth_parsing(page, data)
            )
        except html.TooComplex:
            why = "its elements are too many or nest too deeply"
            return by_bytes(digest, f"{why}, so any new byte is a change")

    def worth_parsing(self, page: BuiltPage, data: bytes) -> bytes:
        """The bytes that a page's facts depend on. A new menu entry leaves them the same."""
        if page.kind is Kind.FILE or self.method.content_selector or self.method.ignore_selectors:
            return data
        if not regions.is_read_from_final_html(page, self.method):
            return menus.head_if_enough(data, page.body)
        return menus.without_themes_menus(data) if page.source else menus.without_menus(data)

    def _examine_html(
        self, page: BuiltPage, data: bytes, digest: str, source: bytes, parsed: bytes
    ) -> Facts:
        markup = html.as_utf8(parsed)
        root = html.parse(markup)
        # Links are relative to the file, which may lie a level below an extensionless URL.
        base = self.site + urls.encode_file(page.file)
        page_head = head.read(root, markup, base, len(data))
        canonical = None if page_head.canonical == page.url else page_head.canonical
        is_later = page.kind is Kind.LATER_LISTING
        if page_head.refusal or (is_later and self.method.source != "html"):
            return Facts(digest, UNCOMPARED, refusal=page_head.refusal, canonical=canonical)
        base = page_head.base or base
        found = regions.find(page, root, self.site, base, self.method)
        trees = found.trees
        # The name of a file cannot tell a listing's second page from an article's.
        if is_later and noise.is_listing(trees[-1], self.site):
            return Facts(digest, UNCOMPARED, canonical=canonical)
        heading = next(filter(None, [normalise.take_heading(tree) for tree in trees]), "")

        problems: list[str] = []
        pictures = images.find(trees, base, problems) if self.wants_images else []
        clips = []
        if self.wants_videos:
            embedded = [video for tree in trees for video in videos.embedded_in(tree)]
            if mentions := [*page.declared.videos, *videos.described_in(markup), *embedded]:
                defaults = _video_defaults(page, page_head, heading, trees)
                clips = videos.complete(mentions, defaults, base, problems)

        content = self._content(page, page_head, heading, found, base)
        published = page_head.published if self.method.source == "html" else None
        may_be_news = self.wants_news and bool(published or page.declared.published)
        return Facts(
            digest,
            content.whole.relative_to(self.site).fingerprint(),
            edges=sums.pack(content, self.site),
            source=_digests(source, found.markup, page.declared) if page.source else None,
            refusal=_refusal(page, found, content.whole),
            canonical=canonical,
            language=page_head.language if may_be_news or page_head.alternates else None,
            alternates=page_head.alternates,
            heading=(heading or page_head.title) if may_be_news else "",
            published=published if may_be_news else None,
            images=tuple(pictures),
            videos=tuple(clips),
            problems=tuple(problems),
            modified=dates.modified_in(
                menus.around_menus(data, page.body) if page.body else markup
            ),
            content=content.whole if self.wants_content else None,
        )

    def _content(
        self, page: BuiltPage, page_head: Head, heading: str, found: Regions, base: str
    ) -> Divided:
        from_final = regions.is_read_from_final_html(page, self.method)
        themed = found.trees[-1] if from_final and not found.is_selected else None
        parts = [
            edges.divide(tree, self.site, base, has_theme=tree is themed) for tree in found.trees
        ]
        if from_final:
            final = parts.pop()
            if all(final.whole != part.whole for part in parts):  # Or the template adds nothing.
                parts.append(final)
        if from_final and page.body is None:
            titles = self._titles(page, heading, page_head, final.whole.text)
        else:
            titles = self._titles(page, heading, Head(), "")
        if page.entries and found.shows_entries:
            entries = Content(
                text=normalise.fold(" | ".join(entry.title for entry in page.entries)),
                links="\n".join(entry.url for entry in page.entries),
            )
            parts.append(Divided(entries, entries))
        return functools.reduce(Divided.joined, parts, titles)

    def _titles(self, page: BuiltPage, heading: str, page_head: Head, text: str) -> Divided:
        """The theme has a hand in the head's title and description, so they count as a block."""
        declared = page.declared
        if self.method.source == "html":  # The head shows the declared title and description.
            declared = Declared(details=declared.details if self.method.front_matter else "")
        description = normalise.fold(page_head.description or declared.description)
        if page_head.description and description.rstrip(". ") in text:
            description = ""  # Not every theme makes excerpts.
        authored = {normalise.fold(declared.title), normalise.fold(heading)} - {""}
        themed = set(map(normalise.fold, _TITLE_SEPARATOR.split(page_head.title))) - authored - {""}
        # The heading has a line of its own, so that it counts even if it repeats the title.
        heading = normalise.fold(heading)
        title = "\n".join([heading, *sorted((authored | themed) - {heading}), description])
        whole = Content(title=title, details=declared.details)
        if not (themed or (description and page_head.description)):
            return Divided(whole, whole)
        core = whole._replace(title="\n".join([*sorted(authored), ""]))
        return Divided(
            whole, core, (Block(Content(text=" ".join([*sorted(themed), description]))),)
        )


def _digests(source: bytes, markup: bytes, declared: Declared) -> Source:
    fields = digest_of_text(declared.fields_named_in(source.decode(errors="replace")))
    return Source(digest_of_source(source), digest_of(markup), fields)


def _video_defaults(
    page: BuiltPage, page_head: Head, heading: str, trees: list[Element]
) -> VideoFields:
    paragraphs = (
        html.text_of(paragraph)
        for tree in trees
        for paragraph in tree.iter("p", "li")
        if not html.holds(paragraph, "video", "iframe")
        if "title" not in paragraph.get("class", "")  # An admonition's "Note" is no summary.
    )
    return {
        "title": page.declared.title or heading or page_head.title,
        "description": page.declared.description
        or (page_head.description if page.body is None else "")
        or next(filter(None, paragraphs), ""),
    }


def _refusal(page: BuiltPage, found: Regions, content: Content) -> str | None:
    if _is_search_page(page, found.trees, content):
        return SEARCH_PAGE
    return NO_CONTENT if found.is_empty else None


def _is_search_page(page: BuiltPage, trees: list[Element], content: Content) -> bool:
    """Whether the page is a search form, as opposed to an article about searching."""
    if not _SEARCH_FILE.fullmatch(page.file):
        return False
    is_prose = bool(page.body) and not page.own_template
    return any(map(_SEARCH_FORM, trees)) or not (content.text or is_prose)
