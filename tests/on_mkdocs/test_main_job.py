"""From a first deploy to the steady state. Every build is on a new machine."""

import gzip

import pytest

from tests.support.projects import KEY, MkDocs


@pytest.mark.parametrize("base", ["", "project/"])
def test_the_sample_site_sends_exactly_what_changed(make, base):
    site = make(MkDocs, base=base)
    site.copy_sample("mkdocs")

    assert site.publish("--strict") == set()
    assert site.engine.requests == []
    assert "19 held: the key file is not live yet" in site.last.log
    assert (site.output / f"{KEY}.txt").read_bytes() == KEY.encode()
    assert site.publish() == set(site.sitemap())
    assert len(site.sitemap()) == 19
    assert ("keyLocation" in site.engine.payloads[0]) == bool(base)

    site.append("docs/guide/power.md", "\nA new paragraph.\n")
    site.pages("guide/winter")
    site.delete("docs/faq.md")
    assert site.publish() == {"guide/power/", "guide/winter/", "faq/"}
    assert "sitebeacon: 1 added, 1 changed, 1 removed, 17 unchanged; 3 sent (200)" in site.last.log
    assert KEY not in str(site.manifest) + str(site.report)


def test_the_sample_site_has_a_valid_sitemap_with_its_media_and_news(make, validate):
    site = make(MkDocs)
    site.copy_sample("mkdocs")
    site.write("docs/blog/posts/now.md", "---\ndate: 2026-12-24\n---\n# Ice & <snow>\n\nBrr.\n")
    site.build()
    validate(site.output / "sitemap.xml")
    validate(site.output / "sitemap-news.xml")
    entries = site.sitemap()
    assert entries[""].findtext(".//{*}image/{*}loc") == site.url + "media/curve.svg"
    assert entries["guide/mounting/"].findtext(".//{*}duration") == "4"
    assert (
        entries["guide/mounting/"].findtext(".//{*}content_loc") == site.url + "media/rising.webm"
    )
    (news,) = site.sitemap("sitemap-news.xml").values()
    assert news.findtext(".//{*}title").startswith("Ice &")
    assert news.findtext(".//{*}publication_date") == "2026-12-24T00:00:00+00:00"


def test_no_change_means_no_request_and_the_same_bytes_a_day_later(docs):
    docs.establish()
    files = [docs.output / "sitemap.xml", docs.output / "sitemap.xml.gz"]
    before = [file.read_bytes() for file in files]
    docs.publish()
    assert docs.engine.requests == []
    assert [file.read_bytes() for file in files] == before
    assert gzip.decompress(before[1]) == before[0]


def test_only_the_edited_page_gets_a_new_lastmod(docs):
    docs.write("docs/b.md", "---\ndate: 2026-03-14\n---\n# B\n")
    docs.establish()
    docs.append("docs/a.md", "More.\n")
    docs.publish()
    assert docs.lastmods == {
        "": "2026-12-25T12:00:00+00:00",
        "a/": "2026-12-26T12:00:00+00:00",
        "b/": "2026-03-14T00:00:00+00:00",
    }


def test_each_kind_of_edit_is_caught_and_named_by_its_part(docs):
    source = """\
        ---
        description: Old words
        tags: [one]
        ---
        # Heading

        Some text, a [link](https://example.org/x) and ![alt](x.png).

            run -f
        """
    edits = {
        "title": ("# Heading", "# Other", "title"),
        "description": ("Old words", "New words", "title"),
        "text": ("Some text", "Sometext", "text"),
        "code": ("run -f", "run --f", "text"),
        "link": ("example.org/x", "example.org/y", "links"),
        "image": ("x.png", "y.png", "media"),
        "alt": ("![alt]", "![other]", "media"),
        "tags": ("[one]", "[one, two]", "details"),
    }
    docs.configure("tags", theme="material")
    for name in edits:
        docs.write(f"docs/{name}.md", source)
    docs.establish()
    for name, (old, new, _) in edits.items():
        docs.replace(f"docs/{name}.md", old, new)
    docs.publish()
    assert docs.reasons == {f"{name}/": f"changed: {edit[2]}" for name, edit in edits.items()}


