"""Themes and plugins, as sites really combine them."""

import pytest

BUSY_PAGE = """\
    # It's "busy" -- very...

    ## Part one

    ![A picture](picture.png)

    ```python
    def f(x):
        return x  # "quoted" -- twice
    ```
    """
I18N = {
    "i18n": {
        "languages": [
            {"locale": "en", "name": "English", "default": True},
            {"locale": "fr", "name": "Français"},
            {"locale": "pt-BR", "name": "Português"},
        ]
    }
}


def post(docs, name, day):
    front = f"---\ndate: 2026-03-{day:02}\ncategories: [Notes]\n---\n"
    docs.write(f"docs/blog/posts/{name}.md", f"{front}# {name}\n\nAbout {name}.\n")


@pytest.mark.parametrize("theme", ["material", "mkdocs", "readthedocs"])
def test_every_kind_of_noise_at_once_hides_no_edit(docs, theme):
    docs.write("docs/busy.md", BUSY_PAGE)
    docs.write("docs/empty.md", "")
    docs.configure(theme=theme, copyright="2026", markdown_extensions=["pymdownx.superfences"])
    docs.establish()
    extensions = [
        *("pymdownx.superfences", "smarty", {"toc": {"permalink": True}}),
        {"pymdownx.highlight": {"linenums": True, "anchor_linenums": True}},
    ]
    docs.configure(
        "glightbox",
        {"minify": {"minify_html": True}},
        theme=theme,
        site_name="Renamed",
        copyright="2027",
        repo_url="https://example.org/repo",
        edit_uri="edit/",
        nav=["index.md", {"A new label": "b.md"}, "busy.md", "a.md", "empty.md"],
        markdown_extensions=extensions,
    )
    docs.append("docs/a.md", "More.\n")
    assert docs.publish() == {"a/"}


def test_a_new_theme_changes_no_page(docs):
    docs.write("docs/busy.md", BUSY_PAGE)
    docs.establish()
    docs.configure(theme="readthedocs")
    assert docs.publish() == set()


def test_a_snippet_and_a_docstring_are_content(docs):
    docs.write("snippet.txt", "Old advice.\n")
    docs.write("library.py", 'def f(x=1):\n    """Old words."""\n')
    docs.append("docs/a.md", '\n--8<-- "snippet.txt"\n')
    docs.append("docs/b.md", "\n::: library\n")
    docs.configure("mkdocstrings", theme="material", markdown_extensions=["pymdownx.snippets"])
    docs.establish()
    assert docs.publish() == set()
    docs.replace("snippet.txt", "Old", "New")
    docs.replace("library.py", "Old", "New")
    assert docs.publish() == {"a/", "b/"}


@pytest.mark.parametrize("plugins", [[], [{"minify": {"minify_html": True}}]])
def test_a_rewrite_of_the_finished_page_is_seen_but_not_a_stamp(docs, plugins):
    docs.append("docs/a.md", "\nInstall VERSION now.\n")
    docs.write(
        "hook.py",
        """\
        import time
        def on_post_page(output, **_):
            stamp = f"<p>Built at {time.time_ns()}</p></article>"
            return output.replace("VERSION", "1.0").replace("</article>", stamp)
        """,
    )
    docs.configure(*plugins, theme="material", hooks=["hook.py"])
    docs.establish()
    docs.replace("hook.py", "1.0", "2.0.1")
    assert docs.publish() == {"a/"}


@pytest.mark.parametrize("template", ["home.html", "main.html"])
def test_a_home_page_that_lives_in_a_template(docs, template):
    docs.write(
        f"overrides/{template}",
        """\
        {% extends "base.html" %}
        {% block tabs %}{% if page.is_homepage %}
        <section class="hero"><h1>Welcome</h1><p>The old pitch.</p></section>
        {% endif %}{% endblock %}
        """,
    )
    if template == "home.html":
        docs.write("docs/index.md", "---\ntemplate: home.html\ntitle: Home\n---\n")
    theme = {"name": "material", "font": False, "custom_dir": "overrides"}
    docs.configure(theme=theme, copyright="2026")
    docs.establish()
    docs.configure(theme=theme, copyright="2027").pages("c")
    assert docs.publish() == {"c/"}
    docs.replace(f"overrides/{template}", "old pitch", "new pitch")
    assert docs.publish() == {""}


