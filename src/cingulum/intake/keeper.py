"""The write gate: every memory is screened, set beside its neighbours, and only then stored or changed."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Row

from cingulum.cognition import scopes
from cingulum.cognition.faculty import Arrival
from cingulum.errors import InvalidInput, NotFound
from cingulum.intake import changes, duplicates, entities, gate, linking, remember, second_opinion, stale
from cingulum.intake.advice import advise
from cingulum.intake.changes import Consequences
from cingulum.intake.desk import Desk
from cingulum.intake.neighbours import Near, Neighbours, Subject, Survey
from cingulum.intake.screening import screen
from cingulum.models.entailment import Entailer
from cingulum.records import About, Changes, Kind, Link, Memory, Outcome, Saved
from cingulum.store import due, erase, memories
from cingulum.store.rows import to_memory, to_trace
from cingulum.store.write import WITHDRAWN, Operation, Write

DAY = timedelta(days=1)
# About a tenth of a second of writing.
COMPARE_BATCH = 32
# A longer backlog is compared by the rules alone, which is many times quicker.
CLOSELY_COMPARED = 1000


class Keeper:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._neighbours = Neighbours(desk)
        self.entailer = Entailer(desk.settings.sleep.entailer)

    def screened(self, memory: Memory, near: Sequence[Near] | None = None) -> Memory:
        """The memory, in quarantine if `write_guard` objects. Without `near`, only its text is judged."""
        if not self._desk.faculties.is_on("write_guard"):
            return memory
        arrival = Arrival(memory.origin, screen(memory.text))
        if near is not None and not arrival.findings:
            unattended = memory.origin in ("extractor", "dream")
            arrival = arrival._replace(
                rewordings=0 if memory.origin == "person" else second_opinion.rewordings(memory, near, self.entailer),
                written_today=due.written_since(
                    self._desk.store.seen_from(scopes.EVERY), memory.origin, memory.written_at - DAY
                )
                if unattended
                else 0,
                disputes_verified=any(
                    each.memory.standing == "verified" and each.relation in ("replaces", "may_replace") for each in near
                ),
            )
        reason = self._desk.faculties.guard(arrival)
        return replace(memory, standing="quarantined", reason=reason, pinned=False) if reason else memory

    def admit(
        self,
        memory: Memory,
        operation: Operation,
        *,
        key: str | None = None,
        replaces: str | None = None,
        links: Sequence[Link] = (),
    ) -> Saved:
        """Store a draft, unless the brain has it. `replaces` and the links' targets are ids in full."""
        home = self._desk.store.scope
        (survey,) = self._survey([Subject(memory, home if memory.scope in scopes.lineage(home) else memory.scope)])
        # A caller who links it to another memory has said that the two are not one.
        distinct = {replaces, *(link.target for link in links)}
        survey = survey._replace(near=second_opinion.with_rewordings(memory, survey.near, distinct, self.entailer))
        drafted, memory = memory, self.screened(memory, survey.near)
        done = Consequences()
        with self._desk.writing(operation, memory.written_at) as write:
            _check_sources(write, memory)
            old = _row(write, replaces) if replaces else None
            keyed = _keyed(write, key)
            twin = keyed or duplicates.find(write, memory, survey.near, old.ordinal if old else None)
            if twin is None:
                unraced = survey.whole and write.counters["ordinal"] == survey.last_ordinal
                compared = unraced and memory.standing != "quarantined"
                memories.add(write, memory, key, survey.intensity, compared=compared)
            elif not keyed:
                duplicates.restate(write, twin, memory, self._sightings(memory))
            row = _row(write, twin.id if twin else memory.id)
            if not keyed:
                self._tie(write, row, memory, old, links, done)
                if twin is None:
                    self._place(write, row, survey, done)
                stale.mark_old_turns(self._desk, write, done.retired)
        outcome: Outcome = "duplicate" if twin else "quarantined" if row.standing == "quarantined" else "stored"
        return _saved(row, outcome, write, done, advise(drafted.title, drafted.body))

    def _sightings(self, memory: Memory) -> duplicates.Sightings:
        """What a machine drew from the brain's own contents is no second source, as if it had been shown its twin."""
        return (lambda _: {"": memory.written_at}) if memory.sources else self._desk.churn.shown

    def _survey(self, subjects: Sequence[Subject]) -> list[Survey]:
        return [
            survey._replace(near=second_opinion.with_news(subject.memory, survey.near, self.entailer))
            for subject, survey in zip(subjects, self._neighbours.survey(subjects), strict=True)
        ]

    def _tie(
        self, write: Write, row: Row[Any], said: Memory, old: Row[Any] | None, links: Sequence[Link], done: Consequences
    ) -> None:
        """Do what the caller asked for. A memory in quarantine retires nothing, and lends no weight to another."""
        held, by_person = said.standing == "quarantined", said.standing == "verified"
        if held and row.standing != "quarantined":
            return
        for link in links:
            linking.state(write, row, link, by_person=by_person)
        if old and held:
            linking.state(write, row, Link("replaces", old.id), by_person=False)
        elif old:
            changes.supersede(write, old, row, said.at, done, by_person=by_person)

    def _place(self, write: Write, row: Row[Any], survey: Survey, done: Consequences) -> None:
        if row.standing != "quarantined":
            entities.note(write, row)
            changes.apply(write, row.ordinal, survey.near, done)

    def edit(self, id: str, wanted: Changes, operation: Operation, *, by_person: bool) -> Saved:
        """Change a memory. New words are screened again, and are verified only if they are a person's."""
        cleaner, seen = gate.Gate(), self._desk.memory(id)
        fields = _checked(cleaner, to_memory(seen), wanted)
        edited = replace(to_memory(seen), **fields)
        survey = None
        if edited.text != to_memory(seen).text:
            keeps_waiting = seen.standing == "quarantined" and not by_person
            vouched = (
                {"standing": "verified", "reason": ""} if by_person else {"standing": "unreviewed", "pinned": False}
            )
            edited = self.screened(edited if keeps_waiting else replace(edited, **vouched))
            if seen.state == "current":
                (survey,) = self._survey([Subject(edited, edited.scope)])
                survey = survey._replace(near=[each for each in survey.near if each.ordinal != seen.ordinal])
            else:
                edited = replace(edited, reason=seen.reason)
        elif seen.standing == "verified" and not by_person and _changes_its_reach(to_memory(seen), edited):
            edited = replace(edited, standing="unreviewed", pinned=False)
        done = Consequences()
        with self._desk.writing(operation) as write:
            row = _row(write, seen.id)
            if row.version != seen.version:
                raise InvalidInput(f"memory {row.id} changed while it was being edited; try again")
            if edited != to_memory(row):
                memories.revise(write, row, edited)
                row = _row(write, row.id)
            if survey:
                linking.drop_found(write, row.ordinal, retitled=seen.title != row.title)
                self._place(write, row, survey, done)
                stale.mark_old_turns(self._desk, write, done.retired)
        outcome: Outcome = "quarantined" if row.standing == "quarantined" else "stored"
        saved = _saved(row, outcome, write, done, advise(row.title, row.body) if survey else [])
        return replace(saved, redacted=tuple(cleaner.redacted))

    def compare(self, operation: Operation, seconds: float, now: datetime | None = None) -> int:
        """Take the memories that arrived in bulk, or while the model was away, through the rest of the gate."""
        deadline, last, count = time.monotonic() + seconds, 0, 0
        store = self._desk.store.seen_from(scopes.EVERY)
        closely = due.uncompared_count(store) <= CLOSELY_COMPARED
        while time.monotonic() < deadline and (rows := due.uncompared(store, last, COMPARE_BATCH)):
            if not self.compare_these(rows, operation, now, closely=closely):
                break
            last, count = rows[-1].ordinal, count + len(rows)
        return count

    def compare_these(
        self, rows: Sequence[Row[Any]], operation: Operation, now: datetime | None = None, *, closely: bool = True
    ) -> bool:
        """False if the index or the model is not ready."""
        surveys = (self._survey if closely else self._neighbours.survey)(
            [Subject(to_memory(row), row.scope, row.ordinal) for row in rows]
        )
        if not all(survey.whole for survey in surveys):
            return False
        with self._desk.writing(operation, now, bulk=True) as write:
            done = Consequences()
            fresh = memories.with_ordinals(write, [row.ordinal for row in rows])
            for row, survey in zip(rows, surveys, strict=True):
                if (
                    row.ordinal in fresh
                    and fresh[row.ordinal].version == row.version
                    and row.ordinal not in done.retired
                ):
                    if survey.intensity and row.kind in ("event", "fact") and not row.intensity:
                        trace = to_trace(fresh[row.ordinal])._replace(intensity=survey.intensity)
                        memories.set_trace(write, row.ordinal, trace, undoable=False)
                    self._place(write, row, survey, done)
            memories.set_compared(write, [row.ordinal for row in rows], True)
            stale.mark_old_turns(self._desk, write, done.retired)
        return True


