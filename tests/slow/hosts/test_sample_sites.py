"""With no setting, each sample site lists and sends only URLs that answer 200."""

import contextlib

import pytest

from tests.support import host_tools
from tests.support.hosts import act_as
from tests.support.projects import Folder, MkDocs, Pelican
from tests.support.removals import prose
from tests.support.sphinx_project import Sphinx

SAMPLES = [pytest.param(kind, id=kind.__name__.lower()) for kind in (MkDocs, Pelican, Sphinx)]


def sample(make, kind):
    site = make(kind)
    site.copy_sample(kind.__name__.lower())
    return site


def not_served(site, paths):
    assert len(paths) > 4
    return {path for path in paths if host_tools.request(site.url + path)[0] != 200}


@contextlib.contextmanager
def on_wrangler(site, *, workers):
    """wrangler takes over the loopback host's folder and port."""
    site.host.close()
    with host_tools.wrangler(site.host.root, site.host.server_port, workers=workers):
        yield


@pytest.mark.parametrize("kind", SAMPLES)
@pytest.mark.parametrize("host", ["github", "netlify", "vercel", "vercel-clean", "vercel-slash"])
def test_on_a_loopback_host(make, kind, host):
    site = sample(make, kind)
    act_as(site.host, host)
    site.build(INDEXNOW_KEY=None)
    site.deploy()
    sent = site.establish()
    assert sent == site.sitemap().keys()
    assert not_served(site, sent) == set()
    site.cli("check", site.url)


@pytest.mark.parametrize("kind", SAMPLES)
@pytest.mark.parametrize("workers", [False, True], ids=["pages", "workers"])
def test_an_upgrade_from_1_1_under_wrangler(make, unpack, kind, workers):
    site = sample(make, kind)
    with unpack("1.1").installed_in(site):
        site.establish()
    before = site.lastmods
    with on_wrangler(site, workers=workers):
        redirecting = not_served(site, before)
        site.forget()
        site.build(SITEBEACON_ON_BROKEN_URL="fail")
        after = site.lastmods
        assert not_served(site, after) == set()
    assert bool(redirecting) == (kind is not MkDocs)
    assert before.keys() - after.keys() == redirecting
    assert site.sent() == after.keys() - before.keys()
    assert sorted(map(str, after.values())) == sorted(map(str, before.values()))
    assert (site.report["warnings"], site.report["counts"]["removed"]) == ([], 0)


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_first_deploy_that_cloudflare_builds(make, kind):
    site = sample(make, kind)
    sent = site.establish(CF_PAGES="1", CF_PAGES_BRANCH="main")
    with on_wrangler(site, workers=False):
        assert not_served(site, sent) == set()
        site.forget()
        site.build()
    assert site.sitemap().keys() == sent
    assert site.sent() == set()


def test_an_old_url_with_a_fragment_lands_on_that_section_under_wrangler(make, tab):
    site = make(Folder)
    text = "".join(f"<p>{prose(number)}</p>" for number in range(30))
    site.pages("index").page("rye.html", f'{text}<h2 id="baking">Baking</h2>{text}')
    site.establish(CF_PAGES="1", CF_PAGES_BRANCH="main")
    (site.output / "rye.html").rename(site.output / "loaf.html")
    with on_wrangler(site, workers=False):
        site.build()
    site.deploy()
    with host_tools.wrangler(site.host.root, site.host.server_port):
        for old in ("rye", "rye.html"):
            tab.goto(f"{site.url}{old}#baking", wait_until="commit")
            tab.wait_for_url(f"{site.url}loaf#baking")
            assert tab.evaluate("scrollY > 0 && document.querySelector(':target').id") == "baking"
