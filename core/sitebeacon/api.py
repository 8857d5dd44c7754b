"""`Build`, which every adapter drives. docs/python.md describes it.

Dev servers import this module too, so it imports the rest of the core only when that is used.
"""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sitebeacon import urls
from sitebeacon._support.memory import few_collections
from sitebeacon.errors import SitebeaconError, file_errors
from sitebeacon.log import LogFunction, Show, show_through
from sitebeacon.pages.model import Site
from sitebeacon.settings import Settings, load_settings, parse_site_url

if TYPE_CHECKING:
    from sitebeacon.catalogue.listing import Effort
    from sitebeacon.finish import Written
    from sitebeacon.pages.given import Page
    from sitebeacon.pages.model import BuiltPage
    from sitebeacon.report.model import Report, RunReport
    from sitebeacon.send.plan import Invocation


class _Stage(enum.Enum):
    STARTED = enum.auto()
    WRITTEN = enum.auto()
    DEPLOYING = enum.auto()
    OVER = enum.auto()


class _ErrorWatch(logging.Handler):
    """This notices a logged error, since a generator may drop an unreadable page and succeed."""

    def __init__(self, logger: logging.Logger) -> None:
        super().__init__(logging.ERROR)
        self._logger = logger
        self._saw_error = False
        logger.addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        self._saw_error = True

    def stop(self) -> bool:
        """Whether any error was logged."""
        self._logger.removeHandler(self)
        return self._saw_error


