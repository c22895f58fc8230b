"""The searches that may have missed. They are judged and counted later, since a recall never waits for the disk."""

import logging
import threading
from collections import deque
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.errors import Error
from cingulum.intake.capture import Capture
from cingulum.records import Hit, Verdict

log = logging.getLogger("cingulum")

SETTLE_SECONDS = 5.0
# More than this in so short a time is a program at work, and no one's curiosity.
MOST_HELD = 16
HITS_JUDGED = 5


class Search(NamedTuple):
    query: str
    hits: Sequence[Hit]
    verdict: Verdict
    scope: str
    session: str
    at: datetime


class Searches:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._held: deque[Search] = deque(maxlen=MOST_HELD)
        self._settling = threading.Lock()
        self._timer: threading.Timer | None = None

    def note(
        self,
        query: str,
        hits: Sequence[Hit],
        verdict: Verdict,
        degraded: Sequence[str],
        scope: str,
        session: str | None,
    ) -> None:
        desk = self._reach.desk
        is_sure = verdict == "answer" and hits and hits[0].kind
        # A search that had to do without something is no evidence that the brain lacks the answer.
        if is_sure or desk.only_reads or (degraded and desk.embedder) or not self._reach.is_on("curiosity"):
            return
        scope = desk.store.scope if scope == scopes.EVERY else scope
        self._held.append(Search(query, hits[:HITS_JUDGED], verdict, scope, session or "", desk.clock()))
        if self._timer is None:
            self._timer = timer = threading.Timer(SETTLE_SECONDS, self._settle_unasked)
            timer.daemon = True
            timer.start()

    def settle(self) -> None:
        with self._settling:
            if timer := self._timer:
                timer.cancel()
                self._timer = None
            while self._held:
                self._count(self._held.popleft())

    def clear(self) -> None:
        with self._settling:
            self._held.clear()

    def close(self) -> None:
        self._settle_unasked()

    def _settle_unasked(self) -> None:
        try:
            self.settle()
        except Error as error:
            self.clear()
            log.info("Some searches that missed were not counted: %s", error)

    def _count(self, search: Search) -> None:
        from cingulum.mind.curiosity import questions, wonder

        query, is_question = search.query, "?" in search.query
        if not questions.is_definite(query) or questions.is_common_knowledge(query):
            return
        # Keywords do not say what would answer them, so only the verdict can.
        verdict = "answer" if search.verdict == "deliberate" and not is_question else search.verdict
        may_keep = Capture(self._reach.desk).allows(search.session or "-", search.scope)
        if may_keep and wonder.is_miss(query, search.hits, verdict):
            self._reach.part(wonder.Wonder).count(wonder.Miss(query, search.scope, search.session, search.at, False))
