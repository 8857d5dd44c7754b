"""Reading mkdocs.yml, zensical.toml and the front matter of the pages that they describe."""

from pathlib import Path

import pytest

from sitebeacon import SettingsError
from sitebeacon._support import values
from sitebeacon.folder.adapter import BuiltFolder
from sitebeacon.folder.docs_folder import with_sources
from sitebeacon.pages.model import BuiltPage
from sitebeacon.settings.config import Config

SITE = "https://example.org/docs/"
URL = f"site_url: {SITE}\n"
PLUGIN = "plugins:\n  - search\n  - sitebeacon:\n      exclude: [internal/]\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def find(folder=None, config=None, **flags):
    config = Config.read(config and Path(config))
    return BuiltFolder.find(folder and Path(folder), config, flags, "--site-url")


SAME_SITE = {
    "plain": {"mkdocs.yml": URL + PLUGIN},
    "yaml": {"mkdocs.yaml": URL + PLUGIN},
    "ProperDocs": {"properdocs.yml": URL + PLUGIN},
    "BOM and CRLF": {"mkdocs.yml": (URL + PLUGIN).replace("\n", "\r\n").encode("utf-8-sig")},
    "UTF-16": {"mkdocs.yml": (URL + PLUGIN).encode("utf-16")},
    "plugins as a mapping": {"mkdocs.yml": URL + "plugins: {sitebeacon: {exclude: internal/}}"},
    "a group": {
        "mkdocs.yml": URL + "plugins: [group: {plugins: [sitebeacon: {exclude: [internal/]}]}]"
    },
    "switched off": {"mkdocs.yml": URL + PLUGIN + "      enabled: !ENV [UNSET, false]\n"},
    "a variable": {"mkdocs.yml": "site_url: !ENV [UNSET, DOCS_URL, 'http://x/']\n" + PLUGIN},
    "a variable's default": {"mkdocs.yml": f"site_url: !ENV [UNSET, '{SITE}']\n" + PLUGIN},
    "inherited": {
        "mkdocs.yml": "INHERIT: base/one.yml\nplugins: {sitebeacon: {images: true}}",
        "base/one.yml": "INHERIT: two.yml\n" + URL,
        "base/two.yml": "site_url: http://x/\nplugins: {sitebeacon: {exclude: [internal/]}}",
    },
    "Zensical": {
        "zensical.toml": f'[project]\nsite_url = "{SITE}"\n'
        '[project.plugins.sitebeacon]\nexclude = ["internal/"]',
        "mkdocs.yml": "site_url: https://example.org/old/",
    },
}


@pytest.mark.parametrize("form", SAME_SITE)
def test_the_config_gives_the_url_the_folder_and_the_settings(form, monkeypatch):
    monkeypatch.setenv("DOCS_URL", SITE)
    write(SAME_SITE[form])
    built = find()
    assert (built.site.url, built.site.output) == (SITE, Path("site"))
    assert built.settings.exclude == ("internal/",)


def test_no_tag_runs_anything():
    tags = "a: !!python/object/apply:os.mkdir [ran]\nb: !!python/name:no.such\nc: !relative\n"
    write({"mkdocs.yml": URL + tags})
    assert find().site.url == SITE
    assert not Path("ran").exists()


def test_paths_start_from_the_config_that_names_them():
    write({"sub/en.yml": URL + "site_dir: ../out\n" + PLUGIN + "      state_dir: state\n"})
    write({"sitebeacon.toml": 'previous = "kept/m.json"'})
    built = find(config="sub/en.yml")
    assert built.site.output.resolve() == Path("out").resolve()
    assert built.settings.state_dir == Path("sub/state").absolute()
    assert built.settings.previous == Path("kept/m.json").absolute()


def test_flags_then_variables_then_sitebeacon_toml_outrank_the_config(monkeypatch):
    write({"mkdocs.yml": URL + PLUGIN + "      sitemap_file: yml.xml\n"})
    assert find().settings.sitemap_file == "yml.xml"
    write({"sitebeacon.toml": 'sitemap_file = "toml.xml"\nsite_url = "https://toml.example/"'})
    assert find().settings.sitemap_file == "toml.xml"
    assert find().site.url == "https://toml.example/"
    monkeypatch.setenv("SITEBEACON_SITEMAP_FILE", "env.xml")
    assert find().settings.sitemap_file == "env.xml"
    assert find(sitemap_file="flag.xml").settings.sitemap_file == "flag.xml"
    assert find().settings.exclude == ("internal/",)


