"""`state_dir`: what this machine remembers. docs/manifest.md lists its files."""

import contextlib
import os
import shutil
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

import msgspec

from sitebeacon import urls
from sitebeacon._support import files
from sitebeacon._support.clock import DAY
from sitebeacon.content.facts import digest_of, digest_of_text
from sitebeacon.errors import SettingsError, SitebeaconError
from sitebeacon.history import records
from sitebeacon.history.pending import Backlog, Deploy, Receipts, backlog_of
from sitebeacon.history.records import ENGINES, Records, Sending, UnsentBuild
from sitebeacon.log import Log
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import FILE_NAME, Build, Manifest, Pending

_Entry = TypeVar("_Entry", Sending, UnsentBuild)

REPORT = "report.json"
_CACHE = "pages.cache"
_LOCK_SECONDS = 900
_KEEP_SECONDS = 7 * DAY  # A CDN may serve an old manifest for this long.
# The files are named one by one, since the owner may keep others in the same folder.
_GITIGNORE = f"/.gitignore\n/{REPORT}\n/sites/\n".encode()


def outside(state_dir: Path, output: Path) -> Path:
    """Give a place for `state_dir` that is not published, since its report names private pages."""
    if not state_dir.resolve().is_relative_to(output.resolve()):
        return state_dir
    import platformdirs

    return platformdirs.user_cache_path("sitebeacon") / digest_of(os.fsencode(state_dir.resolve()))


def refuse_copy(state_dir: Path, output: Path, known_files: Iterable[str]) -> None:
    """Stop if the generator copied `state_dir` into the site, as it does a folder of sources."""
    # The known files leave out hidden folders, so look under each ending of the path too.
    endings = (Path(*state_dir.parts[start:]) for start in range(1, len(state_dir.parts) + 1))
    renamed = (Path(file).parent.parent.parent for file in known_files if file.endswith(_CACHE))
    for copy in (output / folder for folder in (*endings, *renamed)):
        if any(copy.glob(f"sites/*/{_CACHE}")):
            raise SettingsError(
                f"{copy} is a copy of state_dir, which names private pages. Delete the copy, and "
                "move state_dir out of the folders that the generator copies into the site."
            )


def move(site: str, old: Path, new: Path) -> None:
    """Take along what an earlier build of a site kept in another `state_dir`."""
    if old != new and (folder := folder_of(old, site)).is_dir():
        shutil.copytree(folder, folder_of(new, site), dirs_exist_ok=True)
        shutil.rmtree(folder)
        (old / REPORT).unlink(missing_ok=True)


def folder_of(state_dir: Path, site: str) -> Path:
    return state_dir / "sites" / digest_of_text(site)


class _SiteOnly(msgspec.Struct):
    site: str


