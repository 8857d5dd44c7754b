"""Which removed and added pages come from one source file.

A manifest holds no file names, so an old page is found by the digests of its source.
"""

import io
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from sitebeacon._support import git
from sitebeacon.content.facts import Facts, digest_of_source
from sitebeacon.manifest.model import Record


def by_path(removed: Mapping[str, Record], added: Mapping[str, Facts]) -> dict[str, str]:
    """Give the new path of each page whose file stayed where it was, and got another slug."""
    old_pages = _sole({path: each.source.path for path, each in removed.items() if each.source})
    new_pages = _sole({path: each.source.path for path, each in added.items() if each.source})
    return {old: new_pages[file] for file, old in old_pages.items() if file and file in new_pages}


def by_git(
    commit: str | None, removed: Mapping[str, Record], added: Mapping[str, Path]
) -> dict[str, str]:
    """Give the new path of each page whose file was renamed, or got another slug, since a commit.

    `added` has the source of each new page. A shallow clone lacks the commit, and gives nothing.
    """
    root = git.repository_of(str(next(iter(added.values())))) if added else None
    if not (root and commit and (known := git.commit_of(root, commit))):
        return {}
    old_pages = _sole({path: each.source.file for path, each in removed.items() if each.source})
    new_pages = _sole({path: git.composed(os.path.realpath(file)) for path, file in added.items()})
    blobs = {
        new: blob for blob, name in _edits(root, known) if (new := new_pages.get(f"{root}/{name}"))
    }
    stream = io.BytesIO(
        git.output(root, "cat-file", "--batch", given="\n".join(blobs.values()).encode()) or b""
    )
    pairs = {}
    for new in blobs:
        size = stream.readline().rpartition(b" ")[2].strip()
        if size.isdigit() and (
            old := old_pages.get(digest_of_source(stream.read(int(size) + 1)[:-1]))
        ):
            pairs[old] = new
    return pairs


def _edits(root: str, commit: str) -> Iterator[tuple[str, str]]:
    """Yield the old blob and the present name of each file that was modified or renamed."""
    options = ("--raw", "-z", "--no-abbrev", "--find-renames", "--diff-filter=MR")
    fields = git.fields(root, "diff-index", *options, commit, "--")
    for header in fields:
        _, _, blob, _, status = header.split()
        if status.startswith("R"):
            next(fields, "")
        yield blob, next(fields, "")


def _sole(values: Mapping[str, str]) -> dict[str, str]:
    """Invert a mapping, leaving out each value that two pages share."""
    counts = Counter(values.values())
    return {value: path for path, value in values.items() if counts[value] == 1}
