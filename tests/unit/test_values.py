import datetime

import pytest

from sitebeacon._support import values


@pytest.mark.parametrize(
    "typed", [245, "245", "245s", "4:05", "0:04:05", "PT4M5S", "P0DT0H4M5S", "4 min 5 sec"]
)
def test_durations(typed):
    assert values.duration(typed) == 245


@pytest.mark.parametrize("typed", ["", "PT", "-5", "4:75", "long", "nan", "9" * 400])
def test_bad_durations(typed):
    with pytest.raises(ValueError, match="expected a duration"):
        values.duration(typed)


@pytest.mark.parametrize(
    "typed",
    [
        datetime.date(2026, 3, 14),
        *(
            "2026-03-14",
            "2026/3/14",
            "14 March 2026",
            "March 14th, 2026",
            "14.03.2026",
            "3/14/2026",
        ),
        *("2026-03-14T09:00+09:00", "Sat, 14 Mar 2026 00:00:00 GMT", "2026-03-14 00:00:00Z"),
    ],
)
def test_dates(typed):
    assert values.w3c(values.moment(typed)) == "2026-03-14T00:00:00+00:00"


@pytest.mark.parametrize(
    "typed",
    [
        "01/02/2026",
        "March 2026",
        "soon",
        "12",
        "2026-13-45",
        "0001-01-01",
        "1 May 2026 10:00 XYZ",
        "9" * 50,
    ],
)
def test_bad_or_ambiguous_dates(typed):
    with pytest.raises(ValueError, match="expected a date"):
        values.moment(typed)


def test_yes_and_no():
    assert all(map(values.yes_no, [True, 1, "TRUE", " yes", "On", "y"]))
    assert not any(map(values.yes_no, [False, 0, "False", "no\n", "off"]))
    with pytest.raises(ValueError, match="true or false"):
        values.yes_no("maybe")


@pytest.mark.parametrize(
    ("typed", "code"),
    [("pt_BR", "pt-BR"), ("EN", "en"), ("zh_hant_tw", "zh-Hant-TW"), ("X-Default", "x-default")],
)
def test_language_codes(typed, code):
    assert values.language(typed) == code


@pytest.mark.parametrize("typed", ["es-419", "eng", "en-UK", "", "english"])
def test_language_codes_that_engines_ignore(typed):
    with pytest.raises(ValueError, match="two-letter"):
        values.language(typed)
