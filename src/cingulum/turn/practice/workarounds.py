"""Spot a way round a failure: other commands or a changed one, and then success, with no change to the code."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cingulum.turn.audit.lazy import Lazy
from cingulum.turn.practice import errors
from cingulum.turn.practice.commands import head, is_option, operands, telling, words
from cingulum.turn.practice.deeds import WRITE, Deed, kind_of
from cingulum.turn.practice.hazards import hazard

# How many commands may lie between a failure and its way round.
PATIENCE = 8
# These find things out, or record them, and mend nothing.
_NO_REMEDY = ("test", "lint", "types", "probe", "status", "ci", "commit")
# These check less, or change the code.
_SELECTS = Lazy(
    r"^(?:-(?:run|short|t|g|e|Dtest)|--(?:grep|filter|only\w*|tests?|test[NP]\w+|spec|tag|lf|last-failed|co|collect-only"
    r"|list\w*|changed\w*|dry-run|help|fix|write|autocorrect))(?:=|$)"
)
WORKED_ROUND = "was seen to work after a failure"
# The skills faculty notes this of a session in which it met a failure that it has a proven skill for.
KNOWN_WAY = "known way"


class Workaround(NamedTuple):
    """`retry` is the command that then worked, after the `remedy`. `at` is where the failure stands."""

    failed: Deed
    remedy: tuple[str, ...]
    retry: str
    at: int

    @property
    def steps(self) -> tuple[str, ...]:
        return *self.remedy, self.retry

    @property
    def is_changed(self) -> bool:
        return sorted(telling(self.retry)) != sorted(telling(self.failed.command))


def workarounds(deeds: Sequence[Deed]) -> Iterator[Workaround]:
    for at, failed in enumerate(deeds):
        if not failed.worked and (found := _way_round(failed, deeds[at + 1 : at + 2 + PATIENCE], at)):
            yield found


def _way_round(failed: Deed, after: Sequence[Deed], at: int) -> Workaround | None:
    remedy: list[str] = []
    for deed in after:
        if deed.kind == WRITE:
            return None
        if not _does_the_same(failed.command, deed.command):
            if deed.worked and deed.kind not in _NO_REMEDY:
                remedy.append(deed.command)
        elif deed.worked:
            found = Workaround(failed, tuple(dict.fromkeys(remedy)), deed.command, at)
            # What works at the second try is only flaky.
            return found if found.remedy or found.is_changed else None
        elif errors.alike(deed.error, failed.error):  # Nothing so far has helped, and that failure is read in its turn.
            return None
    return None


def _does_the_same(failed: str, other: str) -> bool:
    """On the same things. A narrower run of the same tests passes too, and is no way round anything."""
    if any(map(_SELECTS, set(words(other)) - set(words(failed)))) and kind_of(failed) in ("test", "lint"):
        return False
    ours, theirs = operands(failed), operands(other)
    if head(failed) == head(other):
        # An operand may hide behind a new flag. What is added before the program wraps it.
        added = theirs[theirs.index(ours[0]) :] if ours and ours[0] in theirs else theirs[1:]
        return set(ours[1:]) <= set(words(other)) and set(added) <= set(words(failed)) | set(head(other).split())
    # Another program in its place: `python3` for `python`, or `pnpm install` for `npm install`.
    program, rest = head(failed).partition(" ")[0], ours[1:]
    is_akin = program[:3] in head(other) or program[:3] in other
    return bool(rest) and is_akin and theirs[-len(rest) :] == rest and not is_option(program)


def procedure(deeds: Sequence[Deed]) -> str:
    """Once seen, only the plainest is worth noting: a command that never worked, and did with something added."""
    for found in workarounds(deeds):
        failed = found.failed.command
        never_worked = not any(each.command == failed and each.worked for each in deeds[found.at :])
        added = set(words(found.retry)) - set(words(failed))
        is_plain = any(word.startswith("--") or "=" in word for word in added) or found.retry.endswith(f" {failed}")
        if never_worked and is_plain and not found.remedy and not hazard(found.retry):
            return f"When `{failed}` fails, `{found.retry}` works"
    return ""
