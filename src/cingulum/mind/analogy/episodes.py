"""Problems that were solved in a conversation."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from heapq import nlargest

from cingulum.attention.reach import Reach
from cingulum.cognition.cues import prose
from cingulum.errors import NotFound
from cingulum.index.rows import Role, role_of
from cingulum.intake.ledger import Entry
from cingulum.mind.analogy import shapes
from cingulum.records import StoredTurn
from cingulum.store import shelf
from cingulum.store.rows import to_turn

TURNS_READ = 400
# A shorter reply is a courtesy.
SOLUTION_WORDS = 8
# Bounds the cost of a search. Older ones stay on the shelf, for recall.
NEWEST_CASES = 2000


@dataclass(frozen=True, kw_only=True)
class Case(Entry):
    """It holds no words of the session. Its `sources` are the turn with the problem, and that with the solution."""

    KIND = "case"

    relations: tuple[str, ...] = ()


def note(reach: Reach, session: str) -> bool:
    """The session ended well, which vouches for its last problem alone."""
    solution = None
    for turn in sorted(shelf.last(reach.desk.store, session, TURNS_READ), key=lambda each: -each.position):
        if role_of(turn) == Role.ASSISTANT and len(turn.text.split()) >= SOLUTION_WORDS:
            solution = solution or turn
        elif role_of(turn) == Role.USER and solution and shapes.is_problem(problem := prose(turn.text)):
            stated = tuple(sorted(shapes.read(problem).relations))
            with reach.ledger(Case).writing() as page:
                id = next((each.id for each in page.find(key=turn.id)), "")
                page.put(Case(id=id, key=turn.id, scope=turn.scope, sources=(turn.id, solution.id), relations=stated))
            return True
    return False


def alike(reach: Reach, scope: str, stated: Collection[str], limit: int, least: int) -> Iterator[list[StoredTurn]]:
    """The two turns of each case that shares the most of these relations, if both still stand."""
    wanted = set(stated)
    cases = reach.ledger(Case).open(scope)[-NEWEST_CASES:]
    sharing = [(shared, case) for case in cases if (shared := len(wanted.intersection(case.relations))) >= least]
    for _, case in nlargest(limit, sharing, key=lambda each: each[0] / (len(each[1].relations) + 2) ** 0.5):
        with suppress(NotFound):  # It was erased meanwhile.
            turns = [to_turn(reach.desk.named(id, "turn").row) for id in case.sources]
            if len(turns) > 1 and all(each.state == "current" for each in turns):
                yield turns
