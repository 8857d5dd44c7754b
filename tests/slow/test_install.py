"""A wheel and a git URL each install, with their dependencies alone, and run."""

import subprocess
import sys

import pytest

from tests.support.projects import REPOSITORY, Folder


@pytest.mark.parametrize("source", ["wheel", "git URL"])
def test_pip_installs_a_command_that_works(tmp_path, make, source):
    """The git URL gives the last commit. pip asks the configured index for the dependencies."""
    requirement = f"git+{REPOSITORY.as_uri()}"
    if source == "wheel":
        build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, REPOSITORY]
        subprocess.run(build, check=True)
        (requirement,) = tmp_path.glob("*.whl")
    python = tmp_path / "venv" / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", requirement], check=True)

    folder = make(Folder, python=python).pages("index", "a", "b")
    folder.starts_cold = True
    assert folder.establish() == {"", "a.html", "b.html"}
    script = [python.with_name("sitebeacon"), "status", "site"]
    status = subprocess.check_output(script, cwd=folder.root, env=folder.environment(), text=True)
    assert folder.url in status
