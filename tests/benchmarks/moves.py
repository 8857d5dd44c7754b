"""Whether moving pages, and carrying their redirects, take time in line with their number."""

import random
import resource
import shutil

from tests.benchmarks import corpus


def seconds_to_move(site, size):
    """For the build in which a quarter of `size` pages have moved, one in 100 of them edited."""
    for number in range(size):
        folder = "kept" if number % 4 else "old"
        site.write(f"site/{folder}/p{number}/index.html", corpus.html(number).encode())
    site.establish()
    shutil.move(site.output / "old", site.output / "new")
    for number in range(0, size, 400):
        site.replace(f"site/new/p{number}/index.html", "</article>", "<p>More.</p></article>")
    site.forget()
    seconds = _timed_build(site)
    moves = {row["url"]: row.get("target") for row in site.report["redirected"]}
    paths = (f"p{number}/" for number in range(0, size, 4))
    assert moves == {f"{site.url}old/{path}": f"{site.url}new/{path}" for path in paths}
    return seconds


def seconds_to_carry(site, count):
    """For a later build on a new machine, which writes `count` redirects from the manifest."""
    for number in range(count):
        text = f"<title>{number}</title><p>{corpus.sentence(random.Random(number), 40)}"
        site.write(f"site/old/p{number}/index.html", text.encode())
    site.establish()
    shutil.move(site.output / "old", site.output / "new")
    site.publish()
    shutil.rmtree(site.output / "old")
    site.forget()
    seconds = _timed_build(site)
    assert len(list(site.output.glob("old/*/index.html"))) == count
    return seconds


def _timed_build(site):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    site.build()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
