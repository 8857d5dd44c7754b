"""Working under mike, or Zensical's fork of it.

mike reads the config in its own process, builds in another, and then commits. With
`canonical_version: latest`, every version's site URL is /latest/, although only the version that
has that alias is published there.
"""

import argparse
import dataclasses
import functools
import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sitebeacon import urls
from sitebeacon._support.clock import TimeBudget
from sitebeacon.errors import SitebeaconError
from sitebeacon.history.model import Former
from sitebeacon.live import fetching
from sitebeacon.live.versions import CANONICAL_VERSION_GAIN
from sitebeacon.log import Log, Show, examples
from sitebeacon.manifest.model import FILE_NAME, Manifest
from sitebeacon.pages.model import Site
from sitebeacon.send import replacement
from sitebeacon.send.plan import Invocation
from sitebeacon.settings import Settings
from sitebeacon.versions.branch import Branch
from sitebeacon.versions.root import key_files, root_files

VERSION_VARIABLE = "MIKE_DOCS_VERSION"
# mike tells its build nothing but the version, so its own process passes its arguments on.
_ARGUMENTS = "_SITEBEACON_MIKE_ARGUMENTS"


@dataclasses.dataclass(frozen=True)
class Versioned:
    root: str
    options: Mapping[str, Any]
    """The options of mike's plugin, with the config's `remote_branch`."""

    def place(self, site: Site, invocation: Invocation) -> tuple[Site, Invocation]:
        """Say where the version that mike is building is published, and which one it follows."""
        command, own = self._command, self._url_of(os.environ[VERSION_VARIABLE])
        branch = Branch.at(command.branch, command.deploy_prefix, self.root)
        aliases = [url for url in map(self._url_of, command.words[2:]) if url != own]
        named = self.options.get("canonical_version")
        canonical = self._url_of(str(named)) if named else own
        steps = [] if named else ["set mike's canonical_version to an alias"]
        if command.alias_type == "redirect":  # An alias's folder then holds no pages to list.
            site = site._replace(url=own, alias=canonical)
            steps.insert(0, "use symlink or copy as mike's alias_type")
        elif canonical in (own, *aliases, *(branch.version_at(own) or ())):
            site = site._replace(url=canonical)
        else:
            site = site._replace(url=canonical, published_at=own)
        advice = f"{', and '.join(steps)}: {CANONICAL_VERSION_GAIN}"
        return site, invocation._replace(
            deployed_by="mike",
            is_other_version=site.published_at is not None,
            former=self._former(branch, site, aliases),
            advice=advice if steps and aliases and site.url == own else None,
        )

    def _former(self, branch: Branch, site: Site, aliases: list[str]) -> Former | None:
        """Give the version that loses an alias to this one, or else the default version."""
        taken = [(version, alias) for alias in aliases if (version := branch.version_at(alias))]
        others = [(version, version[0]) for version in branch.versions[:1]]
        for version, address in (*taken, *others):
            if manifest := branch.manifest_at(version[0]):
                # For the same URL, the live manifest comes first, and this one only stands in.
                is_replaced = address in aliases and manifest.site != site.url
                return Former(manifest, address, is_replaced, pages_at=version[0])
        if not branch.versions and (unversioned := self._unversioned(branch)):
            return Former(unversioned, self.root)
        for version, address in taken if branch.versions else [([self.root], self.root)]:
            if listed := branch.listed_at(version):
                return Former(listed, address, is_only_a_list=True)
        return None

    def _unversioned(self, *branches: Branch) -> Manifest | None:
        """Give the manifest of a site that was at the root, before it had versions."""
        found: object = next(filter(None, (each.manifest_at(self.root) for each in branches)), None)
        if not (found or branches[-1].versions):
            found = fetching.fetch_manifest(self.root + FILE_NAME, TimeBudget(5, retries=False))
        return found if isinstance(found, Manifest) and found.site == self.root else None

    def watch(self, settings: Settings, show: Show) -> None:
        """In mike's own process, add the root's files to its commit, before it pushes that."""
        from mike.git_utils import Commit, GitEmptyCommit

        os.environ[_ARGUMENTS] = json.dumps(sys.argv[1:])
        finish = getattr(Commit.finish, "__wrapped__", Commit.finish)

        @functools.wraps(finish)
        def finish_and_amend(commit: Commit) -> None:
            command, log = self._command, Log(settings.key, show)
            before = Branch.at(command.branch, command.deploy_prefix, self.root)
            try:
                finish(commit)
            except GitEmptyCommit:  # mike counts this as a success.
                replacement.note({}, {}, settings, show, url_if_none=self.root)
                raise
            try:
                self._after_commit(before, settings, show, log)
            except (SitebeaconError, OSError) as error:  # mike's own work is done, and stands.
                log.warn(f"the root's files are not up to date: {error}")
            log.flush()

        Commit.finish = finish_and_amend  # type: ignore[method-assign]

    def _after_commit(self, before: Branch, settings: Settings, show: Show, log: Log) -> None:
        command = self._command
        after = Branch.at(command.branch, command.deploy_prefix, self.root)
        is_deploy = command.words[:1] == ["deploy"]
        # With no key set, the default version's is used. That may be older than the root's.
        defaults = [(branch, each) for branch in (after, before) for each in branch.versions[:1]]
        committed = (key for branch, version in defaults for key in branch.keys_in(version[0]))
        key = settings.key or next(committed, None)
        is_newest = bool(settings.key) or (
            is_deploy and self._url_of(command.words[1]) in defaults[0][1]
        )
        settings = dataclasses.replace(settings, key=key)
        if not is_deploy:  # A build leaves a note of its own.
            manifests = before.manifests(), after.manifests()
            replacement.note(*manifests, settings, show, url_if_none=self.root)
            _warn_of_moved_aliases(before, after, settings, log)
        if settings.root_files:
            unversioned = self._unversioned(after, before)
            if not (unversioned or before.versions):
                unversioned = before.listed_at([self.root])
            changes = root_files(after, unversioned, settings, log)
            if not settings.key_location:
                changes |= key_files(before, after, key, is_newest=is_newest)
            if changes:
                after.amend(command.branch, changes)

    def _url_of(self, name: str) -> str:
        return f"{self.root}{urls.encode_file(name)}/"

    @property
    def _command(self) -> argparse.Namespace:
        return command_line(json.loads(os.environ.get(_ARGUMENTS, "[]")), self.options)


