"""Comparing live pages with built ones, with both read alike by today's method."""

import contextlib
import functools
import tempfile
from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from sitebeacon.content import bodies, comparison, regions, shared_edits
from sitebeacon.content.comparison import Parts, Revision, Times, Verdicts
from sitebeacon.content.facts import PARTS, Content, Facts, digest_of_text
from sitebeacon.content.reader import Reader
from sitebeacon.live.live_pages import LivePages
from sitebeacon.pages.model import BuiltPage, Kind, Site

Differences = dict[str, tuple[str, str]]
"""The live and the built content of each part that differs."""


class Counterpart(NamedTuple):
    """A built page that the live site has too."""

    page: BuiltPage
    built_digest: str
    live_digest: str
    new_outputs: int = 0


class LiveCopy:
    """Live pages in a temporary folder, since a large site's would not fit in memory."""

    def __init__(self, site: Site, pages: Mapping[str, Counterpart], folder: Path) -> None:
        self.site, self.pages, self._folder = site, pages, folder
        self.problems: dict[str, str] = {}
        """Why a page is no evidence of the earlier build, by path."""
        self._saved: dict[str, Path] = {}

    @classmethod
    @contextlib.contextmanager
    def temporary(cls, site: Site, pages: Mapping[str, Counterpart]) -> Iterator["LiveCopy"]:
        with tempfile.TemporaryDirectory(prefix="sitebeacon-") as folder:
            yield cls(site, pages, Path(folder))

    def __contains__(self, path: str) -> bool:
        return path in self._saved

    def download(self, paths: Iterable[str], source: LivePages, *, is_capped: bool = True) -> None:
        digests = {path: self.pages[path].live_digest for path in paths}
        for page in source.fetch(digests, is_capped=is_capped):
            if page.problem:
                self.problems[page.path] = page.problem
            if page.body is not None and not (page.problem and source.needs_exact_bytes):
                file = self._folder / str(len(self._saved))
                file.write_bytes(page.body)
                self._saved[page.path] = file

    def files(self, path: str) -> tuple[bytes, bytes]:
        """The live file and the built one."""
        built = self.site.output / self.pages[path].page.file
        return self._saved[path].read_bytes(), built.read_bytes()

    def printed_alike(self, paths: Iterable[str], unedited: Iterable[str]) -> Iterator[str]:
        """The pages whose two files differ by no more than those of pages that nobody edited."""

        def pieces(path: str) -> list[list[bytes]]:
            return [regions.all_but_menus(data).split(b"<") for data in self.files(path)]

        by_theme: set[bytes] = set()
        for live, built in map(pieces, filter(self.__contains__, unedited)):
            by_theme |= set(live) ^ set(built)
        for path in filter(self.__contains__, paths):
            live, built = ([p for p in each if p not in by_theme] for each in pieces(path))
            if live == built:
                yield path


def likeliest_edits_first(suspects: Mapping[str, Parts]) -> list[str]:
    """Order paths, given with the parts whose fingerprints differ, in case time runs out.

    A new method moves the same parts on many pages, so an unusual set of parts suggests an edit.
    """
    counts = Counter(suspects.values())
    return sorted(suspects, key=lambda p: (not suspects[p], counts[suspects[p]], digest_of_text(p)))


class LiveComparison:
    def __init__(self, copy: LiveCopy, reader: Reader) -> None:
        self._copy, self._reader = copy, reader
        self._site_size = len(copy.pages) - len(copy.problems)
        self._cached = functools.cache(self._as_files)

    def differences(self, path: str, parts: Collection[str]) -> Differences:
        """Compare these parts of a downloaded page, read as a finished file."""
        # A file that is not HTML or is too complex has no content. Only its bytes can be compared.
        live, built = (f.content or Content(media=f"file {f.digest}") for f in self._cached(path))
        pairs = zip(PARTS, live, built, strict=True)
        return {part: (old, new) for part, old, new in pairs if old != new and part in parts}

    def built_content(self, path: str) -> Content:
        return self._cached(path)[1].content or Content()

    def verdicts(
        self, suspects: Mapping[str, Parts], times: Times, by_markup: Container[str] = ()
    ) -> Verdicts:
        """Judge downloaded pages, given with the parts whose fingerprints differ.

        `by_markup` has the pages whose source may have been edited, so that any new markup counts.
        """
        as_files, as_bodies, other_markup = [], {}, []
        for path in suspects:
            live, built = self._as_files(path)
            as_files.append(
                Revision(
                    path,
                    live._replace(content=None),
                    built._replace(content=None),
                    new_outputs=self._copy.pages[path].new_outputs,
                )
            )
            if found := self._as_bodies(path):
                live, built = (facts._replace(content=None) for facts in found)
                as_bodies[path] = as_files[-1]._replace(old=live, new=built)
            if path in by_markup and live.source != built.source:
                other_markup.append(path)
        by_file, by_body = (self._compare(each, times) for each in (as_files, as_bodies.values()))
        changed, around_body = dict(by_body.changed), []
        for path, parts in by_file.changed.items():
            if path not in as_bodies or self._copy.pages[path].page.own_template:
                changed[path] = parts
            elif "title" in parts and "title" in suspects[path]:
                changed[path] = tuple(dict.fromkeys(("title", *changed.get(path, ()))))
            else:
                around_body.append(path)
        # These may be an author's edits, unless a new theme or library gives most pages one.
        for paths, part in ((other_markup, "text"), (around_body, "details")):
            if not shared_edits.is_most(len(paths), self._site_size):
                changed = dict.fromkeys(paths, (part,)) | changed
        return Verdicts(changed, (by_file.held_back | by_body.held_back) - changed.keys(), {})

    def _compare(self, revisions: Collection[Revision], times: Times) -> Verdicts:
        others = self._site_size - len(revisions)
        site = [*(each.old for each in revisions), *[Facts("", "unchanged")] * others]
        return comparison.compare(revisions, site, times)

    def _as_files(self, path: str) -> tuple[Facts, Facts]:
        page = _as_finished_file(self._copy.pages[path].page)
        live, built = (self._reader.facts_of(page, data) for data in self._copy.files(path))
        return live, built

    def _as_bodies(self, path: str) -> list[Facts] | None:
        page, files = self._copy.pages[path].page, self._copy.files(path)
        if not (found := page.body and not page.entries and bodies.in_both(page.body, *files)):
            return None
        return [
            self._reader.facts_of(_as_finished_file(page)._replace(body=body), data)
            for body, data in zip(found, files, strict=True)
        ]


def _as_finished_file(page: BuiltPage) -> BuiltPage:
    """Strip a page of what only a generator knows, since the live page has no such help."""
    kind = Kind.FILE if page.kind is Kind.FILE else Kind.PAGE
    return BuiltPage(page.file, page.url, kind, source=page.source)
