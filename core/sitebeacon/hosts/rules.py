"""The host's rules for one built site, and which pages they keep out of the sitemap."""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from sitebeacon import urls
from sitebeacon._support import files
from sitebeacon.hosts import headers, netlify, patterns, providers, redirects, vercel
from sitebeacon.hosts.lines import REFERENCE, Found, Line, Rule
from sitebeacon.hosts.patterns import MOST_ROUTES, Patterns
from sitebeacon.hosts.providers import NETLIFY, NETLIFY_DIALECT, VERCEL, Provider
from sitebeacon.log import count
from sitebeacon.pages.model import LeftOut

REDIRECTS_TO = "it redirects to"
"""This begins the reason for leaving out a page whose redirect has a known target."""

_DOUBLED_SLASH = re.compile(r"(?<![:/])//+")
_SHOWN = 5


class Answer(NamedTuple):
    rule: Rule
    target: str
    """The absolute URL, with the rule's wildcards filled in."""


def project_folders(output: Path) -> list[Path]:
    """The folders in which a host's config file shows that the host is this site's."""
    return [Path.cwd(), output.parent, output]


def read_files(output: Path) -> dict[str, str]:
    """Give the text of each rule file that the site has, by its name."""
    # A generator often runs in a folder below the repository's top, where the host looks.
    above = [Path.cwd(), *Path.cwd().parents]
    depth = next((at for at, folder in enumerate(above) if (folder / ".git").exists()), 0)
    project = [*project_folders(output), *above[1 : depth + 1]]
    places = {
        redirects.FILE_NAME: [output],
        headers.FILE_NAME: [output],
        netlify.FILE_NAME: project,
        vercel.FILE_NAME: project,
    }
    return {
        name: files.decode(file.read_bytes())
        for name, folders in places.items()
        if (file := providers.nearest([name], folders))
    }


