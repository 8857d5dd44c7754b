"""A built folder as an adapter: where it is, which site it holds, and its settings and pages."""

import dataclasses
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from sitebeacon._support.memory import few_collections
from sitebeacon.api import Build
from sitebeacon.catalogue.listing import Effort
from sitebeacon.content.reader import Progress
from sitebeacon.errors import InvalidArgument, SettingsError, file_errors
from sitebeacon.folder.docs_folder import with_sources
from sitebeacon.folder.scan import scan
from sitebeacon.log import Log, Show, show_through
from sitebeacon.pages.model import BuiltPage, Site
from sitebeacon.report.model import Report, RunReport
from sitebeacon.send.plan import Invocation
from sitebeacon.settings import Settings, parse_site_url
from sitebeacon.settings.config import NO_CONFIG, Config
from sitebeacon.settings.loading import variable_of

if TYPE_CHECKING:
    from sitebeacon.versions.mike import Versioned

PrintReport = Callable[[RunReport, Log], None]


@dataclasses.dataclass(frozen=True)
class BuiltFolder:
    site: Site
    settings: Settings
    config: Config

    @classmethod
    def find(
        cls, folder: Path | None, config: Config, flags: Mapping[str, object], url_label: str
    ) -> "BuiltFolder":
        """Flags outrank the environment, then sitebeacon.toml, then the generator's config."""

        def given(name: str) -> object:
            flag = flags.get(name)
            return (
                (os.environ.get(variable_of(name)) or config.value(name)) if flag is None else flag
            )

        url = parse_site_url(typed, url_label) if (typed := given("site_url")) else None
        # With no folder named, only the generator's config can say what to build.
        config = config.for_site(folder, url if folder else None)
        if generator := config.generator:
            folder, url = folder or generator.output, url or generator.site_url
        if folder is None:
            raise SettingsError(
                f"{NO_CONFIG} Name the built folder: sitebeacon build DIR --site-url URL"
            )
        if url is None and (other := config.for_site(None, None).generator):
            raise SettingsError(
                f"{other.file} builds into {other.output}, not {folder}. Leave the folder out, or "
                f"give its address with {url_label}."
            )
        settings = config.settings(flags)
        site = Site(parse_site_url(url, url_label), folder, has_generator=False)
        return cls(site, settings, config)

    @property
    def versioned(self) -> "Versioned":
        from sitebeacon.versions.mike import Versioned

        generator = self.config.generator
        options = {"remote_branch": generator.values.get("remote_branch")} if generator else {}
        for given in generator.plugins("mike") if generator else ():
            options |= given
        return Versioned(self.site.url, options)

    def pages(self) -> list[BuiltPage]:
        """Add each page's front matter, if the generator's config says where the sources are."""
        pages, generator = scan(self.site.output, self.site.url), self.config.generator
        return with_sources(pages, generator, self.site.url) if generator else pages


class FolderBuild(Build):
    """A build whose pages are finished HTML. They come from a scan, and so need no checking."""

    def __init__(
        self, folder: BuiltFolder, show: Show, print_report: PrintReport | None = None
    ) -> None:
        site, invocation, generator = folder.site, Invocation(), folder.config.generator
        if os.environ.get("MIKE_DOCS_VERSION") and generator and generator.names_url(site.url):
            site, invocation = folder.versioned.place(site, invocation)
        self._pages = dataclasses.replace(folder, site=site).pages()
        self._print_report = print_report
        self._start(site, folder.settings, invocation, show, is_partial=False)

    def write_folder(self, workers: int, progress: Progress | None = None) -> None:
        pages, self._pages = self._pages, []
        self._write(pages, Effort(workers, progress), had_errors=False)

    def _reported(self, report: RunReport) -> None:
        if self._print_report:
            self._print_report(report, self._job.log)


@few_collections()
def build_folder(
    folder: str | os.PathLike[str],
    *,
    site_url: str | None = None,
    workers: int = 1,
    **settings: object,
) -> Report:
    """Write the sitemap, the key file and the manifest into `folder`, and send what changed.

    `settings` override the config files that the command would read, and the environment
    overrides them. Each of several `workers` is a process that imports the main module again.
    Messages go to the logger named "sitebeacon". This raises where the command would fail.
    """
    if type(workers) is not int or workers < 1:
        raise InvalidArgument(f"workers cannot be {workers!r}: expected a whole number from 1.")
    with file_errors():
        found = Config.read(None)
        config = dataclasses.replace(found, values={**found.values, **settings})
        built = BuiltFolder.find(Path(folder), config, {"site_url": site_url}, "site_url")
        build = FolderBuild(built, show_through(None))
    build.write_folder(workers)
    return build.finish()
