"""What every part of one run shares."""

import dataclasses
import os
from pathlib import Path

from sitebeacon import urls
from sitebeacon._support import git
from sitebeacon.ci import environment
from sitebeacon.history.state import State
from sitebeacon.key import KeyFile, is_generated, keys_in
from sitebeacon.log import Log, Show, examples, printable
from sitebeacon.settings import Settings

NOTES_VARIABLE = "_SITEBEACON_PUBLISH"


@dataclasses.dataclass(frozen=True)
class Job:
    site: str
    settings: Settings
    log: Log
    state: State
    key_file: KeyFile | None
    ci: environment.Verdict | None
    """This is None outside CI."""
    notes: Path | None
    """Where to leave a note for `sitebeacon publish`, if this process runs inside it."""

    @classmethod
    def start(cls, site: str, settings: Settings, show: Show) -> "Job":
        log, notes = Log(settings.key, show), os.environ.get(NOTES_VARIABLE)
        return cls(
            site,
            settings,
            log,
            State(settings.state_dir, site, log, settings.endpoint),
            KeyFile.of(site, settings),
            environment.judge(os.environ, settings.production_branch, site),
            Path(notes) if notes else None,
        )

    def with_committed_key(self, output: Path) -> "Job":
        """Unless a key is set, take that of a key file which is among the site's own files."""
        found = {} if self.settings.key else keys_in(output, self.settings.key_location)
        keys = list(filter(is_generated, found))
        if len(keys) > 1:
            self.log.warn(
                f"the site has several key files, so none is used: "
                f"{examples([found[key] for key in keys])}. Delete all but one, or set INDEXNOW_KEY"
            )
        if len(keys) != 1:
            return self
        settings = dataclasses.replace(self.settings, key=keys[0])
        self.log.key = settings.key
        return dataclasses.replace(
            self, settings=settings, key_file=KeyFile.of(self.site, settings)
        )

    @property
    def commit(self) -> str | None:
        """`submit --commit` needs this, also on a host that does not name the commit."""
        commit = self.ci and self.ci.commit
        if not commit and (root := git.repository_of(os.getcwd())):
            commit = git.commit_of(root, "HEAD")
        return commit and printable(commit)

    @property
    def branch(self) -> str | None:
        return printable(self.ci.branch) if self.ci and self.ci.branch else None

    @property
    def is_rehearsal_of_real_site(self) -> bool:
        return urls.is_loopback(self.settings.endpoint) and not urls.is_private(self.site)
