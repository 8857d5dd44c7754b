"""`sitebeacon diff`."""

import dataclasses
import functools
from collections.abc import Mapping
from pathlib import Path

import click

from sitebeacon import urls
from sitebeacon._support import http
from sitebeacon._support.clock import TimeBudget
from sitebeacon.cli import terminal
from sitebeacon.cli.options import settings_options
from sitebeacon.cli.target import Target, configured_folder, read_manifest
from sitebeacon.errors import SettingsError, SitebeaconError
from sitebeacon.explain.presentation import Presentation
from sitebeacon.explain.site import Explainer
from sitebeacon.folder.adapter import BuiltFolder
from sitebeacon.live import fetching
from sitebeacon.live.live_pages import OTHER_BYTES, LivePages
from sitebeacon.log import Log, count
from sitebeacon.manifest.model import FILE_NAME, Manifest
from sitebeacon.settings import Settings
from sitebeacon.settings.config import DEFAULT_CONFIG, Config

_SECONDS = 120.0


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.argument("pages", metavar="[PAGE]...", nargs=-1)
@click.option("--site-url", help="The live site. Default: the one that DIR was built for.")
@settings_options("content_selector", "ignore_selectors", "max_wait")
def diff(
    folder: Path | None, pages: tuple[str, ...], config: Path | None, as_json: bool, **flags: object
) -> None:
    """Show the words, links and media that differ from the live site.

    Compares each PAGE, or else every page that changed. Writes nothing and sends nothing.
    Beside a mkdocs.yml or zensical.toml, it takes DIR from there.

    \b
    Examples:
      sitebeacon diff
      sitebeacon diff site guide/install/ faq.html
    """
    configs = Config.read(config)
    folder = folder or configured_folder(configs)
    manifest = read_manifest(str(folder)) if (folder / FILE_NAME).exists() else None
    built = _find(folder, manifest, configs, flags)
    site, settings = built.site, built.settings
    log = Log(settings.key, functools.partial(terminal.show, as_json=as_json))
    files = built.pages()
    budget = TimeBudget(_SECONDS if settings.max_wait is None else settings.max_wait)
    explainer = Explainer(site, settings, files, manifest, _live_manifest(site.url, budget, log))
    paths = [_path_of(page, explainer) for page in pages]
    explanation = explainer.explain(paths, LivePages(site.url, budget, needs_exact_bytes=False))

    if rewritten := sum(page.problem == OTHER_BYTES for page in explanation.pages):
        log.warn(
            f"for {count(rewritten, 'page')}, {OTHER_BYTES}. Some differences may come from "
            "the host's rewriting, or from a deploy that is under way"
        )
    log.flush()
    settings = dataclasses.replace(settings, config_file=_config_file(built, manifest))
    shown = Presentation(site.url, explanation, settings, bool(pages))
    if as_json:
        terminal.print_json(shown.as_json(), log)
    else:
        for line in shown.as_lines(log.clean):
            terminal.print_line(line)
    if any(page.change == "unknown" for page in explanation.pages):
        click.get_current_context().exit(1)


def _find(
    folder: Path, manifest: Manifest | None, config: Config, flags: Mapping[str, object]
) -> BuiltFolder:
    """The folder's manifest gives the site's URL, and the selectors unless others are set."""
    if manifest is None:
        return BuiltFolder.find(folder, config, flags, "--site-url")
    flags = {**flags, "site_url": flags["site_url"] or manifest.site}
    built = BuiltFolder.find(folder, config, flags, "--site-url")
    recorded = {
        name: getattr(manifest.method, name)
        for name in ("content_selector", "ignore_selectors")
        if not getattr(built.settings, name)
    }
    return dataclasses.replace(built, settings=built.config.settings(flags, recorded))


def _live_manifest(site: str, budget: TimeBudget, log: Log) -> Manifest | None:
    found = fetching.fetch_manifest(site + FILE_NAME, budget)
    if isinstance(found, Manifest):
        return found
    if not http.seems_absent(found):
        raise SitebeaconError(f"{found.why}. Try `sitebeacon check {site}`.")
    log.warn(f"{site} has no {FILE_NAME}, so every page is fetched and no removal is shown")
    return None


def _path_of(typed: str, explainer: Explainer) -> str:
    """A page may be named by its URL, its path in the site or its built file."""
    site, file = explainer.site, Path(typed).absolute()
    if file.is_relative_to(site.output.absolute()):
        spelling: str | None = urls.encode_file(file.relative_to(site.output.absolute()).as_posix())
    else:
        spelling = urls.below_or_home(
            site.url, Target(site.url, explainer.settings, None).url(typed or "/")
        )
    if spelling is None or (path := explainer.path_of(spelling)) is None:
        raise SettingsError(
            f"{typed!r} is not a listed page of {site.url}. Give its URL, or a path such as "
            f"guide/install/. `sitebeacon status {site.output}` says which pages are left out."
        )
    return path


def _config_file(built: BuiltFolder, manifest: Manifest | None) -> str:
    """Name the place where the build that made this folder looks for its settings."""
    if manifest is None or manifest.method.source == "html":
        return str(DEFAULT_CONFIG)
    generator = built.config.generator
    return f"sitebeacon's settings in {generator.file if generator else Settings.config_file}"
