"""A closed or full output, and Ctrl-C before the command has loaded."""

import shlex
import subprocess

import pytest


@pytest.mark.parametrize("flags", ["", "--json"])
@pytest.mark.parametrize(("redirection", "status"), [(">&-", 0), ("2>&-", 0), (">/dev/full", 1)])
def test_a_broken_output_ends_cleanly_and_loses_nothing(folder, redirection, status, flags):
    folder.env["SITEBEACON_VERIFY_KEY"] = "no"
    folder.engine.reply = lambda request: request.send_response(200) or request.end_headers()
    command = shlex.join([str(folder.python), "-m", *folder.command])
    done = subprocess.run(
        f"{command} {flags} {redirection}",
        shell=True,
        cwd=folder.root,
        env=folder.environment(),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == status
    assert "Traceback" not in done.stderr
    assert "Exception ignored" not in done.stderr
    assert ("Cannot write the output" in done.stderr) == bool(status)
    assert len(folder.engine.requests) == 1
    assert folder.owed == set()


def test_ctrl_c_while_the_command_loads(folder):
    folder.starts_cold = True
    folder.write("click.py", "import signal; signal.raise_signal(signal.SIGINT)")
    assert folder.build(status=130).stderr == "sitebeacon: interrupted\n"
