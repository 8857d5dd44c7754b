"""Which of the available dates becomes a page's first lastmod."""

from pathlib import Path

import pytest

from sitebeacon.catalogue.model import Listed
from sitebeacon.content.facts import Facts
from sitebeacon.history import dates
from sitebeacon.manifest.model import Record
from sitebeacon.pages.declared import Declared
from sitebeacon.pages.model import BuiltPage, Entry
from tests.support.projects import DAY, TODAY
from tests.support.reading import SITE

SOURCES = ("declared", "stated", "replaced", "adopted", "commits")


def choose(paths, *, dated=(), entries=(), new=(), **sources):
    """Every date, given and returned, is a number of days ago."""

    def times(name):
        return {path: TODAY - round(days * DAY) for path, days in sources.get(name, {}).items()}

    listed = {
        path: Listed(
            BuiltPage(
                path,
                SITE + path,
                entries=tuple(Entry(SITE + entry, "") for entry in dict(entries).get(path, ())),
                declared=Declared(modified=times("declared").get(path)),
                source=Path(path),
            ),
            Facts("", modified=times("stated").get(path)),
        )
        for path in paths
    }
    lastmods = {path: TODAY - days * DAY for path, days in dict(dated).items()}
    records = {path: Record("", "", lastmods.get(path), None) for path in paths}
    evidence = dates.Evidence(
        lambda: times("replaced"),
        lambda: times("adopted"),
        lambda asked: {Path(p): time for p, time in times("commits").items() if Path(p) in asked},
        lambda asked: set(asked) & set(new),
    )
    chosen = dates.choose(listed, records, evidence, TODAY)
    return {path: (TODAY - time) / DAY for path, time in chosen.items()}


@pytest.mark.parametrize("first", range(len(SOURCES)), ids=SOURCES)
def test_the_first_source_that_has_a_date_gives_it(first):
    sources = {name: {"a": 10 * n + 10} for n, name in enumerate(SOURCES) if n >= first}
    assert choose("ab", new="a", **sources) == {"a": 10 * first + 10}


def test_only_a_new_page_gets_the_time_of_the_build():
    assert choose("ab", new="a") == {"a": 0}


def test_a_page_that_has_a_date_keeps_it():
    assert choose("a", dated={"a": 50}, **{name: {"a": 5} for name in SOURCES}) == {}


def test_a_future_date_and_a_placeholder_are_passed_over():
    assert choose("a", stated={"a": -3}, replaced={"a": TODAY / DAY}, commits={"a": 9}) == {"a": 9}


@pytest.mark.parametrize("source", SOURCES[1:])
def test_a_build_stamp_is_ignored_and_the_true_dates_beside_it_are_kept(source):
    stamps = {path: 0.5 + n / 1000 for n, path in enumerate("abcd")}
    assert choose("abcde", **{source: stamps | {"e": 90}}) == {"e": 90}


@pytest.mark.parametrize("source", ["stated", "replaced", "commits"])
def test_a_shared_date_is_true_if_it_is_old_or_only_some_pages_have_it(source):
    for given in ({"a": 90, "b": 90, "c": 90}, {"a": 1, "b": 1, "c": 90}):
        assert choose("abc", **{source: given}) == given


def test_a_site_of_one_page_has_stamps_too():
    assert choose("a", replaced={"a": 0.5}) == {}


def test_the_live_sitemaps_stamp_may_be_old():
    assert choose("abc", adopted=dict.fromkeys("abc", 90), commits={"a": 400}) == {"a": 400}


def test_a_stamp_on_the_pages_that_declare_no_date_is_ignored():
    declared = {"a": 10, "b": 20, "c": 30}
    assert choose("abcde", declared=declared, adopted=declared | {"d": 5, "e": 5}) == declared


def test_a_listing_has_the_date_of_its_newest_entry():
    entries = {"a": "bc", "b": "xy", "c": "yz", "d": "z", "e": "n", "f": "z"}
    chosen = choose(
        "abcdefnxyz", entries=entries, dated={"x": 9, "y": 30}, commits={"b": 400}, new="cfn"
    )
    assert chosen == {"a": 9, "b": 9, "c": 30, "e": 0, "f": 0, "n": 0}


def test_nothing_costly_is_asked_when_every_page_has_a_date():
    listed = {"a": Listed(BuiltPage("a", SITE + "a"), Facts("", modified=TODAY - 9 * DAY))}
    evidence = dates.Evidence(*[lambda *asked: pytest.fail("it was asked")] * 4)
    records = {"a": Record("", "", None, None)}
    assert dates.choose(listed, records, evidence, TODAY) == {"a": TODAY - 9 * DAY}
