"""The lines to paste, and the summing up of broken URLs by folder."""

import ast
import tomllib

import pytest
import yaml

from sitebeacon import urls
from sitebeacon.hosts.providers import CLOUDFLARE, GITLAB, NETLIFY
from sitebeacon.hosts.redirects import Redirects
from sitebeacon.pages.model import Page
from sitebeacon.removals.generators import Generator
from sitebeacon.removals.model import Broken, Why
from sitebeacon.removals.snippets import Snippets
from sitebeacon.report.broken import summarise

SITE = "https://example.org/docs/"
ODD_NAMES = ['a "b": #c', "*", ":name", "é\\'", "true", "a\nb"]


def snippets(moves):
    listed = {new: Page(f"{new}index.html", SITE + new) for new in moves.values()}
    return Snippets(SITE, {old: SITE + new for old, new in moves.items()}, listed)


@pytest.mark.parametrize("provider", [NETLIFY, CLOUDFLARE, GITLAB])
def test_the_hosts_rules_lead_each_old_path_to_its_own_page(provider):
    moves = {f"{urls.encode_file(name)}/": f"new/{urls.encode_file(name)}-2/" for name in ODD_NAMES}
    for folder, new in (("old", "x"), ("old/deep", "y"), ("shared", "z")):
        moves |= {f"{folder}/{number}/": f"{new}/{number}/" for number in range(3)}
    moves |= {"old/odd/": "one/", "old/deep/odd/": "x/deep/odd/"}
    lines = snippets(moves).for_host(in_use=["shared/stays/"]).lines
    assert [line for line in lines if ":splat" in line] == [
        "/docs/old/deep/* /docs/y/:splat 301",
        "/docs/old/* /docs/x/:splat 301",
    ]
    rules = Redirects("\n".join(lines), SITE, provider)
    for old, new in moves.items():
        assert urls.identity(rules.answer(SITE + old).target) == urls.identity(SITE + new)
    assert rules.answer(f"{SITE}shared/stays/") is None


@pytest.mark.parametrize(
    ("generator", "parse", "ending"),
    [
        (Generator.MKDOCS, yaml.safe_load, ".md"),
        (Generator.ZENSICAL_WITH_TOML, tomllib.loads, ".md"),
        (Generator.SPHINX, lambda text: ast.literal_eval(f"{{{text}}}"), "/index"),
    ],
)
def test_any_name_stays_text_in_a_config_file(generator, parse, ending):
    moves = {f"{urls.encode_file(name)}/": "new/" for name in ODD_NAMES}
    lines = snippets(moves).for_generator(generator).lines
    assert list(parse("\n".join(lines))) == [name + ending for name in ODD_NAMES]


def test_five_urls_of_a_folder_share_a_line():
    broken = [
        *(Broken(f"{SITE}a/{n}/x/", Why.MOVED, f"{SITE}b/c/{n}/x/") for n in range(5)),
        *(Broken(f"{SITE}news/{n}.html", Why.GONE) for n in range(6)),
        Broken(f"{SITE}a/renamed/", Why.MOVED, f"{SITE}b/c/other/"),
        Broken(f"{SITE}news/link", Why.REDIRECT_DROPPED),
    ]
    assert [": ".join(line).replace(SITE, "/") for line in summarise(SITE, broken)] == [
        "/a/* (5 URLs): moved to /b/c/*",
        "/news/* (6 URLs): gone",
        "/a/renamed/: moved to /b/c/other/",
        "/news/link: the redirect was dropped",
    ]
