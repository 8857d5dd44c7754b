"""The warnings that a build gives about the site itself."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from sitebeacon import limits, urls
from sitebeacon._support import values
from sitebeacon._support.http import Unknown
from sitebeacon.catalogue import rules
from sitebeacon.catalogue.model import Catalogue, GeneratorSitemap
from sitebeacon.history.diff import Changes
from sitebeacon.history.model import ADOPTED, NEW_SITE, History
from sitebeacon.key import KeyFile
from sitebeacon.live.survey import LiveSite, manifest_url
from sitebeacon.log import count, examples
from sitebeacon.manifest.model import FILE_NAME, Change, Manifest
from sitebeacon.pages.model import LeftOut, Site
from sitebeacon.redirects.review import is_redirect
from sitebeacon.report.model import WHOLE_REPORT, Problem
from sitebeacon.settings import Settings

_SHOWN = 5


def _commonest_rule(left_out: Mapping[str, LeftOut]) -> list[str]:
    """Give the URLs of the rule that leaves out the most."""
    by_rule: dict[str, list[str]] = {}
    for url, why in left_out.items():
        by_rule.setdefault(why.rule, []).append(url)
    return max(by_rule.values(), key=len, default=[])


def about_build(
    site: Site, settings: Settings, catalogue: Catalogue, history: History, changes: Changes
) -> Iterator[str]:
    yield from _about_changes(changes, history, catalogue)
    yield from _about_partial_sitemap(catalogue.generator_sitemap, changes, history)
    yield from _about_settings(settings, KeyFile.of(site.url, settings), catalogue)
    yield from _about_exclude(settings, site, catalogue)
    yield from _about_coverage(catalogue, changes, history)


def about_spelling(site: Site, history: History) -> str | None:
    if not (respelled := history.builds[0].respelled if history.builds else {}):
        return None
    new = max(respelled, key=lambda path: (bool(path), -len(path)))
    return (
        f"{count(len(respelled), 'URL')} took the spelling that the site uses now, such as "
        f"{site.url}{new} for {site.url}{respelled[new]}. Each keeps its date, and is sent once"
    )


def _about_settings(
    settings: Settings, key_file: KeyFile | None, catalogue: Catalogue
) -> Iterator[str]:
    """Warn of settings that are valid, and yet cannot do what the owner meant."""
    listed = (catalogue.site + path for path in catalogue.listed)
    if key_file and catalogue.listed and not any(map(key_file.covers, listed)):
        yield (
            f"the key file covers only {key_file.scope}, where no page is, so no change can be "
            "sent. Remove 'key_location', or name a file at the site's root"
        )
    if settings.strip_html:
        links = (page.facts.canonical or "" for page in catalogue.listed.values())
        if with_html := [link for link in links if link.endswith(".html")]:
            yield (
                "strip_html lists pages without .html, but their canonical links disagree: "
                f"{examples(with_html)}. Make the theme leave .html out of those links"
            )


def _about_exclude(settings: Settings, site: Site, catalogue: Catalogue) -> Iterator[str]:
    """Name each pattern that matches nothing, because it names a source or the base path."""
    excluded = [url.removeprefix(site.url) for url in catalogue.left_out]
    for pattern in (each for each in settings.exclude if not each.startswith("!")):
        for meant in _as_url_paths(pattern, site, settings):
            if any(map(rules.matcher([meant]), catalogue.listed)):
                if not any(map(rules.matcher([pattern]), excluded)):
                    yield (
                        f"exclude has {pattern!r}, which matches no page. It takes paths below "
                        f"{site.url}, so you probably mean {meant!r}"
                    )
                break


def _as_url_paths(pattern: str, site: Site, settings: Settings) -> Iterator[str]:
    """Yield a pattern without each start that is a base path or a folder, and a source's suffix."""
    parts, base = pattern.removeprefix("./").lstrip("/").split("/"), urls.without_origin(site.url)
    for depth in range(len(parts)):
        start, rest = "/".join(parts[:depth]), "/".join(parts[depth:])
        folders = (os.path.join(folder, start) for folder in (".", settings.config_dir))
        if rest and (base.endswith(f"/{start}/") or any(map(os.path.isdir, folders))):
            stem, suffix = os.path.splitext(rest)
            is_source = suffix in (".md", ".rst")
            spellings = (f"{stem.removesuffix('/index')}/", f"{stem}.html") if is_source else [rest]
            yield from (each for each in spellings if each != pattern.lstrip("/"))


