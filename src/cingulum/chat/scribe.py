"""All that a chat writes, done behind its replies: the shelf, the audit, findings and extraction."""

import secrets
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from cingulum.brain import Brain
from cingulum.chat import behind
from cingulum.display import text
from cingulum.errors import Error, InvalidInput, NotFound
from cingulum.records import Evidence, Findings, Saved, Turn
from cingulum.toolbox.heartbeat import Heartbeat

T = TypeVar("T")

SOURCE = "chat"
# A write takes some milliseconds, and is then durable by the time that `send` returns. A slow one goes on behind.
BRIEF_SECONDS = 0.25
CLOSING_SECONDS = 15.0
NEWS_HELD = 100
AUDIT = "Audit:"


class Scribe:
    """Unless it `stays` for the whole conversation, it keeps no time, and only queues extraction."""

    def __init__(self, brain: Brain, *, stays: bool = True) -> None:
        self._brain, self._stays = brain, stays
        # The program does not end before this thread has written what it was given.
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="cingulum-shelve")
        self._unwritten: deque[tuple[str, Turn, Callable[[list[str]], object]]] = deque()
        self._written: Future[None] | None = None
        self._going_on: list[Future[Any]] = []
        self._news: deque[str] = deque(maxlen=NEWS_HELD)
        self._idle: threading.Timer | None = None
        self._heartbeat = Heartbeat(brain.beat, self._news.extend)

    def keep_time(self) -> None:
        if self._stays:
            self._heartbeat.start()

    def news(self) -> list[str]:
        return [self._news.popleft() for _ in range(len(self._news))]

    def shelve(self, session: str, turn: Turn, told: Callable[[list[str]], object]) -> None:
        """`told` is given its id."""
        # With a key, a write that is tried again is stored once.
        self._unwritten.append((session, replace(turn, at=self._brain.clock(), key=secrets.token_hex(8)), told))
        self._written = self._writer.submit(behind.carried(self._write))

    def settle(self, seconds: float | None = None, *, says_if_late: bool = False) -> list[str]:
        """Wait for the shelf, and say if it failed. What failed is tried again with the next turn."""
        if self._written and wait([self._written], seconds).done and (error := self._written.exception()):
            return [f"{text.plural(len(self._unwritten), 'turn')} could not be kept yet: {error}."]
        return (
            ["The shelf is busy, and will take the last turns when it can."] if says_if_late and self._unwritten else []
        )

    def audit(self, reply: str, session: str, evidence: Sequence[Evidence]) -> Future[Findings]:
        def work() -> Findings:
            findings = self._brain.audit(reply, session, evidence)
            faults = [] if findings.send_back else [each for each in findings if each.kind != "praise"]
            self._news += [f'{AUDIT} "{each.quote}" {each.message}' for each in faults]
            return findings

        return self.behind(work, "The reply was not audited")

    def keep(self, work: Callable[[], Sequence[Saved]]) -> None:
        self.behind(lambda: self._news.extend(map(_kept, work())), "The findings were not kept")

    def behind(self, work: Callable[[], T], failure: str) -> Future[T]:
        future = behind.start(work)
        self.watch(future, failure)
        self._going_on = [*(each for each in self._going_on if not each.done()), future]
        return future

    def watch(self, future: Future[T], failure: str) -> None:
        def report(done: Future[T]) -> None:
            if error := done.exception():
                self._news.append(f"{failure}: {error}.")

        future.add_done_callback(report)

    def wake(self) -> None:
        if self._idle:
            self._idle.cancel()

    def after_reply(self, session: str) -> None:
        def work() -> None:
            self.settle()
            if self._brain.extraction.after_reply(session) and self._stays:
                self._extract()

        self.behind(work, "Nothing was extracted")
        if self._stays:
            self._idle = threading.Timer(self._brain.settings.extract.idle_seconds + 1, self._extract)
            self._idle.daemon = True
            self._idle.start()

    def end(self, session: str) -> None:
        """Once all before it is written, judge the session and queue it for the extractor."""
        earlier = list(self._going_on)

        def work() -> None:
            self.settle()
            with suppress(NotFound):  # None of it was written, which has been said.
                self._brain.extraction.request(session)
            wait(earlier, CLOSING_SECONDS)
            with suppress(NotFound):
                self._brain.conclude(session)

        self.behind(work, "The conversation was not concluded")

    def close(self, *, waits: bool, extracts: bool) -> None:
        """Raises if a turn still cannot be written."""
        self.wake()
        self._heartbeat.stop(CLOSING_SECONDS if waits else BRIEF_SECONDS)
        try:
            self._writer.submit(behind.carried(self._write)).result()
        finally:
            self._writer.shutdown()
        wait(self._going_on, CLOSING_SECONDS if waits else 4 * BRIEF_SECONDS)
        if extracts:
            self._extract()

    def _write(self) -> None:
        while self._unwritten:
            session, turn, told = self._unwritten[0]
            try:
                told(self._brain.record(session, [turn], source=SOURCE, embed=False))
            except InvalidInput as error:  # It would never be taken, and must not hold up the rest.
                self._news.append(f"A turn was not kept: {error}.")
            self._unwritten.popleft()

    def _extract(self) -> None:
        try:
            done = self._brain.extraction.run()
        except Error as error:
            self._news.append(f"Nothing was extracted: {error}.")
        else:
            self._news += [
                *(_kept(each) for each in done.saved if each.outcome != "duplicate"),
                *map(str, done.failures),
            ]


def _kept(saved: Saved) -> str:
    how = {"quarantined": "Held for review", "duplicate": "Already known as"}.get(saved.outcome, "Remembered")
    return f"{how} {text.short(saved.id)}: {saved.title}"
