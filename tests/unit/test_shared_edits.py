"""An edit that several pages share at their edges is the theme's. Any other is an author's."""

import functools
import random

import pytest
from msgspec.structs import replace

from sitebeacon.content.comparison import Revision
from sitebeacon.content.comparison import compare as judge
from sitebeacon.content.reader import Reader
from sitebeacon.folder.scan import scan
from sitebeacon.settings import Settings
from tests.support.projects import DAY
from tests.support.reading import SITE

NAMES = ("ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "ibis", "jay", "koi", "lark")
MAY_21 = 1_779_364_800
FOUR, MOST = NAMES[:4], NAMES[:7]
PROSE = "<p>All about the NAME, NAMEs and NAMEkind, at some length.</p><p>NAMElore follows.</p>"


@pytest.fixture
def compare(tmp_path):
    """Gives the parts that changed, by page, between two sites given as {name: content}."""

    def read(build, contents, site, source):
        folder = tmp_path / build
        folder.mkdir(exist_ok=True)
        bodies = {}
        for name in dict.fromkeys([*NAMES, *contents]):
            content = contents.get(name, "PROSE").replace("PROSE", PROSE).replace("NAME", name)
            bodies[f"{name}.html"] = f"<h1>{name}</h1>{content}"
            markup = content if "<h1>" in content else f"<main><h1>{name}</h1>{content}</main>"
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / f"{name}.html").write_text(markup.replace("SITE/", site), "utf-8")
        pages = scan(folder, site)
        if source == "body":
            pages = [page._replace(body=bodies[page.file]) for page in pages]
        reader = Reader(site, folder, pages, source, Settings())
        return reader, dict(zip(pages, reader.read([]), strict=True))

    def changes(before, after, site=SITE, source="html"):
        old_reader, old = read("old", before, site, source)
        reader, new = read("new", after, site, source)
        earlier = {page.file: facts for page, facts in old.items()}
        by_method = reader.reading_by(old_reader.method)
        revisions = (
            Revision(
                page.file.removesuffix(".html"),
                earlier[page.file],
                facts,
                functools.partial(by_method, page),
            )
            for page, facts in new.items()
            if page.file in earlier and facts.digest != earlier[page.file].digest
        )
        return judge(revisions, old.values(), (MAY_21, MAY_21 + DAY)).changed

    return changes


def on(names, content):
    return dict.fromkeys(names, content)


def either(template, old, new):
    return template.replace("X", old), template.replace("X", new)


