"""Tool calls as a list of single commands, without the looking around."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from cingulum.attention.protocol import Step
from cingulum.turn.audit.actions import steps_of
from cingulum.turn.audit.lazy import Lazy
from cingulum.turn.practice import commands, errors

COMMAND_CHARACTERS = 200
# The kind of a change to a file's text, of which nothing more is kept.
WRITE = "write"

_PART = Lazy(r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|\$\([^()]*\)|(?!&&)[^;\n])+""")
_TRIMMING = Lazy(r"(?: 2>&1| [2&]?> ?/dev/null| \| (?:tail|head|grep|tee|cat|less|jq)\b.*| \|\| (?:true|echo .*))+$")
_NO_COMMAND = Lazy(r"<<|^\S+ [{\[]|^(?:for|while|if) |^a tool$|^(?:python[\d.]*|node|ruby) -[ce] ")
_REWRITES = Lazy(r"^(?:edit|write|(?:sed|perl) .*-\w*i|echo|printf|cat|tee|patch|git apply)\b")
# These programs mostly look, and the audit takes all that it does not know of them for looking.
_MANAGERS = ("git", "gh", "kubectl", "helm")
_READS = Lazy(
    r"^\S+ (?:\S+ )?(?:status|diff|log|logs|show|branch|blame|grep|ls-\S+|rev-\S+|remote|reflog|shortlog|describe"
    r"|get|list|view|top|api|history)$"
)


class Deed(NamedTuple):
    """`kind` is one of the audit's, or WRITE. `error` is the signature of a failure."""

    command: str
    kind: str
    worked: bool = True
    error: str = ""


def parts(action: str) -> list[str]:
    """The commands of a chain. Each keeps the `cd` before it, unless that is to a path of one machine."""
    found, place = [], ""
    for part in _PART.re.findall(action.replace("\\\n", " ")):
        command = _TRIMMING.re.sub("", " ".join(part.strip("& ").split()))
        if command.startswith("cd "):
            place = "" if re.match(r"cd [\"']?[/~$.-]", command) else f"{command} && "
        elif command and not command.startswith("#"):
            found.append(place + command)
    return found


@lru_cache(commands.HELD)
def kind_of(command: str) -> str:
    bare = command.rpartition(" && ")[2]
    kinds = [step.kind for step in steps_of(bare)] or ["other"]
    if {"edit", "tidy"} & set(kinds) and _REWRITES(bare.lower()):
        return WRITE
    named = commands.head(command)
    if named.endswith(" install") and kinds[0] == "probe":
        return "install"
    if kinds[0] in ("look", "status") and named.startswith(_MANAGERS) and " " in named and not _READS(named):
        return "other"
    return "look" if named.split()[:1] == ["sleep"] or kinds[0] == "recall" or "cingulum" in named else kinds[0]


def deeds_of(steps: Iterable[Step]) -> list[Deed]:
    return [deed for step in steps for deed in _deeds(step) if deed.kind != "look"]


def _deeds(step: Step) -> Iterator[Deed]:
    if step.action.startswith("edit ") or _NO_COMMAND(step.action[:COMMAND_CHARACTERS]):
        yield Deed("", WRITE if step.effect == "change" else "look")
        return
    chain = [(command, kind_of(command)) for command in parts(step.action[: 10 * COMMAND_CHARACTERS])]
    error, failed = "", len(chain)
    if not step.worked and (suspects := [at for at, (_, kind) in enumerate(chain) if kind != "look"]):
        # A chain stops at the command that fails, which tends to name itself.
        error = errors.signature(step.output)
        named = [at for at in suspects if commands.head(chain[at][0]).partition(" ")[0] in error.lower()]
        failed = (named or suspects)[-1]
    for at, (command, kind) in enumerate(chain[: failed + 1]):
        if kind == WRITE or len(command) > COMMAND_CHARACTERS:
            yield Deed("", WRITE if kind != "look" else kind)
        else:
            yield Deed(command, kind, at != failed, error if at == failed else "")