def _about_coverage(catalogue: Catalogue, changes: Changes, history: History) -> Iterator[str]:
    """Warn when one rule leaves out most of the site, which is seldom what its owner meant."""
    left_out = _unusual_left_out(catalogue) if catalogue.listed else catalogue.left_out
    most = _commonest_rule(left_out)
    example = f" ({most[0]}: {left_out[most[0]]})" if most else ""
    total = len(catalogue.listed) + len(left_out)
    if not catalogue.listed:
        remedy = "Check the site's URL and the 'exclude' setting"
        yield f"no page is listed, so there is no sitemap{example}. {remedy}"
    elif 2 * len(most) > total:
        problem = f"most of the site is left out: {len(most):,} of {total:,} pages{example}"
        reason = left_out[most[0]]
        if not (is_redirect(reason) or reason.rule in (rules.EXCLUDED, rules.OPTED_OUT)):
            pattern = "/" + most[0].removeprefix(catalogue.site)
            yield (
                f"{problem}. If that is meant, add those pages to the 'exclude' setting, as in "
                f"{pattern!r}, to end this warning"
            )
        elif not history.builds or _takes_effect_now(most, catalogue, changes):
            yield f"{problem}. Check that this is meant"


def _unusual_left_out(catalogue: Catalogue) -> Mapping[str, LeftOut]:
    """Listings, by-products and leftovers are usual. Excluding an index excludes its folder."""
    left_out = catalogue.left_out
    if len(left_out) <= len(catalogue.listed):  # They cannot be most of the site.
        return left_out
    folders = {folder for path in catalogue.listed for folder in urls.folders_of(path) if folder}
    return {
        url: why
        for url, why in left_out.items()
        if (path := url.removeprefix(catalogue.site)) not in folders
        if why.rule not in (rules.BY_PRODUCT, rules.STRAY)
        if not (url in catalogue.listings or urls.looks_like_listing(path))
    }


def _takes_effect_now(left_out: Sequence[str], catalogue: Catalogue, changes: Changes) -> bool:
    """Whether the owner's choice to leave out these URLs is new. It gets only one warning."""
    newly = len(set(left_out).intersection(catalogue.site + path for path in changes.events))
    if not is_redirect(catalogue.left_out[left_out[0]]):
        return newly > 0
    # Each later move adds a redirect, so only the build that makes them the majority counts.
    added = sum(event.change is Change.ADDED for event in changes.events.values())
    earlier_total = len(catalogue.listed) + len(catalogue.left_out) - added
    return 2 * (len(left_out) - newly) <= earlier_total


def _about_partial_sitemap(
    sitemap: GeneratorSitemap, changes: Changes, history: History
) -> Iterator[str]:
    """Warn only of pages that are newly listed, since the owner has heard of the others."""
    added = {path for path, event in changes.events.items() if event.change is Change.ADDED}
    if news := sorted(path for path in sitemap.overruled if path in added or not history.builds):
        yield (
            f"the generator's sitemap is partial ({sitemap.why_partial}), so these pages are "
            f"listed although it omits them: {examples([path or '/' for path in news])}. "
            "If any should not be, add it to the 'exclude' setting"
        )


def about_pages(
    catalogue: Catalogue, problems: Sequence[Problem], history: History, changes: Changes
) -> Iterator[str]:
    """An owner may accept a page's problem, so only a build that adds or edits it says so."""
    published = history.published_manifests
    records = published[0].pages if published else {}

    def is_news(problem: Problem) -> bool:
        path = problem.url.removeprefix(catalogue.site)
        old, new = records.get(path), catalogue.listed.get(path)
        return path in changes.events or not (old and new and old.source == new.facts.source)

    if catalogue.is_closed_to_crawlers:
        yield (
            "robots.txt disallows the whole site, so nothing is sent. If search engines should "
            "find the site, remove that Disallow line"
        )
    remedies = {rules.TOO_LONG: "Shorten it"}
    if not published:  # A post may be meant to link to another site.
        remedies[rules.ELSEWHERE] = f"If it belongs here, give it a URL below {catalogue.site}"
    for reason, remedy in remedies.items():
        if found := [url[:120] for url, why in catalogue.left_out.items() if why.rule == reason]:
            yield f"left out of the sitemap, since {reason}: {examples(found)}. {remedy}"
    news = list(filter(is_news, problems))
    for each in news[:_SHOWN]:
        yield f"{each.url}: {each.problem}"
    if len(news) > _SHOWN:
        yield f"and {count(len(news) - _SHOWN, 'more problem')}: see {WHOLE_REPORT}"


