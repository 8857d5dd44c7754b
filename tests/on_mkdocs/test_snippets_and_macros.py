"""A page can change while its own source does not."""

from tests.support.projects import MkDocs
from tests.support.removals import removals

NAMES = ("index", "anchors", "buoys", "charts", "depths")


def test_a_word_that_moves_to_another_cell_of_a_snippet_is_sent(make):
    docs = make(MkDocs).pages(*NAMES).configure(markdown_extensions=["pymdownx.snippets"])
    table = "| System | Old | New |\n|---|---|---|\n| Linux | {} | {} |\n".format
    docs.append("docs/buoys.md", '\n--8<-- "support.md"\n')
    docs.write("support.md", table("yes", ""))
    docs.establish()
    docs.write("support.md", table("", "yes"))
    assert docs.publish() == {"buoys/"}


def test_a_label_in_the_menu_counts_where_it_is_the_pages_only_heading(docs):
    def label(text):
        docs.configure(theme="material", nav=["index.md", {text: "a.md"}, {text + "!": "b.md"}])

    docs.write("docs/a.md", "Ten euros a month.\n")
    label("Pricing")
    docs.establish()
    label("Plans and billing")
    assert docs.publish() == {"a/"}


def test_a_title_from_the_files_name_does_not_hide_a_move(docs):
    docs.write("docs/prices.md", "Ten euros a month.\n")
    docs.establish()
    (docs.root / "docs/prices.md").rename(docs.root / "docs/pricing.md")
    docs.publish()
    assert removals(docs) == {"prices/": "redirected -> pricing/"}


def test_a_date_that_ends_every_body_sends_only_the_edited_page(make):
    def end_with(sentence):
        hook = f"def on_page_markdown(markdown, **_):\n    return markdown + '\\n\\n{sentence}'\n"
        docs.write("stamp.py", hook)

    docs = make(MkDocs).pages(*NAMES).configure(hooks=["stamp.py"])
    end_with("Zuletzt am 30. April 2026 aus dem Quelltext gebaut.")
    docs.establish()
    end_with("Zuletzt am 2. Mai 2026 aus dem Quelltext gebaut.")
    docs.replace("docs/buoys.md", "All about", "Little about")
    assert docs.publish() == {"buoys/"}
    end_with("Zuletzt am 2. Mai 2026 aus dem Archiv gebaut.")
    assert len(docs.publish()) == len(NAMES)
