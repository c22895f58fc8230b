"""`brain.extraction`: queue conversations for a language model to read, and work the queue off."""

from datetime import timedelta

from cingulum.intake import gate
from cingulum.intake.desk import Desk
from cingulum.intake.keeper import Keeper
from cingulum.reports import Extracted
from cingulum.store import readings, shelf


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

    def run(self, session: str | None = None) -> Extracted:
        """Read what is due, of one session or of all. What another thread or process is reading is left to it."""
        return Extracted(waiting=self.waiting())

    def waiting(self) -> int:
        """How many sessions have turns in the queue."""
        return len({row.session for row in readings.unread(self._desk.store)})

    def _queue(self, session: str, *, invited: bool, at_once: bool) -> bool:
        session, settings = gate.name(session, "a session's id"), self._desk.settings.extract
        with self._desk.writing(self._desk.operation("queue", deliberate=False)) as write:
            if (header := shelf.header(write, session)) is None:
                return False
            row, end = readings.head(write, session), header.next_position
            is_due = at_once or 0 < settings.every <= readings.replies_from(write, session, row.position)
            due_at = write.now + timedelta(seconds=0 if is_due else settings.idle_seconds)
            readings.change(write, row, until=end, invited=end if invited else row.invited, due_at=due_at)
        return is_due
