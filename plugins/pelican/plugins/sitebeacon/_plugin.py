"""Pelican's signals, mapped onto a `sitebeacon.Build`."""

from __future__ import annotations

import contextlib
import io
import logging
import sys
import traceback
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pelican import Pelican, autoreload, parse_arguments, signals
from pelican.log import console

from sitebeacon import Build, check_settings, exit_on_error

if TYPE_CHECKING:
    from pelican.generators import Generator

log = logging.getLogger(__name__)

_USUAL_CONFIG = "pelicanconf.py"


def _show(level: int, message: str) -> None:
    """Print directly: the log hides INFO, and --fatal would fail a build that has already sent."""
    if log.isEnabledFor(logging.WARNING) or level == logging.ERROR:
        line = message if level == logging.INFO else f"{logging.getLevelName(level)} {message}"
        console.print(line, markup=False, highlight=False, emoji=False, soft_wrap=True)


class _Run:
    """One outermost run, with the subsites that i18n_subsites builds inside it."""

    def __init__(self, pelican: Pelican, config: Path) -> None:
        from pelican.plugins.sitebeacon._pages import Collector
        from pelican.plugins.sitebeacon._sitemap_setting import SitemapSetting

        legacy = SitemapSetting(pelican.settings.get("SITEMAP") or {})
        self.pelican = pelican
        self.build = Build(
            pelican.output_path,
            site_url=pelican.settings["SITEURL"],
            settings=pelican.settings["SITEBEACON"],
            config_dir=config.parent,
            config_file=config.name if _has_our_setting(config) else _USUAL_CONFIG,
            config_variable="SITEBEACON",
            site_url_label="SITEURL",
            log=_show,
            watch=logging.getLogger(),
            sitemap_txt=legacy.wants_text,
        )
        self.collector = Collector(pelican, legacy)
        if {"sitemap", "pelican.plugins.sitemap"} & set(
            map(str, pelican.settings["PLUGINS"] or ())
        ):
            self.build.warn(
                "pelican-sitemap is enabled too, and both write sitemap.xml. Uninstall it, or take "
                "it out of PLUGINS: sitebeacon reads the same SITEMAP setting"
            )


class _Receivers:
    def __init__(self) -> None:
        self._run: _Run | None = None
        self.is_registered = False

    def pelican_starts(self, pelican: Pelican) -> None:
        is_wanted = pelican.settings.get("SITEBEACON") not in (None, False)
        if is_wanted and not self.is_registered and not _calls_to(Pelican.run):
            _show(
                logging.WARNING,
                "sitebeacon: SITEBEACON has no effect, since PLUGINS does not list the plugin. "
                'Add "sitebeacon" to PLUGINS',
            )

    def run_starts(self, pelican: Pelican) -> None:
        if _calls_to(Pelican.run) > 1:  # This run builds a subsite.
            return
        if self._run:  # The run before this one raised an exception.
            self._run.build.abandon()
            self._run = None
        if pelican.settings.get("SITEBEACON") in (None, False):
            return
        arguments = _arguments()
        with exit_on_error(_show):
            check_settings(pelican.settings["SITEBEACON"], variables=pelican.settings)
            if not pelican.settings["SITEURL"]:
                log.info("sitebeacon: skipped, since SITEURL is empty")
            elif _calls_to(autoreload) or arguments.listen or "livereload" in sys.modules:
                _show(logging.INFO, "sitebeacon: nothing written or sent: this is the dev server")
            else:
                self._run = _Run(pelican, Path(arguments.settings or _USUAL_CONFIG))
                # Receivers run in the order of connection, and others write files in theirs.
                signals.finalized.disconnect(self.run_ends)
                signals.finalized.connect(self.run_ends)

    def content_read(self, generators: list[Generator]) -> None:
        if self._run:
            self._run.collector.add_generators(generators)

    def file_written(self, path: str, context: dict[str, Any]) -> None:
        if self._run:
            self._run.collector.add_written(path, context)

    def run_ends(self, pelican: Pelican) -> None:
        if not self._run:
            return
        self._run.collector.describe_written()
        if pelican is not self._run.pelican:
            return
        run, self._run = self._run, None
        with exit_on_error(_show):
            run.build.write(run.collector.pages(), had_errors=run.collector.has_failed_sources)
            run.build.finish()


def _has_our_setting(config: Path) -> bool:
    """publishconf.py may set it itself, or import it from the usual file."""
    return config.is_file() and b"SITEBEACON" in config.read_bytes()


def _calls_to(function: Callable[..., object]) -> int:
    """Count the calls on the stack, since a counter would stay raised after a run that failed."""
    frames = traceback.walk_stack(sys._getframe())
    return sum(frame.f_code is function.__code__ for frame, _ in frames)


def _arguments() -> Namespace:
    """No setting tells of --listen, or where the settings file is."""
    try:
        with contextlib.redirect_stderr(io.StringIO()), contextlib.redirect_stdout(io.StringIO()):
            arguments: Namespace = parse_arguments(sys.argv[1:])
    except SystemExit:  # The command line is another program's.
        return Namespace(settings=None, listen=False)
    return arguments


_receivers = _Receivers()  # Signals hold only weak references to their receivers.
# Pelican imports every installed plugin, and registers only those that PLUGINS lists, if it is set.
signals.initialized.connect(_receivers.pelican_starts)


def register() -> None:
    _receivers.is_registered = True
    signals.get_generators.connect(_receivers.run_starts)
    signals.all_generators_finalized.connect(_receivers.content_read)
    signals.content_written.connect(_receivers.file_written)
