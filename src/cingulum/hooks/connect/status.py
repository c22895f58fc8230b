"""Which clients are connected, and whether each connection can work."""

import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cingulum.errors import InvalidInput
from cingulum.hooks.connect import disk, entries, programs
from cingulum.hooks.connect.clients import CLIENTS, Client, Place, is_home, places, project_root


@dataclass(frozen=True)
class Connection:
    """One settings file of a connected client. `problem` is empty, or says what is wrong and how to mend it."""

    client: str
    path: Path
    problem: str


@dataclass(frozen=True)
class Installed:
    """What of ours one file holds."""

    place: Place
    events: list[str]
    hook_commands: list[list[str]]
    server_command: list[Any]
    switch: str = ""
    unreadable: str = ""

    @property
    def commands(self) -> list[list[Any]]:
        return [*self.hook_commands, *([self.server_command] if self.server_command else [])]


def connections(project: Path | None = None) -> list[Connection]:
    """The user's connections, and those of the project in or around a folder."""
    levels: list[Path | None] = [None]
    if project is not None:
        folder = project.absolute()
        levels += [each for each in dict.fromkeys((folder, project_root(folder))) if not is_home(each)]
    return [each for client in CLIENTS for level in levels for each in connections_of(client, level)]


def connections_of(client: Client, project: Path | None) -> list[Connection]:
    files = [installed(place) for place in places(client, project)]
    commands = [command for each in files for command in each.commands]
    # A broken file of a client that was never connected is not ours to report.
    if not commands and not any(each.unreadable and disk.load_receipt(each.place) for each in files):
        return []
    brains = list(dict.fromkeys(filter(None, (programs.option(command, "--brain") for command in commands))))
    again = ["cingulum", "connect", client.name]
    again += [*(["--project", str(project)] if project else []), *(["--brain", brains[0]] if brains else [])]
    found = []
    for each in files:
        problem = _problem(each, brains)
        found.append(Connection(client.name, each.place.path, problem and f"{problem} `{shlex.join(again)}`"))
    return found


def installed(place: Place) -> Installed:
    try:
        value = entries.parse(place, disk.decode(disk.read(place.path))).value
    except InvalidInput as error:
        return Installed(place, [], [], [], unreadable=str(error))
    hooks, server = entries.hooks_in(place, value), entries.server_in(place, value)
    return Installed(
        place,
        events=[str(keys[1]) for keys, _ in hooks],
        hook_commands=[entries.hook_words(handler) for _, handler in hooks],
        server_command=[server["command"], *entries.server_arguments(server)] if server else [],
        switch=entries.hooks_switch(value) if place.hooks else "",
    )


def _problem(found: Installed, brains: list[str]) -> str:
    """What is wrong, worded to end in the command that mends it."""
    place = found.place
    if found.unreadable:
        return f"{found.unreadable}; mend that, then run"
    for program, *_ in found.commands:
        if not shutil.which(Path(program).expanduser()):
            name = programs.HOOK if programs.is_program(program, programs.HOOK) else programs.MAIN
            first = "" if shutil.which(programs.locate(name)) else "install Cingulum again, then "
            return f"the program {program} has moved or cannot be run; {first}run"
    if place.hooks and (missing := [event for event in place.client.events if event not in found.events]):
        return f"there is no hook for {', '.join(missing)}; run"
    if len(found.events) > len(set(found.events)):
        return "a hook is listed twice; run"
    if place.server and not found.server_command:
        return "the MCP server is missing; run"
    if found.switch:
        return f'"{found.switch}" keeps the hooks from running; remove it, then run'
    if len(brains) > 1:
        return f"the entries name different brains ({' and '.join(brains)}); run"
    return ""
