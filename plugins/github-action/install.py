"""Installs this checkout of sitebeacon into an environment of its own, once in each job."""

import hashlib
import os
import shutil
import subprocess
import sys
import uuid
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


def main() -> None:
    # One job may use two releases of the action, and each has its own checkout.
    name = f"sitebeacon-{hashlib.sha256(bytes(CHECKOUT)).hexdigest()[:12]}"
    home = Path(os.environ["RUNNER_TEMP"], name)
    scripts, suffix = (home / "Scripts", ".exe") if os.name == "nt" else (home / "bin", "")
    python, tools = scripts / f"python{suffix}", home / "tools"

    if not tools.exists():
        venv.create(home, clear=True, symlinks=os.name != "nt", with_pip=True)
        pip = [str(python), "-I", "-m", "pip", "--disable-pip-version-check", "--quiet"]
        if subprocess.run([*pip, "install", str(CHECKOUT)], check=False).returncode:
            sys.exit("sitebeacon: error: pip could not install sitebeacon. See its message above.")
        # This folder goes on the PATH, where `scripts` would also offer its own python and pip.
        tools.mkdir()
        shutil.copy(scripts / f"sitebeacon{suffix}", tools)

    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as outputs:
        outputs.write(f"python={python}\ntools={tools}\nunique={uuid.uuid4().hex}\n")


if __name__ == "__main__":
    main()
