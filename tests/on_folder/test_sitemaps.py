"""What is written: valid, read back the same by another parser, and free of subtler mistakes."""

import gzip
import json

import pytest
from lxml import etree
from usp.tree import sitemap_from_str, sitemap_tree_for_homepage

from sitebeacon import limits
from sitebeacon.output import sitemap
from sitebeacon.output.entries import SitemapEntry
from tests.support.projects import Folder, document
from tests.support.servers import Reply

TITLE = "R&D <b> \"quoted\" 🎬"  # fmt: skip


def alternates(**paths):
    return "".join(
        f'<link rel="alternate" hreflang="{code}" href="{to}">' for code, to in paths.items()
    )


def test_every_extension_validates_and_is_read_back(folder, validate):
    video = {
        "@type": "VideoObject",
        "name": TITLE + "\x0b\x01",
        "thumbnailUrl": "t.jpg",
        "contentUrl": "v.mp4",
    }
    head = (
        alternates(en="a.html", pt_BR="b.html")
        + '<meta property="article:published_time" content="2026-12-24T21:00:00+09:00">'
        + f'<script type="application/ld+json">{json.dumps(video)}</script>'
    )
    title = TITLE.replace("&", "&amp;").replace("<", "&lt;")
    folder.write(
        "site/a.html", document(title, '<p>Text\x08.<img src="é [1].png?a=1&b=2"></p>', head)
    )
    folder.page("a b&c.html")
    folder.build("--news-publication", TITLE)
    for name in ("sitemap.xml", "sitemap-news.xml"):
        validate(folder.output / name)

    pages = {
        page.url: page for page in sitemap_from_str(folder.read("site/sitemap.xml")).all_pages()
    }
    assert list(pages) == [folder.url + path for path in ("", "a%20b&c.html", "a.html", "b.html")]
    page = pages[folder.url + "a.html"]
    assert page.last_modified.isoformat() == "2026-12-25T12:00:00+00:00"
    assert [image.loc for image in page.images] == [folder.url + "%C3%A9%20%5B1%5D.png?a=1&b=2"]
    links = [("en", page.url), ("pt-BR", folder.url + "b.html"), ("x-default", page.url)]
    assert page.alternates == pages[folder.url + "b.html"].alternates == links
    assert folder.sitemap()["a.html"].findtext(".//{*}title").strip() == TITLE
    (story,) = (
        page.news_story
        for page in sitemap_from_str(folder.read("site/sitemap-news.xml")).all_pages()
    )
    assert (story.title, story.publication_name, story.publication_language) == (TITLE, TITLE, "en")
    assert story.publish_date.isoformat() == "2026-12-24T12:00:00+00:00"

    folder.next_day(2)
    folder.build("--news-publication", TITLE)
    validate(folder.output / "sitemap-news.xml")
    assert "<news:news" not in folder.read("site/sitemap-news.xml")
    folder.build()
    assert not list(folder.output.glob("sitemap-news*"))
    assert "news" not in folder.read("site/robots.txt")


def test_news_is_split_at_1000_and_limited_by_its_patterns(folder, validate):
    head = '<meta property="article:published_time" content="2026-12-25">'
    for name in ("other", *(f"news/{number}" for number in range(1001))):
        folder.write(f"site/{name}.html", document(name, head=head).replace('"en"', '"zh-Hant"'))
    folder.build("--news-publication", "Daily", "--news-include", "news/")
    assert [len(folder.sitemap(f"sitemap-news-{part}.xml")) for part in (1, 2)] == [1000, 1]
    assert "<news:language>zh-tw<" in folder.read("site/sitemap-news-2.xml")
    validate(folder.output / "sitemap-news.xml")


def test_only_links_that_are_returned_are_listed(folder):
    home = alternates(en="/", fr="/fr/")  # as Material puts on every page
    for file in ("index.html", "a.html", "fr/index.html", "fr/a.html"):
        folder.page(file, head=home)
    folder.page(
        "b.html",
        head=alternates(en="b.html", de="//127.0.0.2/b", it="shy.html", **{"es-419": "c.html"}),
    )
    folder.page("shy.html", head='<meta name="robots" content="noindex">')
    folder.pages("c").build()
    assert (
        folder.alternates("")
        == folder.alternates("fr/")
        == {"en": "", "fr": "fr/", "x-default": ""}
    )
    assert folder.alternates("a.html") == folder.alternates("fr/a.html") == {}
    assert folder.alternates("b.html").keys() == {"en", "de", "x-default"}
    assert f"{folder.url}b.html: the language 'es-419' is left out" in folder.last.stderr


def test_a_page_with_too_many_alternates_passes_none_on(folder):
    folder.page("a.html", head=alternates(en="a.html") + alternates(fr="b.html") * 500)
    assert "a.html: its alternates are left out: it has over 500" in folder.build().stderr
    assert folder.alternates("b.html") == {}


def test_it_is_flat_up_to_50000_urls_then_an_index_and_old_parts_go(folder, validate):
    def write(count):
        entries = (SitemapEntry(f"{folder.url}{number}") for number in range(count))
        sitemap.write(folder.output, "sitemap.xml", folder.url, entries)
        return sorted(file.name for file in folder.output.glob("sitemap*.xml"))

    folder.write("site/sitemap-9.xml", "<mine/>")
    assert write(50_001) == ["sitemap-1.xml", "sitemap-2.xml", "sitemap-9.xml", "sitemap.xml"]
    for name in ("sitemap.xml", "sitemap-2.xml"):
        validate(folder.output / name)
        assert (
            gzip.decompress((folder.output / f"{name}.gz").read_bytes())
            == (folder.output / name).read_bytes()
        )
    folder.deploy()
    tree = sitemap_tree_for_homepage(folder.url, use_robots=False)
    assert len({page.url for page in tree.all_pages()}) == 50_001
    assert write(50_000) == ["sitemap-9.xml", "sitemap.xml"]
    assert not list(folder.output.glob("sitemap-*.gz"))


