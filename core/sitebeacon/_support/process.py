"""Running a command as if the shell had, with this process's input, output and signals."""

import contextlib
import os
import shutil
import signal
import subprocess
from collections.abc import Mapping, Sequence

from sitebeacon.errors import SitebeaconError

_FROM_KEYBOARD = ("SIGINT", "SIGQUIT")
_FORWARDED = (*_FROM_KEYBOARD, "SIGTERM", "SIGHUP")


class CommandNotRun(SitebeaconError):
    exit_status = 126


class CommandNotFound(SitebeaconError):
    exit_status = 127


def run(command: Sequence[str], environment: Mapping[str, str]) -> int:
    """Return the command's exit status. After a signal it is never 0, whatever the command says."""
    name, received = command[0], list[int]()
    child: subprocess.Popen[bytes] | None = None

    def forward(number: int, frame: object) -> None:
        received.append(number)
        # A terminal has already sent these to the command. A second would stop its clean-up.
        is_delivered = signal.Signals(number).name in _FROM_KEYBOARD and _is_in_foreground()
        if child and not is_delivered:
            child.send_signal(number)

    with contextlib.ExitStack() as stack:
        for number in (getattr(signal, each) for each in _FORWARDED if hasattr(signal, each)):
            if signal.getsignal(number) is not signal.SIG_IGN:  # It is ignored under nohup.
                stack.callback(signal.signal, number, signal.signal(number, forward))
        try:
            # On Windows, only `which` finds a script such as wrangler.cmd.
            program = shutil.which(name) or name
            child = subprocess.Popen(command, executable=program, env=environment, close_fds=False)
        except FileNotFoundError:
            raise CommandNotFound(
                f"The command {name!r} was not found, so nothing was sent. For a whole line of "
                "shell, write: sitebeacon publish -- sh -c 'LINE'"
            ) from None
        except OSError as error:
            raise CommandNotRun(
                f"Cannot run {name!r}: {error.strerror}. Nothing was sent."
            ) from None
        for early in received[:]:
            child.send_signal(early)
        status = child.wait()
    if status < 0:
        return 128 - status
    return status or (128 + received[0] if received else 0)


def _is_in_foreground() -> bool:
    if os.name == "nt":  # Ctrl-C reaches every process of the console.
        return True
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
