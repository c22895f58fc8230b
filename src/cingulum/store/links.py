"""Typed, weighted edges between memories."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import and_, bindparam, literal, select, tuple_, union_all

from cingulum.records import Link, LinkMaker, LinkType
from cingulum.store import plain
from cingulum.store.rows import BATCH, batches
from cingulum.store.schema import links, memories
from cingulum.store.store import Store
from cingulum.store.write import WITHDRAWN, Write


class Edge(NamedTuple):
    """A link between ordinals."""

    source: int
    target: int
    type: LinkType
    made_by: LinkMaker
    weight: float
    at: datetime

    def other(self, end: int) -> int:
        return self.target if end == self.source else self.source


_EDGE = tuple(links.c[name] for name in Edge._fields)
_KEY = Edge._fields[:4]
# It runs on most recalls, so it is built once. Each half can use an index, which `or` would not.
_TOUCHING = union_all(
    *(
        select(*_EDGE).where(links.c.owner == bindparam("owner"), end.in_(bindparam("ordinals", expanding=True)))
        for end in (links.c.source, links.c.target)
    )
)
_OUTGOING = (
    select(*_EDGE, memories.c.id)
    .join_from(links, memories, and_(memories.c.owner == links.c.owner, memories.c.ordinal == links.c.target))
    .where(links.c.owner == bindparam("owner"), links.c.source.in_(bindparam("ordinals", expanding=True)))
    .where(links.c.made_by != "use", memories.c.operation != WITHDRAWN)
    .order_by(*_EDGE[:4])
)


def put(write: Write, edge: Edge, *, undoable: bool = True) -> bool:
    return _set(write, edge, {"weight": float(edge.weight), "at": edge.at, "checked": False}, undoable)


def drop(write: Write, edge: Edge) -> bool:
    return _set(write, edge, None, True)


def _set(write: Write, edge: Edge, values: plain.Values | None, undoable: bool) -> bool:
    # A memory's file lists its links, but for those that grew from use.
    shown_by = None if edge.made_by == "use" else edge.source
    return plain.put(write, links, dict(zip(_KEY, edge, strict=False)), values, ordinal=shown_by, undoable=undoable)


def touching(source: Store | Write, ordinals: Collection[int]) -> list[Edge]:
    """The edges with an end among these, whatever the state or scope of the other end."""
    found = (source.rows(_TOUCHING, owner=source.owner, ordinals=some) for some in batches(list(ordinals)))
    return list(dict.fromkeys(Edge(*row) for rows in found for row in rows))


def between(source: Store | Write, one: int, other: int) -> list[Edge]:
    return [edge for edge in touching(source, [one]) if edge.other(one) == other]


def outgoing(store: Store, ordinals: Sequence[int]) -> dict[int, list[Link]]:
    """Each memory's links as its file lists them: to any memory that was not taken back, but none from use."""
    found: dict[int, list[Link]] = {}
    for some in batches(ordinals):
        for row in store.rows(_OUTGOING, owner=store.owner, ordinals=some):
            found.setdefault(row.source, []).append(Link(row.type, row.id, row.weight, made_by=row.made_by))
    return found


def learned(store: Store) -> Iterator[Edge]:
    query = store.select(links, *_EDGE).where(links.c.made_by == "use").order_by(*_EDGE[:2]).limit(10 * BATCH)
    last = (0, 0)
    while page := store.rows(query.where(tuple_(*_EDGE[:2]) > last)):
        yield from map(Edge._make, page)
        last = tuple(page[-1][:2])


def _between_current(store: Store, *conditions: Any) -> Any:
    query = store.select(links, *_EDGE).where(*conditions)
    for end in (links.c.source, links.c.target):
        memory = memories.alias()
        query = query.join(memory, and_(memory.c.owner == links.c.owner, memory.c.ordinal == end))
        query = query.where(memory.c.state == "current", memory.c.standing != "quarantined", store.in_scope(memory))
    return query


def disputes(store: Store, limit: int, types: Sequence[LinkType] = ("contradicts", "replaces")) -> list[Edge]:
    """Contradictions first, then possible replacements, between memories that both still stand."""
    found: list[Edge] = []
    for each in types:  # One at a time and spelt out, so that the partial index gives the order.
        query = _between_current(store, links.c.type == literal(each, literal_execute=True))
        query = query.order_by(links.c.weight.desc(), links.c.at.desc())
        found += map(Edge._make, store.rows(query.limit(limit - len(found))))
    return found


def unchecked(store: Store, least_weight: float, limit: int) -> list[Edge]:
    """The likest pairs that sleep has not yet tried to merge."""
    found = links.c.made_by == "gate", links.c.type == "related", ~links.c.checked, links.c.weight >= least_weight
    query = _between_current(store, *found).order_by(links.c.weight.desc(), links.c.source)
    return list(map(Edge._make, store.rows(query.limit(limit))))


def mark_checked(write: Write, edges: Sequence[Edge]) -> None:
    """Not undone, so that a merge which a person took back is not made again."""
    for edge in edges:
        same = [links.c[name] == value for name, value in zip(_KEY, edge, strict=False)]
        write.run(write.update(links).where(*same).values(checked=True))
