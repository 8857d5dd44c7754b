"""The lines to paste, and the summing up of broken URLs by folder."""

import pytest

from sitebeacon import urls
from sitebeacon.catalogue.rules import matcher
from sitebeacon.manifest.model import Why
from sitebeacon.redirects import mending
from sitebeacon.redirects.model import Broken
from sitebeacon.report.broken import summarise
from sitebeacon.settings import Settings, parsers
from tests.support.removals import as_settings

SITE = "https://example.org/docs/"
ODD_NAMES = ['a "b": #c', "*", ":name", "é\\'", "true", "a\nb"]


@pytest.mark.parametrize("file", ["mkdocs.yml", "sitebeacon.toml", "conf.py"])
def test_the_lines_for_any_name_mean_that_name(file):
    paths = [f"{urls.encode_file(name)}/" for name in ODD_NAMES]
    settings = Settings(config_file=file)
    snippet = mending.for_setting(SITE, dict.fromkeys(paths, SITE), settings)
    pasted = parsers.redirects(as_settings(snippet.lines, snippet.language)["redirects"])
    assert [(urls.in_site(SITE, old), urls.in_site(SITE, new)) for old, new in pasted] == [
        (SITE + path, SITE) for path in paths
    ]
    retired = as_settings([mending.to_retire(paths[:-1], settings)], snippet.language)["retired"]
    assert list(filter(matcher(parsers.patterns(retired)), ["x/", *paths[:-1]])) == paths[:-1]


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
