"""The files that engines need at the root of mike's branch, where mike writes none."""

import itertools
import tempfile
from pathlib import Path
from xml.sax.saxutils import escape

from msgspec.structs import replace

from sitebeacon import limits, urls
from sitebeacon._support import files
from sitebeacon.catalogue import rules
from sitebeacon.log import Log, examples
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import FILE_NAME, Manifest, Redirect
from sitebeacon.manifest.robots import Robots
from sitebeacon.output import robots_txt, sitemap
from sitebeacon.output.entries import SitemapEntry
from sitebeacon.pages import sitemap_reader
from sitebeacon.redirects.stubs import stub_page
from sitebeacon.settings import Settings
from sitebeacon.versions.branch import Branch

Files = dict[str, bytes | None]
"""The content of each file to write, or None to delete it."""


def root_files(branch: Branch, unversioned: Manifest | None, settings: Settings, log: Log) -> Files:
    """Give the changes to make. `unversioned` is the manifest of a site that was at the root."""
    sitemaps, named = _sitemaps(branch, settings, log)
    wanted = sitemaps | _navigation(branch)
    if settings.robots_txt:
        wanted |= _robots_txt(branch, named, log)
    if unversioned:
        wanted |= _former_pages(branch, unversioned, settings, log)
    return {file: content for file, content in wanted.items() if content != branch.read(file)}


def _may_write(branch: Branch, file: str) -> bool:
    """Whether a file is ours, or nothing is in its way."""
    if file not in branch.files:
        return not any(folder.rstrip("/") in branch.files for folder in urls.folders_of(file))
    return sitemap_reader.MARK.encode() in sitemap_reader.opening_of(branch.read(file) or b"")


def key_files(before: Branch, after: Branch, key: str | None, *, is_newest: bool) -> Files:
    """A version's own copy goes when the version does, and then its removal could not be sent.

    A key file cannot carry our mark. One is ours if it has our exact bytes and a version has it.
    """
    ours = {
        file: name.encode()
        for name in before.keys_in(before.root)
        if before.read(file := before.file_at(f"{name}.txt")) == name.encode()
        if any(before.file_at(f"{each[0]}{name}.txt") in before.files for each in before.versions)
    }
    wanted = (
        {after.file_at(f"{key}.txt"): key.encode()} if key and (is_newest or not ours) else ours
    )
    stale: Files = dict.fromkeys(ours.keys() - wanted.keys())
    return stale | {file: content for file, content in wanted.items() if file not in after.files}


def _sitemaps(branch: Branch, settings: Settings, log: Log) -> tuple[Files, str | None]:
    """Give the root's sitemap, and the URL of the one that robots.txt should name."""
    own = branch.file_at("sitemap")
    earlier = (f for f in branch.files if f.startswith(own) and "/" not in f.removeprefix(own))
    found: Files = {file: None for file in earlier if _may_write(branch, file)}
    version = branch.versions[0] if branch.versions else None
    manifest = version and branch.manifest_at(version[0])
    if version and manifest and manifest.site not in version:  # Its canonical links lead elsewhere.
        if not (version := branch.version_at(manifest.site)):
            log.warn(
                f"engines will find no sitemap, since no version is at {manifest.site}, which "
                "canonical_version names. Give one that alias, or correct the option"
            )
        manifest = version and branch.manifest_at(version[0])
    if not version:
        return found, None
    site = manifest.site if manifest else version[0]
    theirs = site + (settings.sitemap_file if manifest else "sitemap.xml")
    name = "sitemap.xml" if _may_write(branch, f"{own}.xml") else "sitemap-default.xml"
    is_for_engines = _loc(site) in (branch.read(branch.file_at(version[0] + "sitemap.xml")) or b"")
    if manifest and (not is_for_engines or len(manifest.pages) > limits.SITEMAP_URLS):
        # The version's own sitemap is only for navigation, or is an index, which cannot be nested.
        pages = manifest.pages.items()
        entries = (SitemapEntry(site + p, page.lastmod, images=page.images) for p, page in pages)
        with tempfile.TemporaryDirectory() as folder:
            sitemap.write(Path(folder), name, branch.root, entries)
            written = {branch.file_at(f.name): f.read_bytes() for f in Path(folder).iterdir()}
        found |= {file: content for file, content in written.items() if _may_write(branch, file)}
    elif name == "sitemap.xml":
        found[f"{own}.xml"] = sitemap.index_of(theirs)
    else:
        return found, theirs
    return found, branch.root + name


