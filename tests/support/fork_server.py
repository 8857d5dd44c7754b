"""`python -m MODULE` without the wait: each run is forked from a process with its imports done.

A run is a real process, with its own folder, environment, arguments, output and exit status.
This file is both the client and, as a script, the server.
"""

import atexit
import collections
import contextlib
import gc
import importlib
import json
import os
import pkgutil
import runpy
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TIMEOUT = 600

# A name that ends in ".*" stands for a whole package. A missing one is passed over.
_EVERYWHERE = """
    sitebeacon.* dateutil.parser encodings.idna filelock netrc requests rich.console w3lib.encoding
    tenacity yaml
"""
_MARKDOWN = "markdown.extensions.* pygments.formatters.html pygments.lexers.special"
_PRELOADED = {
    "mkdocs": f"""
        {_MARKDOWN} mkdocs.commands.build mkdocs.config.defaults mkdocs.contrib.search
        babel.support colorama jinja2.ext material.plugins.search.plugin
    """,
    "pelican": f"{_MARKDOWN} pelican rich.status rich.table",
    "sphinx": """
        sphinx.cmd.build sphinx.builders.* sphinx.directives.* sphinx.domains.*
        sphinx.environment.* sphinx.transforms.* sphinx.search.en sphinx.jinja2glue jinja2.ext
    """,
}
# Python, the guard or a library reads these on starting, so each combination has its own server.
_READ_AT_START = ("PYTHON", "LC_", "LANG", "HOME", "TMPDIR", "CAP_RESOURCES")

_idle = collections.defaultdict(list)


def run(python, module, arguments, cwd, env):
    """Give the exit status, the standard output and the standard error."""
    at_start = {name: value for name, value in env.items() if name.startswith(_READ_AT_START)}
    command = (str(python), __file__, *_EVERYWHERE.split(), *_PRELOADED.get(module, "").split())
    idle = _idle[command, frozenset(at_start.items())]
    try:
        server = idle.pop()
    except IndexError:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        server = subprocess.Popen(command, env=at_start, encoding="utf-8", **pipes)
    with tempfile.TemporaryDirectory() as folder:
        outputs = [os.path.join(folder, name) for name in ("stdout", "stderr")]
        request = {"argv": [module, *arguments], "cwd": str(cwd), "env": env, "outputs": outputs}
        print(json.dumps(request), file=server.stdin, flush=True)
        status = server.stdout.readline()
        assert status, f"the fork server ended with status {server.wait()}"
        idle.append(server)
        return int(status), *(Path(file).read_text("utf-8", "replace") for file in outputs)


@atexit.register
def _stop_servers():
    for servers in _idle.values():
        for server in servers:
            server.communicate()


def _preload(name):
    # A module that cannot be imported will say so in the run that needs it.
    with contextlib.suppress(Exception):
        module = importlib.import_module(name.removesuffix(".*"))
        if name.endswith(".*"):
            for inner in pkgutil.iter_modules(module.__path__, f"{module.__name__}."):
                if not inner.name.endswith(".__main__"):
                    _preload(inner.name + ".*" * inner.ispkg)


def _next_run():
    """Answer requests until the client leaves. Only a forked process returns, with its request."""
    with open(os.dup(0), "rb") as requests:
        for line in requests:
            if not (child := os.fork()):
                return json.loads(line)
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    os._exit(0)


def _become(argv, cwd, env, outputs):
    for number, file in enumerate([os.devnull, *outputs]):
        opened = os.open(file, os.O_RDWR | os.O_CREAT | os.O_APPEND)
        os.dup2(opened, number)
        os.close(opened)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    signal.alarm(TIMEOUT)
    sys.path.insert(0, cwd)
    sys.argv = argv
    runpy.run_module(argv[0], run_name="__main__", alter_sys=True)


def _serve(names):
    status = 1

    @atexit.register  # The first to be registered is the last to run.
    def leave_without_freeing_every_module():
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)

    del sys.path[0]
    gc.disable()
    with contextlib.redirect_stdout(sys.stderr):
        for name in names:
            _preload(name)
    gc.freeze()
    gc.enable()
    try:
        _become(**_next_run())
        status = 0
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        raise


if __name__ == "__main__":
    _serve(sys.argv[1:])
