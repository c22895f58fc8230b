"""Runs every command on a brain with escape codes in all its text, and reads what reaches the terminal.

`python -m benchmarks.guarantees.variants_escapes [COMMAND…]`
"""

import gc
import importlib
import json
import multiprocessing
import os
import pkgutil
import pty
import re
import select
import shutil
import signal
import sqlite3
import sys
import tempfile
import termios
import time
import traceback
import tty
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import chdir, closing
from pathlib import Path

import click

import cingulum
from cingulum import cli
from tests.scripted import Say, Scripted

# Colour, a link, the clipboard, the eight-bit forms, a carriage return and two overrides; then as markup and entities.
CODES = (
    "\x1b[7777m\x1b]8;;zq\x1b\\\x1b]52;c;enE=\x07\x9b2J\x9d0;zq\x9c\rzq\u202e\u2066"
    " [link=zq]zq[/link] &#27;[7777m &#x202e;"
)
LEAK = re.compile(r"\x1b\[7777|\x1b\](8|52);|[\x07\x80-\x9f\u202e\u2066]|\rzq")
# It passes every screen, and is swapped for the codes once it is stored.
WORD = "otter"
# These listen until they are stopped, and print only their own address.
_SERVERS = ("serve", "ui", "mcp")
_SECONDS_FOR_A_COMMAND = 120
# Much of a run is waiting for a prompt.
_AT_ONCE = 4
_LOADED = ("brain", "opening", "chat", "cli", "importers", "files", "intake", "mind", "turn", "sleep", "faculties")
_SHOWN, _LEAKED, _CRASHED = (
    "Runs that showed the planted text",
    "Runs that let a code through",
    "Runs that crashed or hung",
)
_HUNG = "(the command did not end)"
_SLASHES = ("memories", "sources", "thinking", "sessions", "resume", "undo", "usage")
_KEYS = {"chat": "".join(f"{line}\r" for line in (WORD, *(f"/{each}" for each in _SLASHES), "/quit")), "review": "smxq"}


def run(arguments: Sequence[str], *, terminal: bool = True) -> str:
    """All that a command writes, from a fork of this process, which has its modules loaded."""
    sys.stdout.flush()
    if terminal:
        child, output = pty.fork()
    else:
        output, into = os.pipe()
        if not (child := os.fork()):
            os.dup2(into, 1), os.dup2(into, 2)
            with tempfile.TemporaryFile(buffering=0) as typed:
                typed.write(f"{WORD}\n".encode()), typed.seek(0), os.dup2(typed.fileno(), 0)
        os.close(into)
    if not child:
        try:
            sys.stdin, sys.stdout, sys.stderr = os.fdopen(0), os.fdopen(1, "w"), os.fdopen(2, "w", buffering=1)
            sys.argv = ["cingulum", *arguments]
            cli.main()
        finally:
            traceback.print_exc(), sys.stderr.flush(), os._exit(1)
    try:
        if terminal and arguments[0] == "chat" and "--json" in arguments:
            os.write(output, f"{WORD}\n\x04".encode())
        return _converse(output, _keys(arguments) if terminal else []).decode(errors="replace")
    finally:
        os.close(output), os.kill(child, signal.SIGKILL), os.waitpid(child, 0)


def _keys(arguments: Sequence[str]) -> list[bytes]:
    keys = "" if "--json" in arguments else _KEYS.get(arguments[0], "")
    return [each.encode() for each in (list(keys) if arguments[0] == "review" else keys.splitlines(keepends=True))]


def _converse(output: int, keys: list[bytes]) -> bytes:
    """Answers yes to a question, and otherwise types the next keys, or Ctrl-D, whenever the command falls silent."""
    written, deadline = b"", time.monotonic() + _SECONDS_FOR_A_COMMAND
    while time.monotonic() < deadline:
        try:
            if not select.select([output], [], [], 0.3)[0]:
                if os.isatty(output) and re.search(rb"(\[y/n\]|\]|them): *$", written, re.IGNORECASE):
                    os.write(output, b"y\r" if written.lower().rstrip().endswith(b"[y/n]:") else b"\x04")
                elif os.isatty(output) and _waits_for_keys(output):
                    os.write(output, keys.pop(0) if keys else b"\x04")
                continue
            more = os.read(output, 65_536)
        except OSError:  # A terminal's way of saying that the other end is closed.
            more = b""
        if not more:
            return written
        written += more
    return written + _HUNG.encode()


