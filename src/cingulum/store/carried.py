"""What an export carries besides memories, turns and entries. Rows go by id, as ordinals differ between brains."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Row, and_, func

from cingulum.cognition.people import Mention
from cingulum.cognition.strength import Trace
from cingulum.records import LinkMaker, LinkType, Memory
from cingulum.store import catalogue, entities, links, memories, schema, shelf
from cingulum.store.erase import memory_digests
from cingulum.store.links import Edge
from cingulum.store.rows import BATCH, memory_values, to_memory, to_trace
from cingulum.store.schema import faculty_states, mentions, operations, readings, tombstones, turns, versions
from cingulum.store.store import Store
from cingulum.store.write import WITHDRAWN, Write

# Their state is a place in this brain's feed. In another, it would pass over what they have not read.
FEED_READERS = ("user_model",)
_MADE_BY = and_(operations.c.owner == versions.c.owner, operations.c.id == versions.c.operation)


@dataclass(frozen=True, slots=True)
class Change:
    """One version. The last has no `memory`, since that is the Markdown file, which may have been edited."""

    operation: str
    action: str
    actor: str
    at: datetime
    undone: bool = False
    memory: Memory | None = None


@dataclass(frozen=True, slots=True)
class Tie:
    type: LinkType
    target: str
    made_by: LinkMaker
    weight: float
    at: datetime
    checked: bool = False


@dataclass(frozen=True, slots=True)
class Naming:
    """A name in a memory's title, and the entity that bears it."""

    name: str
    role: str
    entity: str
    identity: str
    scope: str
    apart: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Past:
    """All that the record has of the memory `id` and its file lacks."""

    id: str
    versions: Sequence[Change] = ()
    links: Sequence[Tie] = ()
    names: Sequence[Naming] = ()
    key: str | None = None
    restated_at: datetime | None = None
    compared: bool = False
    stability: float | None = None
    difficulty: float | None = None
    rehearsed_at: datetime | None = None
    intensity: float = 0.0
    helped: int = 0
    ignored: int = 0

    @property
    def trace(self) -> Trace:
        return Trace(*(getattr(self, name) for name in Trace._fields))


@dataclass(frozen=True, slots=True)
class Tombstone:
    digest: str
    at: datetime


@dataclass(frozen=True, slots=True)
class Exclusion:
    what: Literal["scope", "session"]
    name: str


@dataclass(frozen=True, slots=True)
class Calibration:
    faculty: str
    state: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Extraction:
    """A row of the extractor's queue. Its places count turns, since an import closes the gaps that erasing left."""

    session: str
    part: int
    position: int
    piece: int
    until: int
    invited: int
    due_at: datetime
    failure: str = ""
    attempts: int = 0


@dataclass(frozen=True, slots=True)
class SkillVersion:
    """An earlier version of the skill `id`. Its files are in Base64, by path."""

    id: str
    files: Mapping[str, str]
    executable: Sequence[str] = field(default_factory=tuple)


Carried = Past | Tombstone | Exclusion | Calibration | Extraction | SkillVersion
# Each by the mark of its line in an export.
MARKS: dict[str, type[Carried]] = {
    "past": Past,
    "tombstone": Tombstone,
    "exclusion": Exclusion,
    "calibration": Calibration,
    "extraction": Extraction,
    "skill_version": SkillVersion,
}


def pasts(store: Store, page: Mapping[int, Memory]) -> Iterator[Past]:
    """Of these memories by ordinal, each up to the version that is given."""
    ordinals = list(page)
    changes, ties, names = defaultdict(list), defaultdict(list), defaultdict(list)
    query = store.select(versions, versions, *operations.c["action", "actor", "undone"]).join(operations, _MADE_BY)
    for row in store.rows(query.where(versions.c.ordinal.in_(ordinals)).order_by(versions.c.version)):
        if row.version <= page[row.ordinal].version:
            earlier = to_memory(row) if row.version < page[row.ordinal].version else None
            changes[row.ordinal].append(
                Change(row.operation, row.action, row.actor, row.changed_at, row.undone, earlier)
            )
    edges, target, named = schema.links, schema.memories, schema.entities
    query = store.select(edges, edges, target.c.id).where(edges.c.source.in_(ordinals), target.c.operation != WITHDRAWN)
    query = query.join(target, and_(target.c.owner == edges.c.owner, target.c.ordinal == edges.c.target))
    for row in store.rows(query.order_by(target.c.id, edges.c.type, edges.c.made_by)):
        ties[row.source].append(Tie(row.type, row.id, row.made_by, row.weight, row.at, row.checked))
    query = store.select(mentions, mentions, *named.c["identity", "scope", "apart"])
    query = query.join(named, and_(named.c.owner == mentions.c.owner, named.c.id == mentions.c.entity))
    for row in store.rows(query.where(mentions.c.ordinal.in_(ordinals)).order_by(mentions.c.number)):
        names[row.ordinal].append(Naming(row.name, row.role, row.entity, row.identity, row.scope, row.apart))
    for ordinal, row in sorted(memories.with_ordinals(store, ordinals).items()):
        yield Past(
            id=row.id,
            versions=changes[ordinal],
            links=ties[ordinal],
            names=names[ordinal],
            key=row.key,
            restated_at=row.restated_at,
            compared=not row.uncompared,
            **to_trace(row)._asdict(),
        )


