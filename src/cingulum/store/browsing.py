"""The shelf as a person pages through it. No read grows with the number of sessions."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Row, Table, func, text, tuple_

from cingulum.store.rows import batches
from cingulum.store.schema import memories, operations, sessions, turns, versions
from cingulum.store.shelf import NEWEST_FIRST
from cingulum.store.store import Store
from cingulum.store.write import WITHDRAWN

_NOT_PEOPLE = ("assistant", "tool", "system")
_SHOWS = turns.c.state != "forgotten"


def page(store: Store, limit: int, before: tuple[datetime, int] | None, **equal: str) -> list[Row[Any]]:
    """Sessions, newest first. `before` is an `ended_at` and a `serial`."""
    query = store.select(sessions).filter_by(**equal).order_by(*NEWEST_FIRST).limit(limit)
    return store.rows(query.where(tuple_(*sessions.c["ended_at", "serial"]) < before) if before else query)


def choices(store: Store, name: Literal["scope", "source"], state: str, limit: int) -> list[str]:
    """It skips from each value to the next, where DISTINCT would read every session."""
    column, found = sessions.c[name], list[str]()
    query = store.select(sessions, column).where(sessions.c.state == state).order_by(column).limit(1)
    while len(found) < limit and (rows := store.rows(query.where(column > found[-1]) if found else query)):
        found.append(rows[0][0])
    return found


def showing(store: Store, ids: Collection[str]) -> list[str]:
    """Which of these sessions have a turn that is not forgotten."""
    return [id for id, row in with_ids(store, sessions, ids, "state").items() if row.state == "current"]


def opening(store: Store, session: str, characters: int, among: int, *, forgotten: bool) -> str:
    """The first words that a person said in its first turns, or else that anyone did."""
    query = store.select(turns, turns.c.speaker, func.substr(turns.c.text, 1, characters)).order_by(turns.c.position)
    query = query.where(turns.c.session == session, turns.c.position < among, turns.c.text != "")
    rows = store.rows(query if forgotten else query.where(_SHOWS))
    best = min(rows, key=lambda row: row.speaker in _NOT_PEOPLE, default=None)
    return str(best[1]) if best else ""


def stretch(
    store: Store, session: str, start: int, limit: int, *, forgotten: bool, backwards: bool = False
) -> list[Row[Any]]:
    """The turns from a position on, or the positions before it."""
    query = store.select(turns, *[turns.c.position] * backwards).limit(limit)
    query = query.where(turns.c.session == session, turns.c.operation != WITHDRAWN if forgotten else _SHOWS)
    if backwards:
        return store.rows(query.where(turns.c.position < start).order_by(turns.c.position.desc()))
    return store.rows(query.where(turns.c.position >= start).order_by(turns.c.position))


def heads(store: Store, session: str, characters: int, limit: int, *, replies: bool) -> list[Row[Any]]:
    """The beginnings of its latest replies, or of what was replied to, oldest first."""
    head = func.substr(turns.c.text, 1, characters).label("head")
    whose = turns.c.speaker == "assistant" if replies else turns.c.speaker.not_in(("assistant", "tool"))
    query = store.select(turns, *turns.c["id", "at", "written_at"], head).where(turns.c.session == session, whose)
    return store.rows(query.where(_SHOWS, turns.c.text != "").order_by(turns.c.position.desc()).limit(limit))[::-1]


def drawn_from(store: Store, session: str, limit: int) -> list[Row[Any]]:
    """The memories written in a session, and those of no session, such as dreams, that cite its turns."""
    kept = store.select(memories).where(memories.c.state != "forgotten").limit(limit)
    rows = store.rows(kept.where(memories.c.session == session))
    first = store.select(turns, turns.c.ordinal).where(turns.c.session == session).order_by(turns.c.position).limit(1)
    later = store.select(memories, *memories.c["id", "sources"]).order_by(memories.c.ordinal).limit(limit)
    citing = store.rows(
        later.where(text("session is null and sources != ''"), memories.c.ordinal > first.scalar_subquery())
    )
    cited = with_ids(store, turns, {id for row in citing for id in row.sources}, "session")
    ids = [row.id for row in citing if any(id in cited and cited[id].session == session for id in row.sources)]
    rows += store.rows(kept.where(memories.c.id.in_(ids))) if ids else []
    return sorted(rows, key=lambda row: row.ordinal)


def with_ids(store: Store, table: Table, ids: Collection[str], *names: str) -> dict[str, Row[Any]]:
    query = store.select(table, *table.c[("id", *names)]) if names else store.select(table)
    return {row.id: row for some in batches(list(ids)) for row in store.rows(query.where(table.c.id.in_(some)))}


def title_then(store: Store, ordinal: int, version: int) -> str | None:
    query = store.select(versions, versions.c.title).where(versions.c.ordinal == ordinal, versions.c.version == version)
    return next((row.title for row in store.rows(query)), None)


def forgetting(store: Store, session: str) -> str | None:
    """The operation that last hid any of its turns, if it can be undone."""
    hidden = store.select(turns, turns.c.operation).where(turns.c.session == session, ~_SHOWS)
    query = store.select(operations, operations.c.id).where(operations.c.id.in_(hidden), ~operations.c.undone)
    query = query.where(operations.c.action == "forget").order_by(operations.c.serial.desc())
    return next((row.id for row in store.rows(query.limit(1))), None)
