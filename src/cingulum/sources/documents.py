"""What each type of source hands to a pull."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from cingulum.errors import Error, InvalidInput
from cingulum.importers.entries import Entry
from cingulum.importers.formats.note_files import read_notes
from cingulum.importers.items import Note
from cingulum.importers.reading import Reading
from cingulum.importers.times import Clock
from cingulum.records import Memory, Problem

# A long book. Anything larger is data, not a document.
MAX_DOCUMENT_BYTES = 5_000_000
HTML_SUFFIXES = frozenset({".html", ".htm"})


class SourceUnavailable(Error):
    """A source cannot be read now. What it brought before is as it was."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A file, a commit, a feed's entry, a page or a peer's memory. It is `read` only if its `stamp` has changed.

    One that is gone has no stamp. `where` is what its memories give as their provenance.
    """

    name: str
    where: str = ""
    stamp: str = ""
    read: Callable[[], Iterable[Note]] = tuple
    dated: datetime | None = None
    lineage: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Listing:
    """If it is `whole`, what it does not list is gone, unless that is dated no later than `horizon`."""

    documents: Sequence[Document]
    cursor: tuple[str, ...] = ()
    whole: bool = False
    horizon: datetime | None = None
    problems: Sequence[Problem] = field(default=())


def passages(entry: Entry) -> Iterator[Note]:
    if entry.size > MAX_DOCUMENT_BYTES:
        raise InvalidInput(f"is over the limit of {MAX_DOCUMENT_BYTES // 1_000_000} MB for a document")
    if entry.path.suffix.lower() in HTML_SUFFIXES:
        from cingulum.sources.markup import page_passages

        with entry.open() as file:
            yield from page_passages(file.read(MAX_DOCUMENT_BYTES), entry.modified)
        return
    said = False
    problems = []
    for item in read_notes(Reading(entry, entry.path.name, Clock())):
        if isinstance(item, Memory):  # As a document, it would lose its lineage and pass for a second source.
            raise InvalidInput("is a brain's memory file; add that brain as a peer, or import it")
        if isinstance(item, Note):
            said = True
            yield item
        elif isinstance(item, Problem):
            problems.append(item.message)
    if problems and not said:  # Beside text, a problem is only a date that could not be read.
        raise InvalidInput(problems[0])
