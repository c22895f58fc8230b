"""One night: plan, check that the plan is sane, and carry it out in short transactions of one operation."""

import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from datetime import datetime, timedelta
from typing import Any, TypeVar

from sqlalchemy import Row

from cingulum.attention.attention import Attention
from cingulum.cognition import association, scopes
from cingulum.cognition.strength import lapsed_before
from cingulum.errors import InvalidInput, StorageError
from cingulum.index.arrays import Busy, locked
from cingulum.records import EXPIRED
from cingulum.reports import Slept
from cingulum.sleep import diary, logs, paraphrases, replay
from cingulum.sleep.doubts import Doubts
from cingulum.store import due, feed, jobs, links, memories
from cingulum.store.rows import batches
from cingulum.store.write import Write

T = TypeVar("T")

# Some tens of milliseconds of writing.
BATCH = 50
# SQLite keeps no queue of writers: one that waits polls, at most every 100 ms, and needs a gap to find.
PAUSE_SECONDS = 0.01
# The shares of the night's time by which comparing, and judging merges, must end.
COMPARING, JUDGING = 0.3, 0.65
# However long those took, the faculties get this share.
FACULTIES_SHARE = 0.2
# In a small brain, a few changes are a large share.
ALWAYS_ALLOWED = 10
SIGHTINGS_KEPT = timedelta(days=30)


