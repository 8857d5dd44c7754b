"""Noise is no change, and an edit is one: in a rendered body, and in finished HTML."""

import pytest

from sitebeacon.content.examine import Examiner
from sitebeacon.content.facts import Method, differing_parts
from sitebeacon.pages.model import BuiltPage, Entry, Kind
from tests.support.reading import SITE, examine, examine_body

CODE = "<pre><code>if x:\n    y\n</code></pre>"
BLOB = '<p>f(x) adds. <a href="https://git.example/r/blob/{}">{}</a></p><p>More.</p>'
SOURCE = '<dl><dt>f(x)<a href="https://git.example/r/blob/{}">[ソース]</a></dt></dl>'
NOISE_IN_A_BODY = {
    "commit and line of a link to the source": (
        SOURCE.format("2bc509d/src/a.py#L6-L10"),
        SOURCE.format("78818a0/src/a.py#L8-L12"),
    ),
    "permalink": ("<h2>A</h2>", '<h2 id="a">A<a class="headerlink" href="#a">¶</a></h2>'),
    "nameless permalink": ("<h2>A</h2>", '<h2>A<a href="#a">🔗</a></h2>'),
    "heading as a link": ("<h2>A</h2>", '<h2><a class="toclink" href="#a">A</a></h2>'),
    "highlighting": (
        CODE,
        '<div><pre><span></span><code><span class="k">if</span> x:\n    y</code></pre></div>',
    ),
    "line numbers in a table": (
        CODE,
        f'<table><tr><td class="linenos"><pre>1\n2</pre></td><td class="code">{CODE}</td></tr></table>',
    ),
    "line numbers inline": (
        CODE,
        '<pre><span class="linenos">1 </span>if x:\n<span class="linenos">2 </span>    y</pre>',
    ),
    "a box that has line numbers": (CODE, f'<div class="highlight linenos">{CODE}</div>'),
    "lightbox": ('<img src="a.png">', '<a class="glightbox" href="a.png"><img src="a.png"></a>'),
    "lazy loading": ('<img src="a.png">', '<img src="data:," data-src="a.png" loading="lazy">'),
    "typography": (
        '<p>"It\'s" A & B -- so... c</p>',
        '<p><span class="dquo">“</span>It&rsquo;s” A <span class="amp">&amp;</span> B—so…&nbsp;c</p>',
    ),
    "minifying": ("<ul>\n <li>a</li>\n <li>b</li>\n</ul>", "<ul><li>a<li>b</ul>"),
    "docstring markup": (
        "<h2>f(x)</h2>",
        '<h2 class="doc"><code><span class="n">f</span>(x)</code></h2>',
    ),
    "object address": (
        "<code>&lt;F at 0x7f01a2b3c4&gt;</code>",
        "<code>&lt;F at 0x7f99ffeedd&gt;</code>",
    ),
    "an address in R": (
        "<pre>&lt;environment: 0x5590ff747460></pre>",
        "<pre>&lt;environment: 0x55d1c2a9e0b8></pre>",
    ),
    "R's temporary file": (
        "<pre>/tmp/RtmpcHnEKr/file1a993e7c</pre>",
        "<pre>/tmp/RtmpdjWZqe/file191d6078</pre>",
    ),
    "a notebook's cell": (
        "<pre>/tmp/ipykernel_5204/91.py:3</pre>",
        "<pre>/tmp/ipykernel_77/4410.py:3</pre>",
    ),
    "a temporary folder": ("<pre>/tmp/tmpk3x_9a1b/out</pre>", "<pre>/tmp/tmp0qzr77fe/out</pre>"),
    "a temporary folder without its root": (
        "<pre>[tmp/tmpk3x_9a1b]</pre>",
        "<pre>[tmp/tmp0qzr77fe]</pre>",
    ),
    "R's named temporary file": (
        "<pre>/tmp/RtmpcHnEKr/plot1c7343a13fff.png</pre>",
        "<pre>/tmp/RtmpdjWZqe/plot1fd57590e45f.png</pre>",
    ),
    "a line wrapped in Japanese": ("<p>灯台は白い。</p>", "<p>灯台は\n白い。</p>"),
    "a button that copies code": (CODE, f"<div><button>Kopieren</button>{CODE}</div>"),
    "a loose list of code": ("<ul><li><code>x</code></ul>", "<ul><li><p><code>x</code></p></ul>"),
    "a Java object": ("<pre>demo.Job@3964af8c</pre>", "<pre>demo.Job@ddc287c</pre>"),
    "a time in R's output": (
        '<pre>#> "2026-05-01 10:00:01"</pre>',
        '<pre>#> "2026-05-02 11:30:41"</pre>',
    ),
    "a time to the microsecond": (
        "<pre>2026-05-01T10:00:01.123456</pre>",
        "<pre>2026-05-02T11:30:41.654321</pre>",
    ),
    "the memory use of an example": (
        "",
        '<p class="sphx-glr-timing">8 s</p><p><strong>Estimated memory usage:</strong> 9 MB</p>',
    ),
    "authors from git": ("", '<div class="md-source-date">Authors: Ann, Bo</div>'),
    "the running time of an example": ("", '<p class="sphx-glr-timing">0 min 8.5 s</p>'),
    "nested pre": ("<pre><pre>f()</pre></pre>", "<pre>f()</pre>"),
    "emoji library": (
        '<img class="twemoji" alt="🙂" src="/14/a.svg">',
        '<img class="twemoji" alt="🙂" src="/15/a.svg">',
    ),
    "link spelling": ('<a href="../q/">q</a>', f'<a href="{SITE}q/" target="_blank">q</a>'),
    "an empty hidden box": ("", '<div data-md-component="outdated" hidden> </div>'),
    "Material's button to the top": ("", '<button class="md-top md-icon">Back to top</button>'),
    "ciphertext": ("", f'<div style="display:none">{"Zm9v" * 20};x=</div>'),
    "git date": ("", '<span class="git-revision-date-localized-plugin">May 1</span>'),
    "related posts": ("", '<div class="related-posts"><h3>More</h3><a href="/x">X</a></div>'),
    "scripts and icons": (
        "",
        "<script>1</script><style>a{}</style><svg><title>i</title></svg><!-- t -->",
    ),
}
ROW = "<table><tr><td>{}</td><td>{}</td></tr></table>"
EDITS = {
    "the file of a link to the source": (
        SOURCE.format("v1/a.py#L1"),
        SOURCE.format("v1/b.py#L1"),
        "links",
    ),
    "the lines of a link in a sentence": (
        BLOB.format("v1/a.py#L1", "source"),
        BLOB.format("v1/a.py#L2", "source"),
        "links",
    ),
    "the cell of a word": (ROW.format("yes", ""), ROW.format("", "yes"), "text"),
    "the icon in a cell": (
        ROW.format("a", '<i class="fa fa-check"></i>'),
        ROW.format("a", '<i class="fa fa-times"></i>'),
        "text",
    ),
    "a label in a drawing": ("<svg><text>5 V</text></svg>", "<svg><text>3 V</text></svg>", "text"),
    "a notice that was hidden": ("<div hidden>Closed</div>", "<div>Closed</div>", "text"),
    "a notice that a style hid": ('<p style="display: none">Shut</p>', "<p>Shut</p>", "text"),
    "a power": ("<p>10<sup>2</sup></p>", "<p>102</p>", "text"),
    "a formula": ("<msup><mi>x</mi><mn>2</mn></msup>", "<msub><mi>x</mi><mn>2</mn></msub>", "text"),
    "a gauge": ('<meter value="1"></meter>', '<meter value="2"></meter>', "text"),
    "a list's first number": ("<ol><li>Go</ol>", '<ol start="4"><li>Go</ol>', "text"),
    "a cell's width": (
        ROW.format("a", "b"),
        ROW.format("a", "b").replace("<td>a", "<td colspan=2>a"),
        "text",
    ),
    "a named icon": ('<svg><use href="#yes"/></svg>', '<svg><use href="#no"/></svg>', "text"),
    "a background": (
        '<div style="background: url(a.jpg)"></div>',
        '<div style="background: url(b.jpg)"></div>',
        "media",
    ),
    "a short button": ("<button>Buy</button>", "<button>Sold</button>", "text"),
    "a name for line numbers, away from code": (
        '<p class="ln">1</p>',
        '<p class="ln">2</p>',
        "text",
    ),
    "the commit of an author's link": (
        BLOB.format("v1/a.py", "the parser"),
        BLOB.format("v2/a.py", "the parser"),
        "links",
    ),
    "a space": ("<p>alot</p>", "<p>a lot</p>", "text"),
    "letter case": ("<p>python</p>", "<p>Python</p>", "text"),
    "a dash in code": ("<code>-f</code>", "<code>--f</code>", "text"),
    "a quote in code": ("<pre>'a'</pre>", '<pre>"a"</pre>', "text"),
    "a hexadecimal constant": (
        "<pre>MASK = 0x5590ff747460</pre>",
        "<pre>MASK = 0x5590ff747461</pre>",
        "text",
    ),
    "a time in an example": (
        "<pre>at: 2026-05-01T10:00:00.000Z</pre>",
        "<pre>at: 2026-05-02T10:00:00.000Z</pre>",
        "text",
    ),
    "an article's own tags": (
        '<article><div class="tag-cloud">a</div></article>',
        '<article><div class="tag-cloud">a b</div></article>',
        "text",
    ),
    "a round time to the microsecond": (
        "<pre>2026-05-01T00:00:00.000000Z</pre>",
        "<pre>2027-05-01T00:00:00.000000Z</pre>",
        "text",
    ),
    "a time in a comment": (
        "<pre>## Runs at 2026-05-01 00:00:00</pre>",
        "<pre>## Runs at 2026-05-01 04:00:00</pre>",
        "text",
    ),
    "an address in flash memory": (
        "<p>Write it at 0x08000000.</p>",
        "<p>Write it at 0x08004000.</p>",
        "text",
    ),
    "the place of a block of code": (
        "<pre>a</pre><pre>b</pre><p>Or:</p><pre>c</pre>",
        "<pre>a</pre><p>Or:</p><pre>b</pre><pre>c</pre>",
        "text",
    ),
    "a list of words named like a cloud": (
        '<ul class="tag-cloud"><li>C</li></ul>',
        '<ul class="tag-cloud"><li>Go</li></ul>',
        "text",
    ),
    "a pinned commit": ("<pre>uses: a/b@3964af8c</pre>", "<pre>uses: a/b@ddc287c1</pre>", "text"),
    "a file in R's temporary folder": (
        "<pre>/tmp/RtmpcHnEKr/a.csv</pre>",
        "<pre>/tmp/RtmpcHnEKr/b.csv</pre>",
        "text",
    ),
    "a caption that is no link": (
        '<div><b>Up</b><span class="k">Next</span>Rome</div>',
        '<div><b>Up</b><span class="k">Next</span>Oslo</div>',
        "text",
    ),
    "a path in /tmp": ("<pre>/tmp/build-one</pre>", "<pre>/tmp/build-two</pre>", "text"),
    "a cooking time": (
        '<div class="time"><b>24 min</b></div>',
        '<div class="time"><b>25 min</b></div>',
        "text",
    ),
    "an indent": (CODE, CODE.replace("    ", "  "), "text"),
    "mathematics": (
        '<script type="math/tex">x^2</script>',
        '<script type="math/tex">x^3</script>',
        "text",
    ),
    "a ticked box": ('<input type="checkbox">', '<input type="checkbox" checked>', "text"),
    "after a stray end tag": ("</body></html><p>a</p>", "</body></html><p>b</p>", "text"),
    "a box named like boilerplate": (
        '<div class="menu">Soup</div>',
        '<div class="menu">Stew</div>',
        "text",
    ),
    "a section on related work": (
        '<section id="related-posts">a</section>',
        '<section id="related-posts">b</section>',
        "text",
    ),
    "a year in prose": (
        "<p>It was built of oak in 2019.</p>",
        "<p>It was built of oak in 2021.</p>",
        "text",
    ),
    "a linked menu": (
        '<ul class="menu"><li><a href="/p">Pizza margherita</a> 9</li></ul>',
        '<ul class="menu"><li><a href="/p">Pizza margherita</a> 11</li></ul>',
        "text",
    ),
    "nearest neighbours": (
        '<div class="nearest-neighbors">a</div>',
        '<div class="nearest-neighbors">b</div>',
        "text",
    ),
    "an article's last words": (
        "<article><footer>a</footer></article>",
        "<article><footer>b</footer></article>",
        "text",
    ),
    "a question that unfolds": (
        "<button>How do I install it?</button>",
        "<button>How do I uninstall it?</button>",
        "text",
    ),
    "a price on a button": ("<button>Buy for $10</button>", "<button>Buy for $12</button>", "text"),
    "a dialog": ("<dialog>Rome</dialog>", "<dialog>Oslo</dialog>", "text"),
    "the year of a house": ("<p>Built 2003.</p>", "<p>Built 2013.</p>", "text"),
    "a download aside": (
        '<aside><a href="1.zip">Get</a></aside>',
        '<aside><a href="2.zip">Get</a></aside>',
        "links",
    ),
    "a card's footer": (
        '<div class="card-footer"><a href="/b">$10</a></div>',
        '<div class="card-footer"><a href="/b">$12</a></div>',
        "text",
    ),
    "what is struck out": ("<p><del>30</del> 40</p>", "<p>30 <del>40</del></p>", "text"),
    "a footnote": (
        '<aside class="footnote">a</aside>',
        '<aside class="footnote">b</aside>',
        "text",
    ),
    "a linked section": ('<a href="/q#a">q</a>', '<a href="/q#b">q</a>', "links"),
    "an unparsable link": ('<a href="http://[a">q</a>', '<a href="http://[b">q</a>', "links"),
    "a link 400 levels deep": (
        "<div>" * 400 + '<a href="/a"><b><i>q',
        "<div>" * 400 + '<a href="/b"><b><i>q',
        "links",
    ),
    "text 400 levels deep": ("<div>" * 400 + "a<p><b>q", "<div>" * 400 + "b<p><b>q", "text"),
    "the source of a mind map": (
        '<script type="text/template"># Rome</script>',
        '<script type="text/template"># Oslo</script>',
        "text",
    ),
    "a mind map's nesting": (
        '<script type="text/template">- a\n- b</script>',
        '<script type="text/template">- a\n  - b</script>',
        "text",
    ),
    "a note after an example's time": (
        '<p class="sphx-glr-timing">8 s</p><p><strong>Note:</strong> 1 GPU</p>',
        '<p class="sphx-glr-timing">8 s</p><p><strong>Note:</strong> 2 GPUs</p>',
        "text",
    ),
    "an embed": ('<iframe src="/a"></iframe>', '<iframe src="/b"></iframe>', "media"),
}
NOISE_IN_A_THEME = {
    "banner": '<div>Version N is out. <a href="/n/">Read</a></div><header>Site</header><main>BODY</main>',
    "menu inside main": '<main><nav class="md-nav"><a href="/N">N</a></nav><article>BODY</article></main>',
    "git date inside article": '<article>BODY<aside class="md-source-file">N days ago</aside></article>',
    "edit button": '<article><a class="md-content__button" href="/edit/N">Edit</a>BODY</article>',
    "build time": "<main>BODY</main><!-- Build Date: N -->",
    "neighbours": '<article>BODY<div class="neighbors"><a href="/N">N</a></div></article>',
    "sidebar": '<div id="c">BODY</div><div id="sidebar">Recent: <a href="/N">The post N</a> <a href="/a">A</a></div>',
    "a menu from before HTML5": '<div>BODY</div><div id="nav">Chapter N <a href="/"></a></div>',
    "a link marked as next": 'BODY<a rel="next" href="/N/">Post N</a>',
    "a pager of articles": '<article>BODY<article class="post-prev"><a href="/N/">N</a></article></article>',
    "a pager named in one word": 'BODY<div class="post-prevnext"><a href="/N/">N <span>上一篇</span></a></div>',
    "a pager with captions": 'BODY<div class="pager">Nächster Text: <a href="/N/">N</a></div>',
    "a button to the next post": 'BODY<a class="btn next" href="/N/">次へ</a>',
    "cards of related posts": 'BODY<div class="related-posts"><div><a href="/N">A</a> All about N</div><div><a href="/b">B</a> and more</div></div>',
    "a link that skips the menu": '<a href="#c">Zum Inhalt N</a><div id="c">BODY</div>',
    "a program": 'BODY<script type="text/javascript">go(N)</script><style type="text/css">.N {}</style>',
    "a program that waits for consent": 'BODY<script type="text/plain">go(N)</script>',
    "a library's settings": 'BODY<script type="text/x-mathjax-config">set(N)</script>',
    "dialog": "<dialog>Search N pages</dialog>BODY",
}


