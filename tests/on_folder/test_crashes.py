"""A killed process, a full disk and two builds at once leave every file whole, and lose no URL."""

import itertools
import json
import shutil

import pytest
from lxml import etree

# Every file gets its name in one rename, so the steps of a run lie between renames.
SABOTEUR = """\
    import errno, itertools, os, runpy, sys

    fault, step = sys.argv.pop(1), int(sys.argv.pop(1))
    renames = itertools.count()

    def sabotage(event, arguments):
        if event == "os.rename" and str(arguments[0]).endswith(".tmp") and next(renames) >= step:
            print("sabotaged", flush=True)
            if fault == "kill":
                os._exit(9)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    sys.addaudithook(sabotage)
    runpy.run_module("sitebeacon", run_name="__main__")
    """


def assert_files_are_whole(folder):
    for file in folder.root.rglob("[!.]*.json"):
        assert json.loads(file.read_bytes())
    for file in folder.output.glob("sitemap*"):
        assert len(etree.parse(file).getroot())


@pytest.mark.parametrize("fault", ["kill", "full disk"])
@pytest.mark.parametrize("mode", ["build", "after-deploy"])
def test_a_run_that_dies_at_any_step(folder, fault, mode):
    folder.establish()
    folder.env["SITEBEACON_SUBMIT"] = mode
    folder.write("saboteur.py", SABOTEUR)
    for step in itertools.count():
        folder.page("a.html", f"<p>Edit {step}.</p>")
        if mode == "after-deploy":
            folder.build()
            folder.deploy()
        command = folder.command[1:] if mode == "build" else ("submit", "site")
        run = folder.run("saboteur", fault, step, *command, status=None)
        assert_files_are_whole(folder)
        if "sabotaged" not in run.stdout:
            break
        assert fault == "kill" or "No space left on device" in run.stderr
        if mode == "after-deploy":
            folder.cli("submit", "site")
        folder.build("--submit", "build")
        folder.deploy()
        assert set(folder.engine.take()) == {folder.url + "a.html"}
    assert step >= 3


def test_a_state_dir_that_cannot_be_written_is_only_a_warning(folder):
    folder.write("blocked", "a file, not a folder")
    assert len(folder.establish("--state-dir", "blocked/state")) == 3
    assert folder.last.stderr.count("state_dir is not kept up to date") == 1


def test_two_builds_that_share_a_state_dir(folder):
    folder.env |= {"SITEBEACON_PREVIOUS": "local"}
    folder.establish()
    shutil.copytree(folder.output, folder.root / "second")
    folder.pages("c")
    folder.write("second/d.html", "<p>D")
    builds = [
        folder.start("sitebeacon", "build", name, "--site-url", folder.url, "--submit", "never")
        for name in ("site", "second")
    ]
    for build in builds:
        folder.finish(build)
    assert_files_are_whole(folder)
    folder.build()
    assert folder.sent() == {"c.html", "d.html"}
    assert folder.manifest["build"]["sequence"] == 4
