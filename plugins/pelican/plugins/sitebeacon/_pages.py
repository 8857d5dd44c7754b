"""The files that Pelican writes, as the core's `Page`s."""

import functools
import html
import os
import posixpath
import re
from collections.abc import Iterable, Mapping
from datetime import UTC
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pelican
from pelican.contents import Article, Content
from pelican.generators import Generator
from pelican.plugins.sitebeacon._sitemap_setting import SitemapSetting

from sitebeacon import urls
from sitebeacon.pages.declared import Declared
from sitebeacon.pages.model import Entry, Kind, Page, Site, Translation
from sitebeacon.settings import parse_site_url

Context = Mapping[str, Any]

# What typogrify and docutils put in a title.
_TITLE_MARKUP = re.compile(r"</?(?:span|tt|em|strong|cite|code)\b[^>]*>")
_ANY_MARKUP = re.compile(r"</?[a-zA-Z][^>]*>")
_STATIC = re.compile(r"\{(?:static|filename|attach)\}(.+)")
_ARTICLE_LISTINGS = ("index", "archives")
_LABEL_LISTINGS = ("tags", "categories", "authors")


class Collector:
    """Gathers the pages of one run, and of the subsites built inside it."""

    def __init__(self, site: Site, language: str, legacy: SitemapSetting) -> None:
        self._site, self._language, self._legacy = site, language, legacy
        self._output = os.path.join(os.path.abspath(site.output), "")
        self._pages: dict[str, Page] = {}
        self._generators: list[Generator] = []
        self._homes: dict[str, str] = {}
        self._entries: dict[object, Entry] = {}
        # Pelican works a URL out afresh each time, which costs more than all else here.
        self._link = functools.cache(lambda content: str(content.url))

    def add_generators(self, generators: Iterable[Generator]) -> None:
        self._generators += generators

    @property
    def has_failed_sources(self) -> bool:
        """Known even under --quiet, which keeps the errors from being logged."""
        return any(None in each.context["generated_content"].values() for each in self._generators)

    def add_written(self, path: str, context: Context) -> None:
        file = self._file(path)
        content = context.get("article") or context.get("page")
        if isinstance(content, Content):
            # A write that lost to another page's Save_as is signalled all the same.
            if file not in self._pages or self._pages[file].body is None or _overrides(content):
                self._pages[file] = self._content_page(file, content, context)
        elif file not in self._pages:
            self._pages[file] = self._template_page(file, context)

    def pages(self) -> list[Page]:
        for generator in self._generators:
            for static in getattr(generator, "staticfiles", ()):
                file = self._file(os.path.join(generator.output_path, static.save_as))
                page = self._page(file, static.save_as, None, generator.settings)
                self._pages.setdefault(file, page._replace(kind=Kind.of_file(file)))
        return list(self._pages.values())

    def _file(self, path: str) -> str:
        inside = path.startswith(self._output) and ".." not in path
        relative = path[len(self._output) :] if inside else os.path.relpath(path, self._output)
        return relative.replace(os.sep, "/")

    def _home(self, settings: Context) -> str:
        """Under RELATIVE_URLS only a run's own settings have the real SITEURL, not a context."""
        output = settings["OUTPUT_PATH"]
        if output not in self._homes:
            run = (g.settings for g in self._generators if g.settings["OUTPUT_PATH"] == output)
            self._homes[output] = parse_site_url(next(run, settings)["SITEURL"], "SITEURL")
        return self._homes[output]

    def _page(
        self,
        file: str,
        save_as: str,
        link: str | None,
        settings: Context,
        metadata: Context | None = None,
    ) -> Page:
        """Only a post or a page with a source has `metadata`."""
        save_as = save_as.replace(os.sep, "/").removeprefix("./")
        path = urls.path_of_file(save_as) if link is None else urls.path_of_page(save_as, link)
        home = self._home(settings)
        # pelican-sitemap's patterns see a post's link, but a listing's file.
        typed = link if link and metadata is not None else save_as.removesuffix("index.html")
        below_main = (urls.below(self._site.url, home) or "") + typed
        return Page(file, home + path, withheld=self._legacy.refusal(below_main, metadata or {}))

    def _content_page(self, file: str, content: Any, context: Context) -> Page:
        metadata = _declared_metadata(content)
        page = self._page(file, context["output_file"], self._link(content), context, metadata)
        if content.status != "published":
            return page._replace(body="", withheld=f"its status is {content.status}")
        is_article = isinstance(content, Article)
        zone = getattr(content, "timezone", None) or UTC
        declared = Declared.read(metadata, zone).with_links(
            functools.partial(self._static_url, content, context)
        )
        group = min(str(version.source_path) for version in (content, *content.translations))
        return page._replace(
            kind=Kind.ARTICLE if is_article else Kind.PAGE,
            body=content.content or "",
            own_template=content.template != content.default_template,
            declared=self._legacy.with_hints(
                declared, "articles" if is_article else "pages", metadata
            ),
            translation=Translation(group, content.lang, content.lang == self._language),
        )

    def _static_url(self, content: Any, context: Context, link: str) -> str | None:
        """Where `{static}a.jpg` leads, which Pelican works out only within a post's body."""
        if not (found := _STATIC.fullmatch(link)):
            return None
        source = posixpath.normpath(posixpath.join("/", content.relative_dir, unquote(found[1])))
        static = context["static_content"].get(source.lstrip("/"))
        return urls.resolve(self._site.url, urls.encode_file(static.url)) if static else None

    def _template_page(self, file: str, context: Context) -> Page:
        save_as, paginated = context["output_file"], context.get("articles_page")
        name = _direct_template(context)
        label = context.get("tag") or context.get("category") or context.get("author")
        is_later = paginated is not None and paginated.number > 1
        if paginated is not None:
            link = paginated.url if is_later else paginated.base_url
        elif "period_num" in context:
            periods = (p for group in context.get("period_archives", {}).values() for p in group)
            link = next((p["url"] for p in periods if p["save_as"] == save_as), None)
        else:
            link = label.url if label else context.get(f"{name.upper()}_URL")
        if link == save_as:
            link = None  # Pelican's default, which says no more than the file's name
        page = self._page(file, save_as, link, context)
        page = page._replace(declared=self._legacy.with_hints(Declared(), "indexes", {}))

        is_article_listing = bool(label) or "period_num" in context or name in _ARTICLE_LISTINGS
        if Kind.of_file(file) is Kind.FILE and not (
            is_article_listing and "." not in Path(file).name
        ):
            return page._replace(kind=Kind.FILE)
        if is_later:
            return page._replace(kind=Kind.LATER_LISTING)
        if name in _LABEL_LISTINGS:
            entries = tuple(sorted(Entry(item.url, str(item)) for item, _ in context[name]))
        elif is_article_listing:
            articles = context["articles"] if paginated is None else paginated.object_list
            entries = tuple(self._entry(self._home(context), article) for article in articles)
        else:
            return page
        page = page._replace(kind=Kind.LISTING, entries=entries)
        if name != "index":
            return page
        language = context["DEFAULT_LANG"]
        return page._replace(
            own_template=not self._is_stock("index.html"),
            translation=Translation("index", language, language == self._language),
        )

    def _entry(self, home: str, article: Any) -> Entry:
        if (home, article) not in self._entries:
            url = urls.resolve(home, self._link(article)) or ""
            self._entries[home, article] = Entry(url, _plain_title(article.title))
        return self._entries[home, article]

    def _is_stock(self, template: str) -> bool:
        """Pelican's own say nothing by themselves; another may have a welcome above the posts."""
        environment: Any = self._generators[-1].env
        path = environment.get_template(template).filename
        return Path(path).is_relative_to(Path(pelican.__file__).parent)


def _overrides(content: Content) -> bool:
    return hasattr(content, "override_save_as")


def _direct_template(context: Context) -> str:
    for name in context["DIRECT_TEMPLATES"]:
        save_as = context.get(f"{name.upper()}_SAVE_AS", f"{name}.html")
        if save_as and os.path.splitext(save_as)[0] == context.get("page_name"):
            return str(name)
    return ""


def _plain_title(title: object) -> str:
    return html.unescape(_TITLE_MARKUP.sub("", str(title))).replace("\xa0", " ")


def _declared_metadata(content: Any) -> dict[str, Any]:
    """The page's metadata as text, without dates that only tell when its file was checked out."""
    metadata: dict[str, Any] = dict(
        content.metadata, title=_plain_title(getattr(content, "title", ""))
    )
    description = metadata.get("description") or metadata.get("summary") or ""
    metadata["description"] = html.unescape(_ANY_MARKUP.sub("", str(description)))
    if content.settings.get("DEFAULT_DATE") == "fs" and os.path.exists(content.source_path or ""):
        checked_out = os.stat(content.source_path).st_mtime
        for name in ("date", "modified"):
            if name in metadata and abs(metadata[name].timestamp() - checked_out) < 1:
                del metadata[name]
    return metadata
