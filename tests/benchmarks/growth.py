"""Whether time grows in line with input: each case is read at one size and at ten times that.

Run by `make growth`. Arguments pick the cases that have one of those words in their name.
To add a reader, add a row to CASES: a function that reads an input, and one that makes an input of
a given size.
"""

import contextlib
import datetime
import importlib.util
import itertools
import string
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from sitebeacon import urls
from sitebeacon._support import http, values
from sitebeacon.catalogue.model import Listed
from sitebeacon.check import sitemaps
from sitebeacon.check.findings import Findings
from sitebeacon.content import bodies
from sitebeacon.content.facts import Content, Facts, Method
from sitebeacon.content.reader import Reader
from sitebeacon.errors import SettingsError
from sitebeacon.explain import selectors, words
from sitebeacon.folder import front_matter
from sitebeacon.folder.docs_folder import with_sources
from sitebeacon.folder.scan import scan
from sitebeacon.history import git_log
from sitebeacon.history.state import State
from sitebeacon.hosts import providers
from sitebeacon.hosts.rules import HostRules
from sitebeacon.live import live_pages, versions
from sitebeacon.log import Log
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import Build, Change, Event, Manifest, Mode, Record
from sitebeacon.manifest.robots import Robots
from sitebeacon.output import languages
from sitebeacon.pages import sitemap_reader
from sitebeacon.pages.declared import Declared
from sitebeacon.pages.model import BuiltPage, Entry, Kind
from sitebeacon.redirects.likeness import Text
from sitebeacon.redirects.model import Broken, Why
from sitebeacon.redirects.routes import Router
from sitebeacon.report import markdown
from sitebeacon.report.model import RunReport
from sitebeacon.report.status import Status
from sitebeacon.settings import Settings
from sitebeacon.settings.documents import Document
from sitebeacon.settings.generator_config import GeneratorConfig

SITE = "https://example.org/"
WORST_RATIO = 25
"""Linear growth gives 10, and quadratic growth 100."""
NOISE_SECONDS = 0.05
LANGUAGES = [f"e{a}-{b}{c}" for a, b, c in itertools.product(string.ascii_lowercase, repeat=3)]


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
    bodies.after_rewrites(body, f"<div>{body}</div>", f"<div>{body.upper()}<hr></div>")


def read_redirects(text, provider=providers.UNKNOWN, file="_redirects"):
    """Each line is a rule, and there is a page to look up for each."""
    rules = HostRules(SITE, provider, {file: text})
    for number in range(text.count("\n") + 1):
        rules.answer(f"{number}/a/")
        rules.answer(f"{'a/b/' * 8}{number}/")
    list(rules.warnings())


def read_netlify_toml(text):
    read_redirects(text, providers.NETLIFY, "netlify.toml")


def read_vercel_json(text):
    text = f'{{"redirects": [{text} {{}}]}}'
    read_redirects(text, providers.VERCEL, "vercel.json")


def vercel_rules(source):
    return repeated(f'{{"source": "{source}", "destination": "/"}},\n')


def follow_redirects(text):
    """As a build does, this follows each rule's own path, and a removed page for each rule."""
    with tempfile.TemporaryDirectory() as scratch:
        host = HostRules(SITE, providers.NETLIFY, {"_redirects": text})
        router = Router(Path(scratch), host, ())
        for number, rule in enumerate(host.rules):
            router.follow(rule.source[1:], may_be_pattern=True)
            router.follow(f"{'a/b/' * 8}{number}/")


def read_languages(text):
    """Each line has a page's number, and then those of the pages that it names."""
    listed, links = {}, {}
    for path, *named in map(str.split, text.splitlines()):
        listed[path] = Listed(BuiltPage(path, SITE + path), Facts("", ""))
        links[path] = [(LANGUAGES[int(number)], SITE + number) for number in named]
    languages.alternates(SITE, listed, links, lambda path, problem: None)


