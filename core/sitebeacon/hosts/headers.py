"""This reads the headers that keep a page from crawlers, as `_headers` and its like set them."""

import re
from urllib.parse import urlsplit

from sitebeacon.content.head import CRAWLERS
from sitebeacon.hosts import lines, patterns
from sitebeacon.hosts.lines import Found, Line
from sitebeacon.hosts.patterns import Patterns

FILE_NAME = "_headers"

_HEADER = re.compile(r"([\w-]+)[ \t]*:(?!//)(.*)|![ \t]*([\w-]+)")
_PORT = re.compile(r":[0-9]+$")
_DIRECTIVES_WITH_VALUE = ("max-", "unavailable_after")
_FORM = "write a path such as /old/*, or below one a header such as X-Robots-Tag: noindex"


def says_noindex(value: str) -> bool:
    """Whether an `X-Robots-Tag` keeps a page out of the index. It may be for one crawler only."""
    applies = True
    for directive in value.lower().split(","):
        name, colon, rest = (part.strip() for part in directive.partition(":"))
        if colon and name.startswith(_DIRECTIVES_WITH_VALUE):
            continue
        if colon:
            applies = name in CRAWLERS
        if applies and {"noindex", "none"} & set((rest if colon else name).split()):
            return True
    return False


def read(text: str, site: str, found: Found) -> None:
    path, has_seen_path = None, False
    for number, words in lines.numbered(text):
        header = _HEADER.fullmatch(words.strip())
        with found.reading(line := Line(FILE_NAME, number)):
            if header is None and words[0].isspace() and "/" not in words.split()[0]:
                raise ValueError(_FORM)
            if header is None:
                # After a line that may have been a path, no header belongs to the previous one.
                path, has_seen_path = None, True
                path = own_path(words, site)
            elif not has_seen_path:
                raise ValueError("a header needs a path on a line above it")
            elif path:
                add(path, header[1] or header[3], header[2], line, found)


def add(path: str, name: str, value: str | None, line: Line, found: Found) -> None:
    """A header without a value is taken off."""
    if name.lower() == "basic-auth" and value is not None:
        found.logins.append((path, line))
    elif name.lower() == "x-robots-tag" and (value is None or says_noindex(value)):
        found.noindex.append((patterns.split(path), None if value is None else line))


def own_path(words: str, site: str) -> str | None:
    """Give the path, or None if the pattern is for another host, whatever scheme or port."""
    pattern, *rest = words.split() or [""]
    if not lines.is_address(pattern) or (rest and not rest[0].startswith("#")):
        raise ValueError(_FORM)
    origin, path = lines.split_pattern(pattern)
    if not origin:
        return path
    # A placeholder stops at a dot in a host name, as it does at a slash in a path.
    host: Patterns[None] = Patterns(ignore_trailing_slash=False)
    host.add(patterns.split(_PORT.sub("", origin.partition("://")[2]).replace(".", "/")), None)
    return path if host.first((urlsplit(site).hostname or "").replace(".", "/")) else None
