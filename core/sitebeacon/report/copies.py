"""Copies of reports for the GitHub action, which cannot know each site's state_dir."""

import hashlib
import os
from pathlib import Path

from sitebeacon._support import files

FOLDER_VARIABLE = "_SITEBEACON_REPORT_COPIES"


def keep_copy(site: str, report: Path) -> None:
    """Each site has one copy, because several may share a state_dir and so a report.json."""
    if (folder := os.environ.get(FOLDER_VARIABLE)) and report.is_file():
        name = hashlib.sha256(site.encode()).hexdigest()[:12]
        files.write(Path(folder, f"{name}.json"), report.read_bytes())
