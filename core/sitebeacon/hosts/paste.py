"""The lines that would add redirects to the host's own rule file."""

import json
import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from sitebeacon import urls
from sitebeacon.hosts import netlify, redirects, vercel
from sitebeacon.hosts.providers import NETLIFY, VERCEL
from sitebeacon.hosts.rules import HostRules

_SPECIAL_TO_VERCEL = re.compile(r"[:*+?(){}]")


class Snippet(Struct, frozen=True, omit_defaults=True):
    """Lines that the owner can paste to add redirects."""

    place: str
    """Where the lines go, such as "_redirects"."""
    language: str
    lines: Sequence[str]


def lines_to_paste(host: HostRules, wanted: Mapping[str, str]) -> Snippet | None:
    """`wanted` has the new URL for each old path.

    Give None if the site has no rule file that its host reads, or if the lines would not all work
    there. They go first, since the first rule that matches counts, and since Cloudflare reads few
    rules below a wildcard.
    """
    root = urls.without_origin(host.site)
    pairs = [
        (root + host.vercel.respell(old), _target(host.site, new)) for old, new in wanted.items()
    ]
    if host.provider.dialects and redirects.FILE_NAME in host.texts:
        lines = [f"{old} {new} 301" for old, new in pairs]
        works = _all_work(host, wanted, lines)
        return Snippet(f"the top of {redirects.FILE_NAME}", "text", lines) if works else None
    if host.provider is NETLIFY and (text := host.texts.get(netlify.FILE_NAME)) is not None:
        if not _all_work(host, wanted, [f"{old} {new}" for old, new in pairs]):
            return None
        lines = []
        for old, new in pairs:
            lines += ["[[redirects]]", f"from = {json.dumps(old)}", f"to = {json.dumps(new)}"]
        place = "above its first [[redirects]]" if "[[redirects]]" in text else "at its end"
        return Snippet(f"{netlify.FILE_NAME}, {place}", "toml", lines)
    if host.provider is VERCEL and (text := host.texts.get(vercel.FILE_NAME)) is not None:
        return _for_vercel(text, pairs)
    return None


def _target(site: str, url: str) -> str:
    """Cloudflare takes some rules that lead to index.html for loops."""
    if urls.origin(url) != urls.origin(site):
        return url
    path = urls.without_origin(url)
    return path.removesuffix("index.html") if path.endswith("/index.html") else path


def _all_work(host: HostRules, wanted: Mapping[str, str], lines: list[str]) -> bool:
    """Try the lines. They must hold no wildcard, and push no other rule past the host's limit."""
    text = "\n".join([*lines, host.texts.get(redirects.FILE_NAME, "")])
    after = HostRules(host.site, host.provider, {**host.texts, redirects.FILE_NAME: text})
    wildcards = [dialect.wildcard for dialect in host.provider.dialects]
    return (
        after.rule_counts == [number + len(lines) for number in host.rule_counts]
        and all(map(after.answer, wanted))
        and not any(each.search("/" + old) for each in wildcards for old in wanted)
    )


def _for_vercel(text: str, pairs: list[tuple[str, str]]) -> Snippet | None:
    """JSON allows no comma after the last item, so the lines depend on what follows them."""
    entries = [
        json.dumps({"source": _SPECIAL_TO_VERCEL.sub(r"\\\g<0>", old), "destination": new})
        for old, new in pairs
    ]
    lines = ",\n".join(entries).split("\n")
    try:
        config = dict(json.loads(text))
    except (ValueError, TypeError, RecursionError):
        return None
    if "redirects" in config:
        lines[-1] += "," if config["redirects"] else ""
        return Snippet(f'the start of "redirects" in {vercel.FILE_NAME}', "json", lines)
    lines = ['"redirects": [', *(f"  {line}" for line in lines), "]," if config else "]"]
    return Snippet(f"{vercel.FILE_NAME}, after its first {{", "json", lines)
