"""pelican-sitemap's `SITEMAP` setting and page metadata, which keep working here."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from sitebeacon._support import values
from sitebeacon.errors import SettingsError
from sitebeacon.pages.declared import Declared
from sitebeacon.settings import parsers

_frequency = parsers.choice("always", "hourly", "daily", "weekly", "monthly", "yearly", "never")


def _priority(value: object) -> str:
    text = f"{abs(values.number(value, 0, 1)):.3f}".rstrip("0")
    return text + "0" if text.endswith(".") else text


class SitemapSetting:
    def __init__(self, setting: Any) -> None:
        name = ""
        try:
            for name in setting.keys():  # noqa: SIM118 (a list must fail here)
                parsers.choice("format", "exclude", "priorities", "changefreqs")(name)
            name = "format"
            self.wants_text = parsers.choice("xml", "txt")(setting.get(name, "xml")) == "txt"
            name = "exclude"
            excluded = setting.get(name, ())
            self._excluded = list(
                map(re.compile, [excluded] if isinstance(excluded, str) else excluded)
            )
            name = "priorities"
            self._priorities = _by_group(setting.get(name, {}), _priority)
            name = "changefreqs"
            self._frequencies = _by_group(setting.get(name, {}), _frequency)
        except (ValueError, re.error) as error:
            raise SettingsError(f"SITEMAP[{name!r}] is not valid: {error}") from None
        except (TypeError, AttributeError):
            raise SettingsError(
                "SITEMAP must look like {'exclude': ['^tag/'], 'priorities': {'articles': 0.5}}."
            ) from None

    def refusal(self, link: str, metadata: Mapping[str, object]) -> str | None:
        try:
            if values.yes_no(metadata.get("private") or False):
                return "its metadata says Private: true"
        except ValueError:
            return "its metadata has Private, with a value other than false"
        if any(pattern.search(link) for pattern in self._excluded):
            return "SITEMAP['exclude'] matches it"
        return None

    def with_hints(
        self, declared: Declared, group: str, metadata: Mapping[str, object]
    ) -> Declared:
        """`group` is articles, pages or indexes."""
        problems = list(declared.problems)

        def hint(name: str, parse: Callable[[object], str], usual: Mapping[str, str]) -> str | None:
            try:
                return parse(metadata[name]) if name in metadata else usual.get(group)
            except ValueError as error:
                problems.append(f"{name}: {metadata[name]!r} is ignored: {error}")
                return usual.get(group)

        return declared._replace(
            priority=hint("priority", _priority, self._priorities),
            changefreq=hint("changefreq", _frequency, self._frequencies),
            problems=tuple(problems),
        )


def _by_group(given: Mapping[str, object], parse: Callable[[object], str]) -> dict[str, str]:
    group = parsers.choice("articles", "pages", "indexes")
    return {group(name): parse(value) for name, value in given.items()}
