"""Settings as flags."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from sitebeacon.settings.config import DEFAULT_CONFIG
from sitebeacon.settings.schema import FIELDS

Command = TypeVar("Command", bound=Callable[..., None])


def settings_options(*names: str) -> Callable[[Command], Command]:
    """A flag for each of the named settings, `--config` and `--json`."""
    options = [
        *map(_option, names),
        click.option(
            "--config",
            type=click.Path(path_type=Path),
            help=f"A TOML file of settings in place of {DEFAULT_CONFIG}; or the site's mkdocs.yml "
            "or zensical.toml.",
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
    if field.type in (bool, bool | None):
        return click.option(f"--{flag}/--no-{flag}", default=None, help=summary)
    if isinstance(field.default, tuple):
        return click.option(f"--{flag}", multiple=True, help=f"{summary} Repeatable.")
    return click.option(f"--{flag}", help=summary)