def in_main(markup):
    return examine(f"<html><body><main>{markup}</main></body></html>")


@pytest.mark.parametrize("read", [examine_body, in_main])
@pytest.mark.parametrize("name", NOISE_IN_A_BODY)
def test_noise_in_a_body(read, name):
    old, new = (read(f"<p>Text.</p>{markup}") for markup in NOISE_IN_A_BODY[name])
    assert differing_parts(old.fingerprint, new.fingerprint) == ()


@pytest.mark.parametrize("read", [examine_body, in_main])
@pytest.mark.parametrize("name", EDITS)
def test_edits(read, name):
    *versions, part = EDITS[name]
    old, new = (read(f"<p>Text.</p>{markup}").fingerprint for markup in versions)
    assert differing_parts(old, new) == (part,)


@pytest.mark.parametrize(
    "body", ['<a href="#top"><p>On {}.', '<a href="#t"><h1>{}</h1></a>', 'On <a href="#h">{}</a>.']
)
def test_a_first_link_within_the_page_may_be_content(body):
    old, new = (examine(f"<body>{body.format(day)}") for day in ("Monday", "Friday"))
    assert old.refusal is None
    assert differing_parts(old.fingerprint, new.fingerprint)


@pytest.mark.parametrize("name", NOISE_IN_A_THEME)
def test_noise_in_a_theme(name):
    def read(number, text):
        page = NOISE_IN_A_THEME[name].replace("BODY", f"<h1>T</h1><p>{text}</p>")
        return examine(page.replace("N", number)).fingerprint

    assert differing_parts(read("1", "old"), read("2", "old")) == ()
    assert differing_parts(read("2", "old"), read("2", "new")) == ("text",)


