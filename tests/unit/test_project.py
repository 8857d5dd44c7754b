"""The project's own promises: its layers, its packaging and its network guard."""

import ast
import os
import re
import subprocess
import sys
import zipfile

import pytest

from sitebeacon.manifest.format2 import Document
from sitebeacon.report.model import Row, RunReport
from tests.support.projects import REPOSITORY, TODAY

LAYERS = """
    _support pages content ci hosts manifest catalogue live history redirects output
    report send versions folder check explain cli
"""
STEPS = LAYERS.split()


def imports(folder):
    for file in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_core_imports_no_generator():
    packages = {name.partition(".")[0] for name in imports(REPOSITORY / "core")}
    assert "lxml" in packages
    assert not packages & {"mkdocs", "mkdocs_sitebeacon", "properdocs", "pelican", "sphinx"}


@pytest.mark.parametrize("step", STEPS[:-1])
def test_no_step_imports_a_later_one(step):
    ours = (
        name
        for name in imports(REPOSITORY / "core" / "sitebeacon" / step)
        if name.startswith("sitebeacon.")
    )
    used = {name.split(".")[1] for name in ours}
    assert used
    assert not used & set(STEPS[STEPS.index(step) + 1 :])


def test_the_wheel_holds_four_packages_and_runs_outside_the_checkout(tmp_path, folder):
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, REPOSITORY]
    subprocess.run(command, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info" not in name}
        wheel.extractall(tmp_path / "installed")
    assert {name.partition("/")[0] for name in names} == {
        "sitebeacon",
        "mkdocs_sitebeacon",
        "pelican",
        "sphinx_sitebeacon",
    }
    # An __init__.py above our package would break Pelican itself.
    assert all(
        name.startswith("pelican/plugins/sitebeacon/")
        for name in names
        if name.startswith("pelican")
    )
    folder.env["PYTHONPATH"] += f"{os.pathsep}{tmp_path / 'installed'}"
    folder.starts_cold = True
    folder.write("where.py", "import sitebeacon; print(sitebeacon.__file__)")
    assert folder.run("where").stdout.startswith(str(tmp_path / "installed"))
    assert len(folder.establish()) == 3


def test_the_guard_stops_this_process_and_its_children(folder, network_log):
    # The event that a connection raises, without the connection.
    attempt = "import sys; sys.audit('socket.connect', None, ('192.0.2.1', 80))"
    with pytest.raises(PermissionError):
        exec(attempt)
    folder.write("attempt.py", attempt)
    assert "may not contact" in folder.start("attempt").communicate()[1]
    folder.write(
        "forked.py",
        """
        import contextlib, subprocess, sys
        subprocess.run([sys.executable, "attempt.py"], capture_output=True)
        with contextlib.suppress(PermissionError):
            import attempt
        """,
    )
    folder.run("forked")
    assert network_log.read_text(encoding="utf-8").count("192.0.2.1") == 4
    network_log.unlink()


def test_every_message_in_the_manual_is_in_the_code():
    files = [*(REPOSITORY / "core").rglob("*.py"), *(REPOSITORY / "plugins").rglob("*.py")]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_bytes())))
    texts = "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    page = (REPOSITORY / "docs" / "deploying.md").read_text(encoding="utf-8")
    messages = re.findall(r"^\| `(.+?)` \|", page, re.MULTILINE)
    assert len(messages) > 10
    assert [message for message in messages if message not in texts] == []


def test_every_link_in_the_manual_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}

    for page in (*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")):
        links = re.findall(r"\]\(([^):#]*)(?:#([^)]+))?\)", page.read_text(encoding="utf-8"))
        for path, anchor in links:
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            assert not anchor or anchor in anchors(target), (page.name, path, anchor)


@pytest.mark.parametrize(
    ("name", "struct"),
    [("commands.md", RunReport), ("commands.md", Row), ("manifest.md", Document)],
)
def test_the_manual_names_every_stored_field(name, struct):
    page = (REPOSITORY / "docs" / name).read_text(encoding="utf-8")
    assert [field for field in struct.__struct_fields__ if f"`{field}`" not in page] == []


def test_a_test_may_rewrite_a_module_within_one_second(folder):
    folder.write("show.py", "import config")
    for word in ("old", "new"):
        folder.write("config.py", f"print({word!r})")
        os.utime(folder.root / "config.py", (TODAY, TODAY))
        assert folder.run("show").stdout == f"{word}\n"


@pytest.mark.parametrize(
    "ending", ["pass", "sys.exit(3)", "sys.exit('why')", "os.kill(os.getpid(), 15)"]
)
def test_a_forked_run_looks_like_a_cold_one(folder, ending):
    program = f"""
        import atexit, os, sys, threading, time
        print(__name__, sys.argv, sys.path, os.getcwd(), os.getenv("ONCE"), time.tzname, flush=True)
        atexit.register(print, "at exit", file=sys.stderr)
        threading.Thread(target=lambda: threading.main_thread().join() or print("thread")).start()
        {ending}
        """
    folder.write("show.py", program)
    for env in ({"ONCE": "é", "TZ": "JST-9"}, {}):
        cold = folder.finish(folder.start("show", "a b", **env), status=None)
        assert folder.run("show", "a b", status=None, **env) == cold
