"""Entities: each lives in one scope, and those that are the same share an identity across scopes."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row

from cingulum.cognition import scopes
from cingulum.cognition.people import Mention, agree, differ, mentioned
from cingulum.errors import InvalidInput, NotFound
from cingulum.intake import gate
from cingulum.intake.desk import Desk
from cingulum.reports import Entity
from cingulum.store import entities, memories
from cingulum.store.lookup import SHORTEST_PREFIX
from cingulum.store.rows import new_id, to_memory
from cingulum.store.store import Store
from cingulum.store.write import Write

LISTED_MENTIONS = 20_000


def note(write: Write, memory: Row[Any]) -> None:
    """Tie each name in a title to its entity. A bare name that two entities could bear is left untied."""
    if not (candidates := mentioned(memory.title)):
        return
    noted = [row.name for row in entities.of_memory(write, memory.ordinal)]
    for mention, sure in candidates:
        if mention.name not in noted:
            rows = entities.called(write, [mention.given])
            if entity := _entity_for(write, memory.scope, mention, sure, rows):
                entities.mention(write, memory.ordinal, len(noted), mention, entity)
                noted.append(mention.name)


def _grouped(rows: Sequence[Row[Any]], by: str) -> dict[str, set[Mention]]:
    groups = defaultdict(set)
    for row in rows:
        groups[getattr(row, by)].add(Mention(row.name, row.role))
    return groups


def _entity_for(write: Write, scope: str, mention: Mention, sure: bool, rows: Sequence[Row[Any]]) -> str | None:
    identities = _grouped(rows, "identity")
    here = {row.identity: row for row in rows if row.scope == scope}
    possible = [id for id in here if not differ([mention], identities[id])]
    likely = [id for id in possible if agree([mention], identities[id])] or possible
    if len(likely) > 1:
        return None
    if not (likely or sure):
        return None
    said = {mention, *(identities[likely[0]] if likely else ())}
    apart = {row.identity for row in rows if row.apart}
    elsewhere = [id for id, theirs in identities.items() if id not in here and id not in apart and agree(said, theirs)]
    same = elsewhere[0] if len(elsewhere) == 1 else None
    if not likely:
        return entities.create(write, scope, same)
    if same and likely[0] not in apart:  # Only now is enough known of it to tell.
        for member in entities.members(write, likely[0]):
            entities.identify(write, member.id, same)
    return str(here[likely[0]].entity)


class Entities:
    """The people and named things in the memories. A reader sees only the names and memories of its own scope."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def find(self, name: str = "", *, scope: str | None = None, limit: int = 100) -> list[Entity]:
        """Those with a name that holds `name`, the most mentioned first."""
        store = self._desk.store if scope is None else self._desk.store.seen_from(scopes.checked(scope, reading=True))
        groups = defaultdict(list)
        for row in entities.seen(store, limit=LISTED_MENTIONS):
            groups[row.identity].append(row)
        wanted = gate.text(name, "the name").casefold()
        named = [rows for rows in groups.values() if any(wanted in row.name.casefold() for row in rows)]
        return [
            _described(store, rows) for rows in sorted(named, key=len, reverse=True)[: gate.count(limit, "the limit")]
        ]

    def merge(self, one: str, other: str) -> str | None:
        """Say that two entities are one. Gives the operation to undo."""
        kept, joined = self._identity(one), self._identity(other)
        with self._desk.writing(self._desk.operation("merge entities")) as write:
            for member in entities.members(write, joined) if joined != kept else ():
                entities.identify(write, member.id, kept)
        return write.operation_id

    def split(self, id: str, *memory_ids: str) -> str | None:
        """Take an entity apart into what it was merged from, or say that these memories are of someone else."""
        identity, moved = self._identity(id), {self._desk.memory(each).ordinal for each in memory_ids}
        rows = [
            row for row in entities.seen(self._desk.store.seen_from(scopes.EVERY), [identity]) if row.ordinal in moved
        ]
        if {row.ordinal for row in rows} != moved:
            raise InvalidInput(f"not every one of those memories mentions {id}")
        with self._desk.writing(self._desk.operation("split entity")) as write:
            members, someone_else = entities.members(write, identity), new_id("p")
            for scope in {row.scope for row in rows}:
                entity = entities.create(write, scope, someone_else, apart=True)
                for row in (row for row in rows if row.scope == scope):
                    entities.move(write, row, entity)
            for number, member in enumerate(members if len(members) > 1 and not moved else ()):
                entities.identify(write, member.id, new_id("p") if number else identity, apart=True)
        return write.operation_id

    def _identity(self, id: str) -> str:
        id = gate.name(id, "the id")
        found = entities.identities_starting(self._desk.store, id) if len(id) >= SHORTEST_PREFIX else []
        if len(found) != 1:
            raise NotFound(f"no {'single ' * bool(found)}entity has the id {id!r}")
        return found[0]


def _described(store: Store, rows: Sequence[Row[Any]]) -> Entity:
    kept = memories.with_ordinals(store, [row.ordinal for row in rows])
    return Entity(
        id=rows[0].identity,
        names=sorted({row.name for row in rows}, key=lambda name: (-len(name), name)),
        roles=sorted({row.role for row in rows if row.role}),
        memories=[to_memory(kept[ordinal]) for ordinal in sorted(kept)],
    )
