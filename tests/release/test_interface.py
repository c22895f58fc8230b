"""A program that was written against a release works with every later one."""

import pytest
from release import surface


def test_all_that_was_released_is_still_offered_and_all_that_is_offered_is_recorded():
    promised, offered = surface.recorded(), surface.current()
    assert surface.breaks(promised, offered) == []
    assert surface.additions(promised, offered) == {}, "if it is meant for good: python -m release.surface"


@pytest.mark.parametrize(
    ("now", "is_break"),
    [
        ({}, True),
        ({"f": ["0.a!"]}, True),
        ({"f": ["0.a!", "b=2"]}, True),
        ({"f": ["1.a!", "b=1"]}, True),
        ({"f": ["0.a!", "b=1", "c!"]}, True),
        ({"f": ["0.a=3", "b=1", "c"], "g": ["d!"]}, False),
    ],
)
def test_a_break_is_told_from_growth(now, is_break):
    assert bool(surface.breaks({"f": ["0.a!", "b=1"]}, now)) == is_break
