"""A session as the attending faculties see it."""

from collections.abc import Sequence

from cingulum.attention.protocol import Moment, Step
from cingulum.attention.reach import Reach
from cingulum.cognition.actions import action_of
from cingulum.intake.capture import Capture
from cingulum.intake.desk import Desk
from cingulum.records import Evidence
from cingulum.store import shelf
from cingulum.store.rows import digest
from cingulum.turn.audit import effect, succeeded
from cingulum.turn.session import Session

SHELF_TURNS = 400
# Reading and searching are no deeds, and a door may add or leave them out.
_LOOKS = ("read ", "search ", "recall")


def of(reach: Reach, session: Session, message: str = "") -> Moment:
    return Moment(
        session=session.id,
        scope=session.scope,
        now=reach.desk.clock(),
        may_keep=Capture(reach.desk).allows(session.id, session.scope),
        number=session.messages,
        said=session.said,
        message=message,
        all_notes=session.notes,
        embed=reach.query,
    )


def shelved(desk: Desk, session: str) -> list[Evidence]:
    """A session's latest tool calls, with their results."""
    turns = shelf.last(desk.store, session, SHELF_TURNS)
    unnamed = iter([action_of(call.name, call.input) for turn in turns for call in turn.tool_calls if not call.id])
    actions: dict[str, str] = {}
    evidence: list[Evidence] = []
    # In order, since some models number their calls afresh in each turn.
    for turn in turns:
        actions |= {call.id: action_of(call.name, call.input) for call in turn.tool_calls if call.id}
        for each in turn.tool_results:
            evidence.append(Evidence(actions.get(each.call) or next(unnamed, "a tool"), each.output, each.ok))
    return evidence


def steps(evidence: Sequence[Evidence]) -> list[Step]:
    return [Step(each.action, each.output, succeeded(each), effect(each)) for each in _deeds(evidence)]


def new_steps(session: Session, evidence: Sequence[Evidence]) -> list[Step]:
    """Evidence may cover the whole session, or the latest part of it. What it shares with the last is not new."""
    deeds = _deeds(evidence)[-SHELF_TURNS:]
    marks = [digest(each.action, str(each.ok))[:6] for each in deeds]
    shared = next((size for size in range(len(marks), 0, -1) if session.steps[-size:] == marks[:size]), 0)
    session.steps = marks or session.steps
    return steps(deeds[shared:])


def _deeds(evidence: Sequence[Evidence]) -> list[Evidence]:
    return [each for each in evidence if not each.action.startswith(_LOOKS)]
