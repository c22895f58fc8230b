"""`brain.intentions`."""

import builtins
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes, upcoming
from cingulum.errors import InvalidInput
from cingulum.intake import gate, remember
from cingulum.intake.gate import Who
from cingulum.intake.screening import screen
from cingulum.mind.intentions import cues, hearing
from cingulum.mind.intentions.entries import CANCELLED, DONE, RAISED, WAITING, Intention
from cingulum.mind.intentions.leaning import Leaning
from cingulum.store.write import Operation

NAME = "intentions"
# It must fit the prompt's budget beside other things.
MAX_CHARACTERS = 400
# Two for the same occasion that share this much of their words are one, as when a hook hears what a tool is then told.
SAME_WORDS = 0.7


class Intentions:
    """Reminders, and the promises heard in conversations. Each is raised once.

    `origin="person"` speaks for the person. Do not let an agent choose it.
    """

    def __init__(self, reach: Reach) -> None:
        self._reach, self._desk, self._ledger = reach, reach.desk, reach.ledger(Intention)
        self._leaning = Leaning(reach, NAME)

    def add(
        self,
        text: str,
        *,
        at: str | datetime | None = None,
        when: str | None = None,
        scope: str | None = None,
        origin: Who = "agent",
    ) -> Intention:
        """For a time (`at="Friday at 3pm"`) or an occasion (`when="I deploy"`). With neither, the text must say.

        By default a time holds in every scope, and an occasion in the brain's own.
        """
        self._reach.require(NAME)
        text = " ".join(gate.text(text, "a reminder").split())
        if at is not None and when is not None:
            raise InvalidInput("a reminder is for a time or for an occasion, not both")
        if at is not None:
            due = self._due(at)
            wanted = Intention(text=text, due=due.at, timed=due.timed)
        elif when is not None:
            cue = " ".join(gate.text(when, "the occasion").split()).removeprefix("when ")
            if not cues.telling(cue):
                raise InvalidInput('the occasion must name something, as in "I deploy to production"')
            wanted = Intention(text=text, cue=cue)
        else:
            wanted = self._read(text)
        if scope is None:
            scope = self._desk.store.scope if wanted.cue else scopes.GLOBAL
        by = "person" if gate.is_person(origin) else "agent"
        wanted = replace(wanted, by=by, scope=remember.scope_to_write(scope))
        return keep(self._reach, wanted, self._desk.operation("remind"))

    def list(self, *, closed: bool = False, scope: str | None = None) -> builtins.list[Intention]:
        """Those that wait, soonest first. `closed` adds those that were raised, done or cancelled."""
        seen_from = self._desk.store.scope if scope is None else scopes.checked(scope, reading=True)
        found = self._ledger.find(seen_from) if closed else self._ledger.open(seen_from)
        return sorted(found, key=lambda it: (it.state != WAITING, not it.due, upcoming.instant(it.due or it.at)))

    def get(self, id: str) -> Intention:
        return self._ledger.get(id)

    def snooze(self, id: str, until: str | datetime = "in 1 hour", *, origin: Who = "agent") -> Intention:
        """Have it raised then, even if it has been already.

        An agent cannot move one that the user asked for and has yet to be told.
        """
        by_person, held, due = gate.is_person(origin), self.get(id), self._due(until)
        if not by_person and _awaits_the_user(held) and held.due != due.at:
            raise InvalidInput(
                "the user asked for that reminder and has yet to be told, so an agent cannot move it; "
                "set one for the new time and cancel this one, which the user then confirms"
            )
        return self._change(id, "snooze", True, state=WAITING, due=due.at, timed=due.timed, cue="", sureness=1.0)

    def done(self, id: str, *, origin: Who = "agent", session: str | None = None) -> Intention:
        """An agent cannot close one that the user asked for and has yet to be told. It is left `claimed_as` done.

        A yes as the next message of the `session` closes it.
        """
        return self._close(id, "done", DONE, origin, session)

    def cancel(self, id: str, *, origin: Who = "agent", session: str | None = None) -> Intention:
        """It is held for the user as `done` is."""
        return self._close(id, "cancel", CANCELLED, origin, session)

    def _close(self, id: str, action: str, state: str, origin: Who, session: str | None) -> Intention:
        by_person, held = gate.is_person(origin), self.get(id)
        named = "" if session is None else gate.name(session, "a session's id")
        if not by_person and _awaits_the_user(held):
            return self._change(id, action, True, claimed_as=state, claimed_in=named)
        return self._change(id, action, state == DONE, state=state)

    def _change(self, id: str, action: str, welcome: bool, **changes: Any) -> Intention:
        before, changes = self.get(id), {"claimed_as": "", "claimed_in": "", **changes}
        after = self._ledger.change(id, lambda it: replace(it, held_by="", **changes), self._desk.operation(action))
        if before.is_inferred and before.state == RAISED:
            self._leaning.learn(welcome=welcome)
        return after

    def _due(self, at: str | datetime) -> upcoming.Upcoming:
        now = self._desk.clock()
        due = (
            upcoming.Upcoming(at, True) if isinstance(at, datetime) else upcoming.parse(gate.text(at, "the time"), now)
        )
        if gate.moment(due.at, "the time") + timedelta(not due.timed) < now:
            raise InvalidInput(f"{upcoming.wall(due.at):%Y-%m-%d %H:%M} is in the past")
        return due

    def _read(self, text: str) -> Intention:
        now, bare = self._desk.clock(), text.removeprefix("me ")
        opening, comma, rest = text.partition(", ")
        phrasings = [text, *[f"{opening}, remind me {rest}"] * bool(comma), f"remind me {bare}", f"remind me to {bare}"]
        for heard in (hearing.request(each, now) for each in phrasings if len(text) <= 2 * MAX_CHARACTERS):
            if isinstance(heard, Intention):
                return heard
            if heard and heard.schedule:
                raise InvalidInput("a reminder is raised once; what repeats is a routine: see `cingulum routines`")
        raise InvalidInput(f'say when: a time to come, such as {upcoming.EXAMPLES}, or an occasion, "when I deploy"')


