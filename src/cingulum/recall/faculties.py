"""Call the faculties that are on, keep their state, and count what they do and what it costs."""

import time
from collections.abc import Iterator, Sequence
from datetime import datetime

import numpy as np

from cingulum.cognition.cues import Cues
from cingulum.cognition.faculty import Arrival, Bid, Faculty, Judgement, Past, Shortlist, State, Structure
from cingulum.cognition.strength import STIRRING
from cingulum.recall.mood import Temper
from cingulum.recall.query import Scores
from cingulum.records import Hit, StoredTurn
from cingulum.reports import Tone
from cingulum.store import catalogue
from cingulum.store.churn import Churn
from cingulum.store.store import Store
from cingulum.store.write import Operation


def _takes_part(faculty: Faculty, step: str) -> bool:
    return getattr(type(faculty), step) is not getattr(Faculty, step)


class Faculties:
    def __init__(self, faculties: Sequence[Faculty], store: Store, churn: Churn) -> None:
        self._faculties = faculties
        self._store = store
        self._churn = churn
        self._states: dict[str, State] = {}
        self.temper = Temper(store, self.is_on("affect"))

    def _in(self, step: str) -> Iterator[Faculty]:
        """Each is charged for the time until the next is asked for, or the loop is left."""
        for faculty in self._faculties:
            if _takes_part(faculty, step):
                started = time.perf_counter()
                try:
                    yield faculty
                finally:
                    self._churn.spent({faculty.name: time.perf_counter() - started})

    def _count(self, faculty: Faculty, fired: object, mattered: object) -> None:
        self._churn.ran((faculty.name, bool(fired), bool(mattered)))

    def is_on(self, name: str) -> bool:
        return any(faculty.name == name for faculty in self._faculties)

    def rebalance(self, shortlist: Shortlist) -> dict[str, Scores]:
        changes = {}
        for faculty in self._in("rebalance"):
            change = faculty.rebalance(shortlist, self._churn.tally(faculty.name))
            order = np.argsort(-(shortlist.scores + (0 if change is None else change)), kind="stable")
            self._count(faculty, change is not None, order[: shortlist.limit].max() >= shortlist.limit)
            if change is not None:
                changes[faculty.name] = change
        return changes

    def judge(self, structure: Structure) -> Judgement | None:
        for faculty in self._in("judge"):
            if faculty.name not in self._states:
                self._states[faculty.name] = catalogue.faculty_state(self._store, faculty.name)
            if judgement := faculty.judge(structure, self._states[faculty.name]):
                self._count(faculty, judgement.verdict != "answer", judgement.verdict == "abstain")
                return judgement
        return None

    def guard(self, arrival: Arrival) -> str | None:
        for faculty in self._in("guard"):
            reason = faculty.guard(arrival)
            self._count(faculty, reason, reason)
            if reason:
                return reason
        return None

    def feel(self, vectors: Scores, embedder: str) -> list[Tone] | None:
        for faculty in self._in("feel"):
            if tones := faculty.feel(vectors, embedder):
                for each in tones:
                    self._count(faculty, each.emotion != "neutral", each.intensity >= STIRRING)
                return tones
        return None

    def skips(self, cues: Cues) -> bool:
        for faculty in self._in("skips"):
            self._count(faculty, skipped := faculty.skips(cues), skipped)
            if skipped:
                return True
        return False

    def escalates(self, judgement: Judgement, lead: float) -> bool:
        for faculty in self._in("escalates"):
            self._count(faculty, escalated := faculty.escalates(judgement, lead), escalated)
            if escalated:
                return True
        return False

    def choose(self, bids: Sequence[Bid], state: State) -> tuple[Sequence[Bid], State]:
        for faculty in self._in("choose"):
            if chosen := faculty.choose(bids, state):
                self._count(faculty, bids, chosen[0] != list(bids))
                return chosen
        return bids, state

    def recount(self, sessions: Sequence[Past]) -> str | None:
        for faculty in self._in("recount"):
            self._count(faculty, story := faculty.recount(sessions), story)
            if story:
                return story
        return None

    def summarise(self, turns: Sequence[StoredTurn], budget: int) -> str | None:
        for faculty in self._in("summarise"):
            self._count(faculty, summary := faculty.summarise(turns, budget), summary)
            if summary:
                return summary
        return None

    def conflicts(self, text: str, is_action: bool, memories: Sequence[Hit]) -> list[tuple[Hit, str]]:
        found = []
        for faculty in self._in("conflicts"):
            self._count(faculty, some := faculty.conflicts(text, is_action, memories), some)
            found += some
        return found

    def learn(self, confidence: float, answered: bool, now: datetime) -> None:
        with self._store.write(Operation("learn", "brain", deliberate=False), now) as write:
            for faculty in self._in("learn"):
                if state := faculty.learn(confidence, answered, catalogue.faculty_state(write, faculty.name)):
                    catalogue.keep_faculty_state(write, faculty.name, state)
                    self._states[faculty.name] = state