class State:
    def __init__(self, state_dir: Path, site: str, log: Log, endpoint: str = "") -> None:
        self._root, self._folder, self._log = state_dir, folder_of(state_dir, site), log
        is_sandbox = urls.is_loopback(endpoint)
        self._endpoint = digest_of_text(urls.origin(endpoint)) if is_sandbox else ENGINES
        self._address, self._has_warned = endpoint, False
        self.last_build = self._folder / FILE_NAME
        self.last_live = self._folder / "last-live.json"
        self.last_sent = self._folder / "last-sent.json"
        self.local_copies = (self.last_build, self.last_sent, self.last_live)
        self.cache = self._folder / _CACHE
        self.report = state_dir / REPORT

    def save(self, path: Path, content: bytes | Iterable[bytes]) -> None:
        try:
            if not (ignore := self._root / ".gitignore").exists():
                files.write(ignore, _GITIGNORE)
            files.write(path, content)
        except (SitebeaconError, OSError) as error:
            if not self._has_warned:
                self._log.warn(f"state_dir is not kept up to date. {error}")
            self._has_warned = True

    def discard(self, path: Path) -> None:
        with contextlib.suppress(OSError):
            path.unlink()

    @contextlib.contextmanager
    def locked(self, name: str = "lock") -> Iterator[None]:
        """Keep another build from reading the local copy until this one has replaced it."""
        import filelock

        with contextlib.ExitStack() as stack:
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(filelock.FileLock(self._folder / name, _LOCK_SECONDS))
            except filelock.Timeout:
                raise SitebeaconError(
                    f"Another build has held {self._root} for {_LOCK_SECONDS // 60} minutes. "
                    "Stop it, or give each build its own state_dir."
                ) from None
            except (OSError, NotImplementedError):
                pass  # `save` reports a folder that cannot be written.
            yield

    def of_other_sites(self) -> Iterator[tuple[str, "State"]]:
        for file in sorted(self._root.glob(f"sites/*/{FILE_NAME}")):
            if file != self.last_build and (head := records.read_json(file, _SiteOnly)):
                yield head.site, State(self._root, head.site, self._log, self._address)

    def read_last_build(self) -> Manifest | None:
        try:
            return codec.decode(self.last_build.read_bytes(), str(self.last_build))
        except (OSError, codec.InvalidManifest):
            return None

    def save_published(self, *, live: Manifest | None, sent: Manifest | None) -> None:
        """Keep what engines may know, before a build that may be a trial replaces the last one."""
        for file, manifest in ((self.last_live, live), (self.last_sent, sent)):
            if manifest is None:
                self.discard(file)
            elif codec.build_in(file) != manifest.build:
                self.save(file, codec.encode(manifest))

    def record_build(self, settings: Mapping[str, object], *, in_use: Collection[str]) -> None:
        """Note the settings of a new build, and forget old builds that are not `in_use`."""
        oldest = time.time() - _KEEP_SECONDS

        def current(entries: dict[str, _Entry]) -> dict[str, _Entry]:
            return {id: each for id, each in entries.items() if each.time > oldest or id in in_use}

        with self._changing() as held:
            held.settings, held.builds = dict(settings), current(held.builds)
            held.sent = {to: kept for to, sent in held.sent.items() if (kept := current(sent))}

    def record_unsent(self, build: Build, *, is_local: bool) -> None:
        with self._changing() as held:
            is_local = is_local or build.id in self.local_builds
            held.builds[build.id] = UnsentBuild(int(time.time()), build.commit, is_local)

    def record_attempt(self, build: str) -> None:
        """Note that this machine has begun to send for a build, after its deploy."""
        with self._changing() as held:
            held.sending(self._endpoint, build, int(time.time())).has_begun = True

    def record_replacement(self, build: str, paths: Collection[str]) -> None:
        """Note the pages that change as an earlier build goes live. Its old receipts are void."""
        with self._changing() as held:
            entry = held.sending(self._endpoint, build, int(time.time()))
            entry.replaced = sorted({*entry.replaced, *paths})
            entry.accepted = [path for path in entry.accepted if path not in paths]

    def record_receipts(self, changes: Mapping[str, Pending], unconfirmed: Collection[str]) -> None:
        now = int(time.time())
        with self._changing() as held:
            for path, change in changes.items():
                if build := change.event.build:  # A URL from the command line belongs to no build.
                    entry = held.sending(self._endpoint, build, now)
                    (entry.unconfirmed if path in unconfirmed else entry.accepted).append(path)

    @property
    def settings(self) -> dict[str, object]:
        return self._read().settings

    @property
    def local_builds(self) -> set[str]:
        return {id for id, build in self._read().builds.items() if build.is_local}

    def ci_builds(self, commit: str = "") -> set[str]:
        """Give the builds that CI made here, of one commit or of any."""
        return {
            id
            for id, build in self._read().builds.items()
            if not build.is_local and (build.commit or "").lower().startswith(commit.lower())
        }

    @property
    def attempted_builds(self) -> set[str]:
        return {build for build, entry in self._sendings() if entry.has_begun}

    def backlog(self, manifest: Manifest, deploy: Deploy, sending: Collection[str] = ()) -> Backlog:
        """Apply this machine's receipts to a manifest. It is about to send for `sending`."""
        accepted: dict[str, set[str]] = {}
        unconfirmed: dict[str, set[str]] = {}
        replaced: dict[str, int] = {}
        responsible_for, builds = {*self.local_builds, *sending}, manifest.builds_in_use
        for build, entry in self._sendings():
            if entry.has_begun:
                responsible_for.add(build)
            if build in builds:
                accepted.setdefault(build, set()).update(entry.accepted)
                unconfirmed.setdefault(build, set()).update(entry.unconfirmed)
            if build == manifest.build.id:
                replaced |= dict.fromkeys(entry.replaced, entry.time)
        receipts = Receipts(accepted, unconfirmed, responsible_for, replaced)
        return backlog_of(manifest, deploy, receipts)

    def _sendings(self) -> list[tuple[str, Sending]]:
        """What was sent to a real engine counts for a sandbox too."""
        sent = self._read().sent
        return [pair for name in {ENGINES, self._endpoint} for pair in sent.get(name, {}).items()]

    def _read(self) -> Records:
        """The file is read each time, since a `submit` may run beside a build."""
        held = records.read_json(self._folder / records.FILE_NAME, Records)
        with contextlib.suppress(OSError):
            return held or records.migrate(self._folder, self._endpoint)
        return Records()

    @contextlib.contextmanager
    def _changing(self) -> Iterator[Records]:
        file = self._folder / records.FILE_NAME
        with self.locked("state.lock"):
            yield (held := self._read())
            is_new = not os.path.exists(file)
            self.save(file, msgspec.json.encode(held))
            if is_new and os.path.exists(file):
                records.remove_format_1(self._folder)
