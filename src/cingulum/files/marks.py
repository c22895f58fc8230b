"""Verified marks and pins that came in files. They stay in the files, and count once a person has confirmed them."""

from dataclasses import replace

from cingulum.files.context import BATCH, Context, Synced, operation
from cingulum.files.markdown import Sheet
from cingulum.records import Memory
from cingulum.store import memories
from cingulum.store.mirror import Tracked
from cingulum.store.rows import batches, digest, to_memory


def claimed(sheet: Sheet) -> str:
    if sheet.values.get("standing") != "verified":
        return ""
    return "pinned" if sheet.values.get("pinned") else "verified"


def hold(row: Tracked, mark: str, memory: Memory) -> None:
    row.mark, row.marked = (mark, _wording(memory)) if mark else ("", "")


def awaits(row: Tracked, memory: Memory) -> bool:
    """A mark was given for certain words, and lapses when they change."""
    return bool(row.mark) and row.marked == _wording(memory) and memory.standing != "verified"


def shown(row: Tracked, memory: Memory) -> Memory:
    if not awaits(row, memory):
        row.mark = row.marked = ""
        return memory
    reason = "" if memory.standing == "quarantined" else memory.reason
    return replace(memory, standing="verified", pinned=row.mark == "pinned", reason=reason)


def waiting(context: Context) -> list[Tracked]:
    return [row for row in context.mirror.having("mark") if row.status == "present"]


def trust(context: Context, report: Synced) -> None:
    trusting = operation("trust")
    for some in batches([row.key for row in waiting(context)], BATCH):
        with context.turn():
            rows = context.mirror.of(some)
            with context.desk.writing(trusting, bulk=True) as write:
                for id, row in rows.items():
                    if (stored := memories.with_id(write, id)) and awaits(row, to_memory(stored)):
                        memories.revise(write, stored, shown(row, to_memory(stored)))
                        report.trusted.append(id)
            report.did(write.operation_id)


def _wording(memory: Memory) -> str:
    return digest(memory.title, memory.body, memory.scope)
