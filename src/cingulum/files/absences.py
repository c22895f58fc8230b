"""Files that are gone. One that was deleted forgets its memory; a folder that is gone waits for a person's answer."""

from collections import Counter
from collections.abc import Sequence

from cingulum.files import folder
from cingulum.files.context import BATCH, Context, Synced, operation
from cingulum.store import memories, mirror
from cingulum.store.mirror import Tracked
from cingulum.store.rows import batches

# Deleting a folder's only file is an ordinary deletion.
LEAST_EMPTIED = 2


def settle(context: Context, lost: Sequence[Tracked], report: Synced) -> None:
    """Decide on files that have stayed away for a while. The caller has the turn."""
    stored = mirror.named(context.store, [row.key for row in lost])
    wanted = [row for row in lost if row.key in stored and stored[row.key].state != "forgotten"]
    gone = [row for row in lost if row.status == "present"]
    counts = Counter(folder.top(row.path) for row in gone) | Counter({"": len(gone)})
    emptied = {top for top, count in counts.items() if LEAST_EMPTIED <= count == context.mirror.count(top, count + 1)}
    parents = {parent: context.folder.has(parent) for parent in {row.path.rpartition("/")[0] for row in wanted}}
    for row in wanted:
        if emptied & {"", folder.top(row.path)} or not parents[row.path.rpartition("/")[0]]:
            row.status, row.problem = "missing", ""
    context.mirror.save(row for row in wanted if row.status == "missing")
    forget(context, [row for row in lost if row.status != "missing"], report)


def forget(context: Context, rows: Sequence[Tracked], report: Synced) -> None:
    forgetting = operation("forget")
    for some in batches(rows, BATCH):
        with context.desk.writing(forgetting, bulk=True) as write:
            for stored in memories.with_ordinals(write, [row.ordinal for row in some]).values():
                if stored.state != "forgotten":
                    memories.change(write, stored, state="forgotten")
                    report.forgotten.append(stored.id)
        report.did(write.operation_id)
        _release(context, some)


def restore(context: Context) -> None:
    """Have the missing files written again, and those that a crash left empty. The caller has the turn."""
    empty = [row for row in context.mirror.having("problem") if row.id and _is_empty(context, row)]
    for row in empty:
        context.folder.remove(row.path)
    _release(context, [*context.mirror.in_status("missing"), *empty])


def describe(context: Context) -> list[str]:
    counts = Counter(folder.top(row.path) for row in context.mirror.in_status("missing"))
    if counts and not context.folder.has(""):
        counts = Counter({"": counts.total()})
    return [
        f"{count:,} {'file has' if count == 1 else 'files have'} gone missing from memories/{top} with "
        f"{'its' if count == 1 else 'their'} folder, and nothing was forgotten. Put them back, or run "
        "`cingulum files --restore` or `cingulum files --forget-missing`."
        for top, count in sorted(counts.items())
    ]


def _is_empty(context: Context, row: Tracked) -> bool:
    return (context.folder.stamp(row.path) or "").startswith("0:") and row.stamp != "0:0"


def _release(context: Context, rows: Sequence[Tracked]) -> None:
    for row in rows:
        row.status, row.problem, row.behind = "absent", "", True
    context.mirror.save(rows)
    context.mirror.unlist()
