"""A build asks the live host how it spells URLs, and remembers the answer."""

import itertools
import json

import pytest

from tests.support.host_tools import request
from tests.support.hosts import act_as
from tests.support.projects import document
from tests.support.removals import broken, visit
from tests.support.servers import Reply, hang_up

PLAIN = {"", "a.html", "b.html", "c/", "Data.html"}
CLEAN = {"", "a", "b", "c/", "Data"}


@pytest.fixture
def site(folder):
    return folder.pages("c/index", "Data")


def on(site, host):
    """Bring the site to its steady state on a host that no variable names."""
    act_as(site.host, host)
    site.establish()
    site.publish()
    site.next_day()
    return site


def asked(site):
    paths = [request.path for request in site.host.requests]
    return sorted(path for path in paths if not path.endswith((".json", ".txt")))


@pytest.mark.parametrize(
    ("host", "listed"),
    [
        ("cloudflare", CLEAN),
        ("github", PLAIN),
        ("netlify", {"", "a.html", "b.html", "c/", "data.html"}),
        ("vercel", PLAIN),
        ("vercel-clean", {"", "a", "b", "c", "Data"}),
        ("vercel-slash", {"", "a/", "b/", "c/", "Data/"}),
    ],
)
def test_the_first_build_of_a_live_site_lists_and_sends_what_answers_200(site, host, listed):
    act_as(site.host, host)
    site.deploy()
    assert site.establish() == site.sitemap().keys() == listed
    assert {request(site.url + path)[0] for path in listed} == {200}
    site.host.requests.clear()
    assert site.publish() == set()
    assert len(asked(site)) <= 3


@pytest.mark.parametrize("within", ["blog/post", "blog/index"])
def test_what_a_host_does_with_a_folder_is_not_taken_for_its_namesake_page(folder, within):
    for name in ("a", "b"):
        (folder.output / f"{name}.html").unlink()
    for name in ("blog", "guide", within):
        link = f'<link rel="canonical" href="/{name.removesuffix("index")}">'
        folder.page(f"{name}.html", head=link)
    folder.deploy()
    for new in ("/guide", "/blog/post"):
        folder.host.replies[new] = Reply(404)
    folder.host.replies["/blog"] = Reply(301, headers={"Location": "/blog/"})
    folder.host.replies["/blog/"] = Reply(200, b"<title>Index of /blog/</title>")
    folder.establish()
    assert folder.sitemap().keys() == {"", "blog", "guide", within.removesuffix("index")}


def test_a_site_of_one_form_costs_one_request(folder):
    on(folder, "github").host.requests.clear()
    folder.publish()
    assert asked(folder) == ["/a.html"]


@pytest.mark.parametrize(
    ("env", "file", "text", "listed"),
    [
        ({"CF_PAGES": "1"}, "unused", "", CLEAN),
        ({"SITEBEACON_HOST": "cloudflare"}, "netlify.toml", "", CLEAN),
        ({}, "wrangler.jsonc", "{}", CLEAN),
        ({}, "wrangler.toml", '[assets]\nhtml_handling = "none"', PLAIN),
        (
            {},
            "wrangler.json",
            '{"a": "./", "html_handling": "drop-trailing-slash"}',
            CLEAN ^ {"c", "c/"},
        ),
        ({}, "vercel.json", '{"cleanUrls": true}', CLEAN),
        ({"VERCEL": "1"}, "wrangler.toml", "", PLAIN),
        ({"NETLIFY": "true"}, "unused", "", PLAIN ^ {"Data.html", "data.html"}),
        ({"CF_PAGES": "1", "SITEBEACON_STRIP_HTML": "false"}, "unused", "", PLAIN),
        ({"SITEBEACON_STRIP_HTML": "true"}, "unused", "", CLEAN),
    ],
)
def test_before_the_first_deploy_the_variables_and_files_decide(site, env, file, text, listed):
    site.write(file, text)
    site.build(**env)
    assert site.sitemap().keys() == listed


def test_the_live_host_corrects_a_wrong_guess_and_a_file_for_previews_makes_none(folder):
    folder.write("wrangler.toml", "")
    assert folder.establish() == {"", "a", "b"}
    assert folder.publish() == {"a.html", "b.html"}
    folder.delete("wrangler.toml")
    folder.write("netlify.toml", "")
    assert folder.pages("Data").publish() == {"Data.html"}


def counting_page():
    numbers = itertools.count()
    return lambda request: Reply(200, document(f"{request.path} {next(numbers)}").encode())(request)


