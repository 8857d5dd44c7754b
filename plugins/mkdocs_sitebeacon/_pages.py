"""MkDocs' files and pages, as sitebeacon's `Page`s."""

import functools
import posixpath
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import pages as mkdocs_pages
from mkdocs.structure.files import File, Files

from sitebeacon import Entry, Page, Translation, page_url, rewritten_body

# The theme's usual template, and those that Material's blog assigns.
_STOCK_TEMPLATES = (None, "main.html", "blog.html", "blog-post.html")


class Collector:
    """Gathers the pages of one build, and of any builds nested in it."""

    def __init__(self, site_url: str) -> None:
        self._site_url = site_url
        self._files = Files([])
        self._pages: dict[str, Page] = {}
        self._posts: list[Any] | None = None
        self._rendering = ""

    def add_files(self, files: Files, config: MkDocsConfig) -> None:
        self._files = files
        for file in files:
            if file.is_documentation_page() and file.inclusion.is_excluded():
                why = "it is a draft, or MkDocs excludes it"
                page = Page(file=file.dest_uri, url=file.url, left_out=why)
            elif file.is_static_page() and file.inclusion.is_included():
                page = Page(file=file.dest_uri, url=file.url, source=_source(file))
            else:
                continue
            self._pages.setdefault(page.file, page)
        for name in config.theme.static_templates:
            self._pages.setdefault(name, Page(file=name))

    def note_context(self, context: Mapping[str, Any]) -> None:
        self._posts = context.get("posts")  # Material's blog views list these.

    def note_rendering(self, output: str) -> None:
        self._rendering = output

    def add_page(self, page: mkdocs_pages.Page, output: str, config: MkDocsConfig) -> None:
        kind = _kind(page)
        excerpts = self._posts if kind == "listing" else None
        posts = (getattr(excerpt, "post", excerpt) for excerpt in excerpts or ())
        # An overridden main.html can single out the home page without the page knowing.
        has_hero = page.is_homepage and bool(config.theme.custom_dir)
        # A page with no heading of its own is shown under its label in the menu.
        label = None if "<h1" in (page.content or "") else vars(page).get("title")
        self._pages[page.file.dest_uri] = Page(
            file=page.file.dest_uri,
            url=page.file.url,
            kind=kind,
            body=rewritten_body(page.content or "", before=self._rendering, after=output),
            own_template=page.meta.get("template") not in _STOCK_TEMPLATES or has_hero,
            entries=[Entry(url=post.file.url, title=str(post.title)) for post in posts],
            source=_source(page.file),
            metadata={"title": label, **page.meta} if label else page.meta,
            resolve_link=functools.partial(self._url_beside, self._files, page.file),
            translation=_translation(page.file, config),
        )

    def pages(self) -> Iterable[Page]:
        return self._pages.values()

    def _url_beside(self, files: Files, source: File, link: str) -> str | None:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(source.src_uri), link))
        target = files.src_uris.get(path)
        return page_url(self._site_url, "") + target.url.removeprefix("./") if target else None


def _kind(page: Any) -> Literal["page", "article", "listing", "later-listing"]:
    """Material's blog gives its posts an excerpt, and its views the posts that they list."""
    if not hasattr(page, "posts"):
        return "article" if hasattr(page, "excerpt") else "page"
    views = getattr(page, "pages", None)
    return "later-listing" if views and views[0] is not page else "listing"


def _source(file: File) -> str | None:
    return None if file.generated_by else file.abs_src_path


def _translation(file: File, config: MkDocsConfig) -> Translation | None:
    """static-i18n gives the files of all languages the same normalised source path."""
    i18n: Any = config.plugins.get("i18n")
    group = getattr(file, "norm_src_uri", None)
    if not (i18n and group):
        return None
    language = getattr(file, "locale_alternate_of", None) or i18n.current_language
    return Translation(group=group, language=language, is_default=language == i18n.default_language)
