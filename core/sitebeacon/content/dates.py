"""Dates in a page: those that its text shows, in any language, and the one its metadata states."""

import contextlib
import html
import re
from collections.abc import Iterator

from sitebeacon._support import files, values
from sitebeacon.content import head

_YEAR = r"(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])"
_NUMBER = r"(?<![0-9])[0-9]{1,2}(?![0-9])"
_NAME = r"[^\W\d]{1,12}\.?"
_DAY = rf"{_NUMBER}[^\W\d]{{0,2}}\.?"
_OF = r"(?: [^\W\d]{2})?"
_TIME = rf"(?:[ ,T]{{1,2}}(?:{_NAME} )?{_NUMBER}:[0-9:.]{{2,12}}(?: ?(?:[A-Z]{{1,4}}|[ap]m)\b)?)?"
_YEAR_FIRST = rf"{_YEAR}(?:[^0-9]{{1,2}}{_NUMBER}){{2}}"
_DAY_AND_MONTH = rf"{_DAY}{_OF} {_NAME},?{_OF} |\b{_NAME} {_DAY},? |(?:{_NUMBER}[-/.] ?){{2}}"
YEAR = re.compile(_YEAR)
DATE = re.compile(rf"(?:{_YEAR_FIRST}|(?:(?:\b{_NAME}, )?(?:{_DAY_AND_MONTH}))?{_YEAR}){_TIME}")
"""A date is known by its shape: a year, with any day, month, weekday and time around it."""

_DATED_TAG = re.compile(rb"<(?:meta|time)\s[^<>]*>", re.IGNORECASE)
_DATE_ATTRIBUTE = re.compile(rb"""\s(?:content|datetime)=(?:"([^"]*)"|'([^']*)'|([^\s>]*))""")
_LONGEST_TAG = 400


def modified_in(source: bytes) -> int | None:
    """The page's `dateModified`, in JSON-LD or microdata, or its `article:modified_time`.

    This searches the bytes, since a generator's page is otherwise parsed only as far as its head.
    """
    if b"odified" not in source:
        return None
    in_tags = (_in_tags(source, name) for name in (b"dateModified", b"article:modified_time"))
    found = map(_only_date, (_in_json_ld(source), *in_tags))
    return next((date for date in found if date is not None), None)


def _only_date(texts: Iterator[str]) -> int | None:
    """Several dates belong to the entries of a listing, and none of them to the page."""
    dates = set()
    for text in set(texts):
        with contextlib.suppress(ValueError):
            dates.add(values.moment(html.unescape(text)))
    return dates.pop() if len(dates) == 1 else None


def _in_tags(source: bytes, name: bytes) -> Iterator[str]:
    for mention in re.finditer(name, source) if name in source else ():
        start = source.rfind(b"<", max(0, mention.start() - _LONGEST_TAG), mention.start())
        tag = _DATED_TAG.match(source, start, start + _LONGEST_TAG) if start >= 0 else None
        if tag and tag.end() > mention.end() and (value := _DATE_ATTRIBUTE.search(tag[0])):
            yield files.decode(b"".join(value.groups(b"")))


def _in_json_ld(source: bytes) -> Iterator[str]:
    """Only an item at the top level describes the page. A nested one may be a comment."""
    for data in head.json_ld(source):
        items = data.get("@graph", data) if isinstance(data, dict) else data
        for item in items if isinstance(items, list) else [items]:
            if isinstance(item, dict) and isinstance(date := item.get("dateModified"), str):
                yield date
