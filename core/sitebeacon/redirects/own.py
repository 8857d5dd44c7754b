"""The redirects that sitebeacon writes: for pages that moved, and for the `redirects` setting."""

import dataclasses
import functools
from collections.abc import Container, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from sitebeacon import urls
from sitebeacon.catalogue import rules
from sitebeacon.catalogue.model import Catalogue
from sitebeacon.content.facts import digest_of_stream
from sitebeacon.errors import SettingsError
from sitebeacon.history.model import History
from sitebeacon.key import reveals_key
from sitebeacon.live.live_pages import LivePages
from sitebeacon.manifest.model import Manifest, Record, RemovalKind
from sitebeacon.pages.model import Kind, LeftOut, Site
from sitebeacon.redirects import stubs
from sitebeacon.redirects.routes import End, Route, Router, without_tail
from sitebeacon.settings import Settings


class OwnRedirects(NamedTuple):
    """Every mapping but `files` is keyed by the old path."""

    moves: dict[str, str]
    """The present path of every page that moved, in this build or before."""
    unchanged: dict[str, Record]
    """The earlier record of each page that moved now and was not edited, by its new path."""
    not_compared: set[str]
    closest: dict[str, str]
    carried: dict[str, str]
    """The moves that get a redirect, which later builds write again."""
    written: dict[str, str]
    """The URL that each of our stubs leads to."""
    new: dict[str, str]
    """The same, for the moves that no deploy has redirected yet."""
    files: dict[str, str | None]
    """The target of each stub to write, by its file. None is for a stub of ours to delete."""
    stale: dict[str, str]
    """The file of each removed page that an earlier build left in the output folder."""


def plan_redirects(
    site: Site, settings: Settings, catalogue: Catalogue, history: History, live: LivePages
) -> OwnRedirects:
    known, listed = history.published_manifests, catalogue.listed
    folder = _Folder(site, catalogue, known, [old for old, _ in settings.redirects])
    moves, unchanged, not_compared = dict[str, str](), dict[str, Record](), set[str]()
    closest: dict[str, str] = {}
    for manifest in known:
        if manifest.pages.keys() <= listed.keys() or listed.keys() <= manifest.pages.keys():
            continue
        from sitebeacon.redirects.pairing import Pairing  # Few builds need these modules.

        pairs = Pairing(catalogue, site.output, folder.needs_redirect).find(manifest, live)
        moves = {old: move.path for old, move in pairs.moves.items()} | moves
        unchanged = {
            new: manifest.pages[old] for old, (new, same) in pairs.moves.items() if same
        } | unchanged
        not_compared |= pairs.not_compared
        closest = pairs.closest | closest
    moves = _collapsed(
        {old: new for old, new in (_moved_earlier(known) | moves).items() if old not in listed}
    )

    is_retired = rules.matcher(settings.retired)
    carried = {old: new for old, new in moves.items() if not is_retired(old)}
    carried = carried if settings.redirect_moves else {}
    configured = _configured(site, settings, folder.former_paths)
    wanted = {old: site.url + new for old, new in carried.items()} | configured
    written, files = _stubs(folder, wanted, required=configured)
    stale = {
        path: file
        for path, file in folder.stale.items()
        if file not in files and not reveals_key(site.output, settings, file)
    }
    told = {*configured, *(known[0].redirects if known else ())}
    new = {old: written[old] for old in sorted(written.keys() - told)}
    return OwnRedirects(
        moves, unchanged, not_compared - moves.keys(), closest, carried, written, new, files, stale
    )


def _moved_earlier(known: list[Manifest]) -> dict[str, str]:
    """A recent move that got no redirect counts too. The first manifest outranks the others."""
    moves: dict[str, str] = {}
    for manifest in reversed(known):
        for path, removal in manifest.removed.items():
            if removal.kind is RemovalKind.MOVED and removal.target is not None:
                moves[path] = removal.target
        for path, redirect in manifest.redirects.items():
            if redirect.is_ours and redirect.target is not None:
                moves[path] = redirect.target
        for path in manifest.pages.keys() & moves.keys():
            del moves[path]
    return moves


def _collapsed(moves: dict[str, str]) -> dict[str, str]:
    """Make each chain one step, and drop any that ends in a loop."""
    ends: dict[str, str | None] = {}
    for start in moves:
        chain, path = [], start
        while path in moves and path not in ends:
            ends[path] = None
            chain.append(path)
            path = moves[path]
        ends |= dict.fromkeys(chain, ends.get(path, path))
    return {old: new for old, new in ends.items() if new is not None}


def _configured(site: Site, settings: Settings, former_paths: set[str]) -> dict[str, str]:
    """Give the URL that the setting names for each old path, spelt as that path was listed."""
    found = {}
    for old, new in settings.redirects:
        path = urls.below_or_home(site.url, urls.in_site(site.url, old) or "")
        if path is None or not urls.is_clean_path(path):
            raise SettingsError(
                f"The setting 'redirects' has {old!r}, which is outside {site.url}. Give a path "
                "within the site, such as guide/old/."
            )
        found[path] = urls.in_site(site.url, new) or new
    return urls.respelled(found, former_paths)