def read_headers(text):
    rules = HostRules(SITE, providers.UNKNOWN, {"_headers": text})
    for number in range(text.count("\n") + 1):
        rules.is_private(f"{number}/a/")


def read_config(name):
    def read(text):
        with contextlib.suppress(SettingsError):
            GeneratorConfig.of(Document.parse(Path(name), text.encode())).where("site_url")

    return read


def read_front_matter(text):
    with contextlib.suppress(ValueError):
        Declared.read(front_matter.split(text)[0])


def read_blog(dates):
    """Every post has the same title, so only its date tells which file is its own."""
    with tempfile.TemporaryDirectory() as scratch:
        (posts := Path(scratch, "docs/blog/posts")).mkdir(parents=True)
        pages = []
        for date in dates.split():
            (posts / f"{date}.md").write_text(f"date: {date}\n\n# Notes", "utf-8")
            pages.append(BuiltPage(file := f"blog/{date}/notes/index.html", SITE + file))
        config = Document.parse(Path(scratch, "mkdocs.yml"), b"plugins: [blog]")
        with_sources(pages, GeneratorConfig.of(config), SITE)


def read_source(text):
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "index.md").write_text(text, "utf-8")
        config = Document.parse(Path(scratch, "mkdocs.yml"), b"docs_dir: .")
        with_sources([BuiltPage("index.html", SITE)], GeneratorConfig.of(config), SITE)


def read_stub(markup):
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "index.html").write_text(markup, "utf-8")
        Router(Path(scratch), HostRules(SITE, providers.UNKNOWN, {}), ()).follow("")


def read_sitemap(text):
    locations = sitemap_reader.by_path(SITE, sitemap_reader.parse(text.encode()).locations)
    sitemap_reader.dates_of(locations)
    sitemaps._examine_languages({each.url: each for each in locations.values()}, Findings())


def read_git_log(text):
    names = map(str, range(text.count(":")))
    git_log.read_log(iter(text.split("\0")), names)


def read_live_page(markup):
    data = f"<main>{markup}</main>".encode()
    http.title_or_body(data)
    live_pages.as_built(data, "")
    bodies.in_both(markup, data, data)
    selectors._holders({}, data, data)


def read_status(text):
    with tempfile.TemporaryDirectory() as scratch:
        state = State(Path(scratch), SITE, Log(None, print))
        Status(codec.decode(text.encode(), SITE), state, Settings()).report()


def read_broken(text):
    broken = [Broken(SITE + path, Why.MOVED, f"{SITE}new/{path}") for path in text.split()]
    markdown.render(RunReport(site=SITE, broken=broken), Log(None, print), only_broken=True)


def read_value(text):
    for parse in (values.duration, values.moment, values.language):
        with contextlib.suppress(ValueError):
            parse(text)


def read_pelican_title(title):
    from pelican.plugins.sitebeacon import _pages

    _pages._declared_metadata(
        SimpleNamespace(title=title, metadata={"summary": title}, settings={})
    )


def days(n):
    return " ".join(str(datetime.date.fromordinal(730_000 + day)) for day in range(n))


def sitemap_with_a_hub(n):
    """One page links to every other, and each of those links back."""
    link = f'<link hreflang="en" href="{SITE}{{}}"/>'
    hub = repeated(link, f"<urlset><url><loc>{SITE}hub</loc>", "</url>")(n)
    return repeated(f"<url><loc>{SITE}{{}}</loc>{link.format('hub')}</url>", hub, "</urlset>")(n)


def overlapping(wildcard):
    """Each rule has its wildcards in other places, and only its last letter fails to match."""

    def make(n):
        choices = itertools.product(*[(name, wildcard) for name in "ab" * 7])
        paths = ("/".join(reversed(choice)) for choice in itertools.islice(choices, n))
        return "".join(f"/{path}/*z /new\n" for path in paths)

    return make


def hub(line):
    """The first page names every page, and each of the others has the given line."""
    return lambda n: "0 " + repeated("{} ")(n) + "".join(line.format(i) for i in range(1, n))


