"""Fuzzes the readers of untrusted text. Run by `make fuzz`; keep each finding as a test."""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["sitebeacon", "dateutil"]):
    from sitebeacon import urls
    from sitebeacon._support import values
    from sitebeacon.history import sitemap_reader
    from sitebeacon.manifest import codec
    from tests.support.projects import REPOSITORY
    from tests.support.reading import examine


def manifest(data):
    with contextlib.suppress(codec.InvalidManifest, codec.NewerFormat):
        decoded = codec.decode(data, "")
        assert codec.decode(b"".join(codec.encode(decoded)), "") == decoded


def sitemap(data):
    with contextlib.suppress(sitemap_reader.InvalidSitemap):
        sitemap_reader.parse(data)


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
