"""Who and what the memories name."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Row, and_, func

from cingulum.cognition.people import Mention
from cingulum.store import plain
from cingulum.store.rows import new_id
from cingulum.store.schema import entities, memories, mentions
from cingulum.store.store import Store
from cingulum.store.write import Write

# Bounds the cost of a name that is everywhere.
MAX_MENTIONS = 500


def _mentions(source: Store | Write) -> Any:
    """Of the memories that stand. An edit leaves the old mention in place, for an undo to find again."""
    columns = mentions.c["ordinal", "number", "name", "role", "entity"]
    query = source.select(mentions, *columns, *entities.c["identity", "apart"], memories.c.scope)
    query = query.join_from(
        mentions, entities, and_(entities.c.owner == mentions.c.owner, entities.c.id == mentions.c.entity)
    )
    query = query.join(memories, and_(memories.c.owner == mentions.c.owner, memories.c.ordinal == mentions.c.ordinal))
    still_named = func.replace(memories.c.title, mentions.c.name, "") != memories.c.title
    query = query.where(memories.c.state == "current", memories.c.standing != "quarantined", still_named)
    return query.order_by(mentions.c.ordinal.desc())


def called(source: Store | Write, given_names: Collection[str]) -> list[Row[Any]]:
    """In every scope."""
    return source.rows(_mentions(source).where(mentions.c.given.in_(given_names)).limit(MAX_MENTIONS))


def seen(store: Store, identities: Collection[str] | None = None, limit: int = MAX_MENTIONS) -> list[Row[Any]]:
    """Only those in the store's scope."""
    query = _mentions(store).where(store.in_scope(memories)).limit(limit)
    return store.rows(query if identities is None else query.where(entities.c.identity.in_(identities)))


def of_memory(write: Write, ordinal: int) -> list[Row[Any]]:
    return write.rows(write.select(mentions).where(mentions.c.ordinal == ordinal))


def members(source: Store | Write, identity: str) -> list[Row[Any]]:
    return source.rows(source.select(entities).where(entities.c.identity == identity))


def identities_starting(store: Store, prefix: str) -> list[str]:
    query = store.select(entities, entities.c.identity).where(entities.c.identity.startswith(prefix, autoescape=True))
    return [row[0] for row in store.rows(query.distinct().limit(2))]


def create(write: Write, scope: str, identity: str | None = None, *, apart: bool = False) -> str:
    id = new_id("n")
    write.insert(entities, [{"id": id, "identity": identity or new_id("p"), "scope": scope, "apart": apart}])
    return id


def mention(write: Write, ordinal: int, number: int, named: Mention, entity: str) -> None:
    said = {"name": named.name, "given": named.given, "role": named.role}
    write.insert(mentions, [{"ordinal": ordinal, "number": number, "entity": entity, **said}])


def identify(write: Write, entity: str, identity: str, *, apart: bool = False) -> None:
    plain.put(write, entities, {"id": entity}, {"identity": identity, "apart": apart})


def move(write: Write, row: Row[Any], entity: str) -> None:
    plain.put(write, mentions, {"ordinal": row.ordinal, "number": row.number}, {"entity": entity})
