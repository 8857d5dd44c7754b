"""Where the folder that Sphinx writes is published."""

import os
from typing import NamedTuple
from urllib.parse import urlsplit

from sphinx.config import Config

from sphinx_sitebeacon import _sphinx_sitemap


class Address(NamedTuple):
    url: str
    alias: str | None
    """html_baseurl, where it is only the start of `url`. Sphinx makes canonical links from it."""


def find(config: Config) -> Address | None:
    base = (config.html_baseurl or "").rstrip("/")  # Read the Docs' own snippet falls back on "/"
    url = _sphinx_sitemap.site_url(config, config.language) or base or config.site_url
    # Every version is built from a conf.py that may name just one, so the service knows better.
    hosted = os.environ.get("READTHEDOCS_CANONICAL_URL")
    if hosted and (not url or urlsplit(url).hostname == urlsplit(hosted).hostname):
        url = hosted
    if not url:
        return None
    is_below_base = base and str(url).rstrip("/").startswith(f"{base}/")
    return Address(url, base if is_below_base else None)