def test_a_new_selector_neither_announces_the_site_nor_hides_an_edit(docs):
    for name in "ab":
        docs.append(f"docs/{name}.md", '\n<p class="count">Seen 1 time</p>\n')
    docs.establish()
    docs.configure(settings={"ignore_selectors": ["[role=main] > .count"]})
    docs.replace("docs/a.md", "All", "Much")
    assert docs.publish() == {"a/"}
    docs.replace("docs/b.md", "1 time", "2 times")
    assert docs.publish() == set()
    docs.configure(settings={"content_selector": "[role=main] > p:first-of-type"})
    docs.replace("docs/b.md", "All", "Much")
    assert docs.publish() == {"b/"}
    docs.append("docs/a.md", "\nOutside the selection.\n")
    assert docs.publish() == set()


def test_materials_blog_and_tags_change_with_their_entries(docs):
    for day, name in enumerate(("one", "two", "three"), 1):
        post(docs, name, day)
    docs.write("docs/blog/posts/wip.md", "---\ndate: 2026-03-09\ndraft: true\n---\n# Unfinished\n")
    docs.write("docs/tags.md", "# Tags\n\n<!-- material/tags -->\n")
    blog = {"blog": {"pagination_per_page": 2, "post_url_format": "{slug}", "archive": False}}
    docs.configure(blog, "tags", theme="material")
    assert "blog/page/2/" in docs.establish()
    assert "unfinished" not in str(docs.manifest)
    docs.append("docs/blog/posts/three.md", "More.\n")
    assert docs.publish() == {"blog/three/"}
    post(docs, "four", 4)
    docs.write("docs/c.md", "---\ntags: [new]\n---\n# C\n")
    assert docs.publish() == {"blog/four/", "blog/", "blog/category/notes/", "c/", "tags/"}


def test_three_languages_give_one_diff_and_one_sending(docs, validate):
    docs.pages("a.fr", "a.pt-BR", "only.fr")
    post(docs, "one", 1)
    docs.configure("blog", I18N, theme="material")
    assert {"a/", "fr/a/", "pt-BR/a/", "fr/only/"} <= docs.establish()
    versions = {"en": "a/", "fr": "fr/a/", "pt-BR": "pt-BR/a/", "x-default": "a/"}
    assert docs.alternates("a/") == docs.alternates("fr/a/") == versions
    assert docs.alternates("fr/only/") == {}
    docs.append("docs/a.fr.md", "Encore.\n")
    docs.append("docs/a.pt-BR.md", "Mais.\n")
    assert docs.publish() == {"fr/a/", "pt-BR/a/"}
    assert len(docs.engine.requests) == docs.last.log.count(" unchanged; ") == 1
    validate(docs.output / "sitemap.xml")


def test_under_properdocs(docs):
    docs.configure(theme="material")
    docs.command = ("properdocs", "build", "-f", "mkdocs.yml")
    assert docs.establish() == {"", "a/", "b/"}
    docs.delete("docs/a.md")
    assert docs.publish() == {"a/"}


def test_moving_to_the_command_keeps_the_history(docs):
    docs.configure(theme="material")
    docs.establish()
    lastmods = docs.lastmods
    for expected in ({"c/"}, {"a/"}):
        docs.configure(theme="material", settings={"enabled": False})
        docs.append("docs/a.md", "More.\n") if "a/" in expected else docs.pages("c")
        docs.forget()
        docs.build()
        docs.delete("mkdocs.yml")  # Without it, the command cannot find any front matter.
        run = docs.cli("build", "site", "--site-url", docs.url)
        docs.deploy()
        assert docs.sent() == expected
        assert ("newly listed: c/" in run.log) == ("c/" in expected)
    assert docs.lastmods["b/"] == lastmods["b/"]
