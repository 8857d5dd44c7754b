"""`_redirects` and `_headers`, read as Netlify, Cloudflare and GitLab document them."""

import itertools
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitebeacon.hosts import providers, rules
from sitebeacon.hosts.headers import says_noindex
from sitebeacon.hosts.paste import lines_to_paste
from sitebeacon.hosts.patterns import Patterns, split
from sitebeacon.hosts.providers import CLOUDFLARE, GITLAB, NETLIFY, UNKNOWN, VERCEL
from sitebeacon.hosts.rules import HostRules
from sitebeacon.redirects.routes import End, Route, Router
from sitebeacon.settings.schema import HOSTS

SITE = "https://example.org/"


def read(text, provider=UNKNOWN, file="_redirects"):
    return HostRules(SITE, provider, {file: text})


def ignored(rules):
    return {line.number: why for line, why in rules.ignored.items()}


def target(text, path, provider=GITLAB, file="_redirects"):
    answer = read(text, provider, file).answer(path)
    return answer and answer.target.removeprefix(SITE)


@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        ("/a /b", "a", "b"),
        ("/a /b", "a/b", None),
        ("/A /b", "a", None),
        ("/a /first\n/a /second", "a", "first"),
        ("/* /first\n/a /second", "a", "first"),
        ("/a /b 301 # why", "a", "b"),
        ("/a /b#part", "a", "b#part"),
        ("/a https://other.example/x 302", "a", "https://other.example/x"),
        ("/c%C3%A9line /b", "c%C3%A9line", "b"),
        ("/céline /é", "c%C3%A9line", "%C3%A9"),
        ("/a%2A /b", "ab", None),
        ("/news/* /blog/:splat", "news/2004/a%20b/", "blog/2004/a%20b/"),
        ("/news/* /blog/:splat", "news/", "blog/"),
        ("/news/* /blog/:splat", "newsletter/", None),
        ("/news* /blog:splat", "newsletter/", "blogletter/"),
        ("/n/:year/:slug /b/:year-:slug.html", "n/2021/x", "b/2021-x.html"),
        ("/a%3Ab /b", "a:b", None),
        ("/n/:slug /b/:slug", "n/a/b", None),
        ("/n/:slug /b/:slug", "n/", None),
        ("/old/*/file /new/:splat/file", "old/a/file/c/file", "new/a/file/c/file"),
        ("/old/*/file /new/:splat/file", "old/file", "new/file"),
        ("/*/x/* /:splat", "a/x/b/x/c", "a/x/b"),
        ("/store id=:id /blog/:id 301", "store", None),
        ("/store?id=1 /blog/ 301", "store", None),
        ("/ /anz 302 Country=au,nz", "", None),
        ("/admin/* 200! Role=admin", "admin/", None),
        ("https://example.org/a /b 301!", "a", "b"),
        ("https://www.example.org/* https://example.org/:splat 301!", "a", None),
        ("http://example.org/* https://example.org/:splat 301!", "a", None),
    ],
)
def test_a_rule_leads_where_the_hosts_say(text, path, expected):
    assert target(text, path, NETLIFY) == expected
    assert ignored(read(text)) == {}


@pytest.mark.parametrize(
    ("provider", "expected"), [(NETLIFY, "b"), (GITLAB, "b"), (CLOUDFLARE, None)]
)
def test_only_cloudflare_tells_paths_apart_by_a_trailing_slash(provider, expected):
    assert target("/a /b", "a/", provider) == expected
    assert target("/a/ /b", "a", provider) == expected
    assert target("/a/* /b", "a", provider) == expected


