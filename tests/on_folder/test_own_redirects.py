"""The redirects that sitebeacon writes, and sites that change their address."""

import json
import random
import re
import shutil

import lxml.html
import pytest
import requests

from tests.support.hosts import act_as
from tests.support.projects import Folder, document
from tests.support.removals import broken, prose, visit
from tests.support.servers import Reply


def put(folder, file, seed, edits=0):
    folder.write(f"pages/{file}", document(f"Page {seed}", f"<p>{prose(seed)} Edit {edits}.</p>"))


class Clean(Folder):
    """Each build starts from `pages`, in an empty output folder."""

    def build(self, *arguments, **options):
        shutil.rmtree(self.output, ignore_errors=True)
        shutil.copytree(self.root / "pages", self.output)
        return super().build(*arguments, **options)

    def rename(self, old, new):
        self.write(f"pages/{new}", self.read(f"pages/{old}").encode())
        self.delete(f"pages/{old}")


@pytest.fixture
def site(make):
    site = make(Clean, base="sub/")
    for seed, file in enumerate(("index.html", "a.html", "b.html", "faq/index.html")):
        put(site, file, seed)
    site.establish()
    return site


def test_the_page_is_text_with_a_refresh_and_a_canonical_link(site):
    name = "x\"'><b>&amp;.html"
    site.rename("a.html", name)
    site.publish()
    page = lxml.html.fromstring(site.read("site/a.html"))
    target = "x%22'%3E%3Cb%3E&amp;.html"
    assert page.xpath("//link[@rel='canonical']/@href") == [site.url + target]
    assert page.xpath("//a/@href") == [f"/sub/{target}"]
    assert (page.xpath("//b"), "noindex" in site.read("site/a.html")) == ([], False)
    assert visit(site, "a.html") == ["a.html", target]


def test_redirects_end_when_they_are_retired_or_turned_off(site):
    site.rename("a.html", "c.html")
    site.rename("b.html", "d.html")
    site.publish()
    site.publish("--retired", "a.html")
    assert (broken(site), visit(site, "a.html")) == ({}, [None])
    site.publish("--no-redirect-moves")
    assert broken(site) == {"b.html": "redirect dropped -> d.html"}


def test_a_move_that_had_no_redirect_gets_one_later(site):
    site.rename("a.html", "c.html")
    site.publish("--no-redirect-moves")
    assert broken(site) == {"a.html": "moved -> c.html"}
    assert site.publish() == set()
    assert visit(site, "a.html") == ["a.html", "c.html"]


def test_the_setting_takes_chains_fragments_and_other_sites(site):
    site.delete("pages/faq/index.html")
    entries = {"/faq": "old.html", "old.html": "/sub/a#top", "go/x": "https://x.example/?a=1&b"}
    site.write(
        "sitebeacon.toml", "[redirects]\n" + "".join(f'"{a}" = "{b}"\n' for a, b in entries.items())
    )
    assert site.publish() == {"faq/"}
    assert visit(site, "faq/") == ["faq/", "a.html#top"]
    assert 'href="https://x.example/?a=1&amp;b"' in site.read("site/go/x/index.html")
    assert "go/x" not in json.dumps(site.manifest)


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        (["x/=typo/"], "'x/' leads to http.*/sub/typo/, which is missing"),
        (["x/=y/", "y/=x/"], "leads back to itself"),
        (["x/=x"], "leads back to itself"),
        (["../x=a.html"], "'../x' is not the URL path of one page"),
        (["%2e%2e/x=a.html"], "outside"),
        (["https://x.example/x=a.html"], "outside"),
        (["old.md=a.html"], "'old.md' is not the URL path"),
        (["x%00/=a.html"], "is not the URL path"),
        (["x/=../a.html"], "leads outside the site"),
        (["x/=javascript:alert(1)"], "neither a path in the site nor an http"),
        (["x/"], "expected a mapping"),
    ],
)
def test_a_wrong_entry_is_refused_before_anything_is_written(site, entries, message):
    run = site.build(*(f"--redirects={entry}" for entry in entries), status=2)
    assert re.search(message, run.stderr)
    assert not (site.output / "sitebeacon.json").exists()