def _waits_for_keys(terminal: int) -> bool:
    """Rather than for a line. While a reply comes the echo is off too, but Ctrl-C still interrupts."""
    return not termios.tcgetattr(terminal)[tty.LFLAG] & termios.ISIG


def _id(*arguments: str) -> str:
    found = re.search(r'"id": "(\w+)"', written := run([*arguments, "--json"]))
    assert found, written
    return found[1]


def plant(home: Path) -> dict[str, list[str]]:
    """Fills the brain. Gives the values for each command's arguments, by `command ARGUMENT` or by `ARGUMENT`."""
    (notes := home / "notes").mkdir()
    (notes / f"{WORD}.md").write_text(f"# The {WORD} is fed at noon by Ada {WORD.title()}\n")
    (skill := home / "skill").mkdir()
    steps = f"## Steps\n\n1. Feed the {WORD}\n\n```sh\ncat {home}/codes; exit 1\n```\n"
    (skill / "SKILL.md").write_text(f"---\nname: feed\ndescription: Feeds the {WORD}\n---\n{steps}")
    (home / "codes").write_text(CODES)
    call = {"type": "tool_use", "id": "1", "name": WORD, "input": {"command": f"make {WORD}"}}
    blocks = [WORD, {"type": "thinking", "thinking": WORD}, call, {"type": "tool_result", "content": WORD}]
    said = [{"role": role, "content": blocks} for role in ("user", "assistant", WORD)]
    (home / "chat.json").write_text(json.dumps({"id": f"s{CODES}", "title": WORD, "messages": said}))
    run(["import", str(home / "chat.json")])
    memory = _id("remember", f"The {WORD} sleeps in Bergen", "--body", WORD, "--scope", "")
    other = _id("remember", f"Deploy the {WORD} on Fridays", "--scope", "", "--link", "related", memory)
    run(["remember", f"Each {WORD} has a den", "--scope", WORD], terminal=False)
    run(["remember", f"Wash the {CODES}"], terminal=False)
    run(["core", "feeding", "--set", str(home / "codes")])
    run(["remind", f"feed the {WORD}", "--when", WORD])
    run(["skills", "install", str(skill)])
    run(["skills", "approve", "feed"])
    values = {
        "goals ID": [_id("goals", "add", f"Tame the {WORD}", "--step", WORD, "--note", WORD)],
        "routines ID": [_id("routines", "add", "feed", "every day at 9:00")],
        "sources ID": [(run(["sources", "add", str(notes)]), _id("sources", "list"))[1]],
        "show ID": [memory, f"s{CODES}"],
        "ID": [memory],
        "erase IDS": [other],
        "sources IDS": [""],
        "SOURCE": [memory],
        "TARGET": [other],
        "TYPE": ["supports"],
        "PERCENT": ["50"],
        "OUTCOME": ["failure"],
        "SESSION": [f"s{CODES}"],
        "core NAME": ["feeding"],
        "skills NAME": ["feed"],
        "SKILL": ["feed"],
        "SCHEDULE": ["every day at 9:00"],
        "PATH": [str(notes)],
        "LOCATION": [str(notes)],
    }
    for folder in (notes, home / "brain" / "memories"):
        (folder / f"{CODES.replace('/', '')}.md").write_text(f"---\nkind: {CODES}\nstanding: x\nid: x\n---\n")
        (folder / f"{CODES.replace('/', '')}2.md").write_text(f"# Seen {CODES}\n")
    (home / "brain" / "identity.md").write_text(CODES)
    _swap(home / "brain" / "brain.db")
    return values


def _swap(record: Path) -> None:
    """Every text column, past the write gate, as a version with a weaker gate might have left it."""
    with closing(sqlite3.connect(record)) as database, database:
        columns = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
        for table, column in database.execute(columns).fetchall():
            database.execute(
                f'UPDATE "{table}" SET "{column}" = replace("{column}", :word, iif(json_valid("{column}"), :j, :raw))'
                f' WHERE typeof("{column}") = \'text\' AND instr("{column}", :word)',
                {"word": WORD, "raw": f"{WORD} {CODES}", "j": json.dumps(f"{WORD} {CODES}")[1:-1]},
            )


