"""Examining markup directly, with no build around it."""

from sitebeacon.content.examine import Examiner
from sitebeacon.content.facts import Method, digest_of
from sitebeacon.pages.declared import Declared
from sitebeacon.pages.model import BuiltPage

SITE = "https://example.org/"


def examine(data, body=None, metadata=None, file="p/index.html"):
    """Finished HTML, or with `body` a page whose generator reported it."""
    page = BuiltPage(file, SITE + "p/", body=body, declared=Declared.read(metadata or {}))
    method = Method("html" if body is None else "body")
    data = data if isinstance(data, bytes) else data.encode()
    return Examiner(SITE, method, True, True).examine(page, data, digest_of(data))


def examine_body(body, **metadata):
    return examine(f"<html><head></head><body>{body}", body, metadata)
