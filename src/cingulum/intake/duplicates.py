"""A memory that the brain has already: find it, and see what saying it again adds."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Row

from cingulum.intake import claims
from cingulum.intake.neighbours import Near
from cingulum.records import Memory
from cingulum.store import links, memories
from cingulum.store.links import Edge
from cingulum.store.rows import fingerprint
from cingulum.store.write import Write

# The same words for an event further apart than this tell of two events.
SAME_OCCASION = timedelta(days=1)
# One conversation can go by several names, through hooks and MCP, or by none.
SAME_READER = timedelta(days=1)

Sightings = Callable[[int], Mapping[str, datetime]]

AWAITS_A_SECOND_SOURCE = {"dream": "is a dream", "peer": "came from a peer"}


def plainly_same(one: str, other: str) -> bool:
    """By their wording alone, with no model."""
    return fingerprint(one, "") == fingerprint(other, "") or claims.compare(one, other, None) == "same"


def same_occasion(one: Memory | Row[Any], other: Memory | Row[Any]) -> bool:
    return "event" not in (one.kind, other.kind) or abs(one.at - other.at) <= SAME_OCCASION


def find(write: Write, memory: Memory, near: Sequence[Near], replaces: int | None) -> Row[Any] | None:
    """Judged against what each memory says now. A body that says something else makes it another memory."""
    reworded = {
        each.ordinal: each.memory.title for each in near if each.relation == "same" or _same_title(each.memory, memory)
    }
    rows = [row for row in memories.with_ordinals(write, reworded).values() if row.title == reworded[row.ordinal]]
    for row in (*memories.worded_like(write, memory), *rows):
        if (
            row.state != "current"
            or row.scope != memory.scope
            or row.ordinal == replaces
            or not same_occasion(row, memory)
        ):
            continue
        held_for_its_text = row.standing == "quarantined" and row.reason != AWAITS_A_SECOND_SOURCE.get(row.origin)
        if memory.standing != "quarantined" and held_for_its_text:
            continue
        if not memory.body or fingerprint("", memory.body) == fingerprint("", row.body) or _may_add_body(memory, row):
            return row
    return None


def _same_title(one: Memory, other: Memory) -> bool:
    return fingerprint(one.title, "") == fingerprint(other.title, "")


def _may_add_body(memory: Memory, row: Row[Any]) -> bool:
    """What an agent adds must not come to stand under a person's mark."""
    vouched_for = row.standing in ("verified", "corroborated")
    return not row.body and memory.standing != "quarantined" and (memory.standing == "verified" or not vouched_for)


def restate(write: Write, row: Row[Any], memory: Memory, sightings: Sightings) -> None:
    if memory.standing == "quarantined":
        return
    changes: dict[str, Any] = {"body": row.body or memory.body}
    # A person who repeats a title has not read the body that an agent put under it.
    if memory.standing == "verified" and (memory.body or not row.body):
        changes |= {"standing": "verified", "reason": ""}
    elif changes["body"] == row.body and _corroborates(write, row, memory, sightings):
        changes |= {"standing": "corroborated", "reason": ""}
    if row.kind == "status" and memory.at > row.at and (memory.standing == "verified" or row.standing != "verified"):
        changes["at"] = memory.at
    memories.change(write, row, **changes)
    memories.set_restated(write, row, memory.at)
    # Said again after what may have replaced it, it is the newer of the two.
    for edge in links.touching(write, [row.ordinal]):
        if (edge.target, edge.type, edge.made_by) == (row.ordinal, "replaces", "gate") and edge.at < memory.at:
            links.drop(write, edge)
            links.put(write, Edge(row.ordinal, edge.source, "replaces", "gate", edge.weight, memory.at))


def _corroborates(write: Write, row: Row[Any], memory: Memory, sightings: Sightings) -> bool:
    """Another source says it, in another session, without having been shown it."""
    if row.standing in ("corroborated", "verified") or (memory.session and memory.session == row.session):
        return False
    another_source = row.origin != memory.origin or memories.first_actor(write, row.ordinal) != write.operation.actor
    return another_source and not _was_shown(sightings(row.ordinal), memory)


def _was_shown(sessions: Mapping[str, datetime], memory: Memory) -> bool:
    return memory.session in sessions or any(abs(memory.written_at - at) < SAME_READER for at in sessions.values())
