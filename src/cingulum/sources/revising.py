"""Bring the memories of one document into line with what it says now."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

from sqlalchemy import Row

from cingulum.intake import changes, linking
from cingulum.intake.ledger import Page
from cingulum.records import Link, Origin
from cingulum.sources import arrivals
from cingulum.sources.arrivals import CHANGED, GONE, Arrival
from cingulum.sources.entries import Descent, Holding, Slot
from cingulum.sources.reports import Pulled
from cingulum.store import memories, sharing
from cingulum.store.write import WITHDRAWN, Write

# The share of words that a passage must keep to be a new version, where several changed side by side.
SAME_PASSAGE = 0.5
# Pairing is quadratic. A stretch that is rewritten on a larger scale is taken as gone, and new.
MOST_PAIRS = 40_000

Rows = Mapping[str, Row[Any]]


class Revising:
    """`holdings` are those of every source that is not removed: a memory stands while any of them has it."""

    def __init__(self, holdings: Sequence[Holding], origin: Origin, report: Pulled) -> None:
        self._origin, self._report = origin, report
        self._holders = Counter(id for each in holdings for id in {id for _, id in each.slots})
        self._ids = {key: id for each in holdings for key, id in each.slots}

    def revise(self, descents: Page[Descent], held: Holding, said: Sequence[Arrival]) -> Holding:
        write, had = descents.write, dict(held.slots)
        rows = {row.id: row for row in sharing.memories_by(write, "id", set(had.values()))}
        earlier = dict(_pairs(held.slots, said, rows))
        slots, brought = {}, list(held.brought)
        for arrival in said:
            # What was thrown out must not come back with a word changed, or in another file.
            id = self._ids.get(arrival.key) or earlier.get(arrival.key)
            is_out = id is not None and _was_thrown_out(rows.get(id) or memories.with_id(write, id))
            if is_out or arrivals.is_unwanted(write, arrival):
                slots[arrival.key] = id if id and is_out else arrival.memory.id
                self._report.withheld += arrival.key not in had
            elif twin := arrivals.twin_of(write, arrival):
                slots[arrival.key] = twin.id
                if arrivals.revive(write, twin, arrival.memory):
                    self._report.added += 1
                elif arrivals.corroborate(descents, twin, arrival):
                    self._report.corroborated += 1
                else:
                    self._report.known += arrival.key not in had
            else:
                slots[arrival.key] = arrivals.add(descents, arrival)
                brought.append(slots[arrival.key])
                self._report.added += 1
                self._report.quarantined += arrival.memory.standing == "quarantined"
        before, now = set(had.values()), set(slots.values())
        self._ids |= slots
        self._holders.subtract(before - now)
        self._holders.update(now - before)
        successors = {old: slots[key] for key, old in earlier.items()}
        for id in sorted(before - now):
            if not self._holders[id]:
                self._retire(write, id, successors.get(id))
        return replace(held, slots=tuple(slots.items()), brought=tuple(brought))

    def _retire(self, write: Write, id: str, successor: str | None) -> None:
        old, new = memories.with_id(write, id), memories.with_id(write, successor) if successor else None
        if old is None or old.state != "current" or old.origin != self._origin:
            return
        new = new if new and new.state == "current" else None
        # A person vouched for it, or it no longer rests on that peer's word alone. The change goes to review.
        if old.standing == "verified" or (old.origin == "peer" and old.standing != "quarantined"):
            if new and new.standing != "quarantined" and old.standing == "verified":
                changes.supersede(write, old, new, new.at, changes.Consequences(), by_person=False)
            elif new:
                linking.state(write, new, Link("replaces", old.id), by_person=False)
            return
        # A memory in quarantine is never shown as the successor of one that is not.
        new = new if new and (new.standing != "quarantined" or old.standing == "quarantined") else None
        until = max(old.at, new.at if new else write.now)
        reason = CHANGED if new else GONE
        memories.change(write, old, state="outdated", until=until, replaced_by=new.id if new else None, reason=reason)
        self._report.replaced += new is not None
        self._report.outdated += new is None


def _was_thrown_out(row: Row[Any] | None) -> bool:
    return row is None or (row.state == "forgotten" and row.operation != WITHDRAWN)


def _pairs(slots: Sequence[Slot], said: Sequence[Arrival], rows: Rows) -> Iterator[tuple[str, str]]:
    """The key of each changed passage, and the id of the memory that stood in its place."""
    old_keys, new_keys = [key for key, _ in slots], [each.key for each in said]
    kept = set(old_keys) & set(new_keys)
    for change, *span in SequenceMatcher(None, old_keys, new_keys, autojunk=False).get_opcodes():
        old = [id for key, id in slots[span[0] : span[1]] if key not in kept]
        new = {each.key: each.memory.text for each in said[span[2] : span[3]] if each.key not in kept}
        if change != "replace":
            continue
        if len(old) == len(new) == 1 and not _was_thrown_out(rows.get(old[0])):
            yield next(iter(new)), old[0]
            continue
        if len(old) * len(new) <= MOST_PAIRS:
            was = {id: _words(f"{rows[id].title} {rows[id].body}") for id in old if id in rows}
            now = {key: _words(text) for key, text in new.items()}
            alike = ((_overlap(was[id], now[key]), key, id) for id in was for key in now)
            for _, key, id in sorted((each for each in alike if each[0] >= SAME_PASSAGE), reverse=True):
                if key in new and id in old:
                    del new[key]
                    old.remove(id)
                    yield key, id
        # An erased passage has left no words to compare, so any of the rest may be its new version.
        if erased := next((id for id in old if id not in rows), None):
            yield from ((key, erased) for key in new)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _overlap(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
