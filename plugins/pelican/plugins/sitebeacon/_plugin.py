"""Pelican's signals, mapped onto the core's pipeline."""

from __future__ import annotations

import contextlib
import io
import logging
import sys
import traceback
from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pelican import Pelican, autoreload, parse_arguments, signals
from pelican.log import console

from sitebeacon._support.messages import Message
from sitebeacon.errors import SettingsError, SitebeaconError
from sitebeacon.run.error_watch import ErrorWatch
from sitebeacon.settings import Settings, load_settings, parse_site_url
from sitebeacon.settings.loading import variable_of
from sitebeacon.settings.schema import FIELDS

if TYPE_CHECKING:
    from pelican.generators import Generator

log = logging.getLogger(__name__)


def _show(message: Message, label: str = "WARNING") -> None:
    """Not through the log: it hides INFO, and --fatal would fail a build that has already sent."""
    if log.isEnabledFor(logging.WARNING) or label == "ERROR":
        line = f"{f'{label} ' if message.is_warning else ''}sitebeacon: {message.text}"
        console.print(line, markup=False, highlight=False, emoji=False, soft_wrap=True)


@contextlib.contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except SitebeaconError as error:
        _show(Message(str(error), is_warning=True), "ERROR")
        raise SystemExit(error.exit_status) from None


class _Build:
    """One outermost run, with the subsites that i18n_subsites builds inside it."""

    def __init__(self, pelican: Pelican, settings: Settings) -> None:
        from pelican.plugins.sitebeacon._pages import Collector
        from pelican.plugins.sitebeacon._sitemap_setting import SitemapSetting

        from sitebeacon.ci.policy import Invocation
        from sitebeacon.pages.model import Site
        from sitebeacon.run.build import Pipeline

        legacy = SitemapSetting(pelican.settings.get("SITEMAP") or {})
        site_url = parse_site_url(pelican.settings["SITEURL"], "SITEURL")
        site = Site(site_url, Path(pelican.output_path), plain_sitemap=legacy.wants_text)
        self.pelican = pelican
        self.collector = Collector(site, pelican.settings["DEFAULT_LANG"], legacy)
        self.pipeline = Pipeline(site, settings, Invocation(), _show)
        self.errors = ErrorWatch(logging.getLogger())
        if {"sitemap", "pelican.plugins.sitemap"} & set(
            map(str, pelican.settings["PLUGINS"] or ())
        ):
            self.pipeline.job.log.warn(
                "pelican-sitemap is enabled too, and both write sitemap.xml. Uninstall it, or take "
                "it out of PLUGINS: sitebeacon reads the same SITEMAP setting"
            )


class _Receivers:
    def __init__(self) -> None:
        self._build: _Build | None = None

    def run_starts(self, pelican: Pelican) -> None:
        if _calls_to(Pelican.run) > 1:  # a subsite
            return
        if self._build:  # the run before this one raised
            self._build.errors.stop()
            self._build = None
        if pelican.settings.get("SITEBEACON") in (None, False):
            return
        arguments = _arguments()
        with _without_traceback():
            config_dir = Path(arguments.settings or ".").parent
            settings = load_settings(pelican.settings["SITEBEACON"], config_dir)
            _refuse_loose_settings(pelican.settings)
            if not pelican.settings["SITEURL"]:
                log.info("sitebeacon: skipped, since SITEURL is empty")
            elif _calls_to(autoreload) or arguments.listen or "livereload" in sys.modules:
                _show(Message("nothing written or sent: this is the dev server", False))
            else:
                self._build = _Build(pelican, settings)
                # Receivers run in the order of connection, and others write files in theirs.
                signals.finalized.disconnect(self.run_ends)
                signals.finalized.connect(self.run_ends)

    def content_read(self, generators: list[Generator]) -> None:
        if self._build:
            self._build.collector.add_generators(generators)

    def file_written(self, path: str, context: dict[str, Any]) -> None:
        if self._build:
            self._build.collector.add_written(path, context)

    def run_ends(self, pelican: Pelican) -> None:
        if not self._build or pelican is not self._build.pelican:
            return
        build, self._build = self._build, None
        logged_errors = build.errors.stop() or build.collector.has_failed_sources
        with _without_traceback():
            written = build.pipeline.write(build.collector.pages(), logged_errors=logged_errors)
            written.fail_if_undelivered(written.finish())


def _refuse_loose_settings(settings: dict[str, Any]) -> None:
    """Other plugins take theirs at the top level, so owners will try that."""
    for name in FIELDS.keys() - settings["SITEBEACON"].keys():
        if (loose := variable_of(name)) in settings:
            raise SettingsError(
                f"{loose} would have no effect. Write SITEBEACON = {{{name!r}: ...}} instead."
            )


def _calls_to(function: Callable[..., object]) -> int:
    """From the call stack: a counter would stick after a run that raised."""
    frames = traceback.walk_stack(sys._getframe())
    return sum(frame.f_code is function.__code__ for frame, _ in frames)


def _arguments() -> Namespace:
    """No setting tells of --listen, or where the settings file is."""
    try:
        with contextlib.redirect_stderr(io.StringIO()), contextlib.redirect_stdout(io.StringIO()):
            arguments: Namespace = parse_arguments(sys.argv[1:])
    except SystemExit:  # another program's command line
        return Namespace(settings=None, listen=False)
    return arguments


_receivers = _Receivers()  # signals hold their receivers weakly


def register() -> None:
    signals.get_generators.connect(_receivers.run_starts)
    signals.all_generators_finalized.connect(_receivers.content_read)
    signals.content_written.connect(_receivers.file_written)
