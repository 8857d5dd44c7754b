"""`sitebeacon build`."""

import functools
from pathlib import Path

import click

from sitebeacon._support.memory import few_collections
from sitebeacon.cli import terminal
from sitebeacon.cli.options import settings_options
from sitebeacon.content.workers import COMMAND_WORKERS
from sitebeacon.folder.adapter import BuiltFolder, FolderBuild
from sitebeacon.settings.config import Config
from sitebeacon.settings.schema import FIELDS


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option("--site-url", help="The address at which DIR is published.")
@settings_options(*FIELDS)
@few_collections()
def build(folder: Path | None, config: Path | None, as_json: bool, **flags: object) -> None:
    """Do the plugins' job on any built folder.

    Writes the sitemap, the key file and the manifest into DIR, and in CI sends what changed.
    Beside a mkdocs.yml or zensical.toml, it takes DIR, the URL and the settings from there.

    \b
    Examples:
      zensical build && sitebeacon build
      sitebeacon build site --site-url https://example.org/
      sitebeacon build public --config sitebeacon.toml --submit after-deploy
    """
    built = BuiltFolder.find(folder, Config.read(config), flags, "--site-url")
    show = functools.partial(terminal.show, as_json=as_json)
    run = FolderBuild(built, show, terminal.print_json if as_json else None)
    with terminal.progress_bar("Reading pages") as progress:
        run.write_folder(COMMAND_WORKERS, progress)
    run.finish()