@pytest.mark.parametrize(
    "page",
    [
        "<p>Text.</p><aside>Use N volts.</aside>",
        '<header class="hero"><h2>Now N</h2></header><p>Text.</p>',
        '<div class="hero"><p>N days left</p></div><main><p>Text.</p></main>',
        '<p>Text.</p><p><a href="/N/">next →</a></p>',
        '<p>Text.</p><ul><li><a class="reference" href="/N/">next</a></li></ul>',
        '<p>Then read <a rel="next" href="/N/">this</a>.</p>',
        '<p>Fixed on May 1, 2026: <a href="https://git.example/commit/abcdefN">here</a></p>',
        '<p>Text.</p><time class="updated">May N</time>',
        '<p>Text.</p><p class="last-updated">Prices as of N May 2026</p>',
        '<h1>Tags</h1><div class="tag-cloud"><a href="/a/">a</a><a href="/N/">N</a></div>',
        '<article><p>Text.</p><footer>Corrected: N km. <a href="/c/">Corrections</a></footer></article>',
        '<div class="notice">N places left</div><main><p>Text.</p></main>',
        "<main><p>Text.</p></main><aside><h2>Price</h2><ul><li>N EUR</li></ul></aside>",
        "<main><p>Text.</p></main><aside><dl><dt>Price</dt><dd>N EUR</dd></dl></aside>",
        "<main><p>Text.</p></main><table><tr><td>Price</td><td>N EUR</td></tr></table>",
        '<main><p>Text.</p></main><div><p>Price: N EUR. <a href="/buy/">Buy</a></p></div>',
        '<p>Text.</p><time class="published updated">May N</time><time>June 1</time>',
        '<p>Text.</p><time>May 1</time><div>Version N, <time class="updated">June 1</time></div>',
        '<h1>T</h1><div><h2>Related posts</h2><ul><li><a href="/N">One</a></li></ul></div>',
        '<h1>T</h1><section id="r"><h2>Related posts</h2><div class="cards"><a href="/">N</a></div></section>',
        '<div><h2>Related posts</h2><div class="entry">On <a href="/">this</a>, N.</div></div>',
        '<h1>T</h1><div><h2>Related articles</h2><ul class="papers"><li>N</li></ul></div>',
        '<p>Text.</p><p><a class="button" href="/N/">next steps →</a></p>',
        '<p>Text.</p><p>Go on: <a class="button" href="/N/">next →</a></p>',
        '<h1>T</h1><div class="categories"><img src="N.jpg"></div>',
        '<div class="widget"><h3>Categories</h3><ul><li><a href="/a/">A N</a><li><a href="/b/">B</a></ul></div>',
        '<aside><a href="/a/">A</a><a href="/N/">B</a></aside>',
        '<h1>T</h1><a class="tags" href="/N">Tags</a>',
        '<p>Text.</p><aside class="footnote"><a href="#a">1</a><a href="/N">See</a></aside>',
        '<p>Text.</p><aside class="topic"><a href="/a">A</a><a href="/N">B</a></aside>',
        '<p>Text.</p><div class="admonition-related admonition"><a href="/N">See</a></div>',
        '<article><p>Text.</p><footer><a href="/tags/N/">Tag</a></footer></article>',
        '<div><h2><a href="/a">Soup</a></h2><p>Ready in N min, or less.</p></div>',
        '<section><h2>Plan<a href="#plan">¶</a></h2><ul><li>Break · N min</li></ul></section>',
        "<main><p>Text.</p></main><article>N more</article>",
        "<div><h2>Fast</h2><p>N times.</p></div><main><p>Text.</p></main>",
    ],
)
def test_content_that_stands_where_boilerplate_might(page):
    assert (
        examine(page.replace("N", "5")).fingerprint != examine(page.replace("N", "7")).fingerprint
    )


