"""`brain.extraction`: queue conversations for a language model to read, and work the queue off."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING

from cingulum.display.text import plural
from cingulum.errors import InvalidInput, ModelUnavailable
from cingulum.intake import gate, shelving
from cingulum.intake.capture import Capture
from cingulum.intake.desk import Desk
from cingulum.intake.keeper import Keeper
from cingulum.models.language.chain import NO_MODEL
from cingulum.records import Progress, Turn
from cingulum.reports import Extracted
from cingulum.store import readings, shelf
from cingulum.store.rows import digest
from cingulum.store.write import Operation

if TYPE_CHECKING:
    from cingulum.importers.sources import Source

_FAILURES = {
    readings.UNUSABLE: "got an unusable answer from the model, and will be tried again",
    readings.UNREACHED: "got no answer from the model, and will be tried again",
    readings.CAPPED: "waits, as background work has reached its daily cap",
    readings.GIVEN_UP: "left turns unread after unusable answers; `cingulum extract --retry` tries again",
}
# An endless paragraph is cut, at the end of a sentence if it has one, or it would be taken for a paste.
_STORY_TURN = r".{1,4000}$|.{1,4000}[.!?]\s|.{1,4000}"


def _named(session: str | None) -> str | None:
    return None if session is None else gate.name(session, "a session's id")


class Extractor:
    """The queue is in the record. Queueing is one short write, and only `run` calls a model."""

    def __init__(self, desk: Desk, keeper: Keeper) -> None:
        self._desk = desk
        self._keeper = keeper

    def request(self, session: str) -> None:
        """Queue what is unread of a session. The chat model may read it, if there is no background model."""
        self._queue(session, invited=True, at_once=True)

    def after_reply(self, session: str) -> bool:
        """Queue a chat, to be read once it is idle. True if `extract.every` replies are unread, and it is due now."""
        return self._queue(session, invited=True, at_once=False)

    def offer(self, session: str, *, ended: bool = False) -> None:
        """Queue a session that nobody asked to have read. Without a background model, this does nothing."""
        if self._desk.models.background:
            self._queue(session, invited=False, at_once=ended)

    def tell(self, story: str, *, scope: str | None = None) -> str:
        """Put the user's own account on the shelf, a turn to a paragraph, and request it. Gives its session."""
        # Redacted whole, since a secret may span paragraphs.
        if not (story := gate.Gate().clean(story, "the story").strip()):
            raise InvalidInput("the story is empty")
        # A line break within a paragraph is only wrapping, unless a list goes on.
        paragraphs = [re.sub(r"\s*\n(?!\s*(?:[-*•]|\d+[.)]) )\s*", " ", each) for each in re.split(r"\n\s*\n", story)]
        parts = [part for each in paragraphs for part in re.findall(_STORY_TURN, each, re.DOTALL)]
        session = f"story-{digest(story, self._desk.store.scope if scope is None else str(scope))[:12]}"
        turns = [Turn("user", part.strip(), key=str(number)) for number, part in enumerate(parts)]
        shelving.record(self._desk, session, turns, scope)
        self.request(session)
        return session

    def _request_imported(self, sources: Iterable["Source"]) -> None:
        """Request each conversation in these files, though an earlier import brought it, unless it is private."""
        from cingulum.importers.items import Said

        said = (item for source in sources for item in source.read() if isinstance(item, Said))
        private = set(Capture(self._desk).excluded()["sessions"])
        for session in dict.fromkeys(item.conversation.id for item in said):
            with suppress(InvalidInput):  # The import has reported it.
                if _named(session) not in private:
                    self.request(session)

    def require_model(self) -> None:
        """For a caller to fail before it shelves or queues anything."""
        if not self._desk.models.invited:
            raise ModelUnavailable(NO_MODEL)

    def retry(self, session: str | None = None) -> None:
        """Make due at once what has failed, or was given up on."""
        with self._desk.writing(self._operation()) as write:
            readings.retry(write, _named(session))

    def is_due(self, session: str | None = None) -> bool:
        """Whether `run` would find work."""
        desk = self._desk
        return bool(
            readings.next_due(desk.store, desk.clock(), _named(session), uninvited=bool(desk.models.background))
        )

    def run(self, session: str | None = None, *, progress: Progress | None = None) -> Extracted:
        """Read what is due, of one session or of all. What another thread or process is reading is left to it."""
        if not self.is_due(session):
            return Extracted(waiting=self.waiting())
        if not self._desk.models.invited:
            return Extracted(failures=[f"Nothing was read: {NO_MODEL}."], waiting=self.waiting())
        from cingulum.extraction.worker import Worker

        worker = Worker(self._desk, self._keeper, self._operation())
        worker.run(_named(session), progress)
        return replace(worker.report, waiting=self.waiting())

    def waiting(self) -> int:
        """How many sessions have turns in the queue."""
        return len({row.session for row in readings.unread(self._desk.store)})

    def problems(self) -> list[str]:
        """What holds the queue up, in sentences."""
        failed = {(row.failure, row.session) for row in readings.unread(self._desk.store) if row.failure}
        counts = Counter(failure for failure, _ in failed)
        return [
            f"Extraction of {plural(count, 'session')} {_FAILURES[failure]}."
            for failure, count in sorted(counts.items())
        ]

    def _operation(self) -> Operation:
        return self._desk.operation("extract", deliberate=False)

    def _queue(self, session: str, *, invited: bool, at_once: bool) -> bool:
        session, settings = gate.name(session, "a session's id"), self._desk.settings.extract
        with self._desk.writing(self._operation()) as write:
            if (header := shelf.header(write, session)) is None:
                return False
            row, end = readings.head(write, session), header.next_position
            is_due = at_once or 0 < settings.every <= readings.replies_from(write, session, row.position)
            due_at = write.now + timedelta(seconds=0 if is_due else settings.idle_seconds)
            if row.position < row.until == end:  # With nothing new, it has been idle all along.
                due_at = min(due_at, row.due_at)
            readings.change(write, row, until=end, invited=end if invited else row.invited, due_at=due_at)
        return is_due
