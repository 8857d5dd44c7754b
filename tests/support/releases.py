"""Earlier releases, unpacked from this repository's history."""

import contextlib
import io
import json
import os
import subprocess
import tarfile
from collections import Counter

from tests.support.projects import REPOSITORY

RELEASES = {"1.0": "54a9b77", "1.1": "2c7e694"}


class Release:
    def __init__(self, version, folder):
        self.version, self.folder = version, folder

    @classmethod
    def unpack(cls, version, folder):
        """Give None if the checkout lacks the commit, as a shallow clone does."""
        command = ["git", "archive", RELEASES[version], "core", "plugins"]
        archive = subprocess.run(command, cwd=REPOSITORY, capture_output=True, check=False)
        if archive.returncode:
            return None
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extraction_filter = getattr(tarfile, "data_filter", None)
            files.extractall(folder)
        return cls(version, folder)

    def has_plugin(self, generator):
        return any((self.folder / "plugins").glob(f"{generator}*"))

    @contextlib.contextmanager
    def installed_in(self, project):
        """Put the release in front of the current code, and check that it made the last build."""
        current = project.env["PYTHONPATH"]
        paths = (current, self.folder / "core", self.folder / "plugins")
        project.env["PYTHONPATH"] = os.pathsep.join(map(str, paths))
        try:
            project.write("which_release.py", "import sitebeacon; print(sitebeacon.__file__)")
            assert project.run("which_release").stdout.startswith(str(self.folder))
            project.delete("which_release.py")
            yield
        finally:
            project.env["PYTHONPATH"] = current
        assert project.manifest["generator"] == f"sitebeacon {self.version}.0"


def as_if_by_another_algorithm(project, **method):
    """Change the live manifest so that only the live pages can show what is the same.

    Two real algorithms agree on most small pages. The metadata's hash is kept, as no algorithm
    affects it.
    """
    file = project.host.root / project.base / "sitebeacon.json"
    manifest = json.loads(file.read_bytes())
    manifest["method"] |= method or {"algorithm": 0}
    for row in manifest["pages"].values():
        field = 0 if manifest["format"] == 1 else "fingerprint"
        row[field] = row[field] and "0" * 32 + row[field][32:40]
    file.write_text(json.dumps(manifest), encoding="utf-8")


def fetched_pages(project):
    """The pages that were fetched, but for one request each about the host's spelling."""
    paths = Counter(each.path.removeprefix(f"/{project.base}") for each in project.host.requests)
    paths -= Counter(project.manifest["host"].get("asked", ()))
    return {path for path in paths if path.endswith(("/", ".html")) or not path}
