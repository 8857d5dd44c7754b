"""This reads the redirects and headers in netlify.toml."""

import re
from collections.abc import Iterator
from pathlib import Path

from sitebeacon.errors import SettingsError
from sitebeacon.hosts import headers, lines, redirects
from sitebeacon.hosts.lines import Found, Line, field
from sitebeacon.hosts.providers import NETLIFY_DIALECT
from sitebeacon.hosts.redirects import Written
from sitebeacon.settings.documents import Document

FILE_NAME = "netlify.toml"

_HEADING = re.compile(r"^(?=[ \t]*+\[(?!headers\.|redirects\.))", re.MULTILINE)
_PRIVATE = re.compile(r"basic-auth|\brole\b|noindex", re.IGNORECASE)
_SOURCE = re.compile(r"""\b(?:for|from)[ \t=:"']++([^\s"']+)""")
_OLD_NAMES = {"origin": "from", "destination": "to", "params": "query", "parameters": "query"}


def read(text: str, site: str, found: Found) -> None:
    try:
        _read(text, site, found)
    except SettingsError as error:
        found.damaged.append(f"{error} Until it is corrected, its redirects do not count")
        # A slip must not publish the pages that the file is meant to keep private.
        number = 1
        for table in _HEADING.split(text):
            line, part = Line(FILE_NAME, number), Found()
            try:
                _read(table, site, part)
            except SettingsError:
                for source in _SOURCE.findall(table) if _PRIVATE.search(table) else ():
                    with part.reading(line):
                        redirects.add_login(source, line, site, part)
            found.logins += [(path, line) for path, _ in part.logins]
            found.noindex += [(pieces, line) for pieces, _ in part.noindex]
            number += table.count("\n")


def _read(text: str, site: str, found: Found) -> None:
    document = Document.parse(Path(FILE_NAME), text.encode(errors="replace"))
    for line, written in _tables(document, "redirects", found):
        with found.reading(line):
            table = _in_todays_form(written)
            if "role" in map(str.lower, field(table, "conditions", dict, {})):
                redirects.add_login(field(table, "from", str), line, site, found)
            redirects.add(_redirect(table), line, site, NETLIFY_DIALECT, found)
    for line, table in _tables(document, "headers", found):
        with found.reading(line):
            pattern = field(table, "for", str).strip()
            path = headers.own_path(pattern if lines.is_address(pattern) else f"/{pattern}", site)
            for name, value in field(table, "values", dict, {}).items() if path else ():
                words = ",".join(map(str, value)) if isinstance(value, list) else str(value)
                headers.add(path or "", name, words, line, found)


def _tables(document: Document, name: str, found: Found) -> Iterator[tuple[Line, object]]:
    """Give each table of a list with the line of its heading, or else of the whole list."""
    heading = re.compile(rf"\s*+\[\[\s*+{name}\s*+\]\]")
    numbers = (number for number, line in lines.numbered(document.text) if heading.match(line))
    opening = re.compile(rf"[\s\[]*+{name}\b")
    start = next((n for n, line in lines.numbered(document.text) if opening.match(line)), 1)
    with found.reading(Line(FILE_NAME, start)):
        tables = document.values.get(name, [])
        if not isinstance(tables, list):
            raise ValueError(f"write [[{name}]], with two brackets, above each rule")
        for table in tables:
            yield Line(FILE_NAME, next(numbers, start)), table


def _in_todays_form(table: object) -> object:
    if isinstance(table, dict):
        table = {_OLD_NAMES.get(name, name): value for name, value in table.items()}
        if isinstance(status := table.get("status"), str) and status[:3].isdecimal():
            table["status"] = int(status[:3])
    return table


def _redirect(table: object) -> Written:
    return Written(
        field(table, "from", str),
        field(table, "to", str, "") or None,
        field(table, "status", int, 301),
        field(table, "force", bool, False),
        [*field(table, "query", dict, {}), *field(table, "conditions", dict, {})],
    )