@pytest.mark.parametrize(
    ("line", "provider", "why"),
    [
        ("/a", UNKNOWN, "write the old path"),
        ("/a 301", UNKNOWN, "write the old path"),
        ("/a b", UNKNOWN, "write the old path"),
        ("/a /b 30l!", UNKNOWN, "write the old path"),
        ("/a b /c 301!", UNKNOWN, "write the old path"),
        ("/a /b 301! soon", UNKNOWN, "write the old path"),
        ("a /b", GITLAB, "must start with /"),
        ("/a https://[ 301!", UNKNOWN, "not a valid URL"),
        ("/a" + "/*" * 21 + " /b 301!", UNKNOWN, "too many wildcards"),
        ("/a /a/ 301!", NETLIFY, "loops"),
        ("/*.html /b 301!", NETLIFY, "Netlify does not support * before"),
        ("/a /b 301!", CLOUDFLARE, "Cloudflare does not support !"),
        ("/a /b 404", CLOUDFLARE, "the status 404"),
        ("/a /b 302 Country=us", CLOUDFLARE, "conditions"),
        ("/*/* /b", CLOUDFLARE, "more than one *"),
        ("https://example.org/a /b", CLOUDFLARE, "a domain"),
        ("/a/ /b/index.html", CLOUDFLARE, "index.html as this rule's target"),
        ("/a http://other.example/", CLOUDFLARE, "https://"),
        ("/a /b 301!", GITLAB, "GitLab Pages does not support !"),
    ],
)
def test_a_bad_redirect_is_ignored_and_has_its_line_number(line, provider, why):
    rules = read(f"# comment\r\n\r\n{line}\r\n/x /y", provider)
    assert ignored(rules).keys() == {3}
    assert why in ignored(rules)[3]
    assert [rule.source for rule in rules.rules] == ["/x"]


@pytest.mark.parametrize(("count", "width", "kept"), [(1010, 1, 1000), (700, 100, 0)])
def test_gitlab_drops_rules_past_its_limits(count, width, kept):
    text = "\n".join(f"/{number} /{'x' * width}" for number in range(count))
    assert len(read(text, GITLAB).rules) == kept
    assert bool(read(text).answer("0")) == bool(kept)


@pytest.mark.parametrize("provider", [NETLIFY, CLOUDFLARE, GITLAB, UNKNOWN])
@pytest.mark.parametrize("old", ["a*", ":name/"])
def test_no_line_is_offered_for_a_path_that_would_read_as_a_wildcard(provider, old):
    assert lines_to_paste(read("", provider), {"a%20b/": f"{SITE}b/index.html"}).lines == [
        "/a%20b/ /b/ 301"
    ]
    assert lines_to_paste(read("", provider), {old: f"{SITE}b/"}) is None


def test_no_line_is_offered_that_would_push_another_past_the_limit():
    text = "\n".join(f"/{number} /b" for number in range(2000))
    assert lines_to_paste(read(text, CLOUDFLARE), {"a/": f"{SITE}b/"}) is None
    assert lines_to_paste(read(text, NETLIFY), {"a/": f"{SITE}b/"})


@pytest.mark.parametrize(
    "source", ["/((?:a+)+b)", "/(a*a*a*b)", "/((?:a|a){30}b)", "/{a}?(.*)", "/((?:(?:a)))"]
)
def test_a_vercel_pattern_that_could_take_long_does_not_count(source):
    text = json.dumps({"redirects": [{"source": source, "destination": "/"}]})
    rules = read(text, VERCEL, "vercel.json")
    assert (rules.rules, list(rules.warnings())) == ([], [])


@given(
    st.lists(st.lists(st.sampled_from(["a", "b", "/", "*/", ":p/", "*."]), max_size=4), max_size=5),
    st.text("ab/.", max_size=7),
)
def test_the_trie_agrees_with_regular_expressions(patterns, path):
    trie, expected = Patterns(ignore_trailing_slash=False), None
    for number, pattern in enumerate(map("".join, patterns)):
        trie.add(split(pattern), number)
        regex = pattern.replace(".", r"\.").replace("*", "(.*)").replace(":p", "[^/]+")
        if expected is None and (found := re.fullmatch(regex, path)):
            expected = (number, found[1] if found.groups() else None)
    match = trie.first(path)
    assert (match and (match.value, match.captures.get("splat"))) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("noindex", True),
        (" NoIndex, nofollow", True),
        ("none", True),
        ("googlebot: noindex", True),
        ("max-snippet: 0, noindex", True),
        ("otherbot: noindex, bingbot: nofollow, noindex", True),
        ("nosnippet", False),
        ("max-image-preview: none", False),
        ("otherbot: nofollow, noindex", False),
    ],
)
def test_a_robots_tag_counts_if_it_is_for_search_engines(value, expected):
    assert says_noindex(value) is expected


