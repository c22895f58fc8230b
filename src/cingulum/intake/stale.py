"""Mark the turns that state a value which has since been replaced, whichever of the two arrived first."""

from collections.abc import Iterable, Sequence
from datetime import datetime

import numpy as np

from cingulum.cognition import scopes
from cingulum.errors import StorageError
from cingulum.index.index import View
from cingulum.index.rows import Role
from cingulum.index.terms import code, terms
from cingulum.intake import claims
from cingulum.intake.desk import Desk
from cingulum.store import echoes, memories
from cingulum.store.write import Write

# Bounds on one write's work. Past them, the least likely turns go unmarked.
MOST_TURNS = 500
MOST_REPLACEMENTS = 2000


def mark_old_turns(desk: Desk, write: Write, retired: Iterable[int]) -> None:
    for old in memories.with_ordinals(write, list(retired)).values():
        new = memories.with_id(write, old.replaced_by)
        if new and (stale := claims.stale_value(old.title, new.title)):
            try:
                holding = desk.index.guarded(lambda: _holding(desk.index.read(0, embed=False), stale.terms, old.title))  # noqa: B023
            except StorageError:  # The memory is still retired, and recall puts its successor first.
                continue
            stating = [
                turn.ordinal
                for turn in echoes.unmarked(write, holding)
                if turn.at <= old.until and old.scope in scopes.lineage(turn.scope) and stale.stated_in(turn.text)
            ]
            echoes.mark(write, stating, old)


def _holding(view: View, needed: Sequence[str], title: str) -> list[int]:
    found = np.union1d(view.words.search([*needed, *needed, *terms(title)], MOST_TURNS), view.tail)
    found = found[found < len(view.columns.rows)]
    rows = view.columns.rows.take(found)
    holds = view.columns.marks(rows, np.array(list(map(code, needed)), np.uint32)).all(axis=1)
    return list(found[holds & (rows["role"] != Role.MEMORY.value)].tolist())


def mark_new_turns(write: Write, ordinals: Sequence[int], earliest: datetime) -> None:
    """For turns that arrive late, as in an import. Those of a live conversation come after every replacement."""
    if not (ordinals and (replaced := echoes.replaced_after(write, earliest, MOST_REPLACEMENTS))):
        return
    turns = [(turn, set(terms(turn.text))) for turn in echoes.unmarked(write, ordinals)]
    every_term = set[str]().union(*(held for _, held in turns))
    for old in replaced:
        if (stale := claims.stale_value(old.title, old.new_title)) and every_term.issuperset(stale.terms):
            stating = [
                turn.ordinal
                for turn, held in turns
                if turn.at < old.until and held.issuperset(stale.terms) and old.scope in scopes.lineage(turn.scope)
                if stale.stated_in(turn.text)
            ]
            echoes.mark(write, stating, old)
