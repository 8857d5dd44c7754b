"""A page that moves keeps its URL, under every adapter."""

import pytest

from tests.support.removals import as_settings, broken, lines_to_paste, prose, removals, visit


def test_the_old_url_leads_to_the_page_through_later_builds_and_moves(site):
    site.put("rye", body=prose(1)).set(on_broken_url="fail").establish()
    first, second, third = map(site.path, ("rye", "rye-bread", "loaf"))
    date = site.lastmods[first]
    site.rename("rye", "rye-bread")
    assert site.publish() == {first, second} | site.listings
    assert removals(site) == {first: f"redirected -> {second}"}
    assert site.lastmods[second] == date
    assert visit(site, first) == [first, second]
    kept = as_settings(lines_to_paste(site.last), site.report["redirects_to_keep"]["language"])
    assert kept == {"redirects": {first: second}}

    site.next_day(400)
    site.rename("rye-bread", "loaf")
    assert (
        site.put("loaf", "Rye", f"{prose(1)} Enjoy it.").publish()
        == {second, third} | site.listings
    )
    assert [visit(site, path) for path in (first, second)] == [[first, third], [second, third]]

    site.rename("loaf", "rye")
    assert site.set(**kept).publish() == {first, third} | site.listings
    assert [visit(site, path)[-1] for path in (first, second, third)] == [first] * 3
    assert site.publish() == set()
    assert site.report["warnings"] == []


def test_a_deleted_page_is_named_until_the_printed_lines_mend_it(site):
    site.establish()
    site.remove("depths")
    gone = site.path("depths")
    assert site.set(on_broken_url="fail").build(status=None).status != 0
    assert (broken(site), site.sent()) == ({gone: "gone"}, set())
    lines = site.report["redirects_to_add"]
    assert lines_to_paste(site.last) == lines["lines"]

    assert site.set(on_broken_url="warn").publish() == {gone} | site.listings
    site.set(on_broken_url="fail").publish()
    site.forget()
    assert f"{site.url}{gone}: gone" in site.cli("status", site.url).stdout
    assert f"{site.url}{gone} stopped working" in site.cli("check", site.url, status=1).stdout

    site.set(**as_settings(lines["lines"], lines["language"])).publish()
    assert visit(site, gone)[-1] in ("", "index.html")
    assert "stopped working" not in site.cli("status", site.url).stdout


@pytest.mark.parametrize("has_history", [True, False], ids=["clone", "no clone"])
def test_git_shows_a_move_that_the_text_alone_leaves_in_doubt(site, has_history):
    kept = "\n\n".join(map(prose, range(6)))
    site.put("rye", "Loaves", f"{kept}\n\n" + "\n\n".join(map(prose, range(10, 13))))
    if has_history:
        site.git("init", "-q")
        site.git("add", site.source.format("rye"))
        site.git("commit", "-qm", "First")
    site.establish()
    site.remove("rye")
    site.put("bread", "Loaves and rolls", f"{kept}\n\n" + "\n\n".join(map(prose, range(20, 23))))
    if has_history:
        site.git("add", site.source.format("rye"), site.source.format("bread"))
        site.git("commit", "-qm", "Second")
    site.publish()
    is_known = has_history and site.uses_plugin  # Finished HTML has no source to follow.
    verdict = f"redirected -> {site.path('bread')}" if is_known else "gone"
    assert removals(site) == {site.path("rye"): verdict}


def test_the_printed_line_retires_a_deleted_page(site):
    site.establish()
    site.remove("depths")
    log = site.build(CI=None).log
    assert "pip install" not in log
    line = log.partition("in sitebeacon's settings:\n")[2].splitlines()[0].strip()
    retired = as_settings([line], site.report["redirects_to_add"]["language"])
    site.set(on_broken_url="fail", **retired).publish()
    assert site.report["warnings"] == []
