"""Changes of mind: retire what surely was replaced, and link what may have been, or is only related."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, cast

from sqlalchemy import Row

from cingulum.cognition import scopes
from cingulum.errors import InvalidInput
from cingulum.intake import claims
from cingulum.intake.neighbours import Near
from cingulum.records import Memory
from cingulum.store import links, memories
from cingulum.store.links import Edge
from cingulum.store.write import Write

MOST_DOUBTS = 2
# A change of mind is about one thing, so a second doubt must be nearly as alike as the first.
NEARLY = 0.1
MOST_RELATED = 3
RELATED_COSINE = 0.55
# The weight of a doubt grows with the likeness, so that the likeliest successor is the one named.
DOUBT_WEIGHT = 0.5


@dataclass(slots=True)
class Consequences:
    """What one memory's arrival did to others. `retired` holds ordinals, and may hold the memory's own."""

    retired: dict[int, str] = field(default_factory=dict)
    conflicts: list[str] = field(default_factory=list)
    similar: list[Memory] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)


def retire(write: Write, older: Row[Any], newer: Row[Any], at: datetime) -> None:
    if older.state != "current":
        since = f"was replaced by {older.replaced_by}" if older.replaced_by else f"is {older.state}"
        raise InvalidInput(f"memory {older.id} {since}; only a current memory can be replaced")
    memories.change(write, older, state="outdated", until=max(at, older.at), replaced_by=newer.id, reason="")
    drop_disputes(write, older.ordinal, newer.ordinal)


def drop_disputes(write: Write, one: int, other: int) -> None:
    for edge in links.between(write, one, other):
        if edge.type in ("replaces", "contradicts"):
            links.drop(write, edge)


def supersede(
    write: Write, older: Row[Any], newer: Row[Any], at: datetime, done: Consequences, *, by_person: bool
) -> None:
    """Retire the older, unless it is verified and the newer is not. That is a conflict, for a person to settle."""
    if older.state == "current" and newer.scope not in scopes.lineage(older.scope):
        # Readers of the older who cannot see the newer would be left with nothing.
        links.put(write, Edge(newer.ordinal, older.ordinal, "replaces", "caller", 1.0, at))
        done.advice.append("The older memory belongs to another scope, and stands there. Here this one comes first.")
    elif older.standing == "verified" and older.state == "current" and not by_person:
        drop_disputes(write, older.ordinal, newer.ordinal)
        links.put(write, Edge(newer.ordinal, older.ordinal, "contradicts", "gate", 1.0, at))
        done.conflicts.append(older.id)
    else:
        retire(write, older, newer, at)
        done.retired[older.ordinal] = older.id


def _took_over(older: Row[Any], newer: Row[Any]) -> datetime:
    """One that was first said before the older is the newer only for having been said again."""
    return memories.last_stated(newer) if newer.at < older.at else cast(datetime, newer.at)


def apply(write: Write, ordinal: int, near: list[Near], done: Consequences) -> None:
    """Act on a survey of a stored memory. A neighbour that has changed since the survey is passed over."""
    near = [each for each in near if each.relation != "unrelated" or (each.cosine or 0) >= RELATED_COSINE]
    if not near:
        return
    rows = memories.with_ordinals(write, [ordinal, *(each.ordinal for each in near)])
    near = [
        each
        for each in near
        if (row := rows.get(each.ordinal)) and row.state == "current" and row.title == each.memory.title
    ]
    # What a caller has said of a pair is not second-guessed, and a pair is judged once.
    judged = {edge.other(ordinal) for edge in links.touching(write, [ordinal]) if edge.made_by != "use"}
    near = [each for each in near if each.ordinal not in judged]
    own = rows[ordinal]
    sure = [each for each in near if each.relation == "replaces"]
    successors = sorted((each for each in sure if each.is_later), key=lambda each: each.memory.at)
    for each in [*(each for each in sure if not each.is_later), *successors[:1]]:
        older, newer = (own, rows[each.ordinal]) if each.is_later else (rows[each.ordinal], own)
        supersede(write, older, newer, _took_over(older, newer), done, by_person=newer.standing == "verified")
    if ordinal in done.retired:
        return
    bar = max((each.cosine or 0 for each in near if each.relation in ("replaces", "may_replace")), default=0) - NEARLY
    for each in [each for each in near if each.relation == "may_replace" and (each.cosine or bar) >= bar][:MOST_DOUBTS]:
        older, newer = (own, rows[each.ordinal]) if each.is_later else (rows[each.ordinal], own)
        weight = round(DOUBT_WEIGHT + (each.cosine or 0) / 4, 2)
        links.put(write, Edge(newer.ordinal, older.ordinal, "replaces", "gate", weight, _took_over(older, newer)))
        done.similar += [] if each.is_later else [each.memory]
    related = [
        each
        for each in near
        if each.relation == "same" or (each.relation != "replaces" and (each.cosine or 0) >= RELATED_COSINE)
    ]
    for each in related[:MOST_RELATED]:
        weight = 1.0 if each.relation == "same" else round(each.cosine or 0, 2)
        links.put(write, Edge(ordinal, each.ordinal, "related", "gate", weight, write.now))
        if weight >= claims.MERGE_COSINE and not each.is_later and each.memory not in done.similar:
            done.similar.append(each.memory)
