"""Goals as text, for people and for models."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from cingulum.display.text import day, scope_name, short
from cingulum.intake.screening import screen
from cingulum.mind.goals.aims import Goal

_WHOSE = {"person": "the user's", "agent": "an agent's", "brain": "the brain's own"}
_MARKS = {"active": " ", "suspended": "~", "done": "x", "abandoned": "-"}


def line(goal: Goal, now: datetime, *, scope: bool = False) -> str:
    labels = [
        f"{_WHOSE[goal.origin]}, set {day(goal.set_at)}",
        scope and scope_name(goal.scope),
        goal.state != "active" and goal.state,
        goal.priority != "normal" and f"{goal.priority} priority",
        _due(goal, now),
        goal.drive and f"for {goal.drive}",
        0 < goal.progress < 1 and f"{goal.progress:.0%} done",
        goal.sunk and "neglected",
        goal.claimed and f"{claim(goal)}, unchecked",
    ]
    return f"{short(goal.id)} [{', '.join(each for each in labels if each)}] {_quoted(goal.title)}"


def claim(goal: Goal) -> str:
    if goal.claimed_as == "suspended":
        return "an agent asks to suspend it"
    if goal.claimed_as != "changed":
        return f"an agent says it is {goal.claimed_as}"
    date = f"due {goal.claimed_due.date()}" if goal.claimed_due else "undated"
    wanted = [date] * (goal.claimed_due != goal.due)
    wanted += [f"{goal.claimed_priority} priority"] * (goal.claimed_priority != goal.priority)
    return f"an agent asks to make it {' and '.join(wanted)}"


def with_next_step(goal: Goal, now: datetime) -> str:
    following = [f"Next: {short(step.id)} {_quoted(step.title)}" for step in goal.steps if step.state == "active"]
    return "\n  ".join(filter(None, [line(goal, now), _quoted(goal.note), *following[:1]]))


def whole(goal: Goal, now: datetime, *, scope: bool = False) -> str:
    return "\n  ".join(filter(None, [line(goal, now, scope=scope), _quoted(goal.note), *_steps(goal, now)]))


def listed(goals: Sequence[Goal], now: datetime, *, scope: bool = False) -> str:
    return "\n".join(whole(goal, now, scope=scope) for goal in goals) or "No goal is open."


def changed(goal: Goal, now: datetime) -> str:
    """What to answer after any change."""
    waits = "\nIt stays open until the user says that it is done, or a check passes in this session."
    if goal.claimed_as == "abandoned":
        waits = "\nIt stays open until the user confirms. Ask them: a yes as their next message gives it up."
    elif goal.claimed_as != "done":
        waits = "\nIt stays as it was until the user confirms. Ask them: a yes as their next message does it."
    return whole(goal, now) + waits * goal.claimed


def _steps(goal: Goal, now: datetime) -> Iterator[str]:
    for step in goal.steps:
        due = f" ({_due(step, now)})" if step.due else ""
        yield f"[{_MARKS.get(step.state, '?')}] {short(step.id)} {_quoted(step.title)}{due}"
        yield from (f"  {each}" for each in _steps(step, now))


def _due(goal: Goal, now: datetime) -> str:
    if goal.due is None:
        return ""
    return f"{'overdue since' if goal.due < now and goal.state == 'active' else 'due'} {goal.due.date()}"


def _quoted(text: str) -> str:
    """An import writes goals without passing the door."""
    return f"(withheld, because it {reasons[0]})" if text and (reasons := screen(text)) else text