FOOTER = '<div id="c"><h1>NAME</h1>PROSE</div><div id="footer">Made by hand, with care, by <a href="X">us</a>.</div>'
SIDEBAR = '<main><div class="c"><h1>NAME</h1>PROSE</div><div class="side">X<a href="/src/NAME.txt">Source</a></div></main>'
MENU = "".join(f'<li><a href="/{name}.html">{name}</a></li>' for name in NAMES)
THEME_EDITS = {
    "the day of the build": either('<p class="date">X, 2026</p>PROSE', "May 31", "June 1"),
    "a file's time": either('<article><h1>NAME</h1><footer><abbr class="modified">X 2026</abbr></footer>PROSE</article>', "1 May", "2 June"),
    "a bare stamp": either("<p><em>Last updated: 2026-05-X</em></p>PROSE", "21", "22"),
    "a source link": either('<small>Source: <a href="https://git.example/blob/X/NAME.R"><code>NAME.R</code></a></small>PROSE', "v1", "main"),
    "an edit link": ("PROSE", 'PROSE<a href="https://git.example/edit/main/NAME.md">Edit on GitHub</a>'),
    "an edit link in a paragraph": ("PROSE", 'PROSE<p><a href="https://git.example/edit/main/NAME.md">Edit</a></p>'),
    "a notice": ("PROSE", '<div class="old"><p>This page may be out of date.</p></div>PROSE'),
    "a count of posts": either('<div class="top"><span>X posts in total.</span></div>PROSE', "OK! 49", "Nice! 60"),
    "a count of posts in Chinese": either('<div class="top">目前共计 X 篇日志。</div>PROSE', "49", "50"),
    "a tag cloud": either('PROSE<ul class="tagcloud"><li><a href="/tags/a/">a</a></li>X</ul>', "", '<li><a href="/tags/b/">b</a></li>'),
    "a footer within main": either("PROSE<footer>Made with X</footer>", "love", "care"),
    "a bare copyright": either("PROSE<p>&copy; 2019-X The project</p>", "2026", "2027"),
    "a bare stamp in Spanish": either("PROSE<p>Generado el X de 2026 a las 10:15.</p>", "30 de abril", "2 de mayo"),
    "a bare stamp in Japanese": either("PROSE<p>最終更新 2026年X日</p>", "4月30", "5月2"),
    "a weekday and a time": either("PROSE<p>Built X UTC</p>", "Mon, 04 May 2026 10:15:00", "Tue, 05 May 2026 08:01:59"),
    "the site's name": either('<title>NAME | X</title><header><h1><a href="/">X</a></h1></header><div><h1>NAME</h1>PROSE</div>', "Zoo", "Park"),
    "a default description": either('<meta name="description" content="X"><h1>NAME</h1>PROSE', "A site", "A better site"),
    "a link in a wordy footer": either(FOOTER, "https://a.example/us", "https://a.example/team"),
    "a footer that outweighs the text": either(f'<div id="c"><h1>NAME</h1>PROSE</div><div id="footer">X {"Trademarks apply. " * 30}</div>', "Oak", "Elm"),
    "a header that outweighs the text": either(f'<div id="header"><p>X {"We search fast. " * 30}</p></div><div><h1>NAME</h1>PROSE</div>', "Oak", "Elm"),
    "a footer that repeats the site's name": either('<div class="top">The Zoo</div><div><h1>NAME</h1>PROSE<pre>go</pre></div><div class="end">By The Zoo in X</div>', "Leeds", "York"),
    "a long menu with one download": either(f'<h1>NAME</h1>PROSE<ul class="toc">{MENU}<li><a href="/X.pdf">X</a></li></ul>', "slides", "talk"),
    "a section for comments": ("PROSE", 'PROSE<section class="c" id="comments"><h2>Comments</h2><div id="thread"></div></section>'),
    "a script for comments": ("PROSE", 'PROSE<div id="c"><h2>Comments</h2><script src="c.js"></script></div>'),
    "a bare heading over a form": ("PROSE", 'PROSE<h3>Kommentare</h3><div class="f"><form><label>Name</label></form></div>'),
    "a bare heading over a script's box": ("PROSE", 'PROSE<h2>Comments</h2><div id="thread"></div>'),
    "a sidebar's heading": either(SIDEBAR, "<h3>This page</h3>", ""),
    "a version in some titles": either("<title>NAME - Manual X</title><h1>NAME</h1>PROSE", "1.0", "1.1"),
}  # fmt: skip
AUTHORS_EDITS = {
    "a date in a sentence": either("<p>It opens on May X, 2026.</p>PROSE", "11", "12"),
    "a telephone number": either("PROSE<p>020 7946 0X</p>", "018", "999"),
    "a deadline": either("<p>Deadline: May X, 2026</p>PROSE", "11", "12"),
    "an included warning": either('PROSE<div class="admonition"><p>Mind the X.</p></div>', "gap", "step"),
    "a box amid the prose": either('PROSE<div class="tip">Mind the X.</div>PROSE', "gap", "step"),
    "a command": either('PROSE<div class="highlight"><pre>get X</pre></div>', "1.0", "1.1"),
    "the heading of an example": either('PROSE<h2>X</h2><div class="highlight"><pre>get</pre></div>', "Use", "Usage"),
    "a stock": either('PROSE<div class="stock">X</div>', "In stock", "Sold out"),
    "a price": either('PROSE<div class="buy">Only X EUR</div>', "10", "12"),
    "a download": either('PROSE<p class="get"><a href="/NAME-X.zip">Download</a></p>', "1", "2"),
    "a last section": either('PROSE<div class="section" id="reward"><h2>Reward</h2><p>It is X.</p></div>', "one", "two"),
    "a short page": either('<div class="text"><p>The NAME is X.</p></div>', "small", "big"),
    "a new entry in listings": either('<div class="n">Posts on the NAME</div><ul class="posts">X<li><a href="/NAME-1/">NAME one</a></li></ul>', "", '<li><a href="/new/">New</a></li>'),
    "a first category": either('<header><h1>NAME</h1>X</header>PROSE', "", '<div class="post-categories"><div>Homework</div></div>'),
    "a new tag": either('PROSE<div class="tags">Tags: <a href="/tags/NAME/">NAME</a>X</div>', "", ' <a href="/tags/new/">new</a>'),
}  # fmt: skip


