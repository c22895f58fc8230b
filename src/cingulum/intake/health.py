"""What a brain holds, and what is not working at full strength."""

from collections.abc import Sequence

from cingulum.cognition import scopes
from cingulum.errors import ModelUnavailable, StorageError
from cingulum.intake.desk import Desk
from cingulum.recall import language
from cingulum.records import Progress
from cingulum.reports import Part, Status
from cingulum.store import catalogue, due
from cingulum.store.schema import FORMAT

EMBEDDER_OFF = "The embedder is off, so recall uses words alone."


def status(desk: Desk, file_problems: Sequence[str], parts: Sequence[Part]) -> Status:
    totals, view = catalogue.totals(desk.store), desk.index.read(0, embed=False)
    degraded = [] if desk.embedder else [EMBEDDER_OFF]
    if view.unindexed or view.unembedded:
        degraded.append("The index is behind the record; `cingulum reindex --missing` finishes it.")
    degraded += desk.index.problems()
    try:
        desk.store.try_writing()
    except StorageError as error:
        degraded.append(f"A trial write failed: {error}.")
    quarantined = due.quarantined_count(desk.store.seen_from(scopes.EVERY))
    return Status(
        path=str(desk.folder),
        format=FORMAT,
        scope=desk.store.scope,
        memories=totals.memories["current"] - quarantined,
        outdated=totals.memories["outdated"],
        forgotten=totals.memories["forgotten"],
        quarantined=quarantined,
        sessions=totals.sessions,
        turns=totals.turns,
        scopes=totals.scopes,
        embedder=desk.embedder.name if desk.embedder else None,
        awaiting_vectors=view.unembedded,
        degraded=[*degraded, *file_problems],
        hints=language.hints(view, desk.embedder),
        parts={part.name: part.tally for part in parts},
    )


def catch_up(desk: Desk, progress: Progress | None) -> list[str]:
    """Finish the index. Gives what could not be done."""
    try:
        desk.index.catch_up(progress)
        if desk.embedder:  # Fetches the model now, even if there was nothing to embed.
            desk.embedder.embed(["ready"])
    except ModelUnavailable as error:
        return [f"Indexed by words alone for now: {error}."]
    return desk.index.problems()
