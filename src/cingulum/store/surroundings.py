"""What lies round one memory or entity, in every scope. Each read is bounded, however many links there are."""

from collections.abc import Collection
from functools import cache
from typing import Any, get_args

from sqlalchemy import BigInteger, Float, Row, and_, bindparam, func, literal, select, tuple_, union_all

from cingulum.records import LinkType
from cingulum.store.schema import entities, links, memories, mentions
from cingulum.store.store import Store

# A link's weight, and the ordinal at its far end. Links are read from the greatest down.
Place = tuple[float, int]
TOP: Place = (1e9, 0)
MOST_MEMBERS = 200

_SHOWN = memories.c["ordinal", "id", "title", "kind", "state", "at"]
_IN_SIGHT = memories.c.state != "forgotten", memories.c.standing != "quarantined"


def _walk(query: Any, weight: Any, far: Any, *order: Any) -> Any:
    below = tuple_(bindparam("weight", type_=Float), bindparam("after", type_=BigInteger))
    query = query.where(memories.c.owner == bindparam("owner"), tuple_(weight, far) < below, *_IN_SIGHT)
    return select(query.order_by(*order).limit(bindparam("most")).subquery())


@cache
def _strongest() -> Any:
    """One short walk down an index for each type and direction."""
    walks = []
    for type in get_args(LinkType):
        for near, far in (links.c["source", "target"], links.c["target", "source"]):
            query = (
                select(*links.c["type", "made_by", "weight"], literal(near.name == "source").label("outward"), *_SHOWN)
                .join_from(links, memories, and_(memories.c.owner == links.c.owner, memories.c.ordinal == far))
                .where(links.c.type == type, near == bindparam("centre"))
            )
            walks.append(_walk(query, links.c.weight, far, links.c.weight.desc(), far.desc()))
    # A replacement that has happened is a column, not a link.
    for outward, tie in ((True, memories.c.replaced_by == bindparam("id")), (False, memories.c.id == bindparam("by"))):
        query = select(literal("replaces"), literal("caller"), literal(1.0), literal(outward), *_SHOWN).where(tie)
        # The sum keeps SQLite from walking every memory in order.
        walks.append(_walk(query, literal(1.0), memories.c.ordinal, (memories.c.ordinal + 0).desc()))
    return union_all(*walks)


def strongest(store: Store, centre: Row[Any], below: Place, most: int) -> list[Row[Any]]:
    """At most `most` links of each type in each direction, each with the memory at its far end."""
    ends = {"centre": centre.ordinal, "id": centre.id, "by": centre.replaced_by}
    rows = store.rows(_strongest(), owner=store.owner, weight=below[0], after=below[1], most=most, **ends)
    return sorted(rows, key=lambda row: (-row.weight, -row.ordinal, row.made_by))


def latest_ends(store: Store, most: int) -> list[int]:
    """Both ends of the links of the newest memories."""
    ends = store.select(links, *links.c["source", "target"]).order_by(links.c.source.desc()).limit(most)
    return [end for row in store.rows(ends) for end in row]


def in_sight(store: Store, ordinals: Collection[int]) -> dict[int, Row[Any]]:
    query = store.select(memories, *_SHOWN).where(memories.c.ordinal.in_(ordinals), *_IN_SIGHT)
    return {row.ordinal: row for row in store.rows(query)}


def _standing(named: Any) -> list[Any]:
    """An edit leaves the old mention in place."""
    still_named = func.replace(memories.c.title, named.c.name, "") != memories.c.title
    return [memories.c.owner == named.c.owner, memories.c.ordinal == named.c.ordinal, still_named, *_IN_SIGHT]


def _mentions(store: Store, keys: Any) -> list[Row[Any]]:
    """Those of these mentions that stand, newest first."""
    some = keys.subquery()
    query = (
        select(*mentions.c["name", "role"], entities.c.identity, *_SHOWN)
        .join_from(some, mentions, and_(mentions.c.owner == store.owner, *(mentions.c[c.name] == c for c in some.c)))
        .join(entities, and_(entities.c.owner == store.owner, entities.c.id == mentions.c.entity))
        .join(memories, and_(*_standing(mentions)))
    )
    return sorted(store.rows(query), key=lambda row: (-row.ordinal, row.name))


def _newest(store: Store, most: int, *conditions: Any) -> Any:
    """Only the keys, which every index holds. Asked for more, SQLite walks the whole table instead."""
    query = store.select(mentions, *mentions.c["ordinal", "number"]).where(*conditions)
    return query.order_by(mentions.c.ordinal.desc()).limit(most)


def named_in(store: Store, ordinals: Collection[int], most: int) -> list[Row[Any]]:
    return _mentions(store, _newest(store, most, mentions.c.ordinal.in_(ordinals)))


def latest_mentions(store: Store, most: int) -> list[Row[Any]]:
    return _mentions(store, _newest(store, most))


def mentions_of(store: Store, identity: str, before: int | None, most: int) -> list[Row[Any]]:
    members = store.select(entities, entities.c.id).where(entities.c.identity == identity).limit(MOST_MEMBERS)
    whole = mentions.alias()
    same = [whole.c[key.name] == key for key in mentions.primary_key]
    conditions = [
        mentions.c.entity.in_([row.id for row in store.rows(members)]),
        select(whole.c.ordinal).join_from(whole, memories, and_(*_standing(whole))).where(*same).exists(),
        *([] if before is None else [mentions.c.ordinal < before]),
    ]
    return _mentions(store, _newest(store, most, *conditions))


def first_names(store: Store, prefix: str, most: int) -> list[str]:
    """It steps from each name to the next, so that one which is everywhere does not hide the others."""
    found: list[str] = []
    while len(found) < most:
        later = mentions.c.given > found[-1] if found else mentions.c.given >= prefix
        query = store.select(mentions, mentions.c.given).where(later, mentions.c.given < prefix + "\U0010ffff")
        if not (rows := store.rows(query.order_by(mentions.c.given).limit(1))):
            break
        found.append(rows[0].given)
    return found


def called(store: Store, first_name: str, most: int) -> list[Row[Any]]:
    return _mentions(store, _newest(store, most, mentions.c.given == first_name))


def lately_holding(store: Store, words: str, among: int, most: int) -> list[Row[Any]]:
    """No index knows a surname, so it is looked for `among` so many of the newest mentions."""
    recent = _newest(store, among).add_columns(mentions.c.name).subquery()
    holds = recent.c.name.icontains(words, autoescape=True)
    return _mentions(store, select(*recent.c["ordinal", "number"]).where(holds).limit(most))