@pytest.mark.parametrize("is_reversed", [False, True], ids=["forwards", "backwards"])
@pytest.mark.parametrize("names", [MOST, NAMES], ids=["most pages", "every page"])
@pytest.mark.parametrize("name", THEME_EDITS)
def test_a_themes_edit_sends_nothing_and_hides_nothing(compare, name, names, is_reversed):
    old, new = THEME_EDITS[name][:: -1 if is_reversed else 1]
    edited = new.replace("PROSE", PROSE.replace("follows", "ends"))
    assert compare(on(names, old), on(names, new) | {"bee": edited}).keys() == {"bee"}


@pytest.mark.parametrize("name", AUTHORS_EDITS)
def test_an_authors_edit_to_several_pages_sends_them_all(compare, name):
    old, new = AUTHORS_EDITS[name]
    assert compare(on(FOUR, old), on(FOUR, new)).keys() == set(FOUR)


@pytest.mark.parametrize("names", [FOUR, NAMES], ids=["four pages", "every page"])
@pytest.mark.parametrize(
    "shared",
    [
        '<section id="rewards"><span id="id1"></span><h2>2. Rewards</h2><p>It pays X.</p></section>',
        '<section id="id2"><h2>Награда</h2><p>It pays X.</p></section>',
        '<div class="highlight"><pre>pay X</pre></div>',
        '<h2>Pay X</h2><div class="highlight"><pre>pay</pre></div>',
        "<h2>Pay X</h2><p>It pays well.</p>",
        "<p>It pays well.</p><h3>Pay X</h3>",
        '<p>It pays well.</p><h2>Pay X</h2><img src="/coin.png">',
        '<p>It pays well.</p><h2><a href="/X.pdf">Pay</a></h2><div id="thread"></div>',
        '<div class="admonition"><p>It pays X.</p></div>',
    ],
)
def test_what_pages_include_from_one_source_is_never_the_themes(compare, shared, names):
    old, new = either(f'<section id="about"><h2>About</h2>PROSE</section>{shared}', "one", "two")
    assert compare(on(names, old), on(names, new)).keys() == set(names)


@pytest.mark.parametrize("box", ["Version 1.X", "May X, 2026", "Ask for room X"])
def test_one_pages_edit_at_its_edge_counts_even_while_the_theme_changes(compare, box):
    page = f'<p class="own">{box}</p>PROSE<div class="made">Made with WORD</div>'
    old, new = (page.replace("WORD", word) for word in ("love", "care"))
    before = {name: old.replace("X", str(number)) for number, name in enumerate(NAMES, 1)}
    after = {name: new.replace("X", str(number)) for number, name in enumerate(NAMES, 1)}
    assert compare(before, after | {"cat": new.replace("X", "27")}) == {"cat": ("text",)}


