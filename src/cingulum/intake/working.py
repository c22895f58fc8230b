"""Working memory: a few slots for what a session has in hand."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, timedelta

from cingulum.errors import InvalidInput
from cingulum.intake import claims, gate, remember
from cingulum.intake.desk import Desk
from cingulum.intake.duplicates import plainly_same
from cingulum.intake.keeper import Keeper
from cingulum.reports import Slot
from cingulum.store.slots import Held, Slots

# A fact lasts about three quarters of an hour, and an open thread four times that.
KEPT_A_MINUTE, THREAD_KEPT_A_MINUTE = 0.95, 0.987
FADED = 0.1
# A slot that has faded is still counted for this long, in case it comes up again.
RECURS_WITHIN = timedelta(days=7)
COMPARED_SLOTS = 200
NOMINATED = "recurred in working memory"


def _strength(held: Held, now: datetime) -> float:
    minutes = max(0.0, (now - held.at).total_seconds() / 60)
    return float((THREAD_KEPT_A_MINUTE if held.thread else KEPT_A_MINUTE) ** minutes)


def _slot(held: Held, now: datetime) -> Slot:
    return Slot(text=held.text, thread=held.thread, strength=_strength(held, now), times=held.times, memory=held.memory)


class Working:
    """Slots fade within the hour unless they are held again. A fact that recurs is nominated for the long term."""

    def __init__(self, desk: Desk, keeper: Keeper) -> None:
        self._desk = desk
        self._keeper = keeper
        self._slots = Slots(desk.folder, desk.store.owner)

    def hold(self, session: str, text: str, *, thread: bool = False) -> Slot:
        """Put a live fact, or with `thread` an unfinished matter, into a slot, or refresh the slot that has it."""
        session, now, scope = gate.name(session, "a session's id"), self._desk.clock(), self._desk.store.scope
        memory = remember.draft(
            gate.Gate(),
            text,
            "",
            kind=None,
            about=None,
            origin="extractor",
            scope=None,
            home_scope=scope,
            at=None,
            now=now,
        )
        if reason := self._keeper.screened(memory).reason:
            raise InvalidInput(f"it was not held, because it {reason}")
        with self._slots.using(write=True) as table:
            table.drop_before(now - RECURS_WITHIN)
            latest = table.latest(COMPARED_SLOTS, scope=scope)
            earlier = [each for each in latest if plainly_same(each.text, memory.title)]
            for each in latest:
                if each.session == session and (
                    each in earlier or claims.compare(each.text, memory.title, None) == "replaces"
                ):
                    table.drop(each)
            times = 1 + max((each.times for each in earlier), default=0)
            known = next((each.memory for each in earlier if each.memory), None)
            held = Held(scope, session, memory.title, bool(thread), times, now, known)
            table.put(held)
        if not (known or thread) and times >= self._desk.settings.lifecycle.nominate_after:
            nominee = replace(memory, reason=NOMINATED, session=session)
            held = held._replace(
                memory=self._keeper.admit(nominee, self._desk.operation("nominate", deliberate=False)).id
            )
            with self._slots.using(write=True) as table:
                table.put(held)
        return _slot(held, now)

    def slots(self, session: str, *, scope: str | None = None) -> list[Slot]:
        """What the session has in hand, strongest first. A new arrival pushes out the weakest."""
        now, scope = self._desk.clock(), self._desk.store.scope if scope is None else scope
        with self._slots.using(write=False) as table:
            slots = [
                _slot(each, now)
                for each in table.latest(COMPARED_SLOTS, scope=scope, session=gate.name(session, "a session's id"))
            ]
        live = sorted((each for each in slots if each.strength >= FADED), key=lambda each: -each.strength)
        return live[: self._desk.settings.lifecycle.working_slots]

    def release(self, session: str, text: str) -> bool:
        """Free a slot, as when a thread is closed. False if none held that."""
        session, text = gate.name(session, "a session's id"), gate.Gate().clean(text, "the text")
        with self._slots.using(write=True) as table:
            held = table.latest(COMPARED_SLOTS, scope=self._desk.store.scope, session=session)
            for each in (found := [each for each in held if plainly_same(each.text, text)]):
                table.drop(each)
        return bool(found)

    def _erase(self, ids: Collection[str], texts: Collection[str]) -> None:
        """For the brain's erase: the slots of these sessions or memories, and those that say the same."""
        with self._slots.using(write=True) as table:
            for each in table.latest(None):
                said = any(each.text in text or text in each.text or plainly_same(each.text, text) for text in texts)
                if said or each.memory in ids or each.session in ids:
                    table.drop(each)

    def _erase_all(self) -> None:
        with self._slots.using(write=True) as table:
            for each in table.latest(None):
                table.drop(each)

    def _close(self) -> None:
        self._slots.close()
