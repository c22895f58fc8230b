"""skills."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from cingulum.cli.common import (
    all_scopes_option,
    brain_option,
    json_option,
    note,
    open_brain,
    require_person,
    scope_option,
    show,
)
from cingulum.cognition.scopes import EVERY
from cingulum.errors import InvalidInput

if TYPE_CHECKING:
    from cingulum.mind.skills.records import Skill
    from cingulum.mind.skills.skills import Skills


@click.group(invoke_without_command=True)
@click.option("--state", help="Only those that are cold, active, benched, stale or archived.")
@scope_option
@all_scopes_option
@brain_option
@json_option
@click.pass_context
def skills(
    context: click.Context, state: Any, scope: str | None, all_scopes: bool, brain: str | None, as_json: bool
) -> None:
    """List the skills, or find, add and run one."""
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"brain": brain, "as_json": as_json, "scope": scope or ""}}
        return
    with open_brain(brain) as opened:
        from cingulum.mind.skills import wording

        found, refused = opened.skills.list(state, scope=EVERY if all_scopes else scope), opened.skills.refused()
        show({"skills": found, "refused": refused}, wording.listed(found, refused), as_json)


def _command(name: str, argument: str = "name") -> Callable[[Callable[..., object]], click.Command]:
    return lambda function: skills.command(name)(click.argument(argument)(brain_option(json_option(function))))


def _act(brain: str | None, as_json: bool, action: Callable[["Skills"], "Skill"]) -> None:
    with open_brain(brain) as opened:
        from cingulum.mind.skills import wording

        skill = action(opened.skills)
        show(skill, wording.details(skill), as_json)


@_command("search", "query")
def search(query: str, brain: str | None, as_json: bool) -> None:
    """Find skills for a task, in any state."""
    with open_brain(brain, embeds=True) as opened:
        from cingulum.mind.skills import wording

        found = opened.skills.search(query)
        show(found, wording.listed(found), as_json)


@_command("show")
def show_one(name: str, brain: str | None, as_json: bool) -> None:
    """Show a skill's record, its versions and its SKILL.md."""
    with open_brain(brain) as opened:
        from cingulum.mind.skills import wording

        skill, text, kept = opened.skills.get(name), opened.skills.read(name).decode(), opened.skills.versions(name)
        earlier = [f"Earlier: {each[:8]}, {at.astimezone():%Y-%m-%d %H:%M}" for each, at in list(kept.items())[1:]]
        lines = [wording.details(skill), *earlier, "", text]
        show(vars(skill) | {"text": text, "versions": kept}, "\n".join(lines), as_json)


@_command("load")
def load(name: str, brain: str | None, as_json: bool) -> None:
    """Print a skill's instructions, for use now."""
    with open_brain(brain) as opened:
        body = opened.skills.load(name)
        show({"body": body}, body, as_json)


@_command("report")
@click.argument("outcome", type=click.Choice(("worked", "failed")))
def report(name: str, outcome: str, brain: str | None, as_json: bool) -> None:
    """Say how a skill did."""
    _act(brain, as_json, lambda it: it.report(name, outcome == "worked"))


@_command("install", "path")
@click.option("--source", help="claude-code, openclaw, hermes or imported. Default: told from the files.")
@click.option("--scope", default="", help="Keep them to a project. Default: global.")
def install(path: str, source: Any, scope: str, brain: str | None, as_json: bool) -> int:
    """Copy in the skills of a folder, a SKILL.md or a zip."""
    with open_brain(brain, creates=True) as opened:
        from cingulum.mind.skills import wording

        done = opened.skills.install(path, source=source, scope=scope)
        show(done, wording.installed(done), as_json)
        return int(bool(done.refused))


@_command("uninstall")
def uninstall(name: str, brain: str | None, as_json: bool) -> None:
    """Remove a skill and pause its routines. `undo` brings them back."""
    with open_brain(brain) as opened:
        from cingulum.mind.routines.wording import orphaned

        named = opened.skills.get(name).name
        paused = [each for each in opened.routines.list(scope=EVERY) if each.is_live and each.skill == named]
        operation = opened.skills.uninstall(name)
        lines = [f"Uninstalled {named}. Undo: cingulum undo {operation}", *map(orphaned, paused)]
        show({"operation": operation, "paused": [each.id for each in paused]}, "\n".join(lines), as_json)


@_command("export")
@click.argument("folder")
def export(name: str, folder: str, brain: str | None, as_json: bool) -> None:
    """Write a skill as a new folder within FOLDER."""
    with open_brain(brain) as opened:
        path = str(opened.skills.export(name, folder))
        show({"path": path}, f"Wrote {path}", as_json)


@_command("restore")
@click.argument("version", required=False)
def restore(name: str, version: str | None, brain: str | None, as_json: bool) -> None:
    """Go back to an earlier version."""
    _act(brain, as_json, lambda it: it.restore(name, version))


@_command("approve")
def approve(name: str, brain: str | None, as_json: bool) -> None:
    """Read all of a skill's files, and let the brain run this version's commands."""
    require_person("approval lets the brain run commands")

    def asked(it: "Skills") -> "Skill":
        from cingulum.inside.skills import readable

        skill = it.get(name)
        for file in skill.files:
            text = readable(it.read(name, file))
            note(f"--- {file}", "(not text)" if text is None else text)
        click.confirm(f"Let the brain, and any model that uses it, run {skill.name} as you?", abort=True, err=True)
        return it.approve(name, skill.version)

    _act(brain, as_json, asked)


@_command("run")
@click.argument("parameters", nargs=-1, metavar="[NAME=VALUE]...")
@click.option("--seconds", type=float, default=60.0, help="The time limit.")
def run(name: str, parameters: Sequence[str], seconds: float, brain: str | None, as_json: bool) -> int:
    """Run an approved skill's commands here, and then its check."""
    if not all("=" in each for each in parameters):
        raise InvalidInput("give each parameter as NAME=VALUE")
    with open_brain(brain) as opened:
        from cingulum.mind.skills import wording

        done = opened.skills.run(name, dict(each.split("=", 1) for each in parameters), seconds=seconds)
        show(done, wording.ran(done), as_json)
        return int(not done.worked)


@skills.command()
@brain_option
@json_option
def practise(brain: str | None, as_json: bool) -> None:
    """Say what is worth practising next."""
    with open_brain(brain) as opened:
        lines = opened.skills.curriculum()
        show(lines, "\n".join(lines) or "Nothing needs practice.", as_json)


COMMANDS = [skills]