@pytest.mark.parametrize(
    "fault",
    [
        hang_up,
        Reply(503),
        Reply(403, b"<title>Just a moment</title>", {"cf-mitigated": "challenge"}),
        Reply(200, document("Back soon").encode()),
        counting_page(),
        Reply(302, headers={"Location": "/login"}),
        lambda request: Reply(302, headers={"Location": f"{request.path}?check=1"})(request),
    ],
    ids=["no reply", "503", "firewall", "200", "200 that varies", "login", "challenge"],
)
@pytest.mark.parametrize("serves_manifest", [True, False])
def test_a_host_that_does_not_answer_for_the_page_changes_nothing(site, fault, serves_manifest):
    working = on(site, "cloudflare").host.replies["*"]
    site.host.replies["*"] = fault
    if serves_manifest:
        site.host.replies["/sitebeacon.json"] = working
        site.forget()
    site.build()
    assert site.sitemap().keys() == CLEAN
    assert site.sent() == set()


def test_a_rule_for_one_page_is_not_the_hosts_spelling(folder):
    folder.establish()
    folder.host.replies["/a.html"] = Reply(301, headers={"Location": "/a"})
    assert folder.publish() == set()


def test_a_change_of_host_keeps_dates_and_sends_each_url_once(site):
    site.pages(*(f"p{number}" for number in range(20)))
    dates = sorted(on(site, "vercel-slash").lastmods.values())
    for host in ("netlify", "cloudflare", "github"):
        before = site.sitemap().keys()
        act_as(site.host, host)
        assert site.publish(SITEBEACON_ON_BROKEN_URL="fail") == site.sitemap().keys() - before
        assert "Each keeps its date, and is sent once" in site.last.log
        assert {request(site.url + path)[0] for path in site.sitemap()} == {200}
        assert sorted(site.lastmods.values()) == dates
        assert (site.report["warnings"], site.manifest["removed"]) == ([], {})
        site.next_day()
        assert site.publish() == set()


def test_dropping_strip_html_sends_nothing(site):
    act_as(site.host, "cloudflare")
    site.page("a.html", '<p><a href="#top">Top</a>, <a href="a.html">me</a>, <a href=b>b</a>.</p>')
    assert site.establish(SITEBEACON_STRIP_HTML="true") == CLEAN
    assert site.publish() == set()


def test_this_builds_vercel_json_outranks_the_live_one(site):
    on(site, "vercel-clean").write("vercel.json", "{}")
    site.build()
    assert site.sitemap().keys() == PLAIN ^ {"c", "c/"}


@pytest.mark.parametrize("config", ["{}", None], ids=["emptied", "deleted"])
def test_urls_that_vercel_stops_serving_are_redirected(folder, config):
    folder.write("vercel.json", '{"cleanUrls": true}')
    dates = on(folder, "vercel-clean").lastmods
    folder.write("vercel.json", config) if config else folder.delete("vercel.json")
    folder.publish()
    act_as(folder.host, "vercel")
    for _ in range(2):
        assert folder.lastmods == {"": dates[""], "a.html": dates["a"], "b.html": dates["b"]}
        assert (visit(folder, "a"), folder.report["warnings"]) == (["a", "a.html"], [])
        assert folder.publish() == set()


@pytest.mark.parametrize(
    ("host", "config", "new"),
    [
        ("vercel-clean", '{"cleanUrls": true}', "d"),
        ("vercel-slash", '{"cleanUrls": true, "trailingSlash": true}', "d/"),
    ],
)
def test_a_redirect_lies_where_vercel_sends_the_old_url(folder, host, config, new):
    on(folder, "vercel")
    (folder.output / "b.html").rename(folder.output / "d.html")
    folder.publish()
    folder.write("vercel.json", config)
    folder.publish("--redirects=old.html=a")
    act_as(folder.host, host)
    assert folder.report["warnings"] == []
    assert visit(folder, "b.html")[-1] == new
    assert visit(folder, "old.html")[-1] == new.replace("d", "a")


def test_a_rule_that_the_hosts_spelling_leads_back_is_a_loop(folder):
    on(folder, "cloudflare").write("site/_redirects", "/a /a.html 301")
    folder.build()
    assert broken(folder) == {"a": "redirect loop -> a.html"}


def test_a_page_that_is_left_out_in_its_new_spelling_is_not_stale(folder):
    folder.establish()
    act_as(folder.host, "cloudflare")
    folder.write("site/_headers", "/a\n  X-Robots-Tag: noindex")
    assert folder.publish() == {"a.html", "b"}
    assert folder.report["warnings"] == []


def test_check_accepts_a_page_that_moved_unchanged_into_its_own_folder(folder):
    on(folder, "github").write("site/a/index.html", folder.read("site/a.html"))
    folder.delete("site/a.html")
    folder.publish()
    assert "0 faults" in folder.cli("check", folder.url).stdout


def test_a_first_build_does_not_ask_about_a_private_page(folder):
    folder.pages("secret/index").write("site/_headers", "/secret/*\n  Basic-Auth: a:b")
    folder.build()
    assert asked(folder)
    assert not [path for path in asked(folder) if "secret" in path]


