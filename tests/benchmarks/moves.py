"""Whether moving a quarter of a site's pages takes time in line with their number."""

import resource
import shutil

from tests.benchmarks import corpus


def processor_seconds(site, size):
    """For the build in which a quarter of `size` pages have moved, one in 100 of them edited."""
    for number in range(size):
        folder = "kept" if number % 4 else "old"
        site.write(f"site/{folder}/p{number}/index.html", corpus.html(number).encode())
    site.establish()
    shutil.move(site.output / "old", site.output / "new")
    for number in range(0, size, 400):
        site.replace(f"site/new/p{number}/index.html", "</article>", "<p>More.</p></article>")
    site.forget()
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    site.build()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    moves = {row["url"]: row.get("target") for row in site.report["broken"]}
    paths = (f"p{number}/" for number in range(0, size, 4))
    assert moves == {f"{site.url}old/{path}": f"{site.url}new/{path}" for path in paths}
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
