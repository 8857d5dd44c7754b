"""Earlier releases, unpacked from this repository's history."""

import contextlib
import io
import json
import os
import subprocess
import tarfile

from tests.support.projects import REPOSITORY

RELEASE_1_0 = "54a9b77"


class Release:
    def __init__(self, folder):
        self.folder = folder

    @classmethod
    def unpack(cls, commit, folder):
        """Give None if the checkout lacks the commit, as a shallow clone does."""
        command = ["git", "archive", commit, "core", "plugins"]
        archive = subprocess.run(command, cwd=REPOSITORY, capture_output=True, check=False)
        if archive.returncode:
            return None
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extraction_filter = getattr(tarfile, "data_filter", None)
            files.extractall(folder)
        return cls(folder)

    @contextlib.contextmanager
    def installed_in(self, project):
        """Put the release in front of the current code, and check that it made the last build."""
        current = project.env["PYTHONPATH"]
        paths = (current, self.folder / "core", self.folder / "plugins")
        project.env["PYTHONPATH"] = os.pathsep.join(map(str, paths))
        try:
            yield
        finally:
            project.env["PYTHONPATH"] = current
        # Today's adapters cannot run on the old core, so the old core implies the old adapters.
        assert project.manifest["generator"] == "sitebeacon 1.0.0"
        assert project.manifest["method"]["algorithm"] == 1
        assert "handovers" not in project.manifest


def as_if_by_another_algorithm(project, **method):
    """Change the live manifest so that only the live pages can show what is the same.

    Two real algorithms agree on most small pages. The metadata's hash is kept, as no algorithm
    affects it.
    """
    file = project.host.root / project.base / "sitebeacon.json"
    manifest = json.loads(file.read_bytes())
    manifest["method"] |= method or {"algorithm": 0}
    for row in manifest["pages"].values():
        row[0] = row[0] and "0" * 32 + row[0][32:40]
    file.write_text(json.dumps(manifest), encoding="utf-8")


def fetched_pages(project):
    paths = {request.path.removeprefix(f"/{project.base}") for request in project.host.requests}
    return {path for path in paths if path.endswith(("/", ".html")) or not path}
