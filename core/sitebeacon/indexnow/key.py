"""The key file: where it is, what it vouches for, and whether the live site serves it."""

import dataclasses
import glob
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from sitebeacon import urls
from sitebeacon._support import files, http
from sitebeacon._support.clock import TimeBudget
from sitebeacon.errors import SettingsError
from sitebeacon.settings import Settings, parsers


class Fault(NamedTuple):
    text: str
    is_absence: bool
    """The host answered, and the key is not there."""


@dataclasses.dataclass(frozen=True, slots=True, repr=False)
class KeyFile:
    key: str
    url: str
    file: str | None
    """Its place in the built site; None when it is hosted elsewhere."""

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
        """The folder whose URLs this file vouches for."""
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

    def fault_in(self, reply: http.Reply) -> str | None:
        if reply.status != 200:
            return f"{self.url} answers {reply.status}"
        return None if text_of(reply.body) == self.key else f"{self.url} does not hold the key"

    def live_fault(self, budget: TimeBudget) -> Fault | None:
        """Why an engine could not verify the key now; None if it could."""
        try:
            reply = http.with_retries(lambda: http.get(self.url, budget), budget)
        except http.FetchError as error:
            return Fault(f"{self.url} cannot be read: {error}", is_absence=False)
        text = self.fault_in(reply)
        return Fault(text, is_absence=not reply.is_temporary_failure) if text else None


def text_of(key_file: bytes) -> str:
    return files.decode(key_file).strip()


def text_if_small(file: Path) -> str | None:
    """What a file holds, if it is small enough to be a key file."""
    return text_of(file.read_bytes()) if file.is_file() and file.stat().st_size < 1024 else None


def find_key(output: Path, location: str | None) -> str | None:
    """The key of a built site, read from its key file, unless there are several."""
    pattern = glob.escape(location or "/").replace("<key>", "*")
    pattern = (f"{pattern}*.txt" if pattern.endswith("/") else pattern).lstrip("/")
    if parsers.is_url(pattern):
        return None
    keys = {
        text
        for file in output.glob(pattern)
        if (text := text_if_small(file)) and parsers.KEY.fullmatch(text)
        if "*" not in pattern.replace("[*]", "") or text in file.name
    }
    return keys.pop() if len(keys) == 1 else None
