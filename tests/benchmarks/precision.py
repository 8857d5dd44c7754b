"""How many URLs are sent, needless and missed, for each kind of edit and of noise.

Run by `make precision`. Each scenario changes a fresh copy of a sample site, and builds it on a
"new machine". Two baselines are judged on the same builds: a hash of each file, and the
`lastmod` of the sitemap that the generator (or pelican-sitemap) would write.
"""

import hashlib
import shutil
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lxml import etree

from tests.benchmarks.scenarios import setups

JUDGES = ("sitebeacon", "file hashes", "lastmod")


def hashes(project):
    return {
        str(file.relative_to(project.output).as_posix()).removesuffix("index.html"): hashlib.sha256(
            file.read_bytes()
        ).digest()
        for file in project.output.rglob("*.html")
        if file.name not in ("404.html", "search.html") and "drafts" not in file.parts
    }


def lastmods(project):
    file = project.output / "sitemap.xml"
    entries = etree.parse(file).getroot() if file.exists() else []
    return {
        entry.findtext("{*}loc").removeprefix(project.url): entry.findtext("{*}lastmod")
        for entry in entries
    }


def measure(setup):
    """For each scenario, what each judge sent and what was right."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        setup.kind(Path(scratch), python=setup.python) as project,
    ):
        # Under another name, so that the generator's own sitemap is there to be judged.
        project.env["SITEBEACON_SITEMAP_FILE"] = "beacon.xml"
        setup.prepare(project)
        project.establish()
        before = hashes(project), lastmods(project)
        pristine = shutil.copytree(project.root, Path(scratch) / "pristine")
        time.sleep(1)  # pelican-sitemap reads the real clock, which must move between builds
        results = []
        for name, (change, right) in setup.scenarios.items():
            shutil.rmtree(project.root)
            shutil.copytree(pristine, project.root, copy_function=shutil.copy)
            change(project)
            project.forget()
            project.build()
            (old_hashes, old_dates), new_hashes, new_dates = (
                before,
                hashes(project),
                lastmods(project),
            )
            sent = (
                project.sent(),
                {p for p in old_hashes | new_hashes if old_hashes.get(p) != new_hashes.get(p)},
                {p for p, date in new_dates.items() if p not in old_dates or date != old_dates[p]},
            )
            if sent[0] != right:
                print(
                    f"{setup.name}, {name}: needless {sent[0] - right}, missed {right - sent[0]}",
                    file=sys.stderr,
                )
            results.append((name, right, sent))
        return results


def main(pelican_python):
    chosen = setups(pelican_python)
    with ThreadPoolExecutor(2) as pool:
        measured = list(pool.map(measure, chosen))
    tables = defaultdict(lambda: defaultdict(Counter))
    for setup, results in zip(chosen, measured, strict=True):
        for name, right, sent in results:
            row = tables[setup.group][name]
            row["right"] += len(right)
            for judge, paths in zip(JUDGES, sent, strict=True):
                row.update(
                    {
                        (judge, 0): len(paths),
                        (judge, 1): len(paths - right),
                        (judge, 2): len(right - paths),
                    }
                )
    mistakes = 0
    for group, rows in tables.items():
        names = ", ".join(setup.name for setup in chosen if setup.group == group)
        print(f"\n{group}: {names}\n\n| change | right | {' | '.join(JUDGES)} |\n|---{'|--:' * 4}|")
        total = sum(rows.values(), Counter())
        mistakes += total["sitebeacon", 1] + total["sitebeacon", 2]
        for name, row in (*rows.items(), ("**all**", total)):
            cells = (" / ".join(str(row[judge, n]) for n in range(3)) for judge in JUDGES)
            print(f"| {name} | {row['right']} | {' | '.join(cells)} |")
    print("\nEach cell: sent / needless / missed.")
    return bool(mistakes)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).absolute() / "bin" / "python"))
