"""The pages of tags, categories and authors."""


def test_a_biography_that_an_authors_template_prints_is_content(blog):
    template = """\
        {% extends "base.html" %}{% block content %}
        <h1>{{ author }}</h1><p>{{ BIOS[author.slug] }}</p>
        {% for a in articles %}
        <article><a href="/{{ a.url }}">{{ a.title }}</a>{{ a.summary }}</article>
        {% endfor %}{% endblock %}
        """
    blog.write("own/author.html", template)
    blog.post("a", author="Ann")
    blog.post("b", author="Bob")
    blog.configure(THEME_TEMPLATES_OVERRIDES=["own"], BIOS={"ann": "Bakes.", "bob": "Mills."})
    blog.establish()
    blog.configure(THEME_TEMPLATES_OVERRIDES=["own"], BIOS={"ann": "Brews.", "bob": "Mills."})
    blog.post("b", "Edited.", author="Bob")
    assert blog.publish() == {"author/ann.html", "b.html"}


def test_a_first_page_is_listed_where_its_pagination_pattern_puts_it(blog):
    blog.configure(
        DEFAULT_PAGINATION=5, PAGINATION_PATTERNS=[(1, "{base_name}/", "{base_name}/index.html")]
    )
    blog.post("a", tags="t0")
    listed = blog.establish()
    assert "tag/t0/" in listed
    for path in listed:
        assert (blog.output / path).is_file() or (blog.output / path / "index.html").is_file()


def test_date_archives_that_are_noindex_draw_no_warning(blog):
    blog.write(
        "templates/period_archives.html",
        '<html><head><meta name="robots" content="noindex"></head><body>{{ period }}</body></html>',
    )
    for year in range(2010, 2020):
        blog.post(f"p{year}", date=f"{year}-03-04")
    periods = {"YEAR": "%Y", "MONTH": "%Y-%m", "DAY": "%Y-%m-%d"}
    archives = {
        f"{name}_ARCHIVE_SAVE_AS": f"on-{{date:{form}}}.html" for name, form in periods.items()
    }
    blog.configure(THEME_TEMPLATES_OVERRIDES=["templates"], **archives).build()
    assert sum("noindex" in why for why in blog.left_out.values()) > len(blog.sitemap())
    assert blog.report["warnings"] == []


def test_publish_says_once_why_a_removal_is_held(blog):
    blog.establish()
    blog.post("b", date="2026-13-45")
    run = blog.cli("publish", "--", "sh", "-c", f"pelican && cp -r output/. {blog.host.root}")
    assert run.log.count("by accident") == 1
    assert "1 removal held back" in blog.report["warnings"][-1]
    assert "b.html" not in blog.sent()
