"""Manifest, diff, sitemap and sending for N URLs, with no pages to read: python -m ... N FOLDER."""

import sys
from pathlib import Path

from sitebeacon._support.clock import TimeBudget
from sitebeacon._support.messages import Log
from sitebeacon.content.facts import Facts, Method
from sitebeacon.history import diff
from sitebeacon.history.generator_sitemap import GeneratorSitemap
from sitebeacon.history.live import LiveSitemap
from sitebeacon.history.sources import Sources
from sitebeacon.history.state import State
from sitebeacon.indexnow.key import KeyFile
from sitebeacon.indexnow.sender import Delivery
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import FILE_NAME, Build, Manifest, Mode
from sitebeacon.output import site_files
from sitebeacon.output.robots_txt import HostRobots
from sitebeacon.pages.model import Page, Site
from sitebeacon.run import dating
from sitebeacon.selection.catalogue import Catalogue, Listed
from sitebeacon.settings import Settings
from tests.support.servers import Engine, Reply


def main(count, folder):
    engine = Engine()
    engine.reply = lambda request: (engine.requests.clear(), Reply(200)(request))
    site = Site(engine.url, folder)
    settings = Settings(key="benchmark-key", endpoint=engine.endpoint, verify_key=False)
    state = State(folder / "state", site.url, Log(None, print))
    catalogue = Catalogue(site.url, rules=None)
    baselines = []
    for build, step in (("1" * 16, 1), ("2" * 16, 100)):  # all are new; then one in 100 changes
        for number in range(0, count, step):
            path, digest = f"section-{number // 1000}/page-{number}/", f"{number:011x}{build[0]}"
            catalogue.listed[path] = Listed(
                Page(path, site.url + path), Facts(digest, digest * 3 + "0000")
            )
        found = diff.compare(catalogue.listed, baselines, diff.Circumstances(build, 0))
        baselines.clear()
        sources = Sources(sitemap=LiveSitemap({}, is_ours=True))
        replaced = GeneratorSitemap()
        dating.add_first_dates(found, site, settings, catalogue, replaced, sources, 0)
        site_files.write_sitemaps(
            site, settings, catalogue, found.pages, 0, HostRobots(), replaced, print
        )
        delivery = Delivery(site.url, found.pending, KeyFile.of(site.url, settings))
        delivery.send(settings, state, TimeBudget(0))
        assert len(delivery.results) == count // step
        identity = Build(build, 1, 0, None, Mode.BUILD, True)
        site_files.write_manifest(
            site,
            Manifest(site.url, identity, Method("html"), found.pages, {}, delivery.still_pending()),
        )
        del found, delivery
        baselines.append(diff.Baseline(codec.decode((folder / FILE_NAME).read_bytes(), "").pages))


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
