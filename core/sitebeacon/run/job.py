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
    """None outside CI."""

    @classmethod
    def start(cls, site: str, settings: Settings, show: Callable[[Message], None]) -> "Job":
        log = Log(settings.key, show)
        is_rehearsal = urls.is_loopback(settings.endpoint)
        return cls(
            site,
            settings,
            log,
            State(settings.state_dir, site, log, is_rehearsal=is_rehearsal),
            KeyFile.of(site, settings),
            environment.judge(os.environ, settings.production_branch),
        )
