"""What use teaches. It changes strength and links, and never a standing or a confidence."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from cingulum.cognition import association, strength
from cingulum.cognition.strength import Grade
from cingulum.errors import InvalidInput, NotFound
from cingulum.intake.desk import Desk
from cingulum.store import links, memories
from cingulum.store.links import Edge
from cingulum.store.lookup import Named
from cingulum.store.rows import to_memory, to_trace
from cingulum.store.write import Write

MAX_GRADED = 100
# Past a handful, that memories helped at once says little about any two.
MOST_TOGETHER = 6


def give(desk: Desk, graded: Mapping[Grade, Sequence[str]]) -> list[str]:
    """Gives the memories that were graded. Turns do not age, so they are passed over."""
    grades: dict[int, Grade] = {}
    for grade, ids in graded.items():
        if not isinstance(ids, list | tuple | set) or len(ids) > MAX_GRADED:
            raise InvalidInput(f"{grade} must be a list of at most {MAX_GRADED} ids")
        for what, row in filter(None, (_own(desk, id) for id in ids)):
            if what == "memory" and grades.setdefault(row.ordinal, grade) != grade:
                raise InvalidInput(f"{row.id} is listed both as {grades[row.ordinal]} and as {grade}")
    with desk.writing(desk.operation("feedback", deliberate=False)) as write:
        rows = memories.with_ordinals(write, grades)
        for ordinal, row in rows.items():
            trace = strength.graded(to_memory(row), to_trace(row), grades[ordinal], write.now)
            memories.set_trace(write, ordinal, trace, undoable=False)
        useful = [ordinal for ordinal, grade in grades.items() if grade in ("helped", "worked") and ordinal in rows]
        associate(write, combinations(useful[:MOST_TOGETHER], 2), undoable=False)
    return [row.id for row in rows.values()]


def _own(desk: Desk, id: str) -> Named | None:
    """None for an organisation's hit, which a member's use does not change."""
    try:
        return desk.named(id, "memory", "turn")
    except NotFound:
        if desk.circle and desk.circle.look_up(lambda other: other._desk.named(id, "memory", "turn")):
            return None
        raise


def associate(write: Write, pairs: Iterable[tuple[int, int]], *, undoable: bool) -> int:
    """Strengthen the link of each pair, and keep each end's links within their share. Gives how many pairs."""
    used = {(min(pair), max(pair)) for pair in pairs}
    ends = {end for pair in used for end in pair}
    weights = {
        (edge.source, edge.target): association.decayed(edge.weight, edge.at, write.now)
        for edge in links.touching(write, ends)
        if edge.made_by == "use"
    }
    weights |= {pair: association.strengthened(weights.get(pair, 0.0)) for pair in used}
    changed = set(used)
    for end in sorted(ends):
        own = [pair for pair in weights if end in pair]
        if (factor := association.normalising(weights[pair] for pair in own)) < 1:
            weights |= {pair: weights[pair] * factor for pair in own}
            changed.update(own)
    for pair in sorted(changed):
        links.put(write, Edge(*pair, "related", "use", weights[pair], write.now), undoable=undoable)
    return len(used)
