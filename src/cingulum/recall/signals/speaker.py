"""Who said it: the person that the query names, the user, or the assistant when the query asks what it said."""

import re

import numpy as np

from cingulum.index.rows import Role, Shape
from cingulum.recall.pool import Pool
from cingulum.recall.signals import Features

# Asked for what is Ana's, what Ben says of himself is wrong even if it has the very word, which is worth about 6.
SET = {"someone_else": -2.5, "someone_elses": -6.0}
EITHER_WAY = {"role"}

_POSSESSIVE = re.compile(r"\b(?:is|are|was|were) \w+['’]s\b")
_YOUR_WORDS = re.compile(
    r"\b(?:(?:did|had|have) you|(?<!can )(?<!could )(?<!would )(?<!do )you (?:\w+ed|said|told|gave|wrote|found|made)"
    r"|(?:the )?(?:assistant|agent)|your (?:\w+ )?(?:answer|suggestion|advice|recommendation|reply))\b",
    re.IGNORECASE,
)


def features(pool: Pool) -> Features:
    named, role = pool.query.speakers, pool.rows["role"]
    speaks = (pool.near.rows["speaker"][:, None] == named) & (pool.near.rows["role"] == Role.PERSON.value)[:, None]
    present = speaks[pool.own] | speaks[pool.around[-1]] | speaks[pool.around[1]]
    # A name said to its owner's face is a greeting. Said of someone absent, it is about them.
    spoken_of = (pool.view.columns.marks(pool.rows, named) > 0) & ~present
    is_named = (speaks[pool.own] | spoken_of).any(axis=1)
    of_themselves = (role == Role.PERSON.value) & pool.shaped(Shape.FIRST_PERSON) & ~pool.shaped(Shape.SECOND_PERSON)
    someone_else = of_themselves & ~is_named & bool(len(named))
    return {
        "named": is_named,
        "someone_else": someone_else,
        "someone_elses": someone_else & bool(_POSSESSIVE.search(pool.query.text)),
        "role": np.ones(len(pool)),
        "your_words": (role == Role.ASSISTANT.value) * bool(_YOUR_WORDS.search(pool.query.text)),
    }
