"""The pages that Sphinx writes, as sitebeacon's `Page`s."""

import dataclasses
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from sitebeacon import Page
from sphinx_sitebeacon import _sphinx_sitemap
from sphinx_sitebeacon._renderings import Rendering, Renderings

_INDEX = "it is an index that Sphinx generates"
_BY_PRODUCTS = {
    "genindex.html": _INDEX,
    "genindex-single.html": _INDEX,
    "genindex-split.html": _INDEX,
    "domainindex.html": _INDEX,
    "search.html": "it is a search page",
}


class Collector:
    """Knows every page of the site, whichever of them this build has written."""

    def __init__(self, builder: StandaloneHTMLBuilder, app: Sphinx) -> None:
        self._builder, self._config = builder, app.config
        self._output = Path(app.outdir)
        self._renderings = Renderings(Path(app.doctreedir), self._output, builder.name)
        self._template_folders = [Path(app.confdir, path) for path in app.config.templates_path]
        self._translations = _sphinx_sitemap.translations(app)
        self._other_pages: dict[str, Page] = {}

    def add(
        self, name: str, template: str, context: Mapping[str, Any], doctree: nodes.document | None
    ) -> None:
        if doctree is not None:
            metadata = _meta_tags(doctree) | (context.get("meta") or {})
            self._renderings.save(Rendering(name, str(context.get("body") or ""), metadata))
        elif template != "opensearch.xml":  # Sphinx writes that one under another name.
            # The main process writes each of these in every build, after the documents.
            why = "it is a copy of source code" if name.startswith("_modules/") else None
            self._other_pages[name] = self._page(name, why or _BY_PRODUCTS.get(template))

    def unseen_documents(self) -> list[str]:
        return self._renderings.missing(self._builder.env.found_docs)

    def pages(self) -> Iterator[Page]:
        """After this, `unseen_documents` names those that are not among them."""
        env = self._builder.env
        # A template of the owner's can single out the home page without the page knowing.
        has_hero = any(any(folder.rglob("*.html")) for folder in self._template_folders)
        for name in sorted(env.found_docs):
            if rendering := self._renderings.load(name):
                yield dataclasses.replace(
                    self._page(name),
                    body=rendering.body,
                    own_template=has_hero and name == self._config.root_doc,
                    metadata=rendering.metadata,
                    source=Path(env.doc2path(name)),
                )
        yield from self._other_pages.values()

    def _page(self, name: str, left_out: str | None = None) -> Page:
        url, suffix = self._builder.get_target_uri(name), self._builder.out_suffix
        # The builder could name the file, but its pathlib calls cost more than all else here.
        if self._builder.name == "dirhtml":
            link = unquote(url)
            file = f"{link}index{suffix}"
        else:
            link = file = name + suffix
        left_out = left_out or _sphinx_sitemap.refusal(self._config, link)
        alternates = {language: site + url for language, site in self._translations.items()}
        return Page(file=file, url=url, kind="page", alternates=alternates, left_out=left_out)


def _meta_tags(doctree: nodes.document) -> dict[str, Any]:
    """What the `meta` directive declares, such as a description. docutils puts these first."""
    tags = (node for node in doctree.children if isinstance(node, nodes.meta))
    return {tag["name"]: tag["content"] for tag in tags if "name" in tag}
