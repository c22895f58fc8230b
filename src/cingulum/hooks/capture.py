"""Captures every session behind the hooks' backs, one job at a time, so that turns keep their order."""

import heapq
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from cingulum.brain import Brain
from cingulum.errors import NotFound
from cingulum.hooks.clients import Fields
from cingulum.hooks.events import Event
from cingulum.hooks.journal import cause, log
from cingulum.hooks.outage import Outage
from cingulum.hooks.quarters import MARKS, NOTES, Quarters
from cingulum.hooks.recorder import BOOKMARKS, Bookmark, Recorder

# Lets the answer reach the hook first.
DELAY_SECONDS = 0.01
# A client writes its transcript some time after the event. At the second look, the payload stands in for it.
LOOK_SECONDS, SETTLE_SECONDS, LAST_LOOK_SECONDS = 0.3, 1.5, 10.0
# The most that an answer waits for the shelf.
CATCH_UP_SECONDS = 1.0
# Clients delete a transcript after 30 days.
KEPT_SECONDS = 31 * 86_400
# A job that fails so often, though the server answers in between, is itself at fault.
TRIES = 5
# Of clients with no transcript, whose events wait in memory while the server is away.
MOST_HELD_JOBS = 4000

Job = Callable[[], object]


class Capturer:
    def __init__(self, brain: Brain, quarters: Quarters, outage: Outage) -> None:
        self._brain = brain
        self._outage = outage
        self._back_at = 0.0
        self._quarters = quarters
        self._recorders: dict[str, Recorder] = {}
        self._jobs: list[tuple[float, int, Job]] = []
        self._numbers = count()
        self._wake = threading.Condition()
        self._closing = False
        self._thread = threading.Thread(target=self._work, name="cingulum-capture", daemon=True)
        # When the job in hand last got anywhere, and what went wrong with the last that failed.
        self.working_since: float | None = None
        self.failure = ""

    def begin(self) -> None:
        self._later(0, self._take_notes)
        self._later(0, self._reopen)
        self._thread.start()

    def take(self, event: Event) -> None:
        if self._outage.cause and (event.has_transcript or len(self._jobs) >= MOST_HELD_JOBS):
            self._quarters.leave_note(vars(event))
            return
        self._later(DELAY_SECONDS, lambda: self._take(event))
        if event.kind in ("stop", "end"):
            for seconds in (LOOK_SECONDS, SETTLE_SECONDS, LAST_LOOK_SECONDS):
                self._later(seconds, partial(self._look_again, event.session, settles=seconds == SETTLE_SECONDS))

    def catch_up(self, event: Event) -> None:
        """Wait a little for all that came before this event to reach the shelf."""
        done = threading.Event()

        def look() -> None:
            try:
                recorder = self._recorder(event.session)
                recorder.follow(event)
                recorder.settle() if event.kind == "prompt" else recorder.look()
            finally:
                done.set()

        self._later(DELAY_SECONDS, look)
        done.wait(CATCH_UP_SECONDS)

    def exclude(self, session: str) -> None:
        if session not in self._brain.capture.excluded()["sessions"]:
            self._brain.capture.exclude(session=session)
        self._quarters.take_mark("private", session)

    def tend(self, quiet_seconds: float) -> None:
        """Take any new notes, and conclude the sessions that have been quiet for so long."""
        if not self.is_busy():
            self._later(0, self._take_notes)
            self._later(0, lambda: self._conclude_quiet(quiet_seconds))

    def is_busy(self) -> bool:
        with self._wake:
            return self.working_since is not None or bool(self._jobs and self._jobs[0][0] <= time.monotonic())

    def close(self, *, concluding: bool) -> None:
        """Do every job now. Sessions that are left open are taken up by the next resident."""
        with self._wake:
            self._later(LAST_LOOK_SECONDS, lambda: self._conclude_quiet(0) if concluding else self._settle_all())
            self._closing = True
        self._thread.join()

    def _later(self, seconds: float, job: Job) -> None:
        with self._wake:
            heapq.heappush(self._jobs, (time.monotonic() + seconds, next(self._numbers), job))
            self._wake.notify()

    def _work(self) -> None:
        while job := self._next():
            self._try(job)

    def _try(self, job: Job) -> None:
        """A job that finds the server away holds up the others until it is back, and is then done again."""
        for tries_left in reversed(range(TRIES)):
            if self._outage.cause and not self._await_server():
                return
            try:
                job()
            except Exception as error:  # noqa: BLE001  One session's trouble must not end the capture of the others.
                if tries_left and self._outage.notice(error):
                    continue
                if self.failure != cause(error):
                    log.exception("Capture failed.")
                self.failure = cause(error)
            return

    def _await_server(self) -> bool:
        """False if the resident is leaving first. The bookmarks and notes then tell the next one what is owed."""
        while not self._pause():
            if self._outage.wait(LOOK_SECONDS):
                # The transcripts have long had what the payloads were to stand in for.
                self._back_at = time.time()
                for recorder in self._recorders.values():
                    recorder.rely_on_transcript()
                return True
        return False

    def _next(self) -> Job | None:
        with self._wake:
            self.working_since = None
            while not self._closing and (not self._jobs or self._jobs[0][0] > time.monotonic()):
                self._wake.wait(self._jobs[0][0] - time.monotonic() if self._jobs else None)
            self.working_since = time.monotonic()
            return heapq.heappop(self._jobs)[2] if self._jobs else None

    def _pause(self) -> bool:
        self.working_since = time.monotonic()
        return self._closing

    def _recorder(self, session: str) -> Recorder:
        if session not in self._recorders:
            self._recorders[session] = Recorder(self._brain, self._quarters, session, self._pause)
        return self._recorders[session]

    def _take(self, event: Event) -> None:
        if event.private or self._quarters.has_mark("private", event.session):
            self.exclude(event.session)
        recorder = self._recorder(event.session)
        is_stale = event.has_transcript and event.at < self._back_at and event.kind != "end"
        recorder.take(replace(event, kind="missed", text="") if is_stale else event)
        if event.kind == "end":
            self._conclude(recorder)
        self.failure = ""

    def _look_again(self, session: str, *, settles: bool) -> None:
        if recorder := self._recorders.get(session):
            # After a new prompt, what is awaited belongs to an exchange that is still going on.
            recorder.settle() if settles and recorder.is_at_rest else recorder.look()
            self._brain.extraction.offer(session, ended=not recorder.bookmark.is_open)

    def _conclude(self, recorder: Recorder) -> None:
        recorder.settle()
        if recorder.bookmark.is_open and recorder.is_caught_up:
            with suppress(NotFound):  # No message of it was ever perceived.
                self._brain.conclude(recorder.bookmark.session)
            self._brain.extraction.offer(recorder.bookmark.session, ended=True)
            recorder.bookmark.is_open = False
            recorder.save()

    def _conclude_quiet(self, seconds: float) -> None:
        for session, recorder in list(self._recorders.items()):
            if time.monotonic() - recorder.heard_at >= seconds:
                del self._recorders[session]
                self._try(partial(self._conclude, recorder))

    def _settle_all(self) -> None:
        for recorder in self._recorders.values():
            self._try(recorder.settle)

    def _take_notes(self) -> None:
        """A note that fails is dropped all the same: the bookmark that it opened is tried at the next start."""
        for name in self._quarters.names_in(NOTES):
            note = self._quarters.read(NOTES, name)
            self._try(partial(self._take_note, note))
            if not self._outage.cause and self._quarters.read(NOTES, name) == note:
                self._quarters.remove(NOTES, name)

    def _take_note(self, note: Fields) -> None:
        if note:
            self._take(Event(**note))

    def _reopen(self) -> None:
        """Take up the sessions that the last resident left open, and clear away what is long past."""
        for name in self._quarters.names_in(BOOKMARKS):
            mark = Bookmark.read(self._quarters, name)
            if mark.is_open and mark.session:
                self._try(self._recorder(mark.session).look)
            elif self._is_old(BOOKMARKS, name) and not Path(mark.transcript).is_file():
                self._quarters.remove(BOOKMARKS, name)
        for name in self._quarters.names_in(MARKS):
            if not name.endswith(".private") and self._is_old(MARKS, name):
                self._quarters.remove(MARKS, name)

    def _is_old(self, *names: str) -> bool:
        try:
            return Path(self._quarters.path(*names)).stat().st_mtime < time.time() - KEPT_SECONDS
        except FileNotFoundError:
            return False
