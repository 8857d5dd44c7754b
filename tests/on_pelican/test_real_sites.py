"""Settings and plugins, as blogs really combine them."""

import os
import shutil
from pathlib import Path

import pelican
import pytest

# No listing but the home page. Themes need a category, so it is saved as something that is no page.
BARE = {"DIRECT_TEMPLATES": ["index"], "CATEGORY_SAVE_AS": "{slug}.txt", "AUTHOR_SAVE_AS": ""}


def test_urls_are_the_configured_ones(blog, validate):
    blog.configure(
        ARTICLE_URL="posts/{slug}",
        ARTICLE_SAVE_AS="posts/{slug}.html",
        THEME_TEMPLATES_OVERRIDES=["bare"],
        TAG_URL="tag/{slug}",
        YEAR_ARCHIVE_URL="{date:%Y}",
        YEAR_ARCHIVE_SAVE_AS="{date:%Y}.html",
        PAGINATED_TEMPLATES={"index": 4, "tag": None, "category": None},
        PAGINATION_PATTERNS=[
            (1, "{url}", "{save_as}"),
            (2, "page/{number}/", "page/{number}/index.html"),
        ],
        **BARE,
    )
    blog.post("a", tags="t")
    blog.post("odd", slug="r&d 100% 中文")
    blog.post("saved", save_as="file.html")
    blog.post("nowhere", save_as="")
    blog.write("bare/page.html", "{{ page.content | striptags }}")
    blog.post("pages/code", save_as="config.py")
    blog.post("pages/lost", save_as="404.html")
    assert blog.establish() == {
        *("", "page/2/", "2026", "tag/t", "file.html", "posts/a", "posts/b"),
        "posts/r&d%20100%25%20%E4%B8%AD%E6%96%87",
    }
    validate(blog.output / "sitemap.xml")


def test_a_page_can_take_the_place_of_a_listing(blog):
    blog.configure(**BARE)
    blog.post("pages/home", url="", save_as="index.html")
    blog.establish()
    blog.post("c")
    assert blog.publish() == {"c.html"}
    blog.append("content/pages/home.md", "More.\n")
    assert blog.publish() == {""}


def test_later_pages_are_sent_only_when_they_come_or_go(blog):
    blog.configure(DEFAULT_PAGINATION=2, **BARE).posts("a", "b", "c")
    blog.establish()
    blog.posts("a", "b", "c", "d")
    assert blog.publish() == {"d.html", ""}
    blog.posts("a", "b", "c", "d", "e")
    assert blog.publish() == {"e.html", "", "index3.html"}


def test_noise_from_settings_hides_no_edit(blog):
    blog.post("a", title='It\'s a "TEST" -- A & B', body='[B]({filename}b.md) "said" --- so...')
    blog.write("content/r.rst", "Rest ``x``\n==========\n\n:date: 2026-01-01\n\nIt's *here*.\n")
    blog.post("pages/p", body="[A]({filename}../a.md)")
    blog.establish()
    blog.configure(TYPOGRIFY=True, RELATIVE_URLS=True, THEME="simple", SITENAME="New")
    blog.append("content/b.md", "More.\n")
    assert blog.publish() == {"b.html"}


def test_file_times_are_not_dates(blog):
    blog.configure(DEFAULT_DATE="fs", THEME="notmyidea", **BARE)
    blog.post("undated", date=None)
    blog.establish()
    lastmods = blog.lastmods
    for file in (blog.root / "content").iterdir():
        os.utime(file, (1_798_000_000, 1_798_000_000))
    assert blog.publish() == set()
    assert blog.lastmods == lastmods


def test_tags_author_and_date_are_part_of_an_article(blog):
    blog.configure(THEME="notmyidea", TAG_SAVE_AS="", **BARE).posts("a", "b", "c")
    blog.establish()
    blog.post("a", date="2026-03-01 10:00", tags="new")
    blog.post("b", date="2026-03-02 10:00", author="The editors")
    blog.post("c", date="2026-03-09 10:00")
    blog.publish()
    assert blog.reasons == dict.fromkeys(("a.html", "b.html", "c.html"), "changed: details")


def test_content_caching_changes_nothing(blog):
    blog.configure(CACHE_CONTENT=True, LOAD_CONTENT_CACHE=True, CHECK_MODIFIED_METHOD="md5")
    blog.establish()
    blog.append("content/a.md", "More.\n")
    assert blog.publish() == {"a.html"}
    assert blog.publish() == set()


def test_static_files_and_template_pages(blog):
    blog.write("content/files/menu.pdf", b"%PDF-1")
    blog.write("content/files/raw.html", "<h1>Raw</h1><p>Old.</p>")
    blog.write(
        "content/t.html", "{% extends 'base.html' %}{% block content %}<p>Old.</p>{% endblock %}"
    )
    blog.write("content/humans.txt", "Hello")
    settings = {
        "STATIC_PATHS": ["files"],
        "READERS": {"html": None},
        "TEMPLATE_PAGES": {"t.html": "t/index.html", "humans.txt": "humans.txt"},
        "SITEBEACON": {"include": "*.pdf"},
        **BARE,
    }
    blog.configure(**settings)
    others = {"files/menu.pdf", "files/raw.html", "t/"}
    assert blog.establish() == {"", "a.html", "b.html", *others}
    blog.configure(MENUITEMS=[("Shop", "/shop")], **settings)
    assert blog.publish() == set()
    blog.write("content/files/menu.pdf", b"%PDF-2")
    blog.replace("content/files/raw.html", "Old", "New")
    blog.replace("content/t.html", "Old", "New")
    assert blog.publish() == others


