"""See a skill's steps in what an agent did, and tell by its check whether it worked."""

from collections.abc import Sequence

from cingulum.mind.skills.learning.recurring import is_everyday
from cingulum.mind.skills.learning.templates import fits
from cingulum.mind.skills.records import Skill
from cingulum.turn.practice import errors
from cingulum.turn.practice.deeds import Deed, kind_of, parts
from cingulum.turn.practice.workarounds import PATIENCE

# These also fail when the code is wrong, which is no fault of a skill.
_JUDGES_CODE = ("test", "build", "lint", "types")


def commands_of(skill: Skill) -> list[str]:
    """Those that would show in a trace, with its check last."""
    steps = [part for step in skill.steps for part in parts(step.command)]
    check = parts(skill.check.command) if skill.check else []
    return [each for each in (steps if steps[-len(check) :] == check else steps + check) if kind_of(each) != "look"]


def can_be_told(commands: Sequence[str]) -> bool:
    """One everyday command would be seen in every session."""
    return len(commands) > 1 or not all(map(is_everyday, commands))


def verdict(commands: Sequence[str], deeds: Sequence[Deed], error: str = "") -> bool | None:
    """How its last use went, or None if it was not used. `error` is what it is meant to cure."""
    starts = (at for at in reversed(range(len(deeds))) if fits(commands[0], deeds[at].command))
    return next((told for at in starts if (told := _followed(commands, deeds[at:], error)) is not None), None)


def _followed(commands: Sequence[str], deeds: Sequence[Deed], error: str) -> bool | None:
    at = 0
    for number, command in enumerate(commands):
        tries = [
            place for place in range(at, min(len(deeds), at + 1 + PATIENCE)) if fits(command, deeds[place].command)
        ]
        if not tries:
            return None
        first = deeds[tries[0]]
        # If the error outlives the steps, whatever cured it later was something else.
        if error and not first.worked and errors.alike(error, first.error) and tries[0] + 1 not in tries:
            return False
        if (good := next((place for place in tries if deeds[place].worked), None)) is None:
            is_under_way = 2 * (number + 1) > len(commands) and not all(map(is_everyday, commands[: number + 1]))
            is_last = number + 1 == len(commands)
            return False if (is_under_way or is_last) and not (error and first.kind in _JUDGES_CODE) else None
        at = good + 1
    return True
