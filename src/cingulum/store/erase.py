"""Remove items from the record for good, leaving only digests that keep an import from bringing them back."""

import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import exists, or_

from cingulum.records import MERGED
from cingulum.store import answers, echoes, entries, shelf, skill_files
from cingulum.store.lookup import Named
from cingulum.store.rows import batches, digest, fingerprint, to_turn
from cingulum.store.schema import (
    links,
    memories,
    mentions,
    nights,
    operations,
    readings,
    sessions,
    tombstones,
    turns,
    undo_records,
    undo_rows,
    versions,
)
from cingulum.store.store import Store
from cingulum.store.write import Write

TELLING_WORDS = 4


def memory_digests(id: str, key: str | None, title: str, body: str) -> list[str]:
    return [digest("memory", name) for name in (id, key, fingerprint(title, body)) if name]


def _quotes(text: str, title: str) -> bool:
    """A few words turn up anywhere by chance, so a short title counts only when it stands alone or in quotes."""
    words = re.escape(title.rstrip("."))
    is_telling = len(title.split()) >= TELLING_WORDS or not title.isascii()
    pattern = rf"(?<![A-Za-z\d]){words}(?![A-Za-z\d])" if is_telling else rf"""(?:^|["'\]] ?){words}\.?(?:$|["'])"""
    return bool(re.search(pattern, text.replace('\\"', '"'), re.IGNORECASE | re.MULTILINE))


def quoting(store: Store, title: str) -> list[str]:
    """The turns that hold a memory's title word for word, as the tool call that saved it does."""
    # SQL narrows by the longest run that JSON does not escape.
    run = max(re.findall(r"[A-Za-z\d ]+", title), key=len, default=title[:1])
    holds = [turns.c[name].icontains(run, autoescape=True) for name in ("text", "thinking", "tools")]
    found = map(to_turn, store.rows(store.select(turns).where(or_(*holds))))
    return [turn.id for turn in found if _quotes(f"{turn.text}\n{turn.details}", title)]


def memories_of(source: Store | Write, targets: Sequence[Named]) -> list[Any]:
    """The memories that go with these: themselves, what was merged into them, and what was drawn from any."""
    gone = {row.id for what, row in targets if what != "session"}
    for session in (row.id for what, row in targets if what == "session"):
        gone.update(row.id for row in source.rows(source.select(turns, turns.c.id).where(turns.c.session == session)))
    query = source.select(memories, *memories.c["id", "sources", "replaced_by", "reason"])
    parents = {
        row.id: {*row.sources, *([row.replaced_by] if row.reason == MERGED else [])}
        for row in source.rows(query.where(or_(memories.c.sources != (), memories.c.reason == MERGED)))
    }
    ids = list(dict.fromkeys(row.id for what, row in targets if what == "memory"))
    while more := [id for id, its in parents.items() if id not in gone and its & gone]:
        ids += more
        gone.update(more)
    found = (source.rows(source.select(memories).where(memories.c.id.in_(some))) for some in batches(ids))
    rows = {row.id: row for some in found for row in some}
    return [rows[id] for id in ids if id in rows]


def shelved(source: Store | Write, ids: Sequence[str], *, forgotten: bool = True) -> list[str]:
    """Which of these are turns on the shelf."""
    query = source.select(turns, turns.c.id).where(*([] if forgotten else [turns.c.state != "forgotten"]))
    return [row.id for some in batches(ids) for row in source.rows(query.where(turns.c.id.in_(some)))]


def erase(write: Write, targets: Sequence[Named]) -> list[str]:
    ids: list[str] = []
    digests: set[str] = set()
    kept = memories_of(write, targets)
    for row in kept:
        ids += _erase_memory(write, row, digests)
    for what, row in targets:
        if what in ("turn", "session"):
            ids += _erase_turns(write, turns.c["id" if what == "turn" else "session"] == row.id, digests)
    gone = {*ids, *(row.session if what == "turn" else row.id for what, row in targets)}
    ids += _erase_entries(write, gone, [row.title for row in kept], digests)
    write.insert(tombstones, [{"digest": each, "at": write.now} for each in digests - write.buried(list(digests))])
    for some in batches(write.changed):
        write.run(write.delete(undo_records).where(undo_records.c.ordinal.in_(some)))
    for row in kept:
        _erase_ties(write, row)
    # A bare undo passes over operations that have nothing left to take back.
    empty = [
        ~exists().where(table.c.owner == operations.c.owner, table.c.operation == operations.c.id)
        for table in (undo_records, undo_rows)
    ]
    write.run(write.update(operations).where(operations.c.deliberate, *empty).values(deliberate=False))
    answers.blank(write)
    write.run(write.update(nights).values(remarks=None))
    write.next("erasure")
    return ids