@pytest.mark.parametrize(
    ("text", "marked", "bad_lines"),
    [
        ("/v1/*\n  X-Robots-Tag: noindex", {"v1/", "v1/a/"}, []),
        ("/v1/*\nx-robots-tag:noindex\n/b\n  X-Frame-Options: DENY", {"v1/", "v1/a/"}, []),
        ("/:version/a/\n  Link: </a>\n\n  # why\n  X-Robots-Tag: noindex", {"v1/a/"}, []),
        ("/*\n  X-Robots-Tag: noindex\n/v1/*\n  ! X-Robots-Tag", {"b/"}, []),
        ("https://example.org/b/\n  X-Robots-Tag: noindex", {"b/"}, []),
        ("https://:name.org/b/\n  X-Robots-Tag: noindex", {"b/"}, []),
        ("https://:project.pages.dev/*\n  X-Robots-Tag: noindex", set(), []),
        ("https://*.example.org/*\n  X-Robots-Tag: noindex", set(), []),
        ("  X-Robots-Tag: noindex", set(), [1]),
        ("/*\n  X-Robots-Tag noindex", set(), [2]),
        ("/b/\n  nonsense\n  X-Robots-Tag: noindex", {"b/"}, [2]),
        ("/*\n  Link: </a>\nprivate\n  X-Robots-Tag: noindex", set(), [3]),
        ("/* X-Robots-Tag: noindex", set(), [1]),
    ],
)
def test_headers_mark_the_paths_that_they_match(text, marked, bad_lines):
    rules = read(text, file="_headers")
    assert set(filter(rules.is_private, ("v1/", "v1/a/", "b/"))) == marked
    assert list(ignored(rules)) == bad_lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_read_the_same_however_they_were_saved(tmp_path, encoding, newline):
    for name, text in {
        "_redirects": "/a/\t/é/\t301!  \n# comment\n\n  /b/ /c/ 404!",
        "_headers": "/c/*\t\n\t# comment\n\tX-Robots-Tag:\tnoindex",
    }.items():
        (tmp_path / name).write_text(text, encoding=encoding, newline=newline)
    host = HostRules(SITE, NETLIFY, rules.read_files(tmp_path))
    assert {path: str(why) for path, why in host.refusals(["", "a/", "b/", "c/"]).items()} == {
        "a/": f"it redirects to {SITE}%C3%A9/, by line 1 of _redirects",
        "b/": "it is a 404, by line 4 of _redirects",
        "c/": "_headers marks it noindex, on line 3",
    }
    assert list(host.warnings()) == []


@pytest.mark.parametrize(
    ("site", "environment", "expected"),
    [
        (SITE, {}, None),
        (SITE, {"NETLIFY": "true"}, NETLIFY),
        (SITE, {"CF_PAGES": "1"}, CLOUDFLARE),
        (SITE, {"READTHEDOCS": "True"}, providers.READ_THE_DOCS),
        (SITE, {"GITLAB_CI": "true", "CI_PAGES_URL": SITE[:-1]}, GITLAB),
        (SITE, {"GITLAB_CI": "true", "CI_PAGES_URL": "https://me.gitlab.io/docs"}, None),
    ],
)
def test_the_host_is_known_by_its_variables(site, environment, expected):
    assert providers.named_by_variables(site, environment) is expected


def test_the_files_of_two_hosts_name_neither(tmp_path):
    (tmp_path / "wrangler.jsonc").touch()
    assert providers.named_by_files([tmp_path]) is CLOUDFLARE
    (tmp_path / "netlify.toml").touch()
    assert providers.named_by_files([tmp_path]) is UNKNOWN


def test_the_host_setting_can_name_every_host():
    assert set(HOSTS) == providers.BY_NAME.keys()


def test_a_rule_that_lengthens_its_own_url_is_a_loop(tmp_path):
    router = Router(tmp_path, read(f"/* /a{':splat' * 10}"), ())
    assert router.follow("b") == Route(End.LOOP, f"{SITE}a{'b' * 10}")


@pytest.mark.parametrize(("folder", "escapes"), [("a", 675), ("ab", 674), ("abc", 674)])
def test_a_target_over_the_length_limit_is_cut_between_escapes(tmp_path, folder, escapes):
    router = Router(tmp_path, read(f"/* /{folder}/:splat:splat"), ())
    assert router.follow("%20" * 400) == Route(End.LOOP, f"{SITE}{folder}/{'%20' * escapes}")


@pytest.mark.parametrize(("segments", "warnings"), [(5, 0), (8, 1)])
def test_the_first_of_many_overlapping_rules_counts_and_too_many_get_a_warning(segments, warnings):
    paths = itertools.product(("a", ":x"), repeat=segments)
    lines = (f"/{'/'.join(path)}/:last /{number}" for number, path in enumerate(paths))
    rules = read("\n".join(lines), NETLIFY)
    assert rules.answer("a/" * segments + "b").target == f"{SITE}0"
    assert sum("overlap on one URL" in warning for warning in rules.warnings([])) == warnings
