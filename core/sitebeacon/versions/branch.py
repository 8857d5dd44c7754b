"""One commit of mike's branch: its files, versions and manifests. The working tree is not used."""

import dataclasses
import functools
import os
import posixpath
from collections.abc import Mapping
from urllib.parse import unquote

from sitebeacon import key
from sitebeacon._support import git
from sitebeacon.content.facts import UNCOMPARED, Method
from sitebeacon.errors import SitebeaconError
from sitebeacon.live import versions
from sitebeacon.live.versions import Version
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import FILE_NAME, Build, Manifest, Mode, Record
from sitebeacon.pages import sitemap_reader

_HERE = "."
_NO_BUILD = Build("0" * 16, sequence=0, time=0, commit=None, delivery=Mode.NEVER, has_key=False)


@dataclasses.dataclass(frozen=True)
class Branch:
    commit: str | None
    """This is None before the first deploy."""
    prefix: str
    root: str
    """The URL of the folder `prefix`, which holds the versions."""

    @classmethod
    def at(cls, revision: str, prefix: str, root: str) -> "Branch":
        return cls(git.commit_of(_HERE, revision), prefix.strip("/"), root)

    def file_at(self, url: str) -> str:
        return posixpath.join(self.prefix, unquote(url.removeprefix(self.root)))

    def read(self, file: str) -> bytes | None:
        return (
            git.output(_HERE, "cat-file", "blob", f"{self.commit}:{file}") if self.commit else None
        )

    @functools.cached_property
    def files(self) -> set[str]:
        command = ("ls-tree", "-rz", "--name-only", "--full-tree", self.commit or "")
        return set(git.fields(_HERE, *command)) if self.commit else set()

    @functools.cached_property
    def versions(self) -> list[Version]:
        """The default version comes first."""
        listed, home = (
            self.read(self.file_at(name)) or b"" for name in ("versions.json", "index.html")
        )
        return versions.default_first(self.root, versions.listed_in(self.root, listed), home)

    def version_at(self, url: str) -> Version | None:
        return next((version for version in self.versions if url in version), None)

    def manifest_at(self, url: str) -> Manifest | None:
        """`url` is a version's own, or the root. A folder built without sitebeacon has none."""
        try:
            return codec.decode(self.read(self.file_at(url + FILE_NAME)) or b"", url + FILE_NAME)
        except codec.InvalidManifest:
            return None

    def listed_at(self, version: Version) -> Manifest | None:
        """Give the pages that another tool's sitemap lists in a folder, as a manifest."""
        try:
            sitemap = sitemap_reader.parse(
                self.read(self.file_at(version[0] + "sitemap.xml")) or b""
            )
        except sitemap_reader.InvalidSitemap:
            return None
        locations = (
            sitemap.locations if sitemap and not (sitemap.is_ours or sitemap.is_index) else []
        )
        paths = (path for url in version for path in sitemap_reader.by_path(url, locations))
        if not (pages := dict.fromkeys(paths, Record(UNCOMPARED, ""))):
            return None
        return Manifest(
            site=version[0],
            build=_NO_BUILD,
            method=Method("html"),
            pages=pages,
            removed={},
            pending={},
        )

    def manifests(self) -> dict[str, bytes]:
        """Give the content of each version's manifest, by each URL at which it is served."""
        found = ((v, self.read(self.file_at(v[0] + FILE_NAME))) for v in self.versions)
        return {url: content for version, content in found if content for url in version}

    def keys_in(self, url: str) -> list[str]:
        """Give the key of each key file in a version's own folder, or at the root."""
        folder = self.file_at(url)
        names = (f.removeprefix(folder)[:-4] for f in self.files if f.startswith(folder))
        return [
            name
            for name in sorted(filter(key.is_generated, names))
            if key.text_of(self.read(f"{folder}{name}.txt") or b"") == name
        ]

    def amend(self, branch: str, changes: Mapping[str, bytes | None]) -> None:
        """Replace this commit with one that also writes each file, or deletes it for None."""
        commit = git.output(_HERE, "cat-file", "commit", f"{self.commit}") or b""
        head, _, message = commit.partition(b"\n\n")
        fields = dict(line.split(b" ", 1) for line in head.splitlines())
        script = [
            b"commit refs/heads/%b\ncommitter %b\n" % (branch.encode(), fields[b"committer"]),
            _data(message),
            b"from %b\n" % fields[b"parent"] if b"parent" in fields else b"",
            b'M 040000 %b ""\n' % fields[b"tree"],
        ]
        for file, content in changes.items():
            name = b'"%b"' % b"".join(b"\\%03o" % byte for byte in os.fsencode(file))
            script.append(
                b"D %b\n" % name
                if content is None
                else b"M 100644 inline %b\n%b" % (name, _data(content))
            )
        if git.output(_HERE, "fast-import", "--quiet", "--force", given=b"".join(script)) is None:
            raise SitebeaconError(f"git could not amend the last commit of {branch}.")


def _data(content: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(content), content)
