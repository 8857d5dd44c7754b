"""When a page says that it was last modified.

This searches the bytes, since a generator's page is otherwise parsed only as far as its head.
"""

import contextlib
import html
import json
import re
from collections.abc import Iterator

from sitebeacon._support import files, values

_OPEN_GRAPH = re.compile(rb"article:modified_time")
_SCHEMA_ORG = re.compile(rb"dateModified")
_JSON_LD = re.compile(rb"application/ld\+json[^<>]{0,200}>")
_DATED_TAG = re.compile(rb"<(?:meta|time)\s[^<>]*>", re.IGNORECASE)
_DATE_ATTRIBUTE = re.compile(rb"""\s(?:content|datetime)=(?:"([^"]*)"|'([^']*)'|([^\s>]*))""")
_LONGEST_TAG = 400


def stated_in(source: bytes) -> int | None:
    """The page's `dateModified`, in JSON-LD or microdata, or its `article:modified_time`."""
    if b"dateModified" in source:
        for texts in (_in_json_ld(source), _in_tags(source, _SCHEMA_ORG)):
            if (date := _only_date(texts)) is not None:
                return date
    if b"article:modified_time" in source:
        return _only_date(_in_tags(source, _OPEN_GRAPH))
    return None


def _only_date(texts: Iterator[str]) -> int | None:
    """Several dates belong to the entries of a listing, and none of them to the page."""
    dates = set()
    for text in set(texts):
        with contextlib.suppress(ValueError):
            dates.add(values.moment(html.unescape(text)))
    return dates.pop() if len(dates) == 1 else None


def _in_tags(source: bytes, name: re.Pattern[bytes]) -> Iterator[str]:
    for mention in name.finditer(source):
        start = source.rfind(b"<", max(0, mention.start() - _LONGEST_TAG), mention.start())
        tag = _DATED_TAG.match(source, start, start + _LONGEST_TAG) if start >= 0 else None
        if tag and tag.end() > mention.end() and (value := _DATE_ATTRIBUTE.search(tag[0])):
            yield files.decode(b"".join(value.groups(b"")))


def _in_json_ld(source: bytes) -> Iterator[str]:
    """Only an item at the top level describes the page. A nested one may be a comment."""
    end = 0
    while end >= 0 and (script := _JSON_LD.search(source, end)):
        end = source.find(b"</script", script.end())
        try:
            data = json.loads(files.decode(source[script.end() : end]), strict=False)
        except (ValueError, RecursionError):
            continue
        items = data.get("@graph", data) if isinstance(data, dict) else data
        for item in items if isinstance(items, list) else [items]:
            if isinstance(item, dict) and isinstance(date := item.get("dateModified"), str):
                yield date
