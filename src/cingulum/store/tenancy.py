"""All of one owner's rows at once."""

from sqlalchemy import select

from cingulum.store.database import Database
from cingulum.store.schema import owners
from cingulum.store.store import Store


def is_enrolled(store: Store) -> bool:
    return bool(store.rows(store.select(owners, owners.c.epoch)))


def enrolled(database: Database) -> list[str]:
    with database.reading() as connection:
        return list(connection.scalars(select(owners.c.owner)))
