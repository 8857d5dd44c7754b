"""`sitebeacon submit`."""

import contextlib
import functools
import re
import sys
from pathlib import Path
from typing import NoReturn

import click

from sitebeacon._support import clock, values
from sitebeacon.cli import terminal
from sitebeacon.cli.options import settings_options
from sitebeacon.cli.target import Target, read_manifest
from sitebeacon.errors import SettingsError
from sitebeacon.job import Job
from sitebeacon.live import versions
from sitebeacon.log import Log
from sitebeacon.report import display
from sitebeacon.report.model import HOLDS, RunReport
from sitebeacon.send.delivery import declined
from sitebeacon.send.request import Request, Withdrawn
from sitebeacon.send.submit import Submission
from sitebeacon.settings.config import Config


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
    if only and (since or everything or replaces):
        raise SettingsError(
            "--url sends only the URLs it names. Drop --since, --all and --replaces."
        )
    if commit is not None and not re.fullmatch(r"[0-9a-fA-F]{4,64}", commit := commit.strip()):
        raise SettingsError(f"--commit cannot be {commit!r}: expected a commit's hash.")
    target = Target.find(argument, Config.read(config), flags)
    show = functools.partial(terminal.show, as_json=as_json)
    if target.manifest is None and not only:  # The URL may be that of one of mike's versions.
        log = Log(target.settings.key, show)
        budget = clock.TimeBudget(0 if dry_run else target.settings.wait_after_deploy)
        found = versions.find_site(target.site, budget, commit=commit, on_wait=log.waiting)
        if not found.is_canonical:
            why = f"this version's canonical links name {found.site}"
            _end(declined(target.site, why, log), log, dry_run=dry_run, as_json=as_json)
        if found.site != target.site:
            target = Target.find(found.site, Config.read(config), flags)
    withdrawn = Withdrawn(replaces, read_manifest(replaces)) if replaces else None
    if withdrawn and withdrawn.manifest.site != target.site:
        raise SettingsError(
            f"--replaces names a build of {withdrawn.manifest.site}, not of {target.site}."
        )
    addresses = [*map(target.url, only)]
    request = Request(commit, _start(since), everything, addresses, withdrawn, dry_run)
    job = Job.start(target.site, target.settings, show)
    if target.manifest and not job.state.settings:
        job.log.info(
            f"{job.settings.state_dir} has no record of this site's settings. "
            "If the build used another state_dir, pass --state-dir"
        )
    _end(Submission(job, request, target.manifest).run(), job.log, dry_run=dry_run, as_json=as_json)


def _end(report: RunReport, log: Log, *, dry_run: bool, as_json: bool) -> NoReturn:
    if as_json:
        terminal.print_json(report, log)
    elif dry_run:
        for row in report.urls:
            terminal.print_line(f"{log.clean(row.url)}\t{log.clean(row.reason)}")
    display.show(report, log, in_step_summary=not dry_run)
    has_held = any((row.fate, row.why) in HOLDS.values() for row in report.urls)
    sys.exit(1 if report.failure or (has_held and not dry_run) else 0)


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
