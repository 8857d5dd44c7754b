"""An author's edit is sent under every adapter, and a source that is only tidied is not."""

import importlib.util
import random

import pytest

from tests.support.adapters import ADAPTERS, PLUGINS, MkDocsSite

NAMES = ("anchors", "buoys", "charts", "depths", "eddies", "fog", "gulls", "hulls")


class ZensicalSite(MkDocsSite):
    """The command, beside a docs folder."""

    name = "zensical"

    def build(self, **options):
        config = f"site_name: Docs\nsite_url: {self.url}\ncopyright: {self.footer}\n"
        self.write("mkdocs.yml", f"{config}theme: {{custom_dir: theme}}\n")
        (self.root / "theme").mkdir(exist_ok=True)
        self.run("zensical", "build", "--clean")
        self.last = self.cli("build", **options)
        return self.last


ZENSICAL = [ZensicalSite] if importlib.util.find_spec("zensical") else []


@pytest.fixture(params=[*PLUGINS, *ZENSICAL], ids=lambda kind: kind.name)
def with_sources(request, make):
    return make(request.param)


@pytest.fixture(params=[*ADAPTERS, *ZENSICAL], ids=lambda kind: kind.name)
def any_site(request, make):
    return make(request.param)


def put_html(site, name, markup):
    if site.name == "sphinx":
        markup = f".. raw:: html\n\n   {markup}"
    site.put(name, body=f"All about {name}.\n\n{markup}\n\nThe end.")


def rebuild(site, *, keeps_state):
    if not keeps_state:
        site.forget()
    site.build()
    site.deploy()
    return site.sent()


ROW = "<table><tr><td>Linux</td><td>{}</td><td>{}</td></tr></table>"
SEEN_IN_ANY_PAGE = [
    (ROW.format("yes", ""), ROW.format("", "yes")),
    ("<div>Preis: 199 kr</div>", "<div>Preis: 249 kr</div>"),
    ('<div class="stock">在庫あり</div>', '<div class="stock">売り切れ</div>'),
    ('<div><a href="https://a.example/1">x</a></div>', '<div><a href="https://a.example/2">x</a></div>'),
    ('<div><img src="/a.png" alt="a"></div>', '<div><img src="/b.png" alt="a"></div>'),
    ("<pre>run -f</pre>", "<pre>run --f</pre>"),
    ("<div><button>Buy</button></div>", "<div><button>Rent</button></div>"),
    ('<div class="last-updated">Closed</div>', '<div class="last-updated">Open</div>'),
    ("<div>حتى 12 مارس 2027</div>", "<div>حتى 19 مارس 2027</div>"),
]  # fmt: skip
SOURCE = '<div><a href="https://git.example/r/blob/main/a.py#L{}">source</a></div>'
SEEN_ONLY_BY_THE_SOURCE = [
    ('<div><svg><path d="M1 1"/></svg></div>', '<div><svg><path d="M2 2"/></svg></div>'),
    (SOURCE.format(1), SOURCE.format(7)),
    ('<div><a href="/x" title="Old">x</a></div>', '<div><a href="/x" title="New">x</a></div>'),
    ("<div>Not <b>this</b> one</div>", "<div><b>Not</b> this one</div>"),
    ("<div>10<sup>2</sup></div>", "<div>102</div>"),
    ('<div class="admonition note">Hot</div>', '<div class="admonition danger">Hot</div>'),
    ('<nav><a href="/a">Up</a></nav>', '<nav><a href="/b">Up</a></nav>'),
    ('<ol start="1"><li>Go</li></ol>', '<ol start="4"><li>Go</li></ol>'),
    ("<div>A -- B</div>", "<div>A - B</div>"),
]


def test_any_edit_that_a_reader_sees_is_sent_whether_or_not_the_state_is_kept(any_site):
    site, draw = any_site, random.Random(20)
    edits = SEEN_IN_ANY_PAGE + ([] if site.name == "command" else SEEN_ONLY_BY_THE_SOURCE)
    sides = {f"page-{chr(97 + number)}": draw.randrange(2) for number in range(len(edits))}

    def write():
        for (name, side), versions in zip(sides.items(), edits, strict=True):
            put_html(site, name, versions[side])

    write()
    site.establish()
    for keeps_state in (True, False):
        names = draw.sample(list(sides), len(sides))
        for edited in (names[::2], names[1::2]):
            sides |= {name: 1 - sides[name] for name in edited}
            site.footer += " and Sons"
            write()
            assert rebuild(site, keeps_state=keeps_state) == site.paths(*edited)


