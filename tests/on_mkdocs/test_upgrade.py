"""An upgrade from the real 1.0, a move to or from the command, and `sitebeacon diff`."""

import pytest

from tests.support.projects import MkDocs
from tests.support.releases import as_if_by_another_algorithm, fetched_pages

NAMES = ("index", "anchors", "buoys", "charts", "depths")


class Movable(MkDocs):
    """A site whose sitemap is made by the plugin, or else by the command."""

    uses_command = False

    def use(self, tool, theme="material", **config):
        self.uses_command = tool == "command"
        return self.configure(theme=theme, settings={"enabled": tool == "plugin"}, **config)

    def build(self, *arguments, **options):
        super().build(*arguments, **options)
        if self.uses_command:
            self.last = self.cli("build", "site", "--site-url", self.url, **options)
        return self.last


@pytest.fixture
def docs(make):
    docs = make(Movable).pages(*NAMES)
    docs.append("docs/buoys.md", "\nA last paragraph.\n")
    return docs


def edit_and_extend_the_menu(docs):
    """The edit leaves a body that the live page contains whole."""
    docs.replace("docs/buoys.md", "\nA last paragraph.\n", "")
    docs.pages("currents")
    docs.host.requests.clear()


def assert_only_the_edit_is_sent(docs, *arguments):
    dates = docs.lastmods
    edit_and_extend_the_menu(docs)
    assert docs.publish(*arguments) == {"buoys/", "currents/"}
    assert {path for path in dates if docs.lastmods[path] != dates[path]} == {"buoys/"}


def test_an_upgrade_sends_the_edit_alone_and_keeps_every_date(docs, release_1_0):
    with release_1_0.installed_in(docs):
        docs.use("plugin").establish()
    assert_only_the_edit_is_sent(docs)
    assert fetched_pages(docs) == {"buoys/"}


@pytest.mark.parametrize(("old", "new"), [("material", "material"), ("mkdocs", "readthedocs")])
def test_live_pages_show_the_edit_under_the_same_theme_or_a_new_one(docs, old, new):
    docs.use("plugin", old).establish()
    as_if_by_another_algorithm(docs)
    docs.use("plugin", new, copyright="New this year")
    assert_only_the_edit_is_sent(docs)


def test_an_edit_in_what_looks_like_a_menu_is_found_in_the_body(docs):
    docs.append("docs/charts.md", '\n<nav><a href="https://example.org/old">Tides</a></nav>\n')
    docs.use("plugin").establish()
    as_if_by_another_algorithm(docs)
    docs.replace("docs/charts.md", "/old", "/new")
    docs.pages("currents").host.replies["/depths/"] = docs.host.missing
    assert docs.publish("--strict") == {"charts/", "currents/", "depths/"}


@pytest.mark.parametrize(("before", "after"), [("plugin", "command"), ("command", "plugin")])
def test_a_move_sends_the_edit_alone_and_keeps_every_date(docs, before, after):
    docs.use(before).establish()
    assert_only_the_edit_is_sent(docs.use(after))


def test_diff_prints_a_line_for_mkdocs_yml_that_silences_the_element(docs):
    def write(shift):
        for number, name in enumerate(NAMES):
            tip = f'<p class="tip">Read up on {NAMES[(number + shift) % 5][::-1]}.</p>'
            docs.write(f"docs/{name}.md", f"# {name}\n\nAll about {name}.\n\n{tip}\n\nThe end.\n")

    def build(setting="", **options):
        config = f"site_name: Docs\nsite_url: {docs.url}\nplugins:\n- sitebeacon:\n    {setting}\n"
        docs.write("mkdocs.yml", config)
        return docs.build(**options)

    write(0)
    docs.use("plugin", "mkdocs").establish()
    write(1)
    docs.replace("docs/buoys.md", "All about", "Little about")
    build(CI=None)
    printed = docs.cli("diff", "site").stdout
    assert "[-All-] {+Little+} about buoys" in printed
    (line,) = (line.strip() for line in printed.splitlines() if "ignore_selectors" in line)
    assert line == 'ignore_selectors: ["p.tip"]'
    build(line)
    assert docs.sent() == {"buoys/"}
