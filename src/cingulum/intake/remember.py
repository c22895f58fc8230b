"""Make a memory from what a caller said, and decide what becomes of it."""

from dataclasses import replace
from datetime import datetime

from cingulum.cognition import scopes
from cingulum.cognition.classify import infer_about, infer_kind
from cingulum.errors import InvalidInput, NotFound
from cingulum.intake.gate import Gate, choice, moment
from cingulum.intake.redaction import redact
from cingulum.records import About, Kind, Memory, Origin, Outcome, Standing
from cingulum.store import memories
from cingulum.store.erase import memory_digests
from cingulum.store.rows import new_id, to_memory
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
    )


def admit(write: Write, memory: Memory, key: str | None, replaces: str | None) -> tuple[str, Outcome]:
    if key and (row := memories.with_key(write, key)):
        if row.operation != WITHDRAWN:
            return row.id, "duplicate"
        memories.release_key(write, row)
    quarantined = memory.standing == "quarantined"
    same = (row for row in memories.worded_like(write, memory) if row.state == "current" and row.id != replaces)
    twin = next((row for row in same if quarantined or row.standing != "quarantined"), None)
    if twin is None:
        memories.add(write, memory, key)
    elif memory.standing == "verified" and twin.standing != "verified":
        memories.revise(write, twin, replace(to_memory(twin), standing="verified"))
    id = twin.id if twin else memory.id
    if replaces and not quarantined:
        _retire(write, replaces, id, memory.at)
        return id, "replaced"
    return id, "duplicate" if twin else "quarantined" if quarantined else "stored"


def _retire(write: Write, id: str, successor: str, at: datetime) -> None:
    row = memories.with_id(write, id)
    if row is None:
        raise NotFound(f"no memory has the id {id!r}")
    if row.state != "current":
        since = f"was replaced by {row.replaced_by}" if row.replaced_by else f"is {row.state}"
        raise InvalidInput(f"memory {id} {since}; only a current memory can be replaced")
    memories.revise(write, row, replace(to_memory(row), state="outdated", until=max(at, row.at), replaced_by=successor))


def admit_imported(write: Write, memory: Memory, key: str | None) -> bool:
    """False if the brain has it in any state, or has erased it: an import never overrules what was done since."""
    if write.buried(memory_digests(memory.id, key, memory.title, memory.body)):
        return False
    row = memories.with_key(write, key) if key else memories.with_id(write, memory.id)
    if (row and row.operation != WITHDRAWN) or (key and memories.worded_like(write, memory)):
        return False
    if row:
        memories.revise(write, row, memory)
    else:
        memories.add(write, memory, key)
    return True
