"""Faults of libraries just below their floors. `make test-oldest` runs these on the floors."""

import pytest

from sitebeacon.content import html
from sitebeacon.manifest.robots import Robots


def test_a_crawler_whose_name_is_part_of_another_does_not_share_its_rules():
    """protego before 0.7 gave Googlebot and bingbot the rules of "bot"."""
    assert not Robots("User-agent: bot\nDisallow: /\n").forbids("https://example.org/a")
    assert Robots("User-agent: *\nDisallow: /\n").forbids("https://example.org/a")


def test_a_deep_page_is_read_whole_or_refused():
    """lxml before 6.0.2 dropped the rest of such a page without a word."""

    def nested(depth):
        return b"<body>" + b"<div>" * depth + b"deep " + b"</div>" * depth + b"end"

    assert html.text_of(html.parse(nested(1000))) == "deep end"
    with pytest.raises(html.TooComplex):
        html.parse(nested(3000))
