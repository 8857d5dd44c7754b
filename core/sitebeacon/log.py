"""A run's messages pass through here, which hides the key and escapes control codes."""

import contextlib
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from sitebeacon import errors
from sitebeacon.errors import SitebeaconError

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


LogFunction = Callable[[int, str], object]
"""A function of a logging level and a message."""


class Message(NamedTuple):
    text: str
    is_warning: bool
    is_result: bool = False


Show = Callable[[Message], None]


def show_through(log: LogFunction | None) -> Show:
    write = log or logging.getLogger("sitebeacon").log

    def show(message: Message) -> None:
        write(
            logging.WARNING if message.is_warning else logging.INFO, f"sitebeacon: {message.text}"
        )

    return show


def printable(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


class Log:
    """Messages wait for `flush`, since a generator may turn a logged warning into a failure."""

    def __init__(self, key: str | None, show: Show) -> None:
        self.key = key
        self._show = show
        self._unshown: list[Message] = []
        self._last_wait = ("", 0.0)
        self.warnings: list[str] = []

    def hide_key(self, text: str) -> str:
        # Some hosts redirect every path to its lower-case form.
        key = self.key
        return text.replace(key, "<key>").replace(key.lower(), "<key>") if key else text

    def clean(self, text: str) -> str:
        return printable(self.hide_key(text))

    @contextlib.contextmanager
    def owner_errors(self) -> Iterator[None]:
        """Show the waiting messages before an error is raised, and hide the key in its text."""
        try:
            with errors.file_errors():
                yield
        except SitebeaconError as error:
            self.flush()
            raise type(error)(self.hide_key(str(error))) from None
        except KeyboardInterrupt:
            self.flush()
            raise

    def info(self, text: str, details: Iterable[str] = ()) -> None:
        lines = "\n".join(map(self.clean, [text, *details]))
        self._unshown.append(Message(lines, is_warning=False))

    def warn(self, text: str, details: Iterable[str] = ()) -> None:
        """Each of the `details` is shown on a line of its own."""
        self.warnings.append(self.clean(text))
        lines = "\n".join([self.warnings[-1], *map(self.clean, details)])
        self._unshown.append(Message(lines, is_warning=True))

    def warn_all(self, texts: Iterable[str]) -> None:
        for text in texts:
            self.warn(text)

    def result(self, text: str, *, is_warning: bool) -> None:
        self._unshown.append(Message(self.clean(text), is_warning, is_result=True))
        self.flush()

    def waiting(self, for_what: str, seconds_left: float) -> None:
        """Show a line whenever the reason for waiting changes, and otherwise once a minute."""
        if (for_what, seconds_left // 60) != self._last_wait:
            self._last_wait = (for_what, seconds_left // 60)
            self.info(f"waiting up to {seconds_left:.0f} s: {for_what}")
            self.flush()

    def flush(self) -> None:
        while self._unshown:
            self._show(self._unshown.pop(0))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def examples(items: Sequence[str], most: int = 5) -> str:
    """Name the first few items, and count the rest."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more
