"""`state_dir`: what this machine remembers. Losing it, or failing to write it, loses no change.

docs/manifest.md lists its files.
"""

import contextlib
import json
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from sitebeacon._support import files
from sitebeacon._support.messages import Log
from sitebeacon.content.facts import digest_of
from sitebeacon.errors import SitebeaconError
from sitebeacon.manifest.model import FILE_NAME, Pending, PendingState

REPORT = "report.json"
_LOCK_SECONDS = 900
_KEEP_SECONDS = 7 * 86400  # as long as a CDN may serve an old manifest


class State:
    def __init__(self, state_dir: Path, site: str, log: Log, *, is_rehearsal: bool = False) -> None:
        """What a loopback endpoint took in a rehearsal is still owed to a real one."""
        self._receipts = "rehearsals" if is_rehearsal else "receipts"
        self._root = state_dir
        self._folder = state_dir / "sites" / digest_of(site.encode())
        self._log = log
        self._has_warned = False
        self.manifest = self._folder / FILE_NAME
        self.cache = self._folder / "pages.cache"
        self.report = state_dir / REPORT

    def save(self, path: Path, content: bytes | Iterable[bytes]) -> None:
        try:
            if not (ignore := self._root / "sites" / ".gitignore").exists():
                files.write(ignore, b"*\n")
            files.write(path, content)
        except (SitebeaconError, OSError) as error:
            if not self._has_warned:
                self._log.warn(f"state_dir is not kept up to date. {error}")
            self._has_warned = True

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keep another build from reading the local copy until this one has replaced it."""
        import filelock

        with contextlib.ExitStack() as stack:
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(filelock.FileLock(self._folder / "lock", _LOCK_SECONDS))
            except filelock.Timeout:
                raise SitebeaconError(
                    f"Another build has held {self._root} for {_LOCK_SECONDS // 60} minutes. "
                    "Stop it, or give each build its own state_dir."
                ) from None
            except (OSError, NotImplementedError):
                pass  # `save` reports a folder that cannot be written
            yield

    def record_settings(self, settings: Mapping[str, object]) -> None:
        self.save(self._folder / "settings.json", json.dumps(settings, indent=1).encode())

    def recorded_settings(self) -> dict[str, object]:
        return read_json(self._folder / "settings.json")

    def add_receipts(self, debts: Mapping[str, Pending], *, confirmed: bool) -> None:
        by_build: dict[str, list[str]] = {}
        for path, debt in debts.items():
            by_build.setdefault(debt.event.build, []).append(path)
        by_build.pop("", None)  # asked for by hand, and owed by no build
        for build, paths in by_build.items():
            receipt = json.dumps({"confirmed" if confirmed else "unconfirmed": paths}).encode()
            self.save(self._folder / self._receipts / f"{build}-{digest_of(receipt)}.json", receipt)

    def outstanding(self, owed: Mapping[str, Pending]) -> dict[str, Pending]:
        """The debts that no receipt clears."""
        left = dict(owed)
        builds = {debt.event.build for debt in owed.values()}
        for file in self._entries("receipts", self._receipts):
            if (build := file.name.partition("-")[0]) not in builds:
                continue
            for outcome, paths in read_json(file).items():
                for path in map(str, paths if isinstance(paths, list) else ()):
                    if path not in left or left[path].event.build != build:
                        continue
                    if outcome == "confirmed":
                        del left[path]
                    else:
                        left[path] = left[path]._replace(standing=PendingState.UNCONFIRMED)
        return left

    def begin_sending(self, build: str) -> None:
        self.save(self._folder / "unfinished" / build, b"")

    def end_sending(self, build: str) -> None:
        with contextlib.suppress(OSError):
            (self._folder / "unfinished" / build).unlink()

    def is_unfinished(self, build: str) -> bool:
        return any(file.name == build for file in self._entries("unfinished"))

    def prune(self, builds_in_use: set[str]) -> None:
        for file in self._entries("receipts", "rehearsals", "unfinished"):
            with contextlib.suppress(OSError):
                is_old = file.stat().st_mtime < time.time() - _KEEP_SECONDS
                if is_old and file.name.partition("-")[0] not in builds_in_use:
                    file.unlink()

    def _entries(self, *folders: str) -> list[Path]:
        entries: list[Path] = []
        for name in set(folders):
            with contextlib.suppress(OSError):
                entries += (self._folder / name).iterdir()
        return entries


def read_bytes(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None


def read_json(path: Path) -> dict[str, object]:
    """A JSON object; empty if the file is missing or damaged."""
    try:
        document = json.loads(files.decode(read_bytes(path) or b""))
    except (ValueError, RecursionError):
        return {}
    return document if isinstance(document, dict) else {}
