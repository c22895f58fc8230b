"""`brain.sources`."""

from dataclasses import replace
from os import PathLike

from cingulum.attention.reach import Reach
from cingulum.cognition import schedules, scopes
from cingulum.errors import InvalidInput
from cingulum.intake import gate, projects, remember
from cingulum.intake.ledger import Page
from cingulum.sources import locations
from cingulum.sources.entries import ACTIVE, PAUSED, REMOVED, Attempt, Connection, Holding, SourceType
from cingulum.sources.pulling import Pulling
from cingulum.sources.reports import Pulled, Source
from cingulum.store import memories, sharing
from cingulum.store.rows import batches, digest, new_id
from cingulum.store.write import Operation

PULL_SECONDS = 120.0


class Sources:
    """Whoever calls `add` or `resume` speaks for the person. Do not hand them to an agent."""

    def __init__(self, reach: Reach) -> None:
        self._reach, self._desk = reach, reach.desk
        self._ledger, self._pulling = reach.ledger(Connection), reach.part(Pulling)

    def add(
        self,
        location: str | PathLike[str],
        *,
        type: SourceType | None = None,
        schedule: str = "",
        scope: str | None = None,
        token_variable: str = "",
    ) -> Source:
        """Connect a folder, a git repository, a feed or page, or another brain. Adding it again changes its schedule.

        `token_variable` names the environment variable that holds the token for a peer's address.
        """
        self._pulling.refuse_if_hosted()
        variable, schedule = gate.text(token_variable, "the variable"), gate.text(schedule, "the schedule").strip()
        type, place = locations.checked(location, type, variable, self._desk.folder)
        schedule = schedule and str(schedules.read(schedule))
        scope = self._usual_scope(type, place) if scope is None else remember.scope_to_write(scope)
        wanted = Connection(key=digest(type, place), scope=scope, type=type, location=place, variable=variable)
        return self._connect(replace(wanted, schedule=schedule))

    def list(self) -> list[Source]:
        """In every scope."""
        return [self._shown(each) for each in self._ledger.open(scopes.EVERY)]

    def get(self, id: str) -> Source:
        return self._shown(self._ledger.get(id))

    def pull(self, id: str, *, seconds: float = PULL_SECONDS) -> Pulled:
        """Take in what has changed, as one operation. It raises if the source cannot be read."""
        if not self._pulling.is_live(source := self._connected(id)):
            raise InvalidInput(f"source {source.id} is {self._shown(source).state}; resume it first")
        if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not seconds >= 0:
            raise InvalidInput(f"seconds must be a number, 0 or more; not {seconds!r}")
        return self._pulling.by_hand(source, seconds)

    def pause(self, id: str) -> Source:
        paused = self._ledger.change(
            self._connected(id).id, lambda each: replace(each, state=PAUSED), self._desk.operation("pause")
        )
        return self._shown(paused)

    def resume(self, id: str) -> Source:
        """This also approves a source that came with an import."""
        self._pulling.refuse_if_hosted()
        if not self._pulling.is_approved(source := self._connected(id)):  # Nobody has checked it here.
            locations.checked(source.location, source.type, source.variable, self._desk.folder)
            return self._connect(replace(source, schedule=source.schedule and str(schedules.read(source.schedule))))
        resumed = self._ledger.change(
            source.id, lambda each: replace(each, state=ACTIVE), self._desk.operation("resume")
        )
        return self._shown(resumed)

    def remove(self, id: str, *, forget: bool = False) -> Source:
        """What it brought stays. `forget` forgets that too, but for what a person verified or another source has."""
        operation = self._desk.operation("disconnect")
        source = self._ledger.change(self._ledger.get(id).id, lambda each: replace(each, state=REMOVED), operation)
        if forget:
            self._forget(source, operation)
        return self._shown(source)

    def _connect(self, wanted: Connection) -> Source:
        wanted = replace(wanted, state=ACTIVE, approved_at=self._desk.clock(), approved_salt=new_id("a"))
        with self._ledger.writing(Operation("connect", self._desk.actor, id=wanted.approval)) as page:
            known = next(iter(page.find(key=wanted.key, scope=wanted.scope)), wanted)
            source = page.put(replace(wanted, id=wanted.id or known.id))
            attempts = Page(self._reach.ledger(Attempt), page.write, False)
            for attempt in attempts.find(key=source.id):
                attempts.put(replace(attempt, due=None))
        return self._shown(source)

    def _forget(self, source: Connection, operation: Operation) -> None:
        holdings = self._reach.ledger(Holding).find()
        others = {each.id for each in self._ledger.open(scopes.EVERY)}
        kept = {id for each in holdings if each.source in others for _, id in each.slots}
        brought = [id for each in holdings if each.source == source.id for id in each.brought if id not in kept]
        for some in batches(brought):
            with self._desk.writing(operation, bulk=True) as write:
                for row in sharing.memories_by(write, "id", some):
                    if row.standing != "verified" and row.origin in ("import", "peer"):
                        memories.change(write, row, state="forgotten")
        self._desk.index.follow_up()
        self._desk.tell_followers()

    def _usual_scope(self, type: SourceType, location: str) -> str:
        if type == "git" and (project := projects.identify(location)):
            return projects.scope_of(self._desk.store, project, self._desk.clock())
        return scopes.GLOBAL if type == "peer" else self._desk.store.scope

    def _connected(self, id: str) -> Connection:
        if (source := self._ledger.get(id)).state == REMOVED:
            raise InvalidInput(f"source {source.id} was removed; add it again")
        return source

    def _shown(self, source: Connection) -> Source:
        last = self._pulling.attempt(source)
        return Source(
            id=source.id,
            type=source.type,
            location=source.location,
            scope=source.scope,
            schedule=source.schedule,
            token_variable=source.variable,
            state=source.state if source.state == REMOVED or self._pulling.is_approved(source) else "unapproved",
            pulled_at=last.pulled_at,
            due=(last.due or self._desk.clock()) if source.schedule and self._pulling.is_live(source) else None,
            failure=last.failure,
        )
