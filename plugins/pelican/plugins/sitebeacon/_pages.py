"""The files that Pelican writes, as sitebeacon's `Page`s."""

import functools
import html
import os
import posixpath
import re
from collections.abc import Iterable, Mapping
from datetime import UTC
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin

import pelican
from pelican.contents import Article, Content
from pelican.generators import Generator
from pelican.plugins.sitebeacon._sitemap_setting import SitemapSetting

from sitebeacon import Entry, Page, Translation, page_url

Context = Mapping[str, Any]

# typogrify and docutils put these tags in a title.
_TITLE_MARKUP = re.compile(r"</?(?:span|tt|em|strong|cite|code)\b[^>]*>")
_ANY_MARKUP = re.compile(r"</?[a-zA-Z][^>]*>")
_STATIC = re.compile(r"\{(?:static|filename|attach)\}(.+)")
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_ARTICLE_LISTINGS = ("index", "archives")
_LABEL_LISTINGS = ("tags", "categories", "authors")
_BATCH = 250


class Collector:
    """Gathers the pages of one run, and of the subsites built inside it."""

    def __init__(self, main: pelican.Pelican, legacy: SitemapSetting) -> None:
        self._site_url = page_url(main.settings["SITEURL"], "")
        self._language, self._legacy = main.settings["DEFAULT_LANG"], legacy
        self._output = os.path.join(os.path.abspath(main.output_path), "")
        self._pages: dict[str, Page] = {}
        self._written: list[tuple[str, Context, str]] = []
        self._generators: list[Generator] = []
        self._is_stock = functools.cache(self._is_stock_template)
        self._homes: dict[str, str] = {}
        self._entries: dict[object, Entry] = {}
        # Pelican works a URL out afresh each time, which costs more than all else here.
        self._link = functools.cache(lambda content: str(content.url))

    def add_generators(self, generators: Iterable[Generator]) -> None:
        self._generators += generators

    @property
    def has_failed_sources(self) -> bool:
        """This works even under --quiet, which keeps the errors from being logged."""
        return any(None in each.context["generated_content"].values() for each in self._generators)

    def add_written(self, path: str, context: Context) -> None:
        """Files are described in batches, which takes far less time than between renderings."""
        content = _content_of(context)
        # Under RELATIVE_URLS, a body's links depend on the file that was written last.
        self._written.append((path, context, (content and content.content) or ""))
        if len(self._written) == _BATCH:
            self.describe_written()

    def describe_written(self) -> None:
        """Call this as each run ends, since a subsite's URLs may depend on its locale."""
        for path, context, body in self._written:
            file = self._file(path)
            if content := _content_of(context):
                # A write that lost to another page's Save_as is signalled all the same.
                if file not in self._pages or self._pages[file].body is None or _overrides(content):
                    self._pages[file] = self._content_page(file, content, body, context)
            elif file not in self._pages:
                self._pages[file] = self._template_page(file, context)
        self._written.clear()

    def pages(self) -> list[Page]:
        for generator in self._generators:
            for static in getattr(generator, "staticfiles", ()):
                file = self._file(os.path.join(generator.output_path, static.save_as))
                if file not in self._pages:
                    url, left_out = self._locate(static.save_as, None, generator.settings)
                    source = static.source_path
                    self._pages[file] = Page(file=file, url=url, source=source, left_out=left_out)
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
            self._homes[output] = page_url(next(run, settings)["SITEURL"], "")
        return self._homes[output]

    def _locate(
        self, save_as: str, link: str | None, settings: Context, metadata: Context | None = None
    ) -> tuple[str, str | None]:
        """Give a file's URL, and any reason to leave it out. Only posts and pages have metadata."""
        save_as = save_as.replace(os.sep, "/").removeprefix("./")
        home = self._home(settings)
        subsite = home.removeprefix(self._site_url) if home.startswith(self._site_url) else ""
        # pelican-sitemap's patterns see a post's link, but a listing's file.
        typed = link if link and metadata is not None else save_as.removesuffix("index.html")
        return page_url(home, save_as, link), self._legacy.refusal(subsite + typed, metadata or {})

    def _content_page(self, file: str, content: Any, body: str, context: Context) -> Page:
        metadata = _declared_metadata(content)
        url, left_out = self._locate(context["output_file"], self._link(content), context, metadata)
        if content.status != "published":
            why = f"its status is {content.status}"
            return Page(file=file, url=url, kind="page", body="", left_out=why)
        is_article = isinstance(content, Article)
        hints = self._legacy.hints("articles" if is_article else "pages", metadata)
        group = min(str(version.source_path) for version in (content, *content.translations))
        return Page(
            file=file,
            url=url,
            kind="article" if is_article else "page",
            body=body,
            own_template=content.template != content.default_template,
            source=content.source_path or None,
            metadata=metadata,
            timezone=getattr(content, "timezone", None) or UTC,
            resolve_link=functools.partial(self._static_url, content, context["static_content"]),
            translation=self._translation(group, content.lang),
            priority=hints.priority,
            changefreq=hints.changefreq,
            left_out=left_out,
            problems=hints.problems,
        )

    def _translation(self, group: str, language: str) -> Translation:
        return Translation(group=group, language=language, is_default=language == self._language)

    def _static_url(self, content: Any, static_files: Context, link: str) -> str | None:
        """Find the URL of `{static}a.jpg`, which Pelican works out only within a post's body."""
        if not (found := _STATIC.fullmatch(link)):
            return None
        source = posixpath.normpath(posixpath.join("/", content.relative_dir, unquote(found[1])))
        static = static_files.get(source.lstrip("/"))
        return page_url(self._site_url, static.url) if static else None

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
            link = None  # This is Pelican's default, which says no more than the file's name.
        url, left_out = self._locate(save_as, link, context)
        hints = self._legacy.hints("indexes", {})
        page = functools.partial(
            Page,
            file=file,
            url=url,
            priority=hints.priority,
            changefreq=hints.changefreq,
            left_out=left_out,
        )

        is_article_listing = bool(label) or "period_num" in context or name in _ARTICLE_LISTINGS
        suffix = os.path.splitext(file)[1].lower()
        if suffix not in _HTML_SUFFIXES and (suffix or not is_article_listing):
            return page()
        if is_later:
            return page(kind="later-listing")
        if name in _LABEL_LISTINGS:
            labels = sorted((item.url, str(item)) for item, _ in context[name])
            entries = [Entry(url=self._home(context) + path, title=title) for path, title in labels]
        elif is_article_listing:
            articles = context["articles"] if paginated is None else paginated.object_list
            entries = [self._entry(self._home(context), article) for article in articles]
        else:
            return page()
        listing = functools.partial(page, kind="listing", entries=entries)
        if label:  # Its template may print more than the entries, such as a biography.
            template = next(kind for kind in ("tag", "category", "author") if context.get(kind))
            return listing(own_template=not self._is_stock(f"{template}.html"))
        if name != "index":
            return listing()
        return listing(
            own_template=not self._is_stock("index.html"),
            translation=self._translation("index", context["DEFAULT_LANG"]),
        )

    def _entry(self, home: str, article: Any) -> Entry:
        if (home, article) not in self._entries:
            link = self._link(article)
            url = urljoin(home, link) if link.startswith((".", "/")) else home + link
            self._entries[home, article] = Entry(url=url, title=_plain_title(article.title))
        return self._entries[home, article]

    def _is_stock_template(self, template: str) -> bool:
        """Pelican's own templates add no content, but a theme's may add a welcome text."""
        environment: Any = self._generators[-1].env
        _, path, _ = environment.loader.get_source(environment, template)
        return Path(path).is_relative_to(Path(pelican.__file__).parent)


