"""Telling whether sphinx-autobuild started this build."""

import importlib.util
import os
import subprocess
from pathlib import Path


def is_running() -> bool:
    """It runs Sphinx as a child process and sets no variable, so only its command line tells."""
    if not importlib.util.find_spec("sphinx_autobuild"):
        return False
    program = _parent_command()[:3]  # It may be run as `python -m sphinx_autobuild`.
    return any(Path(word).name in ("sphinx-autobuild", "sphinx_autobuild") for word in program)


def _parent_command() -> list[str]:
    """The result is empty on Windows, which has neither /proc nor ps."""
    parent = str(os.getppid())
    try:
        if Path("/proc/self").exists():
            return os.fsdecode(Path("/proc", parent, "cmdline").read_bytes()).split("\0")
        listing = subprocess.run(
            ["ps", "-o", "args=", "-p", parent], capture_output=True, check=False
        )
    except OSError:
        return []
    return os.fsdecode(listing.stdout).split()
