"""One shell command: its words, and what stays the same when it is run again on something else."""

import re
from functools import lru_cache

from cingulum.turn.audit.actions import steps_of

_WORD = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|\$\([^()]*\)|\S)+""")
_SETTING = re.compile(r"[A-Za-z_]\w*=")
_SUBCOMMAND = re.compile(r"[a-z][a-z:_-]*")
_SCRIPT = re.compile(r"(?:python[\d.]*|node|tsx|ts-node|ruby|php|perl|bash|sh|source) \S+\.\w+")
# After one of these comes what it acts on, and no further subcommand.
_VERBS = re.compile(
    "add|build|checkout|clone|create|delete|exec|get|install|logs|merge|pull|push|rebase|remove|restart|start|stop"
    "|switch|tag|test|update|upgrade|version|cp|jest|mkdir|mv|mypy|pytest|rm|rspec"
)
_OPTION_WITH_FILE = re.compile(r" (?:-f|--file|-c|-n|--namespace|--context|--profile) \S+")
# They change what a command prints, and not what it does.
_CHATTER = re.compile(r"-[vqxs]+|--(?:verbose|quiet|silent|debug|no-color|tb=\w+|stacktrace|info)")
HELD = 4096


def words(command: str) -> list[str]:
    return _WORD.findall(command)


def telling(command: str) -> list[str]:
    return [word for word in words(command) if not _CHATTER.fullmatch(word)]


def is_option(word: str) -> bool:
    """A flag, or a variable that is set."""
    return word.startswith("-") or bool(_SETTING.match(word))


@lru_cache(HELD)
def head(command: str) -> str:
    """The program and its subcommands, without what wraps it: "pytest" of `CI=1 uv run pytest tests`."""
    steps = steps_of(_OPTION_WITH_FILE.sub("", command).rpartition(" && ")[2])
    first, *rest = (steps[0].command if steps else command).split() or [""]
    named = [first]
    for word in rest[:2]:
        if _VERBS.fullmatch(named[-1]) or not (_SUBCOMMAND.fullmatch(word) or _SCRIPT.fullmatch(f"{first} {word}")):
            break
        named.append(word)
    return " ".join(named)


@lru_cache(HELD)
def shape(command: str) -> tuple[str, ...]:
    """Two commands of one shape differ only in their values."""
    return head(command), *(word.partition("=")[0] if is_option(word) else "" for word in telling(command))


def operands(command: str) -> list[str]:
    """The words that are neither options nor, for all that one can tell, their values."""
    found = telling(command)
    return [
        word
        for before, word in zip(["", *found], found, strict=False)
        if not is_option(word) and not (before.startswith("-") and "=" not in before and before not in ("-m", "--"))
    ]
