"""What the host's own rule files do to a build."""

import json

import pytest

from tests.support.hosts import act_as

TOML = '[build]\npublish = "site"\n\n[[redirects]]\nfrom = "/old/*"\nto = "/new/:splat"\n'
JSON = json.dumps({"redirects": [{"source": "/old/(.*)", "destination": "/new/$1"}]}, indent=2)


def live_on(folder, host, count=1):
    """Publish some pages below old/, and then move them below new/."""
    if host:
        act_as(folder.host, host)
    folder.pages(*(f"old/{number}/index" for number in range(count))).establish()
    folder.publish()
    (folder.output / "old").rename(folder.output / "new")
    folder.env["SITEBEACON_REDIRECT_MOVES"] = "false"
    return folder


def broken(folder, **env):
    folder.forget()
    folder.build(**env)
    return {row["url"].removeprefix(folder.url) for row in folder.report["broken"]}


@pytest.mark.parametrize("host", [{}, {"CF_PAGES": "1"}, {"NETLIFY": "true"}])
@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("site/_headers", "/clients/*\n  Basic-Auth: me:secret\n/Fees\n  basic-auth: me:secret"),
        ("site/_redirects", "/clients/* 200! Role=client\n/fees/ /fees.html 200! Role=a,b"),
        (
            "netlify.toml",
            '[[redirects]]\nfrom = "/clients/*"\nstatus = 200\nconditions = {Role = ["a"]}\n'
            '[[headers]]\nfor = "/fees.html"\nvalues = {Basic-Auth = "me:secret"}',
        ),
    ],
)
def test_a_page_behind_a_password_is_not_listed_sent_or_recorded(folder, host, file, text):
    folder.pages("clients/index", "clients/acme", "fees").write(file, text)
    sent = folder.establish(**host)
    assert {path.removesuffix(".html") for path in sent} == {"", "a", "b"}
    assert folder.sitemap().keys() == sent
    assert "behind a password" in folder.left_out["clients/"]
    for word in ("clients", "acme", "fees", "secret"):
        assert word not in folder.read("site/sitebeacon.json")
    assert "secret" not in folder.last.log


@pytest.mark.parametrize(
    ("host", "file", "text", "counts"),
    [
        ("netlify", "netlify.toml", TOML, True),
        ("vercel", "vercel.json", JSON, True),
        (None, "netlify.toml", TOML, True),
        ("github", "netlify.toml", TOML, False),
        ("netlify", "vercel.json", JSON, False),
        ("vercel", "vercel.json", JSON.replace("(.*)", ":path*").replace("$1", ":path*"), False),
        ("vercel", "site/_redirects", "/old/* /new/:splat 301", False),
        ("readthedocs", "site/_redirects", "/old/* /new/:splat 301", False),
        ("netlify", "site/_redirects", "/old/* /new/:splat 301!", True),
        ("cloudflare", "site/_redirects", "/old/* /new/:splat 301!", False),
        ("cloudflare", "site/_redirects", "/old/* /new/:splat 308", True),
        (None, "site/_redirects", "/old/* /new/:splat 301", True),
    ],
)
def test_a_rule_counts_if_this_host_applies_it(folder, host, file, text, counts):
    live_on(folder, host).write(file, text)
    assert broken(folder) == (set() if counts else {"old/0/"})


def test_a_rule_that_only_some_hosts_apply_counts_once_the_host_is_named(folder):
    live_on(folder, None).write("site/_redirects", "/old/0 /new/0/ 301!")
    assert broken(folder) == {"old/0/"}
    assert "on some hosts only" in folder.last.log
    assert broken(folder, SITEBEACON_HOST="netlify") == set()
    assert folder.report["warnings"] == []


def test_the_host_is_remembered_through_an_outage(folder):
    live_on(folder, "netlify").write("site/_redirects", "/old/0 /new/0/ 301!")
    folder.host.close()
    folder.build()
    assert folder.report["broken"] == []
    assert folder.manifest["host"]["name"] == "netlify"


