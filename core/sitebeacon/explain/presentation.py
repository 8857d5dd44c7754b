"""An explanation as lines for a terminal, and as JSON."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import click

from sitebeacon.explain import words
from sitebeacon.explain.selectors import Suggestion
from sitebeacon.explain.site import Explanation, PageResult
from sitebeacon.log import count
from sitebeacon.settings import Settings

_MOST_LINES = 12
_MOST_EXAMPLES = 3
_LONGEST_RUN = 240
_WORDED = ("title", "text")
_CHANGES = ("added", "changed", "removed", "unchanged")


class Presentation(NamedTuple):
    site: str
    explanation: Explanation
    settings: Settings
    shows_unchanged: bool

    def as_json(self) -> dict[str, object]:
        suggestion = self.explanation.suggestion
        return {
            "site": self.site,
            "counts": {change: self._counts[change] for change in (*_CHANGES, "unknown")},
            "pages": [self._page_as_json(page) for page in self._shown],
            "ignore_selectors": self._ignoring(suggestion) if suggestion else None,
        }

    def as_lines(self, clean: Callable[[str], str]) -> Iterator[str]:
        """`clean` makes a page's words safe to print."""
        shared = [page for page in self._shown if page.is_shared]
        examples = shared if self.shows_unchanged else shared[:_MOST_EXAMPLES]
        for page in [*(page for page in self._shown if page.change == "changed"), *examples]:
            yield click.style(clean(self.site + page.path), bold=True)
            yield from _page_as_lines(page, clean)
            yield ""
        if len(shared) > len(examples):
            yield f"And {count(len(shared) - len(examples), 'more page')} with a shared edit."
            yield ""
        if others := list(self._other_pages()):
            yield from map(clean, others)
            yield ""
        if suggestion := self.explanation.suggestion:
            yield from map(clean, self._advice(suggestion))
        totals = ", ".join(f"{self._counts[change]:,} {change}" for change in _CHANGES)
        unknown = self._counts["unknown"]
        yield f"{self.site}: {totals}" + (f", {unknown:,} not compared" if unknown else "")

    def _other_pages(self) -> Iterator[str]:
        for change in ("added", "removed", "unchanged"):
            pages = (page for page in self._shown if page.change == change and not page.is_shared)
            yield from (f"{change:<9} {self.site}{page.path}" for page in pages)
        unknown = [page for page in self._shown if page.change == "unknown"]
        for page in unknown[:_MOST_LINES]:
            yield f"unknown   {self.site}{page.path} ({page.problem})"
        if len(unknown) > _MOST_LINES:
            yield f"unknown   and {len(unknown) - _MOST_LINES:,} more, which you can name as PAGE"

    @property
    def _counts(self) -> Counter[str]:
        return Counter(page.change for page in self.explanation.pages)

    @property
    def _shown(self) -> list[PageResult]:
        pages = self.explanation.pages
        return [p for p in pages if self.shows_unchanged or p.is_shared or p.change != "unchanged"]

    def _page_as_json(self, page: PageResult) -> dict[str, object]:
        parts: dict[str, object] = dict.fromkeys(page.unseen)
        for part, (old, new) in page.differences.items():
            if part in _WORDED:
                parts[part] = [edit._asdict() for edit in words.edits(old, new)]
            else:
                parts[part] = {"removed": _only_in(old, new), "added": _only_in(new, old)}
        return {
            "url": self.site + page.path,
            "change": page.change,
            "parts": parts,
            "shared": page.is_shared,
            "problem": page.problem,
        }

    def _advice(self, suggestion: Suggestion) -> Iterator[str]:
        selectors, pages, silenced = suggestion
        verb = "differs" if len(selectors) == 1 else "differ"
        share = "all" if silenced == pages else f"{silenced:,}"
        yield (
            f"{' and '.join(selectors)} {verb} on {count(pages, 'page')}, and {share} of them "
            "differ in nothing else."
        )
        yield f"If that is not content, put this line at the top of {self.settings.config_file}:"
        yield ""
        yield "    " + self.settings.as_line("ignore_selectors", self._ignoring(suggestion))
        yield ""

    def _ignoring(self, suggestion: Suggestion) -> list[str]:
        return [*self.settings.ignore_selectors, *suggestion.selectors]


def _page_as_lines(page: PageResult, clean: Callable[[str], str]) -> Iterator[str]:
    for part, (old, new) in page.differences.items():
        if part in _WORDED:
            found = [_edit_as_line(edit, clean) for edit in words.edits(old, new)]
            found = found or ["only the spacing differs, which counts in code"]
        else:
            found = [click.style(f"- {_short(clean(x))}", fg="red") for x in _only_in(old, new)]
            found += [click.style(f"+ {_short(clean(x))}", fg="green") for x in _only_in(new, old)]
            found = found or ["the same ones, in another order"]
        if len(found) > _MOST_LINES:
            found[_MOST_LINES:] = [f"and {len(found) - _MOST_LINES:,} more (--json has them all)"]
        for number, line in enumerate(found):
            yield f"  {'' if number else part:<8}{line}"
    for part in page.unseen:
        what = "tags, authors or other metadata" if part == "details" else "something"
        yield f"  {part:<8}{what} changed, but the page's main content does not show it"
    if page.is_shared:
        yield "  Builds take this for the theme's or a program's work, and do not send it."


def _edit_as_line(edit: words.Edit, clean: Callable[[str], str]) -> str:
    before, removed, added, after = (_short(clean(run)) for run in edit)
    pieces = (
        before,
        removed and click.style(f"[-{removed}-]", fg="red"),
        added and click.style(f"{{+{added}+}}", fg="green"),
        after,
    )
    return " ".join(filter(None, pieces))


def _short(run: str) -> str:
    half = _LONGEST_RUN // 2
    return run if len(run) <= _LONGEST_RUN else f"{run[:half]} ... {run[-half:]}"


def _only_in(lines: str, others: str) -> list[str]:
    return list(filter(None, (Counter(lines.split("\n")) - Counter(others.split("\n"))).elements()))
