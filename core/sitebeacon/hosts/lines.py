"""What the hosts' rule files have in common."""

import contextlib
import dataclasses
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from sitebeacon import limits, urls
from sitebeacon._support import http
from sitebeacon.hosts.patterns import MOST_WILDCARDS, WILDCARD, Pieces

T = TypeVar("T")

REFERENCE = re.compile(r":[A-Za-z]\w*|\$[1-9]\d?", re.ASCII)
"""This is where a rule's target takes the text of a wildcard."""

_LINE_END = re.compile(r"\r\n?|\n")
_ABSOLUTE = re.compile(r"(https?://[^/]+)(.*)", re.IGNORECASE)
_KINDS: dict[type, str] = {
    str: "a text in quotes",
    int: "a number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


class Line(NamedTuple):
    file: str
    number: int

    def __str__(self) -> str:
        return f"line {self.number} of {self.file}"


class Rule(NamedTuple):
    """A redirect, a rewrite or an error page, for a crawler's plain request to this site."""

    line: Line
    source: str
    """The path from the host's root, with its wildcards as `_redirects` writes them."""
    patterns: Sequence[Pieces]
    target: str
    status: int
    overrides_file: bool

    @property
    def is_redirect(self) -> bool:
        return self.status in http.REDIRECTS

    @property
    def is_fallback(self) -> bool:
        """Whether it shows one page for many URLs, as a single-page application's rule does."""
        return self.status == 200 and "*" in self.source and not REFERENCE.search(self.target)


@dataclasses.dataclass
class Found:
    """What one host makes of the rule files, in the order in which it reads them."""

    rules: list[Rule] = dataclasses.field(default_factory=list)
    noindex: list[tuple[Pieces, Line | None]] = dataclasses.field(default_factory=list)
    """A pattern without a line takes the header off again."""
    logins: list[tuple[str, Line]] = dataclasses.field(default_factory=list)
    ignored: dict[Line, str] = dataclasses.field(default_factory=dict)
    """Why the host ignores each of these lines."""
    damaged: list[str] = dataclasses.field(default_factory=list)
    """A message for each file that cannot be read at all."""

    @contextlib.contextmanager
    def reading(self, line: Line) -> Iterator[None]:
        """A ValueError says why the host ignores this line."""
        try:
            yield
        except ValueError as error:
            self.ignored[line] = str(error)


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


def require_target(target: str, site: str) -> None:
    if len(target) > limits.URL_LENGTH or not urls.resolve(site, REFERENCE.sub("x", target)):
        raise ValueError("its target is not a valid URL")


def field(table: object, name: str, kind: type[T], default: T | None = None) -> T:
    """Give a value from a table of TOML or JSON, or raise ValueError."""
    value = table.get(name, default) if isinstance(table, dict) else None
    if not isinstance(value, kind):
        raise ValueError(f"{name!r} must be {_KINDS[kind]}")
    return value
