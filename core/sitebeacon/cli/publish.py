"""`sitebeacon publish`."""

import sys

import click

from sitebeacon.cli import terminal
from sitebeacon.cli.mike import is_zensicals_fork
from sitebeacon.errors import SettingsError
from sitebeacon.send.publish import Publication
from sitebeacon.settings import parsers


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("--max-wait", help="Seconds to wait for each site to go live. Default: 900.")
@click.argument("command", nargs=-1, required=True, type=click.UNPROCESSED)
def publish(command: tuple[str, ...], max_wait: str | None) -> None:
    """Build and deploy with your own command, then send what changed.

    Builds inside COMMAND put off their sending. If it succeeds, this waits until each site that
    it built is live, and sends. If it fails, this sends only for a site that went live all the
    same, and exits with the command's status.

    \b
    Examples:
      sitebeacon publish -- make github
      sitebeacon publish -- mike deploy --push 2.0 latest
      sitebeacon publish -- sh -c 'mkdocs build && rsync -a --delete site/ host:/srv/www/'
    """
    try:
        seconds = None if max_wait is None else parsers.seconds(max_wait)
    except ValueError as error:
        raise SettingsError(f"--max-wait cannot be {max_wait!r}: {error}.") from None
    if command[0] == "mike" and is_zensicals_fork():
        command = (sys.executable, "-m", "sitebeacon", *command)
    sys.exit(Publication(terminal.show, seconds).run(command))
