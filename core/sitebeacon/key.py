"""The key file: where it is, which URLs it covers, and whether the live site serves it."""

import dataclasses
import glob
import re
from pathlib import Path
from urllib.parse import unquote

from sitebeacon import urls
from sitebeacon._support import files, http
from sitebeacon._support.clock import Failure, OnWait, TimeBudget
from sitebeacon.errors import SettingsError
from sitebeacon.settings import Settings, parsers

_SHORTEST_RANDOM = 16


@dataclasses.dataclass(frozen=True)
class KeyNotLive(Failure):
    """The host answered, and the key is not there."""


@dataclasses.dataclass(frozen=True, slots=True, repr=False)
class KeyFile:
    key: str
    url: str
    file: str | None
    """The file's place in the built site, or None if it is hosted elsewhere."""

    @classmethod
    def of(cls, site: str, settings: Settings) -> "KeyFile | None":
        if not settings.key:
            return None
        location = (settings.key_location or "/").replace("<key>", settings.key)
        if location.endswith("/"):
            location += f"{settings.key}.txt"
        if not parsers.is_url(location):
            location = site + urls.encode_file(location.removeprefix("./").lstrip("/"))
        url = urls.normalise(location)
        if urls.host(url) != urls.host(site):
            raise SettingsError(
                f"The setting 'key_location' is on {urls.host(url)}, but engines accept a key "
                f"file only on the site's own host. Move it to {urls.host(site)}."
            )
        path = urls.below(site, url)
        file = unquote(path) if path and urls.is_clean_path(path) else None
        return cls(settings.key, url, file)

    @property
    def scope(self) -> str:
        """The folder whose URLs this file covers."""
        return self.url.partition("?")[0].rpartition("/")[0] + "/"

    @property
    def is_at_default_place(self) -> bool:
        return self.url == f"{urls.origin(self.url)}/{self.key}.txt"

    def covers(self, url: str) -> bool:
        return urls.below(self.scope, url) is not None

    def write(self, output: Path) -> None:
        if self.file is None:
            return
        target = output / self.file
        held = text_of(target.read_bytes()) if target.is_file() else ""
        if held and not parsers.KEY.fullmatch(held):
            raise SettingsError(
                "The key file would overwrite a file that holds something else. "
                "Remove that file or choose another 'key_location'."
            )
        files.write(target, self.key.encode())

    def verify(self, budget: TimeBudget, on_wait: OnWait | None = None) -> Failure | None:
        """Say why an engine could not verify the key. With `on_wait`, wait for it to go live."""

        def attempt() -> Failure | None:
            failure = self.examine(http.fetch_text_once(self.url, budget))
            if isinstance(failure, KeyNotLive):
                return dataclasses.replace(failure, is_temporary=on_wait is not None)
            return failure

        return budget.retry(attempt, on_wait)

    def examine(self, fetched: http.Fetched) -> Failure | None:
        """Judge what the host serves at the key file's URL."""
        if isinstance(fetched, http.Present):
            is_right = text_of(fetched.body) == self.key
            return None if is_right else self._not_live("it does not hold the key")
        if isinstance(fetched, http.Absent) or fetched.may_be_absent:
            return self._not_live(fetched.why)
        why = f"the key cannot be checked, as {self.url} cannot be read: {fetched.why}"
        return Failure(why, is_temporary=fetched.is_temporary, retry_after=fetched.retry_after)

    def _not_live(self, why: str) -> KeyNotLive:
        return KeyNotLive(f"the key file is not live yet ({self.url}: {why})")


def text_of(key_file: bytes) -> str:
    return files.decode(key_file).strip()


def text_if_small(file: Path) -> str | None:
    """Give the text of a file, if it is small enough to be a key file."""
    return text_of(file.read_bytes()) if file.is_file() and file.stat().st_size < 1024 else None


def reveals_key(output: Path, settings: Settings, file: str) -> bool:
    """Whether a built file's name would reveal a key, either this build's or an earlier one's."""
    if settings.key and settings.key in file and file.endswith(".txt"):
        return True
    is_named = file == (settings.key_location or "").removeprefix("./").lstrip("/")
    text = text_if_small(output / file) if is_named or file.endswith(".txt") else None
    return bool(text and parsers.KEY.fullmatch(text) and (is_named or text in Path(file).name))


def keys_in(output: Path, location: str | None) -> dict[str, str]:
    """Give the name of each file that could be the built site's key file, by its key."""
    pattern = glob.escape(location or "/").replace("<key>", "*")
    pattern = (f"{pattern}*.txt" if pattern.endswith("/") else pattern).lstrip("/")
    if parsers.is_url(pattern):
        return {}
    return {
        text: file.name
        for file in sorted(output.glob(pattern))
        if (text := text_if_small(file)) and parsers.KEY.fullmatch(text)
        if file.name == Path(pattern.replace("*", text)).name
        or "*" not in pattern.replace("[*]", "")
    }


def is_generated(key: str) -> bool:
    """Whether a tool made this up. A changelog.txt that says "changelog" is no key file."""
    if len(key) >= _SHORTEST_RANDOM and key.isalnum() and len(re.findall(r"\d+", key)) > 1:
        return True
    is_hex = bool(re.fullmatch(r"[0-9a-f-]+", key, re.IGNORECASE))
    is_mixed = bool(re.search(r"\d", key) and re.search(r"[a-fA-F]", key))
    return is_hex and (is_mixed or len(key) >= 2 * _SHORTEST_RANDOM)


def find_key(output: Path, location: str | None) -> str | None:
    """Read the key of a site that was built with one, unless there are several."""
    found = list(keys_in(output, location))
    keys = list(filter(is_generated, found)) or found
    return keys[0] if len(keys) == 1 else None
