"""When each source file was last changed, according to the history of a full clone."""

import contextlib
import functools
import os
import subprocess
import threading
import unicodedata
from collections.abc import Collection, Generator, Iterable, Iterator
from pathlib import Path

from sitebeacon import limits

# A partial clone would fetch what it lacks, and a git hook's variables name another repository.
_GIT = ("git", "-c", "protocol.allow=never", "--no-optional-locks", "--literal-pathspecs")
_FOREIGN_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
# Only exact renames are looked for, which needs no file's content. With -c, a merge shows what it
# changed itself. A path filter would hide a move from another folder.
_CHANGES = ("--raw", "--no-abbrev", "--root", "-c", "-M100%")
_LOG = ("log", "-z", "--format=%at", "--date-order", "--no-show-signature", *_CHANGES)


def last_changes(sources: Collection[Path]) -> dict[Path, int]:
    """A file is left out if it has uncommitted changes, or if git cannot tell."""
    repository_of = functools.cache(_repository_of)
    is_shallow = functools.cache(_is_shallow)
    repositories: dict[str, dict[str, list[Path]]] = {}
    for source in sources:
        if (root := repository_of(os.path.dirname(source))) and not is_shallow(root):
            name = os.path.relpath(os.path.realpath(source), root).replace(os.sep, "/")
            if not name.startswith("../"):
                repositories.setdefault(root, {}).setdefault(_composed(name), []).append(source)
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
    committed = set(names).intersection(_git(root, "ls-tree", "-rz", "--name-only", "HEAD"))
    if committed:
        committed -= set(_git(root, "diff", "-z", "--name-only", "--no-renames", "HEAD", "--"))
    if not committed:
        return {}
    with contextlib.closing(_git(root, *_LOG, "HEAD", "--")) as log:
        return read_log(log, committed)


def _repository_of(folder: str) -> str | None:
    path = Path(os.path.realpath(folder))
    return next((str(p) for p in (path, *path.parents) if os.path.exists(p / ".git")), None)


def _is_shallow(root: str) -> bool:
    """The oldest commit of a shallow clone seems to have written every file."""
    return "".join(_git(root, "rev-parse", "--is-shallow-repository")).strip() != "false"


def _composed(name: str) -> str:
    """macOS may spell an accent in a file's name otherwise than git does."""
    return unicodedata.normalize("NFC", name)


def _git(root: str, *arguments: str) -> Generator[str, None, None]:
    """The NUL-separated fields of a command's output. There are none if git is missing or fails."""
    environment = {k: v for k, v in os.environ.items() if k not in _FOREIGN_VARIABLES}
    try:
        git = subprocess.Popen(
            [*_GIT, *arguments],
            cwd=root,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        )
    except OSError:
        return
    timer = threading.Timer(limits.GIT_SECONDS, git.kill)
    timer.start()
    with git:
        try:
            rest = b""
            while git.stdout and (piece := git.stdout.read(1 << 16)):
                *fields, rest = (rest + piece).split(b"\0")
                yield from (_composed(os.fsdecode(field)) for field in fields)
            if rest and git.wait() == 0:
                yield os.fsdecode(rest)
        finally:
            timer.cancel()
            git.kill()
