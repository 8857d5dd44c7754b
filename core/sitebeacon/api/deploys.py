"""Some deploys only move or delete sites, and this reports them to `sitebeacon publish`."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from sitebeacon.api.messages import show_through
from sitebeacon.errors import file_errors
from sitebeacon.settings import load_settings, parse_site_url


def note_deploy(
    *,
    before: Mapping[str, bytes],
    after: Mapping[str, bytes],
    settings: Mapping[str, object] | None = None,
    config_dir: str | os.PathLike[str] = ".",
    log: Callable[[int, str], object] | None = None,
) -> None:
    """Tell `sitebeacon publish` of a deploy that moves or deletes sites and builds none.

    `before` and `after` give the content of each folder's sitebeacon.json, by the folder's URL.
    """
    from sitebeacon.run import replacement

    def by_site(manifests: Mapping[str, bytes]) -> dict[str, bytes]:
        return {parse_site_url(url, "A folder's URL"): data for url, data in manifests.items()}

    loaded = load_settings({} if settings is None else settings, Path(config_dir))
    with file_errors():
        replacement.note(by_site(before), by_site(after), loaded, show_through(log))
