"""Make a memory from what a caller or an import said."""

from datetime import datetime

from cingulum.cognition import scopes
from cingulum.cognition.classify import infer_about, infer_kind
from cingulum.errors import InvalidInput
from cingulum.intake.duplicates import AWAITS_A_SECOND_SOURCE
from cingulum.intake.gate import Gate, choice, moment
from cingulum.intake.redaction import redact
from cingulum.records import About, Kind, Memory, Origin, Standing
from cingulum.store import memories
from cingulum.store.erase import memory_digests
from cingulum.store.rows import new_id
from cingulum.store.write import WITHDRAWN, Write

# The writer does not certify: only a person's own words start out verified.
_FIRST_STANDING: dict[Origin, Standing] = {"person": "verified", "dream": "quarantined", "peer": "quarantined"}


def scope_to_write(scope: object) -> str:
    checked = scopes.checked(scope)
    if redact(checked).kinds:
        raise InvalidInput("that scope looks like a secret, and a scope is stored as it is; choose another name")
    return checked


def draft(
    gate: Gate,
    title: str,
    body: str,
    *,
    kind: Kind | None,
    about: About | None,
    origin: Origin,
    scope: str | None,
    home_scope: str,
    at: datetime | None,
    now: datetime,
) -> Memory:
    """With no `scope`, what is about the user is global, and all else goes to `home_scope`."""
    title, body = gate.wording(title, body)
    about = infer_about(title) if about is None else choice(about, About, "about")
    if scope is None:
        scope = scopes.GLOBAL if about == "user" else home_scope
    return Memory(
        id=new_id("m"),
        title=title,
        body=body,
        kind=infer_kind(title) if kind is None else choice(kind, Kind, "kind"),
        about=about,
        origin=choice(origin, Origin, "origin"),
        standing=_FIRST_STANDING.get(origin, "unreviewed"),
        scope=scope_to_write(scope),
        at=now if at is None else moment(at, "at"),
        written_at=now,
        reason=AWAITS_A_SECOND_SOURCE.get(origin, ""),
    )


def admit_imported(write: Write, memory: Memory, key: str | None) -> bool:
    """False if the brain has it in any state, or has erased it: an import never overrules what was done since."""
    if write.buried(memory_digests(memory.id, key, memory.title, memory.body)):
        return False
    row = memories.with_key(write, key) if key else memories.with_id(write, memory.id)
    if (row and row.operation != WITHDRAWN) or (key and memories.worded_like(write, memory)):
        return False
    if row:
        memories.revise(write, row, memory)
        memories.set_compared(write, [row.ordinal], False)
    else:
        memories.add(write, memory, key)
    return True
