"""sitebeacon for MkDocs. Enable it by listing `sitebeacon` under `plugins` in mkdocs.yml."""

from mkdocs_sitebeacon._plugin import Plugin

__all__ = ["Plugin"]
