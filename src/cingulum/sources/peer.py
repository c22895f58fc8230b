"""Another Cingulum, by its folder or its address."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from cingulum.cognition import scopes
from cingulum.importers.items import Note, Place
from cingulum.reports import Changed, Shared
from cingulum.sources import lineage, sharing
from cingulum.sources.documents import Document, Listing, SourceUnavailable
from cingulum.sources.entries import Connection
from cingulum.sources.opener import Opener
from cingulum.store.database import Database
from cingulum.store.rows import digest, fingerprint
from cingulum.store.store import Store

PAGE = 200


def read(source: Connection, cursor: tuple[str, ...], opener: Opener) -> Iterator[Listing]:
    since, more = "".join(cursor), True
    with _opened(source, opener) as changes:
        while more:
            page = changes(since)
            if page.more and page.next == since:
                raise SourceUnavailable(f"{source.location} gives the same page again")
            since, more = page.next, page.more
            withdrawn = (Document(name=str(number)) for number in page.withdrawn)
            yield Listing([*(_document(source, each) for each in page.memories), *withdrawn], (since,))


@contextmanager
def _opened(source: Connection, opener: Opener) -> Iterator[Callable[[str], Changed]]:
    if "://" not in source.location:
        # Only its record is read. Opening the brain would act on its files and its settings.
        if not (record := Path(source.location, "brain.db")).is_file():
            raise SourceUnavailable(f"{source.location} is missing, or is not a brain")
        with closing(Database(record)) as database:
            yield partial(sharing.changes, Store.open(database).seen_from(scopes.EVERY), limit=PAGE)
    elif opener.open is None:
        raise SourceUnavailable(f"{source.location} cannot be reached from here; run `cingulum sources pull`")
    elif not (token := os.environ.get(source.variable)):
        raise SourceUnavailable(f"the variable {source.variable}, with the token for {source.location}, is not set")
    else:
        with opener.open(source.location, token=token) as peer:
            yield partial(peer.changes, scope=scopes.EVERY, limit=PAGE)


def _document(source: Connection, shared: Shared) -> Document:
    place = Place(scope=":".join(filter(None, [source.scope, shared.scope])))
    key = digest("peer", fingerprint(shared.title, shared.body))
    note = Note(key, shared.title, shared.body, shared.kind, shared.about, shared.at, place)
    # With the source among them, a peer is never its own second, whatever it claims.
    descent = lineage.bounded(shared.lineage) | {source.id}
    stamp = digest(key, shared.scope, *sorted(descent))
    return Document(name=str(shared.number), where=source.location, stamp=stamp, read=lambda: [note], lineage=descent)
