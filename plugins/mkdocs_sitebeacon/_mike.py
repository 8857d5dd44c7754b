"""Working under mike, which keeps each version of a site in a folder of one git branch.

mike loads the plugins in its own process, and then runs any build in another. With
`canonical_version: latest`, it sets every version's site_url to /latest/, although only the
version that has that alias is published there.
"""

from __future__ import annotations

import argparse
import atexit
import contextlib
import json
import os
import posixpath
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urljoin

from sitebeacon import page_url

if TYPE_CHECKING:
    from mkdocs.config.defaults import MkDocsConfig

Manifests = dict[str, bytes]
"""The content of each folder's sitebeacon.json, by the folder's URL."""

# mike tells its build nothing but the version, so its own process passes its arguments on.
_ARGUMENTS = "_SITEBEACON_MIKE_ARGUMENTS"


class Address(NamedTuple):
    """These are arguments of `sitebeacon.Build`."""

    site_url: str
    alias_url: str | None = None
    published_at: str | None = None


def version() -> str | None:
    """This is set in the build that `mike deploy` starts."""
    return os.environ.get("MIKE_DOCS_VERSION")


def address(config: MkDocsConfig) -> Address:
    site_url, built = config.site_url or "", version()
    canonical = _option(config, "canonical_version")
    if not (site_url and built and canonical) or canonical == built:
        return Address(site_url)

    from mike.commands import list_versions

    own_url = urljoin(site_url.rstrip("/"), built)
    command = _command_line(config)
    deployed = list_versions(command.branch, command.deploy_prefix)
    if canonical not in command.words and deployed.find(canonical) != (built, canonical):
        return Address(site_url, published_at=own_url)
    if command.alias_type == "redirect":  # Then the alias's folder holds nothing but redirects.
        return Address(own_url, alias_url=site_url)
    return Address(site_url)


def watch(config: MkDocsConfig, report: Callable[[Manifests, Manifests], None]) -> None:
    """In mike's own process, `report` the branch before and after a command that builds nothing."""
    if "mike.driver" not in sys.modules or version():
        return
    os.environ[_ARGUMENTS] = json.dumps(sys.argv[1:])
    command, root = _command_line(config), config.site_url
    if not root or command.words[:1] not in (["alias"], ["delete"]):
        return
    branch, prefix = command.branch, command.deploy_prefix
    # mike first brings the branch up to date with the remote's, and then adds one commit.
    earlier = {None, _commit(branch), _commit(f"{command.remote}/{branch}")}

    def when_done() -> None:
        after = _manifests(branch, prefix, root)
        is_unchanged = _commit(branch) in earlier
        report(after if is_unchanged else _manifests(f"{branch}^", prefix, root), after)

    atexit.register(when_done)  # mike has sent the shutdown event before it starts its work.


def _option(config: MkDocsConfig, name: str) -> str:
    mike: Any = config.plugins.get("mike")
    return str(mike.config.get(name) or "") if mike else ""


def _command_line(config: MkDocsConfig) -> argparse.Namespace:
    """mike has accepted these arguments already. `words` is its command, version and aliases."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("-b", "--branch", default=config.remote_branch)
    parser.add_argument("-r", "--remote", default=config.remote_name)
    parser.add_argument("--deploy-prefix", default=_option(config, "deploy_prefix"))
    parser.add_argument("--alias-type", default=_option(config, "alias_type"))
    for flags in ("-F --config-file", "-m --message", "-t --title", "-T --template"):
        parser.add_argument(*flags.split())
    for flag in ("-p", "-u", "-q"):  # They may be joined to one of the above, as in -pb.
        parser.add_argument(flag, action="store_true")
    command, rest = parser.parse_known_args(json.loads(os.environ.get(_ARGUMENTS, "[]")))
    command.words = [word for word in rest if not word.startswith("-")]
    return command


def _commit(revision: str) -> str | None:
    from mike import git_utils

    with contextlib.suppress(git_utils.GitError):
        return str(git_utils.get_latest_commit(revision))
    return None


def _manifests(revision: str, prefix: str, root: str) -> Manifests:
    from mike import commands, git_utils

    found = {}
    for info in commands.list_versions(revision, prefix):
        file = posixpath.join(prefix, str(info.version), "sitebeacon.json")
        with contextlib.suppress(git_utils.GitError):  # It was built without sitebeacon.
            manifest = git_utils.read_file(revision, file, follow_symlinks=False)
            for name in (info.version, *info.aliases):
                found[page_url(root, f"{name}/")] = manifest
    return found
