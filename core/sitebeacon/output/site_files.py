"""Everything that a build adds to the output folder."""

from collections.abc import Mapping

from sitebeacon import files, limits, urls
from sitebeacon.history import codec
from sitebeacon.history.manifest import FILE_NAME, Manifest, Record
from sitebeacon.journal import Journal
from sitebeacon.key import KeyFile
from sitebeacon.output import entries, robots_txt, sitemap
from sitebeacon.output.languages import Complain
from sitebeacon.pages.model import Site
from sitebeacon.selection.catalogue import Catalogue
from sitebeacon.settings import Settings

NEWS_FILE = "sitemap-news.xml"


def is_own(file: str, settings: Settings, key_file: KeyFile | None) -> bool:
    """Whether a file is ours: `include: "*.txt"` must not list the key."""
    if file in (FILE_NAME, "robots.txt") or (key_file and file == key_file.file):
        return True
    is_sitemap = file.startswith(("sitemap", settings.sitemap_file.removesuffix(".xml")))
    return is_sitemap and file.endswith((".xml", ".xml.gz", ".txt")) and "/" not in file


def write_sitemaps(
    site: Site,
    settings: Settings,
    catalogue: Catalogue,
    records: Mapping[str, Record],
    now: int,
    live_robots: str | None,
    complain: Complain,
) -> None:
    names = [settings.sitemap_file]
    sitemap.write(site.output, names[0], site.url, entries.for_pages(catalogue, records, complain))
    if publication := settings.news_publication:
        news = entries.for_news(catalogue, publication, settings.news_include, now, complain)
        sitemap.write(site.output, NEWS_FILE, site.url, news, limits.NEWS_URLS)
        names.append(NEWS_FILE)
    else:
        sitemap.withdraw(site.output, NEWS_FILE, site.url)
    if site.plain_sitemap:
        lines = (f"{site.url}{path}\n".encode() for path in catalogue.listed)
        files.write(site.output / "sitemap.txt", lines)
    if settings.robots_txt and urls.is_host_root(site.url) and catalogue.listed:
        may_create = not robots_txt.is_supplied_by_host(live_robots)
        robots_txt.announce(site.output, site.url, names, may_create=may_create)


def write_manifest(site: Site, manifest: Manifest) -> None:
    files.write(site.output / FILE_NAME, codec.encode(manifest))


def warn_of_size(site: Site, journal: Journal) -> None:
    size = (site.output / FILE_NAME).stat().st_size
    if size > limits.HOSTED_FILE_BYTES:
        journal.warn(
            f"{FILE_NAME} is {size / 1e6:.0f} MB, and some hosts refuse files over 25 MB. If yours "
            "does, keep the file elsewhere and point the 'previous' setting at it"
        )
