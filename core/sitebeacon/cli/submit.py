"""`sitebeacon submit`."""

import contextlib
import functools
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sitebeacon._support import clock, values
from sitebeacon._support.messages import Log
from sitebeacon.cli import terminal
from sitebeacon.cli.options import settings_options
from sitebeacon.errors import SettingsError
from sitebeacon.settings.config import Config

if TYPE_CHECKING:
    from sitebeacon.cli.target import Target


@click.command()
@click.argument("argument", metavar="DIR-or-URL")
@click.option("--commit", metavar="SHA", help="Wait until the live site serves this commit.")
@click.option("--dry-run", is_flag=True, help="List what would be sent; neither wait nor send.")
@click.option("--since", metavar="WHEN", help="Also resend every change since: 3d, 12h or a date.")
@click.option("--all", "everything", is_flag=True, help="Also send every listed page.")
@click.option("--url", "only", multiple=True, help="Send this URL and nothing else. Repeatable.")
@click.option(
    "--replaces",
    metavar="DIR-or-URL",
    help="After a rollback, also send what differs from this withdrawn deploy.",
)
@settings_options(
    "key",
    "key_location",
    "verify_key",
    "endpoint",
    "production_branch",
    "state_dir",
    "max_wait",
)
def submit(
    argument: str,
    commit: str | None,
    dry_run: bool,
    since: str | None,
    everything: bool,
    only: tuple[str, ...],
    replaces: str | None,
    config: Path | None,
    as_json: bool,
    **flags: object,
) -> None:
    """Wait until the deploy is live, then send what is pending.

    Settings come from flags, the environment, or what the last build recorded in state_dir.
    It is safe to run again.

    \b
    Examples:
      sitebeacon submit site
      sitebeacon submit https://example.org/ --commit "$GITHUB_SHA"
      sitebeacon submit https://example.org/ --since 3d --dry-run
    """
    from sitebeacon.cli.target import Target, read_manifest
    from sitebeacon.report import display, formats
    from sitebeacon.run.job import Job
    from sitebeacon.run.request import Request, Withdrawn
    from sitebeacon.run.submit import Submission

    if only and (since or everything or replaces):
        raise SettingsError(
            "--url sends only the URLs it names: drop --since and --all, and --replaces."
        )
    if commit is not None and not re.fullmatch(r"[0-9a-fA-F]{4,64}", commit := commit.strip()):
        raise SettingsError(f"--commit cannot be {commit!r}: expected a commit's hash.")
    target = Target.find(argument, Config.read(config), flags)
    if target.manifest is None and not only:
        if (site := _site_of(target, commit, dry_run=dry_run, as_json=as_json)) is None:
            return
        if site != target.site:
            target = Target.find(site, Config.read(config), flags)
    withdrawn = Withdrawn(replaces, read_manifest(replaces)) if replaces else None
    if withdrawn and withdrawn.manifest.site != target.site:
        raise SettingsError(
            f"--replaces names a build of {withdrawn.manifest.site}, not of {target.site}."
        )
    addresses = [*map(target.url, only)]
    request = Request(commit, _start(since), everything, addresses, withdrawn, dry_run)
    job = Job.start(target.site, target.settings, functools.partial(terminal.show, as_json=as_json))
    log = job.log
    if target.manifest and not job.state.recorded_settings():
        log.info(
            f"{job.settings.state_dir} has no record of this site's settings. "
            "If the build used another state_dir, pass --state-dir"
        )
    with terminal.waiting_display(log) as on_wait:
        report = Submission(job, on_wait, request, target.manifest).run()

    if as_json:
        sys.stdout.buffer.writelines(formats.as_json(report, log))
    elif dry_run:
        terminal.print_table(("URL", "Reason"), ((r.url, r.reason) for r in report.rows()), log)
    display.show_report(report, log, in_step_summary=not dry_run)
    has_held = any(change.is_held for change in report.delivery.changes.values())
    if report.delivery.failure or (has_held and not dry_run):
        sys.exit(1)


def _site_of(target: "Target", commit: str | None, *, dry_run: bool, as_json: bool) -> str | None:
    """Follow the URL of one of mike's versions. If it has nothing to send, say so and give None."""
    from sitebeacon.indexnow import versions
    from sitebeacon.report import display, formats
    from sitebeacon.report.model import Report

    log = Log(target.settings.key, functools.partial(terminal.show, as_json=as_json))
    budget = clock.TimeBudget(0 if dry_run else target.settings.wait_after_deploy)
    found = versions.find_site(target.site, budget, commit=commit, on_wait=log.waiting)
    if found.is_canonical:
        return found.site
    why = f"this version's canonical links name {found.site}"
    report = Report.declined(target.site, why)
    if as_json:
        sys.stdout.buffer.writelines(formats.as_json(report, log))
    display.show_report(report, log)
    return None


def _start(since: str | None) -> int | None:
    if since is None:
        return None
    now, start = clock.now(), None
    with contextlib.suppress(ValueError):
        start = max(values.EARLIEST, now - int(values.duration(since)))
    with contextlib.suppress(ValueError):
        start = values.moment(since)
    if start is None or start > now or since.strip().isdecimal():
        raise SettingsError(f"--since cannot be {since!r}: expected 3d, 12h or a date in the past.")
    return start
