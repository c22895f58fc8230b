"""What to practise next: where one more try would teach the most."""

from collections.abc import Iterator, Sequence

from cingulum.mind.skills.learning import author, drafting, recurring
from cingulum.mind.skills.learning.traces import Lesson, Refusal, Sitting
from cingulum.mind.skills.records import Skill
from cingulum.turn.practice.deeds import WRITE, Deed

MOST_OF_A_KIND, RECURRING_SESSIONS = 3, 2
# One failure in three.
SHAKY = 0.33


def curriculum(
    skills: Sequence[Skill],
    ready: Sequence[Skill],
    refusals: Sequence[Refusal],
    lessons: Sequence[Lesson],
    sittings: Sequence[Sitting],
) -> list[str]:
    """`ready` are the cold skills that have their record of success."""
    refused = {(each.key, each.version): each.reason for each in refusals}
    cold, held = [], []
    for skill in sorted(skills, key=lambda each: each.failures - each.successes):
        if skill.state != "cold" or skill.manual:
            continue
        if reason := refused.get((skill.name, skill.version)):
            held.append(f"{skill.name} stays cold, since {reason}. Narrow its description.")
        elif skill.name in [each.name for each in ready]:
            cold.append(f"{skill.name} has its record, and awaits the replay at the next sleep.")
        elif skill.successes or skill.source == author.SELF:
            cold.append(f"{skill.name} is cold, and has worked {_record(skill)}. Use it when it next fits.")
    shaky = [
        f"{each.name} is {'benched' if each.state == 'benched' else 'shaky'}, and has worked {_record(each)}. Mend it."
        for each in sorted(skills, key=lambda each: each.confidence)
        if each.state == "benched"
        or (each.state == "active" and each.failures >= max(1, SHAKY * (each.successes + each.failures)))
    ]
    unmet = list(_unmet([each for each in lessons if each.key in [skill.name for skill in skills]], sittings))
    return [line for lines in (cold, held, shaky, unmet) for line in lines[:MOST_OF_A_KIND]]


def _record(skill: Skill) -> str:
    return f"in {skill.successes} of {skill.successes + skill.failures} uses"


def _unmet(lessons: Sequence[Lesson], sittings: Sequence[Sitting]) -> Iterator[str]:
    troubles: list[tuple[Deed, list[int]]] = []
    for number, sitting in enumerate(sittings):
        for deed, after in zip(sitting.deeds, [*sitting.deeds[1:], None], strict=False):
            # A failure that is answered with an edit is ordinary work.
            if deed.worked or not deed.error or (after and after.kind == WRITE):
                continue
            known = next(
                (each for each in troubles if recurring.same_trouble(each[0].command, each[0].error, deed)), None
            )
            if known is None:
                troubles.append((deed, [number]))
            elif number not in known[1]:
                known[1].append(number)
    for deed, numbers in sorted(troubles, key=lambda each: -len(each[1])):
        is_met = any(recurring.same_trouble(each.failing, each.error, deed) for each in lessons)
        if len(numbers) < RECURRING_SESSIONS or is_met:
            continue
        ways = recurring.ways_round(sittings[: numbers[-1] + 1])
        why = next(
            (drafting.objection(each) for each in ways if recurring.same_trouble(each.failing, each.error, deed)), ""
        )
        advice = f"Its way round was not kept, since {why}." if why else "No skill gets round it."
        yield f"`{deed.command}` failed with `{deed.error}` in {len(numbers)} sessions. {advice}"
