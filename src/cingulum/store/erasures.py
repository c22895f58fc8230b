"""When something was last erased, and by whom."""

from datetime import datetime

from sqlalchemy import func, select

from cingulum.store.database import Database
from cingulum.store.schema import owners, tombstones
from cingulum.store.store import Store


def latest(store: Store) -> datetime | None:
    at: datetime | None = store.rows(store.select(tombstones, func.max(tombstones.c.at)))[0][0]
    return at


def by_owner(database: Database) -> dict[str, int]:
    """How many times each owner has erased, for those who have."""
    with database.reading() as connection:
        rows = connection.execute(select(*owners.c["owner", "erasure"]).where(owners.c.erasure > 0))
        return {row.owner: row.erasure for row in rows}
