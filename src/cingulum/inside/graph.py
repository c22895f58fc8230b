"""The links round one memory or entity, grouped by how they bear on it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Row

from cingulum.attention.reach import Reach
from cingulum.errors import InvalidInput, NotFound
from cingulum.intake import gate
from cingulum.store import surroundings

Direction = Literal["in", "out", "both"]

# A drawing holds about this many, shared between its groups, and one group by itself has a page.
DRAWN, FEWEST_A_GROUP, A_PAGE = 14, 3, 12
# A pair can be linked by each of three makers.
_FETCHED = 3 * (A_PAGE + 1)
# So many starting points are chosen from so many of the newest links or mentions.
STARTS, RECENT = 8, 300
# These bound a search by name, so that a large brain answers as fast as a small one.
RECENT_FOR_SURNAMES, FIRST_NAMES, MENTIONS_A_NAME, FOUND = 5000, 12, 100, 24

# Each type's words from its source and from its target, in the order in which they are shown.
_WORDS = {
    "contradicts": ("contradicts", "contradicts"),
    "replaces": ("replaces", "replaced by"),
    "may_replace": ("may replace", "may be replaced by"),
    "supports": ("supports", "supported by"),
    "causes": ("causes", "caused by"),
    "requires": ("requires", "required by"),
    "part_of": ("part of", "includes"),
    "left_of": ("left of", "right of"),
    "above": ("above", "below"),
    "inside": ("inside", "holds"),
    "mentions": ("mentions", "mentioned by"),
    "related": ("related to", "related to"),
    "names": ("names", "named in"),
    "with": ("named with", "named with"),
}


@dataclass(frozen=True, slots=True)
class Node:
    """`kind` is a memory's, or an entity's role. `made_by` is the maker of the link that leads here."""

    sort: Literal["memory", "entity"]
    id: str
    title: str
    kind: str
    state: str = "current"
    at: datetime | None = None
    made_by: str = ""


@dataclass(frozen=True, slots=True)
class Group:
    """`more` is None if these are all, else where a page of this group alone goes on: "" for its start."""

    type: str
    direction: Direction
    nodes: Sequence[Node]
    more: str | None

    @property
    def key(self) -> str:
        return f"{self.type}.{self.direction}"

    @property
    def verb(self) -> str:
        """As it reads along the arrow."""
        return _WORDS[self.type][0]

    @property
    def heading(self) -> str:
        """As it reads from the centre."""
        return _WORDS[self.type][self.direction == "in"]


@dataclass(frozen=True, slots=True)
class Around:
    """`choices` are all the groups, and `groups` those that were asked for."""

    centre: Node
    groups: Sequence[Group]
    choices: Sequence[Group]


# Each group's nodes in order, with where to go on after each.
_Found = dict[tuple[str, Direction], dict[Node, str]]


class Graph:
    def __init__(self, reach: Reach) -> None:
        self._desk = reach.desk

    def of_memory(self, id: str, only: str = "", after: str = "") -> Around:
        row = self._desk.memory(id)
        found = self._links(row, surroundings.TOP)
        named = _entities(surroundings.named_in(self._desk.store, [row.ordinal], RECENT))
        found["names", "out"] = dict.fromkeys(named, "")
        return _around(_memory(row), found, self._links(row, _place(after)) if after else found, only)

    def of_entity(self, identity: str, only: str = "", after: str = "") -> Around:
        store, identity = self._desk.store, gate.name(identity, "the id")
        if not (rows := surroundings.mentions_of(store, identity, None, _FETCHED)):
            raise NotFound("no memory names that person or thing any more")
        named = surroundings.named_in(store, {row.ordinal for row in rows}, RECENT)
        beside = [row for row in named if row.identity != identity]
        found = _naming(rows)
        found["with", "both"] = dict.fromkeys(_entities(beside)[:A_PAGE], "")
        later = _naming(surroundings.mentions_of(store, identity, _place(after)[1], _FETCHED)) if after else found
        return _around(_entities(rows)[0], found, later, only)

    def find(self, name: str) -> list[Node]:
        """Entities with a name that holds these words, the most mentioned first."""
        store, words = self._desk.store, " ".join(gate.name(name, "the name").split())
        wanted = words.casefold()
        rows = surroundings.lately_holding(store, words, RECENT_FOR_SURNAMES, RECENT)
        for given in surroundings.first_names(store, wanted.partition(" ")[0], FIRST_NAMES):
            rows += surroundings.called(store, given, MENTIONS_A_NAME)
        matching = {row.identity for row in rows if wanted in row.name.casefold()}
        return _entities(row for row in dict.fromkeys(rows) if row.identity in matching)[:FOUND]

    def often_named(self) -> list[Node]:
        return _entities(surroundings.latest_mentions(self._desk.store, RECENT))[: 2 * STARTS]

    def well_linked(self) -> list[Node]:
        ends = [end for end, _ in Counter(surroundings.latest_ends(self._desk.store, RECENT)).most_common(8 * STARTS)]
        rows = surroundings.in_sight(self._desk.store, ends)
        return [_memory(rows[end]) for end in ends if end in rows and rows[end].state == "current"][:STARTS]

    def _links(self, centre: Row[Any], below: surroundings.Place) -> _Found:
        found: _Found = defaultdict(dict)
        seen = set()
        for row in surroundings.strongest(self._desk.store, centre, below, _FETCHED):
            is_open = row.type == "replaces" and (row if row.outward else centre).state == "current"
            type = "may_replace" if is_open else row.type
            direction: Direction = "both" if len(set(_WORDS[type])) == 1 else "out" if row.outward else "in"
            if (type, direction, row.id) not in seen:
                seen.add((type, direction, row.id))
                found[type, direction][_memory(row, row.made_by)] = f"{row.weight!r}_{row.ordinal}"
        return found


def _around(centre: Node, found: _Found, later: _Found, only: str) -> Around:
    keys = sorted((key for key in found if found[key]), key=lambda key: (list(_WORDS).index(key[0]), key[1]))
    share = min(A_PAGE, max(FEWEST_A_GROUP, DRAWN // max(1, len(keys))))
    choices = [Group(*key, list(found[key])[:share], "" if len(found[key]) > share else None) for key in keys]
    if not only:
        return Around(centre, choices, choices)
    pages = []
    for key, places in later.items():
        if ".".join(key) == only and (nodes := list(places)[:A_PAGE]):
            pages.append(Group(*key, nodes, places[nodes[-1]] if len(places) > A_PAGE else None))
    return Around(centre, pages, choices)


def _place(text: str) -> surroundings.Place:
    weight, _, ordinal = text.partition("_")
    with suppress(ValueError):
        if 0 <= int(ordinal) < 2**63 and 0 <= float(weight) < surroundings.TOP[0]:
            return float(weight), int(ordinal)
    raise InvalidInput("that is not a page of this graph")


def _memory(row: Row[Any], made_by: str = "") -> Node:
    return Node("memory", row.id, row.title, row.kind, row.state, row.at, made_by)


def _naming(rows: Iterable[Row[Any]]) -> _Found:
    return {("names", "in"): {_memory(row): f"0_{row.ordinal}" for row in rows}}


def _entities(rows: Iterable[Row[Any]]) -> list[Node]:
    """The most mentioned first, each by its fullest name."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.identity].append(row)
    return [
        Node("entity", id, max((row.name for row in its), key=len), next((row.role for row in its if row.role), ""))
        for id, its in sorted(groups.items(), key=lambda each: -len(each[1]))
    ]
