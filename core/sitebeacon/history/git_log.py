"""When each source file was last changed, according to the history of a full clone."""

import contextlib
import functools
import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from sitebeacon._support import git

# Only exact renames are looked for, which needs no file's content. With -c, a merge shows what it
# changed itself. A path filter would hide a move from another folder.
_CHANGES = ("--raw", "--no-abbrev", "--root", "-c", "-M100%")
_LOG = ("log", "-z", "--format=%at", "--date-order", "--no-show-signature", *_CHANGES)


def last_changes(sources: Collection[Path]) -> dict[Path, int]:
    """A file is left out if it has uncommitted changes, or if git cannot tell."""
    repository_of = functools.cache(git.repository_of)
    is_shallow = functools.cache(_is_shallow)
    repositories: dict[str, dict[str, list[Path]]] = {}
    for source in sources:
        if (root := repository_of(os.path.dirname(source))) and not is_shallow(root):
            name = os.path.relpath(os.path.realpath(source), root).replace(os.sep, "/")
            if not name.startswith("../"):
                repositories.setdefault(root, {}).setdefault(git.composed(name), []).append(source)
    return {
        source: time
        for root, by_name in repositories.items()
        for name, time in _last_changes_in(root, by_name).items()
        for source in by_name[name]
    }


def read_log(fields: Iterator[str], names: Iterable[str]) -> dict[str, int]:
    """Find when the content of each file last changed, and read no further than that takes.

    `fields` is the output of `git log --raw -z`, where each commit's header is its time.
    """
    wanted = {name: name for name in names}  # A file's present name, by its name at that time.
    found: dict[str, int] = {}
    time = None
    for header in filter(None, map(str.strip, fields)):
        if not header.startswith(":"):
            time = int(header) if header.isdecimal() and len(header) < 12 else None
            continue
        *details, status = header.split()
        name = old_name = next(fields, "")
        if status.startswith("R") and not header.startswith("::"):
            name = next(fields, "")
        if name not in wanted or status.startswith("D"):
            continue
        present = wanted.pop(name)
        blobs = details[len(details) // 2 :]
        if len(set(blobs)) == 1:  # Only its name or its mode changed.
            wanted.setdefault(old_name, present)
        elif time is not None:
            found[present] = time
        if not wanted:
            break
    return found


def _last_changes_in(root: str, names: Collection[str]) -> dict[str, int]:
    # A file that is in no commit would make every build read the whole log.
    committed = set(names).intersection(git.fields(root, "ls-tree", "-rz", "--name-only", "HEAD"))
    if committed:
        committed -= set(
            git.fields(root, "diff", "-z", "--name-only", "--no-renames", "HEAD", "--")
        )
    if not committed:
        return {}
    with contextlib.closing(git.fields(root, *_LOG, "HEAD", "--")) as log:
        return read_log(log, committed)


def _is_shallow(root: str) -> bool:
    """The oldest commit of a shallow clone seems to have written every file."""
    return "".join(git.fields(root, "rev-parse", "--is-shallow-repository")).strip() != "false"
