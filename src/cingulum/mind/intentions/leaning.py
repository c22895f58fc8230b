"""How welcome unasked remarks have been, from 0 to 1."""

from dataclasses import dataclass, replace
from datetime import datetime

from cingulum.attention.reach import Reach
from cingulum.cognition.scopes import GLOBAL
from cingulum.intake.ledger import Entry

NEUTRAL = 0.5
# Three plain refusals in a row take it from neutral to about 0.2.
RATE = 0.25
# What is never raised gets no answer, so without fading, a bad week would silence it for ever.
HALF_LIFE_DAYS = 90


@dataclass(frozen=True, kw_only=True)
class Welcome(Entry):
    KIND = "welcome"

    level: float = NEUTRAL

    def faded(self, now: datetime) -> float:
        return float(NEUTRAL + (self.level - NEUTRAL) * 0.5 ** (max(0, (now - self.at).days) / HALF_LIFE_DAYS))


class Leaning:
    def __init__(self, reach: Reach, subject: str) -> None:
        self._desk, self._ledger, self._subject = reach.desk, reach.ledger(Welcome), subject

    def level(self) -> float:
        kept = [each for each in self._ledger.open(GLOBAL) if each.key == self._subject]
        return kept[0].faded(self._desk.clock()) if kept else NEUTRAL

    def learn(self, *, welcome: bool, weight: float = 1.0) -> None:
        with self._ledger.writing() as page:
            kept = next(iter(page.find(key=self._subject)), Welcome(key=self._subject))
            level = kept.faded(page.write.now)
            page.put(replace(kept, level=level + RATE * weight * (welcome - level)))
