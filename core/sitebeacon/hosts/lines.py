"""What the lines of `_redirects` and `_headers` have in common."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sitebeacon import limits
from sitebeacon.hosts.patterns import MOST_WILDCARDS, WILDCARD

_LINE_END = re.compile(r"\r\n?|\n")
_ABSOLUTE = re.compile(r"(https?://[^/]+)(.*)", re.IGNORECASE)


class BadLine(NamedTuple):
    number: int
    why: str


def numbered(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank nor comments, with the numbers that an editor shows."""
    for number, line in enumerate(_LINE_END.split(text), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            yield number, line


def is_address(word: str) -> bool:
    return word.startswith("/") or bool(_ABSOLUTE.match(word))


def split_pattern(pattern: str) -> tuple[str, str]:
    """Split a pattern into its origin, which may be empty, and its path, or raise ValueError."""
    if len(pattern) > limits.URL_LENGTH or len(WILDCARD.findall(pattern)) > MOST_WILDCARDS:
        raise ValueError("its path is too long, or has too many wildcards")
    if absolute := _ABSOLUTE.match(pattern):
        return absolute[1].lower(), absolute[2] or "/"
    if not pattern.startswith("/"):
        raise ValueError("its path must start with / or https://")
    return "", pattern
