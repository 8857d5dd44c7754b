"""A true sitemap, and IndexNow for exactly the pages that changed.

The names in `__all__` are the Python API, which docs/python.md describes. Every module in this
package is internal: docs/architecture.md is the map.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sitebeacon.api import Build
    from sitebeacon.errors import SettingsError, SitebeaconError
    from sitebeacon.folder.adapter import build_folder
    from sitebeacon.helpers import (
        check_settings,
        exit_on_error,
        note_deploy,
        page_url,
        rewritten_body,
        watch_mike,
    )
    from sitebeacon.pages.given import Page
    from sitebeacon.pages.model import Entry, Translation
    from sitebeacon.report.model import Report

__all__ = [
    "Build",
    "Entry",
    "Page",
    "Report",
    "SettingsError",
    "SitebeaconError",
    "Translation",
    "__version__",
    "build_folder",
    "check_settings",
    "exit_on_error",
    "note_deploy",
    "page_url",
    "rewritten_body",
    "watch_mike",
]
__version__ = "2.0.0"

_MODULES = {
    "Build": "api",
    "Entry": "pages.model",
    "Page": "pages.given",
    "Report": "report.model",
    "SettingsError": "errors",
    "SitebeaconError": "errors",
    "Translation": "pages.model",
    "build_folder": "folder.adapter",
    "check_settings": "helpers",
    "exit_on_error": "helpers",
    "note_deploy": "helpers",
    "page_url": "helpers",
    "rewritten_body": "helpers",
    "watch_mike": "helpers",
}

if not TYPE_CHECKING:  # Otherwise a type checker would accept any misspelt name.

    def __getattr__(name: str) -> object:
        """Imports a name on first use, since dev servers and worker processes need few of them."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
