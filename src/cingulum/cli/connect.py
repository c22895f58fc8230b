"""connect and disconnect."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cingulum import settings
from cingulum.cli.common import brain_option, json_option, note, open_brain, origin, progress_bars, show
from cingulum.display.text import harmless, plural
from cingulum.errors import Error, InvalidInput
from cingulum.remote.address import Address, is_address
from cingulum.reports import Imported

if TYPE_CHECKING:
    from cingulum.hooks.connect.changes import Change
    from cingulum.hooks.connect.clients import Client

_project_option = click.option(
    "--project",
    is_flag=False,
    flag_value="",
    metavar="[DIR]",
    help="For one project, by default the one you are in. Without it: for the user.",
)
_yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask.")
_dry_run_option = click.option("--dry-run", is_flag=True, help="Show the change, and write nothing.")


@click.command()
@click.argument("name", metavar="[CLIENT]", required=False)
@_project_option
@_yes_option
@_dry_run_option
@click.option("--import/--no-import", "importing", default=None, help="Import the client's history. Default: ask.")
@brain_option
@json_option
def connect(
    name: str | None,
    project: str | None,
    yes: bool,
    dry_run: bool,
    importing: bool | None,
    brain: str | None,
    as_json: bool,
) -> None:
    """Give a client this brain: claude-code, codex, cursor, gemini, claude-desktop or vscode. Alone, list them."""
    from cingulum.hooks.connect import changes, clients, notices

    client, root = _target(name, project)
    if client is None:
        _list(root or clients.project_root(Path.cwd()), as_json)
        return
    folder, asking = _location(brain), not yes and origin() == "person"
    planned = changes.to_connect(client, root, folder)
    due = any(change.action != "none" for change in planned)
    captured, warnings = notices.capture(client, root, folder), notices.warnings(client, root, folder, planned)
    preview = [*_diffs(planned), *captured, *(f"Warning: {each}" for each in warnings), notices.CHECKED, ""]
    _tell(preview, as_json, asking)
    if due and not dry_run:
        if asking:
            _confirm(f"Connect {client.title}?")
            # A client that is running may have saved its settings while the question stood.
            planned = changes.to_connect(client, root, folder)
        changes.connect(planned)
    files, steps = _files(planned), notices.next_steps(client, root)
    if dry_run:
        outcome = ["Nothing was changed: this was a dry run." if due else f"{client.title} is already connected."]
    else:
        outcome = [f"Connected {client.title}." if due else f"{client.title} is already connected."]
        outcome += [*(f"Backup: {each['backup']}" for each in files if each["backup"]), *steps]
    _tell(outcome, as_json)

    history, imported = clients.history(client, root), []
    whose = "for this project" if root and client is clients.CLAUDE_CODE else "for every project"
    if history and importing is None and asking and due and not dry_run:
        importing = click.confirm(f"Import the past conversations of {client.title}, {whose}?", err=True)
    if history and importing and not dry_run:
        imported = _import(client, history, folder, as_json)
    elif history and importing is not False:
        _tell([f"Its past conversations, {whose}, were not imported. To do that, run this with --import."], as_json)
    elif importing:
        warnings.append(f"There is no history of {client.title} that can be imported.")
        _tell(warnings[-1:], as_json)
    if as_json:
        told = {"captured": " ".join(captured), "warnings": warnings, "next": steps, "checked": notices.CHECKED}
        past = {"history": list(map(str, history)), "imported": imported}
        show({**_result(client, root, files, dry_run), "brain": folder, **told, **past}, "", as_json)


@click.command()
@click.argument("name", metavar="CLIENT", required=False)
@_project_option
@_yes_option
@_dry_run_option
@brain_option
@json_option
def disconnect(
    name: str | None, project: str | None, yes: bool, dry_run: bool, brain: str | None, as_json: bool
) -> None:
    """Take Cingulum out of a client's settings, whichever brain they name. The brain keeps what it holds."""
    from cingulum.hooks.connect import changes, clients, notices

    client, root = _target(name, project)
    if client is None:
        raise click.UsageError(f"name a client: {', '.join(each.name for each in clients.CLIENTS)}")
    planned, asking = changes.to_disconnect(client, root), not yes and origin() == "person"
    due = any(change.action != "none" for change in planned)
    _tell(_diffs(planned), as_json, asking)
    if due and asking and not dry_run:
        _confirm(f"Disconnect {client.title}?")
        planned = changes.to_disconnect(client, root)
    kept = [] if dry_run else changes.disconnect(planned)
    if not due:
        outcome = f"{client.title} is not connected for {root or 'the user'}."
    elif dry_run:
        outcome = "Nothing was changed: this was a dry run."
    else:
        outcome = f"Disconnected {client.title}. Restart it. The brain keeps what it holds."
    warnings = [f"It is still connected in {path}." for path in notices.other_levels(client, root)]
    warnings += [f"Earlier settings are kept in {path}." for path in kept]
    result = {**_result(client, root, _files(planned), dry_run), "warnings": warnings}
    show(result, "\n".join([outcome, *warnings]), as_json)


