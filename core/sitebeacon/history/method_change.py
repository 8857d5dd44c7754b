"""Asking the live site about the pages whose digests cannot tell whether they changed.

That is so after a change of method, such as an upgrade, and for a page whose front matter alone
was edited. A page that may have changed and cannot be compared is sent.
"""

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence

from sitebeacon.catalogue.model import Listed
from sitebeacon.content.comparison import Parts, Verdicts, authors_edit
from sitebeacon.content.facts import ALGORITHM, differing_parts
from sitebeacon.content.reader import Reader
from sitebeacon.history.baselines import Baseline
from sitebeacon.live import live_pages
from sitebeacon.live.comparison import Counterpart, LiveComparison, LiveCopy, likeliest_edits_first
from sitebeacon.live.live_pages import LivePages
from sitebeacon.log import Log, count
from sitebeacon.pages.model import Kind, Site

_WHY = "after a change of generator, selectors or sitebeacon's version"
_UNEDITED_PAGES = 2
_REMEDIES = {
    live_pages.OTHER_BYTES: "If the host rewrites HTML, turn that off before the next upgrade",
    live_pages.OUT_OF_TIME: "Raise max_wait for the build that brings the next upgrade",
}


@dataclasses.dataclass
class MethodChange:
    site: Site
    reader: Reader
    listed: Mapping[str, Listed]
    live: LivePages | None
    """This is None in a local build that will not send, which fetches no page."""
    now: int
    log: Log

    def resolve(self, baselines: Sequence[Baseline]) -> list[Baseline]:
        """Give each baseline the verdicts that its digests alone cannot give."""
        published = max(
            baselines, key=lambda each: (not each.is_trial, each.is_deployed), default=Baseline()
        )
        resolved = []
        for baseline in baselines:
            if baseline.method in (None, self.reader.method):
                judge = self._without_unprinted_fields if baseline is published else None
                resolved.append(judge(baseline) if judge else baseline)
            elif baseline is published:
                resolved.append(self._by_live_pages(baseline))
            else:
                resolved.append(self._by_its_own_changes(baseline, published))
        return resolved

    def _without_unprinted_fields(self, baseline: Baseline) -> Baseline:
        """A page's file may differ by a new menu or footer, and not by its front matter."""
        edits = {
            path: authors_edit(record, facts)
            for path, (_, facts) in self.listed.items()
            if facts.source and (record := baseline.record_of(path))
            if record.digest != facts.digest and record.fingerprint == facts.fingerprint
        }
        suspects = [path for path, parts in edits.items() if parts == ("details",)]
        if not (suspects and self.live):
            return baseline
        # A few pages that nobody edited show what the theme changed.
        unedited = [path for path, parts in edits.items() if not parts][-_UNEDITED_PAGES:]
        try:
            with LiveCopy.temporary(self.site, self._counterparts(baseline)) as copy:
                copy.download([*unedited, *suspects], self.live)
                same = list(copy.printed_alike(suspects, unedited))
        except OSError:
            return baseline
        return dataclasses.replace(baseline, verdicts=dict.fromkeys(same, ()))

    def _suspects(self, baseline: Baseline) -> dict[str, Parts]:
        """Find the pages that may have been edited, with the parts whose fingerprints differ."""
        is_older = baseline.method is not None and baseline.method.algorithm != ALGORITHM
        suspects = {}
        for path, (page, facts) in self.listed.items():
            record = baseline.record_of(path)
            if not (record and facts.fingerprint) or record.digest == facts.digest:
                continue
            parts = differing_parts(record.fingerprint, facts.fingerprint)
            if parts and baseline.by_its_method:
                if record.fingerprint == baseline.by_its_method(page).fingerprint:
                    parts = ()
            elif parts and is_older:
                earlier = (*self.reader.earlier_fingerprints(page), facts.fingerprint)
                parts = min((differing_parts(record.fingerprint, f) for f in earlier), key=len)
            parts = parts or authors_edit(record, facts)
            # Equal fingerprints prove little if the old method saw less than today's.
            saw_less = is_older or (facts.source and not record.source)
            if parts or (saw_less and page.kind is not Kind.LISTING):
                suspects[path] = parts
        return suspects

    def _by_its_own_changes(self, baseline: Baseline, published: Baseline) -> Baseline:
        """This build's pages are not live, so it counts only where it saw a change of its own."""
        verdicts = {}
        for path, parts in self._suspects(baseline).items():
            ours, theirs = baseline.record_of(path), published.record_of(path)
            verdicts[path] = () if ours and theirs and ours.event == theirs.event else parts
        return dataclasses.replace(baseline, verdicts=verdicts)

    def _by_live_pages(self, baseline: Baseline) -> Baseline:
        suspects = self._suspects(baseline)
        certain = {
            p: edit for p in suspects if (edit := self._certain_edit(baseline, p, suspects[p]))
        }
        suspects = {path: parts for path, parts in suspects.items() if path not in certain}
        found, problems = self._compare(baseline, suspects)
        compared = {path: found.changed.get(path, ()) for path in suspects if path not in problems}
        doubtful = {path: why for path, why in problems.items() if suspects[path]}
        if baseline.is_comparable:  # Its own method decides about the pages that are left.
            doubtful = {}
        else:
            self._explain(len(compared), doubtful)
        return dataclasses.replace(
            baseline, verdicts=certain | compared, doubtful=doubtful, held_back=found.held_back
        )

    def _certain_edit(self, baseline: Baseline, path: str, parts: Parts) -> Parts:
        """No method affects a file that is compared by its bytes, or a page's metadata."""
        (page, facts), record = self.listed[path], baseline.record_of(path)
        had_generator = baseline.method is not None and baseline.method.source != "html"
        if page.kind is Kind.FILE:
            return parts
        if "details" in parts and had_generator and self.site.has_generator:
            return ("details",)
        return ("details",) if record and "details" in authors_edit(record, facts) else ()

    def _counterparts(self, baseline: Baseline) -> dict[str, Counterpart]:
        return {
            path: Counterpart(page, facts.digest, record.digest)
            for path, (page, facts) in self.listed.items()
            if (record := baseline.record_of(path))
        }

    def _compare(
        self, baseline: Baseline, suspects: Mapping[str, Parts]
    ) -> tuple[Verdicts, Mapping[str, str]]:
        """Judge the pages that can be fetched, and say why the others were not."""
        if self.live is None:
            return Verdicts({}, set(), {}), dict.fromkeys(suspects, "")
        same_source = {
            path
            for path in suspects
            if (record := baseline.record_of(path)) and record.source
            if not authors_edit(record, self.listed[path].facts)
        }
        try:
            with LiveCopy.temporary(self.site, self._counterparts(baseline)) as copy:
                copy.download(likeliest_edits_first(suspects), self.live, is_capped=False)
                fetched = {path: parts for path, parts in suspects.items() if path in copy}
                found = LiveComparison(copy, self.reader).verdicts(
                    fetched, (baseline.time, self.now), suspects.keys() - same_source
                )
        except OSError as error:
            why = f"it cannot be saved: {error.strerror}"
            return Verdicts({}, set(), {}), dict.fromkeys(suspects, why)
        return found, copy.problems

    def _explain(self, compared: int, doubtful: Mapping[str, str]) -> None:
        pages = count(len(doubtful), "page")
        if compared:
            self.log.info(f"compared {count(compared, 'page')} with the live site, {_WHY}")
        if doubtful and self.live:
            ((why, _),) = Counter(doubtful.values()).most_common(1)
            example = next(path for path, problem in doubtful.items() if problem == why)
            remedy = _REMEDIES.get(why, "Check that the live site is open to this machine")
            self.log.warn(
                f"{pages} could not be compared with the live site {_WHY} "
                f"({self.site.url}{example}: {why}). Each is sent once in case it was edited, and "
                f"keeps its date. {remedy}"
            )
        elif doubtful:
            self.log.info(
                f"{_WHY}, only the live site can tell whether {pages} changed, and a local build "
                "does not ask it. Deploy from CI or with `sitebeacon publish`; otherwise each is "
                "sent once"
            )
