"""Merging the places where settings come from, and validating them once."""

import dataclasses
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from sitebeacon import urls
from sitebeacon.errors import SettingsError
from sitebeacon.log import Log
from sitebeacon.settings.parsers import suggestion
from sitebeacon.settings.schema import FIELDS, Settings

_PREFIX = "SITEBEACON_"
_SCALARS = {name for name, field in FIELDS.items() if not isinstance(field.default, tuple)}


def variable_of(name: str) -> str:
    return _PREFIX + name.upper()


def load_settings(
    configured: object, config_dir: Path, flags: Mapping[str, object] | None = None
) -> Settings:
    """Flags override the environment, which overrides the config file."""
    if not isinstance(configured, Mapping):
        raise SettingsError("The settings must be a mapping of names to values, such as {}.")
    for name in configured:
        if name not in FIELDS:
            hint = suggestion(str(name), list(FIELDS)) or f" The settings: {', '.join(FIELDS)}."
            raise SettingsError(f"There is no setting {name!r}.{hint}")
    _refuse_stray_variables(configured)

    given = {
        name: (label, value)
        for name, label, value in _sources(configured, flags or {})
        if value is not None and value != () and str(value).strip()
    }
    key = _parse("key", *given["key"]) if "key" in given else None
    with Log(key, print).owner_errors():  # A wrong value may have the key in it.
        settings = Settings(**{name: _parse(name, *source) for name, source in given.items()})

    def anchored(name: str, path: Path) -> Path:
        typed_in_shell = (flags or {}).get(name) is not None
        return (path if typed_in_shell else config_dir / path).absolute()

    previous = settings.previous
    return dataclasses.replace(
        settings,
        config_dir=config_dir,
        state_dir=anchored("state_dir", settings.state_dir),
        previous=anchored("previous", previous) if isinstance(previous, Path) else previous,
    )


def _refuse_stray_variables(configured: Mapping[str, object]) -> None:
    """Refuse a variable that resembles ours, or a misspelt SITEBEACON_SUBMIT=never would send."""
    for variable, value in os.environ.items():
        name = variable.removeprefix(_PREFIX).lower()
        if not (variable.startswith(_PREFIX) and value) or name in _SCALARS:
            continue
        import difflib

        for meant in difflib.get_close_matches(name, FIELDS, n=1, cutoff=0.8):
            if value in str(configured.get(meant, "")):  # The config file reads this variable.
                continue
            if meant in _SCALARS:
                remedy = f"Did you mean {variable_of(meant)}?"
            else:
                remedy = f"Put {meant!r}, which is a list, in the config file."
            raise SettingsError(f"The variable {variable} would have no effect. {remedy}")


def _sources(
    configured: Mapping[str, object], flags: Mapping[str, object]
) -> Iterator[tuple[str, str, object]]:
    """Yield each setting's name, its source's label and its value. Later ones override earlier."""
    yield "key", "INDEXNOW_KEY", os.environ.get("INDEXNOW_KEY")
    for name in FIELDS:
        yield name, f"The setting {name!r}", configured.get(name)
        if name in _SCALARS:
            variable = variable_of(name)
            yield name, variable, os.environ.get(variable)
        yield name, f"--{name.replace('_', '-')}", flags.get(name)


def _parse(name: str, label: str, value: object) -> Any:
    metadata = FIELDS[name].metadata
    try:
        return metadata["parse"](value)
    except ValueError as error:
        shown = (
            "is not valid" if metadata["secret"] or name == "redirects" else f"cannot be {value!r}"
        )
        remedy = str(error) if str(error).endswith("?") else f"{str(error).rstrip('.')}."
        raise SettingsError(f"{label} {shown}: {remedy}") from None


def parse_site_url(value: object, label: str) -> str:
    example = "the address where the site is published, such as https://example.org/docs/"
    if not value:
        raise SettingsError(f"{label} is not set. Set it to {example}")
    try:
        return urls.site_url(str(value))
    except ValueError as error:
        raise SettingsError(f"{label} cannot be {value!r}: {error}. Use {example}") from None
