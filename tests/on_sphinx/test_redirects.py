"""Moves under Sphinx: the lines that the log offers are pasted, and must then work."""

import ast

import pytest

from tests.support.removals import broken, lines_to_paste, removals


@pytest.mark.parametrize(
    ("extension", "setting", "builder", "ending"),
    [
        ("sphinx_reredirects", "redirects", "html", ".html"),
        ("sphinx_reredirects", "redirects", "dirhtml", "/"),
        ("sphinxext.rediraffe", "rediraffe_redirects", "html", ".html"),
    ],
)
def test_a_renamed_document_is_a_move_until_a_stub_covers_it(
    docs, extension, setting, builder, ending
):
    earlier = {"older.rst": "b.rst"} if "rediraffe" in extension else {}
    docs.configure(extension, **{setting: earlier})
    docs.establish("-b", builder)
    (docs.root / "docs/a.rst").rename(docs.root / "docs/z.rst")
    docs.clean()
    run = docs.build("-b", builder, CI=None)
    assert broken(docs) == {f"a{ending}": f"moved -> z{ending}"}

    pasted = ast.literal_eval(f"{{{''.join(lines_to_paste(run))}}}")
    docs.configure(extension, **{setting: earlier | pasted})
    docs.clean()
    docs.publish("-b", builder)
    assert removals(docs) == {f"a{ending}": f"redirected -> z{ending}"}
    assert broken(docs) == {}