def test_different_edits_to_one_box_are_each_an_authors(compare):
    page = '<p class="date">May {}, 2026</p>PROSE'.format
    before = {name: page(number) for number, name in enumerate(NAMES, 1)}
    after = {name: page(number) for number, name in enumerate(NAMES, 11)}
    assert compare(before, after).keys() == set(NAMES)


@pytest.mark.parametrize("source", ["html", "body"])
def test_a_fixed_date_is_compared_while_others_show_the_day_of_the_build(compare, source):
    page = '<p class="date">{}, 2026</p>PROSE'.format
    fixed = {name: page(f"March {day}") for day, name in enumerate(NAMES[5:], 1)}
    before = fixed | on(NAMES[:5], page("May 21"))
    after = fixed | on(NAMES[:5], page("May 22")) | {"jay": page("March 9")}
    assert compare(before, after, source=source).keys() == {"jay"}


def test_two_pages_are_enough_to_show_the_day_of_the_build(compare):
    old, new = either('<p class="date">May X, 2026</p>PROSE', "21", "22")
    assert compare(on(NAMES[:2], old), on(NAMES[:2], new)) == {}
    assert compare(on(NAMES[:1], old), on(NAMES[:1], new)).keys() == {"ant"}


@pytest.mark.parametrize(
    ("box", "source"), [("<p>{}</p>", "html"), ('<p class="date">{}</p>', "body")]
)
def test_an_author_may_move_two_pages_to_another_day(compare, box, source):
    old, new = (on(NAMES[:2], box.format(f"{day} March 2027") + "PROSE") for day in (12, 19))
    assert compare(old, new, source=source).keys() == set(NAMES[:2])


def test_a_posts_new_date_counts_although_its_card_shows_it_too(compare):
    def site(day):
        date = f'<time class="date">May {day}, 2026</time>'
        card = f'<div class="card"><h2><a href="/ant.html">Ant</a></h2>{date}</div>'
        return {"ant": f"{date}PROSE", "bee": f"PROSE{card}"}

    assert "ant" in compare(site(1), site(2))


def test_a_box_in_a_rendered_body_is_always_the_authors(compare):
    old, new = THEME_EDITS["a notice"]
    assert compare(on(NAMES, old), on(NAMES, new), source="body").keys() == set(NAMES)


def test_ten_pages_of_a_large_site_are_enough(compare):
    old, new = THEME_EDITS["a notice"]
    site = on([f"page{letter}" for letter in "abcdefghijklmnopqrst"], old) | on(NAMES, old)
    boxed = site | on(NAMES, new.replace("may be", "is"))
    assert compare(boxed, boxed | on(NAMES[:10], new)) == {}
    assert compare(boxed, boxed | on(NAMES[:9], new)).keys() == set(NAMES[:9])


def test_an_edit_to_some_of_the_pages_that_have_a_box_is_an_authors(compare):
    old, new = AUTHORS_EDITS["a stock"]
    site = on([*NAMES, *(f"page{letter}" for letter in "abcdefghijklmnopqrst")], old)
    assert compare(site, site | on(NAMES, new)).keys() == set(NAMES)


def test_a_shallow_clone_gives_every_page_the_day_of_the_build(compare):
    page = '<p class="date">{} 2026</p>PROSE'.format
    before = {name: page(f"{day} March") for day, name in enumerate(NAMES, 1)}
    assert compare(before, on(NAMES, page("22 May"))) == {}


def test_two_events_move_while_every_page_shows_the_day_of_the_build(compare):
    page = '<p class="when">{} June 2027</p>PROSE<p class="built">{} May 2026</p>'.format
    after = on(NAMES, page(3, 22)) | on(NAMES[:2], page(10, 22))
    assert compare(on(NAMES, page(3, 21)), after).keys() == set(NAMES[:2])