def command_line(arguments: list[str], options: Mapping[str, Any]) -> argparse.Namespace:
    """mike checks these arguments itself. `words` is its command, version and aliases."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("-b", "--branch", default=options.get("remote_branch") or "gh-pages")
    parser.add_argument("--deploy-prefix", default=options.get("deploy_prefix") or "")
    parser.add_argument("--alias-type", default=options.get("alias_type"))
    parser.add_argument("-F", "--config-file", type=Path)
    for flags in ("-r --remote", "-m --message", "-t --title", "-T --template"):
        parser.add_argument(*flags.split())
    for flag in ("--prop-set", "--prop-set-string", "--prop-set-all", "--prop-delete"):
        parser.add_argument(flag)
    for flag in ("-p", "-u", "-q"):  # They may be joined to one of the above, as in -pb.
        parser.add_argument(flag, action="store_true")
    command, rest = parser.parse_known_args(arguments)
    command.words = [word for word in rest if not word.startswith("-")]
    return command


def _warn_of_moved_aliases(before: Branch, after: Branch, settings: Settings, log: Log) -> None:
    """No build runs, so nothing can redirect the pages that the alias's new version lacks."""
    for version, *aliases in before.versions if settings.on_broken_url != "ignore" else ():
        for alias in dict.fromkeys(aliases):
            if (now := after.version_at(alias)) and now[0] != version:
                old, new = before.manifest_at(version), after.manifest_at(now[0])
                kept = {*new.pages, *new.redirects} if new else set()
                if (
                    new
                    and old
                    and (lost := [alias + path for path in old.pages if path not in kept])
                ):
                    log.warn(
                        f"{now[0]} lacks these pages, so their URLs stop working: "
                        f"{examples(lost)}. To redirect them, name them in that version's "
                        "'redirects' setting, and run `mike deploy` for it"
                    )
