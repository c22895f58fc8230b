"""When sources are pulled, by whom, and how it went."""

import logging
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta

from cingulum.attention.reach import Reach
from cingulum.cognition import schedules, scopes
from cingulum.errors import Busy, Error, InvalidInput
from cingulum.sources.entries import ACTIVE, Attempt, Connection
from cingulum.sources.reports import Pulled
from cingulum.store.jobs import Claim, claim
from cingulum.store.store import LOCAL_OWNER

log = logging.getLogger("cingulum")

BEAT_SECONDS = 20.0
GAP_SECONDS = 5.0
# A gap does not pull what was tried this recently.
FRESH = timedelta(hours=1)
# A scheduled pull that failed is tried again by then at the latest.
RETRY = timedelta(hours=1)
# How long a pull that was killed keeps others out.
LEASE_SECONDS = 30.0


class Pulling:
    def __init__(self, reach: Reach) -> None:
        self._reach, self._desk = reach, reach.desk
        self._connections, self._attempts = reach.ledger(Connection), reach.ledger(Attempt)

    @property
    def is_hosted(self) -> bool:
        """A source would give a server's customer its files, its network and its environment."""
        return self._desk.served and self._desk.store.owner != LOCAL_OWNER

    def refuse_if_hosted(self) -> None:
        if self.is_hosted:
            raise InvalidInput("an owner on a server cannot have sources")

    def is_approved(self, source: Connection) -> bool:
        return self._desk.store.has_operation(source.approval)

    def is_live(self, source: Connection) -> bool:
        return source.state == ACTIVE and self.is_approved(source)

    def attempt(self, source: Connection) -> Attempt:
        return next((each for each in self._attempts.open(scopes.EVERY) if each.key == source.id), Attempt())

    def by_hand(self, source: Connection, seconds: float) -> Pulled:
        self.refuse_if_hosted()
        with claim(self._desk.store, f"pull {source.id}", seconds=LEASE_SECONDS) as mine:
            if not mine:
                raise Busy(
                    f"{source.location} is being pulled, or was in the last {LEASE_SECONDS:g} seconds; try again"
                )
            return self._pull(source, mine, seconds, deliberate=True)

    def beat(self) -> list[str]:
        """Pull what is due. Gives the failures that are news."""
        now = self._desk.clock()
        failures = self._unasked(
            scopes.EVERY, lambda source, last: bool(source.schedule) and (last.due or now) <= now, BEAT_SECONDS
        )
        return [line for line in failures if line and self._desk.actor == "person"]

    def freshen(self, scope: str) -> bool:
        """For a gap. True if any source was tried."""
        now = self._desk.clock()
        return bool(self._unasked(scope, lambda _, last: not last.tried_at or now - last.tried_at > FRESH, GAP_SECONDS))

    def _unasked(self, scope: str, is_due: Callable[[Connection, Attempt], bool], seconds: float) -> list[str]:
        """A line for each source that was tried, empty unless it has newly failed. The longest untried goes first."""
        live = [] if self.is_hosted else [each for each in self._connections.open(scope) if self.is_live(each)]
        end, lines = time.monotonic() + seconds, []
        for source in sorted(live, key=lambda each: self.attempt(each).at):
            if time.monotonic() > end or not is_due(source, self.attempt(source)):
                continue
            with claim(self._desk.store, f"pull {source.id}", seconds=LEASE_SECONDS) as mine:
                # Another process may have finished it in the meantime.
                if not (mine and is_due(source, last := self.attempt(source))):
                    continue
                try:
                    self._pull(source, mine, end - time.monotonic(), deliberate=False)
                    lines.append("")
                except Exception as error:  # noqa: BLE001 (one source must not stop the others, or the heartbeat)
                    log.warning("The source %s failed: %s", source.id, type(error).__name__)
                    lines.append("" if last.failure else f"A source could not be pulled: {_cause(error)}.")
        return lines

    def _pull(self, source: Connection, mine: Claim, seconds: float, *, deliberate: bool) -> Pulled:
        from cingulum.sources.pull import Pull

        try:
            operation = self._desk.operation("pull", deliberate=deliberate)
            pulled = Pull(self._reach, source, operation, mine, seconds).run()
        except Exception as error:
            self._note(source, RETRY, failure=_cause(error))
            raise
        unread = [f"{each.file} {each.message}" for each in pulled.problems[:1]]
        self._note(source, timedelta() if pulled.more else None, failure="".join(unread), is_pulled=True)
        return pulled

    def _note(self, source: Connection, within: timedelta | None, failure: str, is_pulled: bool = False) -> None:
        """The next run is counted from now, so however many were missed, one makes them up."""
        now = self._desk.clock()
        due = next_run(source, now)
        due = min(due, now + within) if due and within is not None else due
        with self._attempts.writing() as page:
            last = next(iter(page.find(key=source.id)), Attempt(key=source.id, sources=(source.id,)))
            pulled_at = now if is_pulled else last.pulled_at
            page.put(replace(last, due=due, tried_at=now, pulled_at=pulled_at, failure=failure))


def next_run(source: Connection, now: datetime) -> datetime | None:
    return next(schedules.read(source.schedule).runs(source.approved_at or now, now)) if source.schedule else None


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, Error) else type(error).__name__
