"""Where our programs are, and the command lines that start them."""

import os
import re
import shlex
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from cingulum.hooks.connect.clients import CLAUDE_CODE, Client

MAIN = "cingulum"
HOOK = "cingulum-hook"
WINDOWS = os.name == "nt"

# Such a word means the same to sh, cmd and PowerShell.
_PLAIN_WORD = re.compile(r"[\w./:-]+")
# PowerShell ends a string at a typographic quote too.
_POWERSHELL_QUOTE = re.compile("(['‘’‚‛])")
_POWERSHELL_WORD = re.compile(r"'((?:[^']|'')*)'|\"([^\"]*)\"|(\S+)")
_OPERATOR = re.compile(r"[();<>|&]+")


def locate(name: str) -> Path:
    """The program's absolute path in this installation. Links stay: they outlive upgrades."""
    file = f"{name}.exe" if WINDOWS else name
    folders = [Path(sys.executable).parent, Path(sysconfig.get_path("scripts"))]
    if is_program(sys.argv[0], MAIN):
        running = Path(sys.argv[0]).absolute()
        folders = [running.parent, running.resolve().parent, *folders]
    paths = [Path(os.path.normpath(folder / file)) for folder in folders]
    return next((path for path in paths if path.is_file()), paths[0])


def is_program(path: object, name: str) -> bool:
    return isinstance(path, str) and PureWindowsPath(path).name.lower() in (name, f"{name}.exe")


def hook_command(client: Client, brain: Path | str) -> str:
    return command_line([str(locate(HOOK)), client.name, "--brain", str(brain)], client, windows=WINDOWS)


def command_line(words: Sequence[str], client: Client, *, windows: bool) -> str:
    """On Windows, Claude Code runs a hook in Git Bash and the other clients run it in PowerShell."""
    if not windows:
        return shlex.join(words)
    words = [word.replace("\\", "/") for word in words]
    if client is CLAUDE_CODE:
        return shlex.join(words)
    quoted = [
        word if _PLAIN_WORD.fullmatch(word) else "'" + _POWERSHELL_QUOTE.sub(r"\1\1", word) + "'" for word in words
    ]
    # Without the call operator, PowerShell prints a quoted program instead of running it.
    return ("" if quoted[0] == words[0] else "& ") + " ".join(quoted)


def hook_words(command: object) -> list[str]:
    """The words of a command that runs our hook and nothing else. Any other command has none."""
    if not isinstance(command, str) or HOOK not in command:
        return []
    if command.startswith("& "):
        words = [
            re.sub(r"(['‘’‚‛])\1", r"\1", single) or double or bare
            for single, double, bare in _POWERSHELL_WORD.findall(command[2:])
        ]
    else:
        lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        try:
            words = list(lexer)
        except ValueError:
            return []
    return words if words and is_program(words[0], HOOK) and not any(map(_OPERATOR.fullmatch, words)) else []


def option(words: Sequence[object], name: str) -> str | None:
    """The value that a command line gives an option."""
    for word, following in zip(words, [*words[1:], None], strict=False):
        if word == name and isinstance(following, str):
            return following
        if isinstance(word, str) and word.startswith(f"{name}="):
            return word.partition("=")[2]
    return None
