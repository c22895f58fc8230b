"""Why a hit ranked where it did, as a few bars with plain names."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

NAMES = {
    "words": "Same words",
    "meaning": "Similar meaning",
    "neighbours": "Messages around it",
    "session": "Its context",
    "speaker": "Its source",
    "shape": "Way it is put",
    "time": "Its date",
    "links": "Shared names",
    "association": "Linked to a match",
    "freshness": "How up to date",
    "strength": "How well kept",
    "activation": "Checked or used",
    "scope": "Its project",
    "task": "The task at hand",
    "fit": "Its kind",
    "reranker": "A second reading",
    "affect": "The mood",
    "bias_audit": "Variety",
}
MOST_BARS = 3
# A bar below this share of the longest on the page could hardly be seen.
FAINTEST = 0.02


class Bar(NamedTuple):
    """`length` is a share of the longest bar on the page, so that hits can be compared."""

    name: str
    points: float
    length: float


def charts(whys: Sequence[Mapping[str, float]]) -> list[list[Bar]]:
    longest = max((abs(points) for why in whys for points in why.values()), default=0) or 1
    return [
        [
            Bar(NAMES.get(signal, signal), points, max(FAINTEST, abs(points) / longest))
            for signal, points in sorted(why.items(), key=lambda each: -abs(each[1]))[:MOST_BARS]
        ]
        for why in whys
    ]
