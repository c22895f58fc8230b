"""routines."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cingulum.cli.common import (
    all_scopes_option,
    brain_option,
    closed_option,
    json_option,
    note,
    open_brain,
    require_person,
    show,
)
from cingulum.cognition.scopes import EVERY
from cingulum.errors import InvalidInput

if TYPE_CHECKING:
    from cingulum.brain import Brain
    from cingulum.mind.routines.entries import Routine


def _fields(brain: "Brain", routine: "Routine") -> dict[str, Any]:
    runs = [] if routine.state in ("paused", *routine.CLOSED) else routine.runs(brain.clock())
    return {**asdict(routine), "next": runs, "last_result": brain.routines.last_result(routine.id)}


def _show(brain: "Brain", routine: "Routine", as_json: bool) -> None:
    from cingulum.mind.routines import wording

    show(_fields(brain, routine), wording.echoed(routine, brain.clock()), as_json)
    if routine.is_live and (why := brain.routines.obstacle(routine.id)):
        note(f"When it is due it is left to the agent, since {why}.")


@click.group(invoke_without_command=True)
@closed_option
@all_scopes_option
@brain_option
@json_option
@click.pass_context
def routines(context: click.Context, closed: bool, all_scopes: bool, brain: str | None, as_json: bool) -> None:
    """List the skills that run on a schedule, and those that are suggested."""
    from cingulum.mind.routines import wording

    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"brain": brain, "as_json": as_json}}
        return
    with open_brain(brain) as opened:
        found, now = opened.routines.list(closed=closed, scope=EVERY if all_scopes else None), opened.clock()
        lines = [f"{wording.echoed(each, now)}\n  {opened.routines.last_result(each.id)}".rstrip() for each in found]
        show([_fields(opened, each) for each in found], "\n".join(lines) or wording.NONE, as_json)


@routines.command()
@click.argument("skill")
@click.argument("schedule", nargs=-1, required=True)
@click.option("--set", "given", multiple=True, metavar="NAME=VALUE", help="One of the skill's parameters.")
@click.option("--folder", metavar="FOLDER", help="Where its commands run. Default: here.")
@brain_option
@json_option
def add(
    skill: str, schedule: Sequence[str], given: Sequence[str], folder: str | None, brain: str | None, as_json: bool
) -> None:
    """Schedule a skill, as in `routines add backup weekdays at 9`."""
    require_person("a routine runs unasked")
    if not all("=" in each for each in given):
        raise InvalidInput("--set takes NAME=VALUE")
    parameters = dict(each.split("=", 1) for each in given)
    with open_brain(brain) as opened:
        _show(opened, opened.routines.schedule(skill, " ".join(schedule), parameters, folder=folder), as_json)


@routines.command()
@click.argument("id")
@click.argument("schedule", nargs=-1)
@click.option("--folder", metavar="FOLDER", help="Where its commands run. Default: here, if this is its project.")
@brain_option
@json_option
def accept(id: str, schedule: Sequence[str], folder: str | None, brain: str | None, as_json: bool) -> None:
    """Schedule a suggestion, or give a routine another schedule or folder."""
    require_person("a routine runs unasked")
    with open_brain(brain) as opened:
        found = opened.routines.get(id)
        here = Path.cwd() if found.scope == opened.scope and not found.folder else None
        _show(opened, opened.routines.accept(id, " ".join(schedule) or None, folder=folder or here), as_json)


def _change(name: str, help: str) -> None:
    @routines.command(name, help=help)
    @click.argument("id")
    @brain_option
    @json_option
    def change(id: str, brain: str | None, as_json: bool) -> None:
        if name == "resume":
            require_person("a routine runs unasked")
        with open_brain(brain) as opened:
            _show(opened, getattr(opened.routines, name)(id), as_json)


_change("decline", "Turn a suggestion down for good.")
_change("pause", "Stop a routine for now.")
_change("resume", "Start a paused routine again.")
_change("remove", "End a routine. Its skill stays.")

COMMANDS = (routines,)
