"""What was done in past sessions, and what the brain knows of the skills that it drafted."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from cingulum.intake.ledger import Entry
from cingulum.turn.practice.deeds import Deed


@dataclass(frozen=True, kw_only=True)
class Trace(Entry):
    """The commands behind one reply, and the start of the message that `asked` for it.

    It is "new" until it has been learned from, and then "read", or "rejected" if the user rejected its session's work.
    """

    KIND = "deeds"

    session: str = ""
    when: datetime | None = None
    place: tuple[int, ...] = ()
    asked: str = ""
    deeds: tuple[tuple[Any, ...], ...] = ()


@dataclass(frozen=True, kw_only=True)
class Lesson(Entry):
    """Its key is a skill's name, and `version` the one that the brain last wrote. A routine has no `failing`."""

    KIND = "lesson"

    version: str = ""
    failing: str = ""
    error: str = ""
    commands: tuple[str, ...] = ()
    worded: bool = False


@dataclass(frozen=True, kw_only=True)
class Refusal(Entry):
    """Why this version of the skill that its key names failed the replay."""

    KIND = "refusal"

    version: str = ""
    reason: str = ""


@dataclass
class Sitting:
    """One session's deeds in order, each with the message that it answered."""

    session: str
    deeds: list[Deed] = field(default_factory=list)
    asked: list[str] = field(default_factory=list)


class Draft(NamedTuple):
    """A skill before it is worded. `examples` holds each parameter's latest value."""

    commands: tuple[str, ...]
    examples: dict[str, str]
    sessions: tuple[str, ...]
    failing: str = ""
    error: str = ""
    asked: tuple[str, ...] = ()


def sittings(traces: Iterable[Trace]) -> list[Sitting]:
    """The latest last."""
    found: dict[str, Sitting] = {}
    for trace in sorted(traces, key=lambda each: (each.when or each.at, each.place)):
        sitting = found[trace.session] = found.pop(trace.session, Sitting(trace.session))
        sitting.deeds += [Deed(*each) for each in trace.deeds]
        sitting.asked += [trace.asked] * len(trace.deeds)
    return list(found.values())
