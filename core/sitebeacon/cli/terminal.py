"""Results on stdout, messages on stderr, and a progress bar only on a terminal."""

import contextlib
import sys
from collections.abc import Callable, Iterator

import click

from sitebeacon.log import Log, Message


def print_line(text: str, *, err: bool = False) -> None:
    """Escape what the stream's encoding lacks, rather than fail on it."""
    stream = sys.stderr if err else sys.stdout
    encoding = stream.encoding or "ascii"
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)


def show(message: Message, *, as_json: bool = False) -> None:
    label = "warning: " if message.is_warning and not message.is_result else ""
    print_line(f"sitebeacon: {label}{message.text}", err=as_json or not message.is_result)


def print_json(document: object, log: Log) -> None:
    from sitebeacon.report.display import as_json

    sys.stdout.flush()
    sys.stdout.buffer.write(as_json(document, log))


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True, highlight=False), transient=True) as display:
        task = display.add_task(label, total=None)
        yield lambda done, total: display.update(task, completed=done, total=total)
