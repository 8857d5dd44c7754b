"""The date that a page states in its own markup."""

import pytest

from sitebeacon._support import values
from tests.support.projects import document
from tests.support.reading import examine

MARCH = "2026-03-14T08:30:00+00:00"


def json_ld(text):
    return f'<script type="application/ld+json">{text}</script>'


def time(day):
    return f'<time itemprop="dateModified" datetime="{day}">then</time>'


STATED = {
    "Open Graph": f'<meta property="article:modified_time" content="{MARCH}">',
    "minified": f"<meta content={MARCH} property=article:modified_time>",
    "escaped by Hugo": '<meta itemprop="dateModified" content="2026-03-14T09:30:00&#43;01:00">',
    "microdata": time(MARCH),
    "JSON-LD": json_ld(f'{{"dateModified": "{MARCH}"}}'),
    "a graph": json_ld(f'{{"@graph": [{{"@type": "Person"}}, {{"dateModified": "{MARCH}"}}]}}'),
    "after a broken block": json_ld("{") + json_ld(f'[{{"dateModified": "{MARCH}"}}]'),
}
NOT_STATED = {
    "a code sample": f'<pre>{{"dateModified": "{MARCH}"}}</pre>',
    "prose": f'<meta name="x" content="{MARCH}"><p>Set article:modified_time.</p>',
    "a comment's": json_ld(f'{{"comment": {{"dateModified": "{MARCH}"}}}}'),
    "a listing's entries": time("2026-01-01") + time("2026-02-01"),
    "Hugo's zero time": time("0001-01-01T00:00:00Z"),
    "not a date": time("soon") + json_ld('{"dateModified": 5}'),
    "endless nesting": json_ld("[" * 100_000 + '"dateModified"'),
}


@pytest.mark.parametrize("body", [None, "<p>Text.</p>"], ids=["command", "plugin"])
@pytest.mark.parametrize("form", STATED)
def test_a_stated_date_is_found_in_the_head_or_the_body(form, body):
    filler = "<p>Text.</p>" * 300
    for page in (document("T", filler, STATED[form]), document("T", filler + STATED[form])):
        assert values.w3c(examine(page, body).modified) == MARCH


@pytest.mark.parametrize("form", NOT_STATED)
def test_other_dates_are_not_the_pages(form):
    assert examine(document("T", NOT_STATED[form])).modified is None


def test_a_new_machine_need_not_parse_a_page_again_for_its_date():
    assert examine(document("T", head=STATED["Open Graph"])).is_plain
