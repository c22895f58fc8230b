"""The turns around it match. An answer often shares no word with the question that the turn before asked."""

import numpy as np

from cingulum.index.rows import Shape
from cingulum.recall.pool import Pool
from cingulum.recall.signals import Features

EITHER_WAY = {"is_answer", "repeats"}

_STEPS = {"two_before": -2, "before": -1, "after": 1}


def features(pool: Pool) -> Features:
    near, share = pool.near, pool.query.terms.shares
    found: Features = {}
    for name, step in _STEPS.items():
        found[f"words_{name}"] = near.words[pool.around[step]]
        found[f"meaning_{name}"] = near.meaning[pool.around[step]]
    asked = pool.shaped(Shape.ASKS, -1)
    found["answers_words"] = found["words_before"] * asked
    found["answers_meaning"] = found["meaning_before"] * asked
    found["is_answer"] = asked
    scores = {step: near.term_scores[at] for step, at in pool.around.items()}
    exchange = np.maximum(scores[0], scores[-1])
    found["exchange"] = (exchange - scores[0]) @ share
    found["window"] = (np.maximum.reduce([exchange, scores[-2], scores[1], scores[2]]) - scores[0]) @ share
    # Whoever brings a subject up gives the facts, and the other repeats the words.
    found["repeats"] = np.minimum(scores[0], np.maximum(scores[-1], scores[-2])) @ share
    return found
