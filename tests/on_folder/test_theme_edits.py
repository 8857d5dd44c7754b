"""The command tells a theme's edit from an author's, and says when most of a site is left out."""

import pytest

NAMES = ("index", "a", "b", "c", "d")


def test_the_day_of_the_build_is_not_sent_and_a_fixed_date_is(folder):
    def write(today, fixed):
        for name in NAMES:
            date = fixed if name == "d" else today
            folder.page(f"{name}.html", f'<p class="date">{date}, 2026</p><p>On {name}.</p>')

    write("May 21", "March 1")
    folder.establish()
    write("May 22", "March 2")
    assert folder.publish() == {"d.html"}


def test_a_file_named_like_a_url_is_sent_once(folder):
    folder.establish()
    folder.page("https:x.html")
    assert folder.publish() == {"https%3Ax.html"}
    assert folder.publish() == set()


def test_a_rule_that_leaves_out_most_of_the_site_is_named(folder):
    folder.establish()
    for name in ("a", "b"):
        folder.page(f"{name}.html", head=f'<link rel=canonical href="http://localhost/{name}">')
    folder.publish()
    warning = folder.build().stderr
    assert "most of the site is left out: 2 of 3 pages" in warning
    assert "its canonical URL is http://localhost/" in warning


def test_copies_of_source_code_may_outnumber_the_pages(folder):
    folder.pages(*(f"_modules/{name}" for name in "cdefg")).establish()
    folder.publish()
    assert len(folder.left_out) == 5
    assert folder.report["warnings"] == []


def test_the_owners_own_exclusions_are_mentioned_once(folder):
    folder.establish()
    flags = ("--exclude", "a.html", "--exclude", "b.html")
    assert "the exclude setting matches it" in folder.build(*flags).stderr
    folder.deploy()
    assert "most of the site" not in folder.build(*flags).stderr


def test_redirect_stubs_are_mentioned_only_when_they_become_most_of_the_site(folder):
    def redirect(*names):
        for name in names:
            folder.page(f"{name}.html", head='<meta http-equiv="refresh" content="0; url=/">')

    folder.pages("c", "d").establish()
    redirect("a", "b", "c")
    folder.publish(SITEBEACON_ALLOW_MASS_REMOVAL="true")
    assert "most of the site is left out: 3 of 5 pages" in folder.last.stderr
    redirect("d")
    folder.publish()
    assert folder.report["warnings"] == []


@pytest.mark.parametrize("wrapper", ["<main>{}</main>", '<div class="c">{}</div>', "{}"])
def test_an_edit_cannot_hide_in_text_that_every_page_has(folder, wrapper):
    def write(name, text):
        folder.write(
            f"site/{name}.html",
            wrapper.format(f'<h1>{name}</h1><div class="t"><p>{text}</p></div>'),
        )

    for name in ("index", *"abcdefghijk"):
        write(name, "The same on every page.")
    folder.establish()
    write("a", "The same on every page. More.")
    write("b", "The same page.")
    write("c", "On every page the same.")
    write("d", "The same on every page!")
    assert folder.publish() == {"a.html", "b.html", "c.html", "d.html"}


@pytest.mark.parametrize(
    "box",
    [
        '<div class="buy">Price: {number} EUR <a href="/buy/{name}/">Buy</a></div>',
        '<div class="when">When: {number} March <a href="/{name}.ics">Calendar</a></div>',
        '<p class="source">Source: <a href="/{name}-{number}.zip">{name}-{number}.zip</a></p>',
    ],
)
@pytest.mark.parametrize("wrapper", ["<main><article>{}</article></main>", "<div>{}</div>"])
def test_an_edit_cannot_hide_in_a_box_that_every_page_has(folder, wrapper, box):
    def write(name, number):
        content = f"<h1>{name}</h1><p>All about {name}.</p>{box.format(name=name, number=number)}"
        folder.write(f"site/{name}.html", wrapper.format(content))

    for number, name in enumerate(("index", "a", "b", "cat", "dog"), 10):
        write(name, number)
    folder.establish()
    write("cat", 27)
    assert folder.publish() == {"cat.html"}


TWELVE = ("index", *(f"item-{letter}" for letter in "abcdefghijk"))


