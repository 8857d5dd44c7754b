"""Reading the metadata at the top of a Markdown file, as MkDocs does."""

import re
from collections.abc import Mapping

_OPENING = re.compile(r"---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_PLAIN_FIELD = re.compile(r" {0,3}([\w-]+):(.*)\n((?:(?: {4}|\t).+\n)*+)", re.ASCII)


def split(text: str) -> tuple[Mapping[str, object], str]:
    """Split a file into its metadata and the rest. A ValueError says what is wrong with it."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if (opening := _OPENING.match(text)) and (closing := _CLOSING.search(text, opening.end())):
        # The empty first line stands for the dashes, so that an error gives the file's own line.
        return from_yaml("\n" + text[opening.end() : closing.start()]), text[closing.end() :]
    fields: dict[str, object] = {}
    end = 0
    while field := _PLAIN_FIELD.match(text, end):  # MultiMarkdown's style has no dashes.
        fields[field[1].lower()] = " ".join((field[2] + field[3]).split())
        end = field.end()
    return fields, text[end:]


def from_yaml(text: str) -> Mapping[str, object]:
    from sitebeacon.settings import yaml_reader

    try:
        metadata = yaml_reader.load(text)
    except yaml_reader.InvalidYaml as error:
        raise ValueError(f"line {error.line} is not valid YAML: {error}") from None
    return metadata if isinstance(metadata, dict) else {}
