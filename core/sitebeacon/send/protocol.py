"""The IndexNow protocol: one request, and what its answer means."""

import dataclasses
import json
import re
from collections.abc import Sequence
from urllib.parse import urlencode

from sitebeacon import urls
from sitebeacon._support import http
from sitebeacon._support.clock import Failure, TimeBudget
from sitebeacon.key import KeyFile

_STILL_VERIFYING = "SiteVerificationNotCompleted"
_REMEDY_BY_CODE = {
    _STILL_VERIFYING: "the engine is still checking the key. This passes by itself, within an hour",
    "UserForbiddedToAccessSite": (
        "the engine refuses this key for this site, even if the key file is right. "
        "Make a new key with `sitebeacon key` and deploy it"
    ),
}
_REMEDY_BY_STATUS = {
    400: "the engine found the request malformed. Check the endpoint and key_location settings",
    403: "the engine could not verify the key. `sitebeacon check {site}` examines the key file",
    422: (
        "the engine says that the URLs do not match the key's host or folder. "
        "Check the site's URL and key_location with `sitebeacon check {site}`"
    ),
    429: "the engine is limiting requests. Try later, or raise max_wait",
}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Refusal(Failure):
    """The URLs were not accepted. `why` says what went wrong and what to do."""

    is_about_batch: bool = False
    """Whether other URLs might still be accepted."""


def submit(
    site: str,
    batch: Sequence[str],
    key_file: KeyFile,
    endpoint: str,
    budget: TimeBudget,
    *,
    by_get: bool,
) -> int | Refusal:
    """Send one batch of URLs, and give the status with which the engine accepted it."""
    address, body = endpoint.replace(urls.encode("<key>"), key_file.key), None
    proof = {"key": key_file.key}
    if not key_file.is_at_default_place:
        proof["keyLocation"] = key_file.url
    if by_get:
        (url,) = batch
        address += ("&" if "?" in address else "?") + urlencode({"url": url, **proof})
    else:
        body = json.dumps({"host": urls.host(key_file.url), **proof, "urlList": batch}).encode()

    def attempt() -> int | Refusal:
        reply = http.request(address, budget, json=body)
        if isinstance(reply, http.Unknown):
            remedy = "Check the network and the endpoint setting"
            why = f"{urls.host(endpoint)} was not reached: {reply.why}. {remedy}"
            return Refusal(why, is_temporary=reply.is_temporary)
        return reply.status if 200 <= reply.status < 300 else _refusal(reply, site)

    return budget.retry(attempt)


def _refusal(reply: http.Reply, site: str) -> Refusal:
    found = re.search(rb'"errorCode"\s*:\s*"([A-Za-z]{1,60})"', reply.body)
    code = found[1].decode() if found else ""
    if reply.status >= 500:
        remedy = "the engine is in trouble. Try later, or choose another endpoint"
    else:
        remedy = _REMEDY_BY_CODE.get(code) or _REMEDY_BY_STATUS.get(
            reply.status, "that is not how IndexNow answers. Check the endpoint setting"
        )
    return Refusal(
        f"{reply.status} {code}".rstrip() + f": {remedy.format(site=site)}",
        is_temporary=reply.is_temporary_failure or code == _STILL_VERIFYING,
        retry_after=reply.retry_after,
        is_about_batch=reply.status in (400, 422),
    )
