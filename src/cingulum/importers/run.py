"""Take what the readers yield through the write gate, in short transactions that can be repeated safely."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from cingulum.cognition import scopes
from cingulum.errors import InvalidInput
from cingulum.files.arrivals import cleaned
from cingulum.files.export import RECORD
from cingulum.importers import exports
from cingulum.importers.carrying import Carrying, Step
from cingulum.importers.items import Alias, Conversation, Document, Item, Kept, Links, Note, Place, Remainder, Said
from cingulum.importers.sources import Source, guesses
from cingulum.intake import gate, ledger, linking, projects, remember, stale
from cingulum.intake.desk import Desk
from cingulum.intake.keeper import Keeper
from cingulum.intake.ledger import APPROVED
from cingulum.records import MAX_TITLE_CHARACTERS, Link, Memory, Problem, Progress
from cingulum.reports import Imported
from cingulum.store import carried, catalogue, due, entries, memories, shelf
from cingulum.store.carried import Carried, SkillVersion
from cingulum.store.rows import batches, digest
from cingulum.store.write import Operation, Write

# Whichever comes first ends a transaction, which bounds both memory and the wait of other writers.
BATCH_ITEMS = 500
BATCH_CHARACTERS = 4_000_000
MAX_LISTED_PROBLEMS = 1000
# Enough for some thousands of memories. Sleep does the rest.
COMPARE_SECONDS = 10.0


class Importer:
    """`scope` overrides every project. `trust` takes an export for the person's own, with all that they approved."""

    def __init__(
        self,
        desk: Desk,
        keeper: Keeper,
        scope: str | None,
        trust: bool,
        kinds: Callable[[], Mapping[str, type[ledger.Entry]]],
        keep_skill: Callable[[SkillVersion], None],
    ) -> None:
        self._keep_skill = keep_skill
        self._kinds = kinds
        self._desk = desk
        self._keeper = keeper
        self._store = desk.store
        self._operation = desk.operation("import")
        self._clock = desk.clock
        self._scope = None if scope is None else remember.scope_to_write(scope)
        self._trust = trust
        self._report = Imported()
        self._scopes: dict[Place, str] = {}
        self._excluded = catalogue.excluded(desk.store)
        self._private: set[str] = set()
        self._sessions: set[str] = set()
        self._titles: dict[str, str] = {}
        self._turns: list[tuple[Conversation, shelf.Arriving, int]] = []
        self._memories: list[tuple[Memory, str | None, int]] = []
        self._links: dict[str, Sequence[Link]] = {}
        self._added: set[str] = set()
        self._finished: list[str] = []
        self._characters = 0
        is_first = not carried.is_any_compared(desk.store)
        self._carrying = Carrying(keeper, self._scope, self._added, trust=trust, first=is_first)
        self._steps: list[Step] = []
        self._withheld = False

    @property
    def operation(self) -> Operation:
        return self._operation

    def run(self, sources: Sequence[Source], progress: Progress) -> Imported:
        total, done = sum(source.size for source in sources), 0
        for source in sources:
            mark = digest(source.name, source.stamp, repr(self._scope))
            if is_record := source.name.endswith(RECORD):  # It comes last, and speaks of what came before.
                self._flush()
                self._restore_links()
            if catalogue.was_imported(self._store, mark) and not (is_record and self._added):
                self._report.unchanged_files += 1
            else:
                problems = self._report.problem_count
                for item in source.read():
                    self._take(item, source)
                    waiting = len(self._turns) + len(self._memories) + len(self._steps)
                    if waiting >= BATCH_ITEMS or self._characters >= BATCH_CHARACTERS:
                        self._flush()
                        progress("Reading", done + source.bytes_read, total)
                self._report.files += 1
                # A file with a problem is read again next time, and the problem reported again.
                if self._report.problem_count == problems and not (self._private or self._withheld):
                    self._finished.append(mark)
            done += source.size
            progress("Reading", done, total)
        self._flush()
        self._restore_links()
        self._report.sessions = len(self._sessions)
        self._report.hints += guesses(sources)
        if self._private:
            self._report.hints.append(
                f"Sessions left out as private: {len(self._private)}. `cingulum capture` lists them."
            )
        if self._withheld:
            self._report.hints.append(
                "Left out, for want of `--trust`: the export's identity and core knowledge, and its record of what was "
                "erased, kept private, calibrated and extracted."
            )
        return self._report

    def finish(self) -> None:
        """Once the vectors are made, the new memories can be compared with the others."""
        if self._report.memories:
            self._keeper.compare(self._operation, COMPARE_SECONDS)
            if waiting := due.uncompared_count(self._store.seen_from(scopes.EVERY)):
                self._report.hints.append(f"`cingulum sleep` will look for changes of mind in {waiting:,} more.")
        self._desk.tell_followers()

    def _take(self, item: Item, source: Source) -> None:
        try:
            if isinstance(item, Problem):
                self._report_problem(item)
            elif isinstance(item, Alias):
                self._take_alias(item)
            elif isinstance(item, Conversation):
                self._take_title(item)
            elif isinstance(item, Said):
                self._take_turn(item)
            elif isinstance(item, Kept):
                self._take_entry(item)
            elif isinstance(item, Remainder):
                self._take_carried(item.carried)
            elif isinstance(item, Document):
                self._take_document(item)
            elif isinstance(item, Links):
                self._links[item.source] = item.links
            else:
                self._take_memory(item)
        except InvalidInput as error:
            self._report_problem(Problem(source.name, getattr(item, "line", None), str(error)))

    def _report_problem(self, problem: Problem) -> None:
        self._report.problem_count += 1
        if len(self._report.problems) < MAX_LISTED_PROBLEMS:
            self._report.problems.append(problem)

    def _take_alias(self, item: Alias) -> None:
        alias, scope = gate.name(item.alias, "an alias"), remember.scope_to_write(item.scope)
        with self._store.write(self._operation, self._clock()) as write:
            if self._scope is None and alias not in catalogue.known_aliases(write):
                catalogue.add_aliases(write, [alias], scope)

    def _take_entry(self, item: Kept) -> None:
        """What a person approved in another brain is not approved in this one, unless they trust the export."""
        if self._desk.served and not self._trust and "person" in item.data.values():
            raise InvalidInput(f"a person's {item.kind[:40]} comes onto a server only with trust")
        if (type := self._kinds().get(item.kind)) is None:
            raise InvalidInput(f"this version of Cingulum keeps no {item.kind[:40]!r}")
        data = {name: value for name, value in item.data.items() if self._trust or not name.startswith(APPROVED)}
        scope = self._scope_of(Place(scope=item.scope)) or scopes.GLOBAL
        values = ledger.row_values(item.key, scope, item.state, item.at, item.sources, data)
        ledger.check_imported(type, values)
        with self._desk.writing(self._operation, bulk=True) as write:
            added = entries.admit_imported(write, gate.name(item.kind, "a kind"), gate.name(item.id, "an id"), values)
        self._report.entries += added
        self._report.operation = self._report.operation or write.operation_id
        self._count(added, scope, 0)

    def _take_carried(self, given: Carried) -> None:
        if isinstance(given, SkillVersion):
            if self._trust:
                self._keep_skill(given)
        elif step := self._carrying.checked(given):
            self._steps.append(step)
            earlier = [each.memory for each in getattr(given, "versions", ()) if each.memory]
            self._characters += sum(len(each.body) for each in earlier)
        else:
            self._withheld = True

    def _take_document(self, document: Document) -> None:
        if not self._trust:
            self._withheld = True
        elif hint := exports.put_in_place(self._desk, document):
            self._report.hints.append(hint)

    def _take_title(self, conversation: Conversation) -> None:
        if conversation.title:
            self._titles[conversation.id] = conversation.title

    def _take_turn(self, said: Said) -> None:
        cleaner = gate.Gate()
        turn = cleaner.turn(said.turn)
        scope = self._scope_of(said.conversation.place) or scopes.GLOBAL
        if ("session", gate.name(said.conversation.id, "a session's id")) in self._excluded:
            self._private.add(said.conversation.id)
            return
        self._take_title(said.conversation)
        # A turn is outdated only for as long as a memory is, so that is worked out anew.
        arriving = shelf.Arriving(turn, scope, said.id, "current" if said.state == "outdated" else said.state)
        self._turns.append((said.conversation, arriving, len(cleaner.redacted)))
        self._characters += len(turn.text) + len(turn.thinking)
        self._characters += sum(len(call.input) for call in turn.tool_calls)
        self._characters += sum(len(result.output) for result in turn.tool_results)

    def _take_memory(self, item: Note | Memory) -> None:
        cleaner = gate.Gate()
        scope = self._scope_of(item.place if isinstance(item, Note) else Place(scope=item.scope))
        # What is about the user stays global even when it was kept in a project's folder.
        named = self._scope is not None or isinstance(item, Memory) or item.place.scope is not None
        memory = remember.draft(
            cleaner,
            item.title,
            item.body,
            kind=item.kind,
            about=item.about,
            origin="import",
            scope=scope if named else None,
            home_scope=scope or scopes.GLOBAL,
            at=item.at,
            now=self._clock(),
        )
        key = None
        if isinstance(item, Note):
            key = digest(item.key, memory.scope)
        else:
            standing = "unreviewed" if item.standing == "verified" and not self._trust else item.standing
            memory = replace(
                cleaned(item, cleaner),
                title=memory.title,
                body=memory.body,
                scope=memory.scope,
                standing=standing,
                origin="import" if self._desk.served and not self._trust and item.origin == "person" else item.origin,
                version=1,
                pinned=item.pinned and standing == "verified",
            )
        if memory.standing != "verified":
            memory = self._keeper.screened(memory)
        # A note was redacted before it was cut up, so its secrets are counted by their marks.
        secrets = (memory.body or memory.title).count("[redacted:") if key else 0
        self._memories.append((memory, key, max(secrets, len(cleaner.redacted))))
        self._characters += len(memory.body)

    def _scope_of(self, place: Place) -> str | None:
        if self._scope is not None:
            return self._scope
        if place not in self._scopes:
            if (named := place.home if place.scope is None else place.scope) is not None:
                self._scopes[place] = remember.scope_to_write(named)
            elif project := projects.identify(place.folder, place.remote, is_here=not self._desk.served):
                self._scopes[place] = projects.scope_of(self._store, project, self._clock())
        return self._scopes.get(place)

    def _flush(self) -> None:
        with self._desk.writing(self._operation, bulk=True) as write:
            for memory, key, redacted in self._memories:
                added = remember.admit_imported(write, memory, key)
                self._report.memories += added
                if added and key is None:
                    self._added.add(memory.id)
                self._report.quarantined += added and memory.standing == "quarantined"
                self._count(added, memory.scope, redacted)
            self._write_turns(write)
            for session, title in self._titles.items():
                title = gate.Gate().clean(title, "a title")[:MAX_TITLE_CHARACTERS]
                shelf.set_title(write, gate.name(session, "a session's id"), title)
            for step in self._steps:
                step(write)
            # A file whose links are yet to be written must be read again, should this be cut short.
            for mark in () if self._links else self._finished:
                catalogue.mark_imported(write, mark)
        self._report.operation = self._report.operation or write.operation_id
        self._turns, self._memories, self._titles, self._characters = [], [], {}, 0
        self._finished = self._finished if self._links else []
        self._steps = []

    def _restore_links(self) -> None:
        """Last, when their targets have arrived. A memory that the brain had already keeps the links that it has."""
        # An import that was cut short may have brought a memory, and not its links.
        resumed = catalogue.awaiting_links(self._store) if self._links.keys() - self._added else ()
        for some in batches([id for id in self._links if id in self._added or id in resumed], BATCH_ITEMS):
            with self._desk.writing(self._operation, bulk=True) as write:
                for id in some:
                    if source := memories.with_id(write, id):
                        linking.restore(write, source, self._links[id])
        self._links = {}
        if self._finished:
            self._flush()

    def _write_turns(self, write: Write) -> None:
        before = len(write.changed)
        for (session, source), group in groupby(self._turns, lambda each: (each[0].id, each[0].source)):
            waiting = list(group)
            placed = shelf.append(write, gate.name(session, "a session's id"), [each[1] for each in waiting], source)
            for (_, arriving, redacted), (_, added) in zip(waiting, placed, strict=True):
                self._report.turns += added
                self._count(added, arriving.scope, redacted)
                if added:
                    self._sessions.add(session)
        earliest = min((each.turn.at or write.now for _, each, _ in self._turns), default=write.now)
        stale.mark_new_turns(write, write.changed[before:], earliest)

    def _count(self, added: bool, scope: str, redacted: int) -> None:
        if not added:
            self._report.known += 1
            return
        self._report.redacted += redacted
        if scope not in self._report.scopes:
            self._report.scopes.append(scope)
