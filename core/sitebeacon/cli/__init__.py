"""The `sitebeacon` command. A subcommand's module is imported only when it is needed."""

import importlib
from typing import Any

import click

from sitebeacon import __version__
from sitebeacon._support.memory import few_collections
from sitebeacon.errors import SitebeaconError, file_errors
from sitebeacon.log import printable

_NAMES = ("build", "check", "diff", "key", "mike", "publish", "sandbox", "status", "submit")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_NAMES)

    @few_collections()
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # After a misspelling, click suggests one of the commands that are loaded.
        for name in [cmd_name] if cmd_name in _NAMES else _NAMES:
            module = "rehearse" if name in ("key", "sandbox") else name
            self.add_command(getattr(importlib.import_module(f"{__name__}.{module}"), name))
        return super().get_command(ctx, cmd_name)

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