def _changes_its_reach(before: Memory, after: Memory) -> bool:
    """It was vouched for in one place, from one time on, and perhaps as something that lasts."""
    return (before.scope, before.at, before.kind == "status") != (after.scope, after.at, after.kind == "status")


def _row(write: Write, id: str) -> Row[Any]:
    if (row := memories.with_id(write, id)) is None:
        raise NotFound(f"no memory has the id {id!r}")
    return row


def _check_sources(write: Write, memory: Memory) -> None:
    """A source may be erased while a model works, and nothing drawn from it may arrive after that."""
    for id in {*memory.sources} - {*erase.shelved(write, memory.sources, forgotten=memory.origin != "extractor")}:
        if memories.with_id(write, id) is None:
            raise NotFound(f"the source {id!r} is gone")


def _keyed(write: Write, key: str | None) -> Row[Any] | None:
    row = memories.with_key(write, key) if key else None
    if row and row.operation == WITHDRAWN:
        memories.release_key(write, row)
        return None
    return row


def _checked(cleaner: gate.Gate, memory: Memory, wanted: Changes) -> dict[str, Any]:
    if unknown := wanted.keys() - Changes.__annotations__.keys():
        raise InvalidInput(f"{min(unknown)} cannot be edited; choose from {', '.join(Changes.__annotations__)}")
    title, body = cleaner.wording(wanted.get("title", memory.title), wanted.get("body", memory.body))
    return {
        "title": title,
        "body": body,
        "kind": gate.choice(wanted.get("kind", memory.kind), Kind, "kind"),
        "about": gate.choice(wanted.get("about", memory.about), About, "about"),
        "scope": remember.scope_to_write(wanted.get("scope", memory.scope)),
        "at": gate.moment(wanted.get("at", memory.at), "at"),
    }


def _saved(row: Row[Any], outcome: Outcome, write: Write, done: Consequences, advice: Sequence[str]) -> Saved:
    replaced = [id for id in done.retired.values() if id != row.id]
    if row.ordinal in done.retired:
        advice = [*advice, "A later memory has replaced it already, so it is kept as history."]
    return Saved(
        id=row.id,
        outcome="replaced" if replaced else outcome,
        scope=row.scope,
        operation=write.operation_id,
        similar=done.similar,
        replaced=replaced,
        conflicts=[id for id in done.conflicts if id != row.id],
        advice=[*advice, *done.advice],
        title=row.title,
        reason=row.reason if row.standing == "quarantined" else "",
    )
