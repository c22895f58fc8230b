"""Who said it: the person that the query names, the user, or the assistant when the query asks what it said."""

import re

import numpy as np

from cingulum.index.rows import Role
from cingulum.recall.pool import Pool
from cingulum.recall.signals import Features

EITHER_WAY = {"role"}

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
    return {
        "named": (speaks[pool.own] | spoken_of).any(axis=1),
        "role": np.ones(len(pool)),
        "your_words": (role == Role.ASSISTANT.value) * bool(_YOUR_WORDS.search(pool.query.text)),
    }
