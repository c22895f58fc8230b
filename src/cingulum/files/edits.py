"""A known memory's file has changed: find what its editor meant, and do that through the write path."""

from dataclasses import replace
from typing import Any, cast

from sqlalchemy import Row

from cingulum.errors import InvalidInput, NotFound
from cingulum.files import folder, linked, marks
from cingulum.files.context import Context, Synced, operation
from cingulum.files.markdown import Sheet
from cingulum.files.reading import Page
from cingulum.records import Changes, Memory
from cingulum.store import memories, mirror
from cingulum.store.mirror import Tracked
from cingulum.store.rows import to_memory
from cingulum.store.write import Write


def take(context: Context, page: Page, sheet: Sheet, row: Tracked, stored: Row[Any], report: Synced) -> None:
    """Only what differs from the version that the file last agreed with is an edit. The rest of it may be stale."""
    claims = mirror.version(context.store, stored, sheet.values.get("version", row.version))
    base = claims if claims.version >= row.version else mirror.version(context.store, stored, row.version)
    wording = page.wording(sheet, base)
    wanted = _changes(page, sheet, base, wording, row)
    found, loose = linked.resolve(context, sheet.entries)
    had = linked.unpacked(row)
    state = sheet.values.get("state", base.state)
    # An editor that was open all along still shows the old state, which is not a wish to have it back.
    restated = state != base.state and (state != claims.state or wording == (claims.title, claims.body))
    put_back = stored.state == "forgotten" and (row.status == "absent" or "title" in wanted)
    if put_back and state == "forgotten" and "state" not in sheet.values:
        state = "current"
    editing = operation("edit")
    try:
        if restated or put_back or set(had) != set(found):
            with context.desk.writing(editing) as write:
                if restated or put_back:
                    _set_state(write, stored.id, state, sheet)
                linked.apply(write, stored.id, had, found)
            report.did(write.operation_id)
        if wanted:
            report.did(context.keeper.edit(stored.id, wanted, editing, by_person=context.trusts_edits).operation)
    except (InvalidInput, NotFound):
        return  # The values are checked, so another writer came between. The next look tries again.
    if editing.id in report.operations:
        (report.revived if put_back else report.edited).append(stored.id)
    now = to_memory(context.desk.memory(stored.id)) if editing.id in report.operations else to_memory(stored)
    if not row.version and wording == (now.title, now.body) and not wanted:
        marks.hold(row, marks.claimed(sheet), now)  # What was known of the file is lost, and its mark must not be.
    elif not marks.claimed(sheet):
        marks.hold(row, "", now)
    row.version = now.version if wanted or restated else base.version
    page.record(row, sheet, found, loose)


def _changes(page: Page, sheet: Sheet, base: Memory, wording: tuple[str, str], row: Tracked) -> Changes:
    names = ("kind", "about", "scope", "at")
    wanted = {name: value for name in names if (value := sheet.values.get(name)) not in (None, getattr(base, name))}
    if wording != (base.title, base.body):
        wanted["title"], wanted["body"] = wording
    # A file with a problem was not rewritten after its last move, so its front matter may be behind its folder.
    if (about := folder.about(page.path)) and ("about" not in wanted or (row.problem and row.digest)):
        wanted.pop("about", None)
        if about != base.about:
            wanted["about"] = about
    return cast(Changes, wanted)


def _set_state(write: Write, id: str, state: Any, sheet: Sheet) -> None:
    if (stored := memories.with_id(write, id)) is None or stored.state == state:
        return
    memory = replace(to_memory(stored), state=state)
    if state == "current":
        reason = memory.reason if memory.standing == "quarantined" or not memory.until else ""
        memory = replace(memory, until=None, replaced_by=None, reason=reason)
    elif state == "outdated" and not memory.until:
        newer = sheet.values.get("replaced_by")
        until = max(memory.at, sheet.values.get("until", write.now))
        memory = replace(memory, until=until, replaced_by=newer if newer != id else None)
    memories.revise(write, stored, memory)
