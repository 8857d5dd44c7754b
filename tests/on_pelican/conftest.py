import pytest

from tests.support.projects import Pelican


@pytest.fixture
def blog(make):
    return make(Pelican).configure().posts("a", "b")
