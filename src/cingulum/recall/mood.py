"""Keep the mood where recall can see it for nothing, and let it lift what is in tune with it."""

import time
from collections.abc import Mapping
from datetime import datetime

import numpy as np

from cingulum.cognition.mood import Stir
from cingulum.models import tone
from cingulum.recall.pool import Pool
from cingulum.recall.query import Scores
from cingulum.store import catalogue
from cingulum.store.store import Store
from cingulum.store.write import Operation

FACULTY = "affect"
# Another process's change of mood is seen within this time.
FRESH_SECONDS = 60.0
# In log-odds, where a perfect match is worth about 10: it decides only between near ties.
MOST_LIFT = 0.5
LIFTED = 30


class Temper:
    """The state is numbers only: the mood's `valence` and `at`, and the latest tones."""

    def __init__(self, store: Store, is_on: bool) -> None:
        self._store = store
        self._stir = Stir()
        self._stale_at = 0.0 if is_on else float("inf")

    def felt(self, now: datetime) -> float:
        if time.monotonic() >= self._stale_at:
            self.read()
        return self._stir.felt(now.timestamp())

    def read(self) -> Mapping[str, float]:
        state = catalogue.faculty_state(self._store, FACULTY)
        self._hold(stir_of(state))
        return state

    def push(self, push: float, now: datetime, figures: Mapping[str, float]) -> None:
        with self._store.write(Operation("feel", "brain", deliberate=False), now) as write:
            state = catalogue.faculty_state(write, FACULTY)
            stir = stir_of(state).pushed(push, now.timestamp())
            catalogue.keep_faculty_state(write, FACULTY, {**state, **figures, **stir._asdict()})
        self._hold(stir)

    def _hold(self, stir: Stir) -> None:
        self._stir, self._stale_at = stir, time.monotonic() + FRESH_SECONDS


def stir_of(state: Mapping[str, float]) -> Stir:
    return Stir(state.get("valence", 0.0), state.get("at", 0.0))


def lift(pool: Pool, scores: Scores, mood: float) -> Scores:
    """For the best candidates whose tone agrees with the mood, and the more for an intense one. None is lowered."""
    best = np.argsort(-scores)[:LIFTED]
    best = best[pool.near.piece[pool.own[best]] >= 0]
    lifts = np.zeros(len(pool), np.float32)
    lifts[best] = [MOST_LIFT * max(0.0, mood * each.valence) * each.intensity for each in tone.read(pool.units[best])]
    return lifts
