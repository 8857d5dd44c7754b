"""The IndexNow protocol: one request, and what its answer means."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from sitebeacon import urls
from sitebeacon._support import http
from sitebeacon._support.clock import TimeBudget
from sitebeacon.indexnow.key import KeyFile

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
    403: "the engine could not verify the key. `sitebeacon check` examines the key file",
    422: (
        "the engine says that the URLs do not match the key's host or folder. "
        "Check the site's URL and key_location with `sitebeacon check`"
    ),
    429: "the engine is limiting requests. Try later, or raise max_wait",
}


class Answer(NamedTuple):
    status: int | None
    failure: str | None = None
    """What went wrong and what to do; None if the URLs were accepted."""


def submit(
    batch: Sequence[str], key_file: KeyFile, endpoint: str, budget: TimeBudget, *, by_get: bool
) -> Answer:
    proof = {"key": key_file.key}
    if not key_file.is_at_default_place:
        proof["keyLocation"] = key_file.url
    if by_get:
        (url,) = batch
        address = endpoint + ("&" if "?" in endpoint else "?") + urlencode({"url": url, **proof})
        body = None
    else:
        address = endpoint
        body = json.dumps({"host": urls.host(key_file.url), **proof, "urlList": batch}).encode()
    try:
        reply = http.with_retries(
            lambda: http.request(address, budget, json=body), budget, _may_pass
        )
    except http.FetchError as error:
        remedy = "Check the network and the endpoint setting"
        return Answer(None, f"{urls.host(endpoint)} was not reached: {error}. {remedy}")
    return Answer(reply.status, None if 200 <= reply.status < 300 else _explain(reply))


def _may_pass(reply: http.Reply) -> bool:
    return reply.is_temporary_failure or (reply.status == 403 and _code(reply) == _STILL_VERIFYING)


def _code(reply: http.Reply) -> str:
    found = re.search(rb'"errorCode"\s*:\s*"([A-Za-z]{1,60})"', reply.body)
    return found[1].decode() if found else ""


def _explain(reply: http.Reply) -> str:
    code = _code(reply)
    if reply.status >= 500:
        remedy = "the engine is in trouble. Try later, or choose another endpoint"
    else:
        remedy = _REMEDY_BY_CODE.get(code) or _REMEDY_BY_STATUS.get(
            reply.status, "that is not how IndexNow answers. Check the endpoint setting"
        )
    return f"{' '.join(filter(None, (str(reply.status), code)))}: {remedy}"
