"""What mkdocs.yml or zensical.toml says about a site. Nothing in the file is run."""

import dataclasses
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from sitebeacon import urls
from sitebeacon._support import values
from sitebeacon.errors import SettingsError
from sitebeacon.settings.documents import YAML_SUFFIXES, Document
from sitebeacon.settings.loading import parse_site_url

FILE_NAMES = ("zensical.toml", "mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")
"""Zensical looks for its three in this order."""


@dataclasses.dataclass(frozen=True)
class GeneratorConfig:
    documents: list[Document]
    """The file itself comes first, and then each one that it inherits from."""
    values: Mapping[str, Any]

    @classmethod
    def of(cls, document: Document) -> "GeneratorConfig":
        if document.file.suffix.lower() not in YAML_SUFFIXES:
            project = document.values.get("project")
            return cls([document], project if isinstance(project, dict) else document.values)
        documents, merged = [document], document.values
        while "INHERIT" in documents[-1].values:
            documents.append(_parent_of(documents))
            merged = _merged(documents[-1].values, merged)
        return cls(documents, merged)

    @classmethod
    def in_folder(cls, folder: Path) -> "GeneratorConfig | None":
        file = next(filter(Path.is_file, (folder / name for name in FILE_NAMES)), None)
        return cls.of(Document.read(file)) if file else None

    @staticmethod
    def recognises(document: Document) -> bool:
        file, project = document.file, document.values.get("project")
        is_zensical = isinstance(project, dict) and "site_name" in project
        return is_zensical or file.name in FILE_NAMES or file.suffix.lower() in YAML_SUFFIXES

    @property
    def file(self) -> Path:
        return self.documents[0].file

    @property
    def output(self) -> Path:
        return self._folder("site_dir", "site")

    @property
    def docs(self) -> Path:
        return self._folder("docs_dir", "docs")

    @property
    def site_url(self) -> str:
        if where := self.where("site_url"):
            return parse_site_url(self.values.get("site_url"), f"site_url in {where}")
        is_toml = self.file.suffix.lower() not in YAML_SUFFIXES
        line = '`site_url = "{}"` under [project]' if is_toml else "`site_url: {}`"
        raise SettingsError(
            f"{self.file} has no site_url. Add the line {line.format('https://example.org/')}, "
            "with the address where the site is published, or pass --site-url."
        )

    @property
    def settings(self) -> dict[str, object]:
        """Gather the plugin's settings, except for `enabled`, which is MkDocs' own switch."""
        found: dict[str, object] = {}
        for options in (*self._options_of("sitebeacon"), self.documents[0].sitebeacon_table()):
            if not isinstance(options, dict | None):
                raise SettingsError(
                    f"{self.where('sitebeacon') or self.file}: the settings of sitebeacon must be "
                    "names with values. Indent each one below it, with no dash in front."
                )
            found |= {str(name).replace("-", "_"): value for name, value in (options or {}).items()}
        found.pop("enabled", None)
        return found

    def plugins(self, name: str) -> list[Mapping[str, Any]]:
        """List the options of each enabled instance of another plugin."""
        given = (options if isinstance(options, dict) else {} for options in self._options_of(name))
        return [options for options in given if not _is_off(options.get("enabled"))]

    def describes(self, output: Path | None, site: str | None) -> bool:
        """Whether this is the config of a built folder, or else of the site at a URL."""
        if output is None:
            return site is None or self._covers(site)
        if os.path.realpath(output) == os.path.realpath(self.output):
            return True
        # The folder may have been moved or renamed, so its pages decide. Any site has a home page.
        sources = (file.relative_to(self.docs).with_suffix("") for file in self.docs.rglob("*.md"))
        pages = [page.parent if page.name in ("index", "README") else page for page in sources]
        built = [
            any(os.path.isfile(f"{output / page}{ending}") for ending in (".html", "/index.html"))
            for page in pages
            if page.name
        ]
        if site and self._covers(site):
            return any(built) or not built
        return 2 * sum(built) > len(built)

    def names_url(self, site: str) -> bool:
        return self._covers(site) and self.site_url == site

    def _covers(self, site: str) -> bool:
        """A version of the site lies below the URL that the file names."""
        try:
            return urls.below(self.site_url, site) is not None
        except SettingsError:
            return False

    def where(self, name: str, *, below: str = "") -> str | None:
        """Name the file and the line that set `name`, for a message."""
        for document in self.documents:
            if line := document.line_of(name, below=below):
                return f"{document.file}, line {line}"
        return str(self.file) if name in self.values else None

    def _folder(self, name: str, default: str) -> Path:
        folder = self.values.get(name) or default
        if not _is_path(folder):
            raise SettingsError(
                f"{name} in {self.where(name)} cannot be {folder!r}. Name a folder, in quotes."
            )
        return self.file.parent / str(folder)

    def _options_of(self, wanted: str) -> Iterator[object]:
        return (options for name, options in _plugins(self.values) if name == wanted)


def _plugins(holder: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    """Yield each plugin's name and options, from a list, a mapping or one of Material's groups."""
    listed = holder.get("plugins")
    for item in listed if isinstance(listed, list) else [listed]:
        for key, options in item.items() if isinstance(item, dict) else [(item, None)]:
            name = str(key).removeprefix("material/")
            if name == "group" and isinstance(options, dict):
                yield from _plugins(options)
            else:
                yield name, options


def _is_off(switch: object) -> bool:
    try:
        return not values.yes_no(switch)
    except ValueError:
        return False


def _is_path(value: object) -> bool:
    return isinstance(value, str) and value.isprintable()


def _parent_of(documents: list[Document]) -> Document:
    child = documents[-1]
    name = child.values["INHERIT"]
    label = f"INHERIT in {child.file}, line {child.line_of('INHERIT') or 1}"
    file = Path(os.path.normpath(child.file.parent / str(name)))
    if not (_is_path(name) and os.path.isfile(file)):
        raise SettingsError(f"{label} names {name!r}, which is not a file. Correct the path.")
    if any(file.samefile(document.file) for document in documents):
        raise SettingsError(f"{label} leads back to {file}. Remove that line.")
    return Document.read(file)


def _merged(parent: Mapping[Any, Any], child: Mapping[Any, Any]) -> dict[Any, Any]:
    """Mappings are merged. A list replaces the parent's, like any other value."""
    both = {
        name: _merged(parent[name], value)
        for name, value in child.items()
        if isinstance(value, dict) and isinstance(parent.get(name), dict)
    }
    return {**parent, **child, **both}
