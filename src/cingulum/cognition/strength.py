"""How each kind of memory ages. Strength runs from 0 to 1, and only ever changes rank."""

import math
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from cingulum.records import Kind

if TYPE_CHECKING:
    from fsrs import Scheduler

Grade = Literal["helped", "ignored", "worked", "failed", "replayed"]

FADING_KINDS: tuple[Kind, ...] = ("fact", "event")
DAY_SECONDS = 86_400
# FSRS calls a memory due when its strength has fallen to this, which takes `stability` days.
DUE_AT = 0.9
# A calm event starts at this share of a fact's stability, and the most intense at this many times that.
EVENT_SHARE, INTENSITY_GAIN = 0.4, 50.0
# Most of a list goes unused, so being ignored is this much of a lapse, and failing a whole one.
IGNORED_LAPSE = 0.3
# An untried procedure counts as having worked and failed this often.
PRESUMED_WORKED, PRESUMED_FAILED = 3, 1
# Being useful this often is half as good as can be.
HALFWAY_USES = 2
RECENT_DAYS = 30.0
# Below this, a memory's wording is too calm to be replayed for its feeling alone.
STIRRING = 0.4

_RATINGS = {"failed": 1, "ignored": 1, "replayed": 2, "helped": 3, "worked": 4}


class Trace(NamedTuple):
    """What use has left on a memory. For a procedure, `helped` and `ignored` count how often it worked and failed."""

    stability: float | None = None
    difficulty: float | None = None
    rehearsed_at: datetime | None = None
    intensity: float = 0.0
    helped: int = 0
    ignored: int = 0


class Aging(Protocol):
    @property
    def kind(self) -> Kind: ...
    @property
    def pinned(self) -> bool: ...
    @property
    def at(self) -> datetime: ...


class Curve(NamedTuple):
    """Strength is `peak` at `since`, and falls from there with a `stability` in days, which may be infinite."""

    peak: float
    stability: float
    since: datetime

    def at(self, now: datetime) -> float:
        return self.peak * float(retention(max(0.0, (now - self.since).total_seconds() / DAY_SECONDS), self.stability))


@cache
def _scheduler() -> "Scheduler":
    from fsrs import Scheduler

    return Scheduler(desired_retention=DUE_AT, learning_steps=(), relearning_steps=(), enable_fuzzing=False)


def retention(days: Any, stability: Any) -> Any:
    """FSRS's forgetting curve, for numbers or for arrays."""
    decay = -_scheduler().parameters[20]
    return (1 + (DUE_AT ** (1 / decay) - 1) * days / stability) ** decay


def curve(memory: Aging, trace: Trace) -> Curve:
    since = trace.rehearsed_at or memory.at
    if memory.kind == "procedure" and not memory.pinned:
        worked, failed = trace.helped + PRESUMED_WORKED, trace.ignored + PRESUMED_FAILED
        return Curve(worked / (worked + failed), math.inf, since)
    if memory.pinned or memory.kind not in FADING_KINDS:
        return Curve(1.0, math.inf, since)
    share = EVENT_SHARE * INTENSITY_GAIN**trace.intensity if memory.kind == "event" else 1.0
    return Curve(1.0, trace.stability or share * _scheduler().parameters[_RATINGS["helped"] - 1], since)


def record(memory: Aging, trace: Trace) -> float:
    """From -1 to 1: how it has served when shown. What does not fade is not marked down for going unused."""
    against = IGNORED_LAPSE * trace.ignored * (memory.kind in FADING_KINDS and not memory.pinned)
    return 0.0 if memory.kind == "procedure" else (trace.helped - against) / (trace.helped + against + HALFWAY_USES)


def graded(memory: Aging, trace: Trace, grade: Grade, now: datetime) -> Trace:
    """The trace after one outcome. Only a demonstration counts for a procedure."""
    if memory.kind == "procedure" and grade not in ("worked", "failed"):
        return trace
    lapse = grade in ("ignored", "failed")
    trace = trace._replace(helped=trace.helped + (grade in ("helped", "worked")), ignored=trace.ignored + lapse)
    _, stability, since = curve(memory, trace)
    if math.isinf(stability):
        return trace
    now = max(now, since)
    reviewed, difficulty = _reviewed(stability, trace.difficulty, since, _RATINGS[grade], now)
    if not lapse:
        return trace._replace(stability=max(reviewed, stability), difficulty=difficulty, rehearsed_at=now)
    # A learner who lapses sees the answer, so FSRS restarts the clock. Nobody relearns here, and it runs on.
    lapsed = stability * min(1.0, reviewed / stability) ** (IGNORED_LAPSE if grade == "ignored" else 1.0)
    return trace._replace(stability=lapsed, difficulty=difficulty if grade == "failed" else trace.difficulty)


def _reviewed(
    stability: float, difficulty: float | None, last: datetime, rating: int, now: datetime
) -> tuple[float, float]:
    from fsrs import Card, Rating

    last = last.astimezone(UTC)
    card, _ = _scheduler().review_card(Card(card_id=0, due=last), Rating.Good, last)
    card.stability, card.difficulty = stability, difficulty or card.difficulty
    card, _ = _scheduler().review_card(card, Rating(rating), now.astimezone(UTC))
    assert card.stability and card.difficulty
    return card.stability, card.difficulty


def replay_priority(memory: Aging, trace: Trace, verified: bool, now: datetime) -> float:
    """0 for a memory that is not due, or that nothing marks as mattering."""
    fading = curve(memory, trace)
    strength = fading.at(now)
    earned = max(0.0, trace.helped + verified - IGNORED_LAPSE * trace.ignored)
    use = earned / (earned + HALFWAY_USES)
    emotion = trace.intensity * (trace.intensity >= STIRRING) / (1 + IGNORED_LAPSE * trace.ignored)
    if strength > DUE_AT or use + emotion < STIRRING / 2:
        return 0.0
    recency = math.exp(-max(0, (now - memory.at).days) / RECENT_DAYS)
    instability = 1 / (1 + fading.stability / RECENT_DAYS)
    overdue = 1 - strength / DUE_AT
    return (0.3 * use + 0.3 * emotion + 0.2 * recency + 0.2 * instability) * (1 + overdue)


def lapsed_before(now: datetime, status_days: float) -> datetime | None:
    """A status dated before this has expired."""
    days = min(status_days, (now - datetime.min.replace(tzinfo=UTC)).days - 2)
    return now - timedelta(days=days) if status_days else None
