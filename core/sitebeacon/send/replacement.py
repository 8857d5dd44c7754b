"""Sending for a deploy that builds nothing, such as `mike alias` or `mike delete`.

The site is replaced by one that was built earlier, or by nothing.
"""

import dataclasses
from collections.abc import Mapping
from pathlib import Path

from msgspec import structs

from sitebeacon import urls
from sitebeacon._support import http
from sitebeacon._support.clock import Failure, TimeBudget
from sitebeacon.history.pending import Deploy
from sitebeacon.history.state import State
from sitebeacon.job import Job
from sitebeacon.key import KeyFile, KeyNotLive
from sitebeacon.live import fetching
from sitebeacon.log import Show, count
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import FILE_NAME, Manifest, Mode
from sitebeacon.report.model import NOTHING_TO_SEND, RunReport
from sitebeacon.send import notes, plan
from sitebeacon.send.delivery import declined
from sitebeacon.send.notes import Note
from sitebeacon.send.plan import Invocation
from sitebeacon.send.request import Request, Withdrawn, differing_paths
from sitebeacon.send.submit import Submission
from sitebeacon.settings import Settings

Manifests = Mapping[str, bytes]
"""The content of each folder's manifest, by the folder's URL."""


def note(
    before: Manifests,
    after: Manifests,
    settings: Settings,
    show: Show,
    *,
    url_if_none: str | None = None,
) -> None:
    """Leave `sitebeacon publish` a note of each site that differs, or one that none does."""
    folders = list({**before, **after}) or ([url_if_none] if url_if_none else [])
    changed = {
        url: pair
        for url in folders
        if before.get(url) != after.get(url)
        if any(pair := (_own_manifest(url, before), _own_manifest(url, after)))
    }
    for url in changed or folders[:1]:
        job, (old, new) = Job.start(url, settings, show), changed.get(url, (None, None))
        if (was := notes.manifest_in(old)) and (now := notes.manifest_in(new)):
            job.state.record_replacement(now.build.id, set(differing_paths(was, now)))
        if job.notes:
            copy = next((each for each in after if old and after[each] == old), None)
            stored = notes.to_store(settings)
            note = Note(
                site=url, stored_settings=stored, is_build=False, old=old, new=new, old_copy=copy
            )
            notes.leave(job.notes, note)
        elif changed:
            job.log.result(
                f"nothing sent, although {url} changed. Run such a command as "
                "`sitebeacon publish -- COMMAND` to tell search engines",
                is_warning=True,
            )


def _own_manifest(url: str, manifests: Manifests) -> bytes | None:
    """A folder whose manifest is for another URL has no canonical pages."""
    try:
        manifest = codec.decode(manifests[url], url + FILE_NAME)
    except (KeyError, codec.InvalidManifest):
        return None
    return manifests[url] if manifest.site == url else None


def send(job: Job, note: Note) -> RunReport:
    old, new = notes.manifest_in(note.old), notes.manifest_in(note.new)
    if not (old or new):
        return RunReport(site=job.site, summary=NOTHING_TO_SEND)
    decision = plan.decide(dataclasses.replace(job, notes=Path()), Invocation())
    if decision.mode is Mode.NEVER:
        return declined(job.site, decision.why, job.log, is_failure=decision.lacks_key)

    if old is None:
        request = Request(everything=True)
    elif new is None:
        request = Request(only=[job.site + path for path in old.pages])
    else:
        request = Request(replaces=Withdrawn(note.old_copy or job.site, old))
    budget = TimeBudget(job.settings.wait_after_deploy)
    if failure := budget.retry(lambda: _look(job.site, old, new, budget), job.log.waiting):
        if not old or not new or note.old_copy:
            job.log.warn(Submission(job, request).advice())
        why = f"{failure.why}. Check the deploy, or raise max_wait"
        return declined(job.site, why, job.log, is_failure=True)
    report = _send_difference(job, request, new) if new else _send_removals(job, request)
    if old and not report.failure:
        _forget(job.state, old)
    return report


def _send_difference(job: Job, request: Request, new: Manifest) -> RunReport:
    # The new manifest's pending changes date from its own deploy. Only the old one's are current.
    old = request.replaces.manifest if request.replaces else None
    pending = job.state.backlog(old, Deploy.LIVE).pending if old else {}
    current = structs.replace(new, pending=pending, handovers=())
    return Submission(_with_live_key(job) or job, request, built=current).run()


def _forget(state: State, withdrawn: Manifest) -> None:
    """Otherwise the next build on this machine would send the same difference again."""
    with state.locked():
        for file in state.local_copies:
            build = codec.build_in(file)
            if build and withdrawn.build.is_or_follows(build):
                state.discard(file)


def _look(
    site: str, old: Manifest | None, new: Manifest | None, budget: TimeBudget
) -> Failure | None:
    """Check that exactly the new build is live, since the one that it replaces may be later."""
    found = fetching.fetch_manifest(site + FILE_NAME, budget)
    if isinstance(found, http.Unknown) and not found.may_be_absent:
        return found
    served = found.build.id if isinstance(found, Manifest) else None
    is_done = served == new.build.id if new else old is None or served != old.build.id
    return None if is_done else Failure(f"{site} has not changed yet")


def _with_live_key(job: Job) -> Job | None:
    """The site's own key file may be gone or old, but one above it covers the same URLs."""
    root = urls.origin(job.site) + "/"
    parent = urls.parent_of(job.site)
    for location in dict.fromkeys([job.settings.key_location, parent, root]):
        settings = dataclasses.replace(job.settings, key_location=location)
        key_file = KeyFile.of(job.site, settings)
        if key_file and not isinstance(key_file.verify(TimeBudget(0)), KeyNotLive):
            return dataclasses.replace(job, settings=settings, key_file=key_file)
    return None


def _send_removals(job: Job, request: Request) -> RunReport:
    if covered := _with_live_key(job):
        return Submission(covered, request).run()
    job.log.warn(
        f"{count(len(request.only), 'URL')} of {job.site} cannot be sent as removed, since the key "
        f"file was deleted with them. To send such removals, remove 'root_files: false'"
    )
    return declined(job.site, "no key file covers them", job.log)