def _target(name: str | None, project: str | None) -> tuple["Client | None", Path | None]:
    from cingulum.hooks.connect import clients

    if name is None and project in clients.BY_NAME:
        # In `--project codex`, the option took the client for its folder.
        name, project = project, ""
    try:
        client = None if name is None else clients.named(name)
    except InvalidInput as error:
        raise click.UsageError(str(error)) from None
    if project is None:
        return client, None
    return client, _absolute(project) if project else clients.project_root(Path.cwd())


def _location(brain: str | None) -> str:
    named = settings.default_location() if brain is None else brain
    if is_address(named):
        from cingulum.remote import logins

        if not logins.kept(address := Address(named)):
            raise InvalidInput(f"a client may not see your environment, so first run `cingulum login {address.server}`")
        return str(address)
    if not named.strip() or "://" in named:
        raise InvalidInput(
            "--brain must name a folder or a server; for PostgreSQL, set record.url in a folder's settings"
        )
    folder = _absolute(named)
    if folder.exists() and not folder.is_dir():
        raise InvalidInput(f"the brain {folder} is not a folder")
    return str(folder)


def _absolute(path: str | Path) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111


def _list(project: Path, as_json: bool) -> None:
    from cingulum.hooks.connect import clients, connections, notices

    found, rows, lines = connections(project), [], []
    for client in clients.CLIENTS:
        files = [{"path": str(each.path), "problem": each.problem} for each in found if each.client == client.name]
        rows.append({"client": client.name, "hooks": bool(client.events), "connected": bool(files), "files": files})
        state = "needs mending" if any(each["problem"] for each in files) else "connected" if files else "not connected"
        lines.append(f"{client.name:<16}{'hooks and MCP' if client.events else 'MCP':<15}{state}")
        lines += [f"    {': '.join(filter(None, each.values()))}" for each in files]
    show(rows, "\n".join([*lines, "", "To connect one: cingulum connect CLIENT", notices.CHECKED]), as_json)


def _import(client: "Client", history: Sequence[Path], brain: str, as_json: bool) -> list[Imported]:
    try:
        with open_brain(brain, creates=True) as opened, progress_bars() as progress:
            reports = [opened.import_from(folder, progress=progress) for folder in history]
    except Error as error:
        raise type(error)(f"{client.title} is connected, but its history was not imported: {error}") from None
    for folder, report in zip(history, reports, strict=True):
        note(*report.problems, *report.degraded, *report.hints)
        added = f"{plural(report.turns, 'turn')} in {plural(report.sessions, 'session')}"
        _tell([f"Imported {added}, and {plural(report.memories, 'memory')}, from {folder}."], as_json)
    return reports


def _diffs(planned: Sequence["Change"]) -> list[str]:
    return [f"{change.diff}\n" for change in planned if change.diff]


def _files(planned: Sequence["Change"]) -> list[dict[str, Any]]:
    from cingulum.hooks.connect.disk import backup_path

    return [
        {
            "path": str(change.place.path),
            "action": change.action,
            "diff": change.diff,
            "backup": str(backup_path(change.place)) if change.backup is not None and change.action != "none" else None,
        }
        for change in planned
    ]


def _result(client: "Client", project: Path | None, files: list[dict[str, Any]], dry_run: bool) -> dict[str, Any]:
    changed = not dry_run and any(each["action"] != "none" for each in files)
    return {"client": client.name, "project": project and str(project), "changed": changed, "files": files}


def _tell(lines: Sequence[str], as_json: bool, asking: bool = False) -> None:
    """With --json, standard output is the result alone, but a person who is asked must see what about."""
    if lines and not as_json:
        print(harmless("\n".join(lines)), flush=True)
    elif asking:
        note(*lines)


def _confirm(question: str) -> None:
    if not click.confirm(question, default=True, err=True):
        raise InvalidInput("nothing was changed")


COMMANDS = (connect, disconnect)
