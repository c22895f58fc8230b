"""Access counts, tallies, notes and the log. They are buffered, and live in files of their own that can be lost."""

import logging
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from itertools import compress
from pathlib import Path
from typing import Any

from sqlalchemy import Column, Float, Integer, MetaData, Table, Text, func, select
from sqlalchemy.dialects.sqlite import insert

from cingulum.errors import StorageError
from cingulum.records import Tally
from cingulum.store.losable import LosableFile
from cingulum.store.notes import Note, NoteFile
from cingulum.store.schema import Instant

log = logging.getLogger("cingulum")

FLUSH_SECONDS = 5.0
MAX_LOG_ROWS = 100_000

_metadata = MetaData()
# An item, by its ordinal, is "opened" when asked for. A part, by its name, is tallied.
counts = Table(
    "counts",
    _metadata,
    Column("owner", Text, primary_key=True),
    Column("measure", Text, primary_key=True),
    Column("subject", Text, primary_key=True),
    Column("times", Integer, nullable=False),
    sqlite_with_rowid=False,
)
# When a memory was last shown in a session, which is empty if the reader named none.
sightings = Table(
    "sightings",
    _metadata,
    Column("owner", Text, primary_key=True),
    Column("ordinal", Integer, primary_key=True),
    Column("session", Text, primary_key=True),
    Column("at", Instant, nullable=False),
    sqlite_with_rowid=False,
)
# Never text that anyone wrote: a query can hold a secret, or words that are later erased.
events = Table(
    "events",
    _metadata,
    Column("number", Integer, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("at", Instant, nullable=False),
    Column("name", Text, nullable=False),
    Column("milliseconds", Float, nullable=False),
    Column("outcome", Text, nullable=False),
)

_TALLIED = ("ran", "fired", "mattered", "obeyed", "ignored", "microseconds")


class Churn:
    """Counts are read from disk once, so what other processes add shows at the next opening, or after `refresh`."""

    def __init__(self, folder: Path, owner: str) -> None:
        self._owner = owner
        self._working = LosableFile(folder / "working.db", counts)
        self._sightings = LosableFile(folder / "working.db", sightings)
        self._shown: dict[tuple[int, str], datetime] = {}
        self._notes = NoteFile(folder / "working.db", owner)
        self._noted: list[Note] = []
        self._logs = LosableFile(folder / "logs.db", events)
        self._lock = threading.Lock()
        self._flushing = threading.Lock()
        self._timer: threading.Timer | None = None
        self._unsaved: Counter[tuple[str, object]] = Counter()
        self._events: list[dict[str, Any]] = []
        self._totals: dict[str, Counter[Any]] = {measure: Counter() for measure in ("opened", *_TALLIED)}
        self._load(self._totals)

    @property
    def opened(self) -> Mapping[int, int]:
        return self._totals["opened"]

    def tally(self, part: str) -> Tally:
        return Tally(*(self._totals[measure][part] for measure in _TALLIED))

    def refresh(self) -> None:
        """Take in what other processes have tallied."""
        with self._flushing:
            self._load(_TALLIED)

    def count_opened(self, ordinal: int) -> None:
        with self._buffers():
            self._add("opened", ordinal)

    def count_shown(self, ordinals: Iterable[int], session: str | None, at: datetime) -> None:
        with self._buffers():
            self._shown |= {(ordinal, session or ""): at for ordinal in ordinals}

    def shown(self, ordinal: int) -> dict[str, datetime]:
        """The sessions in which a memory was shown."""
        self.flush()
        query = select(*sightings.c["session", "at"]).where(
            sightings.c.owner == self._owner, sightings.c.ordinal == ordinal
        )
        with self._sightings.using(write=False) as connection:
            return {row.session: row.at for row in connection.execute(query)}

    def note(self, note: Note) -> None:
        with self._buffers():
            self._noted.append(note)

    def notes(self) -> NoteFile:
        """With all that this process has noted."""
        if self._noted or self._flushing.locked():
            self.flush()
        return self._notes

    def drop_sightings(self, before: datetime) -> None:
        with self._sightings.using(write=True) as connection:
            connection.execute(sightings.delete().where(sightings.c.owner == self._owner, sightings.c.at < before))

    def logged_before(self, moment: datetime) -> list[dict[str, Any]]:
        self.flush()
        query = select(events).where(events.c.owner == self._owner, events.c.at < moment).order_by(events.c.number)
        with self._logs.using(write=False) as connection:
            return [row._asdict() for row in connection.execute(query)]

    def drop_logged(self, before: datetime, last_number: int) -> None:
        archived = events.c.owner == self._owner, events.c.at < before, events.c.number <= last_number
        with self._logs.using(write=True) as connection:
            connection.execute(events.delete().where(*archived))

    def purge(self) -> bool:
        return self._working.purge()

    def ran(self, *parts: tuple[str, bool, bool]) -> None:
        """Each part by name, with whether it fired and whether that mattered."""
        with self._buffers():
            for part, *outcome in parts:
                for measure in compress(_TALLIED, (True, *outcome)):
                    self._add(measure, part)

    def count_mattered(self, part: str) -> None:
        """For a run that has been counted already."""
        with self._buffers():
            self._add("mattered", part)

    def spent(self, seconds: Mapping[str, float]) -> None:
        with self._buffers():
            for part, some in seconds.items():
                self._add("microseconds", part, round(some * 1e6))

    def heeded(self, part: str, obeyed: bool) -> None:
        with self._buffers():
            self._add("obeyed" if obeyed else "ignored", part)

    def log(self, at: datetime, name: str, milliseconds: float, outcome: str) -> None:
        with self._buffers():
            event = {"at": at, "name": name, "milliseconds": milliseconds, "outcome": outcome}
            self._events.append({"owner": self._owner, **event})

    def flush(self) -> None:
        with self._flushing:
            with self._lock:
                if self._timer:
                    self._timer.cancel()
                unsaved, logged, shown = self._unsaved, self._events, self._shown
                self._timer, self._unsaved, self._events, self._shown = None, Counter(), [], {}
                noted, self._noted = self._noted, []
            try:
                self._save_counts(unsaved)
                self._save_sightings(shown)
                self._notes.add(noted)
                self._save_events(logged)
            except (StorageError, OSError) as error:
                log.warning("Access counts, notes and log entries were dropped: %s", error)

    def close(self) -> None:
        self.flush()
        self._working.close()
        self._sightings.close()
        self._notes.close()
        self._logs.close()

    def _add(self, measure: str, subject: object, times: int = 1) -> None:
        self._unsaved[measure, subject] += times
        self._totals[measure][subject] += times

    @contextmanager
    def _buffers(self) -> Iterator[None]:
        with self._lock:
            yield
            if self._timer is None:
                self._timer = threading.Timer(FLUSH_SECONDS, self.flush)
                self._timer.daemon = True
                self._timer.start()

    def _load(self, measures: Iterable[str]) -> None:
        if not self._working.exists():
            return
        query = select(counts).where(counts.c.owner == self._owner, counts.c.measure.in_(list(measures)))
        try:
            with self._working.using(write=False) as connection:
                rows = connection.execute(query).all()
            with self._lock:
                for _, measure, text, times in rows:
                    subject = int(text) if measure == "opened" else text
                    self._totals[measure][subject] = times + self._unsaved[measure, subject]
        except (StorageError, OSError) as error:
            log.warning("Access counts could not be read, and start from nothing: %s", error)

    def _save_counts(self, unsaved: Counter[tuple[str, object]]) -> None:
        if unsaved:
            rows = [
                {"owner": self._owner, "measure": measure, "subject": str(subject), "times": times}
                for (measure, subject), times in unsaved.items()
            ]
            upsert = insert(counts)
            added = {"times": counts.c.times + upsert.excluded.times}
            with self._working.using(write=True) as connection:
                connection.execute(upsert.on_conflict_do_update(counts.primary_key, set_=added), rows)

    def _save_sightings(self, shown: dict[tuple[int, str], datetime]) -> None:
        if shown:
            rows = [
                {"owner": self._owner, "ordinal": ordinal, "session": session, "at": at}
                for (ordinal, session), at in shown.items()
            ]
            with self._sightings.using(write=True) as connection:
                connection.execute(sightings.insert().prefix_with("or replace"), rows)

    def _save_events(self, rows: list[dict[str, Any]]) -> None:
        if rows:
            with self._logs.using(write=True) as connection:
                connection.execute(events.insert(), rows)
                newest = select(func.max(events.c.number)).scalar_subquery()
                connection.execute(events.delete().where(events.c.number <= newest - MAX_LOG_ROWS))
