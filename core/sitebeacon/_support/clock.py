"""The time of a build, and the time that it may spend on waiting and retrying."""

import dataclasses
import math
import os
import time
from collections.abc import Callable
from typing import Any, TypeVar

from sitebeacon._support import values
from sitebeacon.errors import SettingsError

T = TypeVar("T")
OnWait = Callable[[str, float], None]
"""A callback that receives the reason for a wait, and the seconds that are left."""

DAY = 86400
ONE_BUILD = 3600
"""Times that are at most this many seconds apart may come from the same build."""
_YEAR_2000 = 946_684_800


def now(not_before: int = 0) -> int:
    """Give the time in whole seconds since 1970. `not_before` is the previous build's time."""
    seconds = system = int(time.time())
    if fixed := os.environ.get("SOURCE_DATE_EPOCH", "").strip():
        if not (fixed.isdecimal() and len(fixed) < 20 and int(fixed) <= values.LATEST):
            raise SettingsError(
                f"SOURCE_DATE_EPOCH is {fixed!r}: expected whole seconds since 1970."
            )
        # Nix and other packaging tools set 1970 or 1980 as a placeholder.
        seconds = int(fixed) if int(fixed) >= _YEAR_2000 else system
    # A previous build in the far future had a wrong clock, so later dates do not follow it.
    is_credible = not_before <= max(seconds, system) + 365 * DAY
    return max(seconds, not_before) if is_credible else seconds


@dataclasses.dataclass(frozen=True)
class Failure:
    """The reason why an attempt did not succeed, and whether another one might."""

    why: str
    _: dataclasses.KW_ONLY
    is_temporary: bool = True
    retry_after: float = 0.0
    max_attempts: float = math.inf


class TimeBudget:
    """One allowance of time, shared by every wait and retry of a run."""

    _LONGEST_PAUSE = 10.0
    _SHORTEST_REQUEST = 5.0
    _LONGEST_REQUEST = 60.0

    def __init__(self, seconds: float, *, retries: bool = True) -> None:
        """A budget without `retries` also cuts a request short to keep within `seconds`."""
        self._deadline = time.monotonic() + seconds
        self._retries = retries

    @property
    def left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    @property
    def request_timeout(self) -> float:
        if not self._retries:
            return self.left
        return min(max(self.left, self._SHORTEST_REQUEST), self._LONGEST_REQUEST)

    def retry(self, attempt: Callable[[], T], on_wait: OnWait | None = None) -> T:
        """Repeat `attempt`, with backoff, while it returns a temporary failure and time is left."""
        import tenacity

        backoff = tenacity.wait_exponential(0.4, self._LONGEST_PAUSE, 1.6) + tenacity.wait_random(
            0, 0.2
        )

        def last(state: tenacity.RetryCallState) -> Any:
            return state.outcome and state.outcome.result()

        def gives_up(state: tenacity.RetryCallState) -> bool:
            failure: Failure = last(state)
            may_pass = failure.is_temporary and state.attempt_number < failure.max_attempts
            return not (may_pass and self._retries and self.left > failure.retry_after)

        return tenacity.Retrying(
            retry=tenacity.retry_if_result(lambda result: isinstance(result, Failure)),
            stop=gives_up,
            wait=lambda state: min(max(backoff(state), last(state).retry_after), self.left),
            before_sleep=on_wait and (lambda state: on_wait(last(state).why, self.left)),
            retry_error_callback=last,
        )(attempt)
