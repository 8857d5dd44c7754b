"""Faults that the site's owner can mend. They are shown without a traceback."""


class SitebeaconError(Exception):
    """The job could not be done. The message says why, and what to do."""

    exit_status = 1


class SettingsError(SitebeaconError):
    """A setting or an argument is wrong."""

    exit_status = 2
