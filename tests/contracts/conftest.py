import pytest

from tests.support.adapters import ADAPTERS, PLUGINS


def _with_pages(site):
    for name in ("anchors", "buoys", "charts", "depths"):
        site.put(name)
    return site


@pytest.fixture(params=ADAPTERS, ids=lambda kind: kind.name)
def site(request, make):
    """A site under each adapter in turn, not yet built."""
    return _with_pages(make(request.param))


@pytest.fixture(params=PLUGINS, ids=lambda kind: kind.name)
def plugin_site(request, make):
    """The same, without the command."""
    return _with_pages(make(request.param))
