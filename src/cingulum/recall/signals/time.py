"""It was said on the days that the query asks about, or soon after, or it speaks of them."""

import re

import numpy as np

from cingulum.cognition.classify import kinds_wanted
from cingulum.index.rows import Shape
from cingulum.recall.pool import Pool
from cingulum.recall.signals import Features
from cingulum.recall.signals.fit import of_wanted_kind

# It falls with the number of terms: the less else a query says, the more its date decides. A term that
# only names a kind ("what did we decide") does not count against a memory of that kind, nor against a turn,
# which can tell of a decision in any words.
SET = {"chiefly": 16.0}

_WHEN = re.compile(
    r"\bwhen\b|\bhow long\b|\b(?:what|which|how many) (?:date|day|week|month|year|time)s?\b", re.IGNORECASE
)
DAY = 86_400
# People tell of things in the week after, and of plans in the days before.
AFTER_DAYS, BEFORE_DAYS = 7, 3


def features(pool: Pool) -> Features:
    rows = pool.rows
    on, near, speaks_of, narrowly = np.zeros((4, len(pool)), np.float32)
    for period in pool.query.periods:
        late, early = (rows["at"] - period.end) / DAY, (period.start - rows["at"]) / DAY
        inside = (late < 0) & (early <= 0)
        overlap = np.minimum(rows["refers_to"], period.last) - np.maximum(rows["refers_from"], period.first) + 1
        # "Last year" overlaps any day in it, and says little about that day.
        precise = np.maximum(0, overlap) / (rows["refers_to"] - rows["refers_from"] + 1)
        on = np.maximum(on, inside)
        near = np.maximum(near, np.exp(-np.maximum(0, np.maximum(late / AFTER_DAYS, early / BEFORE_DAYS))))
        speaks_of = np.maximum(speaks_of, precise**0.25 * (rows["refers_to"] > 0))
        # What happened in a month is told of in other months too, but a memory is dated by when it was true.
        sharp = np.where(pool.is_memory | (period.last - period.first < AFTER_DAYS), 1, 0.5)
        narrowly = np.maximum(narrowly, np.maximum(inside, precise**0.25) * sharp)
    dated = pool.shaped(Shape.TELLS_TIME)
    of_the_kind = of_wanted_kind(pool)
    if pool.query.periods and "decision" in kinds_wanted(pool.query.text):
        of_the_kind = of_the_kind | ~pool.is_memory
    return {
        "on_the_day": on,
        "near_the_day": near,
        "speaks_of_the_day": speaks_of,
        "on_or_of_the_day": np.maximum(on, speaks_of),
        "chiefly": narrowly / (1 + np.maximum(0, len(pool.query.terms.words) - of_the_kind) ** 2),
        "says_when": dated * bool(_WHEN.search(pool.query.text)),
    }