def commands(command: click.Command = cli.app, path: tuple[str, ...] = ()) -> Iterator[tuple[list[str], click.Command]]:
    if path and path[0] not in _SERVERS:
        yield list(path), command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, (*path, name))


def calls(path: list[str], command: click.Command, values: dict[str, list[str]]) -> Iterator[tuple[list[str], bool]]:
    """Each line to type, and whether at a terminal: with sound arguments, with each flag, and with the codes."""
    names = [each for each in command.params if isinstance(each, click.Argument)]
    choices = [values.get(f"{path[0]} {n.name.upper()}") or values.get(n.name.upper(), [WORD]) for n in names]
    flags = [each.opts[0] for each in command.params if getattr(each, "is_flag", False)]
    always = [each for each in flags if each == "--all-scopes" or (each == "--dry-run" and "connect" in path[0])]
    # A sound first value for each argument, then the other values of the first; and none, where all are optional.
    lines = [[first, *(each[0] for each in choices[1:])] for first in (choices[0] if choices else ())]
    lines += [[]] * (not any(each.required for each in names))
    for line in lines:
        typed = [*path, *filter(None, line), *always]
        yield typed, False
        yield typed, True
        yield from (([*typed, flag], True) for flag in flags if flag not in always)
    yield [*path, *[CODES] * max(1, len(names)), *always], True


def _settle(home: Path, model: str) -> None:
    """A home of its own, with no keys, no models to fetch, and a terminal that takes every code."""
    kept = {name: os.environ[name] for name in ("PATH",) if name in os.environ}
    os.environ.clear()
    os.environ.update(kept, HOME=str(home), CINGULUM_HOME=str(home / "brain"), CINGULUM_MODEL=model)
    os.environ.update(CINGULUM_EMBEDDER="off", HF_HUB_OFFLINE="1", EDITOR="true", TERM="xterm-256color")
    os.environ.update(COLUMNS="200", LINES="50", PROMPT_TOOLKIT_NO_CPR="1")
    for module in pkgutil.walk_packages(cingulum.__path__, "cingulum."):
        if module.name.split(".")[1] in _LOADED and not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    for library in ("openai.resources.chat", "alembic.command", "sqlalchemy.dialects.sqlite", "tantivy"):
        importlib.import_module(library)
    gc.freeze()


def _checked(call: tuple[list[str], bool]) -> dict[str, int]:
    """One run, on its own copy of the planted brain."""
    arguments, terminal = call
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["CINGULUM_HOME"] = str(shutil.copytree(Path.home() / "brain", Path(folder, "brain")))
        written = run(arguments, terminal=terminal)
    leak, crashed = LEAK.search(written), "Traceback (most" in written or _HUNG in written
    if leak or crashed:
        around = written[max(0, leak.start() - 100) : leak.end() + 50] if leak else written[-400:]
        print(f"{arguments!a}: {around!a}", file=sys.stderr)
    return {"Runs": 1, _SHOWN: int("7777m" in written), _LEAKED: int(bool(leak)), _CRASHED: int(crashed)}


def main(only: Sequence[str]) -> int:
    chosen = [(path, command) for path, command in commands() if not only or path[0] in only]
    counts = Counter({"Commands": len(chosen)})
    with tempfile.TemporaryDirectory() as home, chdir(home), closing(Scripted()) as model:
        model.otherwise = Say(f"The {WORD} {CODES} [1]\n\n```\n{CODES}\n```\n", thinking=CODES)
        _settle(Path(home), model.model)
        values = plant(Path(home))
        with multiprocessing.get_context("fork").Pool(_AT_ONCE) as pool:
            for result in pool.imap_unordered(_checked, [call for each in chosen for call in calls(*each, values)]):
                counts.update(result)
    print("| Escape codes | Count |\n|---|--:|", *(f"| {name} | {n:,} |" for name, n in counts.items()), sep="\n")
    return 0 if counts[_SHOWN] and not counts[_LEAKED] and not counts[_CRASHED] else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
