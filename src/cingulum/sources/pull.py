"""One pull of one source. Each transaction holds whole documents with their stamps, so a kill loses nothing."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import cast

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.errors import InvalidInput
from cingulum.importers.items import Note
from cingulum.importers.limits import BadFile
from cingulum.intake import gate, health, remember
from cingulum.intake.ledger import Page
from cingulum.intake.screening import screen
from cingulum.records import MAX_NAME_CHARACTERS, Origin, Problem
from cingulum.sources import lineage
from cingulum.sources.arrivals import Arrival
from cingulum.sources.documents import Document, Listing, SourceUnavailable
from cingulum.sources.entries import ACTIVE, Bookmark, Connection, Descent, Holding
from cingulum.sources.opener import Opener
from cingulum.sources.reports import Pulled
from cingulum.sources.revising import Revising
from cingulum.store.jobs import Claim
from cingulum.store.rows import digest
from cingulum.store.write import Operation

# These bound how long other writers wait.
BATCH_PASSAGES = 100
MOST_PASSAGES = 2000
MAX_LISTED_PROBLEMS = 100
# Sleep does the rest.
COMPARE_SECONDS = 3.0


class Pull:
    def __init__(self, reach: Reach, source: Connection, operation: Operation, claim: Claim, seconds: float) -> None:
        self._reach, self._desk, self._source, self._operation = reach, reach.desk, source, operation
        self._claim, self._deadline = claim, time.monotonic() + seconds
        self._origin: Origin = "peer" if source.type == "peer" else "import"
        self._report = Pulled(source=source.id)
        self._waiting: list[tuple[Holding, list[Arrival]]] = []
        self._size = self._taken = 0
        self._bookmark = next(
            iter(reach.ledger(Bookmark).find(key=source.id)), Bookmark(key=source.id, sources=(source.id,))
        )

    def run(self) -> Pulled:
        report = self._report
        try:
            with closing(cast(Generator[Listing], self._listings())) as listings:
                for listing in listings:
                    self._take(listing)
                    if report.more:
                        break
        except OSError as error:
            raise SourceUnavailable(f"{self._source.location} cannot be read: {error.strerror}") from error
        finally:
            if report.operation:
                self._desk.tell_followers()
        if report.operation:
            with self._desk.index.claiming_backlog():
                report.degraded = health.catch_up(self._desk, None)
            self._reach.keeper.compare(self._operation, min(COMPARE_SECONDS, self._deadline - time.monotonic()))
            self._desk.tell_followers()
        return report

    def _listings(self) -> Iterator[Listing]:
        source, cursor = self._source, self._bookmark.cursor
        if source.type == "folder":
            from cingulum.sources import folder

            return folder.read(source.location, held_any=any(each.stamp for each in self._held.values()))
        if source.type == "git":
            from cingulum.sources import repository

            return repository.read(source.location, cursor)
        if source.type == "web":
            from cingulum.sources import web

            return web.read(source.location, cursor)
        from cingulum.sources import peer

        return peer.read(source, cursor, self._reach.part(Opener))

    @cached_property
    def _holdings(self) -> list[Holding]:
        connected = {each.id for each in self._reach.ledger(Connection).open(scopes.EVERY)}
        return [each for each in self._reach.ledger(Holding).find() if each.source in connected]

    @cached_property
    def _held(self) -> dict[str, Holding]:
        return {each.key: each for each in self._holdings if each.source == self._source.id}

    @cached_property
    def _revising(self) -> Revising:
        return Revising(self._holdings, self._origin, self._report)

    def _take(self, listing: Listing) -> None:
        report, source = self._report, self._source
        report.problems += listing.problems[:MAX_LISTED_PROBLEMS]
        documents = {digest(source.id, each.name): each for each in listing.documents}
        # What is gone comes last, so that a passage that has only moved keeps its memory.
        for key, held in self._held.items() if listing.whole else ():
            if key not in documents and not (held.dated and listing.horizon and held.dated <= listing.horizon):
                documents[key] = Document(name="")
        for key, document in documents.items():
            held = self._held.get(key) or Holding(key=key, source=source.id, sources=(source.id,))
            if (stamp := document.stamp and digest(document.stamp)) == held.stamp:
                continue
            if self._is_out_of_time():
                break
            if (said := self._read(document)) is not None:
                self._waiting.append((replace(held, stamp=stamp, dated=document.dated), said))
                self._size, self._taken = self._size + 1 + len(said), self._taken + 1
            if self._size >= BATCH_PASSAGES:
                self._write(self._bookmark.cursor)
        # What could not be read is tried again. A peer's memory that was refused would only be refused again.
        is_done = not report.more and (source.type == "peer" or not report.problems)
        self._write(listing.cursor if is_done else self._bookmark.cursor)
        if source.type == "peer" and listing.documents:
            self._taken += 1
            self._is_out_of_time()

    def _is_out_of_time(self) -> bool:
        """Never before something is done, or a slow source would not get on."""
        self._report.more = bool(self._taken) and time.monotonic() > self._deadline
        return self._report.more

    def _read(self, document: Document) -> list[Arrival] | None:
        self._report.read += bool(document.stamp)
        where = " ".join(gate.Gate().clean(document.where, "the source").split())[:MAX_NAME_CHARACTERS]
        # A file's name or an entry's link is somebody's text too.
        where = self._source.location[:MAX_NAME_CHARACTERS] if screen(where) else where
        try:
            notes = list(islice(document.read(), MOST_PASSAGES + 1))
            if len(notes) > MOST_PASSAGES:
                raise InvalidInput(f"has more than {MOST_PASSAGES:,} passages, which is the limit for a document")
            return list({each.key: each for each in (self._draft(note, document, where) for note in notes)}.values())
        except (InvalidInput, BadFile, OSError, UnicodeError) as error:
            cause = f"cannot be read: {error.strerror}" if isinstance(error, OSError) else str(error)
            if len(self._report.problems) < MAX_LISTED_PROBLEMS:
                self._report.problems.append(Problem(where, None, cause))
            return None

    def _draft(self, note: Note, document: Document, where: str) -> Arrival:
        now = self._desk.clock()
        memory = remember.draft(
            gate.Gate(),
            note.title,
            note.body,
            kind=note.kind,
            about=note.about,
            origin=self._origin,
            scope=note.place.scope or self._source.scope,
            home_scope=self._source.scope,
            at=note.at,
            now=now,
        )
        # A date in the future would make it the successor of all that is said until then.
        memory = self._reach.keeper.screened(replace(memory, at=min(memory.at, now), session=where))
        descent = document.lineage or frozenset([lineage.document_mark(memory.title, memory.body)])
        return Arrival(digest(note.key, memory.scope), memory, descent)

    def _write(self, cursor: tuple[str, ...]) -> None:
        if not self._waiting and cursor == self._bookmark.cursor:
            return
        self._claim.check()
        ledger, revising = self._reach.ledger, self._revising if self._waiting else None
        with self._desk.writing(self._operation, bulk=True) as write:
            if not any(
                each.state == ACTIVE for each in Page(ledger(Connection), write, False).find(id=self._source.id)
            ):
                raise SourceUnavailable(f"{self._source.location} was paused or removed during the pull")
            descents = Page(ledger(Descent), write, False)
            revised = [revising.revise(descents, held, said) for held, said in self._waiting if revising]
            # A pull that has changed no memory is nothing that a person would want to undo.
            self._report.operation = self._report.operation or write.operation_id
            undoable = self._report.operation is not None
            for holding in revised:
                self._held[holding.key] = Page(ledger(Holding), write, undoable).put(holding)
            if cursor != self._bookmark.cursor:
                self._bookmark = Page(ledger(Bookmark), write, undoable).put(replace(self._bookmark, cursor=cursor))
        self._waiting, self._size = [], 0
