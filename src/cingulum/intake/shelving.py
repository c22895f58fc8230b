"""Put a live conversation's turns on the shelf."""

from collections.abc import Iterable

from cingulum.errors import InvalidInput
from cingulum.intake import gate, remember, stale
from cingulum.intake.desk import Desk
from cingulum.records import Recorded, Turn
from cingulum.store import shelf


def record(
    desk: Desk, session: str, turns: Iterable[Turn], scope: str | None, source: str = "", *, embed: bool = True
) -> Recorded:
    session = gate.name(session, "a session's id")
    if not isinstance(turns, Iterable):
        raise InvalidInput("turns must be a list of cingulum.Turn")
    source = gate.text(source, "the source") and gate.name(source, "the source")
    cleaned = list(map(gate.Gate().turn, turns))
    scope = None if scope is None else remember.scope_to_write(scope)
    with desk.writing(desk.operation("record", deliberate=False), bulk=not embed) as write:
        if scope is None:
            scope = header.scope if (header := shelf.header(write, session)) else desk.store.scope
        placed = shelf.append(write, session, [shelf.Arriving(turn, scope) for turn in cleaned], source)
        stale.mark_new_turns(
            write, list(write.changed), min((turn.at or write.now for turn in cleaned), default=write.now)
        )
    recorded = Recorded(each.id for each in placed if each.id)
    recorded.operation = write.operation_id
    return recorded
