"""Translating between the public records and the internal ones."""

import functools
from collections.abc import Callable, Container, Iterable, Iterator

from sitebeacon import urls
from sitebeacon._support.messages import Log
from sitebeacon.api import records
from sitebeacon.indexnow.sender import Outcome
from sitebeacon.manifest.model import Change
from sitebeacon.pages import folder
from sitebeacon.pages.declared import Declared
from sitebeacon.pages.model import Entry, Kind, Page, Site, Translation
from sitebeacon.report.model import Report

_KINDS = {
    "page": Kind.PAGE,
    "article": Kind.ARTICLE,
    "listing": Kind.LISTING,
    "later-listing": Kind.LATER_LISTING,
}
_SENT = (Outcome.SENT, Outcome.UNCONFIRMED)
_DONE = (Outcome.SENT, Outcome.UNDELIVERABLE)


def internal_pages(given: Iterable[records.Page], site: Site, *, scan_output: bool) -> list[Page]:
    """Of two pages with one file, the later is the one on disk."""
    absolute = functools.cache(functools.partial(_absolute, site.url))
    pages = {page.file: _internal_page(page, site, absolute) for page in given}
    return [*pages.values(), *(_other_files(site, pages) if scan_output else ())]


def _internal_page(page: records.Page, site: Site, absolute: Callable[[str], str]) -> Page:
    return Page(
        file=page.file,
        url=site.url + urls.path_of_file(page.file) if page.url is None else absolute(page.url),
        kind=_KINDS[page.kind] if page.kind else Kind.of_file(page.file),
        body=page.body,
        own_template=page.own_template,
        entries=tuple(Entry(absolute(entry.url), entry.title) for entry in page.entries),
        declared=_declared(page),
        translation=_translation(page.translation),
        withheld=page.left_out,
        source=page.source,
        alternates=tuple(page.alternates.items()) if page.alternates else (),
    )


def _translation(given: records.Translation | None) -> Translation | None:
    return Translation(given.group, given.language, given.is_default) if given else None


def _absolute(site: str, link: str) -> str:
    if link.startswith(("http://", "https://", "/", "../")):
        return urls.resolve(site, link) or link
    return site + ("" if link == "." else urls.encode(link.removeprefix("./")))


def _declared(page: records.Page) -> Declared:
    declared = Declared.read(page.metadata or {}, page.timezone)
    if page.resolve_link:
        declared = declared.with_links(page.resolve_link)
    if page.priority is None and not page.changefreq and not page.problems:
        return declared
    return declared._replace(
        priority=None if page.priority is None else str(round(abs(float(page.priority)), 3)),
        changefreq=page.changefreq,
        problems=(*declared.problems, *page.problems),
    )


def _other_files(site: Site, known: Container[str]) -> Iterator[Page]:
    for file in folder.walk(site.output):
        if file not in known:
            yield Page(file, site.url + urls.path_of_file(file), Kind.of_file(file), is_stray=True)


def public_report(report: Report, log: Log) -> records.Report:
    delivery = report.delivery
    changes = report.details.changes if report.details else {}

    def urls_that_were(change: Change) -> tuple[str, ...]:
        return tuple(delivery.url_of(path) for path in changes if changes[path].change is change)

    outcomes = {delivery.url_of(path): result.outcome for path, result in delivery.results.items()}
    return records.Report(
        summary=log.clean(report.summary()),
        added=urls_that_were(Change.ADDED),
        changed=urls_that_were(Change.CHANGED),
        removed=urls_that_were(Change.REMOVED),
        sent=tuple(url for url, outcome in outcomes.items() if outcome in _SENT),
        pending=tuple(url for url, outcome in outcomes.items() if outcome not in _DONE),
        warnings=tuple(log.warnings),
    )
