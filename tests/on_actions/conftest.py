"""Running workflows under act, which needs neither Docker nor GitHub.

act copies the project in place of actions/checkout. STAND_INS has the other steps that need
GitHub. pip reads wheels that are made from the packages installed here.
"""

import json
import os
import shutil
import site
import subprocess
import sys
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support.projects import KEY, REPOSITORY, Run

STAND_INS = {
    "actions/setup-python@v7": (
        {"python-version": "", "update-environment": "true"},
        """
        echo "python-path=$JOB_PYTHON/python" >> "$GITHUB_OUTPUT"
        if [ "${{ inputs.update-environment }}" = true ]; then
          echo "$JOB_PYTHON:$JOB_SCRIPTS" >> "$GITHUB_PATH"
        fi
        """,
    ),
    "actions/upload-pages-artifact@v5": (
        {"path": ""},
        'tar -C "${{ inputs.path }}" --exclude=".[^/]*" -cf "$RUNNER_TEMP/artifact.tar" .',
    ),
    "actions/cache/restore@v5": (
        {"path": "", "key": "", "restore-keys": ""},
        """
        newest=$(ls -t "$CACHE/${{ inputs.restore-keys }}"* 2>/dev/null | head -1) || true
        [ -z "$newest" ] || tar -xf "$newest"
        """,
    ),
    "actions/cache/save@v5": (
        {"path": "", "key": ""},
        """
        shopt -s globstar
        mkdir -p "$CACHE"
        tar -cf "$CACHE/${{ inputs.key }}" ${{ inputs.path }}
        """,
    ),
    "actions/deploy-pages@v5": ({}, 'tar -C "$LIVE" -xf "$RUNNER_TEMP/artifact.tar"'),
}
OFFLINE = (
    "-P ubuntu-latest=-self-hosted --no-cache-server --container-daemon-socket - "
    "--action-offline-mode --artifact-server-addr 127.0.0.1 --cache-server-addr 127.0.0.1"
)


def repository_of(action):
    path, _, version = action.partition("@")
    return f"{'/'.join(path.split('/')[:2])}@{version}"


def make_wheel(name, folder, done):
    package = metadata.distribution(name)
    record = next(file for file in package.files if file.name == "RECORD")
    if (stem := record.parent.stem) in done:
        return
    done.add(stem)
    if name != "sitebeacon":  # The action must install that one from its own checkout.
        with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
            for file in package.files:
                if file.parts[0] != ".." and file.suffix != ".pyc":
                    wheel.writestr(str(file), file.read_binary())
    for needed in map(Requirement, package.requires or ()):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            make_wheel(needed.name, folder, done)


@pytest.fixture(scope="session")
def github(require, tmp_path_factory):
    """act's options and the job's variables, which are the same for every run."""
    require(shutil.which("act"), "act")
    routes = Path("/proc/net/route")
    is_cut_off = routes.exists() and len(routes.read_bytes().splitlines()) <= 1
    require(is_cut_off, "a network with loopback alone, which `make test-actions` provides")
    root = tmp_path_factory.mktemp("github")

    for name, (inputs, script) in STAND_INS.items():
        action = {
            "inputs": {key: {"default": value} for key, value in inputs.items()},
            "outputs": {"python-path": {"value": "${{ steps.it.outputs.python-path }}"}},
            "runs": {"using": "composite", "steps": [{"id": "it", "shell": "bash", "run": script}]},
        }
        path = name.partition("@")[0].split("/")[2:]  # One repository may hold several actions.
        (folder := root.joinpath(repository_of(name), *path)).mkdir(parents=True)
        (folder / "action.yml").write_text(json.dumps(action), encoding="utf-8")
    ours = "OWNER/sitebeacon@v2.0.0"
    for folder in ("core", "plugins"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(REPOSITORY / folder, root / ours / folder, ignore=ignore)
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(REPOSITORY / file, root / ours)

    (root / "wheels").mkdir()
    done = set()
    for name in ("sitebeacon", "hatchling"):
        make_wheel(name, root / "wheels", done)

    # The job's Python has a pip of its own, and sees the packages that the tests run on.
    venv.create(root / "python", symlinks=True, with_pip=True)
    (packages,) = (root / "python").glob("lib/*/site-packages")
    line = f"import site; site.addsitedir({site.getsitepackages()[0]!r})"
    (packages / "tests.pth").write_text(line, encoding="utf-8")

    repositories = {ours, *map(repository_of, STAND_INS)}
    options = [f"--local-repository={name}={root / name}" for name in repositories]
    return [*OFFLINE.split(), *options], {
        "JOB_PYTHON": root / "python" / "bin",
        "JOB_SCRIPTS": Path(sys.executable).parent,
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": root / "wheels",
    }


@pytest.fixture
def act(github, tmp_path):
    """Runs a project's workflow on main, in a job with no Python set-up."""
    options, variables = github

    def run(project, event="push", payload=None):
        if not (project.root / ".git").exists():
            project.git("init", "-q", "-b", "main")
            project.git("commit", "-q", "--allow-empty", "-m", "Start")
        project.host.root.mkdir(exist_ok=True)
        event_file = tmp_path / "event.json"
        event_file.write_text(json.dumps(payload or {"ref": "refs/heads/main"}), encoding="utf-8")
        secret = f"INDEXNOW_KEY={KEY}"
        environment = project.environment(
            **variables,
            ACT_DISABLE_VERSION_CHECK=1,
            CACHE=tmp_path / "cache",
            HOME=tmp_path,
            INDEXNOW_KEY=None,
            LIVE=project.host.root,
            PATH=os.defpath,
        )
        done = subprocess.run(
            [shutil.which("act"), event, *options, "--eventpath", event_file, "--secret", secret],
            cwd=project.root,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
            check=False,
        )
        result = Run(done.returncode, done.stdout, done.stderr)
        assert result.status == 0, result.log
        assert "Traceback" not in result.log, result.log
        return result

    return run
