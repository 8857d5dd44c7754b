"""Setting PLUGINS stops Pelican from enabling the installed plugins by itself."""

import pytest

from tests.support.projects import Pelican

REMEDY = 'Add "sitebeacon" to PLUGINS'


def test_the_owner_is_told_what_to_add(make):
    blog = make(Pelican).configure(PLUGINS=[]).posts("a")
    assert REMEDY in blog.build().log
    assert not (blog.output / "sitebeacon.json").exists()


@pytest.mark.parametrize("settings", [{"PLUGINS": None}, {"PLUGINS": [], "SITEBEACON": None}])
def test_nobody_else_is(make, settings):
    assert REMEDY not in make(Pelican).configure(**settings).posts("a").build().log
