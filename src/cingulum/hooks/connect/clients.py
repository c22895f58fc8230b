"""What each client expects, and where it keeps its settings and its history."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from cingulum.errors import InvalidInput

# Far longer than a hook's own deadline, so that only a hook that hangs is cut off.
TIMEOUT_SECONDS = 10
WORKSPACE = "${workspaceFolder}"
# Claude Code cuts a longer name of a project's folder here, and adds a hash that it does not document.
_CLAUDE_NAME_CHARACTERS = 200


@dataclass(frozen=True)
class Client:
    name: str
    title: str
    events: tuple[str, ...] = ()
    servers_key: str = "mcpServers"
    ticks_per_second: int = 1
    session_end_seconds: int = TIMEOUT_SECONDS
    # Cursor lists handlers directly under an event, where the others put them in groups.
    grouped_hooks: bool = True
    context_on_each_prompt: bool = True
    reads_comments: bool = False
    reads_trailing_commas: bool = False

    def timeout(self, event: str) -> int:
        seconds = self.session_end_seconds if event.lower() == "sessionend" else TIMEOUT_SECONDS
        return seconds * self.ticks_per_second


_CODEX_EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd")
_CLAUDE_EVENTS = (*_CODEX_EVENTS[:4], "PostToolUseFailure", *_CODEX_EVENTS[4:])
_CURSOR_EVENTS = (
    "sessionStart",
    "beforeSubmitPrompt",
    "postToolUse",
    "postToolUseFailure",
    "afterAgentResponse",
    "stop",
    "preCompact",
    "sessionEnd",
)
_GEMINI_EVENTS = ("SessionStart", "BeforeAgent", "AfterTool", "AfterAgent", "PreCompress", "SessionEnd")

CLAUDE_CODE = Client("claude-code", "Claude Code", _CLAUDE_EVENTS)
CODEX = Client("codex", "Codex", _CODEX_EVENTS, servers_key="mcp_servers", session_end_seconds=3)
CURSOR = Client(
    "cursor",
    "Cursor",
    _CURSOR_EVENTS,
    grouped_hooks=False,
    context_on_each_prompt=False,
    reads_comments=True,
    reads_trailing_commas=True,
)
GEMINI = Client("gemini", "Gemini CLI", _GEMINI_EVENTS, ticks_per_second=1000, reads_comments=True)
CLAUDE_DESKTOP = Client("claude-desktop", "Claude Desktop", context_on_each_prompt=False)
VSCODE = Client(
    "vscode",
    "VS Code",
    servers_key="servers",
    context_on_each_prompt=False,
    reads_comments=True,
    reads_trailing_commas=True,
)
CLIENTS = (CLAUDE_CODE, CODEX, CURSOR, GEMINI, CLAUDE_DESKTOP, VSCODE)
BY_NAME = {**{client.name: client for client in CLIENTS}, "gemini-cli": GEMINI}


@dataclass(frozen=True)
class Place:
    """One settings file, and which of our two parts belong in it."""

    client: Client
    project: Path | None
    path: Path
    hooks: bool
    server: bool


def named(name: str) -> Client:
    if name.lower() not in BY_NAME:
        raise InvalidInput(f"there is no client {name!r}; choose from {', '.join(each.name for each in CLIENTS)}")
    return BY_NAME[name.lower()]


def places(client: Client, project: Path | None) -> list[Place]:
    """The client's files for the user, or for a project. Claude Desktop has none for a project."""
    hooks, server = _user_files(client) if project is None else _project_files(client, project)
    paths = dict.fromkeys(path for path in (hooks, server) if path)
    return [Place(client, project, path, hooks=path == hooks, server=path == server) for path in paths]


def project_root(start: Path) -> Path:
    """The repository around a folder, or the folder itself. A repository of dotfiles at home does not count."""
    around = (folder for folder in (start, *start.parents) if not is_home(folder) and (folder / ".git").exists())
    return next(around, start)


def is_home(folder: Path) -> bool:
    return folder.resolve() == Path.home().resolve()


def history(client: Client, project: Path | None) -> list[Path]:
    """The folders of past conversations that an importer reads. Only Claude Code files them by project."""
    folders = []
    if client is CLAUDE_CODE:
        folders = _claude_history_of(project) if project else [_claude_home() / "projects"]
    elif client is CODEX:
        folders = [_codex_home() / "sessions", _codex_home() / "archived_sessions"]
    return [folder for folder in folders if any(folder.rglob("*.jsonl*"))]


def _claude_history_of(project: Path) -> list[Path]:
    # Claude Code writes a dash for each UTF-16 unit, so two for an emoji.
    name = re.sub(r"[^A-Za-z0-9]", lambda found: "--" if found[0] > "\uffff" else "-", str(project))
    if len(name) <= _CLAUDE_NAME_CHARACTERS:
        return [_claude_home() / "projects" / name]
    alike = list((_claude_home() / "projects").glob(f"{name[:_CLAUDE_NAME_CHARACTERS]}-*"))
    return alike if len(alike) == 1 else []  # Of several, any might be another project's.


def _user_files(client: Client) -> tuple[Path | None, Path | None]:
    home = Path.home()
    if client is CLAUDE_CODE:
        return _claude_home() / "settings.json", _folder_in("CLAUDE_CONFIG_DIR", home) / ".claude.json"
    if client is CODEX:
        return _codex_home() / "hooks.json", _codex_home() / "config.toml"
    if client is CLAUDE_DESKTOP:
        return None, _claude_desktop_folder() / "claude_desktop_config.json"
    if client is VSCODE:
        return None, _applications() / "Code" / "User" / "mcp.json"
    return _project_files(client, _folder_in("GEMINI_CLI_HOME", home) if client is GEMINI else home)


def _project_files(client: Client, folder: Path) -> tuple[Path | None, Path | None]:
    hooks, server = {
        # Not settings.json, which is shared: the hooks hold this machine's paths.
        CLAUDE_CODE: (".claude/settings.local.json", ".mcp.json"),
        CODEX: (".codex/hooks.json", ".codex/config.toml"),
        CURSOR: (".cursor/hooks.json", ".cursor/mcp.json"),
        GEMINI: (".gemini/settings.json", ".gemini/settings.json"),
        VSCODE: (None, ".vscode/mcp.json"),
        CLAUDE_DESKTOP: (None, None),
    }[client]
    return folder / hooks if hooks else None, folder / server if server else None


def _claude_home() -> Path:
    return _folder_in("CLAUDE_CONFIG_DIR", Path.home() / ".claude")


def _claude_desktop_folder() -> Path:
    """Windows gives a packaged application its own copy of AppData, and a file there hides the usual one."""
    system: str = sys.platform
    packages = _folder_in("LOCALAPPDATA", Path.home() / "AppData" / "Local") / "Packages"
    copies = packages.glob("Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json") if system == "win32" else ()
    return min((each.parent for each in copies), default=_applications() / "Claude")


def _codex_home() -> Path:
    return _folder_in("CODEX_HOME", Path.home() / ".codex")


def _applications() -> Path:
    system: str = sys.platform
    if system == "darwin":
        return Path.home() / "Library" / "Application Support"
    if system == "win32":
        return _folder_in("APPDATA", Path.home() / "AppData" / "Roaming")
    return _folder_in("XDG_CONFIG_HOME", Path.home() / ".config")


def _folder_in(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()
