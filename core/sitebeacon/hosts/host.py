"""Finding out which host serves a site, and how it spells the URLs of this build's pages.

The live host's answer comes first, then what an earlier build found, and last a guess from the
build's variables and files.
"""

import os
import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

from sitebeacon import urls
from sitebeacon._support import files
from sitebeacon.hosts import providers, rules, spelling, vercel
from sitebeacon.hosts.asking import Asker
from sitebeacon.hosts.providers import CLOUDFLARE, NETLIFY, UNKNOWN, VERCEL, WORKERS, Provider
from sitebeacon.hosts.rules import HostRules
from sitebeacon.hosts.spelling import Ending, HostRecord, Parts, Spelling
from sitebeacon.pages.model import Site
from sitebeacon.settings import Settings

T = TypeVar("T")

_CAPITALS = "capitals"
_SAMPLES = 2  # One page may have a rule of its own, so a change needs a second to agree.
_HTML_HANDLING = re.compile(r"""(?m)^(?![ \t]*+(?:#|//)).*?html_handling["' \t:=]++([a-z-]+)""")


class Earlier(NamedTuple):
    """What is known of the site that is live."""

    record: HostRecord = HostRecord()
    paths: Collection[str] = ()
    """The pages that it lists. Without any, each page of this build may be live."""
    is_ours: bool = True
    """Whether we listed them. Another tool's spelling is no reason to keep it."""
    is_open: bool = False
    """Whether it has just served our manifest, so that no firewall's page stands in its place."""


class Host(NamedTuple):
    rules: HostRules
    record: HostRecord


class _Sample(NamedTuple):
    """A page of this build that the live site has too, in the same file."""

    path: str
    file: str
    parts: Parts
    listed_as: str | None


def find(
    site: Site, settings: Settings, pages: Mapping[str, str], earlier: Earlier, asker: Asker
) -> Host:
    """`pages` has the file of each path, as the generator spells it."""
    texts = rules.read_files(site.output)
    if texts and not earlier.paths:  # No page is known to be public yet.
        is_private = HostRules(site.url, UNKNOWN, texts).is_private
        pages = {path: file for path, file in pages.items() if not is_private(path)}
    samples = _samples(site.output, pages, earlier)
    asked = [*dict.fromkeys(each[0].path for each in samples.values() if each)] or [""]
    asker.start(asked)

    folders = rules.project_folders(site.output)
    seen = _seen(asker, asked[0], earlier)
    named = providers.BY_NAME.get(settings.host) or providers.named_by_domain(site.url) or seen
    named = named or providers.named_by_variables(site.url, os.environ)
    provider = named or providers.named_by_files(folders)
    host_rules = HostRules(site.url, provider, texts)

    # A config file may be left from an earlier host, or be for previews alone.
    is_live = (reply := asker.reply(asked[0])) and (reply.status == 200 or reply.is_redirect)
    guess = _Guess(provider if named or not is_live else UNKNOWN, host_rules, folders)
    before = earlier.record.spelling
    expected = Spelling(
        {
            form: _expected_ending(form, samples, before, guess)
            for form in samples
            if form != _CAPITALS
        },
        _expected_case(samples, before, guess),
    )

    def answer(form: str, read: Callable[[_Sample, str], T], otherwise: T) -> T:
        found = []
        for each in samples[form]:
            wanted = expected.of(each.path, each.file)
            path = asker.served_at(each.path, each.parts.stem, site.output / each.file, wanted)
            if path is not None:
                found.append(read(each, path))
            if otherwise in found:
                return otherwise
        return found[0] if len(set(found)) == 1 else otherwise

    endings = {}
    for form, ending in expected.endings.items():
        if settings.strip_html is False and form.endswith(".html"):
            continue
        endings[form] = (
            guess.ending(form)
            if guess.is_certain(form, earlier.record)
            else answer(form, _ending, ending)
        )
    lower_case = None
    if expected.lower_case is not None:
        lower_case = answer(_CAPITALS, _is_lowered, expected.lower_case)
    found = Spelling(endings, lower_case)
    record = HostRecord(seen.name if seen else "", found, tuple(asked), guess.has_config)
    return Host(host_rules, record)


