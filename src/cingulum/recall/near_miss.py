"""Notice a question about one relative or pet whose best match is about another, which reads as a close match."""

import re

import numpy as np

from cingulum.cognition.people import RELATIONS
from cingulum.index.terms import code, terms
from cingulum.recall.matching import Ordinals
from cingulum.recall.pool import Pool

_ASKED = re.compile(rf"\b(?:my|our|\w+['’]s) (?:\w+ )?({'|'.join(RELATIONS)})\b", re.IGNORECASE)
_GROUPS = np.array(list(RELATIONS.values()))
# Any relation may be spoken of by one of these.
_BROADER = "family parent sibling kid child pet"
_CODES = np.array([code(each) for each in terms(f"{' '.join(RELATIONS)} {_BROADER}")], np.uint32)


def of_another(pool: Pool, best: Ordinals) -> bool:
    """The first of `best` names some other relation, and none of them names the one asked about."""
    asked = [RELATIONS.get(word.lower(), "") for word in _ASKED.findall(pool.query.text)]
    if not asked:
        return False
    fits = np.concatenate([np.isin(_GROUPS, asked), np.ones(len(_CODES) - len(_GROUPS), np.bool_)])
    named = pool.view.columns.marks(pool.rows.take(best), _CODES) > 0
    return bool(named[0, ~fits].any() and not named[:, fits].any())
