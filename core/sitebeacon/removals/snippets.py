"""The lines that would add the missing redirects, in the form that the site uses. Pure."""

import dataclasses
import html
import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote

from sitebeacon import urls
from sitebeacon.hosts.patterns import WILDCARD
from sitebeacon.pages.model import Page
from sitebeacon.removals import folders
from sitebeacon.removals.generators import Generator
from sitebeacon.removals.model import Snippet

_PLAIN_YAML = re.compile(r"\w[\w./-]*\.md")
_SOURCE_NAMES = ("{}.md", "{}/index.md", "{}/README.md")


def _quoted(text: str) -> str:
    """A JSON string is valid in YAML, TOML and Python too."""
    return json.dumps(text, ensure_ascii=False)


def _yaml(text: str) -> str:
    return text if _PLAIN_YAML.fullmatch(text) else _quoted(text)


@dataclasses.dataclass
class Snippets:
    site: str
    wanted: Mapping[str, str]
    """The absolute URL that each old path should redirect to."""
    listed: Mapping[str, Page]

    def for_host(self, in_use: Iterable[str]) -> Snippet:
        """A folder gets one rule with a splat, unless a path that is `in_use` lies in it."""
        moves = {old: new for old, new in self._within_site() if new in self.listed}
        occupied, rest = folders.count_by_folder(in_use), dict(self.wanted)
        splats = {}
        for shift, paths in sorted(folders.by_shift(moves).items(), key=lambda s: -len(s[1])):
            if len(paths) > 2 and not occupied[shift.old] and shift.old not in splats:
                old, new = (
                    self._literal(self.site + shift.old),
                    self._literal(self.site + shift.new),
                )
                splats[shift.old] = f"{old}* {new}:splat 301"
                for path in paths:
                    del rest[path]
        lines = [f"{self._literal(self.site + old)} {self._literal(rest[old])} 301" for old in rest]
        # The first rule that matches counts, so the most specific come first.
        lines += [splats[folder] for folder in sorted(splats, reverse=True)]
        return Snippet("_redirects", "text", lines)

    def for_generator(self, generator: Generator | None) -> Snippet:
        match generator:
            case Generator.MKDOCS:
                lines = [f"{_yaml(old)}: {_yaml(new)}" for old, new in self._markdown_files()]
                place = "redirect_maps, under the redirects plugin in mkdocs.yml"
                return Snippet(place, "yaml", lines)
            case Generator.ZENSICAL_WITH_TOML:
                lines = [f"{_quoted(old)} = {_quoted(new)}" for old, new in self._markdown_files()]
                place = "[project.plugins.redirects.redirect_maps] in zensical.toml"
                return Snippet(place, "toml", lines)
            case Generator.SPHINX:
                lines = [
                    f"{_quoted(_document(old))}: {_quoted(self._relative(old, new))},"
                    for old, new in self.wanted.items()
                ]
                return Snippet("redirects in conf.py, for sphinx-reredirects", "python", lines)
            case Generator.SPHINX_WITH_REDIRAFFE:
                lines = [
                    f"{_quoted(_document(old) + '.rst')}: {_quoted(_document(new) + '.rst')},"
                    for old, new in self._within_site()
                ]
                return Snippet("rediraffe_redirects in conf.py", "python", lines)
            case Generator.HUGO:
                aliases: dict[str, list[str]] = {}
                for old, new in self._within_site():
                    aliases.setdefault(new, []).append(_quoted(f"/{unquote(old)}"))
                lines = [
                    f"aliases: [{', '.join(old)}]  # in /{new}" for new, old in aliases.items()
                ]
                return Snippet("each page's front matter", "yaml", lines)
            case Generator.PELICAN:
                lines = []
                for old, new in self._within_site():
                    source = page.source if (page := self.listed.get(new)) else None
                    lines += [
                        f"# {source.name if source else new}",
                        f"original_url: {unquote(old)}",
                    ]
                return Snippet("each page's metadata, for pelican-redirect", "text", lines)
        lines = []
        for old, url in self.wanted.items():
            tag = f'<meta http-equiv="refresh" content="0; url={html.escape(url)}">'
            lines += [f"<!-- {html.escape(_file(old))} -->", tag]
        return Snippet("a new file at each old path", "html", lines)

    def _literal(self, url: str) -> str:
        """A path from the host's root, in which nothing reads as a wildcard."""
        if not url.startswith(self.site):
            return url
        path = url.removeprefix(urls.origin(url))
        return WILDCARD.sub(lambda found: found[0].replace("*", "%2A").replace(":", "%3A"), path)

    def _within_site(self) -> Iterator[tuple[str, str]]:
        for old, url in self.wanted.items():
            if (new := urls.below(self.site, url)) is not None:
                yield old, new

    def _relative(self, old: str, url: str) -> str:
        if (new := urls.below(self.site, url)) is None:
            return url
        folder, _, name = f"/{new}".rpartition("/")
        steps = posixpath.relpath(folder or "/", f"/{old}".rpartition("/")[0] or "/")
        return f"{steps}/{name}"

    def _markdown_files(self) -> Iterator[tuple[str, str]]:
        """A target whose source is not known is given as a URL, which the plugin takes too."""
        docs = next(filter(None, map(_docs_folder, self.listed.values())), None)
        for old, url in self.wanted.items():
            page = self.listed.get(url.removeprefix(self.site))
            if page and page.source and docs and page.source.is_relative_to(docs):
                yield f"{_document(old)}.md", page.source.relative_to(docs).as_posix()
            else:
                yield f"{_document(old)}.md", url


def _file(path: str) -> str:
    name = unquote(path)
    return f"{name}index.html" if name.endswith("/") or not name else name


def _document(path: str) -> str:
    """The name, without a suffix, of the source file from which a generator would make a path."""
    name = unquote(path)
    return name.rstrip("/").removesuffix(".html") or "index"


def _docs_folder(page: Page) -> Path | None:
    """The folder of sources, if this page's source is named as its file is."""
    for pattern in _SOURCE_NAMES if page.source else ():
        name = pattern.format(urls.identity(urls.encode_file(page.file))).lstrip("/")
        if (source := Path(page.source or "").as_posix()).endswith(f"/{name}"):
            return Path(source.removesuffix(name))
    return None
