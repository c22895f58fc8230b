"""Set one passage beside what the brain has: store it, revive it, count it as a second source, or keep it out."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import Row

from cingulum.intake import duplicates
from cingulum.intake.duplicates import AWAITS_A_SECOND_SOURCE
from cingulum.intake.ledger import Page
from cingulum.records import Memory
from cingulum.sources import lineage
from cingulum.sources.entries import Descent
from cingulum.store import memories, sharing
from cingulum.store.erase import memory_digests
from cingulum.store.rows import digest, fingerprint
from cingulum.store.write import WITHDRAWN, Write

# The reasons of a memory that its source outdated. Only these come back when the passage does.
CHANGED, GONE = "changed at its source", "is gone from its source"


class Arrival(NamedTuple):
    """`memory` is redacted and screened."""

    key: str
    memory: Memory
    lineage: frozenset[str]


def is_suspect(memory: Memory | Row[Any]) -> bool:
    return memory.standing == "quarantined" and memory.reason != AWAITS_A_SECOND_SOURCE.get(memory.origin)


def is_unwanted(write: Write, arrival: Arrival) -> bool:
    """It was erased, or it is the echo of a memory that was erased or forgotten here."""
    memory = arrival.memory
    names = [*memory_digests(memory.id, arrival.key, memory.title, memory.body)]
    if write.buried([*names, *(digest("memory", each) for each in arrival.lineage)]):
        return True
    return any(row.state == "forgotten" for row in sharing.memories_by(write, "id", arrival.lineage))


def twin_of(write: Write, arrival: Arrival) -> Row[Any] | None:
    """The memory that says this, or that did until it was edited, in any state."""
    memory = arrival.memory
    if (keyed := memories.with_key(write, arrival.key)) and keyed.operation != WITHDRAWN:
        return keyed
    if alike := memories.worded_like(write, memory):
        return min(alike, key=lambda row: row.state != "current")
    ancestors = {row.ordinal: row for row in sharing.memories_by(write, "id", arrival.lineage)}
    words = fingerprint(memory.title, memory.body)
    past = sharing.wordings(write, ancestors)
    return next((ancestors[each.ordinal] for each in past if fingerprint(each.title, each.body) == words), None)


def add(descents: Page[Descent], arrival: Arrival) -> str:
    write, memory = descents.write, arrival.memory
    if undone := memories.with_key(write, arrival.key):
        memories.release_key(write, undone)
    memories.add(write, memory, arrival.key)
    if memory.origin == "peer":
        descents.put(Descent(key=memory.id, lineage=tuple(sorted(arrival.lineage))))
    return memory.id


def revive(write: Write, row: Row[Any], said: Memory) -> bool:
    if row.state != "outdated" or row.reason not in (CHANGED, GONE):
        return False
    # It was held for its text or for want of a second source, and its reason was overwritten.
    held = (said.reason or AWAITS_A_SECOND_SOURCE.get(row.origin, "was in quarantine")) * (
        row.standing == "quarantined"
    )
    at = row.at if row.kind == "event" else max(row.at, said.at)
    memories.change(write, row, state="current", until=None, replaced_by=None, reason=held, at=at)
    return True


def corroborate(descents: Page[Descent], row: Row[Any], arrival: Arrival) -> bool:
    """Only a voice that shares no ancestor with the memory is a second one."""
    write, said = descents.write, arrival.memory
    if said.origin != "peer" and row.origin not in AWAITS_A_SECOND_SOURCE:
        return False
    theirs: Collection[str] = arrival.lineage
    is_second = (
        row.state == "current"
        and row.standing in ("quarantined", "unreviewed")
        and row.fingerprint == fingerprint(said.title, said.body)
        and not (is_suspect(row) or is_suspect(said))
        and duplicates.same_occasion(row, said)
        and lineage.are_independent(theirs, lineage.of(write, [row], write.counters["epoch"])[row.id])
    )
    if is_second:
        memories.change(write, row, standing="corroborated", reason="")
        memories.set_compared(write, [row.ordinal], False)
    for descent in descents.find(key=row.id):
        if (both := tuple(sorted(lineage.bounded({*descent.lineage, *theirs})))) != descent.lineage:
            descents.put(replace(descent, lineage=both))
    return is_second
