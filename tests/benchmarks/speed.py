"""What sitebeacon costs, as ratios measured side by side. Linux only, for the memory figures.

Run by `make bench`, or `make bench ONLY="folder pelican"`. docs/figures.md has the targets.
"""

import contextlib
import json
import os
import signal
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks import corpus
from tests.benchmarks.moves import seconds_to_carry, seconds_to_move
from tests.support.projects import REPOSITORY, Folder, MkDocs, Pelican
from tests.support.servers import Reply
from tests.support.sphinx_project import INDEX, Sphinx

HASHING_LOOP = """\
    import hashlib, os
    for folder, _, names in os.walk("site"):
        for name in names:
            if name.endswith(".html"):
                with open(os.path.join(folder, name), "rb") as file:
                    hashlib.sha256(file.read()).digest()
    """
# Each has a label, what 1% of the pages end in, the menu's length, and whether the machine is new.
FOLDER_RUNS = (
    ("first run", "", 80, True),
    ("1% changed, state_dir kept", "<p>More.</p>", 80, False),
    ("a new menu entry on every page, state_dir kept", "<p>More.</p>", 81, False),
    ("a new menu entry on every page, new machine", "<p>More.</p>", 82, True),
)


@contextlib.contextmanager
def project(kind, **options):
    with tempfile.TemporaryDirectory() as scratch, kind(Path(scratch), **options) as made:
        made.env["PYTHONPATH"] = str(REPOSITORY)  # and without the guard, which slows every open()
        made.starts_cold, made.unused_assets = True, ()  # as a user's build is
        yield made


