"""The rounds: search, walk the links, ask what is missing, and stop when that is settled or no longer pays."""

import time
from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

from cingulum.errors import InvalidInput
from cingulum.intake import gate
from cingulum.models.entailment import Entailer
from cingulum.models.language.chain import Chain
from cingulum.models.language.messages import Listener
from cingulum.records import Hit, Piece
from cingulum.reports import Researched
from cingulum.research import wording
from cingulum.research.adviser import Adviser
from cingulum.research.library import Library
from cingulum.research.ranking import Ranking
from cingulum.research.verifier import BATCH, Verifier
from cingulum.settings import ResearchSettings
from cingulum.store.rows import batches
from cingulum.turn import grounding

Mode = Literal["research", "deep", "max"]

# A search's weight, where the whole question's is 1. It is less if recall doubts that the brain holds the answer.
WEIGHTS = {"question": 1.0, "parts": 0.5, "critic": 0.5, "bridges": 0.3}
LEAST_TRUST = 0.2
# A follow-up is narrow, and reads this share of the pool.
FOLLOW_UP_SHARE = 0.25
# The share of its score that a hit passes along a link, to what it was drawn from, and to the reply to it.
LINKED, SOURCE, REPLY = 0.5, 0.5, 0.2
# Of a pasted document only this much of either end is read. People put the point first or last.
END_CHARACTERS = 1500


class Lead(NamedTuple):
    """`origin` is the hit that suggested it, which it must not merely find again."""

    query: str
    way: str
    origin: Hit | None = None


class Task(NamedTuple):
    question: str
    limit: int
    mode: Mode
    session: str | None
    on: Listener | None

    @classmethod
    def checked(cls, question: str, limit: int, mode: Mode, session: str | None, on: Listener | None) -> Self:
        if not (question := gate.text(question, "the question").strip()):
            raise InvalidInput("the question is empty")
        if len(question) > 2 * END_CHARACTERS:
            question = f"{question[:END_CHARACTERS]}\n{question[-END_CHARACTERS:]}"
        if on is not None and not callable(on):
            raise InvalidInput("`on` must be a function that takes a Piece")
        session = None if session is None else gate.name(session, "a session's id")
        return cls(question, gate.count(limit, "the limit"), gate.choice(mode, Mode, "mode"), session, on)


