"""Nothing private is in a file that we write into the site, or in a request."""

import gzip
import json
import random

import pytest

from tests.support.projects import Folder, document
from tests.support.removals import stub
from tests.support.servers import Reply

NOINDEX = '<meta name="robots" content="noindex">'


def add_line(folder, name, line):
    text = folder.read(name) if (folder.root / name).exists() else ""
    folder.write(name, f"{text}{line}\n")


def hidden_pages(folder, path, word, head=""):
    """Enough pages with the same words for these to pass for the theme's."""
    head += f'<meta name="description" content="About {word}">'
    for number in range(4):
        body = f'<p>Page {number}.</p><div id="{word}"><a href="/">{word}</a></div>'
        folder.write(f"site/{path}/p{number}x.html", document(f"{number} | {word}", body, head))


def short_link(folder, word):
    add_line(folder, "site/_redirects", f"/go/{word} https://meet.example/j/1?pwd={word} 302")


def short_link_as_a_stub(folder, word):
    stub(folder, f"go/{word}.html", f"https://meet.example/j/1?pwd={word}")


def query_of_a_redirect(folder, word):
    add_line(folder, "site/_redirects", f"/offer /a.html?code={word}#{word} 302")


def redirect_to_a_hidden_page(folder, word):
    hidden_pages(folder, word, word, NOINDEX)
    add_line(folder, "site/_redirects", f"/peek /{word}/p0x.html")


def disallowed(folder, word):
    hidden_pages(folder, word, word)
    stub(folder, f"{word}/old.html", "/a.html")
    add_line(folder, "site/robots.txt", f"User-agent: *\nDisallow: /{word}/")


def noindex_header(folder, word):
    hidden_pages(folder, word, word)
    add_line(folder, "site/_headers", f"/{word}/*\n  X-Robots-Tag: noindex")


def password(folder, word):
    hidden_pages(folder, word, word)
    add_line(folder, "site/_headers", f"/{word}/*\n  Basic-Auth: me:{word}")
    add_line(folder, "site/_redirects", f"/{word}/old /a.html")


def excluded(folder, word):
    hidden_pages(folder, f"internal/{word}", word)
    add_line(folder, "site/_redirects", f"/internal/{word}-old /a.html")


def draft(folder, word):
    hidden_pages(folder, f"drafts/{word}", word)


def former_page_that_leads_elsewhere(folder, word):
    stub(folder, "b.html", f"https://meet.example/{word}")


SECRETS = [
    short_link,
    short_link_as_a_stub,
    query_of_a_redirect,
    redirect_to_a_hidden_page,
    disallowed,
    noindex_header,
    password,
    excluded,
    draft,
    former_page_that_leads_elsewhere,
]


def published_text(folder, owners_files):
    """Everything that sitebeacon wrote into the site, or asked of the host or the engine."""
    ours = (
        file for file in folder.output.rglob("*") if file.is_file() and file not in owners_files
    )
    written = (
        gzip.decompress(f.read_bytes()) if f.suffix == ".gz" else f.read_bytes() for f in ours
    )
    requests = (*folder.host.requests, *folder.engine.requests)
    return b" ".join([*written, *(each.path.encode() + each.body for each in requests)]).decode()


@pytest.mark.parametrize("seed", range(len(SECRETS) + 6))
def test_no_marker_gets_out(folder, seed):
    """The first seeds plant one kind of secret each, and the others several."""
    chance = random.Random(seed)
    folder.write("sitebeacon.toml", 'exclude = ["internal/"]')
    folder.write("site/robots.txt", "")
    folder.establish()
    before = set(folder.output.rglob("*")) - {folder.output / "robots.txt"}
    for plant in SECRETS[seed : seed + 1] or chance.sample(
        SECRETS, chance.randint(3, len(SECRETS))
    ):
        plant(folder, f"marker{chance.getrandbits(32):x}x")
    owners_files = {*(set(folder.output.rglob("*")) - before), folder.output / "b.html"}
    for version in range(2):
        folder.page("a.html", f"<p>Version {version}.</p>")
        if chance.random() < 0.5:
            folder.forget()
        folder.build()
        folder.deploy()
        text = published_text(folder, owners_files)
        assert f"{folder.url}a.html" in text
        assert "marker" not in text


def test_the_host_s_robots_txt_is_obeyed_in_an_outage_although_no_path_is_stored(make):
    folder = make(Folder, base="docs/").pages("index", "a", "marker/a", "marker/open", "b-marker")
    rules = "Disallow: /docs/marker/\nAllow: /docs/marker/open\nDisallow: /*-marker.html$"
    folder.host.replies["/robots.txt"] = Reply(200, f"User-agent: *\n{rules}".encode())
    assert folder.establish() == {"", "a.html", "marker/open.html"}
    assert "marker" not in json.dumps(folder.manifest).replace("marker/open.html", "")
    folder.host.replies["/robots.txt"] = Reply(503)
    for name in ("c", "d"):
        assert folder.pages(name, f"marker/{name}").publish() == {f"{name}.html"}


def test_an_upgrade_drops_what_format_1_should_not_have_stored(folder, release):
    folder.write("site/robots.txt", "")
    for plant in (short_link, disallowed, query_of_a_redirect):
        plant(folder, "marker")
    with release.installed_in(folder):
        folder.establish()
        folder.publish()
    assert "marker" in json.dumps(folder.manifest)
    assert folder.publish() == set()
    assert "marker" not in json.dumps(folder.manifest)
    assert "will stop working" not in folder.last.log


@pytest.mark.parametrize("flags", [[], ["--state-dir", "state"]])
def test_no_state_is_inside_the_published_folder(folder, tmp_path, flags):
    folder.env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    folder.page("marker.html", head=NOINDEX)
    folder.cli("build", ".", "--site-url", folder.url, "--submit", "never", *flags)
    assert {entry.name for entry in folder.root.iterdir() if entry.is_dir()} == {"site"}
    assert "marker" in folder.cli("status", ".", *flags).stdout


def test_state_that_an_earlier_release_left_in_the_published_folder_moves_out(folder, release):
    folder.env["XDG_CACHE_HOME"] = str(folder.root.parent / "cache")
    folder.output = folder.root
    command = ("build", ".", "--site-url", folder.url, "--previous", "local", "--submit", "never")
    with release.installed_in(folder):
        folder.cli(*command)
    assert folder.cli(*command, "--json").json["counts"]["unchanged"] == 3
    assert not list(folder.state_dir.rglob("*.json"))


@pytest.mark.parametrize(
    ("pattern", "meant"),
    [
        ("docs/internal/", "internal/"),
        ("/sub/internal/", "internal/"),
        ("site/internal/", "internal/"),
        ("docs/internal/a.md", "internal/a.html"),
        ("internal/", None),
        ("later/internal/", None),
    ],
)
def test_a_pattern_that_is_not_a_url_path_is_named(make, pattern, meant):
    folder = make(Folder, base="sub/").pages("index", "b", "internal/a")
    (folder.root / "docs").mkdir()
    folder.build("--exclude", pattern)
    warnings = [warning for warning in folder.report["warnings"] if "exclude" in warning]
    assert [(repr(pattern) in each, each.split()[-1]) for each in warnings] == (
        [(True, repr(meant))] if meant else []
    )
