"""Applying the rules to a whole site: what is listed, and why the rest is not."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sitebeacon.content.facts import Facts
from sitebeacon.pages.model import Page
from sitebeacon.selection import rules
from sitebeacon.selection.robots import Robots
from sitebeacon.selection.rules import Rules


class Listed(NamedTuple):
    page: Page
    facts: Facts


@dataclasses.dataclass
class Catalogue:
    site: str
    rules: Rules
    listed: dict[str, Listed] = dataclasses.field(default_factory=dict)
    """The pages that count, sorted by path."""
    left_out: dict[str, str] = dataclasses.field(default_factory=dict)
    """Why each other page does not count, by URL."""
    is_closed_to_crawlers: bool = False

    def screen(self, pages: Iterable[Page]) -> list[Page]:
        """Leave out what can be ruled out unread, and return the other pages."""
        kept = []
        for page in map(self.rules.as_served, filter(self.rules.is_candidate, pages)):
            if reason := self.rules.before_reading(page):
                self.left_out[page.url] = reason
            else:
                kept.append(page)
        return kept

    def admit(self, pages: Sequence[Page], facts: Sequence[Facts], robots: Robots) -> None:
        listed: dict[str, Listed] = {}
        for page, found in zip(pages, facts, strict=True):
            path = self.rules.path_of(page, found)
            if reason := self.rules.after_reading(page, found):
                self.left_out[page.url] = reason
            elif path is None:
                self.left_out[page.url] = f"{rules.NOT_CANONICAL} {found.canonical}"
            else:
                listed[path] = Listed(page, found)

        forbidden = [path for path in listed if robots.forbids(self.site + path)]
        # Closing a whole site is usually a staging leftover, and no reason to empty its sitemap.
        self.is_closed_to_crawlers = 0 < len(forbidden) == len(listed)
        for path in () if self.is_closed_to_crawlers else forbidden:
            self.left_out[self.site + path] = rules.FORBIDDEN
            del listed[path]
        self.listed = {path: listed[path] for path in sorted(listed)}

    def leave_out(self, reasons: Mapping[str, str]) -> None:
        """Withdraw listed pages, given the reason for each path."""
        for path, reason in reasons.items():
            self.left_out[self.site + path] = reason
            del self.listed[path]
