"""What every reader is given, and what a reader of records looks like."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TextIO

from cingulum.importers.decoding import decode
from cingulum.importers.entries import Entry
from cingulum.importers.items import Item
from cingulum.importers.limits import BadRecord
from cingulum.importers.times import Clock
from cingulum.records import Problem


@dataclass(frozen=True, slots=True)
class Record:
    """One JSON value or table row, and the line on which it starts."""

    value: Any
    line: int


def _ignore(_: object) -> None:
    pass


@dataclass(frozen=True, slots=True)
class Reading:
    """One pass over one file. `named` says that the user asked for this very file."""

    entry: Entry
    name: str
    clock: Clock
    named: bool = False
    advance: Callable[[int], None] = _ignore
    decoded: Callable[[str], None] = _ignore

    @contextmanager
    def text(self, *, preview: bool = False) -> Iterator[TextIO]:
        """The file from its start. A preview does not count as progress."""
        with self.entry.open() as file, decode(file, _ignore if preview else self.advance) as text:
            self.decoded(text.encoding)
            yield text

    def problem(self, line: int | None, message: str) -> Problem:
        return Problem(self.name, line, message)

    def time(self, value: object, line: int | None) -> Generator[Problem, None, datetime | None]:
        """Use with `yield from`. A time that cannot be read is reported, but does not cost the text."""
        try:
            return self.clock.parse(value)
        except ValueError:
            yield self.problem(line, "the time is not in a known form; the text was imported without it")
            return None

    def each(self, records: Iterable[Record | Problem], read: Callable[[Record], Iterable[Item]]) -> Iterator[Item]:
        """Read every record, and go on after a bad one."""
        for record in records:
            if isinstance(record, Problem):
                yield record
                continue
            try:
                yield from read(record)
            except BadRecord as error:
                yield self.problem(record.line, str(error))


class Format(ABC):
    """Reads the records of one file, in order."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading

    @staticmethod
    @abstractmethod
    def recognises(value: Any) -> bool:
        """Whether this record shows that the file is in this format."""

    @abstractmethod
    def read(self, record: Record) -> Iterable[Item]:
        """The record's items. May raise BadRecord."""

    def finish(self) -> Iterable[Item]:
        """Whatever was still held back when the file ended."""
        return ()
