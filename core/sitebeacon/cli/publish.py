"""`sitebeacon publish`."""

import sys

import click

from sitebeacon.cli import terminal
from sitebeacon.errors import SettingsError
from sitebeacon.settings import parsers


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("--max-wait", help="Seconds to wait for each site to go live. Default: 900.")
@click.argument("command", nargs=-1, required=True, type=click.UNPROCESSED)
def publish(command: tuple[str, ...], max_wait: str | None) -> None:
    """Build and deploy with your own command, then send what changed.

    Builds inside COMMAND put off their sending. If it succeeds, this waits until each site that
    it built is live, and sends. If it fails, this sends nothing and exits with its status.

    \b
    Examples:
      sitebeacon publish -- make github
      sitebeacon publish -- mike deploy --push 2.0 latest
      sitebeacon publish -- sh -c 'mkdocs build && rsync -a --delete site/ host:/srv/www/'
    """
    from sitebeacon.run.publish import Publication

    try:
        seconds = None if max_wait is None else parsers.seconds(max_wait)
    except ValueError as error:
        raise SettingsError(f"--max-wait cannot be {max_wait!r}: {error}.") from None
    sys.exit(Publication(terminal.show, terminal.waiting_display, seconds).run(command))
