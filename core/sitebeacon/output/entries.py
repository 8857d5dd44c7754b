"""This decides what the sitemaps say about each page, without touching the disk."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sitebeacon._support.clock import DAY
from sitebeacon.catalogue import rules
from sitebeacon.catalogue.model import Catalogue, Listed
from sitebeacon.manifest.model import Record
from sitebeacon.output import languages
from sitebeacon.output.languages import Alternates, Complain, Links
from sitebeacon.pages.model import Kind

NEWS_WINDOW = 2 * DAY


class News(NamedTuple):
    publication: str
    language: str
    published: int
    title: str


class SitemapEntry(NamedTuple):
    url: str
    lastmod: int | None = None
    changefreq: str | None = None
    priority: str | None = None
    alternates: Alternates | None = None
    images: Sequence[str] = ()
    videos: Sequence[Mapping[str, str]] = ()
    news: News | None = None


def for_pages(
    catalogue: Catalogue,
    records: Mapping[str, Record],
    sitemap_links: Mapping[str, Links],
    complain: Complain,
) -> Iterator[SitemapEntry]:
    alternates = languages.alternates(catalogue.site, catalogue.listed, sitemap_links, complain)
    for path, (page, facts) in catalogue.listed.items():
        yield SitemapEntry(
            catalogue.site + path,
            records[path].lastmod,
            page.declared.changefreq,
            page.declared.priority,
            alternates.get(path),
            facts.images,
            facts.videos,
        )


def for_news(
    catalogue: Catalogue, publication: str, patterns: Sequence[str], now: int, complain: Complain
) -> list[SitemapEntry]:
    is_included = rules.matcher(patterns)
    entries = []
    for path, listed in catalogue.listed.items():
        page, facts = listed
        published = page.declared.published or facts.published
        if published is None or not now - NEWS_WINDOW <= published <= now:
            continue
        if not (is_included(path) if patterns else page.kind is Kind.ARTICLE or facts.published):
            continue
        language, title = _news_language(listed), page.declared.title or facts.heading
        if language and title:
            news = News(publication, language, published, title)
            entries.append(SitemapEntry(catalogue.site + path, news=news))
        else:
            lacking = "title" if language else "valid language code"
            complain(path, f"it is left out of the news sitemap: it has no {lacking}")
    # An empty sitemap is invalid and a missing one is a crawl error, so a quiet week lists a page.
    return entries or [SitemapEntry(catalogue.site + path) for path in list(catalogue.listed)[:1]]


def _news_language(listed: Listed) -> str | None:
    """Give the language without its region. Google News needs a region only for Chinese."""
    translation = listed.page.translation
    code = (translation.language if translation else listed.facts.language or "").strip().lower()
    base, *rest = re.split(r"[-_]", code)
    if base == "zh":
        return "zh-tw" if {"tw", "hk", "mo", "hant"}.intersection(rest) else "zh-cn"
    return base if re.fullmatch(r"[a-z]{2,3}", base) else None
