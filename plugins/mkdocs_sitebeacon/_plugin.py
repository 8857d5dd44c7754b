"""MkDocs' events, mapped onto a `sitebeacon.Build`."""

from __future__ import annotations

import contextlib
import logging
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from mkdocs.config.base import Config, ConfigErrors, ConfigWarnings
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority

from mkdocs_sitebeacon._pages import Collector
from sitebeacon import Build, SitebeaconError, check_settings, watch_mike

if TYPE_CHECKING:
    from mkdocs.config.defaults import MkDocsConfig
    from mkdocs.structure.files import Files
    from mkdocs.structure.pages import Page
    from mkdocs.utils.templates import TemplateContext

log = logging.getLogger("mkdocs.plugins.sitebeacon")

# static-i18n and the offline plugin already use -100, which MkDocs calls "last".
_FIRST, _LAST = 1000, -1000


@contextlib.contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except SitebeaconError as error:
        raise PluginError(f"sitebeacon: {error}") from None


def _config_dir(config: MkDocsConfig) -> Path:
    return Path(config.config_file_path or ".").parent


def _is_under_mike() -> bool:
    return bool(os.environ.get("MIKE_DOCS_VERSION"))


def _mike_options(config: MkDocsConfig) -> dict[str, Any]:
    plugin: Any = config.plugins.get("mike")
    return {**(plugin.config if plugin else {}), "remote_branch": config.remote_branch}


class _NoOptions(Config):
    """The core's schema, which every front end shares, validates the options instead."""


class Plugin(BasePlugin[_NoOptions]):
    def __init__(self) -> None:
        self._options: dict[str, Any] = {}
        self._command: str | None = None
        self._is_dirty = False
        self._depth = 0
        self._build: Build | None = None
        self._collector: Collector | None = None

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        self._options = options
        return super().load_config({}, config_file_path)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        # `serve --clean`, and any command seen through Material's `group`, arrive as "build".
        context = click.get_current_context(silent=True)
        typed = context.command.name if context else None
        self._command = typed if typed in ("serve", "gh-deploy") else command
        self._is_dirty = dirty

    @event_priority(_LAST)
    def on_config(self, config: MkDocsConfig) -> None:
        """mike loads the plugins in its own process too, before it does anything."""
        if "mike.driver" in sys.modules and config.site_url and not _is_under_mike():
            with _without_traceback():
                watch_mike(
                    config.site_url,
                    mike=_mike_options(config),
                    settings=self._options,
                    config_dir=_config_dir(config),
                    log=lambda level, message: print(message, file=sys.stderr),
                )

    @event_priority(_FIRST)
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        self._depth += 1  # static-i18n runs a whole build for each language, inside the first.
        if self._depth > 1:
            return
        with _without_traceback():
            if self._command == "serve":
                check_settings(self._options)
                log.info("sitebeacon: nothing written or sent: this is the dev server")
            else:
                self._begin(config)

    def _begin(self, config: MkDocsConfig) -> None:
        self._build = Build(
            config.site_dir,
            site_url=config.site_url or "",
            settings=self._options,
            config_dir=_config_dir(config),
            config_file=Path(config.config_file_path or "mkdocs.yml").name,
            site_url_label="site_url in mkdocs.yml",
            log=log.log,
            watch=logging.getLogger("mkdocs"),
            dirty=self._is_dirty,
            preview=None if self._command else "MkDocs was run from Python, without on_startup",
            deploys=self._command == "gh-deploy",
            mike=_mike_options(config) if _is_under_mike() else None,
        )
        self._collector = Collector(self._build.site_url)

    @event_priority(_LAST)
    def on_env(self, env: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        if self._collector:
            self._collector.add_files(files, config)

    @event_priority(_LAST)
    def on_page_context(self, context: TemplateContext, /, *, page: Page, **_: Any) -> None:
        if self._collector:
            self._collector.note_context(context)

    @event_priority(_FIRST)
    def _before_rewrites(self, output: str, /, *, page: Page, config: MkDocsConfig) -> None:
        if self._collector:
            self._collector.note_rendering(output)

    @event_priority(_LAST)
    def _after_rewrites(self, output: str, /, *, page: Page, config: MkDocsConfig) -> None:
        if self._collector:
            self._collector.add_page(page, output, config)

    on_post_page = CombinedEvent(_before_rewrites, _after_rewrites)

    @event_priority(_LAST)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._depth -= 1
        if self._depth or not (self._build and self._collector):
            return
        collector, self._collector = self._collector, None
        with _without_traceback():
            self._build.write(collector.pages(), scan_output=True)
        if self._command is None:
            self.on_shutdown()  # Nothing else will call it.

    def on_build_error(self, *, error: Exception) -> None:
        if self._build:
            self._build.abandon()
        self._depth = 0
        self._build = self._collector = None

    def on_shutdown(self) -> None:
        """--strict aborts after on_post_build, so only here is the build known to be good."""
        build, self._build = self._build, None
        if not build:
            return
        if sys.exc_info()[0] or self._collector:
            build.abandon()
            return
        with _without_traceback():
            build.finish()

        def after_push() -> None:
            if sys.exc_info()[0]:
                build.abandon("the push failed")
            else:
                with _without_traceback():
                    build.deployed()

        # gh-deploy pushes after this event, and closing click's context is all that follows.
        if context := click.get_current_context(silent=True):
            context.call_on_close(after_push)
