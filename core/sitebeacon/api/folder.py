"""The job of `sitebeacon build`, for a script."""

import dataclasses
import os
from pathlib import Path

from sitebeacon.api import convert
from sitebeacon.api.messages import show_through
from sitebeacon.api.records import Report
from sitebeacon.run.folder import BuiltFolder
from sitebeacon.settings.config import Config


def build_folder(
    folder: str | os.PathLike[str], *, site_url: str | None = None, **settings: object
) -> Report:
    """Write the sitemap, the key file and the manifest into `folder`, and send what changed.

    `settings` outrank the config files that the command reads, and the environment outranks both.
    Messages go to the logger named "sitebeacon". Raises `SitebeaconError` where the command would
    fail.
    """
    config = Config.read(None)
    config = dataclasses.replace(config, values={**config.values, **settings})
    built = BuiltFolder.find(Path(folder), config, {"site_url": site_url}, "site_url")
    pipeline, pages = built.start(show_through(None))
    written = pipeline.write(pages)
    report = written.finish()
    written.fail_if_undelivered(report)
    return convert.public_report(report, written.job.log)
