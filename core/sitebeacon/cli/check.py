"""`sitebeacon check`."""

import sys
from pathlib import Path

import click

from sitebeacon.check.site import examine, site_of
from sitebeacon.cli import terminal
from sitebeacon.cli.options import settings_options
from sitebeacon.cli.target import Target
from sitebeacon.job import Job
from sitebeacon.log import count
from sitebeacon.settings import parse_site_url
from sitebeacon.settings.config import Config


@click.command()
@click.argument("url")
@click.option(
    "--sample", type=click.IntRange(0, 500), default=20, show_default=True, help="Pages to fetch."
)
@settings_options("key", "key_location", "sitemap_file", "state_dir")
def check(url: str, sample: int, config: Path | None, as_json: bool, **flags: object) -> None:
    """Examine a live site, and give each problem's remedy.

    Looks at the key file, the manifest, the sitemap, robots.txt and a sample of the pages.
    It submits nothing.

    \b
    Examples:
      sitebeacon check https://example.org/
      sitebeacon check https://example.org/docs/ --sample 100 --json
    """
    site, settings, _ = Target.find(
        site_of(parse_site_url(url, "The URL")), Config.read(config), flags
    )
    job = Job.start(site, settings, terminal.show)
    log = job.log
    with terminal.progress_bar("Fetching pages") as progress:
        findings, sampled = examine(site, settings, job.state, sample, progress)
    faults = sum(finding.is_fault for finding in findings)
    if as_json:
        listed = [finding._asdict() for finding in findings]
        terminal.print_json({"site": site, "sampled": sampled, "findings": listed}, log)
    else:
        for finding in findings:
            label = "FAULT" if finding.is_fault else "note"
            terminal.print_line(f"{label} [{finding.code}] {log.clean(finding.message)}")
            terminal.print_line("  " + "\n".join(map(log.clean, finding.remedy.splitlines())))
        notes = count(len(findings) - faults, "note")
        terminal.print_line(
            f"{site}: {count(faults, 'fault')}, {notes}; {count(sampled, 'page')} fetched"
        )
    sys.exit(1 if faults else 0)
