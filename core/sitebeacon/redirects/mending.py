"""The lines that an owner can paste to redirect URLs, or to let them go."""

import json
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from urllib.parse import quote, unquote

from sitebeacon import urls
from sitebeacon.hosts.paste import Snippet, lines_to_paste
from sitebeacon.hosts.patterns import WILDCARD
from sitebeacon.hosts.rules import HostRules
from sitebeacon.manifest.model import Why
from sitebeacon.redirects.model import Broken
from sitebeacon.settings import Settings

_GLOB_SIGN = re.compile(r"[\\*?\[\]]")
_NON_ASCII = re.compile(r"(?:%[89A-F][0-9A-F])+")
_OWNERS_FAULTS = (Why.REDIRECT_TO_NOWHERE, Why.REDIRECT_LOOP)


def to_redirect(
    site: str,
    broken: Iterable[Broken],
    listed: Container[str],
    settings: Settings,
    host: HostRules | None,
    moved: Mapping[str, str],
) -> Snippet | None:
    """A page that is gone is sent to the new page most like it, or else to the nearest above it."""
    wanted = {}
    for each in broken:
        path = each.url.removeprefix(site)
        above = (folder + name for folder in urls.folders_of(path) for name in ("", "index.html"))
        likeliest = [each.closest.removeprefix(site)] if each.closest else []
        nearest = next((site + page for page in (*likeliest, *above) if page in listed), None)
        is_pattern = each.why is Why.REDIRECT_DROPPED and WILDCARD.search(path)
        if each.why not in _OWNERS_FAULTS and not is_pattern and (target := each.target or nearest):
            wanted[path] = target
    if wanted and host and (paste := lines_to_paste(host, wanted)):
        return paste
    # One block has the moved pages too, since a file can name the setting only once.
    return for_setting(site, wanted and {**wanted, **moved}, settings)


def for_setting(site: str, wanted: Mapping[str, str], settings: Settings) -> Snippet | None:
    """Give the entries of `redirects`, below the setting's name unless the site has it already."""
    if not wanted:
        return None

    def typed(url: str) -> str:
        path = url.removeprefix(site)
        link = path if path == url or (path and ":" not in path) else f"./{path}"
        return _quoted(_NON_ASCII.sub(lambda found: _readable(found[0]), link))

    name, language = settings.config_file, settings.config_language
    form = {"yaml": "  {}: {}", "toml": "{} = {}", "python": "    {}: {},"}[language]
    lines = [form.format(typed(site + old), typed(new)) for old, new in wanted.items()]
    if settings.redirects:
        return Snippet(f"redirects in {name}", language, lines)
    if language == "toml":
        return Snippet(
            f"the end of {name}", language, [f"[{settings.config_table}redirects]", *lines]
        )
    lines = ["redirects:", *lines] if language == "yaml" else ['"redirects": {', *lines, "},"]
    return Snippet(settings.config_place, language, lines)


def to_retire(paths: Sequence[str], settings: Settings) -> str:
    """Give the whole `retired` setting, with these paths added as patterns."""
    patterns = ["/" + (_GLOB_SIGN.sub(r"\\\g<0>", _readable(p)) or "index.html") for p in paths]
    return settings.as_line("retired", [*settings.retired, *patterns])


def _readable(encoded: str) -> str:
    """Decode all but what an owner could not see, or what would be decoded a second time."""
    return "".join(
        sign if sign.isprintable() and sign != "%" else quote(sign, errors="surrogateescape")
        for sign in unquote(encoded, errors="surrogateescape")
    )


def _quoted(text: str) -> str:
    """A JSON string is valid in YAML, TOML and Python too."""
    return json.dumps(text, ensure_ascii=False)
