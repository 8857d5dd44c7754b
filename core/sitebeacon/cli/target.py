"""The DIR-or-URL argument, and the settings that the last build of that site recorded."""

import dataclasses
import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from sitebeacon import urls
from sitebeacon._support import http
from sitebeacon._support.clock import TimeBudget
from sitebeacon.errors import SettingsError, SitebeaconError
from sitebeacon.history import state
from sitebeacon.history.state import State
from sitebeacon.key import find_key
from sitebeacon.live import fetching
from sitebeacon.log import Log
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import FILE_NAME, Manifest
from sitebeacon.settings import Settings, parse_site_url, parsers
from sitebeacon.settings.config import NO_CONFIG, Config


class Target(NamedTuple):
    site: str
    settings: Settings
    manifest: Manifest | None
    """This is a folder's manifest. It is None for a live site, whose manifest is fetched later."""

    @classmethod
    def find(cls, argument: str, config: Config, flags: Mapping[str, object]) -> "Target":
        if parsers.is_url(argument):
            folder, manifest = None, None
            site = parse_site_url(argument.removesuffix(FILE_NAME), "The site's URL")
        else:
            folder = Path(argument)
            manifest = read_manifest(argument)
            site = manifest.site
        config = config.for_site(folder, site)
        state_dir = config.settings(flags).state_dir
        if state_dir == Settings.state_dir.absolute():
            state_dir = _state_dir_of(site, folder) or state_dir
        if not state.folder_of(state_dir, site).exists():  # It may have lain in the built folder.
            elsewhere = state.outside(state_dir, state_dir)
            state_dir = elsewhere if state.folder_of(elsewhere, site).exists() else state_dir
        recorded = State(state_dir, site, Log(None, print)).settings
        # A plugin's `submit: never` is about its builds, and does not stop the owner's command.
        settings = config.settings(flags, recorded | {"submit": Settings.submit})
        if folder is None and isinstance(output := recorded.get("output"), str):
            folder = Path(output)
        elif folder is None and config.generator:
            folder = config.generator.output
        key = settings.key or (find_key(folder, settings.key_location) if folder else None)
        return cls(site, dataclasses.replace(settings, key=key, state_dir=state_dir), manifest)

    def url(self, typed: str) -> str:
        """Make a page's URL from one that was typed in full or as a path below the site."""
        if typed.strip() and (url := urls.in_site(self.site, typed)):
            return url.partition("#")[0]
        raise SettingsError(f"--url cannot be {typed!r}: expected a URL or a path in the site.")


def configured_folder(config: Config) -> Path:
    """Give the folder that the generator builds into, for a command that was given none."""
    if generator := config.for_site(None, None).generator:
        return generator.output
    raise SettingsError(f"{NO_CONFIG} Name the built folder.")


def _state_dir_of(site: str, folder: Path | None) -> Path | None:
    """Find the default `state_dir`, which lies beside the config file, wherever that is."""
    places = [Path(), *([folder.absolute().parent] if folder else [])]
    # Sphinx's conf.py is usually in a folder such as docs/ or docs/source/.
    configs = (
        file.parent for pattern in ("*/conf.py", "*/*/conf.py") for file in Path().glob(pattern)
    )
    candidates = (
        (place / Settings.state_dir).absolute() for place in itertools.chain(places, configs)
    )
    return next((each for each in candidates if state.folder_of(each, site).exists()), None)


def read_manifest(location: str) -> Manifest:
    """Read the manifest of a built folder, or fetch that of the site at a URL."""
    return _fetch_manifest(location) if parsers.is_url(location) else _open_manifest(Path(location))


def _fetch_manifest(location: str) -> Manifest:
    url = parse_site_url(location.removesuffix(FILE_NAME), "The URL")
    found = fetching.manifest_at_or_above(url, TimeBudget(30))
    if isinstance(found, Manifest):
        return found
    why = f"{url} has no {FILE_NAME}" if http.seems_absent(found) else found.why
    raise SitebeaconError(f"{why}. Try `sitebeacon check {url}`.")


def _open_manifest(folder: Path) -> Manifest:
    file = folder / FILE_NAME
    try:
        return codec.decode(file.read_bytes(), str(file))
    except OSError as error:
        raise SettingsError(
            f"Cannot read {file}: {error.strerror}. Name a folder that was built with sitebeacon, "
            "or the site's URL with its https://."
        ) from None
    except codec.InvalidManifest as error:
        raise SitebeaconError(f"Cannot read {file}: {error}. Build the site again.") from None
