"""The functions of the Python API, which adapters use beside `Build`."""

import contextlib
import functools
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from sitebeacon import urls
from sitebeacon.errors import SettingsError, SitebeaconError, file_errors
from sitebeacon.log import LogFunction, show_through
from sitebeacon.settings import load_settings, parse_site_url
from sitebeacon.settings.loading import variable_of
from sitebeacon.settings.schema import FIELDS

_site_url = functools.lru_cache(parse_site_url)


def check_settings(
    settings: Mapping[str, object], *, variables: Iterable[str] = (), config_variable: str = ""
) -> None:
    """Raise `SettingsError` if a setting is wrong, without starting a build.

    `variables` are the names in a config file that is written in Python. Other plugins take their
    settings from such names, so owners will try `SITEBEACON_EXCLUDE`, which would have no effect.
    """
    load_settings(settings, Path())
    unset = {variable_of(name): name for name in FIELDS if name not in settings}
    for variable in variables:
        holder = config_variable or variable.partition("_")[0]
        if variable.lower() == "sitebeacon" and variable != holder:
            raise SettingsError(f"{variable} would have no effect. Rename it to {holder}.")
        if name := unset.get(variable.upper()):
            raise SettingsError(
                f"{variable} would have no effect. Write {holder} = {{{name!r}: ...}} instead."
            )


def watch_mike(
    site_url: str,
    *,
    mike: Mapping[str, object],
    settings: Mapping[str, object] | None = None,
    config_dir: str | os.PathLike[str] = ".",
    log: LogFunction | None = None,
) -> None:
    """In mike's own process, keep the root's files right, and tell `sitebeacon publish`."""
    from sitebeacon.versions.mike import Versioned

    loaded = load_settings({} if settings is None else settings, Path(config_dir))
    Versioned(parse_site_url(site_url, "site_url"), mike).watch(loaded, show_through(log))


def note_deploy(
    *,
    before: Mapping[str, bytes],
    after: Mapping[str, bytes],
    settings: Mapping[str, object] | None = None,
    config_dir: str | os.PathLike[str] = ".",
    log: LogFunction | None = None,
) -> None:
    """Tell `sitebeacon publish` of a deploy that moves or deletes sites and builds none.

    `before` and `after` give the content of each folder's sitebeacon.json, by the folder's URL.
    """
    from sitebeacon.send import replacement

    def by_site(manifests: Mapping[str, bytes]) -> dict[str, bytes]:
        return {parse_site_url(url, "A folder's URL"): data for url, data in manifests.items()}

    loaded = load_settings({} if settings is None else settings, Path(config_dir))
    with file_errors():
        replacement.note(by_site(before), by_site(after), loaded, show_through(log))


def page_url(site_url: str, file: str, link: str | None = None) -> str:
    """The absolute URL of `file`, a path in the folder that is published at `site_url`.

    `link` is how the generator links to the page, with or without percent-encoding. It is used
    only if a host would serve `file` there.
    """
    path = urls.path_of_file(file) if link is None else urls.path_of_page(file, link)
    return _site_url(site_url, "The site's URL") + path


def rewritten_body(body: str, *, before: str, after: str) -> str:
    """`body` as it stands once plugins have rewritten the whole page from `before` to `after`.

    What they added around it stays out. If it cannot be found again, it is returned as it was.
    """
    from sitebeacon.content import bodies

    return bodies.after_rewrites(body, before, after)


@contextlib.contextmanager
def exit_on_error(log: LogFunction | None = None) -> Iterator[None]:
    """Log a `SitebeaconError` and exit with its status, where a generator would print a traceback.

    `log` is as for `Build`.
    """
    try:
        yield
    except SitebeaconError as error:
        (log or logging.getLogger("sitebeacon").log)(logging.ERROR, f"sitebeacon: {error}")
        raise SystemExit(error.exit_status) from None
