"""Handing a run's messages to the caller's log."""

import logging
from collections.abc import Callable

from sitebeacon._support.messages import Message

LogFunction = Callable[[int, str], object]


def show_through(log: LogFunction | None) -> Callable[[Message], None]:
    write = log or logging.getLogger("sitebeacon").log

    def show(message: Message) -> None:
        level = logging.WARNING if message.is_warning else logging.INFO
        write(level, f"sitebeacon: {message.text}")

    return show
