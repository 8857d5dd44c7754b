"""Every adapter reads the same settings, and refuses a bad one in the same words."""

import pytest

from tests.support.projects import KEY


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"exlude": []}, "Did you mean 'exclude'?"),
        ({"sumbit": "never"}, "Did you mean 'submit'?"),
        ({"key": 12345678}, "Put it in quotes"),
        ({"key": "short"}, "8 to 128 letters"),
        ({"key": KEY + "!"}, "8 to 128 letters"),
        ({"content_selector": "div[["}, "expected a CSS selector"),
    ],
)
def test_a_bad_setting_stops_the_build_with_the_remedy(site, settings, remedy):
    run = site.set(**settings).build(status=site.refusal, COLUMNS=500)
    assert run.log.count(remedy) == 1
    assert site.engine.requests == site.host.requests == []
    assert not list(site.output.glob("site*"))
    if site.uses_plugin:
        assert not list(site.output.rglob("*.html"))


def test_a_setting_takes_effect(site):
    sent = site.set(exclude=["buoys*"]).establish()
    assert site.path("anchors") in sent
    assert site.path("buoys") not in sent | set(site.sitemap())
