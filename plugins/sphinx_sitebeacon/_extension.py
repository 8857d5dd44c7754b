"""Sphinx's events, mapped onto a `sitebeacon.Build`."""

import logging
import os
import sys
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.util.logging import getLogger
from sphinx.util.typing import ExtensionMetadata

from sitebeacon import Build, __version__, check_settings, exit_on_error
from sphinx_sitebeacon import _address, _autobuild, _sphinx_sitemap
from sphinx_sitebeacon._pages import Collector

log = getLogger(__name__)

# Other builders that write HTML, such as singlehtml and epub, do not make a site.
_BUILDERS = ("html", "dirhtml")
# Sphinx's priorities run from 0 to 999. Others rewrite pages, add files and warn in their handlers.
_LAST = 10_000


def _show(level: int, message: str) -> None:
    """A warning avoids Sphinx's log, where -W would fail a build that has already sent."""
    if level == logging.INFO:
        log.info(message)
    else:
        print(f"{logging.getLevelName(level)}: {message}", file=sys.stderr)


def _say_why_off() -> None:
    if _autobuild.is_running():
        _show(logging.INFO, "sitebeacon: nothing written or sent: this is the dev server")
    else:  # Having no address is usual on a laptop, for a site on Read the Docs.
        level = logging.WARNING if os.environ.get("CI") else logging.INFO
        _show(level, "sitebeacon: nothing written or sent: set html_baseurl in conf.py")


class _Handlers:
    def __init__(self, app: Sphinx, builder: StandaloneHTMLBuilder) -> None:
        self._collector = Collector(builder, app)
        self._address = _address.find(app.config)
        self._build: Build | None = None
        self._is_on = False

    def reading_starts(self, app: Sphinx, *_: object) -> list[str]:
        """Gives the documents that Sphinx must write again for us to see them."""
        self._is_on = bool(self._address) and not _autobuild.is_running()
        # A parallel build forks, which is unsafe beside the thread that fetches the last manifest.
        if self._is_on and app.parallel <= 1:
            self._build = self._begin(app)
        return self._collector.unseen_documents()

    def page_renders(
        self,
        app: Sphinx,
        name: str,
        template: str,
        context: dict[str, Any],
        doctree: nodes.document | None,
    ) -> None:
        # This runs under sphinx-autobuild too, or a later build would use outdated bodies.
        self._collector.add(name, template, context, doctree)

    def build_ends(self, app: Sphinx, error: Exception | None) -> None:
        build, self._build = self._build, None
        if error:
            if build:
                build.abandon()
            return
        if not self._is_on:
            _say_why_off()  # Any earlier, this would land within one of Sphinx's progress lines.
            return
        with exit_on_error(_show), build or self._begin(app) as build:
            for warning in _sphinx_sitemap.warnings(app):
                build.warn(warning)
            pages = list(self._collector.pages())
            is_partial = bool(self._collector.unseen_documents())
            build.write(pages, had_errors=is_partial, scan_output=True)
            # Sphinx applies -W only after this event, and has no public name for it.
            if not (app.statuscode or (app._fail_on_warnings and app._warncount)):
                build.finish()

    def _begin(self, app: Sphinx) -> Build:
        assert self._address
        with exit_on_error(_show):
            return Build(
                app.outdir,
                site_url=self._address.url,
                alias_url=self._address.alias,
                settings=_sphinx_sitemap.settings(app.config) | app.config.sitebeacon,
                config_dir=app.confdir,
                config_file="conf.py",
                config_variable="sitebeacon",
                site_url_label="html_baseurl in conf.py",
                log=_show,
            )


def _connect(app: Sphinx) -> None:
    if app.builder.name not in _BUILDERS or not isinstance(app.builder, StandaloneHTMLBuilder):
        return
    with exit_on_error(_show):
        check_settings(
            app.config.sitebeacon, variables=app.config._raw_config, config_variable="sitebeacon"
        )
        handlers = _Handlers(app, app.builder)
    app.connect("env-get-outdated", handlers.reading_starts)
    app.connect("html-page-context", handlers.page_renders, priority=_LAST)
    app.connect("build-finished", handlers.build_ends, priority=_LAST)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_config_value("sitebeacon", {}, rebuild="")
    app.connect("config-inited", _sphinx_sitemap.declare_settings)
    app.connect("builder-inited", _connect)
    return {"version": __version__, "parallel_read_safe": True, "parallel_write_safe": True}