def _samples(output: Path, pages: Mapping[str, str], earlier: Earlier) -> dict[str, list[_Sample]]:
    """Choose the pages to ask about, for each form that the site has, and for capitals."""
    samples: dict[str, list[_Sample]] = {}
    for path, file in pages.items():
        if (parts := spelling.parts_of(path, file)) is None:
            continue
        has_capital = not path.islower() and spelling.in_lower_case(path) != path
        for form in (parts.form, _CAPITALS) if has_capital else (parts.form,):
            if len(chosen := samples.setdefault(form, [])) < _SAMPLES:
                # A page that went from a/ to a.html is still live in its other form.
                spellings = (earlier.record.spelling.of(path, file), path, urls.without_html(path))
                listed_as = next((each for each in spellings if each in earlier.paths), None)
                is_live = listed_as is not None or not earlier.paths
                if is_live and not _shares_its_name(output / file):
                    chosen.append(
                        _Sample(path, file, parts, listed_as if earlier.is_ours else None)
                    )
    return samples


def _shares_its_name(file: Path) -> bool:
    """Asked for `blog`, a host may answer for blog.html or for the folder, and that is no rule."""
    if file.name == "index.html":
        return Path(f"{file.parent}.html").is_file()
    return file.with_suffix("").is_dir()


def _ending(sample: _Sample, path: str) -> Ending:
    ending = spelling.ending_of(path, sample.parts.stem)
    return sample.parts.ending if ending is None else ending


def _is_lowered(sample: _Sample, path: str) -> bool:
    return spelling.in_lower_case(path) == path


def _seen(asker: Asker, path: str, earlier: Earlier) -> Provider | None:
    """Give the host that the live site names, or named when it was last open to us."""
    remembered = providers.BY_NAME.get(earlier.record.name)
    if remembered and not earlier.is_open:
        return remembered
    if (reply := asker.reply(path)) is None or reply.status in (401, 403):
        return remembered
    if named := providers.named_by_reply(reply.headers):
        return named
    if reply.headers.get("Server", "").lower() != "cloudflare":
        return None
    # Behind Cloudflare's proxy, another server may redirect index.html, but hardly a bare index.
    if (index := asker.reply("index")) is None:
        return remembered
    return {308: CLOUDFLARE, 307: WORKERS}.get(index.status)


class _Guess(NamedTuple):
    """What a host is known to do, given the config files of this build."""

    provider: Provider
    rules: HostRules
    folders: list[Path]

    def ending(self, form: str) -> Ending:
        stem = urls.identity(form)
        slash = "/" if stem.startswith("folder") else ""
        path = form
        if self.provider is VERCEL:
            path = self.rules.vercel.respell(form)
        elif self.provider in (CLOUDFLARE, WORKERS):
            config = providers.nearest(CLOUDFLARE.files, self.folders)
            handling = config and _HTML_HANDLING.search(files.decode(config.read_bytes()))
            mode = handling[1] if handling else ""
            slash = {"force-trailing-slash": "/", "drop-trailing-slash": ""}.get(mode, slash)
            path = form if mode == "none" else stem and stem + slash
        elif self.provider.redirects_to_slash and not form.endswith((".html", "index")):
            path = stem + slash
        return spelling.ending_of(path, stem) or ""

    @property
    def has_config(self) -> bool:
        return self.provider is VERCEL and vercel.FILE_NAME in self.rules.texts

    def is_certain(self, form: str, before: HostRecord) -> bool:
        """The live site shows the previous vercel.json, and this build's replaces it."""
        if not (self.has_config or (self.provider is VERCEL and before.has_config)):
            return False
        is_set = form.endswith((".html", "index")) or self.rules.vercel.trailing_slash is not None
        return is_set and not self.rules.damaged


def _expected_ending(
    form: str, samples: Mapping[str, list[_Sample]], before: Spelling, guess: _Guess
) -> Ending:
    if form in before.endings:
        return before.endings[form]
    for sample in samples[form]:
        if sample.listed_as is not None:
            return _ending(sample, sample.listed_as)
    if guess.provider is UNKNOWN and (plain := form.replace(".1", "")) in before.endings:
        return before.endings[plain]
    return guess.ending(form)


def _expected_case(
    samples: Mapping[str, list[_Sample]], before: Spelling, guess: _Guess
) -> bool | None:
    if _CAPITALS not in samples:
        return None
    if before.lower_case is not None:
        return before.lower_case
    is_listed = any(sample.listed_as is not None for sample in samples[_CAPITALS])
    return guess.provider is NETLIFY and not is_listed
