"""Running git, which is never let near the network. A failure gives no output."""

import os
import subprocess
import threading
import unicodedata
from collections.abc import Generator
from pathlib import Path

from sitebeacon import limits

# A partial clone would fetch what it lacks, and a git hook's variables name another repository.
_GIT = ("git", "-c", "protocol.allow=never", "--no-optional-locks", "--literal-pathspecs")
_FOREIGN_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def repository_of(folder: str) -> str | None:
    path = Path(os.path.realpath(folder))
    return next((str(p) for p in (path, *path.parents) if os.path.exists(p / ".git")), None)


def output(root: str, *arguments: str, given: bytes = b"") -> bytes | None:
    try:
        return subprocess.run(
            [*_GIT, *arguments],
            cwd=root,
            env=_environment(),
            input=given,
            capture_output=True,
            check=True,
            timeout=limits.GIT_SECONDS,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return None


def commit_of(root: str, revision: str) -> str | None:
    found = output(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    return found.decode().strip() if found else None


def fields(root: str, *arguments: str) -> Generator[str, None, None]:
    """Yield the NUL-separated fields of an output, of which the caller may need only the start."""
    try:
        git = subprocess.Popen(
            [*_GIT, *arguments],
            cwd=root,
            env=_environment(),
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
                *whole, rest = (rest + piece).split(b"\0")
                yield from (composed(os.fsdecode(field)) for field in whole)
            if rest and git.wait() == 0:
                yield os.fsdecode(rest)
        finally:
            timer.cancel()
            git.kill()


def composed(name: str) -> str:
    """macOS may spell an accent in a file's name otherwise than git does."""
    return unicodedata.normalize("NFC", name)


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _FOREIGN_VARIABLES}
