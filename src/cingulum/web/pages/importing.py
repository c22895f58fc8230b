"""Import. Each file is one request, whose answer is lines of progress and then a report."""

import os
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

from cingulum.errors import Error, InvalidInput
from cingulum.importers.times import AMBIGUOUS
from cingulum.intake import gate
from cingulum.records import DateOrder
from cingulum.reports import Imported
from cingulum.web.rendering import counted, sentence
from cingulum.web.routes import Action, Page
from cingulum.web.visit import Answer, Emit, Visit

CAUSES_SHOWN, LINES_SHOWN, SCOPES_SHOWN = 50, 5, 10
READABLE = "Cingulum reads exports from ChatGPT and claude.ai, messages in JSON or CSV, and notes in .txt or .md files."


def show(visit: Visit) -> Answer:
    return visit.render("import.html")


def take(visit: Visit) -> Answer:
    assert visit.upload
    dates = gate.choice(visit.get("dates"), DateOrder, "dates") if visit.get("dates") else None
    # What has no date of its own takes the file's, which the upload does not carry.
    if 0 < (modified := visit.number("modified") / 1000) < time.time():
        os.utime(visit.upload, (modified, modified))
    return visit.stream(partial(_import, visit, visit.upload, dates))


def _import(visit: Visit, upload: Path, dates: DateOrder | None, emit: Emit) -> None:
    last: tuple[str, int] | None = None

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal last
        if (now := ("reading" if stage == "Reading" else "indexing", 100 * done // max(total, 1))) != last:
            last = now
            emit({"stage": now[0], "percent": now[1]})

    progress("Reading", 0, 1)
    # A first pass left out the rows with unclear dates. Added now, they would stand after the others.
    if first_pass := visit.get("instead_of"):
        visit.brain.undo(first_pass)
    scope, trust = visit.get("scope").strip() or None, bool(visit.get("trust"))
    try:
        report = visit.brain.import_from(upload, scope=scope, dates=dates, trust=trust, progress=progress)
    except InvalidInput as error:
        raise InvalidInput(_worded(visit, upload, str(error))) from error
    emit({"report": _report(visit, upload, report)})


def _report(visit: Visit, upload: Path, report: Imported) -> dict[str, Any]:
    came = [
        f"{counted(report.turns, 'message')} in {counted(report.sessions, 'conversation')}" * bool(report.turns),
        counted(report.memories, "memory", "memories") * bool(report.memories),
        counted(report.entries, "other item") * bool(report.entries),
    ]
    is_unclear = any(AMBIGUOUS in each.message for each in report.problems)
    has_failed = bool(report.problem_count) and not (report.operation or report.known or is_unclear)
    if any(came):
        summary = f"Imported {', and '.join(filter(None, came))}."
    elif report.known:
        summary = "No new messages or memories."
    else:
        summary = "No messages or memories were imported."
    asides = [sentence(_worded(visit, upload, line)) for line in (*report.degraded, *report.hints)]
    return {
        "summary": summary,
        "facts": [READABLE] if has_failed else [*_facts(report), *asides],
        "skipped": _skipped(visit, upload, report),
        "has_failed": has_failed,
        "asks_dates": is_unclear,
        "leads": [name for name, count in (("turns", report.turns), ("memories", report.memories)) if count],
        "operation": report.operation,
    }


def _facts(report: Imported) -> list[str]:
    facts = []
    if report.known:
        facts.append(f"Left out {counted(report.known, 'duplicate')} of what the brain has, or once erased.")
    if report.redacted:
        facts.append(f"Took out {counted(report.redacted, 'secret')}, such as a password or a key.")
    if report.quarantined:
        facts.append(f"Quarantined {counted(report.quarantined, 'memory', 'memories')}, for you to review.")
    if scopes := [each for each in report.scopes if each]:
        facts.append(f"Filed under {_some(scopes, SCOPES_SHOWN)}.")
    return facts


def _skipped(visit: Visit, upload: Path, report: Imported) -> list[dict[str, str]]:
    """One entry for each cause in each file, since a table may have the same fault in every row."""
    lines = defaultdict[tuple[str, str], list[int | None]](list)
    for each in report.problems:
        lines[each.file, AMBIGUOUS if AMBIGUOUS in each.message else each.message].append(each.line)
    shown, skipped = list(lines.items())[:CAUSES_SHOWN], []
    for (file, cause), its in shown:
        numbers = [str(line) for line in its if line]
        member = str(visit.told(Error(file.removeprefix(str(upload)).lstrip("/\\:"))))
        rows = f"{'lines' if numbers[1:] else 'line'} {_some(numbers, LINES_SHOWN)}" * bool(numbers)
        where, why = ", ".join(filter(None, [member, rows])), _worded(visit, upload, cause)
        # Most causes for a whole file are worded to follow its name.
        alone = sentence(why if why.startswith("the ") else f"this file {why}")
        skipped.append({"where": where, "why": why if where else alone})
    if more := report.problem_count - sum(len(its) for _, its in shown):
        skipped.append({"where": f"{more:,} more", "why": "not listed here"})
    return skipped


def _some(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def _worded(visit: Visit, upload: Path, words: str) -> str:
    """The scratch file's path means nothing to the visitor."""
    return str(visit.told(Error(words.replace(f"{upload}: ", "this file ").replace(str(upload), "this file"))))


ROUTES: list[Page | Action] = [Page("/import", show), Action("/import", take, upload=True)]
