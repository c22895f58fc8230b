"""Chat. Each message is one request, whose answer is a line for each thing that happens."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, suppress
from functools import partial
from typing import Any, cast
from urllib.parse import quote

from cingulum.chat import one_message
from cingulum.chat.modes import HARNESSES
from cingulum.chat.reply import Reply
from cingulum.chat.speaking import SHOWN_CHARACTERS
from cingulum.errors import Error, ModelUnavailable
from cingulum.inside.chats import Answered, Chats, Source
from cingulum.inside.search import Finder
from cingulum.intake import gate
from cingulum.records import Hit, Mode, Piece, StoredTurn
from cingulum.web.rendering import address, day
from cingulum.web.routes import Action, Page
from cingulum.web.visit import Answer, Emit, Visit

Line = dict[str, Any]
TURNS_SHOWN = 100
GONE = "That conversation is no longer there, so this begins a new one."


def show(visit: Visit) -> Answer:
    brain, asked = visit.brain, visit.get("id")
    with _scoped(visit):
        chats, scope = visit.part(Chats), brain.scope
        session = one_message.resumable(brain, asked) if asked and brain.models.chat else None
        turns = chats.ending(session.id, TURNS_SHOWN) if session else []
        answered = chats.answered(session.id, turns) if session else {}
    last = next((turn.text for turn in reversed(turns) if turn.speaker == "assistant" and turn.text), "")
    return visit.render(
        "chat.html",
        session=session,
        is_gone=bool(asked and brain.models.chat and not session),
        is_cut=bool(session and session.turns > TURNS_SHOWN),
        past={"lines": list(_replayed(turns, answered)), "tone": _tone(visit, last)},
        has_model=bool(brain.models.chat),
        mode=brain.settings.chat.mode,
        scope=scope,
        scopes=sorted({"", scope, *visit.part(Finder).scopes()}),
        config=brain.path / "config.toml" if visit.visitor.local else None,
    )


def send(visit: Visit) -> Answer:
    message, mode = visit.need("message"), cast(Mode, visit.get("mode") or visit.brain.settings.chat.mode)
    work = _converse if visit.brain.models.chat else _look_up
    mode, scoped = gate.choice(mode, Mode, "the mode"), _scoped(visit)

    def scoped_work(emit: Emit) -> None:
        with scoped:
            work(visit, message, mode, emit)

    return visit.stream(scoped_work)


def begin(visit: Visit) -> Answer:
    with _scoped(visit):
        if visit.get("id") and (session := one_message.resumable(visit.brain, visit.get("id"))):
            one_message.end(visit.brain, session.id)
        return visit.done(to=address("/chat", scope=visit.brain.scope))


def _scoped(visit: Visit) -> AbstractContextManager[None]:
    """A conversation stays in the project in which it began."""
    return visit.part(Chats).within(visit.get("id"), visit.get("scope", visit.brain.scope))


def _converse(visit: Visit, message: str, mode: Mode, emit: Emit) -> None:
    asked = visit.get("id")
    session = one_message.resumable(visit.brain, asked) if asked else None
    if asked and not session:
        emit({"kind": "notice", "text": GONE})
    events = one_message.answer(visit.brain, session.id if session else None, message, mode, partial(_discreet, visit))
    with closing(events):
        for event in events:
            if isinstance(event, one_message.Begun):
                asked = event.session
            emit(_replied(visit, asked, event) if isinstance(event, Reply) else _line(visit, event))


def _look_up(visit: Visit, message: str, mode: Mode, emit: Emit) -> None:
    """With no model to write an answer, the evidence is the answer."""
    depth = HARNESSES[mode].research if mode in HARNESSES else None
    found = visit.brain.research(message, mode=depth or "research", use_model=False)
    for line in found.degraded:
        emit({"kind": "notice", "text": _discreet(visit, line)})
    text = "This is the nearest that memory holds." if found.evidence else "Memory holds nothing on that."
    emit({"kind": "reply", "text": text, "sources": _listed(_sources({}, found.evidence)), "tone": None})


def _replied(visit: Visit, session: str, reply: Reply) -> Line:
    # The model's own search can find the message that it is answering, and its own call.
    sources = _sources(reply.sources, [hit for hit in reply.memories if hit.kind or hit.session != session])
    visit.part(Chats).note(session, reply.mode, sources)
    return {"kind": "reply", "text": reply.text, "sources": _listed(sources), "tone": _tone(visit, reply.text)}


def _line(visit: Visit, event: one_message.Event | None) -> Line:
    match event:
        case one_message.Begun(session):
            return {"kind": "session", "id": session}
        case Piece(kind, text):
            return {"kind": kind, "text": _discreet(visit, text) if kind in ("notice", "tool") else text}
        case one_message.Afterwards(findings, news):
            faults = [
                {"quote": each.quote, "message": each.message, "to": each.memory and f"/memories/{quote(each.memory)}"}
                for each in findings
                if each.kind != "praise"
            ]
            return {"kind": "afterwards", "findings": faults, "news": [_discreet(visit, line) for line in news]}
        case _:
            return {"kind": "pulse"}


def _sources(cited: Mapping[int, Hit], shown: Sequence[Hit]) -> list[Source]:
    """What the reply cites, by its marks, and then the rest of what the model was shown."""
    ids = {hit.id for hit in cited.values()}
    return [*cited.items(), *((None, hit) for hit in shown if hit.id not in ids)]


def _listed(sources: Sequence[Source]) -> list[Line]:
    return [
        {
            "mark": mark,
            "label": hit.label,
            "text": hit.excerpt or hit.text,
            "to": address(f"/memories/{hit.id}") if hit.kind else address("/conversation", id=hit.session, turn=hit.id),
            "about": [
                *([] if hit.kind else [f"said by {'you' if hit.speaker == 'user' else hit.speaker}"]),
                day(hit.at),
                *([f"from {hit.owner}"] if hit.owner else []),
                *(["outdated"] if hit.outdated else ["may be outdated"] if hit.newer else []),
            ],
        }
        for mark, hit in sources
    ]


def _replayed(turns: Sequence[StoredTurn], answered: Mapping[str, Answered]) -> Iterator[Line]:
    """The shelf's turns, as the lines that once told of them."""
    for turn in turns:
        if turn.speaker == "user":
            yield {"kind": "user", "text": turn.text}
        elif turn.speaker == "assistant":
            if turn.thinking:
                yield {"kind": "thinking", "text": turn.thinking}
            if turn.text:
                yield {"kind": "text", "text": turn.text}
            if how := answered.get(turn.id):
                yield {"kind": "mode", "text": how.mode}
                yield {"kind": "reply", "text": turn.text, "sources": _listed(how.sources)}
            for call in turn.tool_calls:
                yield {"kind": "tool", "text": f"{call.name} {' '.join(call.input.split())[:SHOWN_CHARACTERS]}"}


def _tone(visit: Visit, reply: str) -> str | None:
    """None where tone is not read, as with the faculty switched off."""
    with suppress(ModelUnavailable):
        return visit.brain.tone(reply).emotion if reply.strip() else None
    return None


def _discreet(visit: Visit, line: str) -> str:
    return str(visit.told(Error(line)))


ROUTES: list[Page | Action] = [Page("/chat", show), Action("/chat/send", send), Action("/chat/new", begin)]