def test_events_in_different_months_share_no_edit(compare):
    def site(day):
        return {name: f"<p>{day}.{n}.2027</p>PROSE" for n, name in enumerate(NAMES, 1)}

    assert compare(site(12), site(19)).keys() == set(NAMES)


@pytest.mark.parametrize("shown", [3, len(NAMES)], ids=["some posts", "all posts"])
def test_cards_that_are_drawn_afresh_in_every_build_send_nothing(compare, shown):
    def site(seed):
        def page(others):
            cards = (
                f'<div><a href="/{n}.html">{n}</a><p>Read up on the {n}.</p></div>' for n in others
            )
            return f'PROSE<div class="more">{"".join(cards)}</div>'

        draw = random.Random(seed).sample
        return {name: page(draw(NAMES, shown)) for name in NAMES}

    after = site(2)
    after["bee"] = f"<p>News.</p>{after['bee']}"
    assert compare(site(1), after).keys() == {"bee"}


NAMELESS_THEMES = {
    "divs": '<div class="k">{menu}</div><div class="w"><div class="l">{body}</div><div class="r">{menu}</div></div><div class="z">{stamp}</div>',
    "a table": "<table><tr><td>{menu}</td><td>{body}</td></tr></table><center>{stamp}</center>",
    "a middle row": '<div class="r">Acme</div><div class="r"><div>{menu}</div><div>{body}</div></div><div class="r">{stamp}</div>',
    "a row for the menu": "<table><tr><td>Acme<tr><td>{menu}<tr><td>{body}<tr><td>{stamp}</table>",
    "a wrapper named per page": '<div id="page-NAME"><div class="k">{menu}</div>{body}<div>{stamp}</div></div>',
    "bare text": "{menu}{body}<hr>{stamp}",
    "no boxes": "<p>{menu}</p>{body}<div>{stamp}</div>",
    "inside article": '<article>{body}<div class="m">Also: {menu}</div></article><div>{stamp}</div>',
}


@pytest.mark.parametrize("theme", NAMELESS_THEMES.values(), ids=NAMELESS_THEMES)
def test_a_theme_that_names_nothing_may_gain_a_menu_entry(compare, theme):
    def site(names, release):
        menu = " | ".join(f'<a href="{name}.html">{name}</a>' for name in names)
        page = theme.format(menu=menu, body="<h1>NAME</h1>PROSE", stamp=f"Release {release}")
        return on(names, f"<title>NAME | Site {release}</title>{page}")

    after = site([*NAMES, "mole"], "two")
    after["bee"] = after["bee"].replace("PROSE", PROSE.replace("follows", "ends"))
    assert compare(site(NAMES, "one"), after).keys() == {"bee"}


@pytest.mark.parametrize(
    "entry", ['<ul><li><a href="/X/">X</a></li></ul>', '<h2><a href="/X/">X</a></h2>']
)
def test_a_new_post_changes_the_listings_that_are_most_of_a_small_blog(compare, entry):
    old, new = either(entry, "spring", "summer")
    assert compare(on(MOST, old), on(MOST, new)).keys() == set(MOST)


CARDS = {
    "a linked title": '<article><h2><a href="/NAME-1/">Part 1</a></h2><p>On it.</p><i>X</i></article>',
    "an empty link": '<div><h3>Part 1</h3><p>On it.</p><i>X</i><a href="/NAME-1/"></a></div>',
    "a list of links": '<p class="n">X</p><a href="/NAME-1/">The first part of the story of the NAME</a>',
}  # fmt: skip


@pytest.mark.parametrize("card", CARDS.values(), ids=CARDS)
@pytest.mark.parametrize("label", ["{}0 字", "{} mai 2026"])
def test_new_numbers_and_dates_on_ten_listings_are_the_themes(compare, card, label):
    def site(names, factor):
        return {
            name: card.replace("X", label.format(factor * n)) for n, name in enumerate(names, 1)
        }

    before = site(NAMES, 1)
    assert compare(before, before | site(NAMES[:9], 2)).keys() == set(NAMES[:9])
    after = site(NAMES, 2)
    after["bee"] = after["bee"].replace("art", "iece")
    after["cat"] = after["cat"].replace("NAME-1", "NAME-2")
    assert compare(before, after).keys() == {"bee", "cat"}


