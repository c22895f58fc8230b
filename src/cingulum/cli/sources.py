"""sources."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from cingulum.cli.common import brain_option, complain, json_option, note, open_brain, require_person, show
from cingulum.display.text import short
from cingulum.errors import Error

if TYPE_CHECKING:
    from cingulum.brain import Brain
    from cingulum.sources.reports import Pulled, Source

_COUNTS = ("added", "quarantined", "replaced", "outdated", "corroborated", "known", "withheld")


def _described(source: "Source") -> str:
    facts = [
        source.state,
        f"into {source.scope or 'the global scope'}",
        source.schedule or "by hand",
        source.token_variable and f"sends the token in {source.token_variable}",
        f"pulled {source.pulled_at.astimezone():%Y-%m-%d %H:%M}" if source.pulled_at else "",
    ]
    lines = [f"{short(source.id)}  {source.type}  {source.location}", "; ".join(filter(None, facts))]
    return "\n  ".join([*lines, *([f"Failed: {source.failure}"] if source.failure else [])])


def _summary(source: "Source", pulled: "Pulled") -> str:
    counts = ", ".join(f"{count:,} {name}" for name in _COUNTS if (count := getattr(pulled, name)))
    return (
        f"{source.location}: {counts or 'nothing new'}."
        + " `cingulum review` shows what is in quarantine." * bool(pulled.quarantined)
        + " There is more; pull again." * pulled.more
        + (f" Undo: cingulum undo {short(pulled.operation)}" if pulled.operation else "")
    )


def _pull(opened: "Brain", chosen: Sequence["Source"], as_json: bool) -> int:
    """One that fails does not stop the others, and makes the command fail."""
    results, lines, status = list[object](), [], 0
    for source in chosen:
        try:
            pulled = opened.sources.pull(source.id)
        except Error as error:
            complain(str(error))
            results.append({"source": source.id, "failure": str(error)})
            status = 1
        else:
            note(*(f"{each.file} {each.message}" for each in pulled.problems), *pulled.degraded)
            results.append(pulled)
            lines.append(_summary(source, pulled))
            status |= bool(pulled.problems)
    if lines or as_json or not chosen:
        show(results, "\n".join(lines) or "There is no active source.", as_json)
    return status


@click.group(invoke_without_command=True)
@brain_option
@json_option
@click.pass_context
def sources(context: click.Context, brain: str | None, as_json: bool) -> None:
    """Keep the brain current from folders, git repositories, feeds, pages and other brains."""
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"brain": brain, "as_json": as_json}}
    else:
        context.invoke(list_, brain=brain, as_json=as_json)


@sources.command("list")
@brain_option
@json_option
def list_(brain: str | None, as_json: bool) -> None:
    """List the sources, and how each last went."""
    with open_brain(brain) as opened:
        found = opened.sources.list()
        show(found, "\n".join(map(_described, found)) or "No sources. `cingulum sources add` connects one.", as_json)


@sources.command()
@click.argument("location")
@click.option("--type", type=click.Choice(("folder", "git", "web", "peer")), help="Default: what it looks like.")
@click.option("--schedule", default="", metavar="WORDS", help='Such as "every 2 hours". Default: by hand.')
@click.option("--scope", help="Where its memories go. Default: this project; a repository's own; a peer's own.")
@click.option("--token-variable", default="", metavar="NAME", help="The environment variable with a peer's token.")
@brain_option
@json_option
def add(location: str, brain: str | None, as_json: bool, **more: Any) -> int:
    """Connect a source, and pull it."""
    require_person("a source goes on writing to the brain")
    with open_brain(brain, creates=True, embeds=True) as opened:
        source = opened.sources.add(location, **more)
        note(_described(source))
        return _pull(opened, [source], as_json)


@sources.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@brain_option
@json_option
def pull(ids: Sequence[str], brain: str | None, as_json: bool) -> int:
    """Take in what has changed in these sources, or in all that are active."""
    with open_brain(brain) as opened:
        active = [each for each in opened.sources.list() if each.state == "active"]
        return _pull(opened, list(map(opened.sources.get, ids)) or active, as_json)


@sources.command()
@click.argument("id")
@brain_option
@json_option
def pause(id: str, brain: str | None, as_json: bool) -> None:
    """Stop pulling a source for now."""
    with open_brain(brain) as opened:
        show(source := opened.sources.pause(id), _described(source), as_json)


@sources.command()
@click.argument("id")
@brain_option
@json_option
def resume(id: str, brain: str | None, as_json: bool) -> None:
    """Go on with a paused source, or approve one that came with an import."""
    require_person("a source goes on writing to the brain")
    with open_brain(brain) as opened:
        show(source := opened.sources.resume(id), _described(source), as_json)


@sources.command()
@click.argument("id")
@click.option("--forget", is_flag=True, help="Also forget what it brought, unless you have verified it.")
@brain_option
@json_option
def remove(id: str, forget: bool, brain: str | None, as_json: bool) -> None:
    """Disconnect a source. What it brought stays."""
    with open_brain(brain) as opened:
        source = opened.sources.remove(id, forget=forget)
        fate = "is forgotten, but for what you verified or another source has" if forget else "stays"
        show(source, f"Removed {source.location}. What it brought {fate}.", as_json)


COMMANDS = [sources]