def _navigation(branch: Branch) -> Files:
    """Material navigates by a version's sitemap, which must not name an alias that it has lost."""
    found: Files = {}
    for version in branch.versions:
        file = branch.file_at(version[0] + "sitemap.xml")
        lost = (alias for other in branch.versions if other != version for alias in other[1:])
        if (content := branch.read(file)) and _may_write(branch, file):
            for alias in lost:
                content = content.replace(_loc(alias), _loc(version[0]))
            found[file] = content
    return found


def _loc(site: str) -> bytes:
    return f"<loc>{escape(site)}".encode()


def _robots_txt(branch: Branch, sitemap_url: str | None, log: Log) -> Files:
    """Sites under several prefixes share the file, so each changes only its own line."""
    is_below_top = branch.root.endswith(f"/{branch.prefix}/")
    file = "robots.txt" if is_below_top else branch.file_at("robots.txt")
    text = files.decode(branch.read(file) or robots_txt.NEW_FILE.encode())
    if not _may_write(branch, file):
        if sitemap_url and sitemap_url not in Robots(text).sitemaps:
            log.warn(
                f"engines will not find the sitemap. Add to {file} on the branch: "
                f"Sitemap: {sitemap_url}"
            )
        return {}
    folders = (branch.root, *itertools.chain(*branch.versions))
    starts = tuple(f"Sitemap: {folder}sitemap" for folder in folders)
    at_root = (f.removeprefix(branch.file_at("")) for f in branch.files)
    names = (name for name in at_root if name.startswith("sitemap") and "/" not in name)
    owners = {
        f"Sitemap: {branch.root}{n}" for n in names if not _may_write(branch, branch.file_at(n))
    }
    lines = [line for line in text.splitlines() if line in owners or not line.startswith(starts)]
    lines += [f"Sitemap: {sitemap_url}"] if sitemap_url else []
    return {file: "".join(f"{line}\n" for line in lines).encode()}


def _former_pages(branch: Branch, former: Manifest, settings: Settings, log: Log) -> Files:
    """Lead the URLs of a site that was at the root to the same pages of the default version."""
    manifest_file = branch.file_at(FILE_NAME)
    version = branch.versions[0] if branch.versions else None
    if not (version and (default := branch.manifest_at(version[0]))):
        return {manifest_file: codec.encode(former)}
    ours = (path for path, redirect in former.redirects.items() if redirect.is_ours)
    paths = sorted({*former.pages, *ours, *former.stale})
    moves = {path: redirect.target for path, redirect in default.redirects.items()}
    by_identity = {
        urls.identity(p): to for p, to in (moves | {p: p for p in default.pages}).items()
    }
    is_retired, folder = rules.matcher(settings.retired), version[-1]
    found: Files = {}
    redirects, stale = {}, []
    for path in paths:
        names = urls.files_at(branch.file_at(path))
        file = next((name for name in names if name in branch.files), None)
        file = file or (names[0] if path.endswith(("/", ".html")) or not path else names[-1])
        target = by_identity.get(urls.identity(path))
        if path.startswith(
            tuple(url.removeprefix(branch.root) for v in branch.versions for url in v)
        ):
            continue
        if not _may_write(branch, file):
            stale += (
                [path] if urls.identity(path) else []
            )  # `mike set-default` replaces the home page.
        elif target is None or is_retired(path) or not settings.redirect_moves:
            found[file] = None
        else:
            found[file] = stub_page(branch.root + path, folder + target)
            redirects[path] = Redirect(folder.removeprefix(branch.root) + target, True, True)
    if stale:
        also = ", with the root's sitemap.xml" if branch.listed_at([branch.root]) else ""
        log.warn(
            f"the branch still has pages from before it had versions: {examples(stale)}. Delete "
            f"them there{also}, and they will redirect to {folder}"
        )
    emptied = replace(former, pages={}, removed={}, pending={}, broken={})
    return found | {
        manifest_file: codec.encode(replace(emptied, redirects=redirects, stale=tuple(stale)))
    }
