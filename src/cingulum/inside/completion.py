"""Finish a half-typed word with one that the brain holds."""

import re

import numpy as np

from cingulum.index.index import COMMIT_TAIL, View
from cingulum.index.sight import Sight
from cingulum.index.terms import code, terms
from cingulum.recall.query import MAX_TERMS, weigh
from cingulum.store import feed
from cingulum.store.store import Store

# One letter begins too many words to guess from.
_LAST_WORD = re.compile(r"(?<![^\W_])[^\W_]{2,40}\Z")
STEMS_TRIED, ITEMS_READ = 12, 8
# What is typed may already be longer than its word's stem, as "deploym" is. A stem has at least this many letters.
SHORTEST_STEM = 3


def completed(query: str, view: View, sight: Sight, store: Store) -> str:
    """The query as it was, if its last word is known or begins no word that is in sight."""
    if not (last := _LAST_WORD.search(query)) or len(typed := terms(last[0])) != 1:
        return query
    if weigh(typed, [code(typed[0])], view).frequency[0]:
        return query
    before, begun = query[: last.start()], last[0].casefold()
    context = list(dict.fromkeys(terms(before)))[-MAX_TERMS:]
    stems = view.words.beginning(begun, STEMS_TRIED) + [begun[:end] for end in range(SHORTEST_STEM, len(begun))]
    found = [
        view.words.search(stems, ITEMS_READ, sight),
        view.words.search(stems, ITEMS_READ),
        view.tail[-COMMIT_TAIL:],
    ]
    if context:
        found.append(view.words.search([*stems, *context], ITEMS_READ, sight))
    rows, ordinals = view.columns.rows, np.unique(np.concatenate(found))
    ordinals = ordinals[ordinals < len(rows)]
    ordinals = ordinals[sight.sees(rows.take(ordinals))]
    others = weigh(context, [code(each) for each in context], view)
    fits = (view.columns.marks(rows.take(ordinals), others.codes) > 0) @ others.rarity
    fit_of = dict(zip(ordinals.tolist(), fits.tolist(), strict=True))

    # The index holds stems, so the whole word comes from an item. Best is one that stands beside the other words.
    whole = re.compile(rf"(?<![^\W_]){re.escape(last[0])}([^\W_]{{1,40}})", re.IGNORECASE)
    endings: dict[str, tuple[float, int]] = {}
    for ordinal, entry in feed.entries(store, list(fit_of)).items():
        for ending in {each.lower() for each in whole.findall(entry.item.text)}:
            fit, count = endings.get(ending, (0.0, 0))
            endings[ending] = max(fit, fit_of[ordinal]), count + 1
    return query + max(sorted(endings), key=endings.__getitem__, default="")
