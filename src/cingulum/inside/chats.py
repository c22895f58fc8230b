"""A chat as a page shows it again. The shelf has its words; the mode and the sources of each reply are notes."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.errors import NotFound
from cingulum.inside.names import clipped
from cingulum.inside.turns import MOST_NOTES
from cingulum.intake.remember import scope_to_write
from cingulum.records import Hit, Mode, StoredTurn
from cingulum.store import browsing, schema, shelf, wordings
from cingulum.store.notes import Note

# A source, with the number by which the reply cites it, if it does.
Source = tuple[int | None, Hit]


class Answered(NamedTuple):
    mode: Mode
    sources: list[Source]


class Chats:
    def __init__(self, reach: Reach) -> None:
        self._desk = reach.desk

    def within(self, session: str, otherwise: str) -> AbstractContextManager[None]:
        """This thread's calls are then made in the session's scope, or if there is no such session in the one given."""
        try:
            scope = shelf.session(self._desk.store.seen_from(scopes.EVERY), session).scope
        except NotFound:
            scope = scope_to_write(otherwise)
        return self._desk.acting(self._desk.actor, scope, self._desk.circle)

    def ending(self, session: str, turns: int) -> list[StoredTurn]:
        return shelf.last(self._desk.store, session, turns)

    def note(self, session: str, mode: Mode, sources: Sequence[Source]) -> None:
        """Of the reply that was just shelved. Each source is a note's subject, so that erasing it erases the note."""
        for turn in self.ending(session, 1):
            if turn.speaker == "assistant":
                now = self._desk.clock()
                self._desk.churn.note(Note(session, turn.id, now, "answer", turn.id, {"mode": mode}))
                for mark, hit in sources:
                    self._desk.churn.note(
                        Note(session, turn.id, now, "source", hit.id, {"mark": mark, "label": hit.label})
                    )

    def answered(self, session: str, turns: Sequence[StoredTurn]) -> dict[str, Answered]:
        """By the reply's turn. A source that has since been hidden or erased is left out."""
        ids, sources = {turn.id for turn in turns}, defaultdict[str, list[Source]](list)
        notes = [note for note in self._desk.churn.notes().of_session(session, MOST_NOTES) if note.exchange in ids]
        for note in notes:
            if note.what == "source" and (hit := self._memory(note) or self._quote(note)):
                sources[note.exchange].append((note.detail["mark"], hit))
        return {n.exchange: Answered(n.detail["mode"], sources[n.exchange]) for n in notes if n.what == "answer"}

    def _memory(self, note: Note) -> Hit | None:
        """In the words that it had then, which are those that its label was for."""
        memory = wordings.by_id(self._desk.store, [note.subject]).get(note.subject)
        if not memory or memory.state == "forgotten" or memory.standing == "quarantined":
            return None
        then = (memory.version > 1 and wordings.then(self._desk.store, memory.id, note.at)) or memory
        return Hit(
            id=memory.id,
            text=then.text,
            label=note.detail["label"],
            at=memory.at,
            scope=memory.scope,
            score=0,
            why={},
            kind=memory.kind,
            outdated=memory.state == "outdated",
        )

    def _quote(self, note: Note) -> Hit | None:
        turn = browsing.with_ids(self._desk.store, schema.turns, [note.subject]).get(note.subject)
        if not turn or turn.state == "forgotten":
            return None
        return Hit(
            id=turn.id,
            text=clipped(turn.text) or "A message without words",
            label=note.detail["label"],
            at=turn.at,
            scope=turn.scope,
            score=0,
            why={},
            session=turn.session,
            speaker=turn.speaker,
        )
