"""review: a queue that a person works through, one key a decision."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import click

from cingulum.cli.common import brain_option, complain, json_option, note, open_brain, origin, show
from cingulum.cognition.scopes import EVERY
from cingulum.display import text
from cingulum.errors import Error
from cingulum.records import Memory
from cingulum.reports import Case

if TYPE_CHECKING:
    from cingulum.brain import Brain

BODY_LINES = 30
MERGE_CHOICES = 5
QUEUE = 100


class Choice(NamedTuple):
    """`act` gives the operation, or None if nothing was decided."""

    label: str
    act: Callable[[], str | None]


def _shown(memory: Memory, mark: str = "") -> str:
    from cingulum.intake.screening import reveal

    lines = reveal(f"{mark}{text.memory_line(memory, scope=True)}\n{memory.body}").strip().splitlines()
    more = [f"… and {len(lines) - BODY_LINES} more lines; `cingulum show` has them"] if lines[BODY_LINES:] else []
    return "\n    ".join([*lines[:BODY_LINES], *more])


def _describe(case: Case) -> str:
    memory = case.memory
    heading = {
        "conflict": "Conflict: which is right?",
        "change": "Did the first replace the second?",
        "quarantined": f"Quarantined, because it {memory.reason}. Origin: {memory.origin}.",
        "new": f"Not yet checked{f'; it {memory.reason}' if memory.reason else ''}. Origin: {memory.origin}.",
    }[case.what]
    shown = [_shown(memory, "1 "), _shown(case.other, "2 ")] if case.other else [_shown(memory)]
    return "\n  ".join([heading, *shown])


def _correct(brain: "Brain", memory: Memory) -> str | None:
    from cingulum.cli.files import edit_in_editor

    saved = edit_in_editor(brain, memory.id)
    if saved:
        note(*([f"It stays in quarantine, because it {saved.reason}."] if saved.reason else []), *saved.advice)
    return saved.operation if saved else None


def _merge(brain: "Brain", memory: Memory) -> str | None:
    found = brain.recall(memory.title, MERGE_CHOICES + 1, scope=memory.scope, within="memories")
    others = [hit for hit in found.hits if hit.id != memory.id and not hit.outdated][:MERGE_CHOICES]
    if not others:
        note("There is no other memory to merge it into.")
        return None
    note(
        "Merge it into which? Any other key goes back.", *(f"  {n} {text.hit(hit)}" for n, hit in enumerate(others, 1))
    )
    chosen = {str(number): hit for number, hit in enumerate(others, 1)}.get(click.getchar())
    return brain.review.merge(memory.id, into=chosen.id) if chosen else None


def _choices(brain: "Brain", case: Case) -> dict[str, Choice]:
    review, memory, other = brain.review, case.memory, case.other
    if other:
        return {
            "1": Choice("keep the first", lambda: review.settle(memory.id, other.id, keep="first")),
            "2": Choice("keep the second", lambda: review.settle(memory.id, other.id, keep="second")),
            "b": Choice("both are true", lambda: review.settle(memory.id, other.id, keep="both")),
            "m": Choice("merge: they say the same", lambda: review.merge(memory.id, into=other.id)),
        }
    return {
        "v": Choice("verify", lambda: review.verify(memory.id)),
        "c": Choice("correct", lambda: _correct(brain, memory)),
        "m": Choice("merge", lambda: _merge(brain, memory)),
        "p": Choice("pin", lambda: review.pin(memory.id)),
        "r": Choice("reject", lambda: review.reject(memory.id)),
    }


def _key_of(case: Case) -> tuple[str, str | None]:
    return case.memory.id, case.other.id if case.other else None


def _work_through(brain: "Brain", scope: str) -> None:
    skipped: set[tuple[str, str | None]] = set()
    decided: list[str] = []
    # Asked for anew each time, since one decision can settle or raise other cases.
    while cases := [
        each for each in brain.review.queue(scope=scope, limit=QUEUE + len(skipped)) if _key_of(each) not in skipped
    ]:
        choices = _choices(brain, cases[0])
        keys = [
            *(f"{key} {choice.label}" for key, choice in choices.items()),
            "s skip",
            *["u undo"] * bool(decided),
            "q quit",
        ]
        note(f"\n[{len(cases)}{'+' * (len(cases) >= QUEUE)} left] {_describe(cases[0])}", " · ".join(keys))
        try:
            key = click.getchar().lower()
        except EOFError:
            break
        try:
            if key == "q":
                break
            if key in ("s", " "):
                skipped.add(_key_of(cases[0]))
            elif key == "u" and decided:
                note(f"Undid {brain.undo(decided.pop()).action}.")
            elif key in choices and (operation := choices[key].act()):
                decided.append(operation)
            elif key not in choices:
                note("That key does nothing here.")
        except Error as error:
            complain(str(error))
    ending = "" if cases or skipped else " Nothing is left to review."
    print(f"{text.plural(len(decided), 'decision')}.{ending}" if decided or not ending else ending.strip())


def _line(case: Case) -> str:
    """What is in quarantine may be written for an agent to obey, so without a person its words are left out."""
    if case.what == "quarantined":
        return f"quarantined {text.short(case.memory.id)}, because it {case.memory.reason}"
    return "\n  against ".join(
        [f"{case.what} {text.memory_line(case.memory)}", *([text.memory_line(case.other)] if case.other else [])]
    )


def _waiting_elsewhere(brain: "Brain", scope: str) -> list[str]:
    if "skills" in brain.settings.off:
        return []
    cold = sum(each.source != "built-in" for each in brain.skills.list("cold", scope=scope))
    suggested = sum(not each.approved for each in brain.routines.list(scope=scope))
    waiting = [(cold, "cold skill", "skills --state cold"), (suggested, "suggested routine", "routines")]
    return [f"Also waiting: {text.plural(count, what)}; see `cingulum {how}`." for count, what, how in waiting if count]


@click.command()
@click.option("--list", "only_list", is_flag=True, help="Only list what waits. That is all it does without a terminal.")
@click.option("--limit", "-n", type=int, default=QUEUE, help="The most to list.")
@click.option("--scope", default=EVERY, help="Only what this scope sees.")
@brain_option
@json_option
def review(only_list: bool, limit: int, scope: str, brain: str | None, as_json: bool) -> None:
    """Verify, correct, merge or reject memories, and settle conflicts."""
    with open_brain(brain) as opened:
        if only_list or as_json or origin() != "person":
            cases = opened.review.queue(scope=scope, limit=limit)
            show(cases, "\n".join(map(_line, cases)) or "Nothing is left to review.", as_json)
            if cases and origin() != "person":
                note("Deciding needs a person at a terminal.")
        else:
            _work_through(opened, scope)
        if not as_json and (waiting := _waiting_elsewhere(opened, scope)):
            note(*waiting)


COMMANDS = (review,)