@pytest.mark.parametrize(
    ("arguments", "is_used"),
    [
        ({"folder": "sub/site"}, True),
        ({"folder": "sub/site", "site_url": SITE + "2.0/"}, True),
        ({"folder": "sub/site", "site_url": "https://example.org/"}, True),
        ({"folder": "sub/moved", "site_url": "https://example.org/"}, True),
        ({"folder": "sub/public", "site_url": SITE}, False),
        ({"folder": "public", "config": "sub/mkdocs.yml"}, True),
    ],
)
def test_a_config_for_another_site_is_used_only_when_it_is_named(arguments, is_used):
    write({"sub/mkdocs.yml": URL + PLUGIN, "sub/docs/index.md": "", "sub/docs/a.md": ""})
    write({"sub/moved/a/index.html": "", "sub/public/index.html": "", "sub/public/b.html": ""})
    assert bool(find(**arguments).settings.exclude) == is_used


def test_what_a_build_recorded_outranks_a_variable_that_is_no_longer_set():
    write({"mkdocs.yml": URL + PLUGIN + "      endpoint: !ENV [UNSET, bing]\n"})
    config = Config.read(None).for_site(None, SITE)
    assert config.settings({}, {"endpoint": "http://127.0.0.1/"}).endpoint == "http://127.0.0.1/"


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
BAD = [
    (URL + "nav:\n  - a\n b: c\n", r"mkdocs.yml, line 4 is not valid YAML.*Check the indentation"),
    (URL + "nav:\n\t- a\n", "mkdocs.yml, line 3 is not valid YAML"),
    (URL + "site_name: 'Docs\n\nnav: []\n", "begins on line 2"),
    (URL + "day: 2026-13-45\n", "line 2 is not valid YAML: this is not a valid timestamp"),
    (URL + "a: \x07\n", "line 2 is not valid YAML: it holds a control character"),
    (URL + "a: " + "[" * 100_000, "line 2 .* nest"),
    (URL + "plugins: &a [group: {plugins: *a}]", "line 2 .* too many"),
    (BOMB, "too many"),
    ("- a\n", "mkdocs.yml, line 1 does not begin a config"),
    ("", "mkdocs.yml has no site_url. Add the line `site_url: https://example.org/`"),
    ("# site_url: x\nsite_url: !ENV UNSET\n", "site_url in mkdocs.yml, line 2 is not set. Set it"),
    ("site_url: example.org\n", "site_url in mkdocs.yml, line 1 cannot be 'example.org'"),
    ("site_url: !!python/name:a.b\n", "line 1 cannot be !!python/name:a.b"),
    (URL + "site_dir: [a]\n", r"site_dir in mkdocs.yml, line 2 cannot be \['a'\]"),
    (URL + "INHERIT: gone.yml\n", "INHERIT in mkdocs.yml, line 2 names 'gone.yml'"),
    ("INHERIT: mkdocs.yml\n", "line 1 leads back to mkdocs.yml"),
    (URL + PLUGIN + "      exlude: []\n", "mkdocs.yml, line 6: .*Did you mean 'exclude'"),
    (URL + PLUGIN + "      submit: maybe\n", "mkdocs.yml, line 6: The setting 'submit' cannot"),
    (URL + "plugins:\n- sitebeacon:\n  - exclude: a\n", "line 3: .* with no dash"),
]


@pytest.mark.parametrize(("text", "message"), BAD, ids=range(len(BAD)))
def test_a_bad_mkdocs_yml_is_refused_with_its_line_and_a_remedy(text, message):
    write({"mkdocs.yml": text})
    with pytest.raises(SettingsError, match=message):
        find()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[project]\nsite_url = https://x/\n", "zensical.toml is not valid TOML.*line 2"),
        ("[project]\nnav = [\n", "zensical.toml is not valid TOML.*line 2"),
        ('[project]\nsite_name = "D"\n', r"zensical.toml has no site_url.*under \[project\]"),
    ],
)
def test_a_bad_zensical_toml_is_refused_with_its_line_and_a_remedy(text, message):
    write({"zensical.toml": text})
    with pytest.raises(SettingsError, match=message):
        find()