def resident_megabytes(pid, parent_command=None):
    """Of a process and its children together."""
    try:
        command = Path(f"/proc/{pid}/cmdline").read_bytes()
        pages = int(Path(f"/proc/{pid}/statm").read_bytes().split()[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_bytes().split()
    except (OSError, IndexError):
        return 0
    if command == parent_command:  # Until it calls exec, a child reports its parent's memory.
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + sum(
        resident_megabytes(int(child), command) for child in children
    )


def measured(site, *command):
    """Seconds, and peak megabytes."""
    start, peak = time.perf_counter(), 0
    process = site.start(*command)
    while process.poll() is None:
        peak = max(peak, resident_megabytes(process.pid))
        time.sleep(0.02)
    seconds = time.perf_counter() - start
    site.last = site.finish(process)
    return seconds, peak


def share(site, label, *arguments):
    run = site.run("tests.benchmarks.share", *site.command, *arguments)
    spent = json.loads(run.stdout.splitlines()[-1])
    build = spent.pop("build")
    shares = ", ".join(f"{name} {seconds / build:.1%}" for name, seconds in spent.items())
    print(f"{label}: {shares} of {build:.1f} s; {len(site.sent())} sent")


def dev_server_share(site, label, ready, *arguments):
    """Over the server's start and first build, which pay for the imports that rebuilds do not."""
    site.host.requests.clear()
    server = site.start("tests.benchmarks.share", *arguments, PYTHONUNBUFFERED=1)
    for line in server.stderr if arguments[0] == "mkdocs" else server.stdout:
        if ready in line:
            break
    server.send_signal(signal.SIGINT)
    spent = json.loads(server.communicate()[0].splitlines()[-1])
    ratio = spent["sitebeacon"] / spent["build"]
    print(f"{label}: {ratio:.2%} of {spent['build']:.1f} s; {len(site.host.requests)} requests")


def mkdocs(_):
    with project(MkDocs) as site:
        site.configure("search", theme="material", markdown_extensions=["pymdownx.superfences"])
        for number in range(1000):
            site.write(
                f"docs/s{number // 40}/p{number}.md",
                f"# Page {number}\n\n{corpus.markdown(number)}",
            )
        site.establish()
        site.forget()
        site.append("docs/s0/p0.md", "More.\n")
        share(site, "1,000 Material pages, one edited, new machine")
        site.deploy()
        site.forget()
        site.pages("new")
        share(site, "The same with a page added, which changes every page's menu")
        dev_server_share(
            site, "mkdocs serve", "Serving on", "mkdocs", "serve", "-a", "127.0.0.1:8471"
        )


def pelican(python):
    with project(Pelican, python=python) as site:
        site.configure(DEFAULT_PAGINATION=10, PLUGINS=["sitemap", "sitebeacon"])
        for number in range(2000):
            date = f"20{10 + number // 200}-{number % 12 + 1:02}-{number % 28 + 1:02}"
            tags = f"t{number % 50}x, u{number % 7}x"
            site.post(
                f"p{number}",
                corpus.markdown(number),
                date=date,
                tags=tags,
                category=f"c{number % 8}x",
            )
        site.establish()
        for label in ("new machine", "state_dir kept"):
            for number in range(0, 2000, 100):
                site.append(f"content/p{number}.md", "\nMore.\n")
            if label == "new machine":
                site.forget()
            share(site, f"2,000 Pelican posts, 1% edited, {label}")
            site.deploy()
        dev_server_share(site, "pelican --autoreload", "Done:", "pelican", "--autoreload")


def sphinx(_):
    with project(Sphinx) as site:
        site.configure("sphinx_sitemap", sitemap_url_scheme="{link}")
        site.write("docs/index.rst", INDEX.replace("*", "*/index"))
        for number in range(500):
            site.write(f"docs/s{number // 25}/index.rst", INDEX.replace("   :hidden:\n", ""))
            site.write(f"docs/s{number // 25}/p{number}.rst", corpus.restructured_text(number))
        site.establish()
        site.forget()
        site.clean()
        site.append("docs/s0/p0.rst", "\nMore.\n")
        share(site, "500 Sphinx pages, a full build, new machine")


def folder(_, sizes=(20_000, 100_000)):
    for size in sizes:
        with project(Folder) as site:
            site.host.root = site.output  # deployed as soon as it is written
            site.write("loop.py", HASHING_LOOP)
            site.engine.reply = lambda request: site.engine.requests.clear() or Reply(200)(request)
            for label, more, menu_length, is_new_machine in FOLDER_RUNS:
                if is_new_machine:
                    site.forget()
                for number in range(size):
                    text = corpus.html(number, menu_length)
                    if number % 100 == 0:
                        text = text.replace("</article>", f"{more}</article>")
                    site.write(f"site/s{number // 500}/p{number}/index.html", text.encode())
                os.sync()
                # The quickest, since a run that has to go to the disk would flatter us.
                loop = min(measured(site, "loop")[0] for _ in range(5))
                seconds, peak = measured(site, *site.command)
                print(
                    f"{size:,} pages, {label}: {seconds / loop:.1f} times the loop "
                    f"({seconds:.1f} s against {loop:.2f} s), {peak:.0f} MB; "
                    f"manifest {(site.output / 'sitebeacon.json').stat().st_size / 1e6:.1f} MB; "
                    f"{site.report['summary']}"
                )


def moves(_):
    for label, measure in (
        ("Moving 5,000 of 20,000 pages against 1,250 of 5,000", seconds_to_move),
        ("Carrying 20,000 redirects against 5,000", seconds_to_carry),
    ):
        with project(Folder) as first, project(Folder) as second:
            small, large = measure(first, 5_000), measure(second, 20_000)
        print(
            f"{label}: {large / small:.1f} times the processor time "
            f"({large:.1f} s against {small:.1f} s)"
        )


def scale(_):
    runs = []
    for size in (10**5, 10**6):
        with project(Folder) as site:
            site.engine.reply = lambda request: site.engine.requests.clear() or Reply(200)(request)
            site.host.root = site.output
            for section in range(size // 1000):
                first = site.output / f"s{section}/p0.html"
                site.page(first.relative_to(site.output))
                for number in range(1, 1000):  # Links save the disk a million blocks.
                    first.with_stem(f"p{number}").hardlink_to(first)
            runs.append(measured(site, *site.command))
    small, large = runs
    print(
        f"1,000,000 small pages against 100,000: {large[0] / small[0]:.1f} times the time "
        f"({large[0]:.0f} s), {large[1] / small[1]:.1f} times the memory ({large[1]:.0f} MB)"
    )


if __name__ == "__main__":
    for benchmark in (mkdocs, pelican, sphinx, folder, moves, scale):
        if benchmark.__name__ in sys.argv[2:] or not sys.argv[2:]:
            benchmark(Path(sys.argv[1]).absolute() / "bin" / "python")