def test_prose_is_no_listing_although_a_nameless_menu_outweighs_it(compare):
    menu = "".join(f'<a href="{name}.html">All about the {name} and its kin</a>' for name in NAMES)

    def site(factor):
        page = f"<h1>NAME</h1>PROSE<p>{{}} kr</p><div>{menu}</div>".format
        return {name: page(factor * number) for number, name in enumerate(NAMES, 1)}

    assert compare(site(100), site(110)).keys() == set(NAMES)


def test_a_tag_cloud_may_be_shuffled_in_every_build(compare):
    links = [f'<a href="/tags/{tag}/">{tag}</a>' for tag in "abc"]
    old, new = either('PROSE<p class="tags">X</p>', " ".join(links), " ".join(links[::-1]))
    assert compare(on(NAMES, old), on(NAMES, new)) == {}


def test_the_order_of_one_pages_tags_is_no_edit(compare):
    def tagged(*tags):
        links = ", ".join(f'<a rel="tag" href="/tags/{tag}/">{tag}</a>' for tag in tags)
        return {"ant": f"PROSE<p>Filed under {links}, as all such posts are.</p>"}

    assert compare(tagged("red", "wood"), tagged("wood", "red")) == {}
    assert compare(tagged("red", "wood"), tagged("wood", "black")) == {"ant": ("text", "links")}


def test_a_short_post_whose_title_links_to_itself_is_no_listing(compare):
    post = '<article><h2><a href="/NAME.html#top">NAME</a></h2><p>It costs X.</p></article>'
    old, new = either(post, "10", "12")
    assert compare(on(NAMES, old), on(NAMES, new)).keys() == set(NAMES)


def test_a_theme_may_drop_the_year_from_each_pages_own_date(compare):
    def site(year):
        page = 'PROSE<div class="cite">Cite as: NAME. {} {}{}.</div>'.format
        months = ["mars", "avril", "mai"] * 4
        return {name: page(n + 1, months[n], year) for n, name in enumerate(NAMES)}

    assert compare(site(" 2024"), site("")) == {}


def test_a_new_word_of_the_themes_hides_no_number_on_a_page_that_is_all_boxes(compare):
    def site(word, factor):
        page = '<div class="a">Made with {}</div><div class="b">NAME costs {}</div>'.format
        return {name: page(word, factor * number) for number, name in enumerate(NAMES, 1)}

    assert compare(site("love", 100), site("care", 110)).keys() == set(NAMES)


def test_an_authors_number_counts_while_two_templates_change_in_two_ways(compare):
    page = '<p class="v">Version {}</p>PROSE<div class="made">Made with {} {}</div>'.format
    after = on(NAMES[:6], page(1, "care", "by us, 2")) | on(NAMES[6:], page(1, "care", "by us, 3"))
    after["bee"] = page(2, "care", "by us, 2")
    assert "bee" in compare(on(NAMES, page(1, "love", "by us, 1")), after)


def test_a_page_with_two_sources_shares_the_edit_to_their_release(compare):
    link = '<a href="https://git.example/blob/X/{}.R">Source</a>'.format
    old, new = either(f"<small>{link('NAME')}</small>PROSE", "v1", "main")
    both = either(f"<small>{link('a')} {link('b')}</small>PROSE", "v1", "main")
    assert compare(on(NAMES, old) | {"bee": both[0]}, on(NAMES, new) | {"bee": both[1]}) == {}