def test_a_real_file_and_the_owner_s_redirect_win(site):
    site.rename("a.html", "c.html")
    site.rename("b.html", "d.html")
    site.publish()
    site.write(
        "pages/a.html", hidden := document("Private", head='<meta name="robots" content="noindex">')
    )
    site.write("pages/_redirects", "/sub/b.html /sub/faq/")
    site.build("--redirects", "faq/=c.html")
    assert site.read("site/a.html") == hidden
    assert not (site.output / "b.html").exists()
    assert "faq/" in site.sitemap()


def test_an_owner_s_redirect_to_a_page_that_moves_still_works(site):
    site.write("pages/_redirects", "/sub/short /sub/a.html")
    site.publish()
    site.rename("a.html", "c.html")
    site.publish()
    assert broken(site) == {}


def test_a_redirect_resumes_when_its_deleted_target_is_mended(site):
    site.rename("a.html", "c.html")
    site.publish()
    site.delete("pages/c.html")
    site.publish()
    assert broken(site) == {"a.html": "redirect to a missing page -> c.html", "c.html": "gone"}
    site.publish("--redirects", "c.html=b.html")
    assert visit(site, "a.html") == ["a.html", "b.html"]


@pytest.mark.parametrize("host", ["github", "netlify", "vercel"])
def test_a_page_that_only_changes_its_ending_and_back_makes_no_loop(site, host):
    act_as(site.host, host)
    site.publish()
    for old, new in (("faq/index.html", "faq.html"), ("faq.html", "faq/index.html")):
        site.rename(old, new)
        site.publish()
        (listed,) = (path for path in site.sitemap() if path.startswith("faq"))
        assert visit(site, listed) == [listed]
        assert (
            "Page 3"
            in requests.get(
                site.url + visit(site, old.removesuffix("index.html"))[-1], timeout=9
            ).text
        )


def test_moving_most_of_a_site_is_no_mass_removal(site):
    for number in range(12):
        put(site, f"old/p{number}x.html", f"p{number}")
    site.publish()
    (site.root / "pages/old").rename(site.root / "pages/new")
    assert len(site.publish()) == 24


def test_a_build_that_cannot_read_the_manifest_uses_its_copy_or_says_what_it_lacks(site):
    site.rename("a.html", "c.html")
    site.publish()
    site.host.replies["/sub/sitebeacon.json"] = Reply(503)
    site.build()
    assert (site.output / "a.html").exists()
    site.forget()
    assert "redirects for moved pages, this one lacks them" in site.build().stderr


def test_our_stubs_in_a_folder_that_is_not_cleaned_follow_the_page(folder):
    folder.page("a.html", f"<p>{prose(1)}</p>")
    folder.establish()
    for old, new in (("a", "c"), ("c", "d")):
        (folder.output / f"{old}.html").rename(folder.output / f"{new}.html")
        folder.publish()
    assert visit(folder, "a.html") == ["a.html", "d.html"]
    folder.publish("--retired", "a.html")
    assert not (folder.output / "a.html").exists()


def test_a_stub_that_uses_a_script_alone_is_missed_when_it_is_dropped(site):
    script = 'var to = {"":"../a.html"}; window.location.replace(to[location.hash]);'
    site.write(
        "pages/old/index.html",
        f"<html><head><title>Redirect</title><script>{script}</script></head></html>",
    )
    site.publish()
    site.delete("pages/old/index.html")
    site.publish()
    assert broken(site) == {"old/": "redirect dropped -> a.html"}


def test_a_url_of_the_old_sitemap_that_never_worked_is_not_broken(folder):
    entries = (
        f"<url><loc>{folder.url}{path}</loc></url>" for path in ("", "en/0.1/a/", "old.html")
    )
    folder.host.replies["/sitemap.xml"] = Reply(
        200, f"<urlset>{''.join(entries)}</urlset>".encode()
    )
    folder.build("--on-broken-url", "fail")
    folder.forget()
    folder.host.replies["/old.html"] = Reply(200, document("Old").encode())
    folder.build("--on-broken-url", "fail", status=1)
    assert broken(folder) == {"old.html": "gone"}


