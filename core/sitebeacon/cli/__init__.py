"""The `sitebeacon` command. Each subcommand imports what it needs only when it runs."""

from typing import Any

import click

from sitebeacon import __version__
from sitebeacon._support.messages import printable
from sitebeacon.cli import build, check, diff, publish, rehearse, status, submit
from sitebeacon.errors import SitebeaconError, file_errors


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with file_errors():
                return super().invoke(ctx)
        except SitebeaconError as error:
            click.echo(f"sitebeacon: error: {printable(str(error))}", err=True)
            ctx.exit(error.exit_status)
        except KeyboardInterrupt:
            click.echo("\nsitebeacon: interrupted", err=True)
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="sitebeacon")
def main() -> None:
    """Write a true sitemap, and tell IndexNow exactly which pages changed.

    \b
    Examples:
      sitebeacon key
      sitebeacon build site --site-url https://example.org/
      sitebeacon publish -- make deploy
      sitebeacon check https://example.org/

    Exit status: 0 done; 1 something could not be sent, or is at fault; 2 bad usage or settings.
    """


for _command in (
    build.build,
    publish.publish,
    submit.submit,
    status.status,
    diff.diff,
    check.check,
    rehearse.key,
    rehearse.sandbox,
):
    main.add_command(_command)