class Harness:
    def __init__(
        self, task: Task, settings: ResearchSettings, library: Library, chain: Chain | None, entailer: Entailer
    ) -> None:
        self._task, self._settings, self._library = task, settings, library
        self._most_rounds, pool = {
            "research": (settings.rounds, settings.pool),
            "deep": (settings.deep_rounds, settings.deep_pool),
            "max": (settings.max_rounds, settings.max_pool),
        }[task.mode]
        self._pool = max(pool, task.limit)
        self._deadline = time.monotonic() + (settings.seconds or float("inf"))
        self._adviser = Adviser(chain, library, task.question, settings.questions)
        self._verifier = Verifier(library, self._adviser, entailer, task.question) if task.mode == "max" else None
        self._ranking = Ranking(library)
        self._asked: dict[frozenset[str], str] = {}
        self._doubted: list[str] = []
        self._walked: set[str] = set()
        self._speakers: set[str] = set()
        self._cut_short = False

    def run(self) -> Researched:
        question = self._task.question
        planned = self._adviser.plan()
        parts = [Lead(each, "parts") for each in (wording.parts(question) if planned is None else planned)]
        self._search(Lead(question, "question"))
        leads, rounds, held = self._fresh(parts), 0, set[str]()
        stopped: Literal["complete", "exhausted", "cap"] | None = None
        while not stopped:
            rounds += 1
            evidence = self._round(leads)
            added = {hit.id for hit in evidence} - held
            held |= added
            missing, leads = self._criticise(evidence)
            self._tell(f"Round {rounds}: {len(added)} new, {len(missing)} still open")
            if self._cut_short:
                stopped = "cap"
            elif not missing and not leads:
                stopped = "complete"
            elif not leads or (rounds > 1 and len(added) < self._settings.least_new):
                stopped = "exhausted" if missing else "complete"
            elif rounds >= self._most_rounds:
                stopped = "cap"
        self._library.count_shown(evidence, self._task.session)
        return Researched(
            evidence=evidence,
            asked=list(self._asked.values()),
            missing=missing,
            rounds=rounds,
            stopped=stopped,
            degraded=list(self._library.degraded),
            verified_by=self._verifier.by if self._verifier else None,
            usage=self._adviser.usage,
        )

    def _round(self, leads: Sequence[Lead]) -> list[Hit]:
        for lead in leads:
            if self._has_time():
                self._search(lead)
        self._walk()
        ranked = self._ranking.ranked()
        if not (verifier := self._verifier):
            return ranked[: self._task.limit]
        unchecked = [
            hit for hit in ranked[: max(self._settings.max_checked, self._task.limit)] if hit.id not in verifier.grades
        ]
        for batch in batches(unchecked, BATCH):
            if not verifier.grades or self._has_time():
                verifier.check(batch, self._ranking.opinions)
                self._tell(f"Checked {len(verifier.grades)} items against their sources ({verifier.by})")
        return verifier.passed(ranked)[: self._task.limit]

    def _search(self, lead: Lead) -> None:
        self._tell(f"Searching: {lead.query}")
        self._asked[_gist(lead.query)] = lead.query
        whole = lead.way == "question"
        found = self._library.search(lead.query, self._pool if whole else max(2, int(self._pool * FOLLOW_UP_SHARE)))
        hits = [hit for hit in found.hits if self._is_evidence(hit) and not (lead.origin and hit.id == lead.origin.id)]
        self._speakers |= {hit.speaker for hit in hits if hit.speaker}
        if lead.way in ("question", "parts") and (found.verdict in ("seek", "abstain") or not hits):
            self._doubted.append(lead.query)
        trust = 1.0 if whole or found.confidence is None else max(LEAST_TRUST, found.confidence)
        self._ranking.add_search(lead.query, hits, WEIGHTS[lead.way] * trust, lead.way)

    def _walk(self) -> None:
        """From the best hits, and on from whatever that brings among the best."""
        library, question = self._library, self._task.question
        for _ in range(self._settings.hops):
            best = self._ranking.ranked()[: self._settings.max_checked if self._verifier else self._task.limit]
            for hit in [hit for hit in best if hit.id not in self._walked]:
                self._walked.add(hit.id)
                reached = [(other, LINKED * weight) for other, weight in library.linked(hit, question)]
                reached += [(source, SOURCE) for source in library.sources(hit, question)]
                if hit.text.rstrip().endswith("?") and (reply := library.beside(hit, 1, question)):
                    reached.append((reply, REPLY))
                # A hub must not flood the list, so its links share what it has to give.
                spread = max(1.0, sum(share for _, share in reached))
                for other, share in reached:
                    if other.id not in self._walked and self._is_evidence(other):
                        self._ranking.add(other, hit.score * share / spread, "links")

    def _criticise(self, evidence: Sequence[Hit]) -> tuple[list[str], list[Lead]]:
        """What is unanswered, and the searches still worth making."""
        question = self._task.question
        missing = self._adviser.missing(evidence, list(self._asked.values())) if self._has_time() else None
        if missing is not None:
            leads = [Lead(each, "critic") for each in missing]
            if not missing:
                return [], []
        else:
            absent = wording.absent_names(question, evidence)
            missing = [each for each in self._doubted if not wording.covers(evidence, each)]
            missing = [each for each in missing if each != question] or missing
            missing += [name for name in absent if not any(name in each for each in missing)]
            leads = [Lead(name, "critic") for name in absent]
        bridges = wording.bridges(question, evidence, self._speakers)
        return missing, self._fresh([*leads, *(Lead(query, "bridges", hit) for hit, query in bridges)])

    def _fresh(self, leads: Sequence[Lead]) -> list[Lead]:
        new: dict[frozenset[str], Lead] = {}
        for lead in leads:
            if (gist := _gist(lead.query)) not in self._asked:
                new.setdefault(gist, lead)
        return list(new.values())[: self._settings.questions]

    def _is_evidence(self, hit: Hit) -> bool:
        return not (wording.echoes(hit, self._task.question, self._task.session) or grounding.is_no_answer(hit))

    def _has_time(self) -> bool:
        if time.monotonic() >= self._deadline:
            self._cut_short = True
            self._library.note(f"Research was cut short after {self._settings.seconds:g} seconds.")
        return not self._cut_short

    def _tell(self, line: str) -> None:
        if self._task.on:
            self._task.on(Piece("tool", " ".join(line.split())[:200]))


def _gist(query: str) -> frozenset[str]:
    return frozenset(wording.telling(query))
