"""edit and files."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

from cingulum.cli.common import (
    brain_option,
    json_option,
    note,
    one_of,
    open_brain,
    origin,
    piped_body,
    require_person,
    show,
)
from cingulum.display.text import plural, short
from cingulum.errors import Error, InvalidInput
from cingulum.records import About, Changes, Kind, Memory, Saved

if TYPE_CHECKING:
    from cingulum.brain import Brain
    from cingulum.files.context import Synced


def edit_in_editor(brain: "Brain", id: str) -> Saved | None:
    """Open a copy of a memory in $VISUAL or $EDITOR, and save what comes back. None if nothing was changed."""
    from cingulum.files import editing, markdown

    memory = brain.get(id)
    if not isinstance(memory, Memory):
        raise InvalidInput(f"{id} is a turn; only memories can be edited")
    copy = Path(tempfile.mkdtemp(prefix="cingulum-"), f"{markdown.slug(memory)}.md")
    copy.write_bytes(original := editing.draft(memory).encode())
    keep = False
    try:
        while True:
            try:
                click.edit(filename=str(copy))
                changes = editing.changes(copy.read_bytes(), memory)
                return _save(brain, memory.id, changes) if changes else None
            except (Error, click.ClickException) as error:
                keep = copy.read_bytes() != original
                if not (keep and origin() == "person" and click.confirm(f"{error}. Edit it again?", True, err=True)):
                    raise InvalidInput(f"{error}{f'; your text is kept in {copy}' if keep else ''}") from error
                keep = False
    finally:
        if not keep:
            shutil.rmtree(copy.parent, ignore_errors=True)


def _save(brain: "Brain", id: str, changes: Changes) -> Saved:
    return brain.review.correct(id, **changes) if origin() == "person" else brain.edit(id, **changes)


@click.command()
@click.argument("id")
@click.option("--title", help="The new title. With any of these options, no editor is opened.")
@click.option("--body", help="The new body. - reads standard input.")
@click.option("--kind", type=one_of(Kind), help="The new kind.")
@click.option("--about", type=one_of(About), help="The new subject.")
@click.option("--scope", help='The new scope; "" is global.')
@brain_option
@json_option
def edit(id: str, brain: str | None, as_json: bool, **given: Any) -> None:
    """Change a memory, in your editor or by the options. Its earlier versions are kept."""
    if given["body"] == "-":
        given["body"] = piped_body()
    changes = cast(Changes, {name: value for name, value in given.items() if value is not None})
    if not changes and origin() != "person" and not (os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise InvalidInput("there is no terminal to open an editor in; give --title or --body, or set EDITOR")
    with open_brain(brain) as opened:
        saved = _save(opened, id, changes) if changes else edit_in_editor(opened, id)
        if saved is None:
            memory = opened.get(id)
            saved = Saved(id=memory.id, outcome="stored", scope=memory.scope, operation=None)
    lines = [f"Edited {short(saved.id)}. `cingulum undo` takes it back." if saved.operation else "Nothing changed."]
    if saved.outcome == "quarantined":
        lines.append(f"It is in quarantine until you review it: it {saved.reason}.")
    if saved.replaced:
        lines.append(f"It replaces {', '.join(map(short, saved.replaced))}.")
    if saved.redacted:
        lines.append(f"Redacted {plural(len(saved.redacted), 'secret')}.")
    show(saved, "\n".join([*lines, *saved.advice]), as_json)


def _summary(report: "Synced") -> str:
    names = ("added", "edited", "moved", "forgotten", "revived", "trusted")
    done = [f"{plural(len(ids), 'memory')} {name}" for name in names if (ids := getattr(report, name))]
    done += [f"{plural(report.written, 'file')} written"] if report.written else []
    lines = [f"{', '.join(done)}." if done else "Nothing to do." if report.problems else "The files are in step."]
    if report.operations:
        lines.append(f"`cingulum undo` takes back each of: {', '.join(map(short, report.operations))}.")
    return "\n".join(lines)


def _ask(opened: "Brain", report: "Synced") -> "Synced":
    if report.missing:
        note(f"{plural(report.missing, 'file')} went missing with a folder.")
        choices = click.Choice(["restore", "forget", "wait"])
        answer = click.prompt("Write them again, or forget their memories?", "wait", type=choices, err=True)
        if answer != "wait":
            report = report.then(opened.files.restore() if answer == "restore" else opened.files.forget_missing())
    question = f"The files mark {plural(report.untrusted, 'memory')} as verified. Were those marks yours?"
    return report.then(opened.files.trust()) if report.untrusted and click.confirm(question, err=True) else report


@click.command()
@click.option("--restore", is_flag=True, help="Write the files of a missing folder again.")
@click.option("--forget-missing", is_flag=True, help="Forget the memories of a missing folder.")
@click.option("--trust", is_flag=True, help="Take over the verified marks and pins that came in files.")
@brain_option
@json_option
def files(restore: bool, forget_missing: bool, trust: bool, brain: str | None, as_json: bool) -> None:
    """Take in changes to the memories' Markdown files, and report what is wrong with any."""
    if restore and forget_missing:
        raise InvalidInput("--restore and --forget-missing are opposite answers; choose one")
    if trust:
        require_person("--trust verifies memories")
    with open_brain(brain) as opened:
        step = opened.files.restore if restore else opened.files.forget_missing if forget_missing else opened.files.sync
        stepped = step()
        report = opened.files.at_open.then(stepped)
        if trust:
            report = report.then(opened.files.trust())
        elif origin() == "person" and not (as_json or restore or forget_missing):
            report = _ask(opened, report)
    show(report, "\n".join([_summary(report), *report.problems]), as_json)


COMMANDS = (edit, files)