def test_a_config_at_the_top_of_the_repository_counts_for_a_build_in_a_folder(folder):
    live_on(folder, "netlify").write("../netlify.toml", TOML)
    assert broken(folder) == {"old/0/"}
    folder.git("init", "..")
    assert broken(folder) == set()


def test_rules_that_cloudflare_drops_do_not_count_and_the_lines_to_paste_work(folder):
    rules = ["/blog/* /new/:splat", *(f"/old/{number}/ /new/{number}/" for number in range(120))]
    live_on(folder, "cloudflare", 120).write("site/_redirects", "\n".join(rules))
    assert broken(folder) == {f"old/{number}/" for number in range(99, 120)}
    assert folder.last.log.count("Cloudflare reads only 100 rules") == 1
    advice = folder.report["redirects_to_add"]
    assert advice["place"] == "the top of _redirects"
    folder.write("site/_redirects", "\n".join([*advice["lines"], *rules]))
    assert broken(folder) == set()


@pytest.mark.parametrize(
    ("host", "file", "before", "after"),
    [
        ("netlify", "netlify.toml", '[build]\npublish = "site"\n', ""),
        ("netlify", "netlify.toml", "", '[[redirects]]\nfrom = "/*"\nto = "/"\nstatus = 404'),
        ("vercel", "vercel.json", "{", "}"),
        ("vercel-clean", "vercel.json", "{", '"cleanUrls": true, "trailingSlash": false}'),
        ("vercel", "vercel.json", '{"redirects": [', "]}"),
        ("vercel", "vercel.json", '{"redirects": [', '{"source": "/x", "destination": "/"}]}'),
    ],
)
def test_the_lines_to_paste_suit_the_hosts_config(folder, host, file, before, after):
    folder.write(file, before + after)
    assert len(broken(live_on(folder, host, 2))) == 2
    advice = folder.report["redirects_to_add"]
    assert file in advice["place"]
    folder.write(file, "\n".join([before, *advice["lines"], after]))
    assert broken(folder) == set()
    assert folder.report["warnings"] == []


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("netlify.toml", TOML.replace('"/old/*"', "/old/*"), "line 5"),
        ("netlify.toml", TOML + "[[redirects]]\nto = '/'", "line 7 is ignored: 'from' must be"),
        ("netlify.toml", TOML.replace("[[redirects]]", "[redirects]"), "line 4 is ignored: write"),
        ("vercel.json", JSON.replace('",', '"'), "line 5 is not valid JSON"),
        ("vercel.json", JSON.replace("(.*)", "*"), "line 4 is ignored: Vercel refuses *"),
        ("vercel.json", "[" * 100_000, "line 1 is not valid JSON"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_config_gets_a_warning_with_its_line(folder, file, text, message):
    folder.pages("new/index").write(file, text)
    assert len(folder.establish()) == 4
    [warning] = folder.report["warnings"]
    assert file in warning
    assert message in warning


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("netlify.toml", '[[headers]]\nfor = "/a.*"\n[headers.values]\nX-Robots-Tag = "noindex"'),
        (
            "vercel.json",
            '{"headers": [{"source": "/a(.*)", "headers": [{"key": "X-Robots-Tag", '
            '"value": "noindex"}]}]}',
        ),
    ],
)
def test_a_config_can_mark_a_page_noindex(folder, file, text):
    folder.write(file, text)
    assert folder.establish() == {"", "b.html"}
    assert f"{file} marks it noindex" in folder.left_out["a.html"]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("site/_redirects", "/a.html /a.html 200! Role=staff, admin"),
        ("netlify.toml", '[[redirects]]\nfrom = "/a"\nforce = 1\nconditions = {Role = ["a"]}'),
        (
            "netlify.toml",
            '[[headers]]\nfor = "/a"\n[headers.values]\nBasic-Auth = "a:b"\n[build]\na = b',
        ),
        ("netlify.toml", '[[headers]]\nfor = "/a\n[headers.values]\nBasic-Auth = "a:b"'),
    ],
)
def test_a_slip_in_a_rule_file_publishes_no_page_behind_a_password(folder, file, text):
    folder.write(file, text)
    assert folder.establish() == {"", "b.html"}
    assert len(folder.report["warnings"]) == 1
