"""What the drives and the mood read of the memories."""

from collections import Counter
from datetime import datetime
from typing import Any

from sqlalchemy import Row, func

from cingulum.store.schema import memories
from cingulum.store.store import Store
from cingulum.store.write import Write


def standings(store: Store) -> Counter[str]:
    """How many current memories have each, in every scope."""
    named = ("quarantined", "unreviewed", "corroborated", "verified")
    query = store.select(memories, *(func.count().filter(memories.c.standing == each) for each in named))
    return Counter(dict(zip(named, store.rows(query.where(memories.c.state == "current"))[0], strict=True)))


def first_written(store: Store) -> datetime | None:
    rows = store.rows(store.select(memories, memories.c.written_at).order_by(memories.c.ordinal).limit(1))
    return rows[0].written_at if rows else None


def events_of(write: Write, session: str, since: datetime, after: int) -> list[Row[Any]]:
    """The current events of a session that are dated `since` then, and whose ordinals come `after` that one."""
    own = memories.c.session == session, memories.c.kind == "event", memories.c.state == "current"
    return [
        row for row in write.rows(write.select(memories).where(memories.c.at >= since, *own)) if row.ordinal > after
    ]
