"""One schema for mkdocs.yml, the SITEBEACON dict, a TOML file, flags and the environment."""

from sitebeacon.settings.loading import load_settings, parse_site_url
from sitebeacon.settings.schema import Settings

__all__ = ["Settings", "load_settings", "parse_site_url"]