@dataclasses.dataclass
class _Folder:
    """The output folder as it would be without any stub of ours."""

    site: Site
    catalogue: Catalogue
    known: list[Manifest]
    configured: list[str]

    def __post_init__(self) -> None:
        output, host, listed = self.site.output, self.catalogue.host_rules, self.catalogue.listed
        named = (
            path for each in self.known for path in (*each.pages, *each.redirects, *each.stale)
        )
        self.former_paths = {path for path in named if path not in listed}
        paths = self.former_paths | {urls.encode(old).lstrip("/") for old in self.configured}
        on_disk = Router(output, host, listed)
        files = {p: file for p in paths if (file := on_disk.file_of(host.vercel.respell(p)))}
        self.our_stubs: dict[str, str | None] = {
            file: None for file in files.values() if stubs.is_ours(output / file)
        }
        self.router = Router(output, host, listed, self.our_stubs)
        were_pages = {p for m in self.known for p in (*m.pages, *m.stale) if p in files}
        self.stale = {path: files[path] for path in were_pages if self._is_stale(path, files[path])}

    def needs_redirect(self, path: str) -> bool:
        return path in self.stale or self._follow(path) == Route(End.MISSING)

    def _follow(self, path: str) -> Route:
        """Vercel's own redirect to another spelling comes first, and leads to no other page."""
        return self.router.follow(self.catalogue.host_rules.vercel.respell(path))

    def free_file_for(self, path: str) -> str | None:
        """Give the file for a stub, unless a page, a file or the owner's redirect is in the way."""
        if path in self.stale:
            return self.stale[path] if self._is_unchanged(path) else None
        if not self.needs_redirect(path):
            return None
        file = unquote(self.catalogue.host_rules.vercel.respell(path), errors="surrogateescape")
        if not file or file.endswith("/"):
            file += "index.html"
        elif Kind.of_file(file) is Kind.FILE:
            file += ".html" if self._serves_without_html else "/index.html"
        # A host would serve the stub a.html in place of the page that is listed as a.
        hides_page = urls.encode_file(file).removesuffix(".html") in self.catalogue.listed
        place = self.site.output / file
        is_taken = file not in self.our_stubs and (place.exists() or place.is_symlink())
        return None if hides_page or is_taken or not self._is_plain_folder(file) else file

    def _is_plain_folder(self, file: str) -> bool:
        """Whether each folder above a file is missing, or is one of the site's own."""
        above = (self.site.output / name.rstrip("/") for name in urls.folders_of(file) if name)
        return not any(each.is_symlink() or each.is_file() for each in above)

    def _is_stale(self, path: str, file: str) -> bool:
        """Whether the generator did not write the file that serves a removed page."""
        url = self.site.url + path  # It may be left out under the host's spelling.
        why = self.catalogue.left_out.get(url) or self._left_out.get(urls.identity(url))
        if (
            (why and why.rule != rules.STRAY)
            or file in self.our_stubs
            or file in self._listed_files
        ):
            return False
        return self._follow(path) == Route(End.SERVED)

    def _is_unchanged(self, path: str) -> bool:
        with (self.site.output / self.stale[path]).open("rb") as stream:
            digest = digest_of_stream(stream)
        records = [each.pages.get(path) for each in self.known]
        records += [each.removed[path].record for each in self.known if path in each.removed]
        return any(record and record.digest == digest for record in records)

    @functools.cached_property
    def _left_out(self) -> dict[str, LeftOut]:
        return {urls.identity(url): why for url, why in self.catalogue.left_out.items()}

    @functools.cached_property
    def _listed_files(self) -> set[str]:
        return {page.file for page, _ in self.catalogue.listed.values()}

    @functools.cached_property
    def _serves_without_html(self) -> bool:
        return any(
            f"{unquote(p)}.html" == each.page.file for p, each in self.catalogue.listed.items()
        )


def _stubs(
    folder: _Folder, wanted: Mapping[str, str], *, required: Container[str]
) -> tuple[dict[str, str], dict[str, str | None]]:
    """Give the URL at the end of each chain, by old path and by file.

    A fault in a required redirect is the owner's to mend. Any other faulty one is not written.
    """
    site, output, catalogue = folder.site.url, folder.site.output, folder.catalogue
    spellings = {urls.identity(p): p for p in (*wanted, *catalogue.listed)} if required else {}

    def respelled(url: str) -> str:
        """Spell `a` or `a.html` as the listed page or the old path `a/`."""
        path = urls.below_or_home(site, page := without_tail(url))
        if path is None or path in catalogue.listed or path in wanted:
            return url
        return site + spellings.get(urls.identity(path), path) + url.removeprefix(page)

    # The setting comes last, and so wins where two paths need one file.
    olds = {file: old for old in wanted if (file := folder.free_file_for(old))}
    links = {file: respelled(wanted[old]) for file, old in olds.items()}
    router = Router(output, catalogue.host_rules, catalogue.listed, folder.our_stubs | links)
    written, files = {}, dict(folder.our_stubs)
    for file, old in olds.items():
        route = router.follow_link(links[file])
        url = route.target or ""
        if route.end is End.SERVED:
            written[old] = files[file] = url + route.tail
        elif old in required:
            fault = "back to itself" if route.end is End.LOOP else f"to {url}, which is missing"
            raise SettingsError(
                f"In the setting 'redirects', {old or '/'!r} leads {fault}. Give the path of a "
                "page, such as guide/new/, or the full URL of one on another site."
            )
    return written, files
