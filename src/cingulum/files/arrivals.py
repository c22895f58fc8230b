"""Files that the record has never seen: whole memories from another copy of the brain, and plain notes."""

from dataclasses import dataclass, replace

from cingulum.cognition import scopes
from cingulum.errors import InvalidInput
from cingulum.files import folder, marks
from cingulum.files.context import Context, Synced
from cingulum.files.markdown import Sheet
from cingulum.files.reading import Page
from cingulum.intake import entities, gate, remember
from cingulum.records import MAX_NAME_CHARACTERS, Memory
from cingulum.store import memories
from cingulum.store.erase import memory_digests
from cingulum.store.mirror import Tracked
from cingulum.store.write import Operation

ERASED = "is a memory that was erased, and is not taken back; delete the file"
# So few are embedded and set beside their neighbours at once. More are left to the background, and to sleep.
FEW = 32


@dataclass(slots=True)
class Arrival:
    page: Page
    sheet: Sheet
    memory: Memory
    is_note: bool


def cleaned(memory: Memory, cleaner: gate.Gate) -> Memory:
    """A whole memory from outside, with no secret in the fields that are not its text."""
    if gate.name(memory.id, "the id") != memory.id:
        raise InvalidInput("`id` looks like a secret")
    return replace(
        memory,
        reason=cleaner.clean(memory.reason, "the reason")[:MAX_NAME_CHARACTERS],
        session=memory.session and gate.name(memory.session, "a session's id"),
    )


def whole(context: Context, page: Page, sheet: Sheet) -> Arrival:
    title, body = page.wording(sheet)
    given = cleaned(sheet.memory(), page.cleaner)
    memory = replace(
        given,
        title=title,
        body=body,
        about=folder.about(page.path) or given.about,
        scope=remember.scope_to_write(given.scope),
        standing="unreviewed" if given.standing == "verified" else given.standing,
        pinned=False,
    )
    return Arrival(page, sheet, memory if given.standing == "quarantined" else context.keeper.screened(memory), False)


def note(context: Context, page: Page, sheet: Sheet, *, is_copy: bool = False) -> Arrival:
    """It is global unless it says otherwise, since any process may be the one that finds it."""
    memory = remember.draft(
        page.cleaner,
        *page.wording(sheet),
        kind=sheet.values.get("kind"),
        about=folder.about(page.path) or sheet.values.get("about"),
        origin="person" if context.trusts_edits else "import",
        scope=sheet.values.get("scope"),
        home_scope=scopes.GLOBAL,
        at=None if is_copy else sheet.values.get("at"),
        now=context.desk.clock(),
    )
    return Arrival(page, sheet, context.keeper.screened(memory), True)


def admit(context: Context, arrivals: list[Arrival], adding: Operation, report: Synced) -> None:
    desk, bulk = context.desk, len(arrivals) > FEW
    rows: list[tuple[Arrival, Tracked]] = []
    with desk.writing(adding, bulk=True) as write:
        for arrival in sorted(arrivals, key=lambda each: each.memory.written_at):
            memory, row = arrival.memory, Tracked(arrival.page.path)
            if write.buried(memory_digests(memory.id, None, memory.title, memory.body)):
                arrival.page.refuse(row, ERASED)
            elif memories.with_id(write, memory.id):
                continue  # An import has just brought it. The next look finds it known.
            else:
                # A whole memory has been through the gate in the brain that wrote it, and brings its links.
                row.ordinal = memories.add(write, memory, compared=not arrival.is_note)
                row.id, row.version = memory.id, memory.version
                if not arrival.is_note and memory.standing != "quarantined":
                    entities.note(write, memories.with_ordinals(write, [row.ordinal])[row.ordinal])
            rows.append((arrival, row))
    report.did(write.operation_id)
    admitted = [(arrival, row) for arrival, row in rows if row.id]
    for arrival, row in admitted:
        # Its links are tied once the files that they name have arrived too.
        loose = [[entry.type, entry.text] for entry in arrival.sheet.entries]
        arrival.page.record(row, arrival.sheet, [], loose)
        marks.hold(row, "" if arrival.is_note else marks.claimed(arrival.sheet), arrival.memory)
        report.added.append(row.key)
    context.mirror.drop([f"/{row.path}" for _, row in admitted])
    context.mirror.save(row for _, row in rows)
    notes = [row.ordinal for each, row in admitted if each.is_note and each.memory.standing != "quarantined"]
    if notes and not bulk:
        desk.index.follow(notes)
        context.keeper.compare_these(list(memories.with_ordinals(context.store, notes).values()), adding)