def rest(store: Store) -> Iterator[Carried]:
    """What belongs to no one memory."""
    query, last = store.select(tombstones).order_by(tombstones.c.digest).limit(BATCH), ""
    while page := store.rows(query.where(tombstones.c.digest > last)):
        yield from (Tombstone(row.digest, row.at) for row in page)
        last = page[-1].digest
    for row in store.rows(store.select(schema.exclusions).order_by(*schema.exclusions.c["what", "name"])):
        yield Exclusion(row.what, row.name)
    for row in store.rows(store.select(faculty_states).order_by(faculty_states.c.faculty)):
        if row.faculty not in FEED_READERS:
            yield Calibration(row.faculty, catalogue.faculty_state(store, row.faculty))
    for row in store.rows(store.select(readings).order_by(*readings.c["session", "part"])):
        counted = store.select(turns, *(func.count().filter(turns.c.position < each) for each in _places(row)))
        ((position, until, invited),) = store.rows(
            counted.where(turns.c.session == row.session, turns.c.operation != WITHDRAWN)
        )
        yield Extraction(
            row.session, row.part, position, row.piece, until, invited, row.due_at, row.failure, row.attempts
        )


def _places(reading: Row[Any]) -> tuple[int, int, int]:
    return reading.position, reading.until, reading.invited


def is_any_compared(store: Store) -> bool:
    query = store.select(schema.memories, schema.memories.c.id).where(schema.memories.c.operation != WITHDRAWN)
    return bool(store.rows(query.where(schema.memories.c.uncompared.is_(None)).limit(1)))


def is_as_imported(write: Write, row: Row[Any], past: Past) -> bool:
    """Whether an import brought the memory from elsewhere, and it has had neither its past nor any change since."""
    if row.version != 1 or row.operation in {each.operation for each in past.versions}:
        return False
    first = write.select(versions, operations.c.id).join_from(versions, operations, _MADE_BY)
    first = first.where(versions.c.ordinal == row.ordinal, operations.c.action == "import")
    return bool(write.first(first.where(operations.c.id == row.operation)))


def put_versions(write: Write, row: Row[Any], changes: Sequence[Change]) -> None:
    """For a memory that has one version, which becomes the last. Words that were erased here stay out."""
    memory = to_memory(row)
    history = [(each, each.memory) for each in changes[:-1] if each.memory]
    history = [(each, was) for each, was in history if not write.buried(memory_digests("", None, was.title, was.body))]
    write.run(write.delete(versions).where(versions.c.ordinal == row.ordinal))
    for number, (change, was) in enumerate([*history, (changes[-1], memory)], 1):
        was = replace(was, id=row.id, origin=row.origin, written_at=row.written_at, version=number)
        made_by = {"ordinal": row.ordinal, "operation": change.operation, "changed_at": change.at}
        write.insert(versions, [{**memory_values(was), **made_by}])
        if not write.first(write.select(operations).where(operations.c.id == change.operation)):
            # It has no undo records here, so a bare undo must pass over it.
            done = {"action": change.action, "actor": change.actor, "at": change.at, "undone": change.undone}
            write.insert(
                operations, [{"id": change.operation, "serial": write.next("serial"), "deliberate": False, **done}]
            )
    if history:
        _update(write, row, version=len(history) + 1)
        write.changed.append(row.ordinal)


def put_learned(write: Write, row: Row[Any], past: Past) -> None:
    """What this brain has learned of the memory in the meantime stands."""
    if not (row.helped or row.ignored or row.rehearsed_at):
        memories.set_trace(write, row.ordinal, past.trace, undoable=False)
    if past.restated_at and not row.restated_at:
        _update(write, row, restated_at=past.restated_at)
    if past.key and not row.key and not memories.with_key(write, past.key):
        _update(write, row, key=past.key)
    if past.compared:
        memories.set_compared(write, [row.ordinal], True)


def _update(write: Write, row: Row[Any], **values: Any) -> None:
    write.run(write.update(schema.memories).where(schema.memories.c.ordinal == row.ordinal).values(values))


def put_links(write: Write, row: Row[Any], ties: Sequence[Tie], *, as_listed: bool) -> None:
    """With `as_listed`, the memory's file has just given it its links, and wins: only their dates are taken."""
    listed = {edge[:4]: edge for edge in links.touching(write, [row.ordinal])} if ties and as_listed else {}
    for tie in ties:
        target = memories.with_id(write, tie.target)
        if target is None or target.ordinal == row.ordinal:
            continue
        edge = Edge(row.ordinal, target.ordinal, tie.type, tie.made_by, tie.weight, tie.at)
        if as_listed and tie.made_by != "use":
            if edge[:4] not in listed:
                continue
            edge = edge._replace(weight=listed[edge[:4]].weight)
        links.put(write, edge)
        links.mark_checked(write, [edge] * tie.checked)


def put_names(write: Write, row: Row[Any], names: Sequence[Naming]) -> None:
    if names and not entities.of_memory(write, row.ordinal):
        for number, each in enumerate(names):
            if not write.first(write.select(schema.entities).where(schema.entities.c.id == each.entity)):
                entity = {"id": each.entity, "identity": each.identity, "scope": each.scope, "apart": each.apart}
                write.insert(schema.entities, [entity])
            entities.mention(write, row.ordinal, number, Mention(each.name, each.role), each.entity)


def put_tombstone(write: Write, stone: Tombstone) -> None:
    """It keeps a later import from bringing something back, and removes nothing that is here."""
    if not write.counters["erasure"]:  # Until there has been one, nobody looks for tombstones.
        write.next("erasure")
    if not write.buried([stone.digest]):
        write.insert(tombstones, [{"digest": stone.digest, "at": stone.at}])


def put_extraction(write: Write, read: Extraction) -> None:
    there = write.select(readings).where(readings.c.session == read.session, readings.c.part == read.part)
    if (session := shelf.header(write, read.session)) and not write.first(there):
        places = {name: min(getattr(read, name), session.next_position) for name in ("position", "until", "invited")}
        others = {name: getattr(read, name) for name in ("session", "part", "piece", "due_at", "failure", "attempts")}
        write.insert(readings, [{**places, **others, "held_until": write.now, "holder": ""}])
