"""Reading text however it was saved, and writing files whole or not at all."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from sitebeacon.errors import SettingsError, SitebeaconError

# A browser takes a hint from the domain. This one favours Windows-1252 where bytes are ambiguous.
_WESTERN_SITE = "https://example.uk/"


def decode(data: bytes) -> str:
    """Read a file's text as a browser would: by its BOM, its declaration or its bytes."""
    from w3lib.encoding import html_to_unicode

    if data[-5:].lower() == b"<meta":  # w3lib 2.6 crashes on input that ends there.
        data += b"\n"
    return html_to_unicode(None, data, url=_WESTERN_SITE)[1]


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


def walk(folder: Path) -> Iterator[str]:
    """Yield every file that is not hidden. A symbolic link must lead to one in the folder."""
    root = folder.resolve()
    pending = [("", str(root))]
    while pending:
        prefix, directory = pending.pop()
        try:
            with os.scandir(directory) as listing:
                entries = list(listing)
        except OSError as error:
            # Going on would announce everything below it as removed.
            message = f"Cannot read {directory}: {error.strerror}. Check its permissions."
            raise SettingsError(message) from None
        for entry in entries:
            if entry.name.startswith("."):
                continue
            if entry.is_dir(follow_symlinks=False):
                pending.append((f"{prefix}{entry.name}/", entry.path))
            elif entry.is_file(follow_symlinks=False) or _links_to_file_in(root, entry.path):
                yield prefix + entry.name


def _links_to_file_in(root: Path, link: str) -> bool:
    target = Path(os.path.realpath(link))
    return target.is_relative_to(root) and target.is_file()


def pieces(stream: BinaryIO) -> Iterator[bytes]:
    """Read a file a megabyte at a time, since one line may be all of it."""
    return iter(lambda: stream.read(1 << 20), b"")
