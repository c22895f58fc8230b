"""Our entries in a settings file: what they should be, finding them, adding them and taking them out."""

import json
from pathlib import Path
from typing import Any

from cingulum.errors import InvalidInput
from cingulum.hooks.connect import programs
from cingulum.hooks.connect.clients import CLAUDE_CODE, CURSOR, VSCODE, WORKSPACE, Place
from cingulum.hooks.connect.json_text import JsonText, Keys
from cingulum.hooks.connect.toml_text import TomlText

SERVER = "cingulum"
_HOOKS: Keys = ("hooks",)
_VERSION: Keys = ("version",)

Document = JsonText | TomlText
# For each part of the file that we touch, its text if it was there but empty, or None if we added it.
Shells = dict[str, str | None]


def parse(place: Place, text: str) -> Document:
    if place.path.suffix == ".toml":
        return TomlText(text)
    return JsonText(text, trailing_commas=place.client.reads_trailing_commas)


def hooks_in(place: Place, value: Any) -> list[tuple[Keys, dict[str, Any]]]:
    """Each handler that runs our hook, with the keys that lead to it. The second key is its event."""
    events = value.get("hooks") if place.hooks else None
    found: list[tuple[Keys, dict[str, Any]]] = []
    for event, listed in events.items() if isinstance(events, dict) else ():
        for number, entry in _objects(listed):
            found.append((("hooks", event, number), entry))
            found += [(("hooks", event, number, "hooks", at), each) for at, each in _objects(entry.get("hooks"))]
    return [(keys, handler) for keys, handler in found if hook_words(handler)]


def hook_words(handler: dict[str, Any]) -> list[str]:
    command, arguments = handler.get("command"), handler.get("args")
    if isinstance(arguments, list) and programs.is_program(command, programs.HOOK):
        return [str(word) for word in (command, *arguments)]
    return programs.hook_words(command)


def hooks_switch(value: Any) -> str:
    """The setting that turns every hook off, if the file has one: Claude Code's, or Gemini CLI's."""
    if value.get("disableAllHooks") is True:
        return "disableAllHooks"
    options = value.get("hooksConfig")
    return "hooksConfig.enabled" if isinstance(options, dict) and options.get("enabled") is False else ""


def server_in(place: Place, value: Any) -> dict[str, Any] | None:
    servers = value.get(place.client.servers_key) if place.server else None
    entry = servers.get(SERVER) if isinstance(servers, dict) else None
    return entry if isinstance(entry, dict) and programs.is_program(entry.get("command"), programs.MAIN) else None


def server_arguments(server: dict[str, Any]) -> list[Any]:
    arguments = server.get("args")
    return arguments if isinstance(arguments, list) else []


def listing(place: Place, value: Any) -> list[str]:
    """A line for each of our entries. It holds only the fields that we write, so it can show nobody's key."""
    shown = ("type", "command", "args", "timeout", "alwaysLoad")
    named = [(f"hooks.{keys[1]}", handler) for keys, handler in hooks_in(place, value)]
    if server := server_in(place, value):
        named.append((f"{place.client.servers_key}.{SERVER}", server))
    return [
        f"{name}: {json.dumps({key: entry[key] for key in shown if key in entry}, ensure_ascii=False, default=str)}"
        for name, entry in named
    ]


def shells(place: Place, document: Document) -> Shells:
    """What `remove` must know to leave the file as it is now."""
    if isinstance(document, TomlText):
        return {}
    parts: list[Keys] = [(), (place.client.servers_key,), _HOOKS, *(("hooks", each) for each in place.client.events)]
    found: Shells = {_name(keys): document.source(keys) for keys in parts if document.get(keys) in ({}, [])}
    if _needs_version(place, document):
        found[_name(_VERSION)] = None
    return found


def add(place: Place, document: Document, brain: Path | str) -> None:
    if place.hooks and isinstance(document, JsonText):
        _add_hooks(place, document, programs.hook_command(place.client, brain))
    if place.server:
        _add_server(place, document, brain)


