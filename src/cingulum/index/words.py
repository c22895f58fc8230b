"""The inverted index. It nominates items and counts terms; the columns score them."""

import errno
import os
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import tantivy
from numpy.typing import NDArray
from tantivy import Occur, Query

from cingulum.index import checksums
from cingulum.index.arrays import Counters, DamagedIndex, locked
from cingulum.index.rows import Life, Role, entity_codes, life_of, role_of, scope_code, speaker_code
from cingulum.index.sight import Sight
from cingulum.index.terms import terms
from cingulum.records import Memory, StoredTurn
from cingulum.store import feed
from cingulum.store.store import Store

# A commit costs as much as adding some hundreds of items, so a rebuild commits seldom.
COMMIT_ENTRIES = 20_000
READ_ENTRIES = 500
WRITER_BYTES = 50_000_000
_SYSTEM_ERROR = re.compile(r"(?:os error|Os \{ code:) (\d+)")
_DISK_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EMFILE)


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_unsigned_field("ordinal", indexed=True, fast=True)
    builder.add_integer_field("at", fast=True)
    builder.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field("tags", tokenizer_name="whitespace", index_option="basic")
    return builder.build()


SCHEMA = _schema()


@contextmanager
def _tantivy_errors() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        # A disk that is full is no reason to throw the index away.
        if (named := _SYSTEM_ERROR.search(str(error))) and (code := int(named[1])) in _DISK_FAILURES:
            raise OSError(code, os.strerror(code)) from error
        raise DamagedIndex(str(error).splitlines()[0]) from error


def entity_term(code: int) -> str:
    return f"@{code}"


def speaker_tag(code: int) -> str:
    return f"by{code}"


def _document(ordinal: int, item: Memory | StoredTurn) -> tantivy.Document:
    if isinstance(item, Memory):
        again, tags = item.title, ["memories", item.kind, item.standing]
    else:
        again, tags = item.details, ["turns"]
        tags += [speaker_tag(speaker_code(item.speaker))] if role_of(item) == Role.PERSON else []
    document = tantivy.Document()
    document.add_unsigned("ordinal", ordinal)
    document.add_integer("at", int(item.at.timestamp()))
    document.add_text("terms", " ".join([*terms(f"{item.text}\n{again}"), *map(entity_term, entity_codes(item))]))
    document.add_text("tags", " ".join([str(scope_code(item.scope)), item.state, *tags]))
    return document


def _filters(sight: Sight) -> list[Query]:
    filters = [_tagged(*sight.scope_codes)] if sight.scope_codes else []
    if sight.within != "all":
        filters.append(_tagged(sight.within))
    filters += [_tagged(*wanted) for wanted in (sight.kinds, sight.standings) if wanted]
    if sight.as_of is None:
        filters.append(_tagged("current"))
    if sight.since is not None or sight.latest is not None:
        filters.append(Query.range_query(SCHEMA, "at", tantivy.FieldType.Integer, sight.since, sight.latest))
    return filters


def _tagged(*tags: object) -> Query:
    return Query.boolean_query([(Occur.Should, Query.term_query(SCHEMA, "tags", str(tag), "basic")) for tag in tags])


class Words:
    def __init__(self, folder: Path, lock: Path) -> None:
        self.folder = folder
        self._lock = lock
        folder.mkdir(parents=True, exist_ok=True)
        self.counters = Counters(folder / "counters", "position", "highest")
        self._opening = threading.Lock()
        self._index: tantivy.Index | None = None
        self._view = WordsView(None, 0)

    @property
    def position(self) -> int:
        return self.counters["position"]

    def _open(self) -> tantivy.Index:
        if self._index is None:
            if damaged := checksums.quick_look(self.folder):
                raise DamagedIndex(f"{damaged.name} does not match its checksum")
            self._index = tantivy.Index(SCHEMA, str(self.folder))
            self._index.config_reader("manual")
        return self._index

    def view(self) -> "WordsView":
        position = self.position
        if position > self._view.position:
            with self._opening, _tantivy_errors():
                if not tantivy.Index.exists(str(self.folder)):
                    raise DamagedIndex("the word index is missing")
                index = self._open()
                index.reload()
                self._view = WordsView(index.searcher(), position)
        return self._view

    def advance(self, store: Store, timeout: float) -> None:
        """Apply the feed, up to one commit's worth."""
        with locked(self._lock, timeout), _tantivy_errors():
            position, ordinals = feed.after(store, self.position, COMMIT_ENTRIES)
            if not ordinals:
                return
            with self._opening:
                writer = self._open().writer(WRITER_BYTES, 1)
            try:
                self._write(writer, store, ordinals)
                writer.commit()
            finally:
                writer.wait_merging_threads()
            self.counters["position"] = position

    def _write(self, writer: tantivy.IndexWriter, store: Store, ordinals: list[int]) -> None:
        # Raised before the commit, so that a batch which is applied twice replaces itself.
        highest = self.counters["highest"]
        self.counters["highest"] = max(highest, ordinals[-1])
        for ordinal in ordinals:
            if ordinal <= highest:
                writer.delete_documents_by_query(Query.term_query(SCHEMA, "ordinal", ordinal))
        for start in range(0, len(ordinals), READ_ENTRIES):
            for ordinal, entry in feed.entries(store, ordinals[start : start + READ_ENTRIES]).items():
                if life_of(entry.item) != Life.HIDDEN:
                    writer.add_document(_document(ordinal, entry.item))


class WordsView:
    """The word index as it was committed at one position of the feed."""

    def __init__(self, searcher: tantivy.Searcher | None, position: int) -> None:
        self._searcher = searcher
        self.position = position
        self.count = searcher.num_docs if searcher else 0

    def frequencies(self, terms: Sequence[str], field: str = "terms") -> NDArray[np.int64]:
        """In how many items each term stands."""
        searcher = self._searcher
        with _tantivy_errors():
            return np.array([searcher.doc_freq(field, term) if searcher else 0 for term in terms], np.int64)

    def beginning(self, prefix: str, limit: int) -> list[str]:
        """The commonest terms that begin so."""
        if self._searcher is None:
            return []
        with _tantivy_errors():
            return [term for term, _ in self._searcher.terms_with_prefix("terms", prefix, limit=limit)]

    def search(self, terms: Sequence[str], limit: int, sight: Sight | None = None) -> NDArray[np.int64]:
        """The best ordinals: current ones in `sight`, or with none, several times faster, any at all."""
        if self._searcher is None or not terms:
            return np.zeros(0, np.int64)
        query = Query.boolean_query([(Occur.Should, Query.term_query(SCHEMA, "terms", each, "freq")) for each in terms])
        if sight:
            filters = [(Occur.Must, Query.const_score_query(each, 0.0)) for each in _filters(sight)]
            query = Query.boolean_query([(Occur.Must, query), *filters])
        with _tantivy_errors():
            addresses = [hit[1] for hit in self._searcher.search(query, limit, count=False).hits]
            return np.array(self._searcher.fast_field_values("ordinal", addresses), np.int64)
