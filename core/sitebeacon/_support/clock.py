"""The time of a build, and how long it may wait."""

import os
import random
import time

from sitebeacon._support import values
from sitebeacon.errors import SettingsError


def now() -> int:
    fixed = os.environ.get("SOURCE_DATE_EPOCH", "").strip()
    if not fixed:
        return int(time.time())
    if not fixed.isdecimal() or int(fixed) > values.LATEST:
        raise SettingsError(f"SOURCE_DATE_EPOCH is {fixed!r}: expected whole seconds since 1970.")
    return int(fixed)


class TimeBudget:
    """One allowance of time, shared by every wait and retry of a run."""

    _FIRST_PAUSE = 0.5
    _LONGEST_PAUSE = 30.0
    _SHORTEST_REQUEST = 5.0
    _LONGEST_REQUEST = 60.0

    def __init__(self, seconds: float, *, hurried: bool = False) -> None:
        """A hurried run never retries, and cuts a request short to keep within `seconds`."""
        self._deadline = time.monotonic() + seconds
        self._hurried = hurried

    @property
    def left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    @property
    def request_timeout(self) -> float:
        if self._hurried:
            return self.left
        return min(max(self.left, self._SHORTEST_REQUEST), self._LONGEST_REQUEST)

    def pause(self, attempt: int, at_least: float = 0.0) -> bool:
        """Back off after failed attempt number `attempt`. False if no time is left for another."""
        if self._hurried or self.left <= at_least:
            return False
        backoff = min(self._FIRST_PAUSE * 1.6 ** min(attempt - 1, 20), self._LONGEST_PAUSE)
        time.sleep(min(max(backoff * random.uniform(0.75, 1.25), at_least), self.left))
        return True
