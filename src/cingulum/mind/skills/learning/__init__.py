"""The brain writes its own skills from what an agent does, and proves any skill before it is offered."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from cingulum.attention.protocol import Moment, Sleep, Step
from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.index.sight import Sight
from cingulum.intake.redaction import redact
from cingulum.intake.screening import screen
from cingulum.mind.skills.catalogue import Catalogue
from cingulum.mind.skills.learning import spotting
from cingulum.mind.skills.learning.author import Author, drafts
from cingulum.mind.skills.learning.curriculum import curriculum
from cingulum.mind.skills.learning.recurring import same_trouble
from cingulum.mind.skills.learning.replay import replay
from cingulum.mind.skills.learning.templates import fits
from cingulum.mind.skills.learning.traces import Lesson, Refusal, Sitting, Trace, sittings
from cingulum.mind.skills.records import Skill
from cingulum.records import SessionOutcome
from cingulum.store import entries, memories
from cingulum.store.write import Operation
from cingulum.turn.audit.trail import CHECKS
from cingulum.turn.practice.deeds import Deed, deeds_of
from cingulum.turn.practice.workarounds import KNOWN_WAY, WORKED_ROUND

MOST_DEEDS, ASKED_CHARACTERS = 80, 100
# A monthly job must be seen three times.
KEPT, KEPT_SESSIONS = timedelta(days=100), 100
# A session that has been quiet for so long will not be concluded.
ABANDONED = timedelta(hours=6)
# The past that a refusal rests on changes slowly.
REPLAYS_APART = timedelta(days=7)


class Learning:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._catalogue = reach.part(Catalogue)
        self._author = Author(reach)
        self._traces = reach.ledger(Trace)
        self._lessons = reach.ledger(Lesson)
        self._refusals = reach.ledger(Refusal)

    def reflect(self, reply: str, steps: Sequence[Step], moment: Moment) -> None:
        if not (deeds := deeds_of(steps[-MOST_DEEDS:])):
            return
        notes = moment.notes("skills")
        if any(self._has_proven_way(each, moment.scope) for each in deeds if not each.worked):
            notes[KNOWN_WAY] = True
        # An edit matters only for what it lies between.
        if not (moment.may_keep and (any(each.command for each in deeds) or notes.get("traces"))):
            return
        notes["traces"] = notes.get("traces", 0) + 1
        asked = redact(moment.message[: 10 * ASKED_CHARACTERS]).text.strip().partition("\n")[0]
        self._traces.put(
            Trace(
                key=f"{moment.session} {moment.number} {notes['traces']}",
                scope=moment.scope,
                state="new",
                sources=(moment.session,),
                session=moment.session,
                when=moment.now,
                place=(moment.number, notes["traces"]),
                asked=asked if len(asked) <= ASKED_CHARACTERS else asked[:ASKED_CHARACTERS].rpartition(" ")[0],
                deeds=tuple(map(tuple, deeds)),
            )
        )

    def _has_proven_way(self, failed: Deed, scope: str) -> bool:
        lessons = (each for each in self._lessons.open(scope) if same_trouble(each.failing, each.error, failed))
        return any(skill and skill.state != "cold" for skill in map(self._author.skill_of, lessons))

    def conclude(self, outcome: SessionOutcome, moment: Moment) -> None:
        if moment.notes("skills").get("traces"):
            self._learn(moment.session, None, has_failed=outcome == "failure")

    def sleep(self, night: Sleep) -> Iterator[str]:
        if not night.dry_run:
            latest = {each.session: each.at for each in self._traces.find(state="new")}
            for session, at in latest.items():
                if night.now - at >= ABANDONED and night.left() > 0:
                    yield from self._learn(session, night.operation, has_failed=False)
            self._prune(night)
            yield from self._author.reword(night)
        for skill in self._catalogue.candidates():
            yield from self._prove(skill, night)

    def curriculum(self, scope: str) -> list[str]:
        skills, ready = self._catalogue.held(scope), self._catalogue.candidates()
        seen = sittings(self._traces.find(scope))
        lines = curriculum(skills, ready, self._refusals.open(scope), self._lessons.open(scope), seen)
        return [line for line in lines if not screen(line)]

    def _learn(self, session: str, operation: Operation | None, *, has_failed: bool) -> list[str]:
        """Credit comes first, so that no skill is credited with the session that it is drafted from."""
        with self._traces.writing() as page:
            new = [each for each in page.find(state="new") if each.session == session]
            # If no failing check accounts for the failure, the user did.
            checks = [deed for each in sittings(new) for deed in each.deeds if deed.kind in CHECKS]
            is_rejected = has_failed and all(each.worked for each in checks[-1:])
            for trace in new:
                page.put(replace(trace, state="rejected" if is_rejected else "read"))
        if not new:
            return []
        scope = new[-1].scope
        self._credit(sittings(new)[0], scope, min(each.when or each.at for each in new), is_rejected=is_rejected)
        if is_rejected:
            return []
        seen = sorted(sittings(self._traces.find(scope=scope, state="read")), key=lambda each: each.session == session)
        return [done for draft in drafts(seen) if (done := self._author.take(draft, scope, operation))]

    def _credit(self, sitting: Sitting, scope: str, began: datetime, *, is_rejected: bool) -> None:
        lessons = {each.key: each for each in self._lessons.open(scope)}
        for skill in self._catalogue.held(scope):
            lesson, commands = lessons.get(skill.name, Lesson()), spotting.commands_of(skill)
            if not commands or entries.source_name(sitting.session) in lesson.sources:
                continue
            # The tool and the hooks know one session by two names, so the writer's is also told by its time.
            if skill.source == "agent" and skill.changed and began < skill.changed:
                continue
            if lesson.failing or spotting.can_be_told(commands):
                worked = spotting.verdict(commands, sitting.deeds, lesson.error)
                if worked is not None and not (worked and is_rejected):
                    self._catalogue.credit(skill.name, worked, sitting.session)

    def _prove(self, skill: Skill, night: Sleep) -> Iterator[str]:
        refusal = next(iter(self._refusals.find(key=skill.name)), Refusal(key=skill.name, scope=skill.scope))
        if refusal.version == skill.version and night.now - refusal.at < REPLAYS_APART:
            return
        seen = sittings(self._traces.find(skill.scope or scopes.EVERY))
        replayed = replay(self._reach, skill, seen, night.left)
        if replayed is None:
            yield f"The skill {skill.name} awaits its replay: time ran out."
        elif replayed.objection:
            if not night.dry_run:
                self._refusals.put(replace(refusal, version=skill.version, reason=replayed.objection), night.operation)
            yield f"The skill {skill.name} stays cold: {replayed.objection}."
        else:
            if not night.dry_run:
                self._catalogue.promote(skill.name, night.operation)
                self._retire_procedures(skill, night)
                with self._refusals.writing(night.operation) as page:
                    for each in page.find(key=skill.name):
                        page.drop(each)
            yield f"Promoted the skill {skill.name}, after a replay of {replayed.messages} past messages."

    def _retire_procedures(self, skill: Skill, night: Sleep) -> None:
        """The memory that was nominated when its way round was first seen would say the same, even after a benching."""
        desk = self._reach.desk
        for lesson in (each for each in self._lessons.find(key=skill.name) if each.failing):
            query = f"When {lesson.failing} fails, {lesson.commands[-1]} works"
            hits = self._reach.search(query, Sight(skill.scope, "memories", kinds=("procedure",)), 20, "fast").hits
            ordinals = [desk.memory(hit.id).ordinal for hit in hits]
            with desk.writing(night.operation, night.now) as write:
                for row in memories.with_ordinals(write, ordinals).values():
                    quoted = row.title.split("`")[1::2]
                    is_nominee = (row.reason, row.standing, row.state) == (WORKED_ROUND, "unreviewed", "current")
                    if is_nominee and quoted and fits(lesson.commands[-1], quoted[-1]):
                        reason = f"became the skill {skill.name}"
                        memories.change(write, row, state="outdated", until=night.now, reason=reason)

    def _prune(self, night: Sleep) -> None:
        traces = self._traces.find()
        kept = {
            sitting.session
            for scope in {each.scope for each in traces}
            for sitting in sittings(each for each in traces if each.scope == scope)[-KEPT_SESSIONS:]
        }
        if old := [each for each in traces if each.session not in kept or night.now - each.at > KEPT]:
            with self._traces.writing() as page:
                for trace in old:
                    page.drop(trace)
