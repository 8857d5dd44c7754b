"""Fuzzes the readers of untrusted text. Run by `make fuzz`; keep each finding as a test."""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["sitebeacon", "dateutil"]):
    from sitebeacon import urls
    from sitebeacon._support import values
    from sitebeacon.content import head
    from sitebeacon.errors import SettingsError
    from sitebeacon.folder import front_matter
    from sitebeacon.history import git_log
    from sitebeacon.hosts import providers
    from sitebeacon.hosts.rules import HostRules
    from sitebeacon.manifest import codec
    from sitebeacon.pages import sitemap_reader
    from sitebeacon.pages.declared import Declared
    from sitebeacon.redirects.routes import Router
    from sitebeacon.settings.config import Config
    from sitebeacon.settings.documents import Document
    from sitebeacon.settings.generator_config import GeneratorConfig
    from tests.support.projects import REPOSITORY
    from tests.support.reading import examine


def manifest(data):
    with contextlib.suppress(codec.InvalidManifest, codec.NewerFormat):
        decoded = codec.decode(data, "")
        assert codec.decode(codec.encode(decoded), "") == decoded


def sitemap(data):
    with contextlib.suppress(sitemap_reader.InvalidSitemap):
        if parsed := sitemap_reader.parse(data):
            sitemap_reader.dates_of(
                sitemap_reader.by_path("https://example.org/", parsed.locations)
            )


def generator_config(name, data):
    with contextlib.suppress(SettingsError):
        config = GeneratorConfig.of(Document.parse(Path("no such folder", name), data))
        config.is_for_folder(config.docs), config.plugins("blog")
        Config(generator=config).settings({})
        assert config.site_url.endswith("/")


def mkdocs_yml(data):
    generator_config("mkdocs.yml", data)


def zensical_toml(data):
    generator_config("zensical.toml", data)


def markdown(data):
    try:
        metadata, _ = front_matter.split(data.decode(errors="replace"))
    except ValueError:
        return
    Declared.read(metadata)


def log(data):
    found = git_log.read_log(iter(data.decode(errors="replace").split("\0")), ["a", "b"])
    assert found.keys() <= {"a", "b"}


def host_rules(data):
    site, text = "https://example.org/", data.decode(errors="replace")
    texts = dict.fromkeys(("_redirects", "_headers", "netlify.toml", "vercel.json"), text)
    for provider in (providers.UNKNOWN, providers.NETLIFY, providers.CLOUDFLARE, providers.VERCEL):
        rules = HostRules(site, provider, texts)
        paths = ["", "a/b/", *(urls.encode(rule.source[1:]) for rule in rules.rules)]
        assert rules.refusals(paths).keys() <= set(paths)
        router = Router(REPOSITORY / "tests/fixtures/format-1/site", rules, listed=())
        for route in map(router.follow, paths):
            assert not route.target or urls.normalise(route.target) == route.target


def stub(data):
    if target := head.redirect_in(data, "https://example.org/a/"):
        assert urls.normalise(target) == target


def url(data):
    text = data.decode(errors="replace")
    if resolved := urls.resolve("https://example.org/a/b", text):
        assert resolved.isascii()
        assert urls.normalise(resolved) == resolved
    with contextlib.suppress(ValueError):
        assert urls.site_url(site := urls.site_url(text)) == site


def date(data):
    try:
        seconds = values.moment(data.decode(errors="replace"))
    except ValueError:
        return
    assert values.moment(values.w3c(seconds)) == seconds


def duration(data):
    with contextlib.suppress(ValueError):
        assert 0 <= values.duration(data.decode(errors="replace")) < 1e16


TARGETS = {
    manifest: (REPOSITORY / "tests/fixtures/format-1/site/sitebeacon.json").read_bytes(),
    sitemap: b"<urlset><url><loc>https://example.org/</loc><link href='a'/></url></urlset>",
    mkdocs_yml: b"site_url: !ENV [A, 'http://a/']\nx: &a !!python/name:b\nsite_dir: !!str c\n"
    b"plugins: [group: {plugins: [sitebeacon: {exclude: [a/], state_dir: ~b, <<: {key: *a}}]}]",
    zensical_toml: b'[project]\nsite_url = "http://a/"\nplugins.sitebeacon = {max_wait = 1.5}',
    markdown: b"---\ndate: {created: 2026-03-14}\ntags: [a, 1]\nvideo: {url: a.mp4}\n---\n",
    log: b"20\0\n:1 1 c c R100\0x\0a\010\0\0::0 0 1 0 0 d AA\0x\0",
    host_rules: b"/a/* /b/:splat 301!\n/:x/y q=1 https://h/ 200 Role=a\n/*\n X-Robots-Tag: none",
    stub: b"<base href=/b/><meta http-equiv=refresh content=\"0; url='../c#d'\">",
    url: "https://Faß.example:443/a%2f b/../?q#f".encode(),
    date: b"Sat, 14 Mar 2026 09:30:00 +0100",
    duration: b"PT4M5S",
    examine: b"<main><h1>H</h1><video src=a.mp4 poster=b></video><img srcset='a 1x'>",
}


def one_input(data):
    if data:
        list(TARGETS)[data[0] % len(TARGETS)](data[1:])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as seeds:
        for number, seed in enumerate(TARGETS.values()):
            Path(seeds, str(number)).write_bytes(bytes([number]) + seed)
        atheris.Setup([*sys.argv, f"-artifact_prefix={tempfile.gettempdir()}/", seeds], one_input)
        atheris.Fuzz()
