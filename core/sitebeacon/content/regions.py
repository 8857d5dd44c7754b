"""The parts of a page that are its own content, as trees."""

import copy
import re
from collections.abc import Collection
from typing import NamedTuple

from lxml import etree

from sitebeacon import urls
from sitebeacon.content import html, noise, normalise
from sitebeacon.content.facts import Method
from sitebeacon.content.html import Element
from sitebeacon.pages.model import BuiltPage, Kind

_BLANK = re.compile(r"(?:\s|</?(?:html|head|body|p|div)\b[^>]*>|<!--.*?-->)*+", re.DOTALL)
_MENUS = etree.XPath("(//nav | //*[@role='navigation'])[not(ancestor::article)]")
_NEIGHBOUR = "sitebeacon-neighbour"
_VISIBLE = ("img", "svg", "video", "audio", "iframe", "embed", "object", "canvas", "input")
# A script may fill an empty element that it finds by its id, or write where it stands.
_HAS_APP = etree.XPath(
    "//frame or (//script and descendant::*"
    "[self::script or contains(name(), '-') or (@id and not(*) and not(self::a))][1])"
)


class Regions(NamedTuple):
    trees: list[Element]
    is_selected: bool
    """Whether `content_selector` picked the trees."""
    is_empty: bool
    """Whether the page shows nothing of its own, even counting what a script may draw."""
    shows_entries: bool
    """A home page's template may be given a listing's entries and show none of them."""
    markup: bytes
    """All that was rendered from the page's source, if it has one."""


def is_read_from_final_html(page: BuiltPage, method: Method) -> bool:
    """Whether this page's content has to be found among the theme's boilerplate."""
    if method.source == "html":
        return page.kind is not Kind.FILE
    if page.kind in (Kind.FILE, Kind.LISTING, Kind.LATER_LISTING):
        return page.kind is Kind.LISTING and page.own_template
    return page.own_template or bool(_BLANK.fullmatch(page.body or ""))


def find(page: BuiltPage, root: Element, site: str, base: str, method: Method) -> Regions:
    """The elements that `content_selector` picks, or else the body and the final HTML."""
    from_final = is_read_from_final_html(page, method)
    trees = []
    if method.content_selector and (from_final or page.kind is not Kind.LISTING):
        trees = html.select(_without_ignored(copy.deepcopy(root), method), method.content_selector)
    if not (is_selected := bool(trees)) and page.body:
        trees = [_body_tree(page.body, root, method)]
    final = html.body_of(_without_ignored(root, method)) if from_final and not is_selected else None
    markup = b""
    if page.source:
        rendered = trees if trees or final is None else [_article_in(final)]
        markup = b"".join(map(exact_markup, rendered))
    if final is not None:
        _strip_banner(final, site, base)
        noise.strip_theme(final, site)
        noise.sort_tags(final)
        trees.append(final)
    for tree in trees:
        noise.strip_generated(tree, site)
    is_empty = final is not None and not page.entries and not any(map(_shows_something, trees))
    shows_entries = True
    if from_final and page.entries:
        targets = {urls.identity(entry.url) for entry in page.entries}
        shows_entries = _drop_entries(trees[-1], targets, base)
        if shows_entries and page.kind is Kind.LISTING and not is_selected:
            _drop_menus(trees[-1], site)
    if final is not None:
        html.wrap_bare_text(final)
    return Regions(trees, is_selected, is_empty, shows_entries, markup)


def exact_markup(tree: Element) -> bytes:
    noise.strip_stamps(tree)
    return normalise.markup_of(tree)


def all_but_menus(data: bytes) -> bytes:
    """A finished page's markup. Of its menus, only what is not a link to one of its pages."""
    try:
        root = html.parse(html.as_utf8(data))
    except html.TooComplex:
        return data
    labels = []
    for menu in _MENUS(root):
        for link in noise.page_links(menu, ""):
            html.drop(link)
        labels += html.text_of(menu).split()
        html.drop(menu)
    for neighbour in root.findall("head/link[@rel]"):
        if neighbour.get("rel") in ("prev", "next"):
            neighbour.tag = _NEIGHBOUR
    etree.strip_elements(root, _NEIGHBOUR, with_tail=False)
    return exact_markup(root) + "".join(f"<nav>{label}" for label in labels).encode()


def _article_in(body: Element) -> Element:
    """The narrowest element that is sure to hold all that was rendered from the source."""
    main = noise.main_of(body)
    region = body if main is None else main
    articles = list(html.outermost(region, "article"))
    return articles[0] if len(articles) == 1 else region


def _strip_banner(body: Element, site: str, base: str) -> None:
    """Some themes put the site's name in a heading that links to the home page."""
    for heading in list(body.iter("h1")):
        if (link := heading.find("a[@href]")) is not None and not html.is_within(heading, "main"):
            target = urls.resolve(base, link.get("href", "")) or ""
            if link.get("href", "")[:1] not in "#" and urls.identity(target) == urls.identity(site):
                html.drop(heading)
                heading.tag = "div"


def _shows_something(tree: Element) -> bool:
    """Scripts and drawings are emptied by now, but their elements are still there."""
    if any(text.strip() for text in tree.itertext()):
        return True
    return next(tree.iter(*_VISIBLE), None) is not None or bool(_HAS_APP(tree))


def _without_ignored(root: Element, method: Method) -> Element:
    for css in method.ignore_selectors:
        for element in html.select(root, css):
            if element.tag != "html":
                html.drop(element)
    return root


def _body_tree(body: str, root: Element, method: Method) -> Element:
    def likeness(element: Element) -> tuple[object, ...]:
        return element.tag, element.get("class"), html.text_of(element)

    tree = html.parse_fragment(body)
    # A selector may lean on the theme's elements, which the body alone lacks.
    if ignored := [found for css in method.ignore_selectors for found in html.select(root, css)]:
        likenesses = set(map(likeness, ignored))
        for element in list(tree.iterdescendants(*{str(each.tag) for each in ignored})):
            if likeness(element) in likenesses:
                html.drop(element)
    return _without_ignored(tree, method)


def _drop_menus(tree: Element, site: str) -> None:
    """Once a listing's entries are gone, any other box of links to pages is the theme's."""
    for box in list(tree.iterdescendants("div", "section", "aside", "ul", "ol")):
        if not html.holds(box, "p", "h1") and noise.is_menu(box, site):
            html.drop(box)


def _drop_entries(tree: Element, targets: Collection[str], base: str) -> bool:
    """Drop a listing's entries and keep the rest, such as a welcome. False if it shows none."""
    entries_within: dict[Element, set[str]] = {}
    links = []
    for link in tree.iter("a"):
        if (target := urls.identity(urls.resolve(base, link.get("href", "")) or "")) in targets:
            links.append(link)
            for box in link.iterancestors():
                entries_within.setdefault(box, set()).add(target)
    shown = len(entries_within.get(tree, ()))
    cards = []
    for link in links:
        boxes = [box for box in link.iterancestors() if box is not tree]
        # An entry's card is its article, or else the largest box that holds no other entry.
        articles = (
            b for b in boxes if b.tag == "article" and len(entries_within[b]) < max(shown, 2)
        )
        own = [box for box in boxes if len(entries_within[box]) == 1 < shown]
        cards.append(next(articles, own[-1] if own else link))
    for card in cards:
        html.drop(card)
    return bool(links)
