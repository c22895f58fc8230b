"""What the last few nights did, with each id read back as what it names today."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from cingulum.attention.reach import Reach
from cingulum.inside.names import Name, Names
from cingulum.records import SHORT_ID_CHARACTERS
from cingulum.reports import Slept
from cingulum.sleep import diary
from cingulum.store import nights

_SHORT_ID = re.compile(rf"\b([a-z][a-z2-7]{{{SHORT_ID_CHARACTERS - 1}}})\b")

Sentence = list[str | Name]


@dataclass(frozen=True, kw_only=True)
class Summary:
    """`counts` are by the sort of change, and `faculties` how many things each did. A dry run has no `serial`."""

    serial: int | None
    at: datetime
    operation: str | None
    is_undone: bool
    stopped: str
    counts: dict[str, int]
    faculties: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class Night:
    """`changes` has the first few of each sort, with None for a memory since erased. An erase takes all sentences."""

    summary: Summary
    changes: dict[str, list[list[Name | None]]]
    sentences: dict[str, list[Sentence]]
    left: Sequence[str]


class Nights:
    def __init__(self, reach: Reach) -> None:
        self._desk = reach.desk
        self._names = reach.part(Names)

    def latest(self, serial: int | None = None) -> tuple[list[Summary], Night | None]:
        """All that are kept, newest first, and one in full: that with the serial, or else the last."""
        kept = nights.latest(self._desk.store)
        undone = nights.undone(self._desk.store, [report["operation"] for _, report, _ in kept if report["operation"]])
        summaries = [_summary(its, report, report["operation"] in undone) for its, report, _ in kept]
        for summary, (its, report, remarks) in zip(summaries, kept, strict=True):
            if serial in (its, None):
                return summaries, self._night(summary, report, remarks)
        return summaries, None

    def foreseen(self, dry_run: Slept) -> Night:
        report = diary.report(dry_run)
        return self._night(_summary(None, report, False), report, diary.remarks(dry_run))

    def _night(self, summary: Summary, report: dict[str, Any], remarks: dict[str, Any] | None) -> Night:
        remarks = remarks or {"faculties": {}, "left": []}
        return Night(
            summary=summary,
            changes={sort: [list(map(self._names.of, ids)) for ids in its] for sort, its in report["changes"].items()},
            sentences={name: list(map(self._sentence, lines)) for name, lines in remarks["faculties"].items()},
            left=remarks["left"],
        )

    def _sentence(self, line: str) -> Sentence:
        """A word that only looks like an id names nothing, and stays as it is."""
        return [(at % 2 and self._names.of(piece)) or piece for at, piece in enumerate(_SHORT_ID.split(line))]


def _summary(serial: int | None, report: dict[str, Any], is_undone: bool) -> Summary:
    return Summary(
        serial=serial,
        at=datetime.fromisoformat(report["at"]),
        operation=report["operation"],
        is_undone=is_undone,
        stopped=report["stopped"],
        counts=report["counts"],
        faculties=report["faculties"],
    )
