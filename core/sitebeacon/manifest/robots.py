"""What a robots.txt forbids, and how a manifest remembers that without naming a path."""

import re
from collections.abc import Iterable

from sitebeacon import urls
from sitebeacon.content.facts import digest_of_text
from sitebeacon.content.head import CRAWLERS
from sitebeacon.manifest.model import RobotsRule

_FORBIDS_SOMETHING = re.compile(r"disallow\s*+:?+[ \t]*+[^\s#]", re.IGNORECASE)
SITEMAP_LINE = re.compile(
    r"(?<![^\r\n])[ \t]*+sitemap[ \t]*+:[ \t]*+([^\s#]++(?:[ \t]++[^\s#]++)*+)", re.IGNORECASE
)
_WILDCARD = re.compile(r"allow[ \t]*+:[ \t]*+[^\s#*$]*+[*$]", re.IGNORECASE)
_RULE_START = re.compile(r"allow[ \t]*+:[ \t]*+(/[^\s#*$]*+)", re.IGNORECASE)


def is_usable(link: str, site: str) -> bool:
    """Whether an engine can follow a Sitemap line, which needs a full and public URL."""
    url = urls.resolve(site, link) if link.lower().startswith(("http://", "https://")) else None
    if url is None or " " in link or url != urls.with_single_slashes(url):
        return False
    return urls.host(url) == urls.host(site) or not urls.is_private(url)


class Robots:
    def __init__(self, text: str = "", remembered: Iterable[RobotsRule] = ()) -> None:
        """The `remembered` rules stand in for a file that cannot be read."""
        self._text = text = "\n".join(text.splitlines())
        self.sitemaps: list[str] = SITEMAP_LINE.findall(text)
        self._remembered = {rule.digest: rule for rule in remembered}
        self._lengths = sorted({rule.length for rule in self._remembered.values()}, reverse=True)
        self._rules = None
        if _FORBIDS_SOMETHING.search(text):
            from protego import Protego

            self._rules = Protego.parse(text)

    def forbids(self, url: str) -> bool:
        if rules := self._rules:
            return not any(rules.can_fetch(url, name) for name in CRAWLERS)
        if not self._remembered:
            return False
        path = urls.without_origin(url) + "$"
        starts = (digest_of_text(path[:n]) for n in self._lengths if n <= len(path))
        longest = next(filter(None, map(self._remembered.get, starts)), None)
        return longest is not None and not longest.allows

    def to_remember(self, site: str, paths: Iterable[str]) -> tuple[RobotsRule, ...]:
        """Give a rule for each path in the file, and one for each page that a wildcard decides."""
        if self._rules is None:
            return tuple(self._remembered.values())
        origin = urls.origin(site)

        def rule(start: str, ending: str = "") -> RobotsRule:
            text = start + ending
            return RobotsRule(len(text), digest_of_text(text), not self.forbids(origin + start))

        rules = list(map(rule, sorted(set(map(urls.encode, _RULE_START.findall(self._text))))))
        if _WILDCARD.search(self._text):
            by_start = Robots(remembered=rules)
            pages = (site + path for path in paths)
            rules += [
                rule(urls.without_origin(url), "$")
                for url in pages
                if by_start.forbids(url) != self.forbids(url)
            ]
        return () if all(each.allows for each in rules) else tuple(rules)
