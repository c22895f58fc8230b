"""Sessions and their turns, verbatim."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Row, Select, and_, case, func

from cingulum.errors import NotFound
from cingulum.records import Session, State, StoredTurn, Turn
from cingulum.store.rows import BATCH, batches, digest, new_id, pack_tools, to_turn
from cingulum.store.schema import sessions, turns
from cingulum.store.store import Store
from cingulum.store.write import WITHDRAWN, Write

NEWEST_FIRST = sessions.c.ended_at.desc(), sessions.c.serial.desc()
_TOTALS = func.min(turns.c.at).label("started_at"), func.max(turns.c.at).label("ended_at"), func.count().label("turns")


class Arriving(NamedTuple):
    turn: Turn
    scope: str
    id: str | None = None
    state: State = "current"


class Placed(NamedTuple):
    """`id` is None for a turn that was erased."""

    id: str | None
    added: bool


def turn_digest(session: str, key: str) -> str:
    return digest("turn", session, key)


def title_digest(session: str) -> str:
    return digest("title", session)


def header(write: Write, session: str) -> Row[Any] | None:
    row: Row[Any] | None = write.first(write.select(sessions).where(sessions.c.id == session))
    return row


def append(write: Write, session: str, arriving: Sequence[Arriving], source: str = "") -> list[Placed]:
    """Add the turns that the session does not have, and has not had erased."""
    keys = [each.turn.key for each in arriving if each.turn.key is not None]
    known = _known(write, session, keys, [each.id for each in arriving if each.id])
    erased = write.buried([turn_digest(session, key) for key in keys]) if write.counters["erasure"] else set()
    existing = header(write, session)
    progress = existing._asdict() if existing else {"next_position": 0, "last_spoken": 0}
    progress["serial"] = existing.serial if existing else write.next("serial")
    placed: list[Placed] = []
    in_this_batch: dict[str | None, str | None] = {}
    fresh, is_miscounted = [], False
    for each in arriving:
        key = each.turn.key
        if key is not None and (key in in_this_batch or (erased and turn_digest(session, key) in erased)):
            placed.append(Placed(in_this_batch.get(key), False))
        elif row := known.get(("key", key)) or known.get(("id", each.id)):
            placed.append(Placed(row.id, _revive(write, row, each)))
            is_miscounted |= placed[-1].added
        else:
            fresh.append(_new_row(write, session, each, progress))
            placed.append(Placed(fresh[-1]["id"], True))
        in_this_batch[key] = placed[-1].id
    write.insert(turns, fresh)
    if fresh:
        shown = [row["at"] for row in fresh if row["state"] != "forgotten"]
        progress |= _grown(existing, shown or [write.now])
        if existing:
            write.run(write.update(sessions).where(sessions.c.id == session).values(progress))
        else:
            described = {"id": session, "title": "", "scope": fresh[0]["scope"], "source": source}
            write.insert(sessions, [{**described, **progress}])
        is_miscounted |= not shown
    if is_miscounted:
        recount(write, [session])
    return placed


def _grown(existing: Row[Any] | None, times: Sequence[datetime]) -> dict[str, Any]:
    count = len(times)
    if existing and existing.state == "current":
        count, times = count + existing.turns, [*times, existing.started_at, existing.ended_at]
    return {"state": "current", "turns": count, "started_at": min(times), "ended_at": max(times)}


def recount(write: Write, ids: Iterable[str]) -> None:
    """After turns of these sessions were hidden, brought back or erased."""
    state = case(
        (turns.c.state != "forgotten", "current"), (turns.c.operation != WITHDRAWN, "forgotten"), else_="withdrawn"
    ).label("standing")
    query = write.select(turns, turns.c.session, state, *_TOTALS).group_by(turns.c.session, "standing")
    for some in batches(list(set(ids))):
        rows = sorted(write.rows(query.where(turns.c.session.in_(some))), key=lambda row: row.standing, reverse=True)
        # By the alphabet, the most visible state comes last.
        for id, row in {row.session: row for row in rows}.items():
            totals = {"state": row.standing, "turns": row.turns, "started_at": row.started_at, "ended_at": row.ended_at}
            write.run(write.update(sessions).where(sessions.c.id == id).values(totals))


def _known(write: Write, session: str, keys: Sequence[str], ids: Sequence[str]) -> dict[tuple[str, str | None], Any]:
    query = write.select(turns, *turns.c["ordinal", "id", "key", "session", "state", "operation"])
    known: dict[tuple[str, str | None], Any] = {}
    for some in batches(keys):
        known |= {
            ("key", row.key): row for row in write.rows(query.where(turns.c.session == session, turns.c.key.in_(some)))
        }
    for some in batches(ids):
        known |= {("id", row.id): row for row in write.rows(query.where(turns.c.id.in_(some)))}
    return known


def _revive(write: Write, row: Row[Any], arriving: Arriving) -> bool:
    """A turn whose import was undone comes back when it is imported again, perhaps into another scope."""
    if row.operation == WITHDRAWN:
        _set_state(write, [row], arriving.state, None)
        write.run(write.update(turns).where(turns.c.ordinal == row.ordinal).values(_content(write, arriving)))
        write.run(write.update(sessions).where(sessions.c.id == row.session).values(scope=arriving.scope))
    return bool(row.operation == WITHDRAWN)


def _content(write: Write, arriving: Arriving) -> dict[str, Any]:
    turn = arriving.turn
    said = {"speaker": turn.speaker, "text": turn.text, "thinking": turn.thinking, "tools": pack_tools(turn)}
    at = turn.at or write.now
    return {
        **said,
        "scope": arriving.scope,
        "at": at,
        "utc_offset": int((at.utcoffset() or timedelta()).total_seconds()),
    }


def _new_row(write: Write, session: str, arriving: Arriving, progress: dict[str, Any]) -> dict[str, Any]:
    turn = arriving.turn
    row: dict[str, Any] = {
        "ordinal": write.next("ordinal"),
        "id": arriving.id or new_id("t"),
        "session": session,
        "session_serial": progress["serial"],
        "position": progress["next_position"],
        "previous": progress["last_spoken"],
        "state": arriving.state,
        "operation": write.operation.id,
        "written_at": write.now,
        "key": turn.key,
        **_content(write, arriving),
    }
    write.note(row["ordinal"], None)
    progress["next_position"] += 1
    if turn.text:
        progress["last_spoken"] = row["ordinal"]
    return row


def set_title(write: Write, session: str, title: str) -> None:
    if not write.buried([title_digest(session)]):
        write.run(write.update(sessions).where(sessions.c.id == session, sessions.c.title != title).values(title=title))


def set_state(write: Write, rows: Sequence[Row[Any]], state: State, shows: str | None = None) -> None:
    _set_state(write, rows, state, shows)
    recount(write, (row.session for row in rows))


def _set_state(write: Write, rows: Sequence[Row[Any]], state: State, shows: str | None) -> None:
    operation = write.operation.id if shows is None else shows
    for some in batches([row.ordinal for row in rows]):
        write.run(write.update(turns).where(turns.c.ordinal.in_(some)).values(state=state, operation=operation))
    for row in rows:
        write.note(row.ordinal, row, shows)


def _with_forgotten(store: Store) -> Select[Any]:
    described = sessions.c["id", "title", "scope", "source"]
    its = and_(turns.c.owner == sessions.c.owner, turns.c.session == sessions.c.id, turns.c.operation != WITHDRAWN)
    return store.select(sessions, *described, *_TOTALS).join(turns, its).group_by(*described)


def session(store: Store, id: str) -> Session:
    rows = store.rows(_with_forgotten(store).where(sessions.c.id == id))
    if not rows:
        raise NotFound(f"the session {id!r} has no turns: the write that added them was undone")
    return Session(**rows[0]._mapping)


def newest(
    store: Store, limit: int | None = None, *, forgotten: bool = False, source: str | None = None
) -> list[Session]:
    if forgotten:
        query = _with_forgotten(store).order_by(func.max(turns.c.at).desc())
    else:
        query = store.select(sessions, *(sessions.c[each.name] for each in fields(Session)))
        query = query.where(sessions.c.state == "current").order_by(*NEWEST_FIRST)
    query = query.where(store.in_scope(sessions))
    query = query if source is None else query.where(sessions.c.source == source)
    return [Session(**row._mapping) for row in store.rows(query.limit(limit))]


def last(store: Store, session: str, count: int) -> list[StoredTurn]:
    query = store.select(turns).where(turns.c.session == session, turns.c.state != "forgotten")
    return list(map(to_turn, reversed(store.rows(query.order_by(turns.c.position.desc()).limit(count)))))


def read(
    store: Store, session: str, start: int = 0, *, forgotten: bool = False, page: int = BATCH
) -> Iterator[StoredTurn]:
    shown = turns.c.operation != WITHDRAWN if forgotten else turns.c.state != "forgotten"
    query = store.select(turns).where(turns.c.session == session, shown).order_by(turns.c.position).limit(page)
    while rows := store.rows(query.where(turns.c.position >= start)):
        yield from map(to_turn, rows)
        start = rows[-1].position + 1


def edge(store: Store, session: str, position: int | None) -> tuple[int, int] | None:
    """The session's serial, and the ordinal of the last turn that says something before `position`."""
    query = store.select(turns, *turns.c["session_serial", "ordinal"]).where(
        turns.c.session == session, turns.c.text != ""
    )
    query = query if position is None else query.where(turns.c.position < position)
    rows = store.rows(query.order_by(turns.c.position.desc()).limit(1))
    return (rows[0].session_serial, rows[0].ordinal) if rows else None
