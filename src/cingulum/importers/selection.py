"""Which files of a folder or zip are worth opening, judged by their names."""

import re
from pathlib import PurePath

JSON_SUFFIXES = frozenset({".json", ".jsonl", ".ndjson"})
TABLE_SUFFIXES = frozenset({".csv", ".tsv"})
MARKDOWN_SUFFIXES = frozenset({".md", ".markdown", ".mdx"})
NOTE_SUFFIXES = MARKDOWN_SUFFIXES | {".txt", ".text", ".rst", ".org"}
_WANTED_SUFFIXES = JSON_SUFFIXES | TABLE_SUFFIXES | NOTE_SUFFIXES | {".zip"}

# `tool-results` holds the overflow of Claude Code's tool output, which would pass for notes.
_JUNK_FOLDERS = frozenset({"node_modules", "__pycache__", "__MACOSX", "site-packages", "tool-results"})
# An agent's home also holds its credentials, settings and plug-ins. Only these parts are opened.
_AGENT_HOMES = {
    ".claude": {"projects"},
    ".codex": {"sessions", "archived_sessions", "memories"},
    ".hermes": {"sessions", "memories", "state.db"},
    ".openclaw": {"agents", "workspace"},
}
_CHATGPT_UPLOAD = re.compile(r"file[-_](?=[a-z]*[A-Z0-9])[A-Za-z0-9]{20,}")
_SIDE_FILE = re.compile(
    r"(users?|user_settings|message_feedback|model_comparisons|shared_conversations|group_chats|shopping|sora"
    r"|library_files|conversation_asset_file_names|login_history|projects|memories|.*manifest.*|sessions"
    r"|sessions[-_]index|session_index|history|journal|models|auth.*|request_dump_.*|.*\.meta|.*\.trajectory.*)\.jsonl?"
)


def format_suffix(path: PurePath) -> str:
    """The suffix that hints at the format: `.jsonl` for `a.jsonl.zst`, and for OpenClaw's `a.jsonl.reset.<time>`."""
    name = re.sub(r"\.(zst|gz)$|(?<=\.jsonl)\.(reset|deleted)\..*$", "", path.name.lower())
    return PurePath(name).suffix


def wants_folder(path: PurePath) -> bool:
    return path.name in _AGENT_HOMES or (path.name not in _JUNK_FOLDERS and _is_in_view(path))


def wants_file(path: PurePath) -> bool:
    known = format_suffix(path) in _WANTED_SUFFIXES or path.name == "state.db"
    return known and _is_in_view(path) and not _CHATGPT_UPLOAD.match(path.name)


def is_side_file(path: PurePath) -> bool:
    """Whether exports and agents keep a file of this name beside their conversations."""
    return bool(_SIDE_FILE.fullmatch(path.name))


def _is_in_view(path: PurePath) -> bool:
    opened = _AGENT_HOMES.get(path.parent.name)
    return not path.name.startswith((".", "~$")) and (opened is None or path.name in opened)
