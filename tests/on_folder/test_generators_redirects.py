"""Moves under generators without a plugin: the lines that the log offers must work when pasted."""

import shutil

from tests.support.generators import Hugo, Zensical
from tests.support.removals import broken, lines_to_paste, removals


def test_the_lines_for_zensical_work_when_pasted_twice(make):
    site = make(Zensical)
    site.write("zensical.toml", f'[project]\nsite_name = "Docs"\nsite_url = "{site.url}"\n')
    site.pages("index", "a", "b")
    site.establish()
    for name in "ab":
        site.delete(f"docs/{name}.md")
        site.append("zensical.toml", "\n".join([*lines_to_paste(site.build(CI=None)), ""]))
        site.publish()
        assert removals(site) == {f"{name}/": "redirected -> "}


def test_hugo_s_aliases_are_read(make, require):
    require(shutil.which("hugo"), "Hugo")
    site = make(Hugo, base="blog/")
    site.prepare()
    site.post("rye", "2026-03-01")
    site.establish()
    site.post("rye", "2026-03-01", "slug: bread\naliases: [/posts/rye/]\n")
    site.publish()
    assert removals(site) == {"posts/rye/": "redirected -> posts/bread/"}
    assert "sitebeacon" not in (site.output / "posts/rye/index.html").read_text("utf-8")
    site.post("rye", "2026-03-01", "slug: bread\n")
    site.build()
    assert broken(site) == {}
