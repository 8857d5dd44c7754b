"""The pages that count, for the sitemap and the sender alike, and why the others do not."""

import dataclasses
from collections.abc import Collection, Mapping
from typing import NamedTuple

from sitebeacon.content.facts import Facts, digest_of_text
from sitebeacon.content.reader import Reader
from sitebeacon.hosts.rules import HostRules
from sitebeacon.hosts.spelling import HostRecord
from sitebeacon.manifest.robots import Robots
from sitebeacon.pages.model import BuiltPage, LeftOut


class Listed(NamedTuple):
    page: BuiltPage
    facts: Facts


@dataclasses.dataclass(frozen=True)
class GeneratorSitemap:
    """Each mapping is keyed by the path under which a page is listed."""

    dates: Mapping[str, int] = dataclasses.field(default_factory=dict)
    links: Mapping[str, tuple[tuple[str, str], ...]] = dataclasses.field(default_factory=dict)
    omitted: Collection[str] = ()
    is_replaced: bool = False
    overruled: Collection[str] = ()
    """The pages that are listed although it omits them, since it seems to be partial."""
    why_partial: str | None = None

    @property
    def digests_to_keep(self) -> list[str] | None:
        """What our sitemap must remember of this one, or None if this one is not overwritten."""
        return sorted(map(digest_of_text, self.omitted)) if self.is_replaced else None

    def respelled(self, new: Mapping[str, str]) -> "GeneratorSitemap":
        """`omitted` stays, so that its digests hold however the host spells a path."""
        return dataclasses.replace(
            self,
            dates={new.get(path, path): date for path, date in self.dates.items()},
            links={new.get(path, path): links for path, links in self.links.items()},
            overruled={new.get(path, path) for path in self.overruled},
        )


@dataclasses.dataclass(frozen=True)
class Catalogue:
    site: str
    listed: Mapping[str, Listed]
    """The pages that count, sorted by path."""
    left_out: Mapping[str, LeftOut]
    """Why each other page does not count, by URL."""
    listings: Collection[str]
    """The URLs of the pages that the generator calls listings, whether they count or not."""
    is_closed_to_crawlers: bool
    robots: Robots
    """The rules that crawlers will find at the host's root once this build is deployed."""
    host_rules: HostRules
    host: HostRecord
    generator_sitemap: GeneratorSitemap
    reader: Reader
    """This can read a page again, also by an earlier build's method."""
    facts: list[Facts]
    """What was read from each page, whether it is listed or not, for the next build's cache."""
