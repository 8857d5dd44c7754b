"""Reading a TOML or YAML config file, with errors that name the file and the line."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from sitebeacon._support import files
from sitebeacon.errors import SettingsError

YAML_SUFFIXES = (".yml", ".yaml")
# tomllib takes quadratic time and memory in the number of a key's parts.
_DEEP_KEY = re.compile(
    r"""^[ \t\[]*+(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){100}""", re.MULTILINE
)
_TOML_REMEDIES = (
    (("Invalid value",), "Text needs quotes"),
    (("Unescaped", "Invalid hex"), "Write each backslash twice"),
    (("Cannot declare", "Cannot overwrite"), "Merge the two"),
)


class Document(NamedTuple):
    file: Path
    text: str
    values: dict[Any, Any]

    @classmethod
    def read(cls, file: Path) -> "Document":
        try:
            return cls.parse(file, file.read_bytes())
        except OSError as error:
            raise SettingsError(
                f"Cannot read the config file {file}: {error.strerror}. Check its name and "
                "permissions."
            ) from None

    @classmethod
    def parse(cls, file: Path, data: bytes) -> "Document":
        text = "\n".join(files.decode(data).splitlines()) + "\n"
        parse = _yaml if file.suffix.lower() in YAML_SUFFIXES else _toml
        return cls(file, text, parse(file, text))

    def line_of(self, name: str, *, below: str = "") -> int | None:
        """Find the first line that sets `name`, from the first line that mentions `below` on."""
        key = re.compile(rf"""(?<![\w-]){re.escape(name)}["']? ?[:=]""")
        is_below = False
        for number, line in enumerate(self.text.splitlines(), 1):
            if not line.lstrip().startswith("#"):
                is_below = is_below or below in line
                if is_below and key.search(line):
                    return number
        return None

    def sitebeacon_table(self) -> object:
        """Give the `[tool.sitebeacon]` or `[sitebeacon]` table, if there is one."""
        tools = self.values.get("tool")
        return (tools if isinstance(tools, dict) else self.values).get("sitebeacon")


def _toml(file: Path, text: str) -> dict[str, Any]:
    import tomllib

    if deep := _DEEP_KEY.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise SettingsError(f"{file}, line {line} has a key of over 100 parts. Shorten it.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        problem = str(error).replace("at end of document", f"at line {len(text.splitlines())}")
        remedies = (remedy for start, remedy in _TOML_REMEDIES if problem.startswith(start))
        remedy = next(remedies, "Correct that line")
        raise SettingsError(f"{file} is not valid TOML: {problem}. {remedy}.") from None


def _yaml(file: Path, text: str) -> dict[Any, Any]:
    from sitebeacon.settings import yaml_reader

    try:
        values = yaml_reader.load(text)
    except yaml_reader.InvalidYaml as error:
        raise SettingsError(
            f"{file}, line {error.line} is not valid YAML: {error}. Check the indentation, "
            "quotes and brackets there."
        ) from None
    if not isinstance(values, dict | None):
        raise SettingsError(
            f"{file}, line 1 does not begin a config. Write one setting on each line, such as "
            "`site_url: https://example.org/`."
        )
    return values or {}
