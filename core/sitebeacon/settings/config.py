"""The config files of a command: sitebeacon.toml, and below it the generator's own."""

import contextlib
import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sitebeacon.errors import SettingsError
from sitebeacon.settings import parsers
from sitebeacon.settings.documents import Document
from sitebeacon.settings.generator_config import FILE_NAMES, GeneratorConfig
from sitebeacon.settings.loading import load_settings
from sitebeacon.settings.schema import FIELDS, Settings

DEFAULT_CONFIG = Path("sitebeacon.toml")
NO_CONFIG = f"There is no {' or '.join(FILE_NAMES[:2])} here."
_OUTSIDE_THE_SCHEMA = {"site_url"}


@dataclasses.dataclass(frozen=True)
class Config:
    values: Mapping[str, object] = dataclasses.field(default_factory=dict)
    folder: Path = Path()
    """The folder that a relative path in `values` starts from."""
    generator: GeneratorConfig | None = None
    document: Document | None = None
    """The file that `values` come from."""

    @classmethod
    def read(cls, file: Path | None) -> "Config":
        """`file` is the one that `--config` names, which may be either kind."""
        named = Document.read(file) if file else None
        if named and not GeneratorConfig.recognises(named):
            return cls(_own_settings(named), named.file.parent, document=named)
        generator = GeneratorConfig.of(named) if named else None
        if DEFAULT_CONFIG.is_file():
            own = Document.read(DEFAULT_CONFIG)
            return cls(_own_settings(own), Path(), generator, own)
        return cls({}, file.parent if file else Path(), generator)

    def for_site(self, output: Path | None, site: str | None) -> "Config":
        """Add the generator's config that lies here or beside `output`, if it is this site's."""
        if self.generator:
            return self
        for folder in dict.fromkeys([Path(), output.parent if output else Path()]):
            if (found := GeneratorConfig.in_folder(folder)) and found.describes(output, site):
                return dataclasses.replace(self, generator=found)
        return self

    def value(self, name: str) -> object:
        inherited = self.generator.settings if self.generator else {}
        return self.values.get(name, inherited.get(name))

    def settings(
        self, flags: Mapping[str, object], recorded: Mapping[str, object] | None = None
    ) -> Settings:
        """`recorded` is what a build used. It outranks the generator's config, whose `!ENV`
        may have another value by now.
        """
        return dataclasses.replace(self._merged(flags, recorded), **self._place())

    def _place(self) -> dict[str, Any]:
        """Say where `redirects` is, or should be: only one file's value of a setting counts."""
        generator, document = self.generator, self.document
        is_generators = generator and "redirects" in generator.settings
        if generator and "redirects" not in self.values and (is_generators or not document):
            document = generator.documents[0]
        if document is None:
            return {"config_file": str(DEFAULT_CONFIG)}
        is_nested = document is not self.document or document.sitebeacon_table() is not None
        table = "tool.sitebeacon." if "tool" in document.values else "sitebeacon." * is_nested
        return {"config_file": str(document.file), "config_table": table}

    def _merged(
        self, flags: Mapping[str, object], recorded: Mapping[str, object] | None
    ) -> Settings:
        known = {n: v for n, v in (recorded or {}).items() if n in FIELDS and v is not None}
        own = known | _in_schema(self.values)
        settings = load_settings(own, self.folder, flags)
        if not self.generator:
            return settings
        inherited = _anchored(_in_schema(self.generator.settings), self.generator.file.parent)
        try:
            return load_settings(inherited | own, self.folder, flags)
        except SettingsError as error:
            name = next((word for word in str(error).split("'") if word in inherited), "sitebeacon")
            where = self.generator.where(name, below="sitebeacon") or self.generator.file
            raise SettingsError(f"{where}: {error}") from None


def _own_settings(document: Document) -> dict[str, object]:
    table = document.sitebeacon_table()
    table = document.values if table is None else table
    if not isinstance(table, dict) or "tool" in table:
        raise SettingsError(
            f"{document.file} has no [tool.sitebeacon] table. Put the settings in one."
        )
    return {name.replace("-", "_"): value for name, value in table.items()}


def _in_schema(values: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in values.items() if name not in _OUTSIDE_THE_SCHEMA}


def _anchored(settings: dict[str, object], folder: Path) -> dict[str, object]:
    """A path in the generator's config starts from that file, wherever sitebeacon.toml lies."""
    for name, parse in (("state_dir", parsers.path), ("previous", parsers.previous)):
        with contextlib.suppress(ValueError):  # `load_settings` reports it.
            if settings.get(name) and isinstance(path := parse(settings[name]), Path):
                settings[name] = (folder / path).absolute()
    return settings