def test_a_source_that_is_only_tidied_is_not_sent(with_sources):
    site = with_sources
    comment, stress = (
        (".. A note", "*so*") if site.name == "sphinx" else ("<!-- A note -->", "_so_")
    )
    for name in NAMES[:4]:
        site.put(name, body="It is *so* far\nfrom here.")
    site.establish()
    site.put("anchors", body="It is *so*\nfar from here.")
    site.put("buoys", body=f"It is *so* far\nfrom here.\n\n{comment}")
    site.put("charts", body=f"It is {stress} far\nfrom here.\n\n")
    file = site.source.format("depths")
    site.write(file, site.read(file).replace("\n", "\r\n").encode())
    site.footer = "Another press"
    assert site.publish() == set()


def put_fields(site, name, **fields):
    site.put(name)
    file, mark = site.source.format(name), ":" * (site.name == "sphinx")
    lines = "".join(f"{mark}{field}: {value}\n" for field, value in fields.items())
    front = {"pelican": lines, "sphinx": f"{lines}\n"}.get(site.name, f"---\n{lines}---\n")
    site.write(file, front + site.read(file))


def print_the_venue(site):
    """The template prints it in capitals, outside the body."""
    if site.name == "pelican":
        file, base, block, value = "article.html", "!simple/article.html", "content", "article"
        configure = site.configure
        site.configure = lambda **given: configure(THEME_TEMPLATES_OVERRIDES=["theme"], **given)
    elif site.name == "sphinx":
        file, base, block, value = "page.html", "!page.html", "footer", "(meta or {})"
        configure = site.configure
        site.configure = lambda **given: configure(templates_path=["../theme"], **given)
    else:
        file, base, block, value = "main.html", "base.html", "hero", "page.meta"
        site.theme = {"name": "material", "font": False, "custom_dir": "theme"}
    guard = "page and page.meta and " if value == "page.meta" else ""
    site.write(
        f"theme/{file}",
        f'{{% extends "{base}" %}}{{% block {block} %}}{{{{ super() }}}}'
        f"{{% if {guard}{value}.venue %}}<p>{{{{ {value}.venue | upper }}}}</p>{{% endif %}}"
        "{% endblock %}",
    )


def test_front_matter_counts_if_a_template_prints_it(with_sources):
    site = with_sources
    print_the_venue(site)
    for name in NAMES[:3]:
        put_fields(site, name, venue="Leeds", reviewer="Ann")
    site.establish()
    put_fields(site, "anchors", venue="York", reviewer="Ann")
    put_fields(site, "buoys", venue="Leeds", reviewer="Bob")
    assert site.publish() == site.paths("anchors")
    assert site.reasons[site.path("anchors")].startswith("changed")

    # A new footer or menu entry changes every file.
    put_fields(site, "anchors", venue="Hull", reviewer="Ann")
    put_fields(site, "buoys", venue="Leeds", reviewer="Cyd", weight=3)
    site.put("zones").footer = "Another press"
    assert site.publish() == site.paths("anchors", "zones") | site.listings


def test_three_events_that_each_slip_a_week_are_sent(any_site):
    def write(day):
        for name, month in zip(NAMES, ("March", "April", "May"), strict=False):
            any_site.put(name, body=f"{day} {month} 2027\n\nAll about {name}.")

    write(12)
    any_site.establish()
    write(19)
    assert any_site.publish() == any_site.paths(*NAMES[:3])


@pytest.mark.parametrize(
    ("kind", "release"),
    [
        pytest.param(kind, version, id=f"{kind.name}-{version}")
        for kind in [*PLUGINS, *ZENSICAL]
        for version in ("1.0", "1.1")
        if version == "1.1" or kind.name not in ("sphinx", "zensical")  # They came with 1.1.
    ],
    indirect=["release"],
)
def test_an_upgrade_sends_the_edits_that_the_old_release_could_not_see(make, kind, release):
    site = make(kind)
    edits = dict(zip(NAMES, [SEEN_IN_ANY_PAGE[0], SEEN_ONLY_BY_THE_SOURCE[0]], strict=False))
    for name in NAMES:
        put_html(site, name, edits.get(name, SEEN_IN_ANY_PAGE[0])[0])
    with release.installed_in(site):
        site.establish()
    for name, (_, new) in edits.items():
        put_html(site, name, new)
    site.footer = "Another press"
    assert site.publish() == site.paths(*edits)
