"""Sending after the deploy: the job of `sitebeacon submit`, and the end of `mkdocs gh-deploy`."""

import dataclasses
import shlex
from collections.abc import Sequence

from sitebeacon import clock, values
from sitebeacon.clock import Patience
from sitebeacon.delivery.courier import Delivery, Outcome
from sitebeacon.delivery.waiting import NotLive, Waiting, Watch
from sitebeacon.history.manifest import HELD, Change, Debt, Event, Manifest, Standing
from sitebeacon.history.state import State, read_json
from sitebeacon.journal import Journal
from sitebeacon.key import KeyFile
from sitebeacon.report import formats
from sitebeacon.report.model import Report
from sitebeacon.settings import Settings

_NO_BUILD = "0" * 16


@dataclasses.dataclass(frozen=True)
class Order:
    """What to send. By default, what the manifest owes."""

    commit: str | None = None
    since: int | None = None
    everything: bool = False
    only: Sequence[str] = ()
    dry_run: bool = False


@dataclasses.dataclass
class Submission:
    site: str
    settings: Settings
    key_file: KeyFile
    journal: Journal
    on_wait: Waiting
    order: Order = Order()
    manifest: Manifest | None = None
    """The build to send for; without one, it is fetched from the live site."""

    def __post_init__(self) -> None:
        self._state = State(self.settings.state_dir, self.site, self.journal)
        self._patience = Patience(0 if self.order.dry_run else self.settings.wait_after_deploy)
        self._watch = Watch(self.site, self._patience, self.on_wait)

    def run(self) -> Report:
        order, is_live = self.order, self.manifest is None
        if self.manifest is None and (order.commit or not order.only):
            try:
                self.manifest = self._watch.for_manifest(commit=order.commit)
            except NotLive as state:
                return self._report(Delivery(self.site, {}, failure=str(state)))
        delivery = Delivery(self.site, self._debts())
        delivery.sort_out(self.key_file)
        if order.dry_run:
            delivery.settle(Outcome.OWED, "this is a dry run")
        elif delivery.pending:
            self._deliver(delivery, is_live=is_live)
        elif self.manifest and not order.only:
            self._state.end_sending(self.manifest.build.id)
        return self._report(delivery)

    def keep(self, report: Report) -> None:
        """Update report.json, keeping what the build itself found."""
        if report.delivery.owed or report.delivery.failure:
            earlier = read_json(self._state.report)
            is_same_build = report.build and earlier.get("build") == report.build.id
            content = formats.as_json(report, self.journal, earlier if is_same_build else None)
            self._state.save(self._state.report, content)

    def _deliver(self, delivery: Delivery, *, is_live: bool) -> None:
        build = self.manifest.build if self.manifest and not self.order.only else None
        if build:
            self._state.begin_sending(build.id)
        try:
            if build and not is_live:
                self._watch.for_manifest(build)
            if self.settings.verify_key:
                self._watch.for_key(self.key_file)
        except NotLive as state:
            delivery.failure = f"{state}. Check the deploy, or raise max_wait"
            delivery.settle(Outcome.OWED, delivery.failure)
            return
        delivery.send(
            self.key_file,
            self.settings.endpoint,
            self._state,
            self._patience,
            is_key_checked=self.settings.verify_key,
            by_get=len(self.order.only) == 1,
        )
        if build and all(debt.standing in HELD for debt in delivery.still_owed().values()):
            self._state.end_sending(build.id)

    def _debts(self) -> dict[str, Debt]:
        order, manifest = self.order, self.manifest
        now = clock.now()
        # Asked for by hand, so no later build will send it again.
        requested = Debt(Event(Change.REQUESTED, (), now, _NO_BUILD), now, Standing.UNCONFIRMED)
        if order.only or manifest is None:
            return {url.removeprefix(self.site): requested for url in order.only}

        debts = self._state.outstanding(manifest.owed)
        if self.settings.allow_mass_removal:
            held = {path: debt for path, debt in debts.items() if debt.standing in HELD}
            debts |= {path: debt._replace(standing=Standing.DUE) for path, debt in held.items()}
        if order.everything:
            debts = dict.fromkeys(manifest.pages, requested) | debts
        if order.since is not None:
            for path, event in manifest.events():
                if event and event.time >= order.since:
                    debts.setdefault(path, requested._replace(event=event))
        return debts

    def _report(self, delivery: Delivery) -> Report:
        report = Report(self.site, self.manifest.build if self.manifest else None, delivery)
        left = [debt for debt in delivery.still_owed().values() if debt.standing not in HELD]
        if delivery.failure or (left and not self.order.dry_run):
            report.replay = self._replay(left)
        return report

    def _replay(self, left: Sequence[Debt]) -> str:
        """A command that still works once later builds have taken these URLs for delivered."""
        order, settings = self.order, self.settings
        words = ["sitebeacon", "submit", self.site]
        if order.only:
            words += [word for url in order.only for word in ("--url", url)]
        else:
            # Unable to read the manifest, we can only guess how old its debts are.
            starts = [min(d.since, d.event.time) for d in left if d.event.build != _NO_BUILD]
            since = min(starts, default=order.since or clock.now() - 86400)
            words += ["--since", values.w3c(since), *(["--all"] if order.everything else [])]
        if settings.endpoint != Settings.endpoint:
            words += ["--endpoint", settings.endpoint]
        if settings.key_location:
            words += ["--key-location", settings.key_location.replace(self.key_file.key, "<key>")]
        if not settings.verify_key:
            words.append("--no-verify-key")
        return shlex.join(words)
