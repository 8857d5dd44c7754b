"""A true sitemap, and IndexNow for exactly the pages that changed.

The settings, the commands and the files written are the public surface. Every module here is
internal: docs/architecture.md is the map.
"""

__all__ = ["__version__"]
__version__ = "1.0.0"
