"""Faults that the site's owner can mend. They are shown without a traceback."""

import contextlib
from collections.abc import Iterator


class SitebeaconError(Exception):
    """The job could not be done. The message says why, and what to do."""

    exit_status = 1


class SettingsError(SitebeaconError):
    """A setting or an argument is wrong."""

    exit_status = 2


class InvalidArgument(SettingsError, ValueError):
    """A program has passed a wrong value to the Python API."""


@contextlib.contextmanager
def file_errors() -> Iterator[None]:
    """Turn the system's complaint about a file into an error for the owner."""
    try:
        yield
    except OSError as error:
        if error.filename is None:
            raise
        message = f"Cannot use {error.filename}: {error.strerror}. Check its name and permissions."
        raise SitebeaconError(message) from None