def keep(reach: Reach, wanted: Intention, operation: Operation | None, sources: Sequence[str] = ()) -> Intention:
    """Store it, unless one that waits says the same."""
    if not wanted.text or len(wanted.text) + len(wanted.cue) > MAX_CHARACTERS:
        raise InvalidInput(f"a reminder must say what it is about, in at most {MAX_CHARACTERS} characters")
    if reasons := screen(f"{wanted.text}\n{wanted.cue}"):
        raise InvalidInput(f"the reminder was not kept, as it {reasons[0]}")
    with reach.ledger(Intention).writing(operation) as page:
        twin = next((each for each in page.find(state=WAITING) if _is_twin(each, wanted)), None)
        if twin and (wanted := _joined(twin, wanted)) == twin:
            return twin
        made = replace(wanted, state=WAITING, made=page.write.now, sources=tuple(sources))
        return page.put(replace(made, id=twin.id, sources=(*twin.sources, *sources)) if twin else made)


def _joined(twin: Intention, wanted: Intention) -> Intention:
    """The surer of the two, or the one with an hour. What either has of the user's words stays the user's."""
    fuller = twin if twin.sureness >= wanted.sureness and (twin.timed or not wanted.timed) else wanted
    if _is_the_users(fuller):
        return fuller
    users = next(filter(_is_the_users, (twin, wanted)), None)
    return replace(users, due=fuller.due, timed=fuller.timed) if users else fuller


def _is_the_users(intention: Intention) -> bool:
    return intention.by in ("person", "user") and not intention.is_inferred


def _awaits_the_user(intention: Intention) -> bool:
    return intention.state == WAITING and _is_the_users(intention)


def _is_twin(one: Intention, other: Intention) -> bool:
    if one.due and other.due:
        first, second = upcoming.wall(one.due), upcoming.wall(other.due)
        is_same = (
            abs(first - second) < timedelta(minutes=2) if one.timed and other.timed else first.date() == second.date()
        )
    else:
        is_same = (
            one.scope == other.scope and min(cues.overlap(one.cue, other.cue), cues.overlap(other.cue, one.cue)) > 0.5
        )
    shared = max(cues.overlap(one.text, other.text), cues.overlap(other.text, one.text))
    return is_same and one.scope in scopes.lineage(other.scope) and (shared >= SAME_WORDS or one.text == other.text)