@pytest.mark.parametrize("directory_urls", [True, False])
def test_urls_are_spelled_as_mkdocs_spells_them(docs, directory_urls):
    docs.pages("sub/index", "a&b c+", "中文")
    docs.configure(use_directory_urls=directory_urls, settings={"sitemap_file": "ours.xml"})
    docs.build()
    assert set(docs.sitemap("ours.xml")) == set(docs.sitemap("sitemap.xml"))
    assert "sitebeacon" not in docs.read("site/sitemap.xml")


def test_which_pages_count(docs):
    docs.pages("outside", "secret/plan", "404", "draft", "status/404", "search")
    docs.write("docs/shy.md", "---\nsitemap: false\n---\n# Shy\n")
    docs.write("docs/hidden.md", '# Hidden\n\n<meta name="robots" content="noindex">\n')
    docs.write("docs/raw/index.html", "<h1>Raw</h1>")
    docs.write("docs/google123.html", "google-site-verification: google123.html")
    docs.write("docs/robots.txt", "User-agent: *\nDisallow: /b/\n")
    docs.write("docs/manual.pdf", b"%PDF-1")
    docs.write("docs/style.css", "")
    settings = {"exclude": ["secret/"], "include": ["*.pdf", "*.txt"]}
    docs.configure(nav=["index.md"], draft_docs="draft.md", settings=settings)
    listed = {"", "a/", "outside/", "status/404/", "search/", "raw/", "manual.pdf"}
    assert docs.establish() == set(docs.sitemap()) == listed
    assert set(docs.left_out) == {
        *("secret/plan/", "404/", "404.html", "draft/", "shy/", "hidden/", "google123.html", "b/")
    }
    assert not any(name in str(docs.manifest) for name in ("secret", "draft", "shy"))


def test_a_page_that_stops_counting_is_sent_once(docs):
    docs.pages("c")
    docs.establish()
    docs.append("docs/a.md", '\n<meta name="robots" content="noindex">\n')
    docs.configure({"redirects": {"redirect_maps": {"b.md": "c.md"}}})
    assert docs.publish() == {"a/", "b/"}
    assert set(docs.sitemap()) == {"", "c/"}
    assert "stale" not in docs.last.log
    assert docs.publish() == set()


def test_html_that_a_plugin_writes_needs_include(docs):
    docs.write(
        "hook.py",
        """\
        import pathlib
        def on_post_build(config):
            pathlib.Path(config.site_dir, "extra.html").write_text("<p>Extra")
        """,
    )
    docs.configure(hooks=["hook.py"]).build()
    assert "include" in docs.left_out["extra.html"]
    docs.configure(hooks=["hook.py"], settings={"include": "extra.html"}).build()
    assert "extra.html" in docs.sitemap()


def test_a_videos_metadata_may_name_files_beside_the_source(docs):
    docs.write("docs/clip.mp4", b"")
    docs.write("docs/still.png", b"")
    docs.write(
        "docs/a.md", "---\nvideo: {url: clip.mp4, thumbnail: still.png}\n---\n# A\n\nText.\n"
    )
    docs.build()
    assert docs.sitemap()["a/"].findtext(".//{*}thumbnail_loc") == docs.url + "still.png"


def test_a_shallow_clone_with_fresh_file_times_changes_nothing(docs):
    docs.configure("git-revision-date-localized", theme="material")
    docs.git("init", "-q")
    for month, name in enumerate(("docs/a.md", "."), 1):
        docs.git("add", name)
        docs.git("commit", "-qm", "Write", GIT_AUTHOR_DATE=f"2026-0{month}-01T00:00:00Z")
    docs.establish()
    before = docs.read("site/a/index.html"), docs.lastmods
    original = docs.root.rename(docs.root.with_name("original"))
    docs.root.mkdir()
    docs.git("clone", "-q", "--depth=1", original.as_uri(), ".")
    assert docs.publish() == set()
    assert docs.read("site/a/index.html") != before[0]
    assert docs.lastmods == before[1]
