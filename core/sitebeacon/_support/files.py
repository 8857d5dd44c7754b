"""Reading text however it was saved, and writing files whole or not at all."""

import codecs
import contextlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

from sitebeacon.errors import SitebeaconError

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED_CHARSET = re.compile(rb"<meta[^>]+charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_READ_AS_WINDOWS_1252 = ("iso8859-1", "ascii", "utf-16")  # as browsers do


def decode(data: bytes) -> str:
    """The text of a file: by its byte order mark, else UTF-8, else as it declares or Windows."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if data[:4].count(0) == 2:
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        pass
    if declared := _DECLARED_CHARSET.search(data, 0, 4096):
        with contextlib.suppress(LookupError, ValueError):
            encoding = codecs.lookup(declared[1].decode()).name
            # A page that is UTF-8 but for a stray byte still has other valid sequences.
            mislabelled = encoding == "utf-8" and data.decode("utf-8", "ignore").isascii()
            if encoding not in _READ_AS_WINDOWS_1252 and not mislabelled:
                return data.decode(encoding, "replace")
    return data.decode("cp1252", "replace")


def write(path: Path, content: bytes | Iterable[bytes]) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
            stream.writelines([content] if isinstance(content, bytes) else content)
        draft.replace(path)
    except OSError as error:
        raise SitebeaconError(
            f"Cannot write {path}: {error.strerror}. Free some space or allow writing there, "
            "then run again."
        ) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
