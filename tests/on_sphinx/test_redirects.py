"""Moves under Sphinx, which leaves the page of a deleted document in its output."""

import pytest

from tests.support.removals import removals, visit


@pytest.mark.parametrize(
    ("extension", "setting", "builder", "ending"),
    [
        ("sphinx_reredirects", "redirects", "html", ".html"),
        ("sphinx_reredirects", "redirects", "dirhtml", "/"),
        ("sphinxext.rediraffe", "rediraffe_redirects", "html", ".html"),
    ],
)
def test_another_extension_s_stub_is_read_and_left_alone(docs, extension, setting, builder, ending):
    docs.establish("-b", builder)
    (docs.root / "docs/a.rst").rename(docs.root / "docs/z.rst")
    entry = {"a.rst": "b.rst"} if "rediraffe" in extension else {"a": f"/b{ending}"}
    docs.configure(extension, **{setting: entry})
    docs.clean()
    docs.publish("-b", builder)
    assert removals(docs) == {f"a{ending}": f"redirected -> b{ending}"}


def test_in_a_folder_that_is_not_cleaned_the_old_page_becomes_the_redirect(docs):
    docs.establish()
    (docs.root / "docs/a.rst").rename(docs.root / "docs/z.rst")
    for _ in range(2):
        docs.publish()
        assert visit(docs, "a.html") == ["a.html", "z.html"]
        assert docs.report["warnings"] == []


def test_the_leftovers_of_local_builds_are_not_most_of_the_site(docs):
    docs.establish()
    drafts = [f"draft{number}" for number in range(9)]
    docs.pages(*drafts).build(CI=None)
    for name in drafts:
        docs.delete(f"docs/{name}.rst")
    assert docs.publish() == set()
    assert "did not write it" in docs.left_out["draft0.html"]
    assert docs.report["warnings"] == []
