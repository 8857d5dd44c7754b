"""This reads vercel.json, whose patterns are those of the library path-to-regexp."""

import contextlib
import itertools
import json
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from sitebeacon import limits
from sitebeacon.hosts import headers, lines
from sitebeacon.hosts.lines import Found, Line, Rule, field
from sitebeacon.hosts.patterns import MOST_WILDCARDS, Pieces, Wildcard

FILE_NAME = "vercel.json"

_GROUP = r"\(((?:\\.|[^\\()]|\(\?(?:\\.|[^\\()])*+\))++)\)"
_TOKEN = re.compile(rf"([/.]?)(?=[:(])(?::(\w++))?+(?:{_GROUP})?+(?<=[\w)])([*+?]?)|\\?(.)", re.A)
_NAME_IN_TARGET = re.compile(rf"(:[A-Za-z]\w*+)(?:{_GROUP})?(?:[*+]|\?(?!\w))?", re.ASCII)
_SOURCE = re.compile(r'"source"\s*+:\s*+"((?:\\.|[^\\"])*+)"')
_ESCAPE_OR_CLASS = re.compile(r"\\.|\[(?:\\.|[^\\\]])*+\]")
_SEGMENTS = re.compile(r"[^/]++(?:/[^/]++)*+")
_MOST_OPTIONAL = 3


class _NotReadError(Exception):
    """Vercel accepts the pattern, but it could not be matched here in linear time."""


class Options(NamedTuple):
    clean_urls: bool = False
    trailing_slash: bool | None = None

    def respell(self, path: str) -> str:
        """Give the path that Vercel redirects to before it looks at any rule or file."""
        if (
            self.clean_urls
            and (name := re.sub(r"(?<![^/])index(\.html)?/?$|\.html/?$", "", path)) != path
        ):
            path = name.removesuffix("/")
        if self.trailing_slash is None or not path:
            return path
        name = path.removesuffix("/")
        if not self.trailing_slash or re.search(r"[^/]\.\w+$", name, re.ASCII):
            return name
        return path if "." in name.rpartition("/")[2] else name + "/"


def read(text: str, site: str, found: Found) -> Options:
    try:
        config = json.loads(text)
        if not isinstance(config, dict):
            raise json.JSONDecodeError("Expecting an object in braces", text, 0)
    except (ValueError, RecursionError) as error:
        line, why = getattr(error, "lineno", 1), getattr(error, "msg", "It is too deep or long")
        found.damaged.append(
            f"{FILE_NAME}, line {line} is not valid JSON: {why}. Check the commas, quotes and "
            "brackets there. Until it is corrected, its rules do not count"
        )
        return Options()
    for kind, line, entry in _entries(config, text, found):
        with found.reading(line), contextlib.suppress(_NotReadError):
            _add(kind, entry, line, site, found)
    slash = config.get("trailingSlash")
    return Options(config.get("cleanUrls") is True, slash if isinstance(slash, bool) else None)


def _entries(
    config: dict[str, object], text: str, found: Found
) -> Iterator[tuple[str, Line, object]]:
    numbers: dict[str, int] = {}
    for number, words in lines.numbered(text):
        for source in _SOURCE.findall(words):
            numbers.setdefault(source, number)
    for kind in ("redirects", "rewrites", "headers"):
        start = text.count("\n", 0, max(text.find(f'"{kind}"'), 0)) + 1
        with found.reading(Line(FILE_NAME, start)):
            for entry in field(config, kind, list, []):
                source = entry.get("source") if isinstance(entry, dict) else None
                written = json.dumps(str(source), ensure_ascii=False)[1:-1]
                yield kind, Line(FILE_NAME, numbers.get(written, start)), entry


def _add(kind: str, entry: object, line: Line, site: str, found: Found) -> None:
    source = field(entry, "source", str)
    if field(entry, "has", list, []) or field(entry, "missing", list, []):
        return
    patterns = _patterns(source)
    if kind == "headers":
        for header in field(entry, "headers", list):
            if field(header, "key", str).lower() == "x-robots-tag":
                is_marked = headers.says_noindex(field(header, "value", str))
                found.noindex += [(each, line if is_marked else None) for each in patterns]
        return
    if (
        kind == "rewrites"
        and isinstance(entry, dict)
        and isinstance(entry.get("destination"), dict)
    ):
        raise _NotReadError
    target = field(entry, "destination", str)
    lines.require_target(target, site)
    status = 308 if field(entry, "permanent", bool, True) else 307
    status = field(entry, "statusCode", int, status) if kind == "redirects" else 200
    shown = "".join(
        piece if isinstance(piece, str) else "*" if piece.is_splat else f":{piece.name or 'name'}"
        for piece in patterns[0]
    )
    target = _NAME_IN_TARGET.sub(r"\1", target)
    found.rules.append(Rule(line, shown, patterns, target, status, kind == "redirects"))


def _patterns(source: str) -> list[Pieces]:
    """Give a pattern for each way of taking or leaving out the optional parts."""
    if len(source) > limits.URL_LENGTH:
        raise ValueError("its source is too long")
    parts: list[list[tuple[str, Wildcard | None]]] = []
    for token in _TOKEN.finditer(source):
        prefix, name, expression, modifier, character = token.groups("")
        if token[0] in ("{", "}", "("):
            raise _NotReadError
        if token[0] in ("*", "+", "?", ":") or not (character or name or expression):
            raise ValueError(f"Vercel refuses {token[0]} there. Write /old/(.*) or /old/:path*")
        if character:
            parts.append([(character, None)])
            continue
        parts.append([(prefix, _wildcard(name, expression, is_repeated=modifier in ("*", "+")))])
        if modifier in ("*", "?"):
            # The wildcard stays, empty, so that the others keep their numbers.
            parts[-1].append(("", Wildcard(name, is_splat=True, check=re.compile(""))))
    wildcards = [part for part in parts if part[0][1]]
    if (
        len(wildcards) > MOST_WILDCARDS
        or sum(map(len, wildcards)) > len(wildcards) + _MOST_OPTIONAL
    ):
        raise _NotReadError
    patterns: list[Pieces] = []
    for choice in itertools.product(*parts):
        pieces: list[str | Wildcard] = []
        text = ""
        for characters, wildcard in choice:
            text += characters
            if wildcard:
                pieces += [text, wildcard]
                text = ""
        patterns.append([*pieces, text])
    return patterns


def _wildcard(name: str, expression: str, *, is_repeated: bool) -> Wildcard:
    if not expression:
        return Wildcard(name, is_repeated, _SEGMENTS if is_repeated else None)
    if expression == ".*":
        return Wildcard(name, is_splat=True)
    # One repeat of one character, among few alternatives, cannot backtrack for long.
    shape = re.sub(r"(?<=\()\?|(?<!\))\{\d{1,2}\}", "", _ESCAPE_OR_CLASS.sub("x", expression))
    repeats = len(re.findall(r"[*+?{]\??", shape))
    if is_repeated or repeats > 1 or shape.count("(") > 2 or re.search(r"\)[*+{]", shape):
        raise _NotReadError
    try:
        with warnings.catch_warnings(action="ignore"):
            check = re.compile(expression, re.ASCII)
    except (re.error, OverflowError):
        raise _NotReadError from None
    classes = _ESCAPE_OR_CLASS.findall(expression)
    spans_slash = "." in shape or "/" in shape or any(map(_takes_slash, classes))
    return Wildcard(name, spans_slash or bool(check.fullmatch("")), check)


def _takes_slash(characters: str) -> bool:
    is_negated = characters.startswith("[^")
    return characters in (r"\S", r"\W", r"\D") or ("/" in characters) != is_negated
