"""Examining every page of a site, unless what an earlier build found still holds."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
from lxml import etree

from sitebeacon import __version__, limits
from sitebeacon.content import examine, html
from sitebeacon.content.examine import Examiner
from sitebeacon.content.facts import (
    ALGORITHM,
    DIGEST_LENGTH,
    PARSER,
    Content,
    Facts,
    Method,
    digest_of,
    digest_of_pieces,
    digest_of_source,
    digest_of_stream,
    digest_of_text,
)
from sitebeacon.content.workers import spread
from sitebeacon.pages.declared import Declared
from sitebeacon.pages.model import BuiltPage, Kind
from sitebeacon.settings import Settings

Progress = Callable[[int, int], None]
"""A callback that is given the number of pages done and the total."""

_PAGES_PER_TASK = 250
_WORTH_WORKERS = 1500
_MOST_TITLES = 4
_NOT_WRITTEN = Facts("", refusal="the generator did not write its file")
_UNDECLARED = Declared()

_Task = tuple[Sequence[BuiltPage], Sequence[str], Sequence[str]]
"""Some pages to examine, and the digests and the inputs of their earlier facts."""


class Reader:
    """Reads one built site by one method, and by an earlier build's method on request."""

    def __init__(
        self, site: str, output: Path, pages: Sequence[BuiltPage], source: str, settings: Settings
    ) -> None:
        self._site, self._output, self._pages = site, str(output), pages
        self._config_dir = str(settings.config_dir)
        self.method = Method(
            source,
            ALGORITHM,
            settings.content_selector,
            settings.ignore_selectors,
            front_matter=source == "html" and any(page.source for page in pages),
        )
        self._examiner = Examiner(
            site,
            self.method,
            wants_images=settings.images,
            wants_videos=settings.videos,
            wants_news=bool(settings.news_publication),
        )
        self.stamp = digest_of_text(f"{__version__} {etree.LXML_VERSION} {self._examiner}")

    def read(
        self, earlier: Iterable[Facts], progress: Progress | None = None, workers: int = 1
    ) -> list[Facts]:
        """The facts of every page, in order. `earlier` facts that still hold save parsing."""
        pages, size = self._pages, _PAGES_PER_TASK
        by_inputs: dict[str, Facts] = {}
        for facts in earlier:
            # The first of equal facts stays, since it shares its strings with a manifest.
            if by_inputs.get(inputs := facts.inputs[:DIGEST_LENGTH]) != facts:
                by_inputs[inputs] = facts
        found = [
            by_inputs.get(inputs) or Facts("", inputs=inputs) for inputs in map(self._inputs, pages)
        ]
        by_inputs.clear()
        digests, all_inputs = [each.digest for each in found], [each.inputs for each in found]
        parts = [slice(at, at + size) for at in range(0, len(pages), size)]
        tasks = [(pages[part], digests[part], all_inputs[part]) for part in parts]
        job = functools.partial(_examine_files, self._examiner, self._output, self._config_dir)
        done = 0
        for results in spread(job, tasks, workers if len(pages) >= _WORTH_WORKERS else 1):
            for number, fresh in enumerate(results, done):
                if isinstance(fresh, Facts):
                    found[number] = fresh
                elif fresh != found[number].digest:
                    found[number] = found[number]._replace(digest=fresh)
            done += len(results)
            if progress:
                progress(done, len(pages))
        return found

    def _inputs(self, page: BuiltPage) -> str:
        """A digest of everything but the file's bytes that a page's facts depend on."""
        described = f"{self.stamp} {page.url} {page.file} {page.kind.value}"
        if page.body is not None or page.source or page.entries or page.declared != _UNDECLARED:
            declared = page.declared[:-1]  # The source stands for the rest of the metadata.
            source = digest_of_source(_source_of(page))
            described += f"{source}{page.own_template}{page.entries}{declared}{page.body}"
        return digest_of_text(described)

    def reading_by(self, method: Method) -> Callable[[BuiltPage], Facts] | None:
        """Give a function that reads a page's facts and content by a method, if possible."""
        if (method.algorithm, method.parser) != (ALGORITHM, PARSER):
            return None
        if method.source not in ("html", self.method.source):
            return None
        if method.front_matter and not any(page.source for page in self._pages):
            return None
        try:
            for css in filter(None, (method.content_selector, *method.ignore_selectors)):
                html.compile_selector(css)
        except ValueError:
            return None
        examiner = Examiner(self._site, method, wants_content=True)

        def read(page: BuiltPage) -> Facts:
            data = _load(self._output, page)
            return (
                examiner.examine(page, data, digest_of(data)) if isinstance(data, bytes) else data
            )

        return read

    def earlier_fingerprints(self, page: BuiltPage) -> Iterator[str]:
        """Those that releases 1.0 and 1.1 would give an ordinary page.

        They hashed whole addresses, and left out of a title what the site's pages share.
        """
        if isinstance(data := _load(self._output, page), bytes):
            content = self.content_of(page, data)
            *lines, description = content.title.split("\n")
            titles = sorted(filter(None, lines))
            yield content._replace(title="\n".join([*titles, description])).fingerprint()
            for title in ("\n".join(titles), *titles[:_MOST_TITLES]):
                for kept in {description, ""}:
                    yield content._replace(title=f"{title}\n{kept}").fingerprint()

    def content_of(self, page: BuiltPage, data: bytes) -> Content:
        """What a fingerprint would be made from, if `data` were the page's file."""
        facts = self.facts_of(page, data)
        return facts.content or Content(media=facts.digest)

    def facts_of(self, page: BuiltPage, data: bytes) -> Facts:
        """The page's facts with its content, if `data` were its file."""
        examiner = Examiner(self._site, self.method, wants_content=True)
        return examiner.examine(page, data, digest_of(data))

    def selects_anything(self, css: str) -> bool:
        for page in self._pages:
            if page.kind is not Kind.FILE and isinstance(data := _load(self._output, page), bytes):
                with contextlib.suppress(html.TooComplex):
                    if html.select(html.parse(html.as_utf8(data)), css):
                        return True
        return False