@pytest.mark.parametrize("lists_posts", [True, False])
def test_a_home_page_with_words_of_its_own(blog, lists_posts):
    shutil.copytree(Path(pelican.__file__).parent / "themes" / "simple", blog.root / "theme")
    posts = """{% for a in articles %}
        <div><a href="{{ a.url }}">{{ a.title }}</a>{{ a.summary }}</div>{% endfor %}"""
    blog.write(
        "theme/templates/index.html",
        """{% extends 'base.html' %}{% block content %}
        <p>{{ PITCH }}<img src="{{ SITEURL }}/me.png"></p>"""
        + posts * lists_posts
        + "{% endblock %}",
    )
    blog.configure(THEME="theme", PITCH="Old", **BARE)
    blog.establish()
    assert blog.sitemap()[""].findtext(".//{*}image/{*}loc") == blog.url + "me.png"
    blog.replace("theme/templates/base.html", "Proudly", "Gladly")
    blog.append("content/a.md", "More.\n")
    assert blog.publish() == {"a.html"}
    blog.post("c")
    assert blog.publish() == ({"c.html", ""} if lists_posts else {"c.html"})
    blog.configure(THEME="theme", PITCH="New", **BARE)
    assert blog.publish() == {""}


def test_subsites_give_one_diff_with_links_both_ways(blog, validate):
    blog.post("a-fr", slug="a", lang="fr")
    blog.configure(PLUGINS=["i18n_subsites", "sitebeacon"], I18N_SUBSITES={"fr": {}}, **BARE)
    assert blog.establish() == {"", "a.html", "b.html", "fr/", "fr/a.html"}
    versions = {"en": "a.html", "fr": "fr/a.html", "x-default": "a.html"}
    assert blog.alternates("a.html") == blog.alternates("fr/a.html") == versions
    assert blog.alternates("b.html") == {}
    blog.append("content/a.md", "More.\n")
    blog.append("content/a-fr.md", "Encore.\n")
    assert blog.publish() == {"a.html", "fr/a.html"}
    assert len(blog.engine.requests) == 1
    validate(blog.output / "sitemap.xml")


def test_a_subsite_on_another_host_is_reported_and_does_not_sink_the_batch(blog):
    blog.post("a-fr", slug="a", lang="fr")
    subsites = {"fr": {"SITEURL": "http://127.0.0.2:9"}}
    blog.configure(PLUGINS=["i18n_subsites", "sitebeacon"], I18N_SUBSITES=subsites, **BARE)
    assert blog.establish() == {"", "a.html", "b.html"}
    assert "outside the site's URL" in blog.left_out["http://127.0.0.2:9/a.html"]
    assert "http://127.0.0.2:9/a.html" in blog.last.log


def test_pelican_sitemaps_settings_keep_working(blog, validate):
    blog.post("a", Priority="0.9", ChangeFreq="Weekly")
    blog.post("c", Priority="high", tags="t")
    blog.post("pages/p")
    legacy = {
        "format": "txt",
        "exclude": ["^tag/"],
        "priorities": {"articles": 0.25, "indexes": 1},
        "changefreqs": {"indexes": "daily"},
    }
    blog.configure(SITEMAP=legacy, **BARE)
    assert "c.html: priority: 'high' is ignored" in blog.build().log
    hints = {
        path: (entry.findtext("{*}priority"), entry.findtext("{*}changefreq"))
        for path, entry in blog.sitemap().items()
    }
    assert hints == {
        "": ("1.0", "daily"),
        "a.html": ("0.9", "weekly"),
        "b.html": ("0.25", None),
        "c.html": ("0.25", None),
        "pages/p.html": (None, None),
    }
    assert blog.read("output/sitemap.txt").split() == [blog.url + path for path in hints]
    validate(blog.output / "sitemap.xml")


@pytest.mark.parametrize("plugins", [None, ["sitebeacon", "sitemap"]])
def test_pelican_sitemap_beside_it_gets_a_clear_message(blog, plugins):
    blog.configure(PLUGINS=plugins)
    assert "pelican-sitemap is enabled too" in blog.build().log
    assert "Written by sitebeacon" in blog.read("output/sitemap.xml")


def test_pelican_sitemaps_patterns_still_see_a_listings_file(blog):
    blog.configure(SITEMAP={"exclude": [r"archives\.html"]}, ARCHIVES_URL="archives")
    blog.build()
    assert blog.left_out == {"archives": "SITEMAP['exclude'] matches it"}


@pytest.mark.parametrize(
    ("link", "path"),
    [
        ("{static}own.jpg", "posts/own.jpg"),
        ("{attach}own.jpg", "posts/own.jpg"),
        ("{static}../images/a b.jpg", "images/a%20b.jpg"),
        ("{static}/images/a%20b.jpg", "images/a%20b.jpg"),
        ("{static}missing.jpg", None),
    ],
)
def test_a_videos_metadata_is_read_as_pelican_would(blog, link, path):
    blog.configure(STATIC_PATHS=["images", "posts"], TIMEZONE="Asia/Tokyo")
    blog.write("content/posts/own.jpg", b"")
    blog.write("content/images/a b.jpg", b"")
    blog.post("posts/v", video="v.mp4", video_thumbnail=link, video_date="2026-03-01 10:00")
    log = blog.build().log
    entry = blog.sitemap()["v.html"]
    if path:
        assert entry.findtext(".//{*}thumbnail_loc") == blog.url + path
        assert entry.findtext(".//{*}publication_date") == "2026-03-01T01:00:00+00:00"
    else:
        assert f"{link!r} is not a web address" in log
