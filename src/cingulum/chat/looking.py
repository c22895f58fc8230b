"""What memory has to say before a reply, within a deadline, and how far that can be relied on."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from typing import TypeVar

from pydantic import BaseModel

from cingulum.brain import Brain
from cingulum.chat import behind
from cingulum.display.text import CLOSEST
from cingulum.errors import Error
from cingulum.intake.screening import screen
from cingulum.models.language.messages import Message
from cingulum.records import Context, Effort, Found, Hit, Verdict, Window
from cingulum.turn import grounding, leads

T = TypeVar("T")

CANDIDATES, SHOWN = 16, 6
# Loading the embedder is no part of a recall's deadline. A download takes longer, and goes on behind.
WARM_UP_SECONDS = 3.0
RECENT_MESSAGES, RECENT_CHARACTERS, QUERY_TOKENS = 4, 400, 80
_WRITE_QUERY = (
    "The last message refers to something from an earlier conversation. Write a short search query for it: the words "
    "that were likely said then, with names in place of pronouns. Do not answer the message."
)
_FIRMNESS: list[Verdict] = ["abstain", "seek", "deliberate", "answer"]


class Query(BaseModel):
    query: str


@dataclass(slots=True)
class Seen:
    """`contexts` are from `perceive`. `hits` and `verdict` are from a search for the answer to a question."""

    contexts: list[Context] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)
    verdict: Verdict | None = None
    notices: list[str] = field(default_factory=list)
    is_late: bool = False


class Looking:
    def __init__(self, brain: Brain) -> None:
        self._brain = brain
        self._seconds = brain.settings.chat.recall_seconds
        # The brain counts what it perceived as said, so one that came late goes with the next message.
        self._late: dict[str, list[Future[Context]]] = {}
        wait([behind.start(lambda: brain.recall("warm up", 1, within="turns"))], WARM_UP_SECONDS)

    def first(self, message: str, session: str, window: Window | None, *, start: bool, searches: bool) -> Seen:
        """With no `window`, there is no conversation to perceive."""
        seen, deadline = Seen(), time.monotonic() + self._seconds
        if window:
            late = self._late.setdefault(session, [])
            late.append(behind.start(lambda: self._brain.perceive(message, session, start=start, window=window)))
            self._within(late[-1], deadline, seen)
            for each in [each for each in late if each.done()]:
                late.remove(each)
                seen.contexts += [] if each.exception() else [each.result()]
            seen.notices += [line for each in seen.contexts for line in each.degraded]
        if searches and time.monotonic() < deadline:
            self._search(message, message, session, "fast", deadline, seen)
        return seen

    def again(
        self, message: str, recent: Sequence[Message], session: str, seen: Seen, tell: Callable[[str], object]
    ) -> None:
        """The model writes the query, since a message often names its subject only as "that"."""
        lines = [f"{each.role}: {each.text[:RECENT_CHARACTERS]}" for each in recent[-RECENT_MESSAGES:] if each.text]
        asked = "\n".join([*lines, f"user: {message[-4 * RECENT_CHARACTERS :]}"])
        try:
            query = self._brain.models.chat.structured(_WRITE_QUERY, asked, Query, "query", QUERY_TOKENS).query
        except Error as error:
            seen.notices.append(f"The model wrote no query, so the message itself was searched for: {error}.")
            query = message
        query = " ".join(query.split()) or message
        tell(f"search again: {query[:RECENT_CHARACTERS]}")
        # The reranker has a time limit of its own, and says when it ran out.
        deadline = time.monotonic() + self._seconds + self._brain.settings.recall.rerank_seconds
        self._search(query, message, session, "thorough", deadline, seen)

    def _search(self, query: str, message: str, session: str, effort: Effort, deadline: float, seen: Seen) -> None:
        search = behind.start(lambda: self._brain.recall(query, CANDIDATES, effort=effort, session=session))
        if (found := self._within(search, deadline, seen)) is None:
            return
        found = _without_echoes(found, message)
        seen.notices += found.degraded
        kept = [hit for hit in found.hits if hit.score >= found.hits[0].score - leads.FAR_BEHIND]
        if found.verdict == "abstain":  # "What is my job?" is far from "The user is a vet", and a model can tell.
            kept = [hit for hit in kept if hit.speaker != "assistant"][:CLOSEST]
        both = [*kept[:SHOWN], *seen.hits] if found.verdict != "abstain" else [*seen.hits, *kept[:SHOWN]]
        seen.hits = list({hit.id: hit for hit in both}.values())[: SHOWN + 2]
        # A second search that finds nothing better settles the doubt; one that finds nothing takes no answer away.
        firm = seen.verdict if seen.verdict in ("deliberate", "answer") else "abstain"
        seen.verdict = max(found.verdict, firm, key=_FIRMNESS.index)

    def _within(self, work: Future[T], deadline: float, seen: Seen) -> T | None:
        try:
            return work.result(max(0.0, deadline - time.monotonic()))
        except TimeoutError:
            seen.is_late = True
            seen.notices.append(f"Memory did not answer within {self._seconds:g} s, so this reply goes without it.")
        except Exception as error:  # noqa: BLE001  Such as a developer's own embedder.
            seen.notices.append(f"Memory could not be searched: {error}.")
        return None


def _without_echoes(found: Found, message: str) -> Found:
    said = [hit for hit in found.hits if hit.kind or hit.text.strip() != message.strip()]
    hits = [hit for hit in said if not (grounding.is_no_answer(hit) or screen(hit.excerpt))]
    if hits and hits[0] is found.hits[0]:
        return replace(found, hits=hits)
    verdict: Verdict = "deliberate" if hits and leads.bearing(hits[0]) >= leads.BEARS_ON else "abstain"
    return replace(
        found, hits=hits, verdict=min(verdict, found.verdict, key=_FIRMNESS.index) if found.hits else found.verdict
    )