def encode_cache(facts: Sequence[Facts], stamp: str) -> Iterator[bytes]:
    def pieces() -> Iterator[bytes]:
        for at in range(0, len(facts), _PAGES_PER_TASK):
            yield msgspec.json.Encoder().encode_lines(facts[at : at + _PAGES_PER_TASK])

    yield f"{stamp}{digest_of_pieces(pieces())}\n".encode()
    yield from pieces()


def read_cache(file: Path, stamp: str) -> Iterator[Facts]:
    """Yield the cached facts, if they are undamaged and were made under the same stamp."""
    with contextlib.suppress(OSError, msgspec.MsgspecError), file.open("rb") as stream:
        header = stream.readline()
        if header == f"{stamp}{digest_of_stream(stream)}\n".encode():
            stream.seek(len(header))
            yield from map(msgspec.json.Decoder(Facts).decode, stream)


def _source_of(page: BuiltPage) -> bytes:
    if page.source and page.kind is not Kind.FILE:
        with contextlib.suppress(OSError), open(page.source, "rb", buffering=0) as stream:
            return stream.readall()
    return b""


def _load(output: str, page: BuiltPage) -> bytes | Facts:
    """A file's bytes, or else its facts if the file is missing or too large to hold."""
    try:
        with open(f"{output}/{page.file}", "rb", buffering=0) as stream:
            if os.fstat(stream.fileno()).st_size <= limits.PAGE_BYTES:
                return stream.readall()
            digest = digest_of_stream(stream)
    except (FileNotFoundError, IsADirectoryError):
        return _NOT_WRITTEN
    problem = f"it is over {limits.PAGE_BYTES // limits.MB} MB, so any new byte is a change"
    return examine.by_bytes(digest, *([] if page.kind is Kind.FILE else [problem]))


def _examine_files(
    examiner: Examiner, output: str, config_dir: str, task: _Task
) -> list[Facts | str]:
    """Each page's facts, or only its file's digest if the earlier facts still hold."""
    results: list[Facts | str] = []
    for page, known_digest, known_inputs in zip(*task, strict=True):
        data, inputs = _load(output, page), known_inputs[:DIGEST_LENGTH]
        if not isinstance(data, bytes):
            results.append(data._replace(inputs=inputs))
        elif (digest := digest_of(data)) == known_digest:
            results.append(digest)
        else:
            parsed = examiner.worth_parsing(page, data)
            inputs += digest_of(parsed)
            if inputs == known_inputs:
                results.append(digest)
            else:
                facts = examiner.examine(page, data, digest, _source_of(page), parsed)
                if (source := facts.source) and page.source:
                    source = source._replace(path=_digest_of_path(page.source, config_dir))
                results.append(facts._replace(inputs=inputs, source=source))
    return results


def _digest_of_path(file: Path | str, config_dir: str) -> str:
    try:
        return digest_of_text(os.path.relpath(file, config_dir).replace(os.sep, "/"))
    except ValueError:  # Windows has no path from one drive to another.
        return ""
