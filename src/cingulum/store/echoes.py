"""Turns that state what a replaced memory said. They are outdated for as long as it is."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Row, and_

from cingulum.records import MERGED, Memory
from cingulum.store.rows import batches
from cingulum.store.schema import memories, turns
from cingulum.store.write import Write


def mark(write: Write, ordinals: Sequence[int], replaced: Row[Any]) -> None:
    if ordinals:
        marks = {"echoes": replaced.ordinal, "newer": replaced.replaced_by, "until": replaced.until}
        write.run(write.update(turns).where(turns.c.ordinal.in_(ordinals)).values(marks))
        write.changed += ordinals


def follow(write: Write, ordinal: int, memory: Memory | None) -> None:
    """Bring the marks into line with their memory, which is None if it has been erased."""
    if marked := write.rows(write.select(turns, turns.c.ordinal).where(turns.c.echoes == ordinal)):
        newer, until = (memory.replaced_by, memory.until) if memory and memory.reason != MERGED else (None, None)
        write.run(write.update(turns).where(turns.c.echoes == ordinal).values(newer=newer, until=newer and until))
        write.changed += [row.ordinal for row in marked]


def replaced_after(write: Write, moment: datetime, limit: int) -> list[Row[Any]]:
    """The latest memories to be replaced after a moment, each with the `new_title` of its successor."""
    newer = memories.alias()
    query = write.select(memories, memories, newer.c.title.label("new_title"))
    query = query.join_from(
        memories, newer, and_(newer.c.owner == memories.c.owner, newer.c.id == memories.c.replaced_by)
    )
    query = query.where(memories.c.replaced_by.is_not(None), memories.c.until > moment, memories.c.reason != MERGED)
    return write.rows(query.order_by(memories.c.until.desc()).limit(limit))


def unmarked(write: Write, ordinals: Sequence[int]) -> list[Row[Any]]:
    query = write.select(turns, *turns.c["ordinal", "text", "at", "scope"])
    query = query.where(turns.c.newer.is_(None))
    return [row for some in batches(ordinals) for row in write.rows(query.where(turns.c.ordinal.in_(some)))]
