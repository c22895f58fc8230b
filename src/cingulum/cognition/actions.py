"""A tool call as one plain text, whichever client made it."""

import json
import re
from typing import Any

_PATHS = ("file_path", "path", "filePath", "absolute_path", "target_file", "notebook_path")
_NEW_TEXTS = ("new_string", "new_str", "content", "contents", "code_edit", "new_source", "streamContent")
_PATCHED = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)
_EDITS = re.compile(r"edit|write|replace|patch|create_file|delete", re.IGNORECASE)
_READS = re.compile(r"^(?:read|view|cat|open)", re.IGNORECASE)
_SEARCHES = re.compile(r"grep|glob|search|^ls$|^list_dir", re.IGNORECASE)


def _text(fields: dict[str, Any], *names: str) -> str:
    return next((value for name in names if isinstance(value := fields.get(name), str) and value), "")


def action_of(tool: str, arguments: str) -> str:
    """A shell command itself, "edit PATH" over the new text, "read PATH", "search PATTERN", or the call as it came."""
    try:
        given = json.loads(arguments)
    except (ValueError, RecursionError):
        given = arguments
    fields = given if isinstance(given, dict) else {}
    command = fields.get("command", fields.get("cmd"))
    if isinstance(command, list):
        words = list(map(str, command))
        command = words[-1] if words[1:2] in (["-c"], ["-lc"]) else " ".join(words)
    patch = next((each for each in (given, command, *map(fields.get, ("input", "patch"))) if isinstance(each, str)), "")
    if paths := _PATCHED.findall(patch):
        added = [line[1:] for line in patch.splitlines() if line.startswith("+")]
        return "\n".join([f"edit {' '.join(paths)}", *added])
    if not tool.startswith("mcp"):
        path = _text(fields, *_PATHS)
        if path and _EDITS.search(tool):
            edits = (
                [each for each in fields.get("edits") or () if isinstance(each, dict)]
                if isinstance(fields.get("edits"), list)
                else []
            )
            return "\n".join([f"edit {path}", *(_text(each, *_NEW_TEXTS) for each in (fields, *edits))]).strip()
        if isinstance(command, str):
            return command
        if path and _READS.search(tool):
            return f"read {path}"
        if _SEARCHES.search(tool):
            return f"search {_text(fields, 'pattern', 'query', *_PATHS)}"
        if isinstance(given, str) and tool.lower() in ("shell", "bash"):
            return given
    return f"{tool} {arguments}".strip()
