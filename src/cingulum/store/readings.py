"""The extractor's queue: how far each session has been read, and who is reading it."""

from datetime import datetime
from itertools import pairwise
from typing import Any

from sqlalchemy import Row, and_, func, or_

from cingulum.records import MERGED, Memory
from cingulum.store.erase import memory_digests
from cingulum.store.rows import to_memory
from cingulum.store.schema import memories, readings, tombstones, turns, versions
from cingulum.store.store import Store
from cingulum.store.write import Write

HEAD = 0
# Failures. The row that is given up on waits for a person.
UNUSABLE, UNREACHED, CAPPED, GIVEN_UP = "unusable", "unreached", "capped", "given up"
# An old conversation may have many more after it, and each is compared with each proposal.
MOST_DROPPED = 500

_UNREAD = readings.c.position < readings.c.until


def head(write: Write, session: str) -> Row[Any]:
    query = write.select(readings).where(readings.c.session == session, readings.c.part == HEAD)
    if not write.first(query):
        counts = dict.fromkeys(("position", "piece", "until", "invited", "attempts"), 0)
        free = {"due_at": write.now, "held_until": write.now, "holder": "", "failure": ""}
        write.insert(readings, [{"session": session, "part": HEAD, **counts, **free}])
    row: Row[Any] = write.first(query)
    return row


def change(write: Write, row: Row[Any], **values: Any) -> Row[Any] | None:
    """The row as it now is, or None if it has been erased or has changed hands."""
    same = [readings.c[name] == getattr(row, name) for name in ("session", "part", "holder")]
    return next(iter(write.rows(write.update(readings).where(*same).values(values).returning(readings))), None)


def set_aside(write: Write, row: Row[Any], until: int) -> None:
    """Keep the place of a window that cannot be read, so that the rest of the session can be."""
    part = write.next("serial")
    write.insert(readings, [{**row._asdict(), "part": part, "until": until, "holder": "", "failure": GIVEN_UP}])


def unread(source: Store | Write, session: str | None = None) -> list[Row[Any]]:
    query = source.select(readings).where(_UNREAD, *([] if session is None else [readings.c.session == session]))
    return source.rows(query.order_by(*readings.c["due_at", "session", "position"]))


def next_due(source: Store | Write, now: datetime, session: str | None, *, uninvited: bool) -> Row[Any] | None:
    query = source.select(readings).where(_UNREAD, readings.c.failure != GIVEN_UP)
    query = query.where(readings.c.due_at <= now, readings.c.held_until <= now)
    if session is not None:
        query = query.where(readings.c.session == session)
    if not uninvited:
        query = query.where(readings.c.position < readings.c.invited)
    return next(iter(source.rows(query.order_by(*readings.c["due_at", "session", "position"]).limit(1))), None)


def retry(write: Write, session: str | None) -> None:
    failed = readings.c.failure != "", or_(readings.c.holder == "", readings.c.held_until <= write.now)
    chosen = [] if session is None else [readings.c.session == session]
    afresh = {"failure": "", "attempts": 0, "due_at": write.now, "held_until": write.now}
    write.run(write.update(readings).where(*failed, *chosen).values(afresh))


def replies_from(write: Write, session: str, position: int) -> int:
    """How many of the user's messages have been answered. An agent may speak many times in one reply."""
    query = write.select(turns, turns.c.speaker).where(turns.c.session == session, turns.c.position >= position)
    spoken = query.where(turns.c.state != "forgotten", func.length(turns.c.text) > 0).order_by(turns.c.position)
    speakers = [row.speaker for row in write.rows(spoken) if row.speaker not in ("tool", "system")]
    return sum(one != "assistant" == other for one, other in pairwise(speakers))


def dropped_since(store: Store, moment: datetime) -> list[Memory]:
    """The memories that were forgotten, replaced or held back since then, which reading must not bring back."""
    latest = [versions.c[name] == memories.c[name] for name in ("owner", "ordinal", "version")]
    dropped = or_(memories.c.state != "current", memories.c.standing == "quarantined"), memories.c.reason != MERGED
    query = store.select(memories).join(versions, and_(*latest)).where(*dropped, store.in_scope(memories))
    query = query.where(versions.c.changed_at >= moment).order_by(versions.c.changed_at.desc())
    return list(map(to_memory, store.rows(query.limit(MOST_DROPPED))))


def was_erased(store: Store, memory: Memory, since: datetime) -> bool:
    """Whether these words were. Only a digest of them is left, so other words for the same pass."""
    named = tombstones.c.digest.in_(memory_digests(memory.id, None, memory.title, memory.body))
    return bool(store.rows(store.select(tombstones).where(named, tombstones.c.at >= since)))