def _content_of(context: Context) -> Content | None:
    content = context.get("article") or context.get("page")
    return content if isinstance(content, Content) else None


def _overrides(content: Content) -> bool:
    return hasattr(content, "override_save_as")


def _direct_template(context: Context) -> str:
    page_name = context.get("page_name")
    for name in context["DIRECT_TEMPLATES"]:
        save_as = context.get(f"{name.upper()}_SAVE_AS", f"{name}.html")
        if save_as and _stem(save_as) == page_name:
            return str(name)
    return ""


@functools.lru_cache
def _stem(save_as: str) -> str:
    return os.path.splitext(save_as)[0]


def _without(tags: re.Pattern[str], markup: str) -> str:
    """No tag ends after the last `>`, and searching there would take quadratic time."""
    end = markup.rfind(">") + 1
    return html.unescape(tags.sub("", markup[:end]) + markup[end:])


def _plain_title(title: object) -> str:
    return _without(_TITLE_MARKUP, str(title)).replace("\xa0", " ")


def _declared_metadata(content: Any) -> dict[str, Any]:
    """The page's metadata as text, without dates that only tell when its file was checked out."""
    metadata: dict[str, Any] = dict(
        content.metadata, title=_plain_title(getattr(content, "title", ""))
    )
    description = metadata.get("description") or metadata.get("summary") or ""
    metadata["description"] = _without(_ANY_MARKUP, str(description))
    if content.settings.get("DEFAULT_DATE") == "fs" and os.path.exists(content.source_path or ""):
        checked_out = os.stat(content.source_path).st_mtime
        for name in ("date", "modified"):
            if name in metadata and abs(metadata[name].timestamp() - checked_out) < 1:
                del metadata[name]
    return metadata