def language_groups(n):
    """Each group has 30 pages that all name one another."""
    groups = (" ".join(map(str, range(start, start + 30))) for start in range(0, 30 * n, 30))
    return "\n".join(f"{page} {group}" for group in groups for page in group.split())


def manifest_of_changes(n):
    build = Build(id="0" * 16, sequence=1, time=0, commit=None, delivery=Mode.BUILD, has_key=True)
    events = {str(time): Event(Change.CHANGED, (), time, build.id) for time in range(n)}
    pages = {path: Record("", "0" * 12, None, event=event) for path, event in events.items()}
    manifest = Manifest(
        site=SITE, build=build, method=Method("html"), pages=pages, removed={}, pending={}
    )
    return codec.encode(manifest).decode()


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
    "linked headings in one box": page("<h2><a href={}>A</a></h2><a href={}></a>", "<div>"),
    "a tag cloud": page('<div class="tag-cloud"><a href="{}">a</a></div>', "<ul class=tagcloud>"),
    "related posts": page("<div><h2>Related posts</h2><i class=a></i></div>"),
    "clock times": page("2026-05-01 10:00:", "<pre>#> ", size=20_000),
    "sections": page('<section class="s{}" id="a"><h2>A</h2><p>Text</p></section>'),
    "captions": page('<span class="x">Next post</span>', "<a href=a><div>"),
    "reading times in lines": page("<i></i> · 5 min ", "<div><a href=a></a><div>"),
    "paragraphs of code": page("<p><code>a</code></p>"),
    "tags in a footer": page('<a href="/tags/{}">a</a>', "<article>Text<footer>"),
    "blocks of code": page("<pre>a</pre>"),
    "dates": page("1 ", "<p>2026 ", "x"),
    "menus": page("<nav>a</nav>"),
    "unclosed menus": page("<nav </nav><nav "),
    "comments": Case(read_body, repeated("<!--")),
    "spaces in code": page(" ", "<pre>", "x", 20_000),
    "spaces in prose": page("\u00a0", "<p>", "x", 20_000),
    "addresses": page("f", "<pre>a 0x", size=20_000),
    "tags in a title": page("<span", "<title>", "</title>Text", 20_000),
    "titles": page("<title>"),
    "a robots tag": page(", ", '<meta name="robots" content="', '">Text'),
    "a refresh": page(" ", '<meta http-equiv="refresh" content="', '">Text', 20_000),
    "stray end tags": page("</body ", "Text"),
    "a long link": page("a/", '<a href="', '.. ">Text'),
    "entries of a listing": Case(read_listing, repeated("<p><a href={}>A</a></p>")),
    "a rewritten body": Case(read_rewritten, repeated("<p>a</p>")),
    "a path": Case(urls.is_clean_path, repeated("a.a/", end=" "), 20_000),
    "robots.txt": Case(Robots, repeated(" ", "Disallow", "\n"), 20_000),
    "_redirects, many rules": Case(read_redirects, repeated("/{}/* /new/:splat\n"), 200),
    "_redirects, a long line": Case(read_redirects, repeated(" a=:b", "/a", " //// 301")),
    "_redirects, inner splats": Case(follow_redirects, repeated("/*/b/*/{}x/* /new\n"), 200),
    "_redirects, overlapping splats": Case(read_redirects, overlapping("*"), 40),
    "_redirects, overlapping placeholders": Case(read_redirects, overlapping(":x"), 100),
    "_redirects, a chain": Case(
        follow_redirects, lambda n: "".join(f"/{i}/* /{i + 1}/:splat\n" for i in range(n)), 200
    ),
    "_redirects, a growing target": Case(follow_redirects, repeated(":splat", "/* /a"), 20),
    "hreflang, return links": Case(read_languages, hub("\n{0} {0} 0"), 1000),
    "hreflang, many groups": Case(read_languages, language_groups, 10),
    "hreflang, no return links": Case(read_languages, hub("\n{}"), 1000),
    "_redirects, roles": Case(read_redirects, repeated("/{}/* 200! Role=a\n"), 200),
    "netlify.toml, many rules": Case(
        read_netlify_toml, repeated('[[redirects]]\nfrom = "/{}/*"\nto = "/"\n'), 200
    ),
    "netlify.toml, bad rules": Case(read_netlify_toml, repeated("[[headers]]\n"), 500),
    "netlify.toml, damaged": Case(read_netlify_toml, repeated("[[headers]]\nfor =\n"), 200),
    "vercel.json, many rules": Case(read_vercel_json, vercel_rules("/{}/:path*"), 200),
    "vercel.json, one shape": Case(read_vercel_json, vercel_rules("/:a(x{}|y)/(.*)"), 200),
    "vercel.json, open quotes": Case(read_vercel_json, repeated('\\"source\\":', '"', '",'), 2000),
    "_headers, many rules": Case(read_headers, repeated("/{}/*\n X-Robots-Tag: none\n"), 200),
    "_headers, a long line": Case(read_headers, repeated(" ,a:", "/*\n X-Robots-Tag:")),
    "config, YAML keys": Case(read_config("mkdocs.yml"), repeated("site_url{}: [a]\n"), 500),
    "config, a base-60 number": Case(read_config("mkdocs.yml"), repeated(":1", "a: 1"), 10_000),
    "config, a base-60 fraction": Case(
        read_config("mkdocs.yml"), repeated(":1", "a: 1", ".5"), 10_000
    ),
    "config, a dotted key": Case(read_config("zensical.toml"), repeated("a.", end="a = 1"), 300),
    "front matter, plain": Case(read_front_matter, repeated("    a\n", "title: a\n")),
    "front matter, unclosed": Case(read_front_matter, repeated("--- a\n", "---\n")),
    "front matter, aliases": Case(
        read_front_matter, lambda n: f"---\na: &a {'a' * n}\ntitle: [{'*a,' * n}]\n---", 500
    ),
    "source, a heading": Case(read_source, repeated("<a](b{", "# ")),
    "source, a video's path": Case(read_source, repeated("a/", "video: ", "a.mp4\n")),
    "source, posts with one title": Case(read_blog, days, 60),
    "a page that may be a redirect": Case(read_stub, repeated("<script>location.href = ")),
    "sitemap, languages": Case(read_sitemap, sitemap_with_a_hub, 400),
    "sitemap, plain text": Case(read_sitemap, repeated(SITE + "{}\n"), 500),
    "git's log": Case(read_git_log, repeated("1\0:0 0 a b M\0{}\0")),
    "live page, lookalikes": Case(read_live_page, repeated("<p>a</p>"), 300),
    "live page, titles": Case(read_live_page, repeated("<title ")),
    "live page, a long class": Case(
        read_live_page, lambda n: f"<div class={'a' * 50 * n}>" + "<time>a</time>" * n, 300
    ),
    "words of a diff": Case(lambda text: words.edits(text, text[::-1]), repeated("a {} b "), 500),
    "words of a moved page": Case(lambda text: Text.of(Content(text, text)), repeated("a{} ")),
    "mike's default version": Case(
        lambda text: versions._DEFAULT_VERSION.search(text.encode()),
        repeated('http-equiv="refresh" content="0; url=a'),
    ),
    "status of a manifest": Case(read_status, manifest_of_changes, 500),
    "report of broken URLs": Case(read_broken, repeated("{}/`a`/ "), 300),
    "a typed value": Case(read_value, repeated("1", "0m"), 20_000),
}
if importlib.util.find_spec("pelican.contents"):  # `make growth` has Pelican installed.
    CASES["Pelican's titles"] = Case(read_pelican_title, repeated("<em "), 500)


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
            print(f"{name:38} {large:7.3f} s {large / max(small, 1e-6):6.1f} times{verdict}")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
