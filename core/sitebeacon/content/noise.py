"""Removing what themes and libraries put around and inside a page's content.

A name counts only where a known tool writes it, or on a box of links to the site's own pages.
Whatever is in doubt stays, and edges.py finds what may still be the theme's.
"""

import functools
import re

from lxml import etree

from sitebeacon import urls
from sitebeacon.content import html
from sitebeacon.content.html import SUBHEADINGS, Element, drop, holds, is_within

_KNOWN_STAMPS = r"md-source-(?:file|date)|git-revision-date|git-page-authors|theme-last-updated"
_KNOWN_CONTROLS = (
    r"headerlink|permalink-anchor|anchor(?:js)?-?link|hash-link|md-content-button|md-feedback"
    r"|md-clipboard|copybtn|(?:copy|clipboard)-(?:btn|button|code)|skip-?(?:link|to)|\bmd-top\b"
    r"|sphx-glr-timing"
)
_LINE_NUMBERS = r"line-?nos?\b|linenodiv|line-?number\b|\blnt?\b|\bgutter\b"
_RELATED = r"(?:related|similar)-?(?:posts|articles)"
_NAVIGATION = (
    r"\b(?:nav|navbar|navigation|breadcrumbs?|toc|pagination|paginator|pager|prev|previous|next|prevnext"
    r"|neighbou?rs|related|similar)\b"
)
# These tell only where a box stands, so a lone link in one may be the author's.
_MARGIN = r"\b(?:sidebar|sphinxsidebar|footer|widget)\b"
_AUTHORED = r"admonition|callout|math(?!jax)|\bfootnote|(?<![\w-])topic(?![\w-])"
_THEME_ROLES = {"navigation", "banner", "contentinfo", "search"}
_PERMALINK_SIGNS = {"¶", "#", "§", "🔗", "⚓", "⚓︎", "\u200b", "\uf0c1"}
_LANDMARKS = ("aside", "dialog", "header", "footer", "nav")
_BOXES = (*_LANDMARKS, "div", "section", "ul", "ol", "dl", "form", "p")
_PROSE = ("div", "p", "aside", "ul", "ol", "dl", "table", "figure", "blockquote", "pre", "details")
_CIPHERTEXT = re.compile(r"\s*[\w+/=;]{40,}\s*", re.ASCII)
_DOWNLOAD = re.compile(
    r"\.(?:zip|t?gz|bz2|xz|zst|7z|whl|jar|deb|rpm|dmg|pkg|exe|msi|apk|iso|pdf|epub|mp[34])(?:[?#]|$)",
    re.IGNORECASE,
)
# A script element of such a type holds a formula, or the source of slides or of a diagram.
_TEXT_TYPE = re.compile(r"math/|text/(?:x-)?(?:template|markdown|tikz|vnd\.)")
_CAPTION = 16
_LETTER = re.compile(r"[^\W\d]")

_SPAN_CLASSES = etree.XPath(".//span/@class", smart_strings=False)
length_of = etree.XPath("string-length(normalize-space())")
_PAGERS = etree.XPath(
    "descendant::a[@rel='prev' or @rel='next' or contains(@class, 'prev')"
    " or contains(@class, 'next')]"
)
_SKIP_LINK = etree.XPath(
    "node()[self::* or normalize-space()][1][self::a][starts-with(@href, '#')]"
    "[not(*) and string-length(normalize-space()) < 40]"
)
_ROLE_MAIN = etree.XPath("(.//*[@role='main'])[1]")


@functools.lru_cache(maxsize=32768)
def _has(name: str, *patterns: str) -> bool:
    """Whether a class or id has one of the patterns among its words, however they are joined."""
    words = re.sub(r"_+|(?<=[a-z])(?=[A-Z])", "-", name).lower()
    return any(re.search(pattern, words) for pattern in patterns)


def is_authored(box: Element) -> bool:
    """Whether a markup language made the box from a source, which several pages may include."""
    return _has(box.get("class", ""), _AUTHORED)


def main_of(body: Element) -> Element | None:
    main = next(body.iter("main"), None)
    return next(iter(_ROLE_MAIN(body)), None) if main is None else main


def leads_to_a_page(link: str, site: str) -> bool:
    """Whether a link stays on the site, and is no download."""
    return urls.names_a_page(link.removeprefix(site.rstrip("/")))


