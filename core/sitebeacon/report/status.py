"""What became of each URL, from a manifest and whatever this machine remembers."""

from collections.abc import Iterator
from typing import Any

from sitebeacon import urls
from sitebeacon._support import values
from sitebeacon.history.state import State, read_json
from sitebeacon.indexnow.sender import HOLDS, Outcome
from sitebeacon.manifest.model import Event, Manifest, Mode
from sitebeacon.report.model import Row

_SENT = (Outcome.SENT, "it is no longer owed")
_SETTLED_EARLIER = ("not owed", "an earlier build sent it, or left it to `sitebeacon submit`")


class Status:
    def __init__(self, manifest: Manifest, state: State) -> None:
        self._manifest = manifest
        self._owed = state.outstanding(manifest.owed)
        self._is_unfinished = state.is_unfinished(manifest.build.id)
        report = read_json(state.report)
        self.has_report = report.get("build") == manifest.build.id
        """Only the report knows what was left out: the manifest is public."""
        self._report = report if self.has_report else {}
        self._reported = {row.get("url"): row for row in self.section("urls")}

    def section(self, name: str) -> list[dict[str, Any]]:
        rows = self._report.get(name)
        return [row for row in rows if isinstance(row, dict)] if isinstance(rows, list) else []

    def rows(self) -> list[Row]:
        """What the latest build saw, sent or still owes, and what it left out."""
        build, site = self._manifest.build.id, self._manifest.site
        return [
            *(
                self._row(path, event)
                for path, event in self._manifest.events()
                if event
                and (
                    event.build == build
                    or path in self._manifest.owed
                    or site + path in self._reported
                )
            ),
            *self._left_out(),
        ]

    def rows_for(self, url: str) -> list[Row]:
        """One page, however its URL is spelled."""
        site = self._manifest.site

        def identity(url: str) -> str:
            path = urls.below(site, url)
            return url if path is None else urls.identity(path)

        wanted = identity(site if url + "/" == site else url)
        rows = [
            self._row(p, event)
            for p, event in self._manifest.events()
            if urls.identity(p) == wanted
        ]
        rows += [row for row in self._left_out() if identity(row.url) == wanted]
        why = "the build wrote no such page" if self.has_report else "the manifest does not name it"
        return rows or [Row(url, "not listed", (), why, "", "")]

    def _left_out(self) -> Iterator[Row]:
        for row in self.section("left_out"):
            yield Row(str(row.get("url")), "left out", (), str(row.get("reason")), "", "")

    def _row(self, path: str, event: Event | None) -> Row:
        url = self._manifest.site + path
        if event is None:
            return Row(url, "unchanged", (), "not changed since it was adopted", "", "")
        outcome, why = self._fate(path, event)
        if event.build == self._manifest.build.id:
            return Row(url, event.change, event.parts, event.reason, outcome, why)
        is_quiet = path in self._manifest.pages and path not in self._manifest.owed
        change = "unchanged" if is_quiet and url not in self._reported else event.change
        return Row(
            url, change, event.parts, f"{event.reason} on {values.w3c(event.time)}", outcome, why
        )

    def _fate(self, path: str, event: Event) -> tuple[str, str]:
        manifest, debt = self._manifest, self._owed.get(path)
        reported = self._reported.get(manifest.site + path, {})
        is_reported_settled = reported.get("fate") in (Outcome.SENT, Outcome.UNDELIVERABLE)
        if reported and (is_reported_settled or debt):
            return str(reported.get("fate")), str(reported.get("why"))
        if debt is None:
            is_this_builds = event.build == manifest.build.id or path in manifest.owed
            return _SENT if is_this_builds else _SETTLED_EARLIER
        if debt.standing in HOLDS:
            return HOLDS[debt.standing]
        if manifest.build.delivery is Mode.AFTER_DEPLOY and not self._is_unfinished:
            return Outcome.HANDED_OVER, "`sitebeacon submit` sends it after the deploy"
        return Outcome.PENDING, "no engine is known to have accepted it"
