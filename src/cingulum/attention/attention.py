"""Call the attending faculties that are on, count what they do, and keep one's failure from the others."""

import logging
import time
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from cingulum.attention.protocol import Attending, Moment, Sleep, Step
from cingulum.attention.reach import Reach
from cingulum.cognition.faculty import Bid
from cingulum.errors import Error
from cingulum.intake.screening import screen
from cingulum.records import SessionOutcome
from cingulum.store.write import Operation

log = logging.getLogger("cingulum")

T = TypeVar("T")


class Attention:
    """`load` imports the faculties, which most commands never need. Each step adds its failures to `failed`."""

    def __init__(self, reach: Reach, load: Callable[[], Sequence[Callable[[Reach], Attending]]]) -> None:
        self.reach = reach
        self._load = load

    @cached_property
    def _faculties(self) -> list[Attending]:
        return [self.reach.part(each) for each in self._load()]

    def offer(self, moment: Moment, failed: list[str]) -> list[Bid]:
        return self._bids("offer", lambda each: each.offer(moment), moment, failed)

    def caution(self, action: str, moment: Moment, failed: list[str]) -> list[Bid]:
        return self._bids("caution", lambda each: each.caution(action, moment), moment, failed)

    def raised(self, chosen: Sequence[Bid], moment: Moment) -> None:
        for faculty in self._faculties:
            if own := [bid for bid in chosen if bid.by == faculty.name]:
                self.reach.desk.churn.count_mattered(faculty.name)
                self._call(faculty, lambda each: each.raised(own, moment), [])

    def reflect(self, reply: str, steps: Sequence[Step], moment: Moment) -> None:
        with self.reach.steady():
            for faculty in self._in("reflect"):
                self._call(faculty, lambda each: each.reflect(reply, steps, moment), [])

    def conclude(self, outcome: SessionOutcome, moment: Moment) -> None:
        for faculty in self._in("conclude"):
            self._call(faculty, lambda each: each.conclude(outcome, moment), [])

    def sleep(
        self, operation: Operation, now: datetime, dry_run: bool, seconds: float, failed: list[str]
    ) -> dict[str, list[str]]:
        """Each has an even share of the time that those before it left."""
        sleepers, end, done = self._in("sleep"), time.monotonic() + seconds, {}
        for number, faculty in enumerate(sleepers):
            until = time.monotonic() + (end - time.monotonic()) / (len(sleepers) - number)
            night = Sleep(operation, now, dry_run, lambda: until - time.monotonic())  # noqa: B023
            done[faculty.name] = self._call(faculty, lambda each: each.sleep(night), failed)  # noqa: B023
            if not dry_run:
                self.reach.desk.churn.ran((faculty.name, bool(done[faculty.name]), bool(done[faculty.name])))
        return {name: lines for name, lines in done.items() if lines}

    def beat(self) -> list[str]:
        now, told = self.reach.desk.clock(), list[str]()
        for faculty in self._in("beat"):
            told += self._call(faculty, lambda each: each.beat(now), told)
        return told

    def erased(self, ids: Sequence[str], every: Sequence[Callable[[Reach], Attending]], failed: list[str]) -> None:
        """A faculty that is off now may have kept something before."""
        self.reach.forget_texts()
        for faculty in map(self.reach.part, every):
            self._call(faculty, lambda each: each.erased(ids), failed)

    def _in(self, step: str) -> list[Attending]:
        return [each for each in self._faculties if getattr(type(each), step) is not getattr(Attending, step)]

    def _bids(
        self, step: str, ask: Callable[[Attending], Iterable[Bid]], moment: Moment, failed: list[str]
    ) -> list[Bid]:
        bids = []
        with self.reach.steady():
            for faculty in self._in(step):
                fresh = [bid for bid in self._call(faculty, ask, failed) if bid.key not in moment.said]
                # What a faculty quotes may have come from a tool's output or an import.
                own = [bid._replace(by=faculty.name) for bid in fresh if bid.hit or not screen(bid.fuller or bid.text)]
                self.reach.desk.churn.ran((faculty.name, bool(own), False))
                bids += own
        return bids

    def _call(self, faculty: Attending, step: Callable[[Attending], Iterable[T] | None], failed: list[str]) -> list[T]:
        started = time.perf_counter()
        try:
            return list(step(faculty) or ())
        except Exception as error:
            if self.reach.desk.open_store is None:
                raise
            cause = str(error) if isinstance(error, Error) else type(error).__name__
            log.warning("The %s faculty failed: %s", faculty.name, cause, exc_info=not isinstance(error, Error))
            failed.append(f"The {faculty.name} faculty failed: {cause}.")
            return []
        finally:
            self.reach.desk.churn.spent({faculty.name: time.perf_counter() - started})
