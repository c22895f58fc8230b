"""import, export and erase."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from cingulum.cli.common import (
    brain_option,
    json_option,
    note,
    one_of,
    open_brain,
    origin,
    progress_bars,
    require_person,
    show,
)
from cingulum.display.tending import extracted
from cingulum.display.text import memory_line, plural, scope_name, session_line, short, turn
from cingulum.errors import InvalidInput, NotFound
from cingulum.records import DateOrder, StoredTurn
from cingulum.remote.address import is_address
from cingulum.reports import Erased, Imported
from cingulum.settings import default_location

if TYPE_CHECKING:
    from cingulum.brain import Brain

QUOTE_CHARACTERS = 300


def _summary(report: Imported, where: str) -> str:
    added = f"{plural(report.turns, 'turn')} in {plural(report.sessions, 'session')}"
    lines = [f"Imported {added}, and {plural(report.memories, 'memory')}."]
    if report.known or report.unchanged_files:
        known = {"record": report.known, "unchanged file": report.unchanged_files}
        lines.append(f"Already known: {' and '.join(plural(count, noun) for noun, count in known.items() if count)}.")
    if report.turns:
        lines.append(f"Conversations are kept word for word, with tool calls and thinking, on {where}.")
    if report.quarantined:
        lines.append(f"{plural(report.quarantined, 'memory')} went into quarantine; see `cingulum review`.")
    if report.redacted:
        lines.append(f"Redacted {plural(report.redacted, 'secret')}.")
    if any(report.scopes):
        lines.append(f"Scopes: {', '.join(map(scope_name, report.scopes))}.")
        lines.append("A project's items are recalled inside its folder, or anywhere with --all-scopes.")
    if report.problem_count:
        lines.append(f"Could not read {plural(report.problem_count, 'record')}.")
    return "\n".join([*lines, *([extracted(report.extracted)] if report.extracted else [])])


@click.command("import")
@click.argument("path")
@click.option("--scope", help="Put it all here, not in each conversation's project.")
@click.option("--dates", type=one_of(DateOrder), help="How to read 01/02/2025.")
@click.option("--trust", is_flag=True, help="Take your own export whole: verified marks, routines and identity.")
@click.option("--extract", is_flag=True, help="Have a language model draw memories from the conversations.")
@brain_option
@json_option
def import_(
    path: str, scope: str | None, dates: DateOrder | None, trust: bool, extract: bool, brain: str | None, as_json: bool
) -> None:
    """Import a file, folder or zip of conversations or notes. Run it again to resume, or to add what is new."""
    if trust:
        require_person("--trust verifies memories")
    with open_brain(brain, creates=True) as opened, progress_bars() as progress:
        report = opened.import_from(path, scope=scope, dates=dates, trust=trust, extract=extract, progress=progress)
    note(*report.problems, *report.degraded, *report.hints)
    if report.extracted:
        note(*report.extracted.failures, *report.extracted.degraded)
    failed = report.problem_count and not (report.turns or report.memories or report.known or report.unchanged_files)
    if as_json or not failed:
        where = "the server" if is_address(brain or default_location()) else "this machine"
        show(report, _summary(report, where), as_json)
    if failed or (report.extracted and report.extracted.failures):
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("folder")
@brain_option
@json_option
def export(folder: str, brain: str | None, as_json: bool) -> None:
    """Write memories as Markdown and conversations as JSON Lines, into a new folder."""
    with open_brain(brain) as opened:
        written = opened.export(folder)
    show(
        written, f"Wrote {plural(written.memories, 'memory')} and {plural(written.turns, 'turn')} to {folder}.", as_json
    )


def _described(brain: "Brain", ids: Sequence[str]) -> Iterator[str]:
    """Nobody can tell from an id what they are about to lose."""
    for id in ids:
        try:
            item = brain.get(id)
        except NotFound:
            with suppress(NotFound):  # A goal or a reminder can be erased too.
                yield session_line(brain.read(id, limit=1).session)
        else:
            yield turn(item)[:QUOTE_CHARACTERS] if isinstance(item, StoredTurn) else memory_line(item, scope=True)


@click.command()
@click.argument("ids", nargs=-1, required=True)
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@click.option("--with-turns", is_flag=True, help="Also erase the turns that quote it, or that it came from.")
@brain_option
@json_option
def erase(ids: Sequence[str], yes: bool, with_turns: bool, brain: str | None, as_json: bool) -> None:
    """Remove memories, turns or sessions from every file of the brain, for good."""
    asking = not yes
    if asking and origin() != "person":
        raise InvalidInput("erase cannot be undone, and there is no terminal to ask at; add --yes")
    with open_brain(brain) as opened:
        if asking:
            note(*_described(opened, ids))
            if not click.confirm(f"Erase {', '.join(ids)} for good?", err=True):
                raise InvalidInput("nothing was erased")
        erased = opened.erase(*ids)
        if asking:
            note(
                *(
                    turn(each)[:QUOTE_CHARACTERS]
                    for each in map(opened.get, erased.quoted_by)
                    if isinstance(each, StoredTurn)
                )
            )
        offer = f"It is quoted in {plural(len(erased.quoted_by), 'turn')} on the shelf. Erase that too?"
        if erased.quoted_by and (with_turns or (asking and click.confirm(offer, err=True))):
            turns = opened.erase(*erased.quoted_by)
            beyond = list(dict.fromkeys([*erased.out_of_reach, *turns.out_of_reach]))
            erased = Erased(ids=[*erased.ids, *turns.ids], quoted_by=turns.quoted_by, out_of_reach=beyond)
    lines = [f"Erased {plural(len(erased.ids), 'item')}. Out of reach: {'; '.join(erased.out_of_reach)}."]
    if erased.quoted_by:
        lines.append(
            f"Still quoted on the shelf. To remove that: cingulum erase {' '.join(map(short, erased.quoted_by))}"
        )
    show(erased, "\n".join(lines), as_json)


COMMANDS = (import_, export, erase)