def test_a_folder_that_its_generator_spells_without_a_slash(folder):
    folder.page("c/index.html", head=f'<link rel="canonical" href="{folder.url}c">')
    assert "c" in on(folder, "vercel").sitemap()
    act_as(folder.host, "github")
    assert folder.publish() == {"c/"}


@pytest.mark.parametrize(("host", "lost"), [("cloudflare", 0), ("netlify", 0), ("github", 1)])
def test_a_folder_that_becomes_a_file_is_broken_unless_the_host_redirects(site, host, lost):
    on(site, host).write("site/c.html", site.read("site/c/index.html"))
    site.delete("site/c/index.html")
    site.build(SITEBEACON_REDIRECT_MOVES="false")
    assert len(site.report["broken"]) == lost
    site.deploy()
    assert request(site.url + "c/")[0] // 100 == (4 if lost else 3)


def test_a_file_that_becomes_a_folder_does_not_respell_the_other_folders(site):
    on(site, "cloudflare").write("site/a/index.html", site.read("site/a.html"))
    site.delete("site/a.html")
    site.build()
    assert site.sitemap().keys() == CLEAN ^ {"a", "a/"}


def test_hreflang_and_exclude_take_the_hosts_spelling(site):
    links = '<link rel=alternate hreflang=en href="/a.html">'
    links += '<link rel=alternate hreflang=de href="/Data.html">'
    for name in ("a.html", "Data.html"):
        site.page(name, head=links)
    assert on(site, "netlify").alternates("a.html")["de"] == "data.html"
    act_as(site.host, "cloudflare")
    site.build("--exclude", "/b")
    assert site.alternates("a") == {"en": "a", "de": "Data", "x-default": "a"}
    assert "b" not in site.sitemap()


@pytest.mark.parametrize(
    ("head", "removal"),
    [
        ('<meta name="robots" content="noindex">', "unlisted"),
        ('<meta http-equiv="refresh" content="0; url=b.html">', "redirected"),
    ],
)
def test_a_page_that_stops_counting_is_known_by_the_url_that_it_had(site, head, removal):
    on(site, "cloudflare").page("a.html", head=head)
    assert site.publish() == {"a"}
    assert [row["removal"] for row in site.report["urls"]] == [removal]
    assert site.left_out.keys() == {"a"}
    assert site.report["warnings"] == []


def test_a_page_that_moves_is_told_from_a_new_spelling_in_the_same_build(site):
    site.establish()
    act_as(site.host, "cloudflare")
    (site.output / "b.html").rename(site.output / "d.html")
    assert site.publish(SITEBEACON_REDIRECT_MOVES="false") == {"a", "Data", "d", "b.html"}
    assert [(row["url"], row["target"]) for row in site.report["broken"]] == [
        (f"{site.url}b.html", f"{site.url}d")
    ]


@pytest.mark.parametrize(("host", "edited"), [("cloudflare", "Data"), ("netlify", "data.html")])
def test_diff_takes_a_new_spelling_for_the_same_page(site, host, edited):
    site.establish()
    act_as(site.host, host)
    site.page("Data.html", "<p>New words.</p>")
    site.build()
    pages = site.cli("diff", "site", "--json").json["pages"]
    assert [(page["url"], page["change"]) for page in pages] == [(site.url + edited, "changed")]


def test_two_pages_that_the_host_spells_alike_are_listed_once(folder):
    folder.pages("A").build(NETLIFY="true")
    assert folder.sitemap().keys() == {"", "a.html", "b.html"}
    assert "another page at its URL" in folder.left_out["A.html"]


def test_a_manifest_cannot_send_the_build_outside_its_site(site):
    on(site, "github")
    file = site.host.root / "sitebeacon.json"
    manifest = json.loads(file.read_bytes())
    manifest["host"]["asked"] = ["../secret", "/secret"]
    file.write_text(json.dumps(manifest), encoding="utf-8")
    site.publish()
    assert not any("secret" in path for path in asked(site))


@pytest.mark.parametrize(
    ("host", "causes"),
    [
        ("cloudflare", {"drops .html"}),
        ("netlify", {"writes URLs in lower case"}),
        ("vercel-clean", {"drops .html", "drops the slash at the end"}),
        ("vercel-slash", {"drops .html and adds a slash at the end"}),
    ],
)
def test_check_names_the_cause_of_each_redirect(site, host, causes):
    site.establish()
    act_as(site.host, host)
    site.host.replies["/b.html"] = Reply(301, headers={"Location": "/c/"})
    findings = site.cli("check", site.url, "--json", status=1).json["findings"]
    remedies = {each["remedy"].split(". ")[0] for each in findings if each["is_fault"]}
    assert remedies == {"A rule on the host leads elsewhere", *(f"The host {c}" for c in causes)}
    del site.host.replies["/b.html"]
    site.publish()
    site.cli("check", site.url)
