import pytest

from tests.support.sphinx_project import Sphinx


@pytest.fixture
def docs(make):
    return make(Sphinx).configure().pages("a", "b", "c")