class Night:
    def __init__(self, attention: Attention, now: datetime, dry_run: bool) -> None:
        self._attention = attention
        self._desk = desk = attention.reach.desk
        self._keeper = attention.reach.keeper
        self._store = desk.store.seen_from(scopes.EVERY)
        self._settings = desk.settings.sleep
        self._now = now
        self._operation = desk.operation("sleep")
        self._started = time.monotonic()
        self._report = Slept(at=now, dry_run=dry_run)
        self._claim: jobs.Claim | None = None

    def run(self, force: bool) -> Slept:
        try:
            with self._alone():
                erasures = feed.head(self._store).erasure
                self._run(force)
                if not self._report.dry_run:
                    diary.keep(self._desk, self._report, erasures)
        except Busy:
            raise InvalidInput("the brain is asleep already, in another process") from None
        except OSError as error:
            raise StorageError(f"sleep was cut short ({error}); running it again finishes it") from error
        finally:
            self._desk.tell_followers()
        return self._report

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """A file's lock is freed the moment that its holder dies, but does not reach another machine."""
        with ExitStack() as stack:
            stack.enter_context(locked(self._desk.folder / "index" / f"{self._store.owner}.sleep.lock", 0))
            if not self._store.database.is_sqlite:
                self._claim = stack.enter_context(jobs.claim(self._store, "asleep"))
                if self._claim is None:
                    raise Busy
            yield

    def _run(self, force: bool) -> None:
        report = self._report
        if not report.dry_run:
            self._desk.index.read(self._left(COMPARING) / 2, embed=False)
            report.compared = self._keeper.compare(self._operation, self._left(COMPARING), self._now)
        if waiting := due.uncompared_count(self._store):
            report.left.append(f"{waiting:,} of the memories are not yet compared with the others.")
        before = lapsed_before(self._now, self._desk.settings.lifecycle.status_days)
        lapsed = due.lapsed(self._store, before) if before else []
        plan = paraphrases.plan(
            self._store, self._keeper.entailer, self._left(JUDGING), {row.ordinal for row in lapsed}
        )
        report.left += plan.left
        shrink, size = len(lapsed) + len(plan.merges), due.current_count(self._store)
        allowed = max(ALWAYS_ALLOWED, self._settings.max_shrink * size)
        if not force and shrink > allowed:
            report.stopped = (
                f"it would expire {len(lapsed):,} and merge {len(plan.merges):,} of {size:,} memories, "
                f"which is more than sleep.max_shrink ({self._settings.max_shrink:.0%})"
            )
        if report.dry_run:
            self._foresee(lapsed, plan)
        elif not report.stopped:
            self._carry_out(lapsed, plan)
            if self._desk.models.background:
                doubts = Doubts(self._desk, self._keeper.entailer, self._operation, self._now)
                doubts.judge(report, self._left(1), max(0, int(allowed) - shrink))
        if not report.stopped:
            seconds = max(self._left(1), FACULTIES_SHARE * self._settings.seconds)
            report.faculties = self._attention.sleep(self._operation, self._now, report.dry_run, seconds, report.left)
        report.operation = self._operation.id if self._store.has_operation(self._operation.id) else None

    def _foresee(self, lapsed: Sequence[Row[Any]], plan: paraphrases.Plan) -> None:
        report = self._report
        report.expired = [row.id for row in lapsed]
        report.merged = {each.absorbed.id: each.survivor.id for each in plan.merges}
        chosen = self._due_for_replay()
        report.replayed = [row.id for row in chosen]
        report.links_strengthened = len(replay.pairs(self._store, chosen, self._now))
        report.links_pruned = len(self._faded_links())
        report.logs_archived, report.logs_deleted = logs.rotate(self._desk, self._now, dry_run=True)

    def _carry_out(self, lapsed: Sequence[Row[Any]], plan: paraphrases.Plan) -> None:
        report = self._report
        for merges in self._in_batches(plan.merges, "merges"):
            with self._writing() as write:
                report.merged |= paraphrases.carry_out(write, merges)
        for edges in self._in_batches(plan.kept_apart):
            with self._writing() as write:
                links.mark_checked(write, edges)
        for edges in self._in_batches(self._faded_links(), "links to prune"):
            with self._writing() as write:
                unused = set(links.touching(write, {edge.source for edge in edges}))
                report.links_pruned += sum(links.drop(write, edge) for edge in edges if edge in unused)
        for rows in self._in_batches(self._due_for_replay()):
            with self._writing() as write:
                report.replayed += replay.rehearse(write, rows)
                report.links_strengthened += replay.strengthen(write, rows)
        for rows in self._in_batches(lapsed, "statuses to expire"):
            with self._writing() as write:
                report.expired += self._expire(write, rows)
        self._desk.churn.drop_sightings(self._now - SIGHTINGS_KEPT)
        report.logs_archived, report.logs_deleted = logs.rotate(self._desk, self._now, dry_run=False)

    def _due_for_replay(self) -> list[Row[Any]]:
        is_on = self._attention.reach.is_on("replay")
        return replay.choose(self._store, self._settings.replays, self._now) if is_on else []

    def _expire(self, write: Write, seen: Sequence[Row[Any]]) -> list[str]:
        lasts = timedelta(days=self._desk.settings.lifecycle.status_days)
        fresh = memories.with_ordinals(write, [row.ordinal for row in seen]).values()
        rows = [
            row
            for row in fresh
            if (row.state, row.kind, row.pinned) == ("current", "status", False) and row.at + lasts < self._now
        ]
        for row in rows:
            memories.change(write, row, state="outdated", until=row.at + lasts, reason=EXPIRED)
        return [row.id for row in rows]

    def _faded_links(self) -> list[links.Edge]:
        """A link's weight decays by the calendar, so only those that are gone need writing."""
        return [
            edge
            for edge in links.learned(self._store)
            if association.decayed(edge.weight, edge.at, self._now) < association.PRUNED_UNDER
        ]

    def _in_batches(self, work: Sequence[T], what: str = "") -> Iterator[Sequence[T]]:
        """Work that has a name may be left for another night."""
        for number, some in enumerate(batches(work, BATCH)):
            if what and number and self._left(1) <= 0:
                self._report.left.append(f"{len(work) - number * BATCH:,} {what} are left.")
                return
            if self._claim:
                self._claim.check()
            yield some
            time.sleep(PAUSE_SECONDS)

    def _writing(self) -> AbstractContextManager[Write]:
        return self._desk.writing(self._operation, self._now, bulk=True)

    def _left(self, share: float) -> float:
        return self._started + share * self._settings.seconds - time.monotonic()
