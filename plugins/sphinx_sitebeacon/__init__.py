"""sitebeacon for Sphinx. Enable it by listing "sphinx_sitebeacon" under `extensions` in conf.py."""

from sphinx_sitebeacon._extension import setup

__all__ = ["setup"]
