"""Results on stdout, messages on stderr, and live displays only on a terminal."""

import contextlib
import functools
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import click

from sitebeacon._support.messages import Log, Message

if TYPE_CHECKING:
    from rich.console import Console

    from sitebeacon._support.clock import OnWait
    from sitebeacon.content.reader import Progress


def _echo(text: str, *, err: bool = False) -> None:
    """Escape what the stream's encoding lacks, rather than fail on it."""
    stream = sys.stderr if err else sys.stdout
    encoding = stream.encoding or "ascii"
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)


def show(message: Message, *, as_json: bool = False) -> None:
    label = "warning: " if message.is_warning and not message.is_result else ""
    _echo(f"sitebeacon: {label}{message.text}", err=as_json or not message.is_result)


def print_line(text: str) -> None:
    _echo(text)


def print_json(document: object, log: Log) -> None:
    _echo(log.hide_key(json.dumps(document, indent=1)))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], log: Log) -> None:
    """Print a table on a terminal, and elsewhere a line of tab-separated cells for each row."""
    cleaned = ([log.clean(cell) for cell in row] for row in rows)
    if not sys.stdout.isatty():
        for row in cleaned:
            _echo("\t".join(row))
        return
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=box.SIMPLE_HEAD)
    for row in cleaned:
        table.add_row(*map(Text, row))
    if table.row_count:
        _console(stderr=False).print(table)


@functools.cache
def _console(*, stderr: bool) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, highlight=False)


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator["Progress"]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress

    with progress.Progress(console=_console(stderr=True), transient=True) as display:
        task = display.add_task(label, total=None)
        yield lambda done, total: display.update(task, completed=done, total=total)


@contextlib.contextmanager
def waiting_display(log: Log) -> Iterator["OnWait"]:
    if not sys.stderr.isatty():
        yield log.waiting
        return
    from rich.text import Text

    with _console(stderr=True).status("Sending") as spinner:
        yield lambda what, left: spinner.update(Text(log.clean(f"{left:.0f} s left: {what}")))
