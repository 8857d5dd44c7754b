"""Which removed pages count as moved. A wrong claim is worse than a missed one."""

import re
import shutil

import pytest

from sitebeacon import limits
from tests.support.projects import Folder, document
from tests.support.releases import fetched_pages
from tests.support.removals import broken, prose, removals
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
    expected = {f"guide/{name}/": f"redirected -> docs/manual/{name}/" for name in names}
    assert removals(site) == expected
    kept = {n for n in names if site.lastmods[f"docs/manual/{n}/"] == dates[f"guide/{n}/"]}
    assert kept == set(names) - {"link"}
    assert f"{site.url}guide/* (8 URLs): moved to {site.url}docs/manual/*" in site.last.log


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


def test_the_line_to_paste_names_the_new_page_that_a_gone_one_most_resembles(site):
    page(site, "plugins.html", "Plugins", f"About plugins. {prose(1)}")
    site.establish()
    site.delete("site/plugins.html")
    page(site, "extensions.html", "Extensions", f"About extensions. {prose(1)}")
    site.publish()
    assert broken(site) == {"plugins.html": "gone"}
    assert '"plugins.html" = "extensions.html"' in site.last.log
    site.forget()
    assert '"plugins.html" = "extensions.html"' in site.cli("status", site.url).stdout


def test_a_folders_index_moves_with_its_pages_although_its_title_changes(site):
    def section(name):
        page(site, f"{name}/index.html", name.title(), f"All {name}.")
        for number in range(3):
            page(site, f"{name}/p{number}.html", f"P{number}", prose(number))

    section("posts")
    site.establish()
    shutil.rmtree(site.output / "posts")
    section("blog")
    site.publish()
    assert removals(site)["posts/"] == "redirected -> blog/"


def test_a_folders_index_that_moved_elsewhere_does_not_follow_the_folder(site):
    for number in range(3):
        page(site, f"guide/p{number}.html", f"P{number}", prose(number))
    page(site, "guide/index.html", "Getting started", prose(7))
    site.establish()
    move(site, "guide", "reference")
    page(site, "reference/index.html", "Reference", prose(8))
    page(site, "start.html", "Getting started", f"{prose(7)} Enjoy.")
    site.publish()
    assert removals(site)["guide/"] == "redirected -> start.html"


def test_a_few_sentences_of_chinese_are_no_placeholder(site):
    text = "请先下载安装包。解压之后运行安装程序。按照屏幕上的提示完成设置。"
    text += "如果遇到问题请查看日志文件。最后重新启动{}机器。"
    page(site, "install.html", "安装", text.format("你的"))
    site.establish()
    site.delete("site/install.html")
    page(site, "setup.html", "安装", text.format("您的"))
    site.publish()
    assert removals(site) == {"install.html": "redirected -> setup.html"}


def test_a_title_tells_apart_pages_that_share_a_template(site):
    def reports(folder, stamp):
        for number, name in enumerate(("kite", "sled", "boat")):
            file = f"{folder}{number}x.html"
            page(site, file, name.title(), f"{prose('template')} Of the {name}. {prose(stamp, 9)}")

    reports("d", "Monday")
    site.establish()
    for file in site.output.glob("d?x.html"):
        file.unlink()
    reports("z", "Tuesday")
    site.publish()
    assert removals(site) == {f"d{n}x.html": f"redirected -> z{n}x.html" for n in range(3)}


def test_a_page_that_cites_its_own_url_or_only_changes_its_ending(site):
    page(site, "viewer/cite.html", "Cite", f"{prose(1)} Cite as {site.url}viewer/cite.html")
    page(site, "news.html", "News", "None yet.")
    site.establish()
    site.delete("site/viewer/cite.html")
    site.delete("site/news.html")
    page(site, "user/cite.html", "Cite", f"{prose(1)} Cite as {site.url}user/cite.html")
    page(site, "news/index.html", "Latest news", prose(2))
    site.publish()
    assert removals(site) == {
        "viewer/cite.html": "redirected -> user/cite.html",
        "news.html": "redirected -> news/",
    }


def test_a_build_that_loses_no_page_does_not_import_the_pairing(site):
    site.establish()
    site.pages("c").starts_cold = True
    imports = site.build(PYTHONPROFILEIMPORTTIME=1).stderr
    assert "sitebeacon.redirects.own" in imports
    assert not re.search(r"redirects\.(pairing|moves|likeness|renames)", imports)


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
    return {f"/{path}" for path in fetched_pages(site) if path.endswith(".html")}


def test_a_page_that_was_edited_as_it_moved_is_compared_with_the_live_one(edited):
    date = edited.lastmods["same.html"]
    edited.publish()
    assert removals(edited) == {
        "renamed.html": "redirected -> other-name.html",
        "anew.html": "redirected -> all-new.html",
        "refiled.html": "redirected -> docs/refiled.html",
        "retitled.html": "redirected -> new-title.html",
        "same.html": "redirected -> moved.html",
    }
    assert pages_fetched(edited) == {"/renamed.html", "/refiled.html", "/anew.html"}
    assert edited.lastmods["moved.html"] == date < edited.lastmods["other-name.html"]


def test_a_laptop_build_gives_the_verdicts_of_ci(edited):
    edited.build(CI=None)
    on_laptop = removals(edited)
    shutil.rmtree(edited.state_dir)
    for name in on_laptop:
        edited.delete(f"site/{name}")
    edited.publish()
    assert on_laptop == removals(edited)
    assert broken(edited) == {}


def test_a_page_whose_live_copy_cannot_be_read_is_reported_as_not_compared(edited):
    edited.host.replies["/renamed.html"] = Reply(503)
    edited.publish()
    assert broken(edited) == {"renamed.html": "not compared"}


def test_a_large_reorganisation_with_new_names_and_titles(site):
    numbers = range(limits.LIVE_PAGES + 20)
    for n in numbers:
        page(site, f"old/p{n:03}x.html", f"Page {n}", prose(n))
    site.establish()
    shutil.rmtree(site.output / "old")
    for n in numbers:
        page(site, f"s{n % 7}/q{n}x.html", f"Topic {n}", f"In short: {prose(n)}")
    site.publish(SITEBEACON_MAX_WAIT=60)
    assert removals(site) == {
        f"old/p{n:03}x.html": f"redirected -> s{n % 7}/q{n}x.html"
        if n < limits.LIVE_PAGES
        else "not compared"
        for n in numbers
    }
