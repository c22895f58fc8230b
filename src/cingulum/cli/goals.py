"""goals."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from cingulum.cli.common import all_scopes_option, brain_option, json_option, open_brain, origin, scope_option, show
from cingulum.cognition.scopes import EVERY

if TYPE_CHECKING:
    from cingulum.brain import Brain
    from cingulum.mind.goals.aims import Goal

_PRIORITIES = click.Choice(("low", "normal", "high"))
_DUE = 'Such as 2030-03-31, "Friday" or "in two weeks".'


def _act(brain: str | None, as_json: bool, action: Callable[["Brain"], "Goal"], *, creates: bool = False) -> None:
    """A step is shown within its goal."""
    with open_brain(brain, creates=creates) as opened:
        from cingulum.mind.goals import wording

        goal = top = action(opened)
        while top.parent:
            top = opened.goals.get(top.parent)
        show(goal, wording.changed(top, opened.clock()), as_json)


def _speaker(brain: "Brain") -> dict[str, Any]:
    """The session is the one in which the user can confirm what an agent claims."""
    return {"origin": origin(), "session": brain.live_session()}


@click.group(invoke_without_command=True)
@click.option("--closed", is_flag=True, help="Also those that are done or abandoned.")
@scope_option
@all_scopes_option
@brain_option
@json_option
@click.pass_context
def goals(
    context: click.Context, closed: bool, scope: str | None, all_scopes: bool, brain: str | None, as_json: bool
) -> None:
    """List the goals from the top of the stack, or set and change one."""
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"brain": brain, "as_json": as_json, "scope": scope}}
        return
    with open_brain(brain) as opened:
        from cingulum.mind.goals import wording

        stack = opened.goals.list(scope=EVERY if all_scopes else scope, closed=closed)
        show(stack, wording.listed(stack, opened.clock(), scope=all_scopes), as_json)


@goals.command()
@click.argument("title")
@click.option("--step", "steps", multiple=True, help="One for each step, in order.")
@click.option("--under", "parent", metavar="ID", help="Make it a step of this goal.")
@click.option("--due", metavar="DATE", help=_DUE)
@click.option("--priority", type=_PRIORITIES, default="normal")
@click.option("--note", default="", help="Why, or how.")
@click.option("--drive", metavar="NEED", help="The need that it serves, with which it rises.")
@scope_option
@brain_option
@json_option
def add(title: str, steps: Sequence[str], brain: str | None, as_json: bool, **more: Any) -> None:
    """Set a goal."""
    _act(brain, as_json, lambda it: it.goals.add(title, steps=steps, **_speaker(it), **more), creates=True)


@goals.command()
@click.argument("id")
@click.option("--due", metavar="DATE", help=f'{_DUE} "" takes it away.')
@click.option("--priority", type=_PRIORITIES)
@brain_option
@json_option
def change(id: str, brain: str | None, as_json: bool, **more: Any) -> None:
    """Change a goal's date or priority."""
    if all(each is None for each in more.values()):
        raise click.UsageError("give --due or --priority")
    _act(brain, as_json, lambda it: it.goals.change(id, **_speaker(it), **more))


@goals.command()
@click.argument("id")
@click.argument("percent", type=click.IntRange(0, 100))
@brain_option
@json_option
def progress(id: str, percent: int, brain: str | None, as_json: bool) -> None:
    """Say how much of a goal is done. 100 finishes it."""
    _act(brain, as_json, lambda it: it.goals.progress(id, percent / 100, **_speaker(it)))


def _by_id(name: str, help: str, action: Callable[["Brain", str], "Goal"]) -> None:
    @goals.command(name, help=help)
    @click.argument("id")
    @brain_option
    @json_option
    def command(id: str, brain: str | None, as_json: bool) -> None:
        _act(brain, as_json, lambda it: action(it, id))


_by_id("finish", "Close a goal or a step as done.", lambda it, id: it.goals.finish(id, **_speaker(it)))
_by_id("abandon", "Close a goal or a step undone.", lambda it, id: it.goals.abandon(id, **_speaker(it)))
_by_id("suspend", "Stop bringing a goal up.", lambda it, id: it.goals.suspend(id, **_speaker(it)))
_by_id("resume", "Take up a goal that is suspended, neglected or closed.", lambda it, id: it.goals.resume(id))


COMMANDS = (goals,)
