"""The changes that the precision benchmark makes, each with the paths that it should send.

The right answers are model-labelled, from what each change does to the sources.
"""

import functools
import shutil
import sys
from collections.abc import Callable
from typing import NamedTuple

from tests.support import generators
from tests.support.projects import MkDocs, Pelican


class Setup(NamedTuple):
    group: str
    name: str
    kind: type
    prepare: Callable
    scenarios: dict
    python: object = sys.executable


def replace(name, old, new):
    return lambda project: project.replace(name, old, new)


def append(name, text):
    return lambda project: project.append(name, text)


def mkdocs_plugin(name):
    return replace("mkdocs.yml", "  - search\n", f"  - search\n  - {name}\n")


def mkdocs_extension(text):
    return replace("mkdocs.yml", "  - admonition\n", f"  - admonition\n  - {text}\n")


def with_git_dates(project):
    for command in (["init", "-q"], ["add", "docs"], ["commit", "-qm", "Add the docs"]):
        project.git(*command)
    mkdocs_plugin("git-revision-date-localized")(project)


INSTALL, CALIBRATION = "docs/guide/install.md", "docs/guide/calibration.md"
MKDOCS = {
    "rebuild a day later": (lambda project: None, set()),
    "edit text": (replace(INSTALL, "six minutes", "ten minutes"), {"guide/install/"}),
    "edit code (`-f` to `--f`)": (replace(INSTALL, " -f ", " --f "), {"guide/install/"}),
    "edit a link": (replace(INSTALL, "calibration.md", "mounting.md"), {"guide/install/"}),
    "edit an image": (replace(CALIBRATION, "datum.svg", "curve.svg"), {"guide/calibration/"}),
    "edit a title": (replace(INSTALL, "# Installation", "# Setting up"), {"guide/install/"}),
    "edit a snippet": (replace("snippets/warning.md", "rain", "hail"), {"guide/mounting/"}),
    "add a page": (lambda project: project.pages("guide/winter"), {"guide/winter/"}),
    "delete a page": (lambda project: project.delete("docs/faq.md"), {"faq/"}),
    "footer year": (replace("mkdocs.yml", "2026", "2027"), set()),
    "site name": (replace("mkdocs.yml", "site_name: Tidewatch", "site_name: Tides"), set()),
    "permalinks": (mkdocs_extension("toc: {permalink: true}"), set()),
    "typography": (mkdocs_extension("smarty"), set()),
    "highlighting": (mkdocs_extension("pymdownx.highlight: {linenums: true}"), set()),
    "lightbox": (mkdocs_plugin("glightbox"), set()),
    "minifying": (mkdocs_plugin("minify: {minify_html: true}"), set()),
    "git dates": (with_git_dates, set()),
}


def prepare_mkdocs(theme, project):
    project.copy_sample("mkdocs")
    if theme != "material":
        project.replace("mkdocs.yml", "name: material", f"name: {theme}")
        project.replace("mkdocs.yml", "  - blog\n", "")
        shutil.rmtree(project.root / "docs" / "blog")


LOAF, CONF = "content/first-loaf.md", "pelicanconf.py"
LISTS_OF_ALL = {"", "archives.html", "author/the-kitchen.html"}
LISTS_OF_STALE = LISTS_OF_ALL | {"category/recipes.html", "tag/wheat.html"}
PELICAN = {
    "rebuild a day later": (lambda project: None, set()),
    "edit text": (replace(LOAF, "hard to", "easy to"), {"a-first-loaf.html"}),
    "edit code": (replace(LOAF, "salt     10", "salt      10"), {"a-first-loaf.html"}),
    "edit a link": (
        replace("content/starter.md", "first-loaf.md", "rye.md"),
        {"starting-a-starter.html"},
    ),
    "edit an image": (replace(LOAF, "loaf.svg", "rising.png"), {"a-first-loaf.html"}),
    "edit a title": (
        replace(
            "content/stale.md",
            "Title: Uses for stale bread",
            "Title: Old bread\nSlug: uses-for-stale-bread",
        ),
        LISTS_OF_STALE | {"uses-for-stale-bread.html"},
    ),
    "edit tags": (
        replace("content/hydration.md", "Tags: wheat", "Tags: wheat, rye"),
        {"what-hydration-means.html", "tag/rye.html"},
    ),
    "add a post": (
        lambda project: project.post("spelt", date="2026-08-01", category="Recipes", tags="rye"),
        LISTS_OF_ALL | {"spelt.html", "category/recipes.html", "tag/rye.html"},
    ),
    "delete a post": (
        lambda project: project.delete("content/stale.md"),
        LISTS_OF_STALE | {"uses-for-stale-bread.html", "tag/wheat2.html"},
    ),
    "menu entry": (append(CONF, "MENUITEMS = [('Shop', '/shop/')]\n"), set()),
    "site name": (append(CONF, "SITENAME = 'Crumbs'\n"), set()),
    "typography": (append(CONF, "TYPOGRIFY = True\n"), set()),
    "relative URLs": (append(CONF, "RELATIVE_URLS = True\n"), set()),
    "another theme": (
        append(CONF, "THEME = 'simple' if THEME == 'notmyidea' else 'notmyidea'\n"),
        set(),
    ),
}


def prepare_pelican(theme, project):
    project.copy_sample("pelican")
    project.append(CONF, f"THEME = {theme!r}\nPLUGINS += ['sitemap']\n")


def folder_scenarios(kind):
    suffix, lists = (".html", {""}) if kind is generators.Sphinx else ("/", set())
    return {
        "rebuild": (lambda project: None, set()),
        "edit text": (kind.edit, {f"buoys{suffix}"}),
        "add a page": (kind.add, {f"currents{suffix}"} | lists),
        "delete a page": (kind.remove, {f"depths{suffix}"} | lists),
        "footer year": (kind.new_year, set()),
    }


def setups(pelican_python):
    return [
        *(
            Setup("MkDocs plugin", theme, MkDocs, functools.partial(prepare_mkdocs, theme), MKDOCS)
            for theme in ("material", "mkdocs", "readthedocs")
        ),
        *(
            Setup(
                "Pelican plugin",
                theme,
                Pelican,
                functools.partial(prepare_pelican, theme),
                PELICAN,
                pelican_python,
            )
            for theme in ("notmyidea", "simple")
        ),
        *(
            Setup(
                "sitebeacon build",
                name,
                kind,
                functools.partial(kind.prepare, theme=theme),
                folder_scenarios(kind),
            )
            for name, (kind, theme) in generators.THEMES.items()
        ),
    ]
