"""The mood, what moves it, and the latest tones."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from cingulum.attention.reach import Reach
from cingulum.cognition.mood import FELT, HALF_LIFE_SECONDS, MARKED
from cingulum.models.tone import EMOTIONS
from cingulum.recall.mood import FACULTY, stir_of
from cingulum.reports import Tone

Word = Literal["discouraged", "uneasy", "neutral", "content", "buoyant"]

# The share of the way to the extreme that each moves the mood. A session's outcome goes by its own name.
PUSHES = {
    "goal done": 0.35,
    "step done": 0.1,
    "need met": 0.15,
    "goal abandoned": -0.2,
    "goal overdue": -0.3,
    "success": 0.12,
    "workaround": 0.06,
    "partial": 0.0,
    "abandoned": -0.05,
    "failure": -0.22,
}
# The most charged message moves it this much.
CONTAGION = 0.06


@dataclass(frozen=True, kw_only=True)
class Mood:
    """`valence` runs from -1 to 1. `message` and `reply` are the tones of the latest, if those are recent."""

    word: Word
    valence: float
    message: Tone | None = None
    reply: Tone | None = None


def word_for(valence: float) -> Word:
    if abs(valence) < FELT:
        return "neutral"
    if abs(valence) < MARKED:
        return "content" if valence > 0 else "uneasy"
    return "buoyant" if valence > 0 else "discouraged"


class Feelings:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._temper = reach.desk.faculties.temper
        # The tones of a private session go no further than this process.
        self._unkept: dict[str, float] = {}

    def mood(self) -> Mood:
        self._reach.require(FACULTY)
        state, now = self._temper.read(), self._reach.desk.clock().timestamp()
        valence = stir_of(state).left(now)
        latest = max(state, self._unkept, key=lambda figures: figures.get("heard", 0.0))
        tones = latest if now - latest.get("heard", 0.0) < HALF_LIFE_SECONDS else {}
        return Mood(
            word=word_for(valence),
            valence=round(valence, 3),
            message=_tone(tones, "message"),
            reply=_tone(tones, "reply"),
        )

    def stir(self, event: str) -> None:
        if self._reach.is_on(FACULTY) and PUSHES[event]:
            self._temper.push(PUSHES[event], self._reach.desk.clock(), {})

    def hear(self, message: Tone | None, reply: Tone | None, now: datetime, *, may_keep: bool, is_new: bool) -> None:
        """The reply's tone is the assistant's face. Only the user's moves the mood, so that it cannot feed itself."""
        figures = {"heard": now.timestamp(), **_figures(message, "message"), **_figures(reply, "reply")}
        self._unkept = {} if may_keep else figures
        if may_keep:
            self._temper.push(
                CONTAGION * message.valence * message.intensity if message and is_new else 0.0, now, figures
            )


def _figures(tone: Tone | None, whose: str) -> dict[str, float]:
    if tone is None:
        return {whose: -1}
    return {whose: EMOTIONS.index(tone.emotion), f"{whose} valence": tone.valence, f"{whose} intensity": tone.intensity}


def _tone(figures: Mapping[str, float], whose: str) -> Tone | None:
    if (emotion := int(figures.get(whose, -1))) < 0:
        return None
    return Tone(EMOTIONS[emotion], figures[f"{whose} valence"], figures[f"{whose} intensity"])
