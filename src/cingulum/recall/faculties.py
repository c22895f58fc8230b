"""Call the faculties that are on, keep their state, and count what they do."""

from collections.abc import Iterator, Sequence
from datetime import datetime

import numpy as np

from cingulum.cognition.faculty import Arrival, Faculty, Judgement, Shortlist, State, Structure
from cingulum.cognition.strength import STIRRING
from cingulum.recall.query import Scores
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

    def _in(self, step: str) -> list[Faculty]:
        return [faculty for faculty in self._faculties if _takes_part(faculty, step)]

    def rebalance(self, shortlist: Shortlist) -> Iterator[tuple[str, Scores]]:
        for faculty in self._in("rebalance"):
            change = faculty.rebalance(shortlist, self._churn.tally(faculty.name))
            order = np.argsort(-(shortlist.scores + (0 if change is None else change)), kind="stable")
            mattered = bool(order[: shortlist.limit].max() >= shortlist.limit)
            self._churn.ran((faculty.name, change is not None, mattered))
            if change is not None:
                yield faculty.name, change

    def judge(self, structure: Structure) -> Judgement | None:
        for faculty in self._in("judge"):
            if faculty.name not in self._states:
                self._states[faculty.name] = catalogue.faculty_state(self._store, faculty.name)
            if judgement := faculty.judge(structure, self._states[faculty.name]):
                doubts, refuses = judgement.verdict != "answer", judgement.verdict == "abstain"
                self._churn.ran((faculty.name, doubts, refuses))
                return judgement
        return None

    def is_on(self, name: str) -> bool:
        return any(faculty.name == name for faculty in self._faculties)

    def guard(self, arrival: Arrival) -> str | None:
        for faculty in self._in("guard"):
            reason = faculty.guard(arrival)
            self._churn.ran((faculty.name, bool(reason), bool(reason)))
            if reason:
                return reason
        return None

    def feel(self, vectors: Scores, embedder: str) -> list[Tone] | None:
        for faculty in self._in("feel"):
            if tones := faculty.feel(vectors, embedder):
                self._churn.ran(
                    *((faculty.name, each.emotion != "neutral", each.intensity >= STIRRING) for each in tones)
                )
                return tones
        return None

    def learn(self, confidence: float, answered: bool, now: datetime) -> None:
        with self._store.write(Operation("learn", "brain", deliberate=False), now) as write:
            for faculty in self._in("learn"):
                if state := faculty.learn(confidence, answered, catalogue.faculty_state(write, faculty.name)):
                    catalogue.keep_faculty_state(write, faculty.name, state)
                    self._states[faculty.name] = state
