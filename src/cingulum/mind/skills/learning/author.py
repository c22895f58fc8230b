"""Put drafts into the catalogue: a new skill, or a patch to the one that the brain wrote for the same job."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cingulum.attention.protocol import Sleep
from cingulum.attention.reach import Reach
from cingulum.errors import InvalidInput, ModelUnavailable, UnusableOutput
from cingulum.mind.skills.catalogue import Catalogue
from cingulum.mind.skills.learning import drafting, recurring
from cingulum.mind.skills.learning.templates import PARAMETER, fits
from cingulum.mind.skills.learning.traces import Draft, Lesson, Sitting
from cingulum.mind.skills.records import Skill, SkillSource
from cingulum.store.write import Operation
from cingulum.turn.practice.commands import head, shape
from cingulum.turn.practice.deeds import Deed

# The source of what the brain writes.
SELF: SkillSource = "self"


def drafts(sittings: Sequence[Sitting]) -> list[Draft]:
    """A way round is not drafted again as a routine."""
    ways = list(recurring.ways_round(sittings))
    cures = {head(each) for way in ways for each in way.commands}
    routines = [(each, _core(each.commands)) for each in recurring.routines(sittings)]
    return [*ways, *(each for each, core in routines if 2 * len(core & cures) < len(core))]


def _core(commands: Sequence[str]) -> set[str]:
    return {head(each) for each in commands if not recurring.is_everyday(each)}


def is_same_job(lesson: Lesson, draft: Draft) -> bool:
    if lesson.failing or draft.failing:
        return recurring.same_trouble(lesson.failing, lesson.error, Deed(draft.failing, "", False, draft.error))
    ours, theirs = _core(lesson.commands), _core(draft.commands)
    return 2 * len(ours & theirs) > min(len(ours), len(theirs))


class Author:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._catalogue = reach.part(Catalogue)
        self._lessons = reach.ledger(Lesson)

    def skill_of(self, lesson: Lesson) -> Skill | None:
        return next((each for each in self._catalogue.held(lesson.scope) if each.name == lesson.key), None)

    def take(self, draft: Draft, scope: str, operation: Operation | None) -> str:
        """Says what it did, if anything."""
        if drafting.objection(draft):
            return ""
        lesson = next((each for each in self._lessons.find(scope=scope) if is_same_job(each, draft)), None)
        name, old = lesson.key if lesson else drafting.name_of(draft), lesson and self.skill_of(lesson)
        if self._catalogue.was_removed(SELF, name, scope):
            return ""
        if lesson and old:
            # What a person has edited or approved is theirs.
            if old.version != lesson.version or old.approved or not _improves(lesson, draft):
                return ""
        elif not lesson:
            name = self._unused(name, scope)
        is_wider = bool(lesson and old and _shapes(lesson.commands) == _shapes(draft.commands))
        text = drafting.text_of(draft)
        try:
            skill = self._catalogue.write(
                name,
                text.description,
                steps=text.steps,
                check=text.check,
                preconditions=text.preconditions,
                parameters=text.parameters,
                notes="",
                scope=scope,
                source=SELF,
                sources=draft.sessions,
                operation=operation,
                keep_standing=is_wider,
            )
        except InvalidInput:  # Screening refused it.
            return ""
        known = lesson or Lesson(scope=scope)
        sources = (*known.sources, *draft.sessions)
        learned = replace(known, key=skill.name, version=skill.version, sources=sources, worded=False)
        self._lessons.put(
            replace(learned, failing=draft.failing, error=draft.error, commands=draft.commands), operation
        )
        return f"{'Patched' if old else 'Drafted'} the skill {skill.name} from {len(draft.sessions)} sessions."

    def _unused(self, name: str, scope: str) -> str:
        taken = {each.key for each in self._lessons.find(scope=scope)}
        return next(each for n in range(1, len(taken) + 2) if (each := f"{name}-{n}" if n > 1 else name) not in taken)

    def reword(self, night: Sleep) -> Iterator[str]:
        """Only while a skill is cold, so that the replay judges the words that will be offered."""
        model = self._reach.desk.models.background
        for lesson in self._lessons.find() if model else ():
            skill = self.skill_of(lesson)
            if (
                not skill
                or lesson.worded
                or (skill.state, skill.version, skill.approved) != ("cold", lesson.version, False)
            ):
                continue
            if night.left() <= 0:
                return
            try:
                description, steps = drafting.reworded(model, skill)
                skill = self._catalogue.write(
                    skill.name,
                    description,
                    steps=steps,
                    check=skill.check or "",
                    preconditions=skill.preconditions,
                    parameters=skill.parameters,
                    notes="",
                    scope=skill.scope,
                    source=SELF,
                    sources=(),
                    operation=night.operation,
                    keep_standing=True,
                )
                yield f"Had the model word the skill {skill.name}."
            except (UnusableOutput, InvalidInput) as error:
                yield f"The skill {skill.name} keeps its plain wording: {error}."
            except ModelUnavailable as error:
                yield f"The skill {skill.name} is not yet worded: {error}."
                return
            self._lessons.put(replace(lesson, version=skill.version, worded=True), night.operation)


def _shapes(commands: Sequence[str]) -> list[tuple[str, ...]]:
    return [(head(each).partition(" ")[0], *shape(PARAMETER.sub("0", each))[1:]) for each in commands]


def _improves(lesson: Lesson, draft: Draft) -> bool:
    """It has other steps, or a value has turned out to vary."""
    ours, theirs = lesson.commands, draft.commands
    return len(ours) != len(theirs) or not all(map(fits, ours, theirs))
