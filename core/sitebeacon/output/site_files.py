"""Everything that a build adds to the output folder."""

from collections.abc import Mapping

from sitebeacon import limits, urls
from sitebeacon._support import files
from sitebeacon.history.generator_sitemap import GeneratorSitemap
from sitebeacon.indexnow import key
from sitebeacon.indexnow.key import KeyFile
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import FILE_NAME, Manifest, Record
from sitebeacon.output import entries, robots_txt, sitemap
from sitebeacon.output.languages import Complain
from sitebeacon.pages.model import Site
from sitebeacon.selection.catalogue import Catalogue
from sitebeacon.settings import Settings

NEWS_FILE = "sitemap-news.xml"


def reveals_key(site: Site, settings: Settings, file: str) -> bool:
    """Whether a file's name would reveal a key, either this build's or an earlier one's."""
    if settings.key and settings.key in file and file.endswith(".txt"):
        return True
    return bool(key.key_in(site.output, file, settings.key_location))


def is_own(site: Site, settings: Settings, key_file: KeyFile | None, file: str) -> bool:
    """Whether a file is ours, or any key file: `include: "*.txt"` must not publish a key."""
    if file in (FILE_NAME, "robots.txt") or (key_file and file == key_file.file):
        return True
    if reveals_key(site, settings, file):
        return True
    is_sitemap = file.startswith(("sitemap", settings.sitemap_file.removesuffix(".xml")))
    return is_sitemap and file.endswith((".xml", ".xml.gz", ".txt")) and "/" not in file


def write_sitemaps(
    site: Site,
    settings: Settings,
    catalogue: Catalogue,
    records: Mapping[str, Record],
    now: int,
    host_robots: robots_txt.HostRobots,
    replaced: GeneratorSitemap,
    complain: Complain,
) -> None:
    names = [settings.sitemap_file]
    pages = entries.for_pages(catalogue, records, replaced.links, complain)
    sitemap.write(site.output, names[0], site.url, pages, omitted_digests=replaced.digests_to_keep)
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
        dropped = [] if (site.output / NEWS_FILE).exists() else [NEWS_FILE]
        robots_txt.announce(site, names, dropped, may_create=host_robots.may_be_replaced)


def write_manifest(site: Site, manifest: Manifest) -> None:
    files.write(site.output / FILE_NAME, codec.encode(manifest))
