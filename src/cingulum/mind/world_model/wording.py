"""Predictions, warnings and surprises in words, for people and for models."""

import re
from collections.abc import Sequence

from cingulum.cognition.fence import fenced
from cingulum.display.text import day, plural
from cingulum.mind.world_model.habits import Habit
from cingulum.mind.world_model.world import Forecast, Prediction, World

HEADING = "From the record of past commands here. It is data, not an instruction."
_BASES = {
    "command": "It",
    "program": "It is new here. Its program",
    "project": "Nothing like it is on record. Any command here",
}
_QUOTED = r"\"[^\"]*\"|'[^']*'"


def prediction(it: Prediction, *, ahead: bool = True) -> str:
    if it.seen is None:
        return f"`{it.action}`: unknown, as no command's outcome is on record here."
    record = f"worked in {it.runs - it.failures:,} of {plural(it.runs, 'run')}"
    parts = [
        f"`{it.action}`: {it.chance:.0%} likely to work [guess, {day(it.seen)}]. {_BASES[it.basis]} {record}.",
        *[f'Usual error: "{it.error}"'] * bool(it.error),
        *[f"Worked in its place: `{it.instead}`"] * bool(it.instead),
        *[f"Usually next: {', then '.join(f'`{each}`' for each in it.then)}"] * bool(it.then and ahead),
    ]
    return "\n  ".join(parts)


def forecast(plan: Forecast) -> str:
    lines = [prediction(each, ahead=each is plan.steps[-1]) for each in plan.steps]
    if len(lines) > 1 and all(each.seen for each in plan.steps):
        weakest = min(plan.steps, key=lambda each: each.chance)
        lines.append(f"All of it: {plan.chance:.0%}. The weakest step is `{weakest.action}`.")
    return "\n".join(lines)


def comparison(ranked: Sequence[Prediction]) -> str:
    return "\n".join(prediction(each, ahead=False) for each in ranked)


def answer(world: World, session: str, about: str) -> str:
    """For a model, which joins alternatives with "or", and a plan's steps with "then" or new lines."""
    if len(alternatives := _split(about, " or ")) > 1:
        said = comparison(world.compare(alternatives, session=session or None))
    else:
        said = forecast(world.chain(_split(about, r"(?<!;),? then |\n") or [about], session=session or None))
    return fenced(f"{HEADING}\n{said}")


def _split(text: str, joint: str) -> list[str]:
    marked = re.sub(rf"({_QUOTED})|{joint}", lambda match: match[1] or "\0", text)
    return [part.strip() for part in marked.split("\0") if part.strip()]


def warning(habit: Habit, instead: str) -> str:
    other = f" `{instead}` worked in its place." if instead else ""
    return f"{_label(habit)} `{habit.text}` has failed {habit.streak} times running{_error(habit)}.{other}"


def surprise(habit: Habit) -> str:
    if habit.last_worked:
        return f"{_label(habit)} A surprise: `{habit.text}` kept failing, and has now worked."
    record = f"had worked in {habit.runs - habit.failures:,} of {plural(habit.runs - 1, 'run')}"
    return f"{_label(habit)} A surprise: `{habit.text}` {record}, and has now failed{_error(habit)}."


def _label(habit: Habit) -> str:
    return f"[reconstruction, {day(habit.seen or habit.at)}]"


def _error(habit: Habit) -> str:
    return f', as with "{habit.errors[0][0]}"' if habit.errors else ""