def test_a_stamp_is_the_themes_although_most_pages_have_a_new_number_beside_it(compare):
    page = '<p class="made">{} lines. Tool v1.{}, 2026-05-{}</p>PROSE'.format
    after = {name: page(lines, 1, 22) for lines, name in enumerate(NAMES)}
    after |= on(FOUR, page(50, 1, 22))
    assert compare(on(NAMES, page(50, 0, 11)), after).keys() == set(NAMES[4:])


def test_a_listing_is_not_mistaken_for_a_menu(compare):
    def listing(name, length):
        entries = (f'<a href="/{name}{n}/">{name}{n}</a>' for n in range(length))
        cards = "".join(f'<div class="card">{entry}</div>' for entry in entries)
        return f'<div class="list"><span>Filed under {name}</span>{cards}</div>'

    before = {name: listing(name, length) for length, name in enumerate(NAMES[:6], 1)}
    assert compare(before, before | {"cat": listing("cat", 4)}).keys() == {"cat"}


@pytest.mark.parametrize("site", ["http://127.0.0.1:8001/", "https://main.example/2026/"])
def test_the_verdicts_are_the_same_at_any_address(compare, site):
    old, new = either(FOOTER, "SITE/a.txt", "SITE/b.txt")
    before, after = on(NAMES, old), on(NAMES, new) | {"eel": old, "fox": old.replace("hand", "foot")}  # fmt: skip
    assert compare(before, after, site).keys() == {"fox"}


def test_fingerprints_from_another_parser_cannot_be_reproduced(tmp_path):
    reader = Reader(SITE, tmp_path, [], "html", Settings())
    assert reader.reading_by(reader.method) is not None
    assert reader.reading_by(replace(reader.method, parser="another")) is None


def test_pages_that_were_also_edited_are_evidence_of_a_themes_edit(compare):
    old, new = THEME_EDITS["the day of the build"]
    after = {"ant": new} | on(NAMES[1:], f"{new}<p>More.</p>")
    assert compare(on(NAMES, old), after).keys() == set(NAMES[1:])


ARCHIVES = [f"archives/{year}" for year in range(2021, 2025)]
COUNT = '<p class="n">총 X개의</p><a class="e" href="/NAME-1/">NAME one</a>'


def test_a_new_count_of_posts_on_a_few_archives_is_the_themes(compare):
    before, after = (
        on(ARCHIVES, page) | {"archives/post": f"{page}PROSE"} for page in either(COUNT, "9", "10")
    )
    assert compare(before, after).keys() == {"archives/post"}


@pytest.mark.parametrize(
    ("names", "new"),
    [(FOUR, "10"), (ARCHIVES[:2], "10"), (ARCHIVES, "none at all ")],
    ids=["other pages", "two archives", "new words"],
)
def test_any_other_edit_to_a_count_is_an_authors(compare, names, new):
    before, after = (on(names, page) for page in either(COUNT, "9", new))
    assert compare(before, after).keys() == set(names)


def test_new_numbers_on_ten_listings_hide_none_on_another_kind_of_listing(compare):
    def site(number):
        index = f'<a class="tag" href="/tags/wood/">Wood and other timber ({number + 40})</a>'
        return on(NAMES, CARDS["a linked title"].replace("X", str(number))) | {"topics": index}

    assert compare(site(1), site(2)).keys() == {"topics"}


@pytest.mark.parametrize("names", [MOST, NAMES], ids=["most pages", "every page"])
def test_a_short_article_is_the_content_although_a_dialog_outweighs_it(compare, names):
    dialog = f'<div class="modal"><p>{"Pick a theme. " * 20}</p><p>Made with X.</p></div>'
    page = f'<div class="w"><article><p>The NAME is Y.</p></article></div>{dialog}'
    page = f"<header><h1></h1></header>{page}"
    old, new = (on(names, each) for each in either(page.replace("Y", "small"), "love", "care"))
    assert compare(old, new) == {}
    old, new = (on(names, page.replace("Y", size)) for size in ("small", "big"))
    assert compare(old, new).keys() == set(names)
