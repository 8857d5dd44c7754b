"""Settings as flags and as a TOML file."""

import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from sitebeacon._support import files
from sitebeacon.errors import SettingsError
from sitebeacon.settings import Settings, load_settings
from sitebeacon.settings.schema import FIELDS

Command = TypeVar("Command", bound=Callable[..., None])
DEFAULT_CONFIG = Path("sitebeacon.toml")
FOLDER_SETTINGS = ("site_url", "strip_html")
"""What a generator's own config would say, so only `build` has them."""


def settings_options(*names: str) -> Callable[[Command], Command]:
    """A flag for each of the named settings, `--config` and `--json`."""
    options = [
        *map(_option, names),
        click.option(
            "--config",
            type=click.Path(path_type=Path),
            help=f"A TOML file of settings. Default: {DEFAULT_CONFIG}, if it exists.",
        ),
        click.option("--json", "as_json", is_flag=True, help="Print the result as JSON."),
    ]

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _option(name: str) -> Callable[[Any], Any]:
    field, flag = FIELDS[name], name.replace("_", "-")
    summary = field.metadata["help"]
    if isinstance(field.default, bool):
        return click.option(f"--{flag}/--no-{flag}", default=None, help=summary)
    if isinstance(field.default, tuple):
        return click.option(f"--{flag}", multiple=True, help=f"{summary} Repeatable.")
    return click.option(f"--{flag}", help=summary)


class Config(NamedTuple):
    values: Mapping[str, object]
    folder: Path

    @classmethod
    def read(cls, file: Path | None) -> "Config":
        if file is None and not DEFAULT_CONFIG.is_file():
            return cls({}, Path())
        file = file or DEFAULT_CONFIG
        try:
            document = tomllib.loads("\n".join(files.decode(file.read_bytes()).splitlines()))
        except OSError as error:
            raise SettingsError(f"Cannot read the config file {file}: {error.strerror}.") from None
        except tomllib.TOMLDecodeError as error:
            raise SettingsError(f"{file} is not valid TOML: {error}. Text needs quotes.") from None
        tools = document.get("tool")
        table = (tools if isinstance(tools, dict) else document).get("sitebeacon", document)
        if not isinstance(table, dict) or "tool" in table:
            raise SettingsError(f"{file} has no [tool.sitebeacon] table. Put the settings in one.")
        return cls({name.replace("-", "_"): value for name, value in table.items()}, file.parent)

    def settings(
        self, flags: Mapping[str, object], recorded: Mapping[str, object] | None = None
    ) -> Settings:
        known = {name: value for name, value in (recorded or {}).items() if name in FIELDS}
        own = {name: value for name, value in self.values.items() if name not in FOLDER_SETTINGS}
        return load_settings(known | own, self.folder, flags)
