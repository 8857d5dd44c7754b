"""The job of `sitebeacon build`, for a script."""

import os
from pathlib import Path

from sitebeacon.api import convert
from sitebeacon.api.messages import show_through
from sitebeacon.api.records import Report
from sitebeacon.ci.policy import Invocation
from sitebeacon.pages.folder import scan
from sitebeacon.pages.model import Site
from sitebeacon.run.build import Pipeline
from sitebeacon.settings import load_settings, parse_site_url


def build_folder(
    folder: str | os.PathLike[str], *, site_url: str, strip_html: bool = False, **settings: object
) -> Report:
    """Write the sitemap, the key file and the manifest into `folder`, and send what changed.

    The environment overrides `settings`, as it does a config file. Messages go to the logger
    named "sitebeacon". Raises `SitebeaconError` where the command would fail.
    """
    loaded = load_settings(settings, Path())
    site = Site(parse_site_url(site_url, "site_url"), Path(folder), has_generator=False)
    pages = scan(site.output, site.url, strip_html=strip_html)
    written = Pipeline(site, loaded, Invocation(), show_through(None)).write(pages)
    report = written.finish()
    written.fail_if_undelivered(report)
    return convert.public_report(report, written.job.log.warnings)
