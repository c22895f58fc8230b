"""What went into the prompt of each turn on the shelf, whether it was used, and what the audit found."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Row

from cingulum.attention.reach import Reach
from cingulum.inside.names import Name, Names
from cingulum.records import FindingKind, Label, StoredTurn
from cingulum.store import browsing
from cingulum.store.notes import Note
from cingulum.turn import noting

# In a longer session, the earlier turns go without their notes.
MOST_NOTES, MOST_TURNS = 20_000, 4000
# A client may reword a message for its transcript, but dates it within moments of the hook.
REWORDED_WITHIN = timedelta(seconds=5)
# A caller may shelve a turn before the loop sees it, but not long before.
SHELVED_AHEAD = timedelta(minutes=10)
NEIGHBOURS = 10


class Use(NamedTuple):
    """`turn` is None while the message is not on the shelf, and `used` where the judge made no call."""

    session: str
    turn: str | None
    at: datetime
    used: bool | None


@dataclass(frozen=True, kw_only=True)
class Injected:
    """`by` is the faculty or the step that bid, and is empty for plain recall. A memory or a quote has a `label`.

    `name` is None if the line had no record of its own, or that is gone, or it is the organisation `owner`'s.
    """

    by: str
    when: noting.When
    name: Name | None
    label: Label | None
    version: int | None
    owner: str | None
    used: bool | None


@dataclass(frozen=True, kw_only=True)
class Remark:
    """A finding of the audit. `quote` and `figure` are empty if the reply on the shelf lacks them."""

    kind: FindingKind
    quote: str
    figure: str
    message: str
    memory: Name | None


@dataclass
class Beside:
    """`injected` is None for a turn that was not perceived, and `findings` for one that was not audited."""

    injected: list[Injected] | None = None
    findings: list[Remark] | None = None
    # The findings on replies to this message that are not on the shelf, such as one that was sent back.
    drafts: list[Remark] = field(default_factory=list)


class Turns:
    def __init__(self, reach: Reach) -> None:
        self._desk = reach.desk
        self._names = reach.part(Names)

    def uses(self, memory_id: str, limit: int = 20) -> list[Use]:
        """When a memory last went into a prompt, newest first. Conversations that are not on the shelf are left out."""
        file, uses = self._desk.churn.notes(), list[Use]()
        shown = list({(note.session, note.exchange): note for note in file.showing(memory_id, limit)}.values())
        for session in browsing.showing(self._desk.store, {note.session for note in shown}):
            notes = file.of_session(session, MOST_NOTES)
            turns = {notes[at].exchange: id for at, id in self._tied(session, notes, replies=False).items()}
            calls = _calls(notes)
            uses += [
                Use(session, turns.get(note.exchange), note.at, calls.get((note.exchange, memory_id)))
                for note in shown
                if note.session == session
            ]
        return sorted(uses, key=lambda use: use.at, reverse=True)

    def beside(self, session: str, turns: Sequence[StoredTurn]) -> dict[str, Beside]:
        """For each of these turns of a session, by its id."""
        beside, texts = {turn.id: Beside() for turn in turns}, {turn.id: turn.text for turn in turns}
        if not (notes := self._desk.churn.notes().of_session(session, MOST_NOTES)):
            return beside
        asked = {notes[at].exchange: id for at, id in self._tied(session, notes, replies=False).items() if id in beside}
        replies, calls = self._tied(session, notes, replies=True), _calls(notes)
        shown = [note for note in notes if note.what == "shown" and note.exchange in asked]
        for exchange, id in asked.items():
            # What was told at a compaction and again with the message is listed once.
            its = {(n.subject or n.detail.get("by"), n.detail["when"]): n for n in shown if n.exchange == exchange}
            beside[id].injected = [self._injected(note, calls) for note in its.values()]
        for at, note in enumerate(notes):
            if note.what == "reply" and at not in replies and note.exchange in asked:
                beside[asked[note.exchange]].drafts += self._remarks(note, "")
            elif (id := replies.get(at, "")) in beside:
                beside[id].findings = self._remarks(note, texts[id])
        return beside

    def _tied(self, session: str, notes: Sequence[Note], *, replies: bool) -> dict[int, str]:
        """The turn of each message or reply, by its place among the notes."""
        marked = {at: note for at, note in enumerate(notes) if note.what == ("reply" if replies else "message")}
        if not marked:
            return {}
        rows = browsing.heads(self._desk.store, session, noting.READ_CHARACTERS, MOST_TURNS, replies=replies)
        rows = [row for row in rows if row.written_at >= notes[0].at - SHELVED_AHEAD]
        said: dict[str, list[Row[Any]]] = defaultdict(list)
        noted: dict[str, dict[int, Note]] = defaultdict(dict)
        for row in rows:
            said[noting.mark(row.head)].append(row)
        for at, note in marked.items():
            noted[note.subject][at] = note
        tied: dict[int, str] = {}
        for mark, alike in noted.items():
            # The same words, such as "yes", may be said many times.
            if len(said[mark]) == len(alike):
                tied.update(zip(alike, (row.id for row in said[mark]), strict=True))
            else:
                tied |= _nearest(alike, said[mark])
        taken = set(tied.values())
        left = {at: note for at, note in marked.items() if at not in tied}
        return tied | _nearest(left, [row for row in rows if row.id not in taken], REWORDED_WITHIN)

    def _injected(self, note: Note, calls: dict[tuple[str, str], bool]) -> Injected:
        detail = note.detail
        return Injected(
            by=detail.get("by", ""),
            when=detail["when"],
            name=self._names.of(note.subject, detail.get("version")) if note.subject else None,
            label=detail.get("label"),
            version=detail.get("version"),
            owner=detail.get("owner"),
            used=calls.get((note.exchange, note.subject)),
        )

    def _remarks(self, note: Note, reply: str) -> list[Remark]:
        remarks = []
        for each in note.detail["findings"]:
            quote = noting.passage(each["quote"], reply)
            figure = quote[slice(*each["figure"])]
            memory = self._names.of(each["memory"]) if each["memory"] else None
            remarks.append(
                Remark(kind=each["kind"], quote=quote, figure=figure, message=each["message"], memory=memory)
            )
        return remarks


def _calls(notes: Sequence[Note]) -> dict[tuple[str, str], bool]:
    return {(note.exchange, note.subject): note.detail["used"] for note in notes if note.what == "call"}


def _nearest(notes: dict[int, Note], rows: Sequence[Row[Any]], within: timedelta = timedelta.max) -> dict[int, str]:
    """Pair them off, the closest in time first. Only neighbours in time are compared."""
    rows = sorted(rows, key=lambda row: row.at)
    times, pairs = [row.at for row in rows], []
    for at, note in notes.items():
        middle = bisect_left(times, note.at)
        near = range(max(0, middle - NEIGHBOURS), min(len(rows), middle + NEIGHBOURS))
        pairs += [(abs(times[place] - note.at), at, place) for place in near]
    tied, taken = dict[int, str](), set[int]()
    for distance, at, place in sorted(pairs):
        if distance <= within and at not in tied and place not in taken:
            tied[at] = rows[place].id
            taken.add(place)
    return tied
