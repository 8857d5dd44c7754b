"""The settings of sphinx-sitemap, which keep working here once it is gone."""

import fnmatch
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from sitebeacon import SettingsError

_NAMES = ("site_url", "sitemap_excludes", "sitemap_filename", "sitemap_locales")
_SCHEME = "sitemap_url_scheme"


def declare_settings(app: Sphinx, config: Config) -> None:
    """Runs once every extension is loaded, since Sphinx refuses a name that is declared twice."""
    for name in (*_NAMES, _SCHEME):
        if name not in config:
            app.add_config_value(name, None, rebuild="")


def settings(config: Config) -> dict[str, Any]:
    return {"sitemap_file": config.sitemap_filename} if config.sitemap_filename else {}


def warnings(app: Sphinx) -> Iterator[str]:
    if "sphinx_sitemap" in app.extensions:
        yield (
            "sphinx-sitemap is enabled too, and both write sitemap.xml. Take it out of "
            "extensions in conf.py: sitebeacon reads the same settings"
        )


def site_url(config: Config, language: str) -> str | None:
    """The address of the site in `language`, if the owner has written a URL scheme.

    The default scheme puts the language and the version in every URL, which few sites do.
    """
    scheme, base = config[_SCHEME], config.site_url or config.html_baseurl
    if _SCHEME not in config._raw_config or not str(base or "").strip("/"):
        return None
    version = f"{config.version}/" if config.version else ""
    try:
        path = scheme.format(lang=f"{language}/", version=version, link="{link}")
    except (AttributeError, LookupError, ValueError):
        path = ""
    if not f"/{path}".endswith("/{link}"):
        raise SettingsError(
            f"{_SCHEME} in conf.py cannot be {scheme!r}: expected a folder and then {{link}}, "
            "as in '{lang}{version}{link}'. Correct it, or remove it and set html_baseurl."
        )
    return f"{str(base).rstrip('/')}/{path.removesuffix('{link}')}"


def translations(app: Sphinx) -> dict[str, str]:
    """The address of the site in each language, if the URL scheme tells them apart."""
    config = app.config
    folders = (Path(app.confdir, folder) for folder in config.locale_dirs)
    found = (locale.name for folder in folders for locale in folder.glob("*") if locale.is_dir())
    others = sorted(filter(None, config.sitemap_locales or found))
    sites = {code: site_url(config, code) or "" for code in (config.language, *others)}
    return sites if len(set(sites.values())) > 1 else {}


def refusal(config: Config, link: str) -> str | None:
    """`link` is not percent-encoded, and is spelt with the file's suffix."""
    patterns = config.sitemap_excludes or ()
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        if fnmatch.fnmatchcase(link, str(pattern)):
            return "sitemap_excludes matches it"
    return None
