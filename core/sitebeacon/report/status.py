"""What became of each URL, from a manifest and whatever this machine remembers."""

import dataclasses

from msgspec.structs import replace

from sitebeacon import urls
from sitebeacon._support import values
from sitebeacon.history.pending import Deploy
from sitebeacon.history.state import State
from sitebeacon.log import count
from sitebeacon.manifest.model import Event, Manifest
from sitebeacon.redirects.review import broken_urls
from sitebeacon.report import broken, display
from sitebeacon.report.model import HOLDS, SHARED_EDIT, Outcome, Row, RunReport
from sitebeacon.settings import Settings
from sitebeacon.settings.config import DEFAULT_CONFIG

LEFT_OUT = "left out"
SETTLED_EARLIER = "not owed"


def left_out_rows(report: RunReport) -> list[Row]:
    return [Row(each.url, LEFT_OUT, (), each.reason, "", "") for each in report.left_out]


def known_to(manifest: Manifest, settings: Settings) -> RunReport:
    """Give what a manifest alone says of the URLs that stopped working."""
    report = RunReport(site=manifest.site, still_broken=broken_urls(manifest.site, manifest.broken))
    if manifest.method.source != "html" and settings.config_file == str(DEFAULT_CONFIG):
        settings = dataclasses.replace(settings, config_file=Settings.config_file)
    return broken.with_remedy(report, manifest.pages, settings)


class Status:
    def __init__(self, manifest: Manifest, state: State, settings: Settings) -> None:
        self._manifest = manifest
        self._backlog = state.backlog(manifest, Deploy.LIVE)
        self._attempted = state.attempted_builds
        self.stored = display.stored(state, manifest.site, manifest.build.id)
        """Only the report knows what was left out, because the manifest is public."""
        listed = f"{count(len(manifest.pages), 'page')} listed"
        self._report = self.stored or replace(known_to(manifest, settings), summary=listed)
        self._reported = {row.url: row for row in self._report.urls}
        self._held_back = set(self._report.held_back)
        self._destinations = manifest.destinations

    def report(self) -> RunReport:
        """Give the build's report, with each URL's result as it stands now."""
        build = self._manifest.build.id
        rows = [
            self._row(path, event)
            for path, event in self._manifest.events()
            if event and (event.build == build or self._is_current(path))
        ]
        return replace(self._report, urls=rows)

    def rows_for(self, url: str) -> list[Row]:
        """List what is known of one page, however its URL is spelled."""
        site = self._manifest.site

        def identity(url: str) -> str:
            path = urls.below_or_home(site, url)
            return url if path is None else urls.identity(path)

        wanted = identity(url)
        rows = [
            self._row(path, event)
            for path, event in self._manifest.events()
            if urls.identity(path) == wanted
        ]
        rows += [row for row in left_out_rows(self._report) if identity(row.url) == wanted]
        why = "the build wrote no such page" if self.stored else "the manifest does not name it"
        if url.endswith((".md", ".rst")):
            why += ". Give a page's URL, or a path such as guide/install/, and not its source file"
        return rows or [Row(url, "not listed", (), why, "", "")]

    def _is_current(self, path: str) -> bool:
        is_pending = path in self._manifest.pending or path in self._backlog.pending
        return is_pending or self._manifest.site + path in self._reported

    def _row(self, path: str, event: Event | None) -> Row:
        url = self._manifest.site + path
        if url in self._held_back and not self._is_current(path):
            return Row(url, "held back", (), SHARED_EDIT, "", "")
        if event is None:
            return Row(url, "unchanged", (), "not changed since sitebeacon was turned on", "", "")
        row = Row.of(url, event, self._result(path, event), self._destinations.get(path))
        if event.build == self._manifest.build.id:
            return row
        is_quiet = path in self._manifest.pages and not self._is_current(path)
        reason = f"{event.reason} on {values.w3c(event.time)}"
        return replace(row, change="unchanged" if is_quiet else event.change, reason=reason)

    def _result(self, path: str, event: Event) -> tuple[str, str]:
        """The backlog decides whether a change is pending. The report only adds the reason."""
        manifest, backlog = self._manifest, self._backlog
        change = backlog.pending.get(path) or backlog.handed_over.get(path)
        reported = self._reported.get(manifest.site + path)
        if reported and (reported.fate in (Outcome.SENT, Outcome.UNDELIVERABLE)) == (not change):
            return reported.fate, reported.why
        if path in backlog.handed_over:
            return (
                Outcome.HANDED_OVER,
                f"`sitebeacon submit {manifest.site}` sends it once deployed",
            )
        if change:
            unsent = (Outcome.PENDING, "no engine is known to have accepted it")
            return HOLDS.get(change.state, unsent)
        if event.build == manifest.build.id or path in manifest.pending:
            return Outcome.SENT, "an engine accepted it"
        return SETTLED_EARLIER, self._what_is_known(event)

    def _what_is_known(self, event: Event) -> str:
        for handover in self._manifest.handovers:
            if event.build in handover.event_builds and handover.build not in self._attempted:
                return "if the `sitebeacon submit` or `publish` for that deploy succeeded"
        return "by an earlier build, or after its deploy"
