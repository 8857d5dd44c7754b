import datetime
import re
from pathlib import Path

import pytest

from sitebeacon.errors import SettingsError
from sitebeacon.settings import load_settings, parsers
from sitebeacon.settings.schema import FIELDS
from tests.support.projects import REPOSITORY


def test_the_environment_overrides_the_config_and_flags_override_both(monkeypatch, tmp_path):
    monkeypatch.setenv("INDEXNOW_KEY", "\ufefffrom-environment\r\n")
    monkeypatch.setenv("SITEBEACON_IMAGES", "No")
    monkeypatch.setenv("SITEBEACON_SUBMIT", "never")
    monkeypatch.setenv("SITEBEACON_ENDPOINT", "")
    configured = {"key": None, "images": True, "endpoint": "Bing", "previous": "old/m.json"}
    settings = load_settings(configured, tmp_path, {"submit": "after_deploy"})
    assert (settings.key, settings.images, settings.submit) == (
        "from-environment",
        False,
        "after-deploy",
    )
    assert settings.endpoint == "https://www.bing.com/indexnow"
    assert settings.previous == tmp_path / "old" / "m.json"
    assert "from-environment" not in repr(settings)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("key", 0o1234567, "Put it in quotes"),
        ("key", datetime.date(2026, 12, 25), "Put it in quotes"),
        ("endpoint", "yandx", "Did you mean 'yandex'?"),
        ("endpoint", "google", "expected a URL or one of indexnow, bing"),
        ("submit", False, "expected one of auto"),
        ("previous", "lve", "Did you mean 'live'?"),
        ("max_wait", -1, "expected seconds"),
        ("images", "maybe", "'images' cannot be 'maybe': expected true or false."),
        ("exclude", ["[a"], "not a gitignore-style pattern"),
        ("exclude", ["https://example.org/a"], "not a gitignore-style pattern"),
        ("exclude", [404], "put the value in quotes"),
        ("ignore_selectors", ["svg|a"], "expected a CSS selector"),
        ("content_selector", "p::before", "expected a CSS selector"),
        ("sitemap_file", "../x.xml", "plain file name"),
        ("key_location", "../k.txt", "inside the site"),
        ("zzz", 1, "The settings: key, key_location"),
    ],
)
def test_a_wrong_setting_gets_its_remedy(name, value, message):
    with pytest.raises(SettingsError, match=re.escape(message)):
        load_settings({name: value}, Path())


def test_the_reference_is_true_to_the_schema():
    text = (REPOSITORY / "docs" / "settings.md").read_text(encoding="utf-8")
    table = text.partition("## Reference")[2].partition("\n## ")[0]
    documented = dict(re.findall(r"^\| `(\w+)` \| (.*?) \|", table, re.MULTILINE))
    assert list(documented) == list(FIELDS)
    for name, field in FIELDS.items():
        if field.default in (None, ()):
            assert not re.fullmatch(r"`[a-z]+`", documented[name]), name
        else:
            assert field.metadata["parse"](documented[name].strip("`")) == field.default, name
    assert all(f"`{engine}`" in table for engine in parsers.ENGINES)


@pytest.mark.parametrize(
    ("variable", "message"),
    [
        ("SITEBEACON_SUMBIT", "Did you mean SITEBEACON_SUBMIT?"),
        ("SITEBEACON_EXCLUDE", "Put 'exclude', which is a list, in the config file"),
    ],
)
def test_a_variable_that_would_have_no_effect_is_refused(monkeypatch, variable, message):
    monkeypatch.setenv(variable, "never")
    with pytest.raises(SettingsError, match=re.escape(message)):
        load_settings({"submit": "build"}, Path())


def test_a_misspelt_variable_is_refused_whatever_its_value(monkeypatch):
    monkeypatch.setenv("SITEBEACON_IMAGE", "No")
    with pytest.raises(SettingsError, match="SITEBEACON_IMAGES"):
        load_settings({}, Path())


def test_the_owners_own_variables_are_left_alone(monkeypatch):
    for name in ("ENABLED", "VERSION", "SITE_URL", "EXCLUDE"):
        monkeypatch.setenv(f"SITEBEACON_{name}", "old/")
    assert load_settings({"exclude": "old/"}, Path()).exclude == ("old/",)
