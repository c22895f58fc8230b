"""Keep what a night did, for a person to look at in the morning."""

from collections.abc import Sequence
from typing import Any

from cingulum.intake.desk import Desk
from cingulum.intake.redaction import redact
from cingulum.reports import Slept
from cingulum.store import nights

# Of each sort of change. The rest are counted.
MOST_LISTED = 50


def keep(desk: Desk, night: Slept, erasures: int) -> None:
    """`erasures` is how many there had been as it began. Its sentences may quote what a later one took."""
    with desk.store.write(desk.operation("sleep", deliberate=False), night.at) as write:
        dreams = nights.dreamt(write, night.operation) if night.operation else []
        nights.keep(write, report(night, dreams), remarks(night) if write.counters["erasure"] == erasures else None)


def report(night: Slept, dreams: Sequence[str] = ()) -> dict[str, Any]:
    """Ids and counts. Each change lists a memory, and perhaps the one that took its place."""
    changes: dict[str, Sequence[Sequence[str]]] = {
        "merged": list(night.merged.items()),
        "replaced": list(night.replaced.items()),
        "expired": [[id] for id in night.expired],
        "dreamt": [[id] for id in dreams],
        "replayed": [[id] for id in night.replayed],
    }
    counts = {
        **{name: len(ids) for name, ids in changes.items()},
        **{name: getattr(night, name) for name in ("compared", "judged", "links_strengthened", "links_pruned")},
        "logs_archived": len(night.logs_archived),
        "logs_deleted": len(night.logs_deleted),
    }
    return {
        "at": night.at.isoformat(),
        "operation": night.operation,
        "stopped": night.stopped,
        "counts": counts,
        "changes": {name: ids[:MOST_LISTED] for name, ids in changes.items()},
        "faculties": {name: len(lines) for name, lines in night.faculties.items()},
    }


def remarks(night: Slept) -> dict[str, Any]:
    def cleaned(lines: Sequence[str]) -> list[str]:
        return [redact(line).text for line in lines[:MOST_LISTED]]

    return {"faculties": {name: cleaned(lines) for name, lines in night.faculties.items()}, "left": cleaned(night.left)}