@pytest.mark.parametrize("read", [examine_body, in_main])
def test_markup_in_the_first_heading_is_no_change(read):
    old, new = (read(f"<h1>{title}</h1><p>Text.</p>") for title in ("x", "<code>x</code>"))
    assert old.fingerprint == new.fingerprint


def test_what_a_theme_does_to_a_title_and_an_excerpt_is_no_change():
    page = '<title>{}</title><meta name="description" content="{}"><p>Some words here.</p>'.format
    plain = examine(page("Use SSH", "")).fingerprint
    assert examine(page('Use <span class="caps">SSH</span>', "Some words…")).fingerprint == plain
    assert differing_parts(plain, examine(page("Use SSH", "Other")).fingerprint) == ("title",)


@pytest.mark.parametrize("before", ["", "<h1>Zoo</h1>"])
def test_a_heading_counts_although_it_repeats_the_title(before):
    page = "<title>Otters | Zoo</title>{}<p>They swim.</p>".format
    old, new = (examine(page(heading)).fingerprint for heading in (before, "<h1>Otters</h1>"))
    assert differing_parts(old, new) == ("title",)


def test_what_a_description_adds_to_the_first_paragraph_counts():
    first = (
        "Give every job a name, so that its log is easy to find, and then keep the logs of a month."
    )
    page = f'<meta name="description" content="{first} {{}}"><p>{first}</p>'.format
    old, new = (examine(page(more)) for more in ("Free for all.", "Now with TOML."))
    assert differing_parts(old.fingerprint, new.fingerprint) == ("title",)


