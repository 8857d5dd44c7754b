"""`sitebeacon submit`."""

import functools
import os
import re
import sys
from pathlib import Path

import click

from sitebeacon import clock, values
from sitebeacon.cli import terminal
from sitebeacon.cli.options import Config, settings_options
from sitebeacon.errors import SettingsError
from sitebeacon.journal import Journal


@click.command()
@click.argument("argument", metavar="DIR-or-URL")
@click.option("--commit", metavar="SHA", help="Wait until the live site serves this commit.")
@click.option("--dry-run", is_flag=True, help="List what would be sent; neither wait nor send.")
@click.option("--since", metavar="WHEN", help="Also resend every change since: 3d, 12h or a date.")
@click.option("--all", "everything", is_flag=True, help="Also send every listed page.")
@click.option("--url", "only", multiple=True, help="Send this URL and nothing else. Repeatable.")
@settings_options(
    "key",
    "key_location",
    "verify_key",
    "endpoint",
    "production_branch",
    "state_dir",
    "max_wait",
    "allow_mass_removal",
)
def submit(
    argument: str,
    commit: str | None,
    dry_run: bool,
    since: str | None,
    everything: bool,
    only: tuple[str, ...],
    config: Path | None,
    as_json: bool,
    **flags: object,
) -> None:
    """Wait until the deploy is live, then send what is owed.

    Settings come from flags, the environment, or what the last build recorded in state_dir.
    It is safe to run again.

    \b
    Examples:
      sitebeacon submit site
      sitebeacon submit https://example.org/ --commit "$GITHUB_SHA"
      sitebeacon submit https://example.org/ --since 3d --dry-run
    """
    from sitebeacon.cli.target import Target
    from sitebeacon.delivery import ci, policy
    from sitebeacon.history.manifest import Mode
    from sitebeacon.key import KeyFile
    from sitebeacon.report import formats, telling
    from sitebeacon.submission import Order, Submission

    if only and (since or everything):
        raise SettingsError("--url sends only the URLs it names: drop --since and --all.")
    if commit is not None and not re.fullmatch(r"[0-9a-fA-F]{4,64}", commit.strip()):
        raise SettingsError(f"--commit cannot be {commit!r}: expected a commit's hash.")
    target = Target.find(argument, Config.read(config), flags)
    site, settings, manifest = target
    order = Order(
        commit and commit.strip(), _start(since), everything, [*map(target.url, only)], dry_run
    )
    journal = Journal(settings.key, functools.partial(terminal.show, as_json=as_json))

    verdict = ci.judge(os.environ, settings.production_branch)
    veto = verdict.why if verdict and not verdict.is_production else None
    if not dry_run and (
        veto := veto or ("submit is never" if settings.submit == "never" else None)
    ):
        journal.conclude(f"nothing sent: {veto}", is_warning=False)
        if as_json:
            terminal.print_json(
                {"site": site, "summary": f"nothing sent: {veto}", "urls": []}, journal
            )
        return
    if (key_file := KeyFile.of(site, settings)) is None:
        raise SettingsError("There is no key. Set INDEXNOW_KEY, or pass --key.")
    if not dry_run and (refusal := policy.refuse_private_site(site, settings.endpoint)):
        raise SettingsError(f"{refusal}. Start `sitebeacon sandbox`, and pass it as --endpoint.")

    with terminal.waiting_display(journal) as on_wait:
        submission = Submission(site, settings, key_file, journal, on_wait, order, manifest)
        report = submission.run()
    is_routine = not (since or everything or only)
    if verdict and is_routine and report.build and report.build.delivery is not Mode.AFTER_DEPLOY:
        journal.warn(
            "this site was not built with submit: after-deploy, so a build on another machine "
            "will send the same URLs again. Change that setting"
        )
    if not dry_run:
        submission.keep(report)
    if as_json:
        sys.stdout.buffer.writelines(formats.as_json(report, journal))
    elif dry_run:
        terminal.print_table(("URL", "Reason"), ((r.url, r.reason) for r in report.rows()), journal)
    telling.tell(report, journal, in_step_summary=not dry_run)
    if report.delivery.failure or (report.delivery.still_owed() and not dry_run):
        sys.exit(1)


def _start(since: str | None) -> int | None:
    if since is None:
        return None
    try:
        return values.moment(since)
    except ValueError:
        pass
    try:
        return max(values.EARLIEST, clock.now() - int(values.duration(since)))
    except ValueError:
        raise SettingsError(
            f"--since cannot be {since!r}: expected 3d, 12h or 2026-03-14."
        ) from None