def page_links(box: Element, site: str) -> list[Element]:
    return [a for a in box.iter("a") if (to := a.get("href")) and leads_to_a_page(to, site)]


def is_menu(box: Element, site: str, caption: int = 0) -> bool:
    """Whether the box says little besides links to the site's own pages, each with its caption."""
    if not (links := page_links(box, site)):
        return False
    linked: float = sum(map(length_of, links))
    headings = (each for each in box.iter(*SUBHEADINGS) if not holds(each, "a"))
    rest: float = length_of(box) - linked - sum(map(length_of, headings))
    return rest <= max(linked, caption * len(links)) and not has_download(box)


def has_download(box: Element) -> bool:
    """One download among ten other links is an entry of a menu."""
    links = [link.get("href", "") for link in box.iter("a")]
    return 10 * len(list(filter(_DOWNLOAD.search, links))) > len(links)


def has_cards(box: Element, site: str) -> bool:
    """Whether most of the box's text is in like boxes that each lead to one of the site's pages."""
    for parent in box.iter("div", "section", "aside", "ul", "ol", "main", "body"):
        cards = list(parent.iterchildren("a", "article", "div", "li"))
        if len(cards) > 1 and all(_leads_away(card, site) for card in cards):
            return bool(2 * sum(map(length_of, cards)) > length_of(box))
    return False


def is_listing(body: Element, site: str) -> bool:
    titles = (title for title in body.iter("h1", *SUBHEADINGS) if _leads_away(title, site))
    # Some themes lay an empty link over an entry.
    covers = (a for a in page_links(body, site) if is_within(a, "article") and not length_of(a))
    if next(titles, None) is not None or any(_leads_away(a, site) for a in covers):
        return True
    return is_menu(body, site) or has_cards(body, site) or len(body.findall(".//article")) > 1


def _leads_away(box: Element, site: str) -> bool:
    links = (link.get("href") or "#" for link in box.iter("a"))
    return any(link[0] != "#" and leads_to_a_page(link, site) for link in links)


def strip_stamps(content: Element) -> None:
    """Drop the dates that plugins take from git. Any commit to a source moves them."""
    for element in list(content.iterdescendants("aside", "div", "span")):
        if _has(element.get("class", ""), _KNOWN_STAMPS):
            drop(element)


def strip_generated(content: Element, site: str) -> None:
    """Drop programs, styles, permalinks, line numbers, git dates and related posts."""
    for element in list(content.iterdescendants("script", "style")):
        if not _TEXT_TYPE.match(element.get("type", "")):
            drop(element)
    # Highlighted code has thousands of spans but few distinct classes.
    known = (_KNOWN_STAMPS, _KNOWN_CONTROLS, _LINE_NUMBERS, _RELATED)
    spans = ("span",) if any(_has(name, *known) for name in set(_SPAN_CLASSES(content))) else ()
    for element in list(content.iterdescendants("a", "button", "td", *_BOXES, *spans)):
        if not element.keys():
            continue
        if _has(name := element.get("class", ""), *known):
            _strip_named(element, name, site)
        elif element.text in _PERMALINK_SIGNS and "#" in element.get("href", ""):
            drop(element)
        elif "none" in element.get("style", "") and _CIPHERTEXT.fullmatch(element.text or ""):
            drop(element)  # It is hidden, and encrypted afresh on every build.


def _strip_named(element: Element, name: str, site: str) -> None:
    if _has(name, _LINE_NUMBERS):
        is_by_code = is_within(element, "pre", "code") or holds(element, "pre")
        if is_by_code and not _LETTER.search(html.raw_text_of(element)):
            drop(element)
            element.tag = "span"  # An empty cell would count as part of a table.
    elif not _has(name, _RELATED) or is_menu(element, site) or has_cards(element, site):
        # Sphinx-Gallery follows an example's time with its use of memory, in a plain paragraph.
        memory = element.getnext() if "sphx-glr-timing" in name else None
        if memory is not None and "memory usage" in memory.findtext("strong", ""):
            drop(memory)
        if not holds(element, "h1"):
            drop(element)


