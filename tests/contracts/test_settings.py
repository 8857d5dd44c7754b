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


@pytest.mark.parametrize("folder", ["state", ".hidden/state"])
def test_a_state_dir_that_the_generator_copies_stops_the_build(site, folder):
    sources, top = site.source.partition("/")[0], folder.partition("/")[0]
    site.state_dir = site.root / sources / folder
    site.set(state_dir=str(site.state_dir))
    site.generator_settings = {
        "pelican": {"STATIC_PATHS": [folder], "IGNORE_FILES": []},
        "sphinx": {"html_extra_path" if "/" in folder else "html_static_path": [top]},
    }.get(site.name, {})
    site.build(CI=None)
    run = site.build(status=None, CI=None, COLUMNS=500)
    is_copied = any(site.output.rglob("report.json"))
    assert is_copied == (site.name != "mkdocs" or folder == "state")
    assert (run.status != 0) == ("is a copy of state_dir" in run.log) == is_copied