def test_the_categories_under_a_listings_title_count():
    entries = (Entry(f"{SITE}a/", "A"),)
    page = BuiltPage("index.html", SITE, Kind.LISTING, own_template=True, entries=entries)

    def read(category):
        markup = f'<h1>Blog</h1><div class="categories">{category}</div><a href="a/">A</a>'
        examiner = Examiner(SITE, Method("body"))
        return examiner.examine(page, markup.encode(), "").fingerprint

    assert differing_parts(read("News"), read("Notes")) == ("text",)


CLEAN = '<html><head><title>Café</title></head>\n<body><p>Café <a href="x">x</a></p>\n<pre>a\nb</pre></body></html>'
SAVED_AS = {
    "BOM": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "Windows-1252": CLEAN.encode("cp1252"),
    "declared as UTF-7": CLEAN.replace(
        "<head>", "<head><meta charset=utf-7><!--+2AA- -->"
    ).encode(),
    "declared": CLEAN.replace("<head>", "<head><meta charset=macintosh>").encode("mac-roman"),
    "UTF-16": CLEAN.encode("utf-16"),
    "decomposed": CLEAN.replace("é", "e\u0301").encode(),
    "upper case": CLEAN.replace("<p", "<P")
    .replace("<a href", "<A HREF")
    .replace("<Pre", "<PRE")
    .encode(),
    "unquoted": CLEAN.replace('"', "").encode(),
    "no head": CLEAN.replace("<head>", "").replace("</head>", "").replace("<body>", "").encode(),
    "XML declaration": b'<?xml version="1.0" encoding="utf-8"?>' + CLEAN.encode(),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_file_as_people_save_it(name):
    assert examine(SAVED_AS[name])[1:] == examine(CLEAN)[1:]


@pytest.mark.parametrize(
    "data", [b"\x00\xff\xfe<", b"<<<>>>&#xD800;&#0;", b"<p>\x01\x0b", b"<!--", b"<frameset>"]
)
def test_a_malformed_page_is_still_listed(data):
    facts = examine(b"<p>Text.</p>" + data)
    assert facts.fingerprint
    assert facts.refusal is None


@pytest.mark.parametrize(
    ("head", "is_refused"),
    [
        ("<META NAME=ROBOTS CONTENT='NOINDEX, follow'>", True),
        ('<meta name="robots" content="none">', True),
        ('<meta name="robots" content="max-image-preview: none, noimageindex">', False),
        ('<!-- <meta name="robots" content="noindex"> -->', False),
        ('<meta http-equiv="Refresh" content="0;URL=/x">', True),
        ('<meta http-equiv="refresh" content="300">', False),
    ],
)
def test_what_a_head_refuses(head, is_refused):
    assert bool(examine(f"<head>{head}</head><p>Text").refusal) == is_refused


@pytest.mark.parametrize("tag", ["meta", "META", "Meta"])
def test_a_refusal_far_below_the_head_counts(tag):
    assert examine_body("<p>Text</p>" * 500 + f"<{tag} name=robots content=noindex>").refusal


def test_a_page_has_the_same_digests_at_another_address():
    def read(site):
        markup = f'<p><a href="{site}a/">A</a><a href="/b">B</a><img src="c.png"></p><div>D</div>'
        page = BuiltPage("p.html", f"{site}p.html")
        return Examiner(site, Method("html")).examine(page, markup.encode(), "")

    assert read("https://old.example/1.0/") == read("https://new.example/docs/2.0/")


def test_a_template_that_was_copied_is_not_a_page():
    assert "template" in examine("<!-- Macros -->\n{% macro m() %}").refusal
    assert "template" in examine('<li><a href="{{ url }}">A</a>{% if more %}').refusal
    assert examine("<title>Jinja</title><p>Write {% if more %} there.</p>").refusal is None


def test_a_rendered_body_is_read_apart_from_the_menus_around_it():
    body = "<h1>T</h1><p>Text.</p>"
    page, examiner = BuiltPage("a.html", SITE, body=body), Examiner(SITE, Method("body"))

    def markup(entries, end=""):
        return f"<head></head><nav>{'<a href=x>Entry</a>' * entries}</nav>{body}{end}".encode()

    assert examiner.worth_parsing(page, markup(2000)) == examiner.worth_parsing(page, markup(2001))
    assert examiner.examine(page, markup(2000, "<meta name=robots content=noindex>"), "").refusal
