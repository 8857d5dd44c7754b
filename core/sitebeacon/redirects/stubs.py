"""Stubs: the small pages that only redirect. This writes ours, and reads those of any tool."""

import html
import posixpath
import re
from pathlib import Path

from sitebeacon import urls
from sitebeacon._support import files
from sitebeacon.content import head
from sitebeacon.pages.sitemap_reader import MARK

_OPENING = f"<!doctype html>\n<!-- {MARK} -->\n"
# A meta refresh alone would drop the fragment. There is no noindex, which Search Console reports.
_PAGE = """\
<html>
<head>
<meta charset="utf-8">
<title>{url}</title>
<link rel="canonical" href="{url}">
<meta http-equiv="refresh" content="0; url={link}">
</head>
<body>
<p>\N{RIGHTWARDS ARROW} <a href="{link}">{url}</a></p>
<script>
const target = new URL(document.links[0].href);
target.hash = location.hash || target.hash;
location.replace(target);
</script>
</body>
</html>
"""
_SETS_LOCATION = re.compile(r"location(?:(?:\.href)? ?=[^=]|\.(?:replace|assign)\()")
_ADDRESS = re.compile(r"""["']((?:https?:)?[^\s"':<>]*(?:/|\.html?)[^\s"'<>]*)["']""")


def stub_page(file_url: str, target: str, *, relative_within: str | None = None) -> bytes:
    """A link from the host's root works in a preview too, however the host spells the stub's URL.

    A site that is also served under an alias needs links that are relative within its folder.
    """
    link = urls.without_origin(target) if urls.origin(target) == urls.origin(file_url) else target
    if relative_within and target.startswith(relative_within):
        depth = posixpath.dirname(file_url).count("/") + 1 - relative_within.count("/")
        link = ("../" * depth or "./") + target.removeprefix(relative_within)
    elif link.startswith("//"):
        link = target
    return (_OPENING + _PAGE.format(url=html.escape(target), link=html.escape(link))).encode()


def is_ours(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(len(_OPENING)) == _OPENING.encode()


def target_of(data: bytes, url: str) -> str | None:
    """Give where a stub leads, by its meta refresh or else by the first address in its script."""
    if (target := head.redirect_in(data, url)) or len(data) >= head.SMALL_PAGE:
        return target
    script = files.decode(data).partition("<script")[2].partition(">")[2].partition("</script")[0]
    address = _SETS_LOCATION.search(script) and _ADDRESS.search(script)
    return urls.resolve(url, address[1]) if address else None
