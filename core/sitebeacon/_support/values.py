"""These parsers read values as people type them. A ValueError names the expected form.

A *moment* is whole seconds since 1970 in UTC.
"""

import functools
import math
import re
import warnings
from datetime import UTC, date, datetime, time, timedelta, tzinfo

_YES = {"true", "yes", "y", "on", "1"}
_NO = {"false", "no", "n", "off", "0"}
_NUMBER = r"(\d{1,9}(?:\.\d{1,9})?)"
_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,6}):([0-5]\d(?:\.\d{1,9})?)", re.ASCII)
_UNITS = re.compile(
    rf"p?(?:0y)?(?:0m(?=\d+d))?(?:{_NUMBER}w(?:eeks?)?)?(?:{_NUMBER}d(?:ays?)?)?t?"
    rf"(?:{_NUMBER}h(?:ours?|rs?)?)?(?:{_NUMBER}m(?:in(?:ute)?s?)?)?"
    rf"(?:{_NUMBER}(?:s(?:ec(?:ond)?s?)?)?)?",
    re.ASCII,
)
_LANGUAGE = re.compile(r"([a-z]{2})(?:-([a-z]{4}))?(?:-(?!uk|eu|un)([a-z]{2}))?")
_DATE_FORM = "expected a date such as 2026-03-14 or 2026-03-14T09:30:00+01:00"
EARLIEST, LATEST = -30610224000, 253402214400  # These are in the years 1000 and 9999.


def yes_no(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in _YES | _NO:
        raise ValueError("expected true or false")
    return word in _YES


def number(value: object, lowest: float, highest: float) -> float:
    try:
        found = float(str(value).replace(",", "."))
    except ValueError:
        found = math.nan
    if not lowest <= found <= highest:
        raise ValueError(f"expected a number from {lowest:g} to {highest:g}")
    return found


def duration(value: object) -> float:
    """Read seconds from `245`, `4:05`, `PT4M5S`, `4m 5s` or `3d`."""
    text = "".join(str(value).lower().split())
    if found := _CLOCK.fullmatch(text) or _UNITS.fullmatch(text):
        counts = zip(reversed(found.groups()), (1, 60, 3600, 86400, 604800), strict=False)
        if seconds := [float(count) * unit for count, unit in counts if count]:
            return sum(seconds)
    raise ValueError("expected a duration such as 245, 4:05 or PT4M5S")


def moment(value: object, zone: tzinfo = UTC) -> int:
    """Read a date or a time, which is in `zone` unless it names its own."""
    if not isinstance(value, date):
        value = _read_date(str(value).strip())
    when = value if isinstance(value, datetime) else datetime.combine(value, time())
    try:
        seconds = int((when if when.tzinfo else when.replace(tzinfo=zone)).timestamp())
    except (OverflowError, ValueError):
        raise ValueError(_DATE_FORM) from None
    if not EARLIEST <= seconds <= LATEST:
        raise ValueError(_DATE_FORM)
    return seconds


def _read_date(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        from dateutil import parser

    # Two readings with opposite defaults differ if the date is partial or ambiguous (01/02/2026).
    day_may_lead = not text[:4].isdigit()
    try:
        with warnings.catch_warnings(action="error"):  # An unknown zone's name only warns.
            first, second = (
                parser.parse(
                    text[:100], default=datetime.combine(default, time()), dayfirst=day_first
                )
                for default, day_first in (
                    (date(2000, 1, 1), False),
                    (date(2004, 3, 3), day_may_lead),
                )
            )
        if first == second and re.search(r"\d{4}", text):
            return first
    except (ValueError, ArithmeticError, Warning):
        pass
    raise ValueError(_DATE_FORM)


@functools.lru_cache(maxsize=4096)
def w3c(seconds: int) -> str:
    return (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)).isoformat()


def language(code: object) -> str:
    """Spell a language as an hreflang code: `pt_BR` is `pt-BR`, and `zh_hant` is `zh-Hant`."""
    text = str(code).strip().lower().replace("_", "-").removesuffix(".utf-8")
    if text == "x-default":
        return text
    if not (found := _LANGUAGE.fullmatch(text)):
        raise ValueError("expected a two-letter language code, as in en, pt-BR or zh-Hant")
    base, script, region = found.groups("")
    return "-".join(filter(None, (base, script.title(), region.upper())))
