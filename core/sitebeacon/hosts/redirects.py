"""This reads `_redirects` as Netlify, Cloudflare or GitLab Pages does."""

import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from sitebeacon import urls
from sitebeacon.hosts import lines, patterns
from sitebeacon.hosts.lines import Found, Line, Rule
from sitebeacon.hosts.patterns import Wildcard
from sitebeacon.hosts.providers import CLOUDFLARE_DIALECT, GITLAB_DIALECT, NETLIFY_DIALECT, Dialect

FILE_NAME = "_redirects"

_STATUS = re.compile(r"([2-5][0-9][0-9])(!?)")
_INDEX = re.compile(r"/index(?:.html)?$")
_FORM = "write the old path, the new one and a status, as in /old/ /new/ 301"
_CLOUDFLARE_STATIC, _CLOUDFLARE_DYNAMIC, _CLOUDFLARE_LINE = 2000, 100, 2000
_GITLAB_RULES, _GITLAB_BYTES = 1000, 64 * 1024


class Written(NamedTuple):
    """A rule as its owner wrote it, here or in netlify.toml."""

    source: str
    target: str | None
    status: int
    is_forced: bool
    conditions: Sequence[str]
    """The names of the query parameters and conditions that a request must meet."""


def read(text: str, site: str, dialect: Dialect, found: Found) -> None:
    rows = {
        number: list(itertools.takewhile(lambda word: word[0] != "#", line.split()))
        for number, line in lines.numbered(text)
    }
    dropped: dict[int, str] = {}
    if dialect is CLOUDFLARE_DIALECT:
        dropped = _dropped_by_cloudflare(text, rows)
    elif dialect is GITLAB_DIALECT:
        dropped = _dropped_by_gitlab(text, list(rows))
    for number, words in rows.items():
        with found.reading(line := Line(FILE_NAME, number)):
            if any(word.lower().startswith("role=") for word in words[1:]):
                add_login(words[0], line, site, found)  # It counts even if the line has a fault.
            if number in dropped:
                raise ValueError(dropped[number])
            add(_parse(words), line, site, dialect, found)


def _dropped_by_cloudflare(text: str, rows: dict[int, list[str]]) -> dict[int, str]:
    dropped, static, dynamic = {}, 0, 0
    for number, line in lines.numbered(text):
        words = rows[number]
        if len(line.strip()) > _CLOUDFLARE_LINE:
            dropped[number] = f"Cloudflare skips a line of over {_CLOUDFLARE_LINE:,} characters"
        elif len(words) not in (2, 3) or words[0].startswith("https://"):
            continue
        elif dynamic or CLOUDFLARE_DIALECT.wildcard.search(words[0]):
            if (dynamic := dynamic + 1) > _CLOUDFLARE_DYNAMIC:
                dropped[number] = (
                    f"Cloudflare reads only {_CLOUDFLARE_DYNAMIC} rules from the first wildcard "
                    "on. Move the rules without a wildcard to the top"
                )
        elif (static := static + 1) > _CLOUDFLARE_STATIC:
            dropped[number] = (
                f"Cloudflare reads only {_CLOUDFLARE_STATIC:,} plain rules. Join some with a *"
            )
    return dropped


def _dropped_by_gitlab(text: str, numbers: list[int]) -> dict[int, str]:
    if len(text.encode(errors="replace")) > _GITLAB_BYTES:
        return dict.fromkeys(numbers, "GitLab Pages reads no file over 64 KB. Join rules with a *")
    why = f"GitLab Pages reads only {_GITLAB_RULES:,} rules. Join some with a *"
    return dict.fromkeys(numbers[_GITLAB_RULES:], why)


def _parse(row: list[str]) -> Written:
    source, *words = row
    query = list(itertools.takewhile(_is_condition, words))
    del words[: len(query)]
    target = words.pop(0) if words and lines.is_address(words[0]) else None
    status = _STATUS.fullmatch(words[0]) if words else None
    conditions = words[1:] if status else words
    if not all(map(_is_condition, conditions)):
        raise ValueError(_FORM)
    code, is_forced = (int(status[1]), bool(status[2])) if status else (301, False)
    names = [word.partition("=")[0] for word in (*query, *conditions)]
    return Written(source, target, code, is_forced, names)


def _is_condition(word: str) -> bool:
    return "=" in word and not lines.is_address(word)


def add_login(source: str, line: Line, site: str, found: Found) -> None:
    origin, path = lines.split_pattern(source if lines.is_address(source) else f"/{source}")
    if origin.partition("://")[2] in ("", urls.host(site)):
        found.logins.append((path, line))


def add(written: Written, line: Line, site: str, dialect: Dialect, found: Found) -> None:
    """Add a rule, unless it is for another host or has a condition. Raise ValueError if bad."""
    source, target, status, is_forced, conditions = written
    if not lines.is_address(source) and dialect is not GITLAB_DIALECT:
        source = "/" + source
    origin, path = lines.split_pattern(source)
    if target is None and dialect is NETLIFY_DIALECT:
        if "role" in map(str.lower, conditions):
            return
        if status == 200 and path.endswith("/*"):
            target = path.removesuffix("*") + ":splat"
    if target is None:
        raise ValueError(_FORM)
    lines.require_target(target, site)
    if dialect is CLOUDFLARE_DIALECT:
        path = path.partition("#")[0].partition("?")[0]
    if feature := _unsupported(written, origin, path, target, dialect):
        raise ValueError(f"{dialect.name} does not support {feature}")
    if conditions or "?" in path or "#" in path or origin not in ("", urls.origin(site)):
        return

    paths = [path]
    if "/*/" in path and dialect.ignores_trailing_slash:
        paths.append(path.replace("/*/", "/"))  # The * may be empty.
    pieces = [patterns.split(each, dialect.wildcard) for each in paths]
    overrides_file = is_forced or dialect.overrides_file
    rule = Rule(line, path, pieces, target, status, overrides_file)
    if not (dialect.ignores_trailing_slash and _only_changes_slash(rule, site)):
        found.rules.append(rule)
    elif overrides_file:
        raise ValueError("Netlify ignores trailing slashes, so this rule loops. Remove it")


def _unsupported(written: Written, origin: str, path: str, target: str, host: Dialect) -> str:
    uses: dict[str, object] = {
        f"the status {written.status}": host.statuses and written.status not in host.statuses,
        "! after the status": written.is_forced and host is not NETLIFY_DIALECT,
        "conditions": written.conditions and host is not NETLIFY_DIALECT,
        "* before the end of a name": "*" in host.wildcard.sub("", path),
    }
    if host is CLOUDFLARE_DIALECT:
        pieces = patterns.split(path, host.wildcard)
        names = [piece.name for piece in pieces if isinstance(piece, Wildcard)]
        is_local = target.startswith("/")
        uses |= {
            "a domain in the old path": origin,
            "more than one *, or one placeholder twice": len(set(names)) < len(names),
            "a target that does not start with / or https://": not (
                is_local or target.startswith("https://")
            ),
            "a rewrite to another site": written.status == 200 and not is_local,
            "index.html as this rule's target. End the target in /": (
                is_local and path.endswith(("/", "/*")) and _INDEX.search(target)
            ),
        }
    return next((feature for feature, is_used in uses.items() if is_used), "")


def _only_changes_slash(rule: Rule, site: str) -> bool:
    """Such a rule matches its own target on a host that ignores trailing slashes."""
    target = rule.target.removeprefix(urls.origin(site))
    is_same = target != rule.source and target.rstrip("/") == rule.source.rstrip("/")
    return rule.is_redirect and is_same