def strip_theme(body: Element, site: str) -> None:
    """Drop a finished page's menus, sidebars and footers."""
    for link in _SKIP_LINK(body):
        drop(link)
    if (main := main_of(body)) is not None:
        _strip_around(main, body, site)
    region = body if main is None else main
    headings = (h1 for h1 in region.iter("h1") if not is_within(h1, "nav", "aside", "footer"))
    # Whatever its name or role, a box that holds one of these holds the content.
    anchors = (main, next(region.iter("article"), None), next(headings, None))
    protected = {box for anchor in anchors if anchor is not None for box in anchor.iterancestors()}
    protected.update(box for box in anchors if box is not None)
    margins = set()
    for box in list(body.iterdescendants(*_BOXES, "article", "li")):
        if (box.keys() or box.tag in _LANDMARKS) and box not in protected:
            if _is_themes(box, site):
                drop(box)
            elif _is_margin(box, site):
                margins.add(box)
    # A theme may show a page's own list, such as that of the categories, as it shows a sidebar.
    texts = filter(html.is_shown, body.iter("p", "li", "td", "pre", "article", *SUBHEADINGS))
    if margins and any(margins.isdisjoint((text, *text.iterancestors())) for text in texts):
        for box in margins:
            drop(box)
    for link in _PAGERS(body):
        # An author's link to the next page is usually part of a sentence.
        is_pager = link.get("rel") in ("prev", "next") or _has(link.get("class", ""), _NAVIGATION)
        if is_pager and not (link.tail or "").strip() and is_menu(link, site):
            drop(link)


def sort_tags(body: Element) -> None:
    """A page's tags are a set, which some generators print in a new order on every build."""
    links = [link for link in body.iter("a") if link.get("rel") == "tag" and not len(link)]
    tags = sorted((link.get("href", ""), link.text or "") for link in links)
    for link, (target, name) in zip(links, tags, strict=True):
        link.set("href", target)
        link.text = name


def _strip_around(main: Element, body: Element, site: str) -> None:
    """Outside the main region, only a box with words of its own counts."""
    inner = main
    for outer in main.iterancestors():
        outer.text = None
        for sibling in outer:
            sibling.tail = None
            if sibling is not inner and not _is_feature(sibling, site):
                drop(sibling)
        if outer is body:
            break
        inner = outer


def _is_feature(box: Element, site: str) -> bool:
    if box.tag in ("section", "article", "h1") or "hero" in box.get("class", ""):
        return True
    if holds(box, "h1") or (holds(box, "h2", "h3") and holds(box, "p") and not is_menu(box, site)):
        return True
    if box.tag not in _PROSE or holds(box, "input", "nav"):
        return False
    if not (controls := list(box.iter("a", "button"))):
        return True
    is_above_header = next(box.itersiblings("header"), None) is not None
    is_frame = is_above_header or is_header_or_footer(box) or holds(box, "header", "footer")
    return not is_frame and bool(2 * sum(map(length_of, controls)) < length_of(box))


def _is_themes(box: Element, site: str) -> bool:
    tag, role = box.tag, box.get("role")
    if tag == "nav" or role in _THEME_ROLES:
        return True
    if tag in ("dialog", "footer") or (tag == "header" and not holds(box, "h1", "h2")):
        if not is_within(box, "article", "main", "blockquote", "figure"):
            return True
    if tag == "footer" and not is_within(box, "article", "blockquote", "figure"):
        if any(holds(main, "article") for main in box.iterancestors("main")):
            return True
    is_named = _has(_names_of(box), _NAVIGATION, _RELATED)
    return is_named and not is_authored(box) and is_menu(box, site, _CAPTION)


def _is_margin(box: Element, site: str) -> bool:
    if box.tag == "aside" or box.get("role") == "complementary" or _has(_names_of(box), _MARGIN):
        is_authors = box.tag == "footer" or is_authored(box) or len(box.findall(".//a")) < 2
        return not is_authors and is_menu(box, site)
    return False


def is_header_or_footer(box: Element) -> bool:
    is_named = _has(_names_of(box), r"\b(?:header|footer)\b")
    return is_named and not holds(box, "h1", "pre", "article")


def _names_of(box: Element) -> str:
    """In content, an id is usually the slug of a heading."""
    is_section = box.tag == "section" or "section" in box.get("class", "")
    return f"{box.get('class', '')} {'' if is_section else box.get('id', '')}"
