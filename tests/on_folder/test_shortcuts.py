"""The cache, the published fingerprints and worker processes save time and change no result."""

import json
import signal
import subprocess
import sys

import pytest

from sitebeacon.content.reader import encode_cache, read_cache
from tests.support.projects import Folder
from tests.support.servers import Reply

ON_EITHER_MACHINE = pytest.mark.parametrize("is_new", [True, False], ids=["new", "state kept"])


def rebuild(site, is_new, *flags):
    if is_new:
        site.forget()
    site.build(*flags)
    site.deploy()
    return site.sent()


def images_of(site, path):
    links = site.sitemap()[path].iterfind("{*}image/{*}loc")
    return [link.text.removeprefix(site.url) for link in links]


@ON_EITHER_MACHINE
def test_an_unchanged_site_gets_the_same_files(folder, is_new):
    folder.page("a.html", '<img src="x.png">', '<link rel=alternate hreflang=fr href="b.html">')
    folder.page("c.html", head='<link rel="canonical" href="c">')
    folder.page("shy.html", head='<meta name="robots" content="noindex">')
    folder.establish()
    before = folder.read("site/sitemap.xml"), folder.manifest["pages"], folder.left_out
    assert rebuild(folder, is_new) == set()
    assert (folder.read("site/sitemap.xml"), folder.manifest["pages"], folder.left_out) == before
    assert set(folder.sitemap()) == {"", "a.html", "b.html", "c"}


@ON_EITHER_MACHINE
def test_a_new_setting_reaches_unchanged_files(folder, is_new):
    dated = '<meta property="article:published_time" content="2026-12-25">'
    folder.page("a.html", '<p>See <img src="x.png"></p>', dated)
    folder.establish("--no-images")
    folder.page("b.html", "<p>Edited.</p>")
    assert rebuild(folder, is_new) == {"b.html"}
    assert "x.png" in folder.read("site/sitemap.xml")
    assert rebuild(folder, is_new, "--no-images") == set()
    assert rebuild(folder, is_new, "--no-images", "--news-publication", "Times") == set()
    assert set(folder.sitemap("sitemap-news.xml")) == {"a.html"}


@pytest.mark.parametrize("is_cut_off", [False, True])
def test_a_whole_cache_saves_parsing_what_the_manifest_cannot_vouch_for(folder, is_cut_off):
    folder.page("c.html", head='<link rel=alternate hreflang=fr href="b.html">')
    folder.establish()
    (cache,) = folder.state_dir.glob("sites/*/pages.cache")
    stamp, mark = cache.read_text()[:12], "f" * 40
    marked = [facts._replace(fingerprint=mark) for facts in read_cache(cache, stamp)]
    lines = b"".join(encode_cache(marked, stamp)).splitlines(keepends=True)
    cache.write_bytes(b"".join(lines[:-1] if is_cut_off else lines))
    folder.build()
    unparsed = {
        path for path, row in folder.manifest["pages"].items() if row["fingerprint"] == mark
    }
    assert unparsed == (set() if is_cut_off else {"", "a.html", "b.html", "c.html"})


def test_a_new_machine_parses_only_what_the_manifest_cannot_vouch_for(folder):
    folder.page("b.html", '<img src="x.png">')
    folder.page("c.html", '<img src="x.png">', '<link rel=alternate hreflang=fr href="b.html">')
    folder.establish()
    marked, mark = folder.manifest, "f" * 40
    for row in marked["pages"].values():
        row["fingerprint"] = mark
    folder.host.replies["/sitebeacon.json"] = Reply(200, json.dumps(marked).encode())
    folder.append("site/a.html", "\n")
    folder.publish()
    unparsed = {
        path for path, row in folder.manifest["pages"].items() if row["fingerprint"] == mark
    }
    assert unparsed == {"", "b.html"}
    assert images_of(folder, "b.html") == ["x.png"]


@ON_EITHER_MACHINE
def test_a_page_s_images_follow_its_edits(folder, is_new):
    folder.page("a.html", '<p>See <img src="x.png"><img src="ü.png?a&amp;b"></p>')
    folder.establish()
    assert rebuild(folder, is_new) == set()
    assert images_of(folder, "a.html") == ["x.png", "%C3%BC.png?a&b"]
    folder.page("a.html", '<p>See <img src="y.png"></p>')
    assert rebuild(folder, is_new) == {"a.html"}
    assert images_of(folder, "a.html") == ["y.png"]


@pytest.mark.parametrize("damaged", [["javascript:x"], ["y.png"]])
def test_a_page_is_parsed_if_the_manifest_s_images_cannot_be_read(folder, damaged):
    folder.page("a.html", '<img src="x.png">')
    folder.establish()
    manifest = folder.manifest
    manifest["pages"]["a.html"]["images"] = damaged
    folder.host.replies["/sitebeacon.json"] = Reply(200, json.dumps(manifest).encode())
    assert folder.publish() == set()
    assert images_of(folder, "a.html") == ["x.png"]


def test_images_take_only_so_much_of_the_manifest(folder):
    for number in range(6):
        tags = (f'<img src="{"x" * 1900}{number}-{each}.png">' for each in range(1000))
        folder.page(f"p{number}x.html", "".join(tags))
    folder.establish()
    assert sum("images" in page for page in folder.manifest["pages"].values()) == 4
    before = folder.read("site/sitemap.xml")
    assert folder.publish() == set()
    assert folder.read("site/sitemap.xml") == before


def test_a_new_menu_entry_costs_no_parsing_and_hides_nothing(folder):
    def write(menu, text, head):
        for name, words, tags in (("index", "Home.", ""), ("a", text, ""), ("b", "B.", head)):
            folder.page(f"{name}.html", f"<nav><nav>{menu}</nav>{menu}</nav><p>{words}</p>", tags)

    write("Start", "Old.", "")
    folder.establish()
    marked, mark = folder.manifest, "f" * 40
    marked["pages"][""]["fingerprint"] = mark
    folder.host.replies["/sitebeacon.json"] = Reply(200, json.dumps(marked).encode())
    write("Start Shop", "New.", '<meta name="robots" content="noindex">')
    assert folder.publish() == {"a.html", "b.html"}
    assert folder.manifest["pages"][""]["fingerprint"] == mark


@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_workers_exit_when_their_parent_is_killed(name):
    program = """if True:
        import time
        from sitebeacon.content.workers import spread
        for _ in spread(time.sleep, [0, 60, 60], 2):
            print("working", flush=True)
        """
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline().strip() == b"working"
        parent.send_signal(getattr(signal, name))
        # The pipe closes only when the last worker has gone.
        assert parent.communicate(timeout=45)[0] == b""


def test_the_parent_does_the_work_of_workers_that_die():
    program = """if True:
        import os
        from sitebeacon.content.workers import spread
        only_here = f"os.getpid() == {os.getpid()} or os._exit(1)"
        task = f"(lambda os: {only_here})(__import__('os'))"
        print(*spread(eval, [task, "2"], 2))
        """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert done.stdout.split() == [b"True", b"2"]


def test_a_site_large_enough_for_workers(make):
    site = make(Folder).pages(*(f"p{number}x" for number in range(1600)))
    assert len(site.establish()) == 1600
    for is_new, name in ((False, "p3x.html"), (True, "p1599x.html")):
        site.page(name, "<p>Edited.</p>")
        assert rebuild(site, is_new) == {name}
