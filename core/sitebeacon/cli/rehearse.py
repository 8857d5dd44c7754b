"""`sitebeacon key` and `sitebeacon sandbox`."""

import json
import secrets

import click

from sitebeacon.cli import terminal
from sitebeacon.errors import SettingsError
from sitebeacon.log import count, printable


@click.command()
def key() -> None:
    """Print a new key.

    Keep it as the secret INDEXNOW_KEY in your CI service, and do not change it lightly.

    \b
    Example:
      sitebeacon key
    """
    terminal.print_line(secrets.token_hex(16))


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 picks one."
)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each request.")
def sandbox(port: int, as_json: bool) -> None:
    """Run a local IndexNow endpoint that enforces the protocol.

    It fetches the key file as an engine would, prints each request, and passes nothing on.

    \b
    Example:
      sitebeacon sandbox &
      sitebeacon submit site --endpoint http://127.0.0.1:8765/indexnow
    """
    from sitebeacon.send.sandbox import Received, Sandbox

    def announce(received: Received) -> None:
        lines = [
            f"{received.method} {received.status} {received.message}: "
            + count(len(received.urls), "URL"),
            *(f"  {url}" for url in received.urls),
        ]
        text = "\n".join(map(printable, lines))
        terminal.print_line(json.dumps(received._asdict()) if as_json else text)

    try:
        server = Sandbox(port, announce)
    except OSError as error:
        raise SettingsError(
            f"Cannot listen on port {port}: {error.strerror}. Try --port 0."
        ) from None
    with server:
        click.echo(f"sitebeacon: the sandbox is at {server.endpoint} (Ctrl-C stops it)", err=True)
        server.serve_forever()
