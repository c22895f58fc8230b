"""Takes in the record.jsonl of an export. It passes the gate as all else does, and most of it needs `trust`."""

import math
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import datetime

from cingulum.errors import InvalidInput
from cingulum.files.arrivals import cleaned
from cingulum.intake import gate, remember
from cingulum.intake.keeper import Keeper
from cingulum.records import Memory
from cingulum.store import carried, catalogue, memories
from cingulum.store.carried import Calibration, Carried, Change, Exclusion, Extraction, Naming, Past, Tie, Tombstone
from cingulum.store.rows import digest
from cingulum.store.write import Write

# The id of the operation that approves a source is longer, so no export can bring one.
_OPERATION = re.compile("o[a-z2-7]{19}")
_DIGEST = re.compile("[0-9a-f]{24}")
# FSRS's own bounds, with room for a lapse to round below its least stability of 0.001.
_STABILITY_DAYS, _DIFFICULTY = (0.0009, math.inf), (1.0, 10.0)

Step = Callable[[Write], object]


class Carrying:
    """`added` are the memories that this import has brought.

    If they are the `first` in the brain, they have met all others already, and what was settled between them stays so.
    """

    def __init__(self, keeper: Keeper, scope: str | None, added: Collection[str], *, trust: bool, first: bool) -> None:
        self._keeper, self._scope, self._added, self._trust, self._first = keeper, scope, added, trust, first

    def checked(self, given: Carried) -> Step | None:
        """How to write it, or None if that needs trust. Raises InvalidInput before anything is written."""
        if isinstance(given, Past):
            past = self._past(given)
            return lambda write: self._put_past(write, past)
        if not self._trust:
            return None
        if isinstance(given, Tombstone):
            if not _DIGEST.fullmatch(given.digest):
                raise InvalidInput("a tombstone's digest is 24 hexadecimal digits")
            stone = replace(given, at=_time(given.at))
            return lambda write: carried.put_tombstone(write, stone)
        if isinstance(given, Exclusion):
            what = given.what
            name = remember.scope_to_write(given.name) if what == "scope" else gate.name(given.name, "a session's id")
            return lambda write: catalogue.set_excluded(write, what, name, True)
        if isinstance(given, Calibration):
            faculty = gate.name(given.faculty, "a faculty")
            state = {
                gate.name(name, "a name"): _number(each, name="a calibration") for name, each in given.state.items()
            }
            return lambda write: _calibrate(write, faculty, state)
        if isinstance(given, Extraction):
            read = _extraction(given)
            return lambda write: carried.put_extraction(write, read)
        return None

    def _past(self, past: Past) -> Past:
        # A memory that has only lapsed has a stability, and may have neither a difficulty nor a rehearsal.
        if past.stability is not None:
            _number(past.stability, *_STABILITY_DAYS, name="the stability")
        if past.difficulty is not None:
            _number(past.difficulty, *_DIFFICULTY, name="the difficulty")
        # Entities are kept by scope. Where they are left out, comparing the memory finds them anew.
        as_it_was = self._trust and self._scope is None
        return replace(
            past,
            id=gate.name(past.id, "the id"),
            versions=list(map(self._change, past.versions)),
            links=list(map(_tie, past.links)),
            names=list(map(_naming, past.names)) if as_it_was else (),
            key=gate.name(past.key, "the key") if self._trust and past.key else None,
            restated_at=past.restated_at and _time(past.restated_at),
            rehearsed_at=past.rehearsed_at and _time(past.rehearsed_at),
            compared=past.compared and as_it_was and self._first,
            intensity=_number(past.intensity, 0, 1, name="the intensity"),
            helped=gate.count(past.helped, "helped", least=0),
            ignored=gate.count(past.ignored, "ignored", least=0),
        )

    def _change(self, change: Change) -> Change:
        """Without trust, nobody is said to have made it, nor can it pass for an operation of this brain's."""
        keeps_id = self._trust and _OPERATION.fullmatch(change.operation)
        return Change(
            change.operation if keeps_id else f"o{digest('carried', change.operation)[:19]}",
            gate.name(change.action, "an action"),
            gate.name(change.actor, "an actor") if self._trust else "import",
            _time(change.at),
            change.undone,
            change.memory and self._earlier(change.memory),
        )

    def _earlier(self, was: Memory) -> Memory:
        cleaner = gate.Gate()
        title, body = cleaner.wording(was.title, was.body)
        standing = "unreviewed" if was.standing == "verified" and not self._trust else was.standing
        was = replace(
            cleaned(was, cleaner),
            title=title,
            body=body,
            standing=standing,
            pinned=was.pinned and standing == "verified",
            scope=remember.scope_to_write(was.scope) if self._scope is None else self._scope,
            at=_time(was.at),
            until=was.until and _time(was.until),
            replaced_by=was.replaced_by and gate.name(was.replaced_by, "an id"),
            sources=tuple(gate.name(each, "an id") for each in was.sources),
        )
        return was if self._trust else self._keeper.screened(was)

    def _put_past(self, write: Write, past: Past) -> None:
        """A memory that the brain had already stays as it is, unless an import that was cut off brought it."""
        if (row := memories.with_id(write, past.id)) is None:
            return
        is_added = past.id in self._added
        if is_added or carried.is_as_imported(write, row, past):
            if row.version == 1 and past.versions:
                carried.put_versions(write, row, past.versions)
            carried.put_learned(write, row, past)
            carried.put_links(write, row, past.links, as_listed=is_added)
            carried.put_names(write, row, past.names)


def _calibrate(write: Write, faculty: str, state: dict[str, float]) -> None:
    if not catalogue.faculty_state(write, faculty):
        catalogue.keep_faculty_state(write, faculty, state)


def _time(at: datetime) -> datetime:
    return gate.moment(at, "a time")


def _number(value: float, least: float = -math.inf, most: float = math.inf, *, name: str) -> float:
    if not (math.isfinite(value) and least <= value <= most):
        raise InvalidInput(f"{name} is out of range")
    return value


def _tie(tie: Tie) -> Tie:
    weight = _number(tie.weight, 0, 1, name="a link's weight")
    return replace(tie, target=gate.name(tie.target, "an id"), weight=weight, at=_time(tie.at))


def _naming(named: Naming) -> Naming:
    cleaner = gate.Gate()
    name, role = gate.name(named.name, "a name"), cleaner.clean(named.role, "a role")
    entity, identity = gate.name(named.entity, "an id"), gate.name(named.identity, "an id")
    return Naming(name, role, entity, identity, remember.scope_to_write(named.scope), named.apart)


def _extraction(read: Extraction) -> Extraction:
    for name in ("part", "position", "piece", "until", "invited", "attempts"):
        if gate.count(getattr(read, name), name, least=0) != getattr(read, name):
            raise InvalidInput(f"{name} is out of range")
    session, failure = gate.name(read.session, "a session's id"), gate.Gate().clean(read.failure, "a failure")
    return replace(read, session=session, failure=failure, due_at=_time(read.due_at))
