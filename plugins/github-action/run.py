"""Runs one sitebeacon command, and turns its reports into the action's outputs."""

import json
import os
import shlex
import sys
import tempfile
import uuid
from collections import Counter
from pathlib import Path

from sitebeacon import cli
from sitebeacon.report.display import COPIES_VARIABLE
from sitebeacon.report.model import Outcome

COMMANDS = ("build", "submit", "publish")
_COUNTED_AS = {Outcome.SENT: "sent", Outcome.UNCONFIRMED: "sent", Outcome.UNDELIVERABLE: None}


def main() -> None:
    arguments = _arguments(os.environ.pop("ACTION_COMMAND"), os.environ.pop("ACTION_ARGS", ""))
    reports = Path(tempfile.mkdtemp(prefix="sitebeacon-reports-", dir=os.environ["RUNNER_TEMP"]))
    os.environ[COPIES_VARIABLE] = str(reports)
    # A published command may call sitebeacon. The job's own copy comes first, if it has one.
    os.environ["PATH"] += os.pathsep + os.environ.pop("ACTION_TOOLS")
    try:
        cli.main(arguments, prog_name="sitebeacon")
    finally:
        _write_outputs(sorted(reports.glob("*.json")))


def _arguments(command: str, text: str) -> list[str]:
    if command not in COMMANDS:
        problem = f"'command' cannot be {command!r}: expected build, submit or publish"
    else:
        try:
            return [command, *shlex.split(text)]
        except ValueError as error:
            problem = f"'args' cannot be split into words ({error}): quote it as for a shell"
    print(f"sitebeacon: error: The input {problem}.", file=sys.stderr)
    sys.exit(2)


def _write_outputs(reports: list[Path]) -> None:
    totals: Counter[str | None] = Counter()
    for file in reports:
        report = json.loads(file.read_bytes())
        # On another machine than the build's, only the listed URLs tell what changed.
        totals.update(report.get("counts") or [row["change"] for row in report["urls"]])
        totals.update(_COUNTED_AS.get(row["fate"], "pending") for row in report["urls"])
    end = uuid.uuid4().hex
    lines = [
        f"{name}={totals[name]}" for name in ("added", "changed", "removed", "sent", "pending")
    ]
    lines += [f"report<<{end}", *map(str, reports), end]
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as outputs:
        outputs.write("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
