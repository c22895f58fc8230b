"""The facade that every door calls."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Self, Unpack

from cingulum import records, settings
from cingulum.cognition import scopes
from cingulum.errors import InvalidInput, ModelUnavailable, StorageError
from cingulum.faculties.bias_audit import BiasAudit
from cingulum.faculties.metacognition import Metacognition
from cingulum.index.index import Index
from cingulum.index.sight import Sight
from cingulum.intake import gate, projects, remember
from cingulum.models.embedder import OnnxEmbedder
from cingulum.recall import language, weights
from cingulum.recall.faculties import Faculties
from cingulum.recall.pack import pack
from cingulum.recall.ranker import SIGNALS
from cingulum.recall.recall import Parts, Recaller, Request
from cingulum.records import (
    About,
    DateOrder,
    Effort,
    Embedder,
    Kind,
    Memory,
    Origin,
    Progress,
    State,
    StoredTurn,
    Turn,
    Within,
)
from cingulum.store import catalogue, erase, feed, lookup, memories, shelf, undo
from cingulum.store.churn import Churn
from cingulum.store.database import Database
from cingulum.store.rows import to_memory, to_turn
from cingulum.store.schema import FORMAT
from cingulum.store.store import Store
from cingulum.store.write import Operation

Location = str | os.PathLike[str]

# Reading from a turn starts a little earlier, so that it has its context.
LEAD_IN_TURNS = 3
BRIEF_HITS = 12


def open(
    path: Location | None = None,
    *,
    scope: str | None = None,
    project: Location | None = None,
    embedder: Embedder | str | None = None,
    actor: str = "agent",
    clock: Callable[[], datetime] = lambda: datetime.now(UTC).astimezone(),
) -> "Brain":
    """Open the brain in a folder, creating it if it is absent. The default is `CINGULUM_HOME`, or the data folder.

    Calls that name no scope use `scope`, else the scope of the `project` folder, else the global one.
    `embedder` overrides the settings: a hub name, a folder, "off", or an object of your own.
    `actor` is who the writes are logged under, and whose last change a bare `undo` takes back.
    """
    folder = _brain_folder(path)
    chosen = settings.load(folder)
    if isinstance(embedder, str | os.PathLike):
        chosen = replace(chosen, embedder=replace(chosen.embedder, model=os.fspath(embedder)))
        embedder = None
    if embedder is None and chosen.embedder.model != settings.OFF:
        embedder = OnnxEmbedder(chosen.embedder.model, chosen.embedder.query_prefix, chosen.embedder.passage_prefix)
    elif embedder is not None and not hasattr(embedder, "embed"):
        raise InvalidInput('the embedder must be a hub name, a folder, "off", or a cingulum.Embedder')
    store = Store.open(Database(folder / "brain.db"))
    if scope is not None:
        store = store.seen_from(remember.scope_to_write(scope))
    elif project is not None:
        store = store.seen_from(projects.scope_of_folder(store, gate.path(project, "the project"), clock()))
    return Brain(folder, store, chosen, embedder, gate.name(actor, "the actor"), clock)


def _brain_folder(path: Location | None) -> Path:
    if isinstance(path, str) and "://" in path:
        raise InvalidInput(f"a brain is a folder; {path.partition('://')[0]}:// addresses are not supported")
    folder = gate.path(settings.default_folder() if path is None else path, "the brain")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except FileExistsError as error:
        raise InvalidInput(f"{folder} is a file; a brain is a folder") from error
    except (OSError, ValueError) as error:
        raise StorageError(f"cannot create {folder}: {getattr(error, 'strerror', error)}") from error
    return folder


class Brain:
    """One person's memory. Threads may share it, and any number of processes may open the same one.

    Wherever an id is asked for, its first characters will do.
    """

    def __init__(
        self,
        path: Path,
        store: Store,
        chosen: settings.Settings,
        embedder: Embedder | None,
        actor: str,
        clock: Callable[[], datetime],
    ) -> None:
        self.path = path
        self.scope = store.scope
        self._open_store: Store | None = store
        self._embedder = embedder
        self._actor = actor
        self._clock = clock
        self._churn = Churn(path, store.owner)
        self._index = Index(path / "index" / store.owner, store, embedder)
        fitted = weights.load(chosen.recall.weights)
        faculties = [BiasAudit(), Metacognition(fitted.confidence)]
        self._part_names = [*SIGNALS, *(faculty.name for faculty in faculties)]
        if unknown := set(chosen.off) - set(self._part_names):
            raise InvalidInput(f"{min(unknown)!r} cannot be switched off; choose from {', '.join(self._part_names)}")
        self._faculties = Faculties([each for each in faculties if each.name not in chosen.off], store, self._churn)
        parts = Parts(store, self._index, self._churn, embedder, self._faculties)
        self._recaller = Recaller(parts, chosen.recall, fitted, chosen.off)

    def remember(
        self,
        title: str,
        body: str = "",
        *,
        kind: Kind | None = None,
        about: About | None = None,
        scope: str | None = None,
        at: datetime | None = None,
        replaces: str | None = None,
        origin: Origin = "agent",
        key: str | None = None,
    ) -> records.Saved:
        """Keep one fact. `at` is when it became true. A second call with the same `key` stores nothing."""
        cleaner, now = gate.Gate(), self._clock()
        old = None if replaces is None else self._named(replaces, "memory").row
        if old and scope is None:
            scope = old.scope
        memory = remember.draft(
            cleaner,
            title,
            body,
            kind=kind,
            about=about,
            origin=origin,
            scope=scope,
            home_scope=self.scope,
            at=at,
            now=now,
        )
        key = None if key is None else gate.name(key, "the key")
        with self._store.write(Operation("remember", self._actor), now) as write:
            id, outcome = remember.admit(write, memory, key, old and old.id)
        self._index.follow(write.changed)
        return records.Saved(
            id=id, outcome=outcome, scope=memory.scope, operation=write.operation_id, redacted=tuple(cleaner.redacted)
        )

    def record(self, session: str, turns: Iterable[Turn], *, scope: str | None = None) -> records.Recorded:
        """Add turns to the end of a session on the shelf, all or none."""
        session = gate.name(session, "a session's id")
        if not isinstance(turns, Iterable):
            raise InvalidInput("turns must be a list of cingulum.Turn")
        cleaned = list(map(gate.Gate().turn, turns))
        scope = None if scope is None else remember.scope_to_write(scope)
        with self._store.write(Operation("record", self._actor, deliberate=False), self._clock()) as write:
            if scope is None:
                scope = header.scope if (header := shelf.header(write, session)) else self.scope
            placed = shelf.append(write, session, [shelf.Arriving(turn, scope) for turn in cleaned])
        self._index.follow(write.changed)
        recorded = records.Recorded(each.id for each in placed if each.id)
        recorded.operation = write.operation_id
        return recorded

    def recall(
        self,
        query: str,
        limit: int = 10,
        *,
        scope: str | None = None,
        within: Within = "all",
        effort: Effort = "fast",
        task: str | None = None,
        now: datetime | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
        as_of: datetime | None = None,
    ) -> records.Found:
        """Find the memories and turns that best answer a query. The scope "*" searches every scope.

        `task` is what the reader is working on. Dates in the query are read against `now`. `since` and `until` keep
        only what is dated between them, and `as_of` answers as things stood then.
        """
        if not (query := gate.text(query, "the query").strip()):
            raise InvalidInput("the query is empty")
        request = Request(
            query,
            self._sight(scope, within, since, until, as_of),
            gate.moment(now or as_of or self._clock(), "now"),
            gate.count(limit, "the limit"),
            gate.choice(effort, Effort, "effort"),
            None if task is None else gate.text(task, "the task").strip(),
        )
        return self._recaller.recall(request)

    def brief(self, query: str, budget: int = 400, **options: Unpack[records.RecallOptions]) -> records.Brief:
        """The few memories that bear on a query, as labelled lines that fit in `budget` tokens."""
        return pack(self.recall(query, BRIEF_HITS, within="memories", **options), gate.count(budget, "the budget"))

    def episode(self, description: str, turns: int = 12, **options: Unpack[records.RecallOptions]) -> records.Episode:
        """The past conversation that fits a description, opened just before the turn that fits it best."""
        found = self.recall(description, within="turns", **options)
        if not found.hits:
            return records.Episode(transcript=None, found=found)
        transcript = self.read(found.hits[0].id, limit=turns)
        sight = self._sight(options.get("scope"), "turns", *map(options.get, ("since", "until", "as_of")))
        seen = [turn for turn in transcript.turns if sight.admits(turn)]
        return records.Episode(transcript=replace(transcript, turns=seen), found=found)

    def calibrate(self, found: records.Found, answered: bool) -> None:
        """Say whether a recall turned out to hold the answer, so that later confidences come closer to the truth."""
        if found.confidence is not None:
            self._faculties.learn(found.confidence, bool(answered), self._clock())

    def get(self, id: str) -> Memory | StoredTurn:
        """A memory or a turn, in whatever state it is."""
        what, row = self._named(id, "memory", "turn")
        self._churn.count(opened=row.ordinal)
        return to_memory(row) if what == "memory" else to_turn(row)

    def history(self, id: str) -> list[records.Version]:
        """Every version of a memory, oldest first."""
        return memories.history(self._store, self._named(id, "memory").row.id)

    def read(self, id: str, *, start: int | None = None, limit: int | None = None) -> records.Transcript:
        """A session's turns in order. Given a turn's id, it opens just before that turn."""
        what, row = self._named(id, "session", "turn")
        session = shelf.session(self._store, row.session if what == "turn" else row.id)
        limit = None if limit is None else gate.count(limit, "the limit")
        if start is None:
            lead_in = LEAD_IN_TURNS if limit is None else min(LEAD_IN_TURNS, limit - 1)
            start = max(0, row.position - lead_in) if what == "turn" else 0
        turns = shelf.read(self._store, session.id, gate.count(start, "the start", least=0))
        page = list(islice(turns, limit))
        following = next(turns, None)
        return records.Transcript(session=session, turns=page, next=following.position if following else None)

    def memories(
        self,
        *,
        scope: str | None = None,
        kind: Kind | None = None,
        about: About | None = None,
        state: State | None = "current",
        limit: int = 100,
    ) -> list[Memory]:
        """The newest memories that a scope sees. A `state` of None lists every state."""
        for value, choices, what in ((kind, Kind, "kind"), (about, About, "about"), (state, State, "state")):
            if value is not None:
                gate.choice(value, choices, what)
        return memories.newest(self._reader(scope), state, kind, about, gate.count(limit, "the limit"))

    def sessions(self, *, scope: str | None = None, limit: int = 100) -> list[records.Session]:
        """The latest sessions that a scope sees."""
        return shelf.newest(self._reader(scope), gate.count(limit, "the limit"))

    def forget(self, id: str) -> str | None:
        """Stop recalling a memory, a turn or a session. Gives the operation to undo, or None if nothing changed."""
        named = self._named(id, "memory", "turn", "session")
        with self._store.write(Operation("forget", self._actor), self._clock()) as write:
            undo.forget(write, named)
        self._index.follow(write.changed)
        return write.operation_id

    def undo(self, operation: str | None = None) -> records.Undone:
        """Take back an operation; by default this actor's last `remember`, `forget` or import."""
        operation = None if operation is None else gate.text(operation, "the operation")
        return undo.undo(self._store, operation, self._actor, self._clock(), self._index.follow)

    def erase(self, *ids: str) -> records.Erased:
        """Remove memories, turns or sessions from every file of the brain. This cannot be undone."""
        if not ids:
            raise InvalidInput("name what to erase")
        targets = [self._named(id, "memory", "turn", "session") for id in ids]
        with self._store.write(Operation("erase", self._actor, deliberate=False), self._clock()) as write:
            erased = erase.erase(write, targets)
        out_of_reach = ["backups, exports and version history of the brain", "the files that were imported"]
        if not self._store.database.purge():
            out_of_reach.append("brain.db-wal, until a program that is reading the brain closes it")
        self._index.catch_up(embed=False)
        out_of_reach += [f"{path}, which could not be deleted" for path in self._index.leftovers()]
        quoting = [id for what, row in targets if what == "memory" for id in erase.quoting(self._store, row.title)]
        return records.Erased(ids=erased, quoted_by=sorted(set(quoting)), out_of_reach=out_of_reach)

    def import_from(
        self,
        path: Location,
        *,
        scope: str | None = None,
        dates: DateOrder | None = None,
        trust: bool = False,
        progress: Progress | None = None,
    ) -> records.Imported:
        """Read a file, folder or zip of conversations or notes. Running it again adds only what is new.

        `scope` overrides each conversation's project. `trust` keeps the verified marks of an exported brain.
        """
        from cingulum.importers.run import Importer
        from cingulum.importers.sources import scan

        sources = scan(
            gate.path(path, "the import"), dates=None if dates is None else gate.choice(dates, DateOrder, "dates")
        )
        importer = Importer(self._store, self._index, self._actor, self._clock, scope, trust)
        with self._index.claiming_backlog():
            report = importer.run(sources, progress or (lambda *_: None))
            report.degraded = self._catch_up(progress)
        report.hints = language.hints(self._index.read(0, embed=False), self._embedder)
        return report

    def export(self, folder: Location) -> records.Exported:
        """Write every memory as Markdown and the shelf as JSON Lines, into a new folder that an import takes back."""
        from cingulum.files.export import write_export

        store = self._reader(scopes.EVERY)
        talks = (
            (each, shelf.read(store, each.id, forgotten=True)) for each in shelf.newest(store, forgotten=True)[::-1]
        )
        return records.Exported(
            *write_export(gate.path(folder, "the export"), memories.every(store), talks, catalogue.known_aliases(store))
        )

    def reindex(self, *, missing_only: bool = False, progress: Progress | None = None) -> list[str]:
        """Build the index again from the record, or only finish it. Gives what could not be done."""
        if not missing_only:
            with self._store.write(Operation("reindex", self._actor, deliberate=False), self._clock()) as write:
                feed.begin_epoch(write)
        with self._index.claiming_backlog():
            return self._catch_up(progress)

    def status(self) -> records.Status:
        """What the brain holds. It loads no model."""
        totals = catalogue.totals(self._store)
        view = self._index.read(0, embed=False)
        degraded = [] if self._embedder else ["The embedder is off, so recall uses words alone."]
        if view.unindexed or view.unembedded:
            degraded.append("The index is behind the record; `cingulum reindex --missing` finishes it.")
        return records.Status(
            path=str(self.path),
            format=FORMAT,
            scope=self.scope,
            memories=totals.memories["current"],
            outdated=totals.memories["outdated"],
            forgotten=totals.memories["forgotten"],
            sessions=totals.sessions,
            turns=totals.turns,
            scopes=totals.scopes,
            embedder=self._embedder.name if self._embedder else None,
            awaiting_vectors=view.unembedded,
            degraded=degraded,
            hints=language.hints(view, self._embedder),
            parts={name: self._churn.tally(name) for name in self._part_names},
        )

    def close(self) -> None:
        store, self._open_store = self._open_store, None
        if store:
            self._index.close()
            self._churn.close()
            store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _store(self) -> Store:
        if self._open_store is None:
            raise StorageError("the brain is closed")
        return self._open_store

    def _reader(self, scope: str | None) -> Store:
        return self._store if scope is None else self._store.seen_from(scopes.checked(scope, reading=True))

    def _sight(self, scope: str | None, within: Within, *bounds: object) -> Sight:
        return Sight(self._reader(scope).scope, gate.choice(within, Within, "within"), *gate.bounds(*bounds))

    def _named(self, id: str, *among: lookup.What) -> lookup.Named:
        return lookup.resolve(self._store, gate.name(id, "the id"), among)

    def _catch_up(self, progress: Progress | None) -> list[str]:
        try:
            self._index.catch_up(progress)
            if self._embedder:  # Fetches the model now, even if there was nothing to embed.
                self._embedder.embed(["ready"])
        except ModelUnavailable as error:
            return [f"Indexed by words alone for now: {error}."]
        return []
