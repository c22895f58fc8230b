"""Erase from the record, and then from all that follows it."""

from collections.abc import Callable, Sequence

from cingulum.errors import InvalidInput
from cingulum.intake.desk import Desk
from cingulum.intake.working import Working
from cingulum.reports import Erased
from cingulum.store import erase as in_record
from cingulum.store import memories


def erase(
    desk: Desk, ids: Sequence[str], working: Working, purge_files: Callable[[Sequence[str]], list[str]]
) -> Erased:
    """`purge_files` removes the files of the erased ids, and names those that it could not."""
    if not ids:
        raise InvalidInput("name what to erase")
    targets = [desk.named(id, "memory", "turn", "session", "entry") for id in ids]
    kept = in_record.memories_of(desk.store, targets)
    texts = {version.memory.title for row in kept for version in memories.history(desk.store, row.id)}
    texts |= {row.text for what, row in targets if what == "turn" and row.text}
    with desk.store.write(desk.operation("erase", deliberate=False), desk.clock()) as write:
        erased = in_record.erase(write, targets)
    gone = {*erased, *(row.id for _, row in targets)}
    working.erase(gone, texts)
    desk.churn.notes().erase(gone)
    out_of_reach = ["backups, exports and version history of the brain", "the files that were imported"]
    if not desk.store.database.is_sqlite:
        out_of_reach += [
            "PostgreSQL's write-ahead log and statistics, and the free space in its files, until it overwrites them",
            "the folders of other machines that share the record, until they next look at it",
        ]
    out_of_reach += purge_files(erased)
    for name, purged in (("brain.db", desk.store.database.purge()), ("working.db", desk.churn.purge())):
        if not purged:
            out_of_reach.append(f"{name}-wal, until a program that is reading the brain closes it")
    desk.index.catch_up(embed=False)
    out_of_reach += [f"{path}, which could not be deleted" for path in desk.index.leftovers()]
    quoting = {id for row in kept for id in in_record.quoting(desk.store, row.title)}
    quoting.update(
        in_record.shelved(desk.store, [id for what, row in targets if what == "memory" for id in row.sources])
    )
    return Erased(ids=erased, quoted_by=sorted(quoting), out_of_reach=out_of_reach)
