import pytest

from tests.support.projects import MkDocs


@pytest.fixture
def docs(make):
    return make(MkDocs).configure().pages("index", "a", "b")
