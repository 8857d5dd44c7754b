"""`sitebeacon mike`."""

import functools
import importlib.util
import os
import sys
from typing import Any

import click

from sitebeacon.cli import terminal
from sitebeacon.errors import SettingsError
from sitebeacon.settings.config import NO_CONFIG, Config


def is_zensicals_fork() -> bool:
    return bool(importlib.util.find_spec("mike")) and not importlib.util.find_spec(
        "mike.mkdocs_utils"
    )


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def mike(arguments: tuple[str, ...]) -> None:
    """Run Zensical's fork of mike, with `sitebeacon build` after its build.

    That fork runs no plugin. `sitebeacon publish -- mike ...` uses this command by itself.

    \b
    Example:
      sitebeacon publish -- sh -c 'make api && sitebeacon mike deploy --push 2.0 latest'
    """
    from sitebeacon.folder.adapter import BuiltFolder, FolderBuild
    from sitebeacon.versions.mike import VERSION_VARIABLE, command_line

    if not is_zensicals_fork():
        raise SettingsError(
            "Zensical's fork of mike is not installed beside sitebeacon. Install it there, or with "
            "MkDocs, run mike itself."
        )
    config = Config.read(command_line(list(arguments), {}).config_file).for_site(None, None)
    if config.generator is None:
        raise SettingsError(f"{NO_CONFIG} Name it with --config-file.")
    built = BuiltFolder.find(None, config, {}, "site_url")
    utils: Any = importlib.import_module("mike.utils")

    @functools.wraps(utils.build)
    def build(config_file: str, version: str, **options: object) -> None:
        build.__wrapped__(config_file, version, **options)
        os.environ[VERSION_VARIABLE] = version
        run = FolderBuild(built, terminal.show)
        run.write_folder(workers=1)
        run.finish()

    utils.build, sys.argv = build, ["mike", *arguments]
    built.versioned.watch(built.settings, terminal.show)
    sys.exit(importlib.import_module("mike.driver").main())
