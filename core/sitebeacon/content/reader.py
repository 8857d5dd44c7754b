"""Examining a whole site: files from disk, a cache, and every core when there is much to do."""

import functools
import hashlib
import heapq
import json
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from sitebeacon import __version__, limits
from sitebeacon.content import examine, head, html, layout, regions
from sitebeacon.content.examine import Examiner
from sitebeacon.content.facts import ALGORITHM, Facts, Method, digest_of
from sitebeacon.pages.model import Kind, Page
from sitebeacon.settings import Settings

Progress = Callable[[int, int], None]
"""Told how many pages are done, and of how many."""

_WORTH_WORKERS = 1500
_PAGES_PER_TASK = 250
_MOST_WORKERS = 4
_NOT_WRITTEN = Facts("", refusal="the generator did not write its file")


class Reader:
    """Reads one built site by one method, and by an earlier build's method on request."""

    def __init__(
        self, site: str, output: Path, pages: Sequence[Page], source: str, settings: Settings
    ) -> None:
        self._site, self._output, self._pages = site, str(output), pages
        method = Method(source, ALGORITHM, settings.content_selector, settings.ignore_selectors)
        learned = layout.learn(self._sample(method))
        self.method = method._replace(
            furniture=tuple(learned.furniture), boilerplate=tuple(sorted(learned.boilerplate))
        )
        self._examiner = Examiner(site, self.method, learned, settings.images, settings.videos)
        self._is_cache_current = False

    def read(self, cache: bytes | None, progress: Progress | None = None) -> list[Facts]:
        """The facts of every page, in order."""
        cached = self._cached(cache)
        known = [self._recall(page, cached) if cached else None for page in self._pages]
        unread = [page for page, facts in zip(self._pages, known, strict=True) if facts is None]
        self._is_cache_current = not unread and not cached
        cached.clear()
        fresh = self._examine(unread, progress)
        return [facts or next(fresh) for facts in known]

    def as_cache(self, facts: Sequence[Facts]) -> Iterator[bytes] | None:
        """What `read` can take next time; None if that is what it was given."""
        if self._is_cache_current:
            return None
        return self._cache_lines(facts)

    def by_method(self, method: Method) -> Callable[[Page], str] | None:
        """How to fingerprint a page as an earlier build did; None if that cannot be done."""
        if method.algorithm != ALGORITHM or method.source not in ("html", self.method.source):
            return None
        try:
            for css in filter(None, (method.content_selector, *method.ignore_selectors)):
                html.compile_selector(css)
        except ValueError:
            return None

        @functools.cache
        def examiner() -> Examiner:
            bodies = [body for _, body in self._sample(method)]
            return Examiner(
                self._site, method, layout.recall(method.furniture, method.boilerplate, bodies)
            )

        return lambda page: _examine_file(examiner(), self._output, page).fingerprint

    def selects_anything(self, css: str) -> bool:
        return any(html.select(root, css) for _, root in self._parsed(self._pages))

    def _sample(self, method: Method) -> list[tuple[head.Head, html.Element]]:
        if not any(regions.is_read_from_final_html(page, method) for page in self._pages):
            return []
        # By a hash of the name, so that a new page rarely changes the sample.
        chosen = heapq.nsmallest(
            2 * layout.SAMPLE_SIZE,
            (page for page in self._pages if page.kind is not Kind.FILE),
            key=lambda page: (zlib.crc32(page.url.encode()), page.url),
        )
        sample = []
        for source, root in self._parsed(chosen):
            if not (told := head.read(root, source, self._site)).refusal:
                sample.append((told, regions.without_furniture(root, method)))
            if len(sample) == layout.SAMPLE_SIZE:
                break
        return sample

    def _parsed(self, pages: Sequence[Page]) -> Iterator[tuple[bytes, html.Element]]:
        for page in pages:
            data = None if page.kind is Kind.FILE else _load(self._output, page)
            if isinstance(data, bytes):
                try:
                    yield (source := html.as_utf8(data)), html.parse(source)
                except html.TooDeep:
                    continue

    def _examine(self, pages: list[Page], progress: Progress | None) -> Iterator[Facts]:
        tasks = [pages[at : at + _PAGES_PER_TASK] for at in range(0, len(pages), _PAGES_PER_TASK)]
        job = functools.partial(_examine_files, self._examiner, self._output)
        # Workers import the main module again, which is safe only when that is our own command.
        workers = min(os.cpu_count() or 1, _MOST_WORKERS) if self.method.source == "html" else 1
        if workers > 1 and len(pages) >= _WORTH_WORKERS:
            from sitebeacon.content.workers import map_in_workers

            results = map_in_workers(job, tasks, workers)
        else:
            results = map(job, tasks)
        for number, facts in enumerate(results, 1):
            if progress:
                progress(min(number * _PAGES_PER_TASK, len(pages)), len(pages))
            yield from facts

    @functools.cached_property
    def _cache_stamp(self) -> bytes:
        examiner = self._examiner
        usual = [(text, *map(sorted, sets)) for text, *sets in examiner.layout.furniture.values()]
        made_by = (__version__, examiner._replace(layout=layout.NO_LAYOUT), usual)
        return digest_of(ascii(made_by).encode()).encode()

    def _cache_lines(self, facts: Sequence[Facts]) -> Iterator[bytes]:
        yield self._cache_stamp + b"\n"
        for at in range(0, len(facts), 10_000):
            chunk = zip(self._pages[at : at + 10_000], facts[at : at + 10_000], strict=True)
            line = json.dumps({_cache_key(page): each for page, each in chunk}).encode()
            yield b"%08x%b\n" % (zlib.crc32(line), line)

    def _cached(self, cache: bytes | None) -> dict[str, list[str]]:
        stamp, *lines = (cache or b"\n").splitlines()
        rows: dict[str, list[str]] = {}
        for line in lines if stamp == self._cache_stamp else ():
            if line[:8] == b"%08x" % zlib.crc32(line[8:]):
                rows |= json.loads(line[8:])
        return rows

    def _recall(self, page: Page, cached: dict[str, list[str]]) -> Facts | None:
        if row := cached.pop(_cache_key(page), None):
            data = _load(self._output, page)
            if isinstance(data, bytes) and digest_of(data) == row[0]:
                return Facts._make(row)
        return None


def _cache_key(page: Page) -> str:
    if page.body is None and page.kind is Kind.PAGE:
        return page.file
    told = f"{page._replace(body=page.body and '...')!r}{page.body}"  # a long repr is slow
    return hashlib.sha256(told.encode(errors="replace")).hexdigest()[:20]


def _load(output: str, page: Page) -> bytes | Facts:
    """A file's bytes; or its facts, when there is none or it is too large to hold."""
    try:
        with open(f"{output}/{page.file}", "rb", buffering=0) as stream:
            if os.fstat(stream.fileno()).st_size <= limits.PAGE_BYTES:
                return stream.readall()
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
    except (FileNotFoundError, IsADirectoryError):
        return _NOT_WRITTEN
    problem = f"it is over {limits.PAGE_BYTES // limits.MB} MB, so any new byte is a change"
    return examine.by_bytes(digest[:12], *([] if page.kind is Kind.FILE else [problem]))


def _examine_file(examiner: Examiner, output: str, page: Page) -> Facts:
    data = _load(output, page)
    return examiner.examine(page, data) if isinstance(data, bytes) else data


def _examine_files(examiner: Examiner, output: str, pages: list[Page]) -> list[Facts]:
    return [_examine_file(examiner, output, page) for page in pages]