def test_it_is_split_below_the_25_mib_that_cloudflare_allows(tmp_path):
    images = [f"https://example.org/{number}/{'x' * 1900}" for number in range(1000)]
    entries = (SitemapEntry(f"https://example.org/{number}", images=images) for number in range(30))
    sitemap.write(tmp_path, "sitemap.xml", "https://example.org/", entries)
    parts = sorted(tmp_path.glob("sitemap-*.xml"))
    assert [len(etree.parse(part).getroot()) for part in parts] == [12, 12, 6]
    assert max(part.stat().st_size for part in parts) < 25 * limits.MB


def test_an_over_long_url_is_dropped_alone(folder):
    folder.page("/".join(["é" * 100] * 4) + ".html")
    assert "over 2,047 characters" in folder.build().stderr
    assert len(folder.sitemap()) == 3


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (None, "# Written by sitebeacon\nUser-agent: *\nDisallow:\nSitemap: URL\n"),
        (
            "User-agent: *\r\nDisallow: /x # mine",
            "User-agent: *\r\nDisallow: /x # mine\r\nSitemap: URL\r\n",
        ),
        ("\ufeff  SITEMAP :URL \n", "\ufeff  SITEMAP :URL \n"),
    ],
)
def test_robots_txt_names_the_sitemap_once(folder, written, expected):
    url = folder.url + "sitemap.xml"
    if written:
        folder.write("site/robots.txt", written.replace("URL", url).encode())
    folder.publish()
    folder.publish()
    assert (folder.output / "robots.txt").read_bytes() == expected.replace("URL", url).encode()


@pytest.mark.parametrize(
    "why", ["below the root", "turned off", "the host has one", "Read the Docs"]
)
def test_robots_txt_is_not_created(make, why):
    folder = make(Folder, base="docs/" if why == "below the root" else "").pages("index")
    if why == "the host has one":
        folder.host.replies["/robots.txt"] = Reply(200, b"User-agent: *\nDisallow: /admin\n")
    folder.build(
        SITEBEACON_ROBOTS_TXT="no" if why == "turned off" else None,
        READTHEDOCS="True" if why == "Read the Docs" else None,
    )
    assert not (folder.output / "robots.txt").exists()


def test_an_index_gives_each_part_its_newest_date(tmp_path, validate):
    dates = [86400, 3 * 86400, None, 2 * 86400, None]
    entries = (SitemapEntry(f"https://example.org/{n}", date) for n, date in enumerate(dates))
    sitemap.write(tmp_path, "sitemap.xml", "https://example.org/", entries, most=2)
    parts = etree.parse(tmp_path / "sitemap.xml").getroot()
    assert [part.findtext("{*}lastmod") for part in parts] == [
        "1970-01-04T00:00:00+00:00",
        "1970-01-03T00:00:00+00:00",
        None,
    ]
    validate(tmp_path / "sitemap.xml")


def test_a_first_chapter_that_is_copied_to_the_index_is_listed_once(folder):
    folder.write("site/intro.html", folder.read("site/index.html"))
    folder.write("site/twin.html", folder.read("site/a.html"))
    assert folder.establish() == {"", "a.html", "b.html", "twin.html"}
    assert folder.left_out["intro.html"] == f"it is a copy, byte for byte, of {folder.url}"


@pytest.mark.parametrize("path", ["author/ann.html", "posts/"])
def test_a_listing_with_the_same_entries_as_the_home_page_is_listed(folder, path):
    file = path if path.endswith(".html") else f"{path}index.html"
    folder.write(f"site/{file}", folder.read("site/index.html"))
    assert folder.establish() == {"", "a.html", "b.html", path}


@pytest.mark.parametrize(
    "link",
    [
        "/sitemap.xml",
        "sitemap.xml",
        "example.org/sitemap.xml",
        "http://localhost:1313/sitemap.xml",
        "{{ SITEURL }}/sitemap.xml",
    ],
)
def test_a_sitemap_line_that_engines_cannot_use_is_found_and_corrected(folder, link):
    text = "User-agent: *\r\nSitemap: {} # ours\r\nSitemap: https://cdn.example.org/sitemap.xml\r\n"
    folder.write("site/robots.txt", text.format(link).encode())
    folder.establish()
    built = (folder.output / "robots.txt").read_bytes().decode()
    assert built == text.format(f"{folder.url}sitemap.xml")
    folder.cli("check", folder.url)
    (folder.host.root / "robots.txt").write_text(text.format(link), encoding="utf-8")
    assert "[robots-sitemap-unusable]" in folder.cli("check", folder.url, status=1).stdout


def test_hidden_listings_draw_no_warning_however_many_they_are(folder):
    for name in ("2021", "2021/03", "2021/Mar/04", "2022", "tag/a", "notes"):
        folder.page(f"{name}/index.html", head='<meta name="robots" content="noindex">')
    folder.pages("notes/first").build()
    assert folder.report["warnings"] == []
