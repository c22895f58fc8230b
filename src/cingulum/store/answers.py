"""The answers to writes that came with an Idempotency-Key, so that a retry through any server does not write again."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Row
from sqlalchemy.exc import IntegrityError

from cingulum.errors import Busy, InvalidInput
from cingulum.store.schema import answers
from cingulum.store.store import Store
from cingulum.store.write import Write

KEPT = timedelta(days=1)
# A claim that has had no answer for this long is that of a server that died.
ABANDONED = timedelta(minutes=2)
_UNDER_WAY = "a request with that Idempotency-Key is still under way"


def claim(store: Store, key: str, request: str, now: datetime) -> str | None:
    """The earlier answer; or None, and then the caller must `keep` one or `release` the key."""
    if not (row := _enter(store, key, request, None, now)):
        return None
    if row.answer is None:
        raise Busy(_UNDER_WAY)
    if not row.answer:
        raise InvalidInput("a request with that Idempotency-Key was carried out, and its answer has since been erased")
    return str(row.answer)


def bind(store: Store, key: str, request: str, now: datetime) -> None:
    """Refuse the key to any other request. For a write that knows its own retry, and so needs no answer kept."""
    _enter(store, key, request, "", now)


def keep(store: Store, key: str, answer: str, *, of_an_erase: bool = False) -> None:
    """Not if it was blanked meanwhile, unless by the very erase whose answer it is."""
    with store.writing() as connection:
        row = answers.update().where(answers.c.owner == store.owner, answers.c.key == key)
        connection.execute((row if of_an_erase else row.where(answers.c.answer.is_(None))).values(answer=answer))


def release(store: Store, key: str) -> None:
    with store.writing() as connection:
        connection.execute(answers.delete().where(answers.c.owner == store.owner, answers.c.key == key))


def blank(write: Write) -> None:
    """For an erase, since an answer may quote anything. The keys stay, so that a late retry still writes nothing."""
    write.run(write.update(answers).values(answer=""))


def _enter(store: Store, key: str, request: str, answer: str | None, now: datetime) -> Row[Any] | None:
    """The row of an earlier try, or None if this is the first."""
    stale = (answers.c.at < now - KEPT) | (answers.c.answer.is_(None) & (answers.c.at < now - ABANDONED))
    earlier = store.select(answers).where(answers.c.key == key)
    try:
        with store.writing() as connection:
            connection.execute(answers.delete().where(answers.c.owner == store.owner, stale))
            if not (row := connection.execute(earlier).first()):
                values = {"owner": store.owner, "key": key, "request": request, "answer": answer, "at": now}
                connection.execute(answers.insert().values(values))
    except IntegrityError:  # Another server entered it first.
        with store.writing() as connection:
            if not (row := connection.execute(earlier).first()):
                raise Busy(_UNDER_WAY) from None
    if row and row.request != request:
        raise InvalidInput("that Idempotency-Key was used for a different request")
    return row
