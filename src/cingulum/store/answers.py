"""The answers to writes that came with an Idempotency-Key, so that a retry through any server does not write again."""

from datetime import datetime, timedelta

from sqlalchemy.exc import IntegrityError

from cingulum.errors import Busy, InvalidInput
from cingulum.store.schema import answers
from cingulum.store.store import Store
from cingulum.store.write import Write

KEPT = timedelta(days=1)
# A claim that has had no answer for this long is that of a server that died.
ABANDONED = timedelta(minutes=2)


def claim(store: Store, key: str, request: str, now: datetime) -> str | None:
    """The earlier answer; or None, and then the caller must `keep` one or `release` the key."""
    own = answers.c.owner == store.owner
    stale = (answers.c.at < now - KEPT) | (answers.c.answer.is_(None) & (answers.c.at < now - ABANDONED))
    try:
        with store.writing() as connection:
            connection.execute(answers.delete().where(own, stale))
            if not (row := connection.execute(store.select(answers).where(answers.c.key == key)).first()):
                connection.execute(answers.insert().values(owner=store.owner, key=key, request=request, at=now))
                return None
    except IntegrityError:
        row = None
    if row and row.request != request:
        raise InvalidInput("that Idempotency-Key was used for a different request")
    if not row or row.answer is None:
        raise Busy("a request with that Idempotency-Key is still under way")
    if not row.answer:
        raise InvalidInput("a request with that Idempotency-Key was carried out, and its answer has since been erased")
    return str(row.answer)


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
