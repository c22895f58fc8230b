"""The shelf by date, and one conversation with what the brain did at each turn."""

from collections import defaultdict
from datetime import UTC, datetime
from itertools import groupby

from cingulum.errors import Error, InvalidInput, NotFound
from cingulum.inside.conversations import Conversations, Key
from cingulum.inside.turns import Turns
from cingulum.intake import gate
from cingulum.web.rendering import address, counted, day
from cingulum.web.routes import Action, Page
from cingulum.web.visit import Answer, Visit

# Stands for the empty scope or source, since an empty field means any.
NONE = "-"
_LAST_SERIAL = 2**62


def shelf(visit: Visit) -> Answer:
    part, forgotten = visit.part(Conversations), bool(visit.get("forgotten"))
    chosen = {name: visit.get(name) for name in ("scope", "source")}
    equal = {name: "" if value == NONE else value for name, value in chosen.items() if value}
    listing = part.listed(_before(visit), forgotten=forgotten, **equal)
    following = listing.next and {"before": listing.next[0].astimezone(UTC).isoformat(), "serial": listing.next[1]}
    return visit.render(
        "conversations.html",
        days=[list(its) for _, its in groupby(listing.sessions, lambda session: day(session.ended_at))],
        following=following,
        chosen=chosen,
        date=visit.get("date"),
        is_paged=bool(visit.get("before") or visit.get("date")),
        forgotten=forgotten,
        scopes=part.choices("scope", forgotten=forgotten),
        sources=part.choices("source", forgotten=forgotten),
        none_chosen=NONE,
    )


def _before(visit: Visit) -> Key | None:
    if before := visit.get("before"):
        try:
            return datetime.fromisoformat(before).astimezone(UTC), visit.number("serial")
        except (ValueError, OverflowError):
            raise InvalidInput("that is not the address of a page of conversations") from None
    end = visit.date("date", end=True)
    return (gate.moment(end, "the date"), _LAST_SERIAL) if end else None


def conversation(visit: Visit) -> Answer:
    part = visit.part(Conversations)
    opened = part.turn(visit.get("turn")) if visit.get("turn") else None
    session, forgotten = part.get(opened.session if opened and not visit.get("id") else visit.need("id"))
    if opened and opened.session != session.id:
        raise NotFound("that turn is not in this conversation")
    stretch = part.stretch(session.id, opened or visit.number("start"), forgotten=forgotten)
    drawn, drawn_from = part.drawn(session.id), defaultdict(list)
    for memory in drawn:
        for source in memory.sources:
            drawn_from[source].append(memory)
    return visit.render(
        "conversation.html",
        session=session,
        forgotten=forgotten,
        forgetting=part.forgetting(session.id) if forgotten else None,
        stretch=stretch,
        opened=opened.id if opened else None,
        beside=visit.part(Turns).beside(session.id, stretch.turns),
        drawn=drawn,
        drawn_from=drawn_from,
    )


def whole_turn(visit: Visit) -> Answer:
    turn = visit.part(Conversations).turn(visit.need("id"))
    return visit.render("conversation_turn.html", turn=turn, session=visit.part(Conversations).get(turn.session)[0])


def forget(visit: Visit) -> Answer:
    session, _ = visit.part(Conversations).get(visit.need("id"))
    operation = visit.brain.forget(session.id)
    return visit.done("Forgotten.", to=address("/conversation", id=session.id), undo=[operation])


def ask_to_erase(visit: Visit) -> Answer:
    part = visit.part(Conversations)
    session, _ = part.get(visit.need("id"))
    return visit.render("conversation_erase.html", session=session, drawn=part.drawn(session.id))


def erase(visit: Visit) -> Answer:
    session, _ = visit.part(Conversations).get(visit.need("id"))
    if not visit.get("sure"):
        raise InvalidInput("nothing was erased: tick the box to confirm it")
    erased = visit.brain.erase(session.id)
    beyond = [str(visit.told(Error(each))) for each in erased.out_of_reach]
    said = f"Erased {counted(len(erased.ids), 'item')}. Out of reach: {'; '.join(beyond)}."
    return visit.done(said, to="/conversations")


ROUTES: list[Page | Action] = [
    Page("/conversations", shelf),
    Page("/conversation", conversation),
    Page("/conversation/turn", whole_turn),
    Page("/conversation/erase", ask_to_erase),
    Action("/conversation/erase", erase),
    Action("/conversation/forget", forget),
]
