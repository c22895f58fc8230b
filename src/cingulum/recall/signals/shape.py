"""It has the form of something that tells a fact, and of the sort of answer that is wanted."""

import re

import numpy as np

from cingulum.index.rows import Shape
from cingulum.recall.pool import Pool
from cingulum.recall.signals import Features

EITHER_WAY = {"length", "asks", "ends_asking", "first_person", "second_person"}

_HOW_MANY = re.compile(r"\bhow (?:many|much|long|old|often|far)\b|\b(?:total|number of)\b", re.IGNORECASE)
_WHICH_ONE = re.compile(r"\b(?:where|who|which|name[sd]?|called)\b", re.IGNORECASE)
# A turn of ordinary length scores 0, and length stops counting at these bounds.
USUAL_TERMS, FEWEST_TERMS, MOST_TERMS = 30, 4, 300


def features(pool: Pool) -> Features:
    text, rows = pool.query.text, pool.rows
    has_names = rows["entities"] > 0
    return {
        "length": np.log(np.clip(rows["length"] + rows["details_length"], FEWEST_TERMS, MOST_TERMS) / USUAL_TERMS),
        "asks": pool.shaped(Shape.ASKS),
        "ends_asking": pool.shaped(Shape.ENDS_ASKING),
        "first_person": pool.shaped(Shape.FIRST_PERSON),
        "second_person": pool.shaped(Shape.SECOND_PERSON),
        "reports": pool.shaped(Shape.PAST_TENSE),
        "gives_number": pool.shaped(Shape.HAS_NUMBER) * bool(_HOW_MANY.search(text)),
        "gives_name": has_names * bool(_WHICH_ONE.search(text)),
    }
