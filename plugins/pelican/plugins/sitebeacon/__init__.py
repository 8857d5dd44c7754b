"""sitebeacon for Pelican. It does nothing until pelicanconf.py has a `SITEBEACON` setting."""

from pelican.plugins.sitebeacon._plugin import register

__all__ = ["register"]