def test_a_broken_url_is_forgotten_after_30_days(site):
    site.delete("pages/a.html")
    site.publish()
    for days, is_named in ((29, True), (2, False)):
        site.next_day(days)
        site.publish()
        assert ("stopped working" in site.cli("status", "site").stdout) == is_named


@pytest.mark.parametrize("found_by", ["the new address", "state_dir", "previous"])
def test_a_site_that_moves_keeps_its_dates_and_redirects(site, found_by):
    link = '<a href="{}b.html">B</a> <img src="x.png">'
    site.write("pages/links.html", document("Links", link.format(site.url)))
    site.rename("a.html", "c.html")
    site.publish()
    dates, old_url = site.lastmods, site.url
    site.next_day()
    site.base, site.url = "new/", f"{site.host.url}new/"
    shutil.copytree(site.host.root / "sub", site.host.root / "new")
    if found_by != "the new address":
        for name in ("sitebeacon.json", "sitemap.xml", "sitemap.xml.gz"):
            (site.host.root / "new" / name).unlink()
    if found_by != "state_dir":
        site.forget()
    flags = ["--previous", f"{old_url}sitebeacon.json"] if found_by == "previous" else []
    site.write("pages/links.html", document("Links", link.format(site.url)))
    put(site, "b.html", 2, edits=1)
    assert (
        f"make each URL there redirect to the same path below {site.url}" in site.build(*flags).log
    )
    site.deploy()
    assert site.sent() == dates.keys()
    assert {path for path in dates if site.lastmods[path] != dates[path]} == {"b.html"}
    assert site.lastmods["b.html"] > dates["b.html"]
    assert visit(site, "a.html") == ["a.html", "c.html"]
    assert site.publish(*flags) == set()


def test_another_site_with_the_same_paths_is_not_taken_for_this_one(site):
    site.base, site.url = "de/", f"{site.host.url}de/"
    for seed, file in enumerate(("index.html", "a.html", "b.html", "faq/index.html"), 10):
        put(site, file, seed)
    assert "first build" in site.build().log


PLACES = [
    "a.html",
    "b.html",
    "c/index.html",
    "c.html",
    "d/e.html",
    "d/index.html",
    "f/g/index.html",
]


@pytest.mark.parametrize("seed", range(8))
def test_random_histories(make, seed):
    """Each old URL of a moved page reaches it in one step, and no real file is overwritten."""
    chance, site = random.Random(seed), make(Clean)
    put(site, "index.html", "home")
    files = dict(enumerate(chance.sample(PLACES, 3)))
    edits = dict.fromkeys(files, 0)

    def write():
        for file in PLACES:
            (site.root / "pages" / file).unlink(missing_ok=True)
        for page, file in files.items():
            put(site, file, page, edits[page])

    write()
    site.establish()
    live = {file: page for page, file in files.items()}
    owners = dict(live)
    for _ in range(7):
        page, action = (
            chance.choice(sorted(edits)),
            chance.choice(["move", "move", "edit", "delete"]),
        )
        edits[page] += action == "edit" or chance.random() < 0.3
        # A page that takes a URL in the deploy that frees it cannot be told from an edit there.
        free = [f for f in PLACES if f not in files.values() and live.get(f, page) == page]
        if action == "delete":
            files.pop(page, None)
        elif action == "move" or page not in files:
            files[page] = chance.choice(free)
        write()
        if chance.random() < 0.5:
            site.forget()
        site.next_day()
        site.build()
        for file in files.values():
            assert site.read(f"site/{file}") == site.read(f"pages/{file}")
        if chance.random() < 0.25:  # The deploy fails.
            continue
        site.deploy()
        live = {file: page for page, file in files.items()}
        owners = {file: page for file, page in owners.items() if page in files} | live
        for file in PLACES:
            steps = visit(site, file.removesuffix("index.html"))
            assert len(steps) <= 2, steps
            if file in owners:
                assert steps[-1] == files[owners[file]].removesuffix("index.html")
