"""Which pages of a folder are listed, under which URL, and why the others are not."""

import pytest

from sitebeacon import urls
from sitebeacon.catalogue.listing import Effort, list_pages
from sitebeacon.folder.scan import scan
from sitebeacon.hosts.host import Earlier
from sitebeacon.manifest.robots import Robots
from sitebeacon.pages.model import Site
from sitebeacon.settings import Settings
from tests.support.reading import SITE

TEXT = "<p>Text.</p>"


def catalogue_of(folder, file, markup, **settings):
    (folder / file).parent.mkdir(parents=True, exist_ok=True)
    (folder / file).write_text(markup, "utf-8")
    site, chosen = Site(SITE, folder, has_generator=False), Settings(**settings)
    return list_pages(
        site, chosen, scan(folder, SITE), Robots(), Earlier(), None, Effort(), pytest.fail
    )


@pytest.mark.parametrize(
    ("file", "markup", "reason"),
    [
        ("SUMMARY.html", TEXT, "by-product"),
        ("reference/SUMMARY/index.html", TEXT, "by-product"),
        ("genindex.html", TEXT, "by-product"),
        ("genindex-A.html", TEXT, "by-product"),
        ("v2/py-modindex/index.html", TEXT, "by-product"),
        ("_modules/tides/index.html", TEXT, "by-product"),
        ("a.html", "<script>location.replace('/b/')</script><p>Moved.", "redirects"),
        ("a.html", "<title>A</title><nav>Menu</nav><main> </main><script></script>", "no content"),
        ("search.html", "<input>", "search page"),
    ],
)
def test_what_is_left_out_until_it_is_included(tmp_path, file, markup, reason):
    left_out = catalogue_of(tmp_path, file, markup).left_out
    assert reason in left_out[SITE + urls.path_of_file(file)].rule
    catalogue = catalogue_of(tmp_path, file, markup, include=(urls.path_of_file(file),))
    assert list(catalogue.listed) == [urls.path_of_file(file)]


def test_include_does_not_overrule_the_page_itself(tmp_path):
    markup = '<meta name="robots" content="noindex"><script>location = "/b/"</script>'
    assert not catalogue_of(tmp_path, "a.html", markup, include=("a.html",)).listed


@pytest.mark.parametrize(
    ("file", "markup"),
    [
        ("summary.html", TEXT),
        ("node_modules/index.html", TEXT),
        ("a.html", "<h1>Soon</h1>"),
        ("a.html", '<img src="a.png">'),
        ("a.html", '<script src="app.js"></script><div id="app"></div>'),
        ("a.html", '<frameset><frame src="b.html"></frameset>'),
        ("a.html", "<p>Text.<script>if (old) location.replace('/b/')</script>"),
    ],
)
def test_what_only_looks_like_those(tmp_path, file, markup):
    assert list(catalogue_of(tmp_path, file, markup).listed) == [urls.path_of_file(file)]


@pytest.mark.parametrize(
    ("file", "canonical", "path"),
    [
        ("p1.html", "/p1.html", "p1.html"),
        ("index.html", "/", ""),
        ("a/b/index.html", "a//b//", "a/b/"),
        ("a.html", "a", "a"),
        ("a.html", "a/", "a.html"),
        ("a/index.html", "a.html", "a/"),
        ("a/index.html", "a/index.html", "a/index.html"),
        ("https:x.html", "https:x.html", "https%3Ax.html"),
    ],
)
def test_a_canonical_spelling_is_used_only_if_it_leads_to_the_file(tmp_path, file, canonical, path):
    markup = f'<link rel="canonical" href="{SITE}{canonical}">{TEXT}'
    assert list(catalogue_of(tmp_path, file, markup).listed) == [path]