def described(*files, plugins="[]"):
    write({"mkdocs.yml": f"{URL}plugins: {plugins}"})
    pages = with_sources(
        [BuiltPage(file, SITE + file) for file in files], find().config.generator, SITE
    )
    return {page.file: page for page in pages}


@pytest.mark.parametrize(
    ("source", "file"),
    [
        ("index.md", "index.html"),
        ("a/README.md", "a/index.html"),
        ("a/Ü b.md", "a/Ü b/index.html"),
        ("a.md", "a.html"),
        ("raw/x.html", "raw/x.html"),
    ],
)
def test_a_page_is_traced_to_its_source(source, file):
    write({f"docs/{source}": "Text."})
    pages = described(file, "generated/index.html")
    assert pages[file].source == Path("docs", source).absolute()
    assert pages["generated/index.html"].source is None


@pytest.mark.parametrize(
    "text",
    [
        b"---\nsitemap: false\nupdated: 2026-03-14\n---\n# A",
        "---\r\nsitemap: no\r\nupdated: 2026-03-14\r\n...\r\n".encode("utf-8-sig"),
        b"Sitemap: false\nUpdated: 14 March\n    2026\n\n# A",
    ],
)
def test_front_matter_is_read_in_each_of_its_forms(text):
    write({"docs/a.md": text})
    declared = described("a/index.html")["a/index.html"].declared
    assert declared.opted_out
    assert values.w3c(declared.modified) == "2026-03-14T00:00:00+00:00"


def test_broken_front_matter_is_a_problem_of_that_page():
    write({"docs/a.md": "---\ntitle: A\nsitemap: a: b\n---\n"})
    (problem,) = described("a/index.html")["a/index.html"].declared.problems
    assert problem.startswith("its metadata is ignored: line 3 is not valid YAML")


@pytest.mark.parametrize(("plugins", "hidden"), [("[meta]", ["a/b/c.html"]), ("[]", [])])
def test_a_folders_meta_file_counts_with_the_meta_plugin(plugins, hidden):
    write({"docs/a/.meta.yml": "sitemap: false", "docs/a/b/c.md": "", "docs/d.md": ""})
    write({"docs/a/own.md": "---\nsitemap: true\n---\n"})
    pages = described("a/b/c.html", "a/own.html", "d.html", plugins=plugins)
    assert [file for file, page in pages.items() if page.declared.opted_out] == hidden


def test_a_blog_post_is_traced_by_its_slug_and_its_date():
    posts = {
        "2026/01/02/café-news/index.html": "date: 2026-01-02\n---\n# Café: *news*!",
        "2026/02/03/café-news/index.html": "date: {created: 2026-02-03}\ntitle: Café news\n---\n",
        "2026/02/03/own/index.html": "date: 2026-02-03\nslug: own\n---\n# Other",
    }
    write({f"docs/news/posts/{n}.md": f"---\n{text}" for n, text in enumerate(posts.values())})
    write({"docs/news/posts/draft.md": "---\ndraft: true\nslug: own\n---\n"})
    files = [f"news/{file}" for file in posts]
    pages = described(*files, "news/category/own/index.html", plugins="[blog: {blog_dir: news}]")
    assert [pages[file].source.name for file in files] == ["0.md", "1.md", "2.md"]
    assert pages["news/category/own/index.html"].source is None


def test_a_toml_key_of_very_many_parts_is_refused():
    write({"zensical.toml": f'site_url = "{SITE}"\n{"a." * 100}a = 1'})
    with pytest.raises(SettingsError, match="line 2 has a key of over 100 parts"):
        find()


def test_a_base_60_number_of_very_many_places_is_refused():
    write({"mkdocs.yml": f"{URL}short: 1:30\nlong: 1{':1' * 3000}"})
    with pytest.raises(SettingsError, match="line 3 is not valid YAML: this is not a valid int"):
        find()


def test_aliases_cannot_multiply_a_long_text():
    write({"docs/a.md": f"---\ntext: &a {'a' * 10_000}\ntitle: [{'*a,' * 3000}]\n---\n"})
    (problem,) = described("a/index.html")["a/index.html"].declared.problems
    assert "its values are too many" in problem


def test_a_videos_link_may_have_any_number_of_slashes():
    link = "a/" * 2000 + "a.mp4"
    write({"docs/a.md": f"---\nvideo: {link}\n---\n"})
    assert described("a/index.html")["a/index.html"].declared.videos == ({"url": link},)
