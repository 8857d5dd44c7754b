"""What MkDocs adds to the upgrade contract: new themes, menus in a body, and `sitebeacon diff`."""

import pytest

from tests.support.projects import MkDocs
from tests.support.releases import as_if_by_another_algorithm

NAMES = ("index", "anchors", "buoys", "charts", "depths")


@pytest.fixture
def docs(make):
    docs = make(MkDocs).pages(*NAMES)
    docs.append("docs/buoys.md", "\nA last paragraph.\n")
    return docs


def test_live_pages_show_the_edit_under_a_new_theme(docs):
    docs.configure(theme="mkdocs").establish()
    as_if_by_another_algorithm(docs)
    dates = docs.lastmods
    docs.configure(theme="readthedocs", copyright="New this year").pages("currents")
    docs.replace("docs/buoys.md", "\nA last paragraph.\n", "")
    assert docs.publish() == {"buoys/", "currents/"}
    assert {path for path in dates if docs.lastmods[path] != dates[path]} == {"buoys/"}


def test_an_edit_in_what_looks_like_a_menu_is_found_in_the_body(docs):
    docs.append("docs/charts.md", '\n<nav><a href="https://example.org/old">Tides</a></nav>\n')
    docs.configure(theme="material").establish()
    as_if_by_another_algorithm(docs)
    docs.replace("docs/charts.md", "/old", "/new")
    docs.pages("currents").host.replies["/depths/"] = docs.host.missing
    assert docs.publish("--strict") == {"charts/", "currents/", "depths/"}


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
    docs.configure().establish()
    write(1)
    docs.replace("docs/buoys.md", "All about", "Little about")
    build(CI=None)
    printed = docs.cli("diff", "site").stdout
    assert "[-All-] {+Little+} about buoys" in printed
    (line,) = (line.strip() for line in printed.splitlines() if "ignore_selectors" in line)
    assert line == 'ignore_selectors: ["p.tip"]'
    build(line)
    assert docs.sent() == {"buoys/"}
