"""What a person is told when connecting: what is captured, what may go wrong, and what is left to do."""

from collections.abc import Sequence
from pathlib import Path

from cingulum.hooks.connect import disk, entries, programs
from cingulum.hooks.connect.changes import Change
from cingulum.hooks.connect.clients import CLAUDE_CODE, CODEX, CURSOR, GEMINI, VSCODE, Client, places, project_root
from cingulum.hooks.connect.json_text import JsonText
from cingulum.hooks.connect.status import installed
from cingulum.remote.address import is_address

CHECKED = "Every client was checked only against its documents, and not by running it."


def capture(client: Client, project: Path | None, brain: Path | str) -> list[str]:
    if not client.events:
        return [
            f"{client.title} gets no hooks, so its conversations are not captured.",
            f"Only what the agent chooses to remember is kept, in {brain}.",
        ]
    where = f"in {project}" if project else "in every project"
    kept = f"Secrets are redacted, and it is kept on this machine, in {brain}."
    if is_address(brain):
        kept = f"It is sent to {brain}, which redacts secrets and keeps it."
    return [
        f"Every {client.title} conversation {where} will be captured word for word: your prompts, the replies,",
        f"thinking, tool calls and their results. {kept}",
        "What is recalled goes into the agent's prompt, and so to its model.",
        'To exclude a project, run `cingulum capture --off` in it. To exclude a session, put "#private" in a prompt.',
    ]


def next_steps(client: Client, project: Path | None) -> list[str]:
    steps = [f"Restart {client.title}."]
    if project and client in (CODEX, CURSOR, GEMINI):
        steps.append(f"Trust this project in {client.title}, or it ignores these settings.")
    elif client is GEMINI:
        steps.append("Trust each folder that you use Gemini CLI in. In any other it runs no hooks, not even yours.")
    if client is CODEX:
        steps.append("Approve each hook in Codex's /hooks. None runs until you do, and a changed one needs it again.")
    if client is VSCODE or (project and client in (CLAUDE_CODE, CURSOR)):
        steps.append(f"Approve the cingulum server when {client.title} asks.")
    if not client.context_on_each_prompt:
        steps.append(
            f"{client.title} cannot be given context on each prompt. "
            "The MCP server's instructions stand in: they tell the agent to recall."
        )
    return steps


def warnings(client: Client, project: Path | None, brain: Path | str, changes: Sequence[Change]) -> list[str]:
    found = []
    for name in (programs.MAIN, programs.HOOK) if client.events else (programs.MAIN,):
        if not (path := programs.locate(name)).is_file():
            found.append(f"{path} is not there. Install Cingulum again, or {client.title} cannot start it.")
    for change in changes:
        document = entries.parse(change.place, disk.decode(change.after))
        if isinstance(document, JsonText) and document.has_comments and not client.reads_comments:
            found.append(f"{change.place.path} has comments. They are kept, but {client.title} may refuse the file.")
        if change.place.hooks and (switch := entries.hooks_switch(document.value)):
            found.append(f'"{switch}" in {change.place.path} keeps the hooks from running.')
    if project:
        names = " and ".join(str(change.place.path.relative_to(project)) for change in changes)
        found.append(f"This machine's paths go into {names}. Keep them out of commits.")
    return [*found, *_running_twice(client, project, brain)]


def other_levels(client: Client, project: Path | None) -> list[Path]:
    """The files that also connect this client here: the user's for a project, and this project's for the user."""
    mine = [place.path for place in places(client, project)]
    others = places(client, None if project else project_root(Path.cwd()))
    return [place.path for place in others if place.path not in mine and installed(place).commands]


def _running_twice(client: Client, project: Path | None, brain: Path | str) -> list[str]:
    found = []
    ours = programs.hook_words(programs.hook_command(client, brain))
    other_project = None if project else project_root(Path.cwd())
    elsewhere = other_levels(client, project)
    for place in (place for place in places(client, other_project) if place.path in elsewhere):
        commands = installed(place).hook_commands
        # Claude Code runs a handler once, however many files list it.
        if any(client is not CLAUDE_CODE or command != ours for command in commands):
            undo = f"cingulum disconnect {client.name}{'' if project else ' --project'}"
            found.append(f"{place.path} has our hooks too, so they may run twice here. To remove those: `{undo}`.")
    if client in (CLAUDE_CODE, CURSOR):
        twin = CURSOR if client is CLAUDE_CODE else CLAUDE_CODE
        if any(installed(place).hook_commands for level in {None, project} for place in places(twin, level)):
            found.append("Cursor can also load Claude Code's hooks. With both connected, it may start each hook twice.")
    return found
