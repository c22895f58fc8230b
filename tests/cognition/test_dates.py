from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cingulum import InvalidInput
from cingulum.cognition.dates import asked_about, parse_moment

FRIDAY = date(2025, 3, 21)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("yesterday", "2025-03-20", "2025-03-20"),
        ("the day before yesterday", "2025-03-19", "2025-03-19"),
        ("last Tuesday", "2025-03-18", "2025-03-18"),
        ("last Friday", "2025-03-14", "2025-03-14"),
        ("on Monday", "2025-03-17", "2025-03-17"),
        ("next Monday", "2025-03-24", "2025-03-24"),
        ("last week", "2025-03-10", "2025-03-16"),
        ("last weekend", "2025-03-15", "2025-03-16"),
        ("last month", "2025-02-01", "2025-02-28"),
        ("in the past two weeks", "2025-03-07", "2025-03-21"),
        ("3 days ago", "2025-03-18", "2025-03-18"),
        ("two weeks ago", "2025-03-04", "2025-03-10"),
        ("in March", "2025-03-01", "2025-03-31"),
        ("last March", "2024-03-01", "2024-03-31"),
        ("in December", "2024-12-01", "2024-12-31"),
        ("the last week of May 2023", "2023-05-25", "2023-05-31"),
        ("last summer", "2024-06-01", "2024-08-31"),
        ("on 7th of May, 2023", "2023-05-07", "2023-05-07"),
        ("Feb 29, 2024", "2024-02-29", "2024-02-29"),
        ("2024-11-05", "2024-11-05", "2024-11-05"),
        ("in 2022", "2022-01-01", "2022-12-31"),
        ("since January", "2025-01-01", "2025-03-21"),
        ("the week before 10 March", "2025-03-03", "2025-03-09"),
        ("between 3 and 5 March", "2025-03-03", "2025-03-05"),
        ("between January and February", "2025-01-01", "2025-02-28"),
    ],
)
def test_a_date_is_an_interval(text, first, last):
    found = asked_about(f"What happened {text}?", FRIDAY)
    assert {(str(each.first), str(each.last)) for each in found} == {(first, last)}


@pytest.mark.parametrize(
    "text",
    [
        "we use port 8080",
        "this may fail",
        "5 may be enough",
        "it ran in 2048 ms",
        "a talk from April's team",
        "31 February",
        "sat on the mat",
    ],
)
def test_what_is_not_a_date_is_left_alone(text):
    assert asked_about(text, FRIDAY) == []


WORDS = "last next in since before the week of 999 years ago May 31 2024 between and summer Friday past".split()  # noqa: SIM905


@settings(derandomize=True, database=None, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join), st.dates())
def test_any_words_on_any_day_give_ordered_intervals(text, today):
    assert all(each.first <= each.last for each in asked_about(text, today))


def test_an_option_takes_iso_or_words_and_never_guesses():
    now = datetime(2025, 3, 21, 12)
    assert parse_moment("2025-01-02T03:04", now, "since") == datetime(2025, 1, 2, 3, 4)
    assert parse_moment("last week", now, "since") == datetime(2025, 3, 10)
    assert parse_moment("February", now, "until", end=True).isoformat().startswith("2025-02-28T23:59:59")
    for unclear in ("01/02/2025", "soon", "yesterday or so"):
        with pytest.raises(InvalidInput, match="since"):
            parse_moment(unclear, now, "since")


@pytest.mark.parametrize("text", ["th\u0131s week", "TH\u0130S WEEK", "s\u0131x days ago", "the n\u0131ght before"])
def test_a_turkish_i_hides_no_other_date(text):
    assert len(asked_about(f"{text} 3 May 2024", FRIDAY)) == 1