class Build:
    """One build: create it, `write` once the generator has written its files, then `finish`.

    Create it before the generator starts, because it fetches the previous build meanwhile. Nothing
    is sent or remembered until `finish`. Leaving a `with` block before that abandons the build.
    docs/python.md describes each argument.
    """

    _stage = _Stage.STARTED
    _errors: _ErrorWatch | None = None
    _written: Written | None = None

    @few_collections()
    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        site_url: str,
        settings: Mapping[str, object] | None = None,
        config_dir: str | os.PathLike[str] = ".",
        config_file: str = Settings.config_file,
        config_variable: str = "",
        site_url_label: str = "site_url",
        log: LogFunction | None = None,
        watch: logging.Logger | None = None,
        dirty: bool = False,
        preview: str | None = None,
        deploys: bool = False,
        deployed_by: str | None = None,
        alias_url: str | None = None,
        published_at: str | None = None,
        sitemap_txt: bool = False,
        mike: Mapping[str, object] | None = None,
    ) -> None:
        from sitebeacon.send.plan import Invocation

        loaded = load_settings({} if settings is None else settings, Path(config_dir))
        loaded = dataclasses.replace(
            loaded, config_file=config_file, config_variable=config_variable
        )
        site = Site(
            parse_site_url(site_url, site_url_label),
            Path(folder),
            alias=alias_url and parse_site_url(alias_url, "alias_url"),
            plain_sitemap=sitemap_txt,
            published_at=published_at and parse_site_url(published_at, "published_at"),
        )
        unreliable = "this is a dirty build" if dirty else preview
        invocation = Invocation(deploys, deployed_by, unreliable, bool(published_at))
        if mike is not None:
            from sitebeacon.versions.mike import Versioned

            site, invocation = Versioned(urls.parent_of(site.url), mike).place(site, invocation)
        # A dirty build over earlier output renders only some pages, so it cannot be compared.
        is_partial = dirty and any(site.output.glob("*"))
        self._start(site, loaded, invocation, show_through(log), is_partial=is_partial)
        self._errors = _ErrorWatch(watch) if watch else None

    def _start(
        self,
        site: Site,
        settings: Settings,
        invocation: Invocation,
        show: Show,
        *,
        is_partial: bool,
    ) -> None:
        from sitebeacon.history import state
        from sitebeacon.job import Job
        from sitebeacon.live.survey import Survey
        from sitebeacon.send.plan import can_work_offline

        with file_errors():
            private = state.outside(settings.state_dir, site.output)
            state.move(site.url, settings.state_dir, private)
            job = Job.start(site.url, dataclasses.replace(settings, state_dir=private), show)
        self._job, self._site, self._invocation = job, site, invocation
        is_optional = can_work_offline(job, invocation)
        self._survey = None if is_partial else Survey(site, settings, is_optional=is_optional)
        self._lock = contextlib.ExitStack()

    @property
    def site_url(self) -> str:
        """The address at which the pages are listed. Under mike, that depends on the version."""
        return self._site.url

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.abandon()

    def warn(self, message: str) -> None:
        """Add a warning to the build's messages and to its report."""
        self._job.log.warn(message)

    @few_collections()
    def write(
        self, pages: Iterable[Page], *, had_errors: bool = False, scan_output: bool = False
    ) -> None:
        """Write the sitemap, the key file and the manifest. `pages` is the whole site.

        With `had_errors`, a missing page is not announced as removed. With `scan_output`, the
        folder's other files are considered too, so that the `include` setting can list them.
        """
        from sitebeacon.catalogue.listing import Effort
        from sitebeacon.pages.given import completed

        self._leave(_Stage.STARTED, "write")
        with file_errors():
            built = completed(pages, self._site, scan_output=scan_output)
        self._write(built, Effort(), had_errors=self._stop_watching() or had_errors)

    def _write(self, pages: list[BuiltPage], effort: Effort, *, had_errors: bool) -> None:
        from sitebeacon import build
        from sitebeacon.history.state import refuse_copy

        job, site = self._job, self._site
        with job.log.owner_errors(), contextlib.ExitStack() as lock:
            refuse_copy(job.settings.state_dir, site.output, (page.file for page in pages))
            self._job = job = job.with_committed_key(site.output)
            if self._survey:
                lock.enter_context(job.state.locked())
                live = self._survey.result()
                self._written = build.write(
                    job, site, self._invocation, live, pages, effort, had_errors=had_errors
                )
            elif job.key_file:
                job.key_file.write(site.output)
            self._lock = lock.pop_all()
        self._stage = _Stage.WRITTEN

    @few_collections()
    def finish(self) -> Report:
        """Once the generator has succeeded, this sends what is due and remembers the build."""
        from sitebeacon.finish import finish
        from sitebeacon.report.model import in_short
        from sitebeacon.send.delivery import declined

        self._leave(_Stage.WRITTEN, "finish")
        job, written, self._written = self._job, self._written, None
        if written is None:
            why = "this is a dirty build, so any manifest is left as it was"
            job.log.result((report := declined(job.site, why, job.log)).summary, is_warning=False)
            return in_short(report)
        with job.log.owner_errors(), self._lock:
            self._reported(report := finish(written))
        if report.failure and job.settings.on_error == "fail":
            raise SitebeaconError("Sending failed, and on_error is fail. The URLs stay pending.")
        if written.plan.sends_after_push:
            self._stage, self._written = _Stage.DEPLOYING, written
        return in_short(report)

    def _reported(self, report: RunReport) -> None:
        """The command prints the whole report here, even where `on_error` then fails the build."""

    def deployed(self) -> None:
        """The deploy that `deploys` promised has succeeded: wait until it is live, and send."""
        if self._stage is _Stage.DEPLOYING and self._written:
            from sitebeacon.finish import after_push

            self._stage = _Stage.OVER
            with file_errors():
                after_push(self._written)

    def abandon(self, why: str = "the build failed") -> None:
        """Send nothing more, and say why. This does nothing once the build is over."""
        self._stop_watching()
        stage, self._stage = self._stage, _Stage.OVER
        if stage is _Stage.OVER:
            return
        with self._lock:
            if self._written:
                from sitebeacon.finish import report_failure

                report_failure(self._written, why)
        self._job.log.result(f"nothing sent: {why}", is_warning=False)

    def _leave(self, stage: _Stage, method: str) -> None:
        """A step that raises has ended the build, so the next stage is set only on success."""
        if self._stage is not stage:
            raise RuntimeError(f"{method}() is out of turn. Call write() once, then finish() once.")
        self._stage = _Stage.OVER

    def _stop_watching(self) -> bool:
        return bool(self._errors and self._errors.stop())
