"""Links that a caller states."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Row

from cingulum.errors import InvalidInput, NotFound
from cingulum.intake import gate
from cingulum.intake.desk import Desk
from cingulum.records import Link, LinkType
from cingulum.store import links, memories
from cingulum.store.links import Edge
from cingulum.store.write import Write

MAX_LINKS = 100


def checked(desk: Desk, given: Iterable[Link]) -> list[Link]:
    """With each target's id in full."""
    if not isinstance(given, list | tuple) or not all(isinstance(each, Link) for each in given):
        raise InvalidInput("links must be a list of cingulum.Link")
    if len(given) > MAX_LINKS:
        raise InvalidInput(f"one write can state {MAX_LINKS} links; this one has {len(given)}")
    for link in given:
        if gate.choice(link.type, LinkType, "a link's type") == "replaces":
            raise InvalidInput("to replace a memory, remember the new one with `replaces`")
        if isinstance(link.weight, bool) or not isinstance(link.weight, int | float) or not 0 < link.weight <= 1:
            raise InvalidInput(f"a link's weight must be above 0 and at most 1; not {link.weight!r}")
    return [replace(link, target=desk.memory(link.target).id) for link in given]


def sources(desk: Desk, given: Iterable[str]) -> tuple[str, ...]:
    """Each id in full, once."""
    if not isinstance(given, list | tuple) or len(given) > MAX_LINKS:
        raise InvalidInput(f"sources must be a list of at most {MAX_LINKS} ids")
    return tuple(dict.fromkeys(desk.named(id, "memory", "turn").row.id for id in given))


def state(write: Write, source: Row[Any], link: Link, *, by_person: bool) -> None:
    """Stating how two memories stand settles the gate's doubt about them. Only a person settles a conflict."""
    if (target := memories.with_id(write, link.target)) is None:
        raise NotFound(f"no memory has the id {link.target!r}")
    if target.ordinal == source.ordinal:
        raise InvalidInput("a memory cannot be linked to itself")
    stated = Edge(source.ordinal, target.ordinal, link.type, "caller", link.weight, source.at)
    for edge in links.between(write, source.ordinal, target.ordinal):
        if edge.made_by == "gate" and (by_person or edge.type != "contradicts"):
            links.drop(write, edge)
    links.put(write, stated)


def restore(write: Write, source: Row[Any], listed: Sequence[Link]) -> list[Link]:
    """Give a memory the links that a file or an export lists. Gives those whose target the brain does not have."""
    missing = []
    for link in listed:
        if (target := memories.with_id(write, link.target)) is None:
            missing.append(link)
        elif target.ordinal != source.ordinal:
            edge = Edge(source.ordinal, target.ordinal, link.type, link.made_by, link.weight, source.at)
            if edge[:5] not in [each[:5] for each in links.between(write, source.ordinal, target.ordinal)]:
                links.put(write, edge)
    return missing


def drop_found(write: Write, ordinal: int, *, retitled: bool) -> None:
    """What the gate found went by the title, and a new one voids it."""
    for edge in links.touching(write, [ordinal]) if retitled else ():
        if edge.made_by == "gate":
            links.drop(write, edge)