def remove(place: Place, document: Document, before: Shells) -> None:
    group = place.client.servers_key
    if isinstance(document, TomlText):
        if server_in(place, document.value):
            document.remove(group, SERVER)
        return
    if server_in(place, document.value):
        _take_out(document, (group, SERVER), before)
    for keys, _ in reversed(hooks_in(place, document.value)):
        _take_out(document, keys, before)
    # Hooks that the user has added since then need the version.
    if _name(_VERSION) in before and document.get(_VERSION) == 1 and not document.get(_HOOKS):
        _take_out(document, _VERSION, before)


def _add_hooks(place: Place, document: JsonText, command: str) -> None:
    client = place.client
    _expect(document.value, "hooks", dict)
    if _needs_version(place, document):
        document.set(_VERSION, 1)
    for event in client.events:
        _expect(document.value.get("hooks", {}), event, list)
        handler = {"command": command, "timeout": client.timeout(event)}
        present = [(keys, each) for keys, each in hooks_in(place, document.value) if keys[1] == event]
        if not present:
            entry = {"hooks": [{"type": "command", **handler}]} if client.grouped_hooks else handler
            document.append(("hooks", event), entry)
            continue
        for keys, _ in reversed(present[1:]):
            _take_out(document, keys, {})
        keys, first = present[0]
        document.set((*keys, "command"), command)
        # A time-out that the user chose stands.
        document.set((*keys, "timeout"), first.get("timeout", handler["timeout"]))
        if "args" in first:
            document.remove((*keys, "args"))


def _add_server(place: Place, document: Document, brain: Path | str) -> None:
    client, group = place.client, place.client.servers_key
    _expect(document.value, group, dict)
    present = server_in(place, document.value)
    if present is None and SERVER in document.value.get(group, {}):
        raise InvalidInput(f'it has a server named "{SERVER}" that runs something else; rename or remove that')
    arguments = ["mcp", "--brain", str(brain)]
    if (scope := programs.option(server_arguments(present or {}), "--scope")) is not None:
        arguments += ["--scope", scope]
    # In a window with no folder, VS Code will not start a server of the user's that names the workspace.
    if client is CURSOR or (client is VSCODE and place.project):
        arguments += ["--project", WORKSPACE]
    fields: dict[str, Any] = {"type": "stdio"} if client in (CLAUDE_CODE, CURSOR, VSCODE) else {}
    fields |= {"command": str(programs.locate(programs.MAIN)), "args": arguments}
    if client is CLAUDE_CODE:
        fields["alwaysLoad"] = True
    if isinstance(document, TomlText):
        document.set(group, SERVER, fields)
    elif present is None:
        document.set((group, SERVER), fields)
    else:
        for key, value in fields.items():
            document.set((group, SERVER, key), value)


def _take_out(document: JsonText, keys: Keys, before: Shells) -> None:
    """Remove an entry, and then each container that was there only to hold it."""
    document.remove(keys)
    parent = keys[:-1]
    source, original = document.source(parent) or "", before.get(_name(parent))
    if document.get(parent):
        return
    if original is not None and "".join(original.split()) == "".join(source.split()):
        document.rewrite(parent, original)
    elif parent and original is None and not source[1:-1].strip():
        # A group with no handlers goes whole, matcher and all.
        _take_out(document, parent[:-1] if len(parent) > 1 and parent[-1] == "hooks" else parent, before)


def _needs_version(place: Place, document: JsonText) -> bool:
    return place.client is CURSOR and place.hooks and "version" not in document.value


def _expect(holder: dict[str, Any], key: str, kind: type) -> None:
    if key in holder and not isinstance(holder[key], kind):
        raise InvalidInput(f'"{key}" should be {"a list" if kind is list else "an object"}')


def _objects(value: Any) -> list[tuple[int, dict[str, Any]]]:
    return [(at, each) for at, each in enumerate(value if isinstance(value, list) else ()) if isinstance(each, dict)]


def _name(keys: Keys) -> str:
    return ".".join(map(str, keys))
