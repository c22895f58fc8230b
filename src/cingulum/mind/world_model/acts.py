"""Read an action as something whose outcome can be learned."""

import re
from functools import lru_cache
from typing import NamedTuple

from cingulum.intake.redaction import redact
from cingulum.intake.screening import screen
from cingulum.store.rows import digest
from cingulum.turn.audit import outputs
from cingulum.turn.audit.actions import ACTION_END, Step, steps_of
from cingulum.turn.audit.commands import Kind

# Anything longer is a script, which is seldom run twice.
COMMAND_CHARACTERS = 200
_CHANGES = ("edit", "tidy", "install", "migrate", "merge", "start")
_READS = ("look", "recall")
_PRELUDES = ("cd", "export", "source", "set", "sleep", "true", "mkdir")
# These only trim what is printed.
_TRIMMINGS = re.compile(r"(?: 2>&1| ?\| ?(?:tail|head|cat)(?: [-\w]+)*)+$")
_SUBCOMMAND = re.compile(r"[a-z][a-z\d:_-]*")
_FAILING_TESTS = re.compile(r"(?m)\b[1-9]\d* (?:\w+ )?(?:failed|failing|failures?)\b|failures[=:] ?[1-9]|^--- fail")


class Act(NamedTuple):
    """`program` includes any subcommand. Without one, it only reads or edits files, and has no outcome to learn."""

    command: str
    program: str
    kind: Kind
    changes: bool

    @property
    def key(self) -> str:
        return key_of("command", self.command) if self.command else self.program_key

    @property
    def program_key(self) -> str:
        return key_of("program", self.program)


def key_of(level: str, text: str) -> str:
    return digest(level, text)[:12]


def act_of(action: str) -> Act:
    return _act_of(action if len(action) <= 2 * ACTION_END else f"{action[:ACTION_END]}\n{action[-ACTION_END:]}")


def _act_of(action: str) -> Act:
    steps = steps_of(action)
    changes = any(step.kind in _CHANGES for step in steps)
    deeds = [step for step in steps if step.kind not in _READS and not _is_chore(step)]
    if not deeds:
        return Act("", "", "edit" if changes else "look", changes)
    command = _TRIMMINGS.sub("", " ".join(action.split()))
    cleaned = redact(command).text
    is_whole = "\n" not in action.strip() and len(cleaned) <= COMMAND_CHARACTERS and not screen(cleaned)
    # The steps are in lower case, in which a secret is not recognised.
    program = _program(deeds[-1], words=1 if cleaned != command else 3)
    is_safe = program.split()[0] in cleaned.lower() and not screen(program)
    return Act(cleaned if is_whole else "", program if is_safe else "a command", deeds[-1].kind, changes)


def _is_chore(step: Step) -> bool:
    word = step.command.partition(" ")[0]
    if step.kind in ("edit", "tidy"):
        return word != "git" and _kind_of_word(word) in ("edit", "tidy", "look")
    return word in _PRELUDES


@lru_cache(maxsize=256)
def _kind_of_word(word: str) -> Kind:
    return next((step.kind for step in steps_of(word)), "other")


def _program(step: Step, words: int) -> str:
    name, *rest = step.command.split()[:words]
    is_named = bool(rest) and (_SUBCOMMAND.fullmatch(rest[0]) or (step.kind == "run" and "." in rest[0]))
    # In "pytest tests", the second word is an argument.
    if not is_named or (step.kind in ("test", "lint", "types") and _kind_of_word(name) == step.kind):
        return name[:COMMAND_CHARACTERS]
    is_nested = rest[0] in ("run", "compose", "pr") and rest[1:] and _SUBCOMMAND.fullmatch(rest[1])
    return " ".join([name, *rest[: 2 if is_nested else 1]])[:COMMAND_CHARACTERS]


def shows_failing_tests(output: str) -> bool:
    """Then the command did its job, and the code is at fault."""
    return bool(_FAILING_TESTS.search(outputs.gist(output)))
