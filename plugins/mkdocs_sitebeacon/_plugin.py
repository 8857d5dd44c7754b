"""MkDocs' events, mapped onto the core's pipeline."""

from __future__ import annotations

import contextlib
import logging
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click
from mkdocs.config.base import Config, ConfigErrors, ConfigWarnings
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority

from mkdocs_sitebeacon import _mike
from sitebeacon._support.messages import Message
from sitebeacon.errors import SitebeaconError, file_errors
from sitebeacon.run.error_watch import ErrorWatch
from sitebeacon.settings import Settings, load_settings, parse_site_url

if TYPE_CHECKING:
    from mkdocs.config.defaults import MkDocsConfig
    from mkdocs.structure.files import Files
    from mkdocs.structure.pages import Page
    from mkdocs.utils.templates import TemplateContext

    from mkdocs_sitebeacon._pages import Collector
    from sitebeacon.run.build import Pipeline
    from sitebeacon.run.finish import WrittenBuild

log = logging.getLogger("mkdocs.plugins.sitebeacon")

# static-i18n and the offline plugin already use -100, which MkDocs calls "last".
_FIRST, _LAST = 1000, -1000


def _show(message: Message) -> None:
    log.log(logging.WARNING if message.is_warning else logging.INFO, "sitebeacon: %s", message.text)


@contextlib.contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        with file_errors():
            yield
    except SitebeaconError as error:
        raise PluginError(f"sitebeacon: {error}") from None


class _Build(NamedTuple):
    pipeline: Pipeline
    collector: Collector
    errors: ErrorWatch


class _NoOptions(Config):
    """The core's schema, which every front end shares, validates the options instead."""


class Plugin(BasePlugin[_NoOptions]):
    def __init__(self) -> None:
        self._options: dict[str, Any] = {}
        self._command: str | None = None
        self._is_dirty = False
        self._depth = 0
        self._build: _Build | None = None
        self._written: WrittenBuild | None = None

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
        _mike.note_alias(config)

    @event_priority(_FIRST)
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        self._depth += 1  # static-i18n runs a whole build for each language, inside the first
        if self._depth > 1:
            return
        with _without_traceback():
            settings = load_settings(self._options, Path(config.config_file_path or ".").parent)
            if self._command == "serve":
                _show(Message("nothing written or sent: this is the dev server", False))
            else:
                self._begin(config, settings)

    def _begin(self, config: MkDocsConfig, settings: Settings) -> None:
        from mkdocs_sitebeacon._pages import Collector
        from sitebeacon.ci.policy import Invocation
        from sitebeacon.indexnow.key import KeyFile
        from sitebeacon.pages.model import Site
        from sitebeacon.run.build import Pipeline

        site_url = parse_site_url(config.site_url, "site_url in mkdocs.yml")
        site = _mike.own_site(config, Site(site_url, Path(config.site_dir)))
        unreliable = None if self._command else "MkDocs was run from Python, without on_startup"
        if self._is_dirty:
            unreliable = "this is a dirty build"
        # Over earlier output it renders only some pages, and leaves deleted ones on disk.
        if self._is_dirty and any(site.output.glob("*")):
            if key_file := KeyFile.of(site.url, settings):
                key_file.write(site.output)
            _show(Message(f"nothing sent, and any manifest is left as it was: {unreliable}", False))
            return
        invocation = Invocation(
            self._command == "gh-deploy", "mike" if _mike.version() else None, unreliable
        )
        pipeline = Pipeline(site, settings, invocation, _show)
        collector = Collector(site)
        self._build = _Build(pipeline, collector, ErrorWatch(logging.getLogger("mkdocs")))

    @event_priority(_LAST)
    def on_env(self, env: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        if self._build:
            self._build.collector.add_files(files, config)

    @event_priority(_LAST)
    def on_page_context(self, context: TemplateContext, /, *, page: Page, **_: Any) -> None:
        if self._build:
            self._build.collector.note_context(context)

    @event_priority(_FIRST)
    def _before_rewrites(self, output: str, /, *, page: Page, config: MkDocsConfig) -> None:
        if self._build:
            self._build.collector.note_rendering(output)

    @event_priority(_LAST)
    def _after_rewrites(self, output: str, /, *, page: Page, config: MkDocsConfig) -> None:
        if self._build:
            self._build.collector.add_page(page, output, config)

    on_post_page = CombinedEvent(_before_rewrites, _after_rewrites)

    @event_priority(_LAST)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._depth -= 1
        if self._depth or not self._build:
            return
        (pipeline, collector, errors), self._build = self._build, None
        with _without_traceback():
            self._written = pipeline.write(collector.pages(), logged_errors=errors.stop())
        if self._command is None:
            self.on_shutdown()  # nothing else will call it

    def on_build_error(self, *, error: Exception) -> None:
        self._depth = 0
        self._abandon()

    def on_shutdown(self) -> None:
        """--strict aborts after on_post_build, so only here is the build known to be good."""
        if sys.exc_info()[0] or not self._written:
            self._abandon()
            return
        written, self._written = self._written, None
        with _without_traceback():
            written.fail_if_undelivered(written.finish())

        def after_push() -> None:
            if sys.exc_info()[0]:
                written.abandon("the push failed")
            else:
                with _without_traceback():
                    written.after_push()

        # gh-deploy pushes after this event, and closing click's context is all that follows.
        if written.plan.sends_after_push and (context := click.get_current_context(silent=True)):
            context.call_on_close(after_push)

    def _abandon(self) -> None:
        if self._build:
            pipeline, _, errors = self._build
            errors.stop()
            pipeline.abandon("the build failed")
        elif self._written:
            self._written.abandon("the build failed")
        self._build = self._written = None