class HostRules:
    def __init__(self, site: str, provider: Provider, texts: Mapping[str, str]) -> None:
        """`texts` has the text of each rule file, by its name."""
        self.site, self.provider, self.texts = site, provider, texts
        self.vercel = vercel.Options()

        # Only Netlify has logins, so its reading is needed on every host.
        as_netlify, from_headers = Found(), Found()
        redirects.read(texts.get(redirects.FILE_NAME, ""), site, NETLIFY_DIALECT, as_netlify)
        if netlify.FILE_NAME in texts:
            netlify.read(texts[netlify.FILE_NAME], site, as_netlify)
        headers.read(texts.get(headers.FILE_NAME, ""), site, from_headers)
        self._logins: Patterns[Line] = Patterns(ignore_trailing_slash=True)
        for pattern, login in (*from_headers.logins, *as_netlify.logins):
            self._logins.add(patterns.split(unquote(pattern).lower()), login)

        self._readings = [as_netlify] if provider is NETLIFY else []
        for dialect in () if provider is NETLIFY else provider.dialects:
            self._readings.append(found := Found())
            redirects.read(texts.get(redirects.FILE_NAME, ""), site, dialect, found)
        if not self._readings:
            self._readings.append(found := Found())
            if provider is VERCEL:
                self.vercel = vercel.read(texts.get(vercel.FILE_NAME, "{}"), site, found)
        first, *others = self._readings
        self.rules, self.damaged = first.rules, first.damaged
        self.ignored = {
            line: why
            for line, why in first.ignored.items()
            if all(line in o.ignored for o in others)
        }
        """Why each of these lines has no effect, on whichever host this may be."""
        noindex = first.noindex
        if provider.reads_headers:
            self.ignored |= from_headers.ignored
            noindex = from_headers.noindex + noindex

        slashes = [dialect.ignores_trailing_slash for dialect in provider.dialects] or [False]
        self._noindex: Patterns[Line | None] = Patterns(ignore_trailing_slash=any(slashes))
        for pieces, line in reversed(noindex):  # The last rule that matches decides.
            self._noindex.add(pieces, line)
        self._tables: list[Patterns[Rule]] = []
        for reading, ignores_slash in zip(self._readings, slashes, strict=True):
            self._tables.append(table := Patterns[Rule](ignore_trailing_slash=ignores_slash))
            for rule in reading.rules:
                for pieces in rule.patterns:
                    table.add(pieces, rule)

    @property
    def rule_counts(self) -> list[int]:
        """How many rules each possible host applies."""
        return [len(reading.rules) for reading in self._readings]

    def answer(self, path: str) -> Answer | None:
        """What the first matching rule does with a path, if every possible host agrees."""
        first, *others = self._answers(path)
        if first is None:
            return None
        rule = first.rule
        for other in others:
            if not other or (other.target, other.rule.status) != (first.target, rule.status):
                return None
            rule = rule._replace(overrides_file=rule.overrides_file and other.rule.overrides_file)
        return Answer(rule, first.target)

    def _answers(self, path: str) -> list[Answer | None]:
        url = self.site + path
        return [_answer(table, url) if table else None for table in self._tables]

    def is_private(self, path: str) -> bool:
        """Whether the rules put a path behind a password, or mark it noindex."""
        return self._why_private(path) is not None

    def _why_private(self, path: str) -> LeftOut | None:
        url = self.site + path
        if self._logins and (line := self._login_for(url)):
            return LeftOut("it is behind a password, by", str(line))
        match = self._noindex.first(urls.without_origin(url)) if self._noindex else None
        if match and (line := match.value):
            return LeftOut(f"{line.file} marks it noindex, on line", str(line.number))
        return None

    def _login_for(self, url: str) -> Line | None:
        """A login counts on every host and in every spelling, since the owner means it to."""
        path = urls.encode_file(unquote(urls.without_origin(url)).lower())
        name = urls.without_html(path).removesuffix("/")
        spellings = (path, name, f"{name}.html", f"{name}/index.html")
        return next((match.value for match in map(self._logins.first, spellings) if match), None)

    def refusals(self, paths: Collection[str]) -> dict[str, LeftOut]:
        """Say why, for each of these paths at which the rules keep a crawler from the page."""
        refusals = {}
        can_override = all(any(r.overrides_file for r in each.rules) for each in self._readings)
        for path in paths if can_override else ():
            answer = self.answer(path)
            if answer and (rule := answer.rule).overrides_file and rule.status != 200:
                if rule.is_redirect:
                    refusals[path] = LeftOut(REDIRECTS_TO, f"{answer.target}, by {rule.line}")
                else:
                    refusals[path] = LeftOut(f"it is a {rule.status}, by", str(rule.line))
        for path in paths if self._logins or self._noindex else ():
            if why := self._why_private(path):
                refusals[path] = why
        return refusals

    def warnings(self, broken: Collection[str] = ()) -> Iterator[str]:
        """`broken` has the paths that will stop working, for which a rule may have been meant."""
        yield from self.damaged
        if self._noindex.has_skipped_routes or any(t.has_skipped_routes for t in self._tables):
            yield (
                f"over {MOST_ROUTES} of the host's rules overlap on one URL, so some were not "
                "applied to it. Use fewer wildcards"
            )
        for file, group in itertools.groupby(sorted(self.ignored), key=lambda line: line.file):
            ignored = list(group)
            # A limit drops many lines for one reason, which is given once.
            whys = {self.ignored[line]: line for line in reversed(ignored[:_SHOWN])}
            shown = ignored[:_SHOWN] if len(ignored) <= _SHOWN else sorted(whys.values())
            for line in shown:
                yield f"{file}, line {line.number} is ignored: {self.ignored[line]}"
            if rest := [str(line.number) for line in ignored if line not in shown]:
                numbers = ", ".join(rest[:50]) + (", ..." if len(rest) > 50 else "")
                yield f"{file} has {count(len(rest), 'more line')} to correct: {numbers}"
        for path in broken if len(self._tables) > 1 else ():
            answer = next(filter(None, self._answers(path)), None)
            if answer and answer.rule.is_redirect and not self.answer(path):
                yield (
                    f"{answer.rule.line} redirects {self.site}{path} on some hosts only, and "
                    "this site's host is not known. Name it in the 'host' setting"
                )
                break


def _answer(table: Patterns[Rule], url: str) -> Answer | None:
    if not (match := table.first(urls.without_origin(url))):
        return None
    rule, captures = match.value, {"splat": ""} | match.captures

    def fill(reference: re.Match[str]) -> str:
        is_known = reference[0][0] == ":" or rule.line.file == vercel.FILE_NAME
        return captures.get(reference[0][1:], reference[0]) if is_known else reference[0]

    target = urls.resolve(url, _DOUBLED_SLASH.sub("/", REFERENCE.sub(fill, rule.target)))
    return Answer(rule, target) if target else None
