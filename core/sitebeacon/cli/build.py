"""`sitebeacon build`."""

import functools
import gc
import os
import sys
from pathlib import Path

import click

from sitebeacon._support import values
from sitebeacon.cli import terminal
from sitebeacon.cli.options import Config, settings_options
from sitebeacon.errors import SettingsError
from sitebeacon.settings import parse_site_url
from sitebeacon.settings.loading import variable_of
from sitebeacon.settings.schema import FIELDS


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--site-url", help="The address at which DIR is published.")
@click.option(
    "--strip-html/--no-strip-html", default=None, help="The host serves x.html at the URL x."
)
@settings_options(*FIELDS)
def build(
    folder: Path,
    site_url: str | None,
    strip_html: bool | None,
    config: Path | None,
    as_json: bool,
    **flags: object,
) -> None:
    """Do the plugins' job on any built folder.

    Writes the sitemap, the key file and the manifest into DIR, and in CI sends what changed.

    \b
    Examples:
      sitebeacon build site --site-url https://example.org/
      sitebeacon build public --config sitebeacon.toml --submit after-deploy
    """
    from sitebeacon.ci.policy import Invocation
    from sitebeacon.pages.folder import scan
    from sitebeacon.pages.model import Site
    from sitebeacon.report.formats import as_json as report_as_json
    from sitebeacon.run.build import Pipeline

    gc.set_threshold(200_000)  # a large site is millions of small objects, and no cycles
    file = Config.read(config)
    settings = file.settings(flags)

    def folder_setting(name: str, flag: object) -> object:
        weaker = os.environ.get(variable_of(name)) or file.values.get(name)
        return weaker if flag is None else flag

    url = parse_site_url(folder_setting("site_url", site_url), "--site-url")
    try:
        strip_html = values.yes_no(folder_setting("strip_html", strip_html) or False)
    except ValueError as error:
        raise SettingsError(f"The setting 'strip_html' is not valid: {error}.") from None

    pages = scan(folder, url, strip_html=strip_html)
    site = Site(url, folder, has_generator=False)
    pipeline = Pipeline(
        site, settings, Invocation(), functools.partial(terminal.show, as_json=as_json)
    )
    with terminal.progress_bar("Reading pages") as progress:
        written = pipeline.write(pages, progress=progress)
    report = written.finish()
    if as_json:
        sys.stdout.buffer.writelines(report_as_json(report, written.job.log))
    written.fail_if_undelivered(report)