def _about_changes(changes: Changes, history: History, catalogue: Catalogue) -> Iterator[str]:
    had_metadata = any(earlier.manifest.method.has_metadata for earlier in history.builds)
    if had_metadata and not catalogue.reader.method.has_metadata:
        if added := [
            path for path, event in changes.events.items() if event.change is Change.ADDED
        ]:
            yield (
                f"newly listed: {examples(added)}. This build cannot read the pages' front "
                "matter, so if that kept any out of the sitemap, add it to the 'exclude' setting"
            )
    if changes.expired:
        yield (
            f"{count(len(changes.expired), 'removal')} stayed unsent for a year and lapsed. "
            "Nothing needs doing: search engines drop a missing page when they next visit it"
        )


def about_stale_files(files: Sequence[str], output: Path) -> Iterator[str]:
    if files:
        yield (
            f"removed from the site, but the stale file is still in {output} and will be deployed: "
            f"{examples(files)}. Delete it, or clean the folder before each build "
            "(in Pelican, DELETE_OUTPUT_DIRECTORY = True; in Sphinx, `make clean`)"
        )


def about_size(
    site: Site, settings: Settings, manifest: Manifest, history: History
) -> Iterator[str]:
    """The owner need not hear again if the host took as large a file, or it is kept elsewhere."""
    size, most = (site.output / FILE_NAME).stat().st_size, limits.HOSTED_FILE_BYTES
    is_served = history.live and size * len(history.live.pages) >= most * len(manifest.pages)
    if size > most and not is_served and settings.previous in ("auto", "live"):
        yield (
            f"{FILE_NAME} is {size / 1e6:.0f} MB, and some hosts refuse files over 25 MB. If yours "
            "does, keep the file elsewhere and point the 'previous' setting at it"
        )


def about_failures(manifest: Manifest) -> Iterator[str]:
    if manifest.build.failures > 1 and manifest.pending:
        oldest = values.w3c(min(change.since for change in manifest.pending.values()))
        yield (
            f"sending has failed in {manifest.build.failures} builds in a row: "
            f"{count(len(manifest.pending), 'URL')} pending, the oldest since {oldest}. "
            f"`sitebeacon check {manifest.site}` looks for the cause"
        )


def about_robots(site: Site, live: LiveSite, history: History) -> Iterator[str]:
    is_expected = site.has_own_robots or history.problem or live.is_optional
    if isinstance(live.robots, Unknown) and not is_expected:
        yield (
            f"{live.robots.why}. Its rules as last seen apply, and this build writes no "
            "robots.txt. If this repeats, add a robots.txt to the site or fix the host"
        )


def lost_key(settings: Settings, history: History) -> str | None:
    """Describe a build without the key that the site had."""
    if settings.key or not any(earlier.manifest.build.has_key for earlier in history.builds):
        return None
    return (
        "this build has no key, so deploying it drops the key file and stops all sending. "
        "Set INDEXNOW_KEY again"
    )


def about_first_build(site: Site, settings: Settings, history: History) -> list[str]:
    """Say that nothing was compared, why, and what to do if this is not the site's first build."""
    if history.description not in (NEW_SITE, ADOPTED) or history.problem or history.predecessor:
        return []
    if settings.previous == "local":
        why = f"{settings.state_dir} holds no earlier build"
        remedy = "keep that folder between builds, or remove 'previous: local'"
    else:
        why = f"there is no {manifest_url(site.url, settings) or settings.previous}"
        remedy = (
            f"check that the deploy uploads {FILE_NAME} to {site.url}. If the site has moved, set "
            f"'previous' to the URL of {FILE_NAME} at its old address, and build again"
        )
    if history.description == NEW_SITE or history.presumed:
        effect = "Every page counts as new, and is sent once"
    else:
        effect = (
            "Pages that the live sitemap lists are not sent, even if this build edits them. To "
            "send them all once, build with SITEBEACON_FIRST_RUN=all"
        )
    return [
        f"first build: no page was compared with an earlier version, since {why}",
        f"  {effect}.",
        f"  Deploy the whole folder, with its {FILE_NAME}, and later builds send only changes.",
        f"  If sitebeacon has built this site before, {remedy}.",
    ]