def write_shop(folder, box, names=TWELVE):
    for name in names:
        prose = f"<p>All about {name}.</p>"
        folder.page(f"{name}.html", box.replace("PROSE", prose))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('PROSE<div class="stock">In stock</div>', 'PROSE<div class="stock">Sold out</div>'),
        ("PROSE", '<div class="banner">Cancelled</div>PROSE'),
        ('PROSE<div class="price">199 kr</div>', 'PROSE<div class="price">249 kr</div>'),
        (
            '<div class="a">PROSE</div><div class="b"><p>So.</p></div><div class="c">PROSE</div>',
            f'<div class="a">PROSE</div><div class="b"><p>So.{" more" * 80}</p></div>'
            '<div class="c">PROSE</div>',
        ),
    ],
    ids=["stock", "banner", "price", "section"],
)
def test_the_same_edit_to_three_pages_of_twelve_is_sent(folder, old, new):
    write_shop(folder, old)
    folder.establish()
    write_shop(folder, new, TWELVE[1:4])
    assert folder.publish() == {f"{name}.html" for name in TWELVE[1:4]}


def test_an_edit_to_one_page_is_sent_whatever_its_box_is_called(folder):
    boxes = [
        '<div class="has-related-posts"><p>It holds N litres.</p></div>',
        '<div class="last-updated">It holds N litres.</div>',
        '<div role="complementary"><p>It holds N litres.</p></div>',
        '<ul class="nav nav-pills"><li><a href="/tool-N.zip">Download</a></li></ul>',
        '<article><p>Text.</p><footer>Corrected to N. <a href="/c/">More</a></footer></article>',
        '<div class="card"><h3><a href="/soup/">Soup</a></h3><span>N0 min</span></div>',
        "<button>Plan N</button>",
        "<p>The novel stays under copyright until 203N</p>",
    ]

    def write(number):
        for name, box in zip(TWELVE[1:], boxes, strict=False):
            write_shop(folder, "PROSE" + box.replace("N", number), [name])

    write("1")
    folder.establish()
    write("2")
    assert folder.publish() == {f"{name}.html" for name in TWELVE[1 : len(boxes) + 1]}


def test_the_second_half_of_an_article_is_sent_and_a_listings_second_page_is_not(folder):
    def write(word):
        entry = f'<article><h2><a href="/{word}.html">{word}</a></h2><p>A teaser.</p></article>'
        for name, second in (("story", f"<p>It ended in {word}.</p>"), ("blog", entry)):
            folder.page(f"{name}/index.html")
            folder.page(f"{name}/page/2/index.html", second)

    write("rain")
    folder.establish()
    write("snow")
    assert folder.publish() == {"story/page/2/"}


def test_the_summary_and_status_count_the_pages_that_were_held_back(folder):
    write_shop(folder, 'PROSE<div class="made">Made with love</div>')
    folder.establish()
    write_shop(folder, 'PROSE<div class="made">Made with care</div>')
    folder.replace("site/item-a.html", "All about", "Little about")
    assert folder.publish() == {"item-a.html"}
    assert "11 pages held back" in folder.last.log
    shown = folder.cli("status", "site").stdout
    assert "11 pages held back" in shown
    command = shown.partition("To send one: sitebeacon ")[2].splitlines()[0].split()
    folder.cli(*command)
    assert folder.sent() == {command[-1].removeprefix(folder.url)}
    assert (
        "taken for a change of theme"
        in folder.cli("status", "site", "--url", f"{folder.url}item-b.html").stdout
    )
    assert f"{folder.url}item-b.html" in folder.report["held_back"]
    folder.publish()
    assert "held back" not in folder.last.log


def test_diff_counts_the_pages_that_were_held_back_as_the_build_does(folder):
    write_shop(folder, 'PROSE<div class="made">Made with love</div>')
    folder.establish()
    write_shop(folder, 'PROSE<div class="made">Made with care</div>')
    folder.replace("site/item-a.html", "All about", "Little about")
    folder.build(CI=None)
    whole = folder.cli("diff", "site", "--json").json
    assert whole["counts"] == folder.report["counts"] | {"unknown": 0}
    assert whole["ignore_selectors"] is None
    shown = folder.cli("diff", "site", "item-b.html").stdout
    assert "{+care+}" in shown
    assert shown.endswith("0 changed, 0 removed, 1 unchanged\n")
