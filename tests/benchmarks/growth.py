"""Whether time grows in line with input: each case is read at one size and at ten times that.

Run by `make growth`. Arguments pick the cases that have one of those words in their name.
To add a reader, add a row to CASES: a function that reads an input, and one that makes an input of
a given size.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from sitebeacon import urls
from sitebeacon.content import rewrites
from sitebeacon.content.reader import Reader
from sitebeacon.pages.folder import scan
from sitebeacon.pages.model import Entry, Kind
from sitebeacon.selection.robots import Robots
from sitebeacon.settings import Settings

SITE = "https://example.org/"
WORST_RATIO = 25
"""Linear growth gives 10, and quadratic growth 100."""
NOISE_SECONDS = 0.05


class Case(NamedTuple):
    read: Callable[[str], object]
    make: Callable[[int], str]
    size: int = 2000


def read_site(markup, source="html", settings=None, **facts):
    """Two pages alike, so that a layout is learned from them too."""
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("index.html", "index2.html"):
            Path(scratch, name).write_text(markup, "utf-8")
        pages = [page._replace(**{"kind": Kind.PAGE} | facts) for page in scan(Path(scratch), SITE)]
        Reader(SITE, Path(scratch), pages, source, settings or Settings()).read([])


def read_body(markup):
    read_site(f"<head></head>{markup}", "body", Settings(ignore_selectors=("div",)), body=markup)


def read_listing(markup):
    entries = tuple(Entry(f"{SITE}{n}", "A") for n in range(markup.count("<a")))
    read_site(markup, "body", kind=Kind.LISTING, own_template=True, entries=entries)


def read_rewritten(body):
    rewrites.body_after_rewrites(body, f"<div>{body}</div>", f"<div>{body.upper()}<hr></div>")


def repeated(piece, start="", end=""):
    """Makes an input from copies of a piece, in which `{}` stands for the copy's number."""
    return lambda n: start + "".join(piece.replace("{}", str(i)) for i in range(n)) + end


def page(piece, start="", end="", size=2000):
    return Case(read_site, repeated(piece, start, end), size)


def nested(opening, read=read_site):
    """Each level holds some paragraphs, so the page grows both deeper and longer.

    Even the small page is well past the depth at which a tree is flattened.
    """
    return Case(read, repeated(opening + "<p>Text {}, <a href={}>a link</a></p>" * 2), 190)


CASES = {
    "srcset of commas": page(",", '<img srcset="', '">'),
    "srcset of one word": page("a,", '<img srcset="', ' 1x,">'),
    "videos": page('<video src="{}.mp4" poster="p.png"></video>', size=300),
    "videos without addresses": page("<video></video>", size=300),
    "videos in a figure": page("<video src={}.mp4></video>Text", "<figure><figcaption>", size=300),
    "a video's address": page("//youtube.com/watch?", '<iframe src="', '"></iframe>'),
    "picture": page('<source srcset="{}.webp"><img src="{}.png">', "<picture>", size=100),
    "images in a link": Case(read_site, lambda n: f"<a href={'% ' * n!r}>" + "<img>" * n, 300),
    "paragraphs 400 levels deep": page("<p>Text {}</p>", "<div>" * 400),
    "nested boxes": nested("<div>"),
    "nested links": nested("<a href=a><div>"),
    "nested sidebars": nested('<div class="sidebar">'),
    "nested asides": nested("<aside>"),
    "nested line numbers": nested('<div class="linenos"><pre>1</pre>'),
    "nested code": nested("<pre>"),
    "nested cards": nested("<article>", read_listing),
    "nested ignored boxes": nested("<div>", read_body),
    "asides": page("<aside><a href=a>Link</a></aside>", "<div>"),
    "boxes with names of their own": page('<div class="c{}">Text</div>'),
    "reading times": page("<i>{} min</i><b>5 min</b>", "<div>"),
    "dates": page("1 ", "<p>2026 ", "x"),
    "menus": page("<nav>a</nav>"),
    "unclosed menus": page("<nav </nav><nav "),
    "comments": Case(read_body, repeated("<!--")),
    "spaces in code": page(" ", "<pre>", "x", 20_000),
    "spaces in prose": page("\u00a0", "<p>", "x", 20_000),
    "addresses": page("f", "<pre>a 0x", size=20_000),
    "tags in a title": page("<span", "<title>", "</title>Text"),
    "titles": page("<title>"),
    "a robots tag": page(", ", '<meta name="robots" content="', '">Text'),
    "a refresh": page(" ", '<meta http-equiv="refresh" content="', '">Text', 20_000),
    "stray end tags": page("</body ", "Text"),
    "a long link": page("a/", '<a href="', '.. ">Text'),
    "entries of a listing": Case(read_listing, repeated("<p><a href={}>A</a></p>")),
    "a rewritten body": Case(read_rewritten, repeated("<p>a</p>")),
    "a path": Case(urls.is_clean_path, repeated("a.a/", end=" "), 20_000),
    "robots.txt": Case(Robots, repeated(" ", "Disallow", "\n"), 20_000),
}


def seconds(case, size):
    text = case.make(size)

    def once():
        start = time.process_time()
        case.read(text)
        return time.process_time() - start

    return min(once(), once())


def main(words):
    failures = 0
    for name, case in CASES.items():
        if not words or any(word in name for word in words):
            small, large = seconds(case, case.size), seconds(case, 10 * case.size)
            is_too_steep = large > max(WORST_RATIO * small, NOISE_SECONDS)
            failures += is_too_steep
            verdict = "  TOO STEEP" * is_too_steep
            print(f"{name:32} {large:7.3f} s {large / max(small, 1e-6):6.1f} times{verdict}")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
