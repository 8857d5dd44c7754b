"""Which removed pages count as moved. A wrong claim is worse than a missed one."""

import shutil

import pytest

from tests.support.projects import Folder, document
from tests.support.removals import broken, lines_to_paste, prose, removals
from tests.support.servers import Reply


@pytest.fixture
def site(make):
    return make(Folder).pages("index", "a", "b")


def page(site, file, title, body):
    site.write(f"site/{file}", document(title, f"<p>{body}</p>"))


def move(site, old, new):
    (site.output / new).parent.mkdir(parents=True, exist_ok=True)
    shutil.move(site.output / old, site.output / new)


def test_a_folder_moves_with_its_links_and_keeps_its_dates(site):
    def guide(folder, up):
        links = f'<a href="../p0/#top">0</a> <a href="{up}a.html">A</a> <img src="../map.png">'
        for number in range(5):
            page(site, f"{folder}/p{number}/index.html", f"P{number}", f"Step {number}. {links}")
        for twin in ("x", "y"):
            page(site, f"{folder}/{twin}/index.html", "Soon", "Coming soon.")
        page(site, f"{folder}/link/index.html", "Link", f'{prose(1)} <a href="/{folder}.zip">Z</a>')

    guide("guide", "../../")
    site.establish()
    dates = site.lastmods
    shutil.rmtree(site.output / "guide")
    guide("docs/manual", "../../../")
    site.publish()

    names = ["p0", "p1", "p2", "p3", "p4", "x", "y", "link"]
    expected = {f"guide/{name}/": f"moved -> docs/manual/{name}/" for name in names}
    assert removals(site) == broken(site) == expected
    kept = {n for n in names if site.lastmods[f"docs/manual/{n}/"] == dates[f"guide/{n}/"]}
    assert kept == set(names) - {"link"}
    assert f"{site.url}guide/* (8 URLs): moved to {site.url}docs/manual/*" in site.last.log
    assert lines_to_paste(site.last) == ["/guide/* /docs/manual/:splat 301"]


def test_pages_that_only_look_alike_are_gone(site):
    template = "How to install on {0}. " + prose("template", 150) + " Enjoy {0}."
    before = {
        "copied.html": ("Copied", prose(1)),
        "twin1.html": ("Twin", prose(2)),
        "twin2.html": ("Twin", prose(2)),
        "radar.html": ("Radar", "To be written."),
        "kite/faq.html": ("FAQ", "No questions yet."),
        "empty.html": ("Untitled", ""),
        "old/photo.html": ("Photo", '<img src="/cat.png">'),
        "tags/red.html": ("Red", prose(3)),
        "ubuntu/install.html": ("Install on Ubuntu", template.format("Ubuntu")),
        "pumps/p1/spec.html": ("Specification", prose("spec", 150) + " Model one."),
        "ferry/times.html": ("Times", "By ferry: " + prose("times", 150)),
        "release-1.html": ("Release 1", "Version 1 is out. " + prose("release", 150)),
        "notes.html": ("Notes", prose(4)),
    }
    staying = {
        "boat/faq.html": ("FAQ", "No questions yet."),
        "pumps/p2/spec.html": ("Specification", prose("spec", 150) + " Model two."),
    }
    after = {
        "copy1.html": ("Copied", prose(1)),
        "copy2.html": ("Copied", prose(1)),
        "twin3.html": ("Twin", prose(2)),
        "sonar.html": ("Sonar", "To be written."),
        "sled/faq.html": ("FAQ", "No questions yet."),
        "blank.html": ("Untitled", ""),
        "new/photo.html": ("Photo", '<img src="/dog.png">'),
        "tags/blue.html": ("Blue", prose(3)),
        "debian/install.html": ("Install on Debian", template.format("Debian")),
        "pumps/p3/spec.html": ("Specification", prose("spec", 150) + " Model three."),
        "tram/times.html": ("Times", "By tram: " + prose("times", 150)),
        "release-2.html": ("Release 2", "Version 2 is out. " + prose("release", 150)),
        "2027/notes.html": ("Notes", prose(5)),
    }
    for file, content in (before | staying).items():
        page(site, file, *content)
    site.establish()
    for file in before:
        site.delete(f"site/{file}")
    for file, content in after.items():
        page(site, file, *content)
    site.publish()
    assert removals(site) == dict.fromkeys(before, "gone")


@pytest.fixture
def edited(site):
    """A site on which four pages were edited as they moved, and one only moved."""
    for name in ("renamed", "refiled", "retitled", "anew", "same"):
        page(site, f"{name}.html", name.title(), prose(name))
    site.establish()
    for name in ("renamed", "refiled", "retitled", "anew"):
        site.delete(f"site/{name}.html")
    page(site, "other-name.html", "Renamed", prose("renamed") + " One more sentence.")
    page(site, "docs/refiled.html", "Filed anew", "In short: " + prose("refiled"))
    page(site, "new-title.html", "New title", prose("retitled"))
    page(site, "all-new.html", "All new", prose("anew") + " Thanks.")
    move(site, "same.html", "moved.html")
    site.host.requests.clear()
    return site


def pages_fetched(site):
    return {request.path for request in site.host.requests if request.path.endswith(".html")}


def test_a_page_that_was_edited_as_it_moved_is_compared_with_the_live_one(edited):
    date = edited.lastmods["same.html"]
    edited.publish()
    assert removals(edited) == {
        "renamed.html": "moved -> other-name.html",
        "anew.html": "moved -> all-new.html",
        "refiled.html": "moved -> docs/refiled.html",
        "retitled.html": "moved -> new-title.html",
        "same.html": "moved -> moved.html",
    }
    assert pages_fetched(edited) == {"/renamed.html", "/refiled.html", "/anew.html"}
    assert edited.lastmods["moved.html"] == date < edited.lastmods["other-name.html"]


def test_a_laptop_build_fetches_no_page_and_says_the_same_twice(edited):
    for _ in range(2):
        edited.build(CI=None)
        assert broken(edited) == {
            "renamed.html": "gone",
            "refiled.html": "gone",
            "anew.html": "gone",
            "retitled.html": "moved -> new-title.html",
            "same.html": "moved -> moved.html",
        }
    assert pages_fetched(edited) == set()


def test_a_live_page_from_another_build_is_no_evidence(edited):
    stale = document("Renamed", f"<p>{prose('renamed')} Stale.</p>")
    edited.host.replies["/renamed.html"] = Reply(200, stale.encode())
    edited.publish()
    assert removals(edited)["renamed.html"] == "gone"