def _erase_entries(write: Write, gone: set[str], titles: Sequence[str], digests: set[str]) -> list[str]:
    """Those named, drawn from what is gone, or quoting an erased memory, and what is drawn from those."""
    rows, erased = list(entries.every(write)), list[str]()
    gone = set(map(entries.source_name, gone)) | {
        row.id for row in rows if any(_quotes(row.data, title) for title in titles)
    }
    while doomed := [row for row in rows if row.id not in erased and not gone.isdisjoint([row.id, *row.sources])]:
        for row in doomed:
            entries.erase(write, row)
            erased.append(row.id)
        gone.update(erased)
    digests.update(map(entries.entry_digest, erased))
    entries.erase_ways_back(write)
    skill_files.erase_orphans(write)
    return erased


def _erase_memory(write: Write, row: Any, digests: set[str]) -> list[str]:
    past = write.rows(write.select(versions).where(versions.c.ordinal == row.ordinal))
    for version in past:
        digests.update(memory_digests(row.id, row.key, version.title, version.body))
    for table in (memories, versions):
        write.run(write.delete(table).where(table.c.ordinal == row.ordinal))
    for session in write.rows(write.select(sessions).where(sessions.c.title != "")):
        if _quotes(session.title, row.title):
            digests.add(shelf.title_digest(session.id))
            write.run(write.update(sessions).where(sessions.c.id == session.id).values(title=""))
    write.changed.append(row.ordinal)
    return [row.id] if past else []


def _erase_ties(write: Write, row: Any) -> None:
    """Whatever else points at an erased memory."""
    for older in write.rows(write.select(memories, memories.c.ordinal).where(memories.c.replaced_by == row.id)):
        write.changed.append(older.ordinal)
        echoes.follow(write, older.ordinal, None)
    for table in (memories, versions):
        write.run(write.update(table).where(table.c.replaced_by == row.id).values(replaced_by=None))
    echoes.follow(write, row.ordinal, None)
    write.changed += [
        each[0] for each in write.rows(write.select(links, links.c.source).where(links.c.target == row.ordinal))
    ]
    write.run(write.delete(links).where(or_(links.c.source == row.ordinal, links.c.target == row.ordinal)))
    write.run(write.delete(mentions).where(mentions.c.ordinal == row.ordinal))
    in_key = [undo_rows.c.key.contains(f'"{name}": {row.ordinal},') for name in ("source", "target", "ordinal")]
    write.run(write.delete(undo_rows).where(or_(undo_rows.c.ordinal == row.ordinal, *in_key)))


def _erase_turns(write: Write, chosen: Any, digests: set[str]) -> list[str]:
    rows = write.rows(write.select(turns, *turns.c["ordinal", "id", "session", "key"]).where(chosen))
    write.run(write.delete(turns).where(chosen))
    write.changed += [row.ordinal for row in rows]
    # An export names a turn that has no key by its id.
    digests.update(shelf.turn_digest(row.session, row.key or row.id) for row in rows)
    for session in {row.session for row in rows}:
        # A title is drawn from the turns, so it may repeat the erased words.
        digests.add(shelf.title_digest(session))
        if write.first(write.select(turns, turns.c.id).where(turns.c.session == session)):
            write.run(write.update(sessions).where(sessions.c.id == session).values(title=""))
        else:
            write.run(write.delete(sessions).where(sessions.c.id == session))
            write.run(write.delete(readings).where(readings.c.session == session))
    shelf.recount(write, (row.session for row in rows))
    return [row.id for row in rows]
