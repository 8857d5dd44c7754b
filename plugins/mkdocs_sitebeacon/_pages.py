"""MkDocs' files and pages, as the core's `Page`s."""

import functools
import posixpath
from collections.abc import Mapping
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import pages as mkdocs_pages
from mkdocs.structure.files import File, Files

from sitebeacon import urls
from sitebeacon.content.rewrites import body_after_rewrites
from sitebeacon.pages import folder
from sitebeacon.pages.declared import Declared
from sitebeacon.pages.model import Entry, Kind, Page, Site, Translation

# The theme's usual template, and those that Material's blog assigns.
_STOCK_TEMPLATES = (None, "main.html", "blog.html", "blog-post.html")


class Collector:
    """Gathers the pages of one build, and of any builds nested in it."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._files = Files([])
        self._pages: dict[str, Page] = {}
        self._posts: list[Any] | None = None
        self._rendering = ""

    def add_files(self, files: Files, config: MkDocsConfig) -> None:
        self._files = files
        for file in files:
            if not file.is_documentation_page():
                if file.inclusion.is_included() and Kind.of_file(file.dest_uri) is Kind.PAGE:
                    self._pages.setdefault(file.dest_uri, self._page(file))
            elif file.inclusion.is_excluded():
                why = "it is a draft, or MkDocs excludes it"
                self._pages.setdefault(file.dest_uri, self._page(file)._replace(withheld=why))
        for name in config.theme.static_templates:
            if Kind.of_file(name) is Kind.PAGE:
                self._pages.setdefault(name, Page(name, self._site.url + urls.path_of_file(name)))

    def note_context(self, context: Mapping[str, Any]) -> None:
        self._posts = context.get("posts")  # the entries of one of Material's blog views

    def note_rendering(self, output: str) -> None:
        self._rendering = output

    def add_page(self, page: mkdocs_pages.Page, output: str, config: MkDocsConfig) -> None:
        body = body_after_rewrites(page.content or "", self._rendering, output)
        kind = Kind.ARTICLE if hasattr(page, "excerpt") else Kind.PAGE
        entries: tuple[Entry, ...] = ()
        if views := getattr(page, "pages", None) if hasattr(page, "posts") else None:
            kind = Kind.LISTING if views[0] is page else Kind.LATER_LISTING
        elif hasattr(page, "posts"):
            kind = Kind.LISTING
        if kind is Kind.LISTING:
            posts = (getattr(excerpt, "post", excerpt) for excerpt in self._posts or ())
            entries = tuple(Entry(self._page(post.file).url, str(post.title)) for post in posts)
        # An overridden main.html can single out the home page without the page knowing.
        has_hero = page.is_homepage and bool(config.theme.custom_dir)
        is_templated = page.meta.get("template") not in _STOCK_TEMPLATES or has_hero
        self._pages[page.file.dest_uri] = self._page(page.file)._replace(
            kind=kind,
            body=body,
            own_template=is_templated,
            entries=entries,
            declared=Declared.read(page.meta).with_links(
                functools.partial(self._url_beside, page.file)
            ),
            translation=_translation(page.file, config),
        )

    def pages(self) -> list[Page]:
        others = (file for file in folder.walk(self._site.output) if file not in self._pages)
        return [
            *self._pages.values(),
            *(
                Page(
                    file,
                    self._site.url + urls.path_of_file(file),
                    Kind.of_file(file),
                    is_stray=True,
                )
                for file in others
            ),
        ]

    def _url_beside(self, source: File, link: str) -> str | None:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(source.src_uri), link))
        target = self._files.src_uris.get(path)
        return self._page(target).url if target else None

    def _page(self, file: File) -> Page:
        path = "" if file.url in (".", "./") else urls.encode(file.url)
        return Page(file.dest_uri, self._site.url + path)


def _translation(file: File, config: MkDocsConfig) -> Translation | None:
    """From static-i18n, which gives each language's file the same normalised source path."""
    i18n: Any = config.plugins.get("i18n")
    group = getattr(file, "norm_src_uri", None)
    if not (i18n and group):
        return None
    language = getattr(file, "locale_alternate_of", None) or i18n.current_language
    return Translation(group, language, language == i18n.default_language)
