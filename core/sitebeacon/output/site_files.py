"""Everything that a build adds to the output folder."""

from collections.abc import Mapping

from sitebeacon import limits, urls
from sitebeacon._support import files
from sitebeacon.catalogue.model import Catalogue
from sitebeacon.key import KeyFile
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import FILE_NAME, Manifest
from sitebeacon.output import entries, navigation, robots_txt, sitemap
from sitebeacon.output.languages import Complain
from sitebeacon.pages.model import Site
from sitebeacon.redirects.stubs import stub_page
from sitebeacon.settings import Settings

NEWS_FILE = "sitemap-news.xml"


def write(
    site: Site,
    settings: Settings,
    catalogue: Catalogue,
    manifest: Manifest,
    *,
    may_add_robots: bool,
) -> list[tuple[str, str]]:
    """Give the path and the problem of each page of which a sitemap had to leave something out."""
    problems = [
        (path, problem)
        for path, (page, facts) in catalogue.listed.items()
        if page.declared.problems or facts.problems
        for problem in (*page.declared.problems, *facts.problems)
    ]
    if key_file := KeyFile.of(site.url, settings):
        key_file.write(site.output)
    # The manifest comes first, since our sitemap without one reads as a faulty deploy.
    write_manifest(site, manifest)
    if site.published_at:
        navigation.write(site.output, (site.published_at + path for path in catalogue.listed))
        return []
    names = _write_sitemaps(
        site, settings, catalogue, manifest, lambda *each: problems.append(each)
    )
    if settings.robots_txt and urls.is_host_root(site.url) and catalogue.listed:
        dropped = [] if (site.output / NEWS_FILE).exists() else [NEWS_FILE]
        robots_txt.announce(site, names, dropped, may_create=may_add_robots)
    return list(dict.fromkeys(problems))


def write_stubs(site: Site, stubs: Mapping[str, str | None], *, has_aliases: bool) -> None:
    """Write a redirect to each target, and delete each file that has none."""
    for file, target in stubs.items():
        if target is None:
            (site.output / file).unlink(missing_ok=True)
        else:
            within = site.url if has_aliases else None
            page = stub_page(site.url + urls.encode_file(file), target, relative_within=within)
            files.write(site.output / file, page)


def write_manifest(site: Site, manifest: Manifest) -> None:
    files.write(site.output / FILE_NAME, codec.encode(manifest))


def _write_sitemaps(
    site: Site, settings: Settings, catalogue: Catalogue, manifest: Manifest, complain: Complain
) -> list[str]:
    names, replaced, now = [settings.sitemap_file], catalogue.generator_sitemap, manifest.build.time
    pages = entries.for_pages(catalogue, manifest.pages, replaced.links, complain)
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
    return names
