"""The facade that every door calls."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal, Self, Unpack

from cingulum import records, reports, settings
from cingulum.attention.attention import Attention
from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.cognition.strength import lapsed_before
from cingulum.errors import InvalidInput, ModelUnavailable
from cingulum.extraction.extractor import Extractor
from cingulum.faculties.roster import Roster
from cingulum.files.core import Core
from cingulum.files.live import Files
from cingulum.index.index import Index
from cingulum.index.sight import Sight
from cingulum.intake import erasing, feedback, gate, health, linking, projects, remember, shelving
from cingulum.intake.capture import Capture
from cingulum.intake.circle import Circle, or_in_organisations
from cingulum.intake.desk import Desk
from cingulum.intake.entities import Entities
from cingulum.intake.erased_elsewhere import ErasedElsewhere
from cingulum.intake.keeper import Keeper
from cingulum.intake.language import Models
from cingulum.intake.review import Review
from cingulum.intake.working import Working
from cingulum.mind.searches import Searches
from cingulum.mind.subjects import Subjects
from cingulum.models.embedder import Remembering
from cingulum.recall import profile, weights
from cingulum.recall.faculties import Faculties
from cingulum.recall.pack import pack
from cingulum.recall.recall import Parts, Recaller, Request
from cingulum.records import (
    About,
    DateOrder,
    Effort,
    Embedder,
    Kind,
    Link,
    LinkType,
    Memory,
    Origin,
    Progress,
    State,
    StoredTurn,
    Turn,
    Within,
)
from cingulum.sources.opener import Opener
from cingulum.store import feed, lookup, memories, shelf, undo
from cingulum.store.churn import Churn
from cingulum.store.rows import to_memory, to_turn
from cingulum.store.store import Store
from cingulum.turn import loop

Location = str | os.PathLike[str]

# Reading from a turn starts a little earlier, so that it has its context.
LEAD_IN_TURNS = 3
BRIEF_HITS = 12
_UNIX = datetime(1970, 1, 1, tzinfo=UTC)


def _session(id: str | None) -> str | None:
    return None if id is None else gate.name(id, "a session's id")


class Brain(Subjects):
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
        *,
        served: bool = False,
        opener: Callable[..., object] | None = None,
    ) -> None:
        self.path = path
        self.settings = chosen
        self.clock = clock
        self.models = Models(chosen.model, path, store.owner, clock)
        churn = Churn(path, store.owner)
        fitted = weights.load(chosen.recall.weights)
        self._roster = Roster(fitted, chosen.off)
        faculties = Faculties(self._roster.faculties, store, churn)
        embedder = Remembering(embedder) if embedder else None
        index = Index(path / "index" / store.owner, store, embedder).sharing(chosen.index, path)
        self._desk = Desk(
            folder=path,
            open_store=store,
            index=index,
            churn=churn,
            faculties=faculties,
            embedder=embedder,
            models=self.models,
            settings=chosen,
            own_actor=actor,
            clock=clock,
            served=served,
        )
        self._recaller = Recaller(Parts(store, index, churn, embedder, faculties), chosen.recall, fitted, chosen.off)
        self._keeper = Keeper(self._desk)
        self.review = Review(self._desk, self._keeper)
        self.working = Working(self._desk, self._keeper)
        self.entities = Entities(self._desk)
        self.capture = Capture(self._desk)
        self.extraction = Extractor(self._desk, self._keeper)
        self.core = Core(self._desk)
        reach = Reach(self._desk, self._keeper, self._search, partial(self._search, widely=True))
        self._attention = Attention(reach, self._roster.attending)
        self._searches = self._attention.reach.part(Searches)
        self._attention.reach.part(Opener).open = opener
        self._loop = loop.Loop(self._attention, self.core, self.working)
        self.files = Files(self._desk, self._keeper)
        self._erased_elsewhere = ErasedElsewhere(self._desk, self._forget_texts)
        erasing.finish(self._desk, self.working, self._purge_files)

    @property
    def scope(self) -> str:
        return self._desk.store.scope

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
        links: Sequence[Link] = (),
        origin: Origin = "agent",
        session: str | None = None,
        sources: Sequence[str] = (),
        key: str | None = None,
    ) -> records.Saved:
        """Keep one fact. `at` is when it became true, and `sources` are the turns or memories that it is drawn from.

        A second call with the same `key` stores nothing.
        """
        desk, cleaner = self._current(), gate.Gate()
        old = None if replaces is None else desk.memory(replaces)
        memory = remember.draft(
            cleaner,
            title,
            body,
            kind=kind,
            about=about,
            origin=origin,
            scope=old.scope if old and scope is None else scope,
            home_scope=self.scope,
            at=at,
            now=desk.clock(),
        )
        saved = self._keeper.admit(
            replace(memory, session=_session(session), sources=linking.sources(desk, sources)),
            desk.operation("remember"),
            key=None if key is None else gate.name(key, "the key"),
            replaces=old.id if old else None,
            links=linking.checked(desk, links),
        )
        return replace(saved, redacted=tuple(cleaner.redacted))

    def edit(self, id: str, **changes: Unpack[records.Changes]) -> records.Saved:
        """Change a memory's title, body, kind, about, scope or at. New words make it unreviewed."""
        return self._keeper.edit(id, changes, self._current().operation("edit"), by_person=False)

    def link(self, source: str, type: LinkType, target: str, weight: float = 1.0) -> str | None:
        """State how one memory bears on another. Gives the operation to undo."""
        desk = self._current()
        row, (link,) = desk.memory(source), linking.checked(desk, [Link(type, target, weight)])
        with desk.writing(desk.operation("link")) as write:
            linking.state(write, row, link, by_person=False)
        return write.operation_id

    def record(
        self, session: str, turns: Iterable[Turn], *, scope: str | None = None, source: str = "", embed: bool = True
    ) -> records.Recorded:
        """Add turns to the end of a session on the shelf, all or none. `source` names the program that began it.

        Without `embed`, it does not wait for the embedder, and the next recall makes the vectors.
        """
        return shelving.record(self._desk, session, turns, scope, source, embed=bool(embed))

    def recall(
        self,
        query: str,
        limit: int = 10,
        *,
        scope: str | None = None,
        within: Within = "all",
        effort: Effort = "fast",
        task: str | None = None,
        session: str | None = None,
        now: datetime | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
        as_of: datetime | None = None,
    ) -> records.Found:
        """Find the memories and turns that best answer a query. The scope "*" searches every scope.

        `task` is what the reader is working on, and `session` the conversation that will see the hits. Dates in the
        query are read against `now`. `since` and `until` keep only what is dated between them, and `as_of` answers
        as things stood then.
        """
        if not (query := gate.text(query, "the query").strip()):
            raise InvalidInput("the query is empty")
        desk, sight = self._current(), self._sight(scope, within, since, until, as_of)
        now = gate.moment(now or as_of or desk.clock(), "now")
        request = Request(
            query,
            sight,
            now,
            gate.count(limit, "the limit"),
            gate.choice(effort, Effort, "effort"),
            None if task is None else gate.text(task, "the task").strip(),
            _session(session),
            shows=not desk.only_reads,
        )
        if request.session and not desk.only_reads:
            self._loop.note_search(request.session)
        found = self._recall_widely(request)
        # A narrowed search says little of what the brain lacks.
        if within != "turns" and not (since or until or as_of):
            self._searches.note(query, found.hits, found.verdict, found.degraded, sight.scope, request.session)
        return found

    def perceive(
        self,
        message: str,
        session: str,
        *,
        scope: str | None = None,
        start: bool = False,
        window: records.Window | None = None,
    ) -> records.Context:
        """What to put into the prompt before a message. `start` is for a session's start, and after compaction."""
        self._current()
        return self._loop.perceive(message, session, scope, start, window)

    def warn(self, action: str, session: str, *, scope: str | None = None) -> records.Context:
        """The scars and rules that an action, such as a shell command, goes against."""
        self._current()
        return self._loop.warn(action, session, scope)

    def audit(
        self, reply: str, session: str, evidence: Sequence[records.Evidence] | None = None, *, scope: str | None = None
    ) -> records.Findings:
        """Check a reply against what was done, by default the session's tool calls on the shelf, and learn from it."""
        self._current()
        return self._loop.audit(reply, session, scope, evidence)

    def conclude(self, session: str) -> records.SessionOutcome:
        """Judge how a session ended, and reinforce, nominate or quarantine accordingly. It acts once."""
        self._current()
        return self._loop.conclude(session)

    def live_session(self) -> str | None:
        """The session that is going on in this scope, if there is just one."""
        return self._loop.sessions.live(self.scope)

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

    def research(
        self,
        question: str,
        limit: int = 10,
        *,
        mode: Literal["research", "deep", "max"] = "research",
        scope: str | None = None,
        session: str | None = None,
        use_model: bool = True,
        on: Callable[[records.Piece], object] | None = None,
    ) -> reports.Researched:
        """Gather the evidence on a question in rounds of searching. `on` is told of each step.

        The chat model plans and criticises, if there is one and `use_model` allows it.
        """
        from cingulum.research.harness import Harness, Task
        from cingulum.research.library import Library

        desk, task = self._current(), Task.checked(question, limit, mode, session, on)
        library = Library(desk, self._sight(scope, "all", None, None, None), self._search, self._recaller.reranker)
        if task.session and not desk.only_reads:
            self._loop.note_search(task.session)
        chain = self.models.chat if use_model else None
        done = Harness(task, desk.settings.research, library, chain, self._keeper.entailer).run()
        verdict: records.Verdict = "seek" if done.missing else "answer"
        self._searches.note(question, done.evidence, verdict, done.degraded, self._reader(scope).scope, task.session)
        return done

    def calibrate(self, found: records.Found, answered: bool) -> None:
        """Say whether a recall turned out to hold the answer, so that later confidences come closer to the truth."""
        if found.confidence is not None:
            self._desk.faculties.learn(found.confidence, bool(answered), self._desk.clock())

    def feedback(
        self,
        helped: Sequence[str] = (),
        ignored: Sequence[str] = (),
        worked: Sequence[str] = (),
        failed: Sequence[str] = (),
    ) -> list[str]:
        """Say which hits helped and which went unused, and which were acted on and worked or failed."""
        return feedback.give(
            self._current(), {"helped": helped, "ignored": ignored, "worked": worked, "failed": failed}
        )

    def sleep(self, now: datetime | None = None, *, dry_run: bool = False, force: bool = False) -> reports.Slept:
        """Replay, merge, expire, prune and rotate, as one operation. `force` goes on even if it shrinks the brain."""
        from cingulum.sleep.night import Night

        desk = self._current()
        return Night(self._attention, gate.moment(desk.clock() if now is None else now, "now"), dry_run).run(force)

    def beat(self) -> list[str]:
        """Do the timed work that is due, such as routines. With the actor "person", gives what to tell them."""
        from cingulum.sources.pulling import Pulling

        erasing.finish(self._current(), self.working, self._purge_files)
        return [*self._attention.beat(), *self._attention.reach.part(Pulling).beat()]

    def changes(self, since: str = "", *, scope: str | None = None, limit: int = 200) -> reports.Changed:
        """A page of the memories that changed after `since`, for another brain to pull. None is in quarantine."""
        from cingulum.sources import sharing

        self._current()
        return sharing.changes(self._reader(scope), since, limit)

    def tone(self, text: str) -> reports.Tone:
        """The emotion that a message shows, and how strongly."""
        embedder = self._desk.embedder
        tones = embedder and self._desk.faculties.feel(embedder.embed([gate.text(text, "the text")]), embedder.name)
        if not tones:
            raise ModelUnavailable("reading tone needs the `affect` faculty and the default embedder")
        return tones[0]

    @or_in_organisations
    def profile(self, id: str) -> reports.Profile:
        """A memory's confidence, strength and links."""
        desk = self._current()
        return profile.of(desk.store, desk.memory(id), desk.clock())

    def scope_of(self, folder: Location) -> str:
        """The scope of the project that a folder is in. Outside a repository, the folder becomes a project."""
        project = projects.identify(str(gate.path(folder, "the project")))
        return projects.scope_of(self._desk.store, project, self._desk.clock()) if project else scopes.GLOBAL

    @or_in_organisations
    def get(self, id: str) -> Memory | StoredTurn:
        """A memory or a turn, in whatever state it is."""
        what, row = self._current().named(id, "memory", "turn")
        if what == "memory" and self.files._took_edits([row.id]):
            row = self._desk.memory(row.id)
        if not self._desk.only_reads:
            self._desk.churn.count_opened(row.ordinal)
        return to_memory(row) if what == "memory" else to_turn(row)

    def gone(self, ids: Sequence[str]) -> list[str]:
        """Which of these memories and turns, by their whole ids, have been forgotten or erased."""
        asked = [gate.name(each, "an id") for each in ids]
        there = lookup.unforgotten(self._current().store, asked)
        missing, circle = [each for each in asked if each not in there], self._desk.circle
        return circle.gone(missing) if circle else missing

    @or_in_organisations
    def history(self, id: str) -> list[records.Version]:
        """Every version of a memory, oldest first."""
        return memories.history(self._desk.store, self._current().memory(id).id)

    @or_in_organisations
    def read(self, id: str, *, start: int | None = None, limit: int | None = None) -> records.Transcript:
        """A session's turns in order. Given a turn's id, it opens just before that turn."""
        what, row = self._desk.named(id, "session", "turn")
        session = shelf.session(self._desk.store, row.session if what == "turn" else row.id)
        limit = None if limit is None else gate.count(limit, "the limit")
        if start is None:
            lead_in = LEAD_IN_TURNS if limit is None else min(LEAD_IN_TURNS, limit - 1)
            start = max(0, row.position - lead_in) if what == "turn" else 0
        turns = shelf.read(self._desk.store, session.id, gate.count(start, "the start", least=0))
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
        self._current()
        return memories.newest(self._reader(scope), state, kind, about, gate.count(limit, "the limit"))

    def sessions(
        self, *, scope: str | None = None, source: str | None = None, limit: int = 100
    ) -> list[records.Session]:
        """The latest sessions that a scope sees."""
        return shelf.newest(
            self._reader(scope),
            gate.count(limit, "the limit"),
            source=None if source is None else gate.text(source, "the source"),
        )

    def forget(self, id: str) -> str | None:
        """Stop recalling a memory, a turn or a session. Gives the operation to undo, or None if nothing changed."""
        desk = self._current()
        named = desk.named(id, "memory", "turn", "session")
        with desk.writing(desk.operation("forget")) as write:
            undo.forget(write, named)
        return write.operation_id

    def undo(self, operation: str | None = None) -> reports.Undone:
        """Take back an operation; by default this actor's last deliberate one."""
        desk, operation = self._current(), None if operation is None else gate.text(operation, "the operation")
        undone = undo.undo(desk.store, operation, desk.actor, desk.clock(), partial(desk.follow, bulk=True))
        desk.index.follow_up()
        desk.tell_followers()
        return undone

    def erase(self, *ids: str) -> reports.Erased:
        """Remove memories, turns, sessions, goals and the like from every file of the brain. This cannot be undone."""
        self._loop.sessions.erase_texts()
        self._searches.clear()
        erased = erasing.erase(self._current(), ids, self.working, self._purge_files)
        self._erased_elsewhere.erased_here()
        return erased

    def import_from(
        self,
        path: Location,
        *,
        scope: str | None = None,
        dates: DateOrder | None = None,
        trust: bool = False,
        extract: bool = False,
        progress: Progress | None = None,
    ) -> reports.Imported:
        """Read a file, folder or zip of conversations or notes. Running it again adds only what is new.

        `scope` overrides each conversation's project. `trust` takes an export whole, with its verified marks.
        `extract` then has a language model draw memories from its conversations, as far as the daily cap allows.
        """
        from cingulum.mind import transfers

        if extract:
            self.extraction.require_model()
        place, order = gate.path(path, "the import"), None if dates is None else gate.choice(dates, DateOrder, "dates")
        return transfers.take_in(
            self._reach(), place, scope, order, trust, self.extraction if extract else None, progress
        )

    def export(self, folder: Location) -> reports.Exported:
        """Write every memory as Markdown and the shelf as JSON Lines, into a new folder that an import takes back."""
        from cingulum.mind import transfers

        return transfers.give_out(self._reach(), gate.path(folder, "the export"), self.core)

    def backup(self, path: Location | None = None) -> reports.BackedUp:
        """Copy the brain into one file for `cingulum.restore`, by default in its backups folder. Others may write."""
        from cingulum.backups.taking import back_up
        from cingulum.mind.skills.catalogue import Catalogue

        place = None if path is None else gate.path(path, "the backup")
        if self.settings.files.enabled:
            self.files.sync()
        self._reach().part(Catalogue).keeping.refresh()
        return back_up(self.path, self._desk.store, place)

    def reindex(self, *, missing_only: bool = False, progress: Progress | None = None) -> list[str]:
        """Build the index again from the record, or only finish it. Gives what could not be done."""
        if not missing_only:
            with self._desk.writing(self._desk.operation("reindex", deliberate=False)) as write:
                feed.begin_epoch(write)
        with self._desk.index.claiming_backlog():
            return health.catch_up(self._desk, progress)

    def status(self) -> reports.Status:
        """What the brain holds, and whether it takes a write. It loads no model."""
        return health.status(self._current(), [*self.files.problems(), *self.extraction.problems()], self.parts())

    def parts(self) -> list[reports.Part]:
        """Each faculty, step and signal, with its state, its cost and its counts."""
        return self._roster.parts(self._desk.churn)

    def close(self) -> None:
        self._searches.close()
        self._loop.close()
        self.files._close()
        self.working._close()
        self._desk.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _acting(self, actor: str, scope: str, circle: Circle | None = None) -> AbstractContextManager[None]:
        """For a server, whose callers share one brain: this thread's calls are then that actor's, in that scope."""
        return self._desk.acting(actor, remember.scope_to_write(scope), circle)

    def _note_found(self, session: str, hits: Sequence[records.Hit]) -> None:
        """For a chat, which puts more into a prompt than was perceived."""
        self._loop.note_found(session, hits)

    def _current(self) -> Desk:
        """The desk, once edits to the files have been taken in."""
        self.files._refresh()
        self._erased_elsewhere.look()
        return self._desk

    def _reach(self) -> Reach:
        self._current()
        return self._attention.reach

    def _forget_texts(self) -> list[str]:
        self._loop.sessions.erase_texts()
        self._searches.clear()
        self.working._erase_all()
        return self._purge_files(self.files._erased())

    def _purge_files(self, ids: Sequence[str]) -> list[str]:
        left = self.files._purge(ids)
        self._attention.erased(ids, self._roster.attending(off_too=True), left)
        return left

    def _search(self, query: str, sight: Sight, limit: int, effort: Effort, widely: bool = False) -> records.Found:
        request = Request(query, sight, self._desk.clock(), limit, effort, shows=False)
        return self._recall_widely(request) if widely else self._recall(request)

    def _recall_widely(self, request: Request) -> records.Found:
        found, circle = self._recall(request), self._desk.circle
        return circle.widen(request, found) if circle else found

    def _recall(self, request: Request) -> records.Found:
        latest = (
            request.now
            if request.sight.latest is None
            else min(request.now, _UNIX + timedelta(seconds=request.sight.latest))
        )
        if lapsed := lapsed_before(latest, self._desk.settings.lifecycle.status_days):
            request = replace(request, sight=replace(request.sight, lapsed_before=int(lapsed.timestamp())))
        found = self._recaller.recall(request)
        return (
            self._recaller.recall(request)
            if self.files._took_edits([hit.id for hit in found.hits if hit.kind])
            else found
        )

    def _reader(self, scope: str | None) -> Store:
        return self._desk.store if scope is None else self._desk.store.seen_from(scopes.checked(scope, reading=True))

    def _sight(self, scope: str | None, within: Within, *bounds: object) -> Sight:
        since, until, as_of = gate.bounds(*bounds)
        return Sight(self._reader(scope).scope, gate.choice(within, Within, "within"), since, until, as_of)
