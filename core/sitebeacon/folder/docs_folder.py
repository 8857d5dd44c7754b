"""Finding the source of each page that MkDocs or Zensical built, and reading its front matter."""

import contextlib
import functools
import itertools
import os
import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from sitebeacon import urls
from sitebeacon._support import files, values
from sitebeacon.folder import front_matter
from sitebeacon.pages.declared import Declared
from sitebeacon.pages.model import BuiltPage, Entry, Kind
from sitebeacon.settings.generator_config import GeneratorConfig

_HEADING = re.compile(r"^# +(.+)", re.MULTILINE)
_NOT_IN_A_SLUG = re.compile(r"<[^<>]*>|\]\([^()]*\)|\{[^{}]*\}|[\W_]")
_DIGITS = re.compile(r"[0-9]+")

_Label = tuple[str, str]
"""A post's file is looked up by its slug and its date's digits. An empty date matches any."""


def with_sources(pages: list[BuiltPage], config: GeneratorConfig, site: str) -> list[BuiltPage]:
    """Add to each page its source file and what that declares, where it has one."""
    docs = _DocsFolder(config, site)
    by_file = {page.file: docs.describe(page) for page in pages}
    for options in config.plugins("blog"):
        _describe_blog(by_file, docs, options)
    return list(by_file.values())


class _Source(NamedTuple):
    path: Path
    declared: Declared
    slug: str
    """This has only the letters and digits of the slug that a blog would give the file."""
    is_draft: bool = False


class _DocsFolder:
    def __init__(self, config: GeneratorConfig, site: str) -> None:
        self.root, self._site = config.docs.absolute(), site
        self._meta_files = [str(o.get("meta_file") or ".meta.yml") for o in config.plugins("meta")]
        self._names_in: Callable[[str], set[str]] = functools.cache(self._list)
        self._defaults_in: Callable[[str], dict[str, object]] = functools.cache(self._defaults)

    def describe(self, page: BuiltPage) -> BuiltPage:
        if (name := next(filter(self._has, _possible_sources(page)), None)) is None:
            return page
        if name == page.file:  # It was copied as it stands.
            return page._replace(source=self.root / name)
        source = self.read(name)
        return page._replace(source=source.path, declared=source.declared)

    def read(self, name: str) -> _Source:
        path, parent = self.root / name, posixpath.dirname(name)
        try:
            own, text = front_matter.split(files.decode(path.read_bytes()))
            metadata = {**self._defaults_in(parent), **own}
        except (OSError, ValueError) as error:
            why = error.strerror if isinstance(error, OSError) else error
            return _Source(path, Declared(problems=(f"its metadata is ignored: {why}",)), "")
        declared = Declared.read(metadata).with_links(functools.partial(self._url_beside, parent))
        heading = _HEADING.search(text)
        title = metadata.get("slug") or declared.title or (heading[1] if heading else path.stem)
        return _Source(path, declared, _letters(str(title)), metadata.get("draft") is True)

    def _url_beside(self, parent: str, link: str) -> str | None:
        name = posixpath.normpath(posixpath.join(parent, link))
        return self._site + urls.encode_file(name) if self._has(name) else None

    def _has(self, name: str) -> bool:
        parent = ""
        for part in name.split("/"):
            if part not in self._names_in(parent):
                return False
            parent += f"{part}/"
        return True

    def _list(self, parent: str) -> set[str]:
        with contextlib.suppress(OSError):
            return set(os.listdir(self.root / parent))
        return set()

    def _defaults(self, parent: str) -> dict[str, object]:
        """Gather the metadata that the meta plugin gives to every page in a folder."""
        defaults = dict(self._defaults_in(posixpath.dirname(parent))) if parent else {}
        for name in (posixpath.join(parent, each) for each in self._meta_files):
            if self._has(name):
                try:
                    text = files.decode((self.root / name).read_bytes())
                    defaults |= front_matter.from_yaml(text)
                except ValueError as error:
                    raise ValueError(f"in {name}, {error}") from None
        return defaults


def _possible_sources(page: BuiltPage) -> Iterator[str]:
    """Both styles of URL are tried, since a plugin may overrule `use_directory_urls`."""
    yield page.file
    if (stem := page.file.removesuffix(".html")) != page.file:
        yield f"{stem}.md"
        parent, _, name = stem.rpartition("/")
        if name == "index":
            yield posixpath.join(parent, "README.md")
            yield f"{parent}.md"


def _letters(text: str) -> str:
    """Reduce a title or a slug to its letters and digits, on which all styles of slug agree."""
    return _NOT_IN_A_SLUG.sub("", unicodedata.normalize("NFKD", text).lower())


def _describe_blog(
    pages: dict[str, BuiltPage], docs: _DocsFolder, options: Mapping[str, Any]
) -> None:
    """A post's URL is made of its slug and its date, and not of its file's name."""
    blog = posixpath.normpath(str(options.get("blog_dir") or "blog"))
    post_dir = posixpath.normpath(str(options.get("post_dir") or "{blog}/posts"))
    post_dir = posixpath.normpath(post_dir.replace("{blog}", blog))
    if post_dir.startswith(("/", "..")) or not os.path.isdir(docs.root / post_dir):
        return
    prefix = "" if blog == "." else f"{blog}/"
    files_by_label: dict[_Label, list[str]] = {}
    for file, page in pages.items():
        if file.startswith(prefix) and page.kind is Kind.PAGE and not page.source:
            path = urls.identity(urls.encode_file(file.removeprefix(prefix)))
            if not path.startswith(("archive/", "category/", "author/", "page/")):
                slugs = {_letters(part) for part in path.split("/")}
                for label in itertools.product(slugs, {"", *_possible_dates(file)}):
                    files_by_label.setdefault(label, []).append(file)

    entries = []
    for name in sorted(name for name in files.walk(docs.root / post_dir) if name.endswith(".md")):
        source = docs.read(posixpath.normpath(f"{post_dir}/{name}"))
        if built := _file_of_post(source, files_by_label):
            post = pages[built] = pages[built]._replace(
                kind=Kind.ARTICLE, source=source.path, declared=source.declared
            )
            entries.append(Entry(post.url, post.declared.title))
    if index := pages.get(f"{prefix}index.html"):
        pages[index.file] = index._replace(entries=tuple(entries))


def _possible_dates(file: str) -> Iterator[str]:
    """Yield the runs of digits in a file's name that may be a year, a month or a day."""
    for digits in _DIGITS.findall(_letters(file)):
        for length in (4, 6, 8):
            yield from (digits[at : at + length] for at in range(len(digits) - length + 1))


def _file_of_post(source: _Source, files_by_label: Mapping[_Label, list[str]]) -> str | None:
    """Posts with one title differ by date. A draft has no file, and must not claim another's."""
    if source.is_draft:
        return None
    slug = source.slug if (source.slug, "") in files_by_label else _letters(source.path.stem)
    found = files_by_label.get((slug, ""), [])
    if len(found) > 1 and (published := source.declared.published) is not None:
        year, month, day = values.w3c(published)[:10].split("-")
        for date in (year + month + day, year + month, year):
            if dated := files_by_label.get((slug, date)):
                found = dated
                break
    return found[0] if len(found) == 1 else None
