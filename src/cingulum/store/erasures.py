"""When something was last erased."""

from datetime import datetime

from sqlalchemy import func

from cingulum.store.schema import tombstones
from cingulum.store.store import Store


def latest(store: Store) -> datetime | None:
    at: datetime | None = store.rows(store.select(tombstones, func.max(tombstones.c.at)))[0][0]
    return at
