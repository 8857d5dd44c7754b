"""Asking the live site about the previous build."""

import contextlib
import dataclasses
import itertools
import time
from collections.abc import Iterator

from sitebeacon import limits, urls
from sitebeacon._support import files, http, values
from sitebeacon._support.clock import TimeBudget
from sitebeacon.history import sitemap_reader
from sitebeacon.history.sitemap_reader import InvalidSitemap, SitemapFile
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import FILE_NAME, Manifest
from sitebeacon.selection.robots import Robots

_TRIES_AT_BAD_JSON = 3
_LEAST_TIME_FOR_SITEMAPS = 10.0


class Unreadable(Exception):
    """Something is there, or may be, but it cannot be read."""

    def __init__(self, url: str, why: object) -> None:
        super().__init__(f"{url} cannot be read: {why}")
        self.is_offline = isinstance(why, http.FetchError) and why.temporary
        self.is_hopeless = isinstance(why, http.FetchError) and not why.temporary
        self.is_corrupt = isinstance(why, codec.InvalidManifest)


@dataclasses.dataclass
class LiveSitemap:
    dates: dict[str, int | None]
    """By path. Only our own dates are kept: other tools write the day of the build."""
    is_ours: bool


@dataclasses.dataclass
class LiveView:
    manifest: Manifest | None = None
    sitemap: LiveSitemap | None = None
    """Looked for only when there is no manifest."""
    robots: str | None = None
    fault: Unreadable | None = None
    wait_left: float = 0.0


def survey(site: str, manifest_url: str, sitemap_file: str, budget: TimeBudget) -> LiveView:
    view = LiveView()
    try:
        view.manifest = _persist_with_manifest(site, manifest_url, budget)
    except Unreadable as fault:
        view.fault = fault
    if not (view.fault and view.fault.is_offline):
        with contextlib.suppress(http.FetchError):
            reply = http.get(urls.origin(site) + "/robots.txt", budget)
            if reply.status == 200 and not is_html(reply):
                view.robots = files.decode(reply.body)
    if view.manifest is None:
        try:
            view.sitemap = _find_sitemap(site, sitemap_file, Robots(view.robots or ""), budget)
        except Unreadable as fault:
            view.fault = view.fault or fault
    view.wait_left = budget.left
    return view


def is_html(reply: http.Reply) -> bool:
    """Some hosts answer every missing path with the home page and 200."""
    return files.decode(reply.body[:256]).lstrip().startswith("<")


def fetch(url: str, budget: TimeBudget, limit: int, *, retry: bool = True) -> http.Reply | None:
    """A reply of 200 or 403, which from S3 means "missing" too; None for a 404 or 410."""
    try:
        if retry:
            reply = http.with_retries(lambda: http.get(url, budget, limit), budget)
        else:
            reply = http.get(url, budget, limit)
    except http.FetchError as error:
        raise Unreadable(url, error) from None
    if reply.status not in (200, 403, 404, 410):
        raise Unreadable(url, f"the host answers {reply.status}")
    return reply if reply.status in (200, 403) else None


def fetch_manifest(url: str, budget: TimeBudget, *, retry: bool = True) -> Manifest | None:
    return _manifest_in(fetch(url, budget, limits.MANIFEST_BYTES, retry=retry), url)


def manifest_at_or_above(url: str, budget: TimeBudget) -> Manifest | None:
    """For a URL that may be a page's and not its site's."""
    folder = url
    while not (manifest := fetch_manifest(folder + FILE_NAME, budget, retry=False)):
        if urls.is_host_root(folder):
            break
        folder = folder.rsplit("/", 2)[0] + "/"
    return manifest


def _manifest_in(reply: http.Reply | None, url: str) -> Manifest | None:
    if reply is None or reply.status != 200 or is_html(reply):
        return None
    try:
        return codec.decode(reply.body, url)
    except codec.InvalidManifest as error:
        raise Unreadable(url, error) from None


def _persist_with_manifest(site: str, url: str, budget: TimeBudget) -> Manifest | None:
    tries = itertools.count(1)
    while True:
        reply = fetch(url, budget, limits.MANIFEST_BYTES)
        if reply and reply.status == 403:
            home = fetch(site, budget, limits.PAGE_BYTES)
            if home and home.status == 403:
                raise Unreadable(url, "the host answers 403, for the home page too")
        try:
            return _manifest_in(reply, url)
        except Unreadable:  # it may have been caught in mid-upload
            if (attempt := next(tries)) == _TRIES_AT_BAD_JSON or not budget.pause(attempt):
                raise


def _find_sitemap(
    site: str, sitemap_file: str, robots: Robots, budget: TimeBudget
) -> LiveSitemap | None:
    names = (sitemap_file, "sitemap.xml", "sitemap.xml.gz", "sitemap.txt")
    declared = filter(None, (urls.resolve(site, link) for link in robots.sitemaps[:5]))
    for url in dict.fromkeys([*(site + name for name in names), *declared]):
        if urls.below(site, url) is None:
            continue
        found = None
        for _, sitemap in walk_sitemaps(url, budget):
            found = found or LiveSitemap({}, sitemap.is_ours)
            for location in () if sitemap.is_index else sitemap.locations:
                path = urls.below(site, urls.resolve(site, location.url) or "")
                if location.url and path is not None and urls.is_clean_path(path):
                    found.dates[path] = _moment(location.lastmod) if found.is_ours else None
            if len(found.dates) > limits.SITE_URLS:
                raise Unreadable(url, f"it lists over {limits.SITE_URLS:,} URLs")
        if found:
            return found
    return None


def _moment(lastmod: str | None) -> int | None:
    try:
        return values.moment(lastmod) if lastmod else None
    except ValueError:
        return None


def walk_sitemaps(start: str, budget: TimeBudget) -> Iterator[tuple[str, SitemapFile]]:
    """A sitemap and, if it is an index, its parts on the same host. Nothing if it is missing."""
    deadline = time.monotonic() + max(budget.left, _LEAST_TIME_FOR_SITEMAPS)
    queue = [start]
    for url in queue:
        if time.monotonic() > deadline:
            raise Unreadable(start, "its parts take longer to fetch than max_wait allows")
        reply = fetch(url, budget, limits.SITEMAP_BYTES)
        try:
            sitemap = sitemap_reader.parse(reply.body) if reply and reply.status == 200 else None
        except InvalidSitemap as error:
            raise Unreadable(url, error) from None
        if sitemap is None:
            if url == start:
                return
            raise Unreadable(url, f"it is missing, although {start} lists it")
        yield url, sitemap
        for location in sitemap.locations if sitemap.is_index else ():
            part = urls.resolve(url, location.url)
            if part and urls.host(part) == urls.host(start) and part not in queue:
                queue.append(part)
            if len(queue) > limits.FETCHED_SITEMAPS:
                raise Unreadable(start, f"it has over {limits.FETCHED_SITEMAPS} parts")
