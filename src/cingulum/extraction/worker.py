"""Work the queue off, one window at a time, each under a lease."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from sqlalchemy import Row

from cingulum.errors import CapReached, ModelUnavailable, StorageError, UnusableOutput
from cingulum.extraction import proposals, window
from cingulum.extraction.sieve import Sieve
from cingulum.intake.capture import Capture
from cingulum.intake.desk import Desk
from cingulum.intake.keeper import Keeper
from cingulum.models.language.chain import TooLong
from cingulum.records import Progress
from cingulum.reports import Extracted
from cingulum.store import readings
from cingulum.store.rows import new_id
from cingulum.store.write import Operation

# A worker renews its lease while it lives, so that a dead one holds nothing up for long.
LEASE = timedelta(seconds=90)
RENEW_SECONDS = 20.0
# Each wait is four times the last. A model that cannot be reached is tried for as long as it takes.
FIRST_WAIT, LONGEST_WAIT = timedelta(minutes=1), timedelta(hours=4)
UNUSABLE_ATTEMPTS = 3
# Past this, a window is one line and the wait is the longest.
MOST_COUNTED = 8


class Worker:
    def __init__(self, desk: Desk, keeper: Keeper, operation: Operation) -> None:
        self._desk = desk
        self._operation = operation
        self._holder = new_id("w")
        self.report = Extracted()
        self._sieve = Sieve(desk, keeper, operation, self.report)

    def run(self, session: str | None, progress: Progress | None) -> None:
        going = True
        while going and (row := self._claim(session)):
            with self._leased(row):
                going = self._read(row)
            if progress:
                left = sum(each.until - each.position for each in readings.unread(self._desk.store, session))
                progress("Extracting", self.report.turns, self.report.turns + left)

    def _claim(self, session: str | None) -> Row[Any] | None:
        with self._desk.writing(self._operation) as write:
            row = readings.next_due(write, write.now, session, uninvited=bool(self._desk.models.background))
            return row and readings.change(write, row, holder=self._holder, held_until=write.now + LEASE)

    def _change(self, row: Row[Any], **values: Any) -> None:
        with self._desk.writing(self._operation) as write:
            readings.change(write, row, **values)

    def _release(self, row: Row[Any], wait: timedelta = timedelta(), **values: Any) -> None:
        self._change(row, holder="", held_until=self._desk.clock() + wait, **values)

    @contextmanager
    def _leased(self, row: Row[Any]) -> Iterator[None]:
        done = threading.Event()

        def renew() -> None:
            while not done.wait(RENEW_SECONDS):
                with suppress(StorageError):
                    self._change(row, held_until=self._desk.clock() + LEASE)

        threading.Thread(target=renew, name="cingulum-lease", daemon=True).start()
        try:
            yield
        except BaseException:
            # To the back of the queue, so that a session that always raises holds up no other.
            with suppress(StorageError):
                self._release(row, due_at=self._desk.clock())
            raise
        finally:
            done.set()

    def _read(self, row: Row[Any]) -> bool:
        """False if no other window would fare better."""
        desk, is_invited = self._desk, row.position < row.invited
        until = min(row.invited, row.until) if is_invited else row.until
        # A failure may come of the length, so each attempt takes half as much.
        seen = window.read(
            desk.store, row.session, row.position, row.piece, until, desk.settings.extract.window >> row.attempts
        )
        scopes = {line.turn.scope for line in seen.lines}
        if not is_invited and not all(Capture(desk).allows(row.session, scope) for scope in scopes):
            self._release(row, until=row.position, attempts=0, failure="")
            return True
        try:
            if seen.lines:
                models = desk.models.invited if is_invited else desk.models.background
                text = f"{seen.shown()}\n{proposals.CLOSING}"
                answer = models.structured(
                    proposals.INSTRUCTIONS, text, proposals.Proposals, "extract", proposals.ANSWER_TOKENS
                )
                self._sieve.take(answer, seen)
        except ModelUnavailable as error:
            if isinstance(error, TooLong) and len(seen.lines) > 1:
                self._release(row, attempts=row.attempts + 1)
                return True
            self.report.failures.append(f"Session {row.session} was not read to its end: {error}.")
            self._fail(row, seen, error)
            return isinstance(error, UnusableOutput | TooLong)
        self.report.turns += seen.position - row.position
        self._release(row, position=seen.position, piece=seen.piece, attempts=0, failure="")
        return True

    def _fail(self, row: Row[Any], seen: window.Window, error: ModelUnavailable) -> None:
        attempts = min(row.attempts + 1, MOST_COUNTED)
        wait = min(FIRST_WAIT * 4 ** (attempts - 1), LONGEST_WAIT)
        if isinstance(error, CapReached):
            self._release(row, failure=readings.CAPPED)
        elif not isinstance(error, UnusableOutput | TooLong):
            self._release(row, wait, attempts=attempts, failure=readings.UNREACHED)
        elif attempts < UNUSABLE_ATTEMPTS:
            self._release(row, wait, attempts=attempts, failure=readings.UNUSABLE)
        else:
            with self._desk.writing(self._operation) as write:
                onward = {"position": seen.position, "piece": seen.piece, "attempts": 0, "failure": ""}
                if readings.change(write, row, holder="", held_until=write.now, **onward):
                    readings.set_aside(write, row, seen.lines[-1].turn.position + 1)
