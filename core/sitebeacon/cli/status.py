"""`sitebeacon status`."""

from pathlib import Path

import click
from msgspec.structs import asdict

from sitebeacon._support import values
from sitebeacon.cli import terminal
from sitebeacon.cli.options import settings_options
from sitebeacon.cli.target import Target, configured_folder, read_manifest
from sitebeacon.job import Job
from sitebeacon.report import markdown, status_text
from sitebeacon.report.status import Status, left_out_rows
from sitebeacon.settings.config import Config


@click.command()
@click.argument("argument", metavar="[DIR-or-URL]", required=False)
@click.option("--url", help="Tell about this one page, changed or not.")
@click.option(
    "--markdown", "as_markdown", is_flag=True, help="Print the step summary, as for a comment."
)
@settings_options("state_dir")
def status(
    argument: str | None,
    url: str | None,
    as_markdown: bool,
    config: Path | None,
    as_json: bool,
    **flags: object,
) -> None:
    """Show what changed, is pending or was left out, and why.

    Beside a mkdocs.yml or zensical.toml, it takes DIR from there.

    \b
    Examples:
      sitebeacon status
      sitebeacon status site --markdown
      sitebeacon status site --url guide/install/
      sitebeacon status https://example.org/ --json
    """
    if as_markdown and (as_json or url):
        raise click.UsageError("--markdown cannot be combined with --json or --url.")
    configs = Config.read(config)
    argument = str(configured_folder(configs)) if argument is None else argument
    target = Target.find(argument, configs, flags)
    manifest = target.manifest or read_manifest(target.site)
    if manifest.site != target.site and target.site.startswith(manifest.site):
        url = url or argument  # The argument names a page.
    target = target._replace(site=manifest.site)
    job = Job.start(manifest.site, target.settings, terminal.show)
    log, found = job.log, Status(manifest, job.state, job.settings)
    report = found.report()
    rows = found.rows_for(target.url(url)) if url else [*report.urls, *left_out_rows(report)]
    problems = [each for each in report.problems if not url or each.url == rows[0].url]
    if as_markdown:
        terminal.print_line(markdown.render(report, log))
        return
    if as_json:
        document = {
            "site": manifest.site,
            "build": asdict(manifest.build) | {"time": values.w3c(manifest.build.time)},
            "listed": len(manifest.pages),
            "urls": rows,
            "problems": problems,
            "broken": [*report.broken, *report.still_broken],
        }
        terminal.print_json(document, log)
    else:
        lines = (
            status_text.of_page(rows, log) if url else status_text.of_site(manifest, report, log)
        )
        terminal.print_line("\n".join([*lines, *status_text.of_problems(problems, log)]))
    if not found.stored:
        log.info("only the machine that built the site knows which pages it left out")
    log.flush()
