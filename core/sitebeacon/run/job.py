"""What every part of one run shares."""

import dataclasses
import os
from collections.abc import Callable

from sitebeacon import urls
from sitebeacon._support.messages import Log, Message
from sitebeacon.ci import environment
from sitebeacon.history.state import State
from sitebeacon.indexnow.key import KeyFile
from sitebeacon.settings import Settings


@dataclasses.dataclass(frozen=True)
class Job:
    site: str
    settings: Settings
    log: Log
    state: State
    key_file: KeyFile | None
    ci: environment.Verdict | None
    """This is None outside CI."""

    @classmethod
    def start(cls, site: str, settings: Settings, show: Callable[[Message], None]) -> "Job":
        log = Log(settings.key, show)
        sandbox = urls.origin(settings.endpoint) if urls.is_loopback(settings.endpoint) else None
        return cls(
            site,
            settings,
            log,
            State(settings.state_dir, site, log, sandbox),
            KeyFile.of(site, settings),
            environment.judge(os.environ, settings.production_branch, site),
        )

    @property
    def commit(self) -> str | None:
        return (self.ci and self.ci.commit) or environment.checked_out_commit()

    @property
    def is_rehearsal_of_real_site(self) -> bool:
        return urls.is_loopback(self.settings.endpoint) and not urls.is_private(self.site)
