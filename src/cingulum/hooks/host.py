"""The resident's open brain: it answers events, has them captured, and sleeps the brain when nothing happens."""

import gc
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cingulum import opening, settings
from cingulum.brain import Brain
from cingulum.errors import Error, ModelUnavailable
from cingulum.hooks import probe
from cingulum.hooks.answers import Answers
from cingulum.hooks.capture import Capturer
from cingulum.hooks.clients import Fields
from cingulum.hooks.events import Event
from cingulum.hooks.journal import cause, log
from cingulum.hooks.outage import Outage
from cingulum.hooks.quarters import Quarters
from cingulum.models import hub
from cingulum.models.choice import embedder_of
from cingulum.models.hosted import is_hosted
from cingulum.remote.address import Address
from cingulum.toolbox.heartbeat import Heartbeat

ACTOR = "hook"
SLEPT = "slept"
# Under a day, so that someone who stops at about the same hour each evening gets a night each time.
NIGHTS_APART_SECONDS = 20 * 3600
# Longer than a pause to read a reply, and short enough that a laptop is still open.
DROWSY_SECONDS = 300.0
# The hook that started the resident needs time to ask it something.
LEAST_IDLE_SECONDS = 1.0
TEND_SECONDS = 2.0
# No batch of turns takes so long, even behind another writer.
STUCK_SECONDS = 600.0
CONNECT_SECONDS, ANSWER_SECONDS = 1.5, 3.5


class Host:
    def __init__(self, quarters: Quarters, announce: Callable[[str], None]) -> None:
        chosen = settings.load(Path(quarters.home))
        self._quarters = quarters
        self._idle_seconds = max(chosen.hooks.idle_seconds, LEAST_IDLE_SECONDS)
        if quarters.server:
            self._brain, self._behind = _reach(quarters.server, chosen)
            self._outage = Outage(lambda: self._brain.capture.excluded())
        else:
            _load_model(chosen.embedder, announce)
            self._brain = self._behind = opening.open(quarters.brain, actor=ACTOR)
            self._outage = Outage()
        self._capturer = Capturer(self._behind, quarters, self._outage)
        self._answers = Answers(self._brain, quarters, self._capturer)
        self._heartbeat = Heartbeat(self._brain.beat)
        self._night: threading.Thread | None = None
        self._extracting: threading.Thread | None = None
        self._is_reading = False
        self._slept_at = at if isinstance(at := quarters.read(SLEPT).get("at"), float) else 0.0
        self._tended_at = time.monotonic()
        self._is_done = False
        self._failure = ""
        gc.freeze()  # Or a sweep through every module would now and then hold up an answer.

    def begin(self, early: list[Fields]) -> None:
        """`early` are the events that came before the brain was open, and were told that it was down."""
        self._capturer.begin()
        self._heartbeat.start()
        for fields in early:
            if fields["kind"] != "probe":
                self._capturer.take(Event(**fields))

    def handle(self, fields: Fields, send: Callable[[Fields], bool], *, is_awaited: bool) -> None:
        """`send` says whether the hook was still there. An event that it gave up on is only captured."""
        event = Event(**fields)
        if event.kind == "probe":
            send(self._guarded(event, self._probe))
            return
        if event.private and self._outage.cause:  # First, so that no capture that is waiting gets ahead of it.
            self._quarters.mark("private", event.session)
        down = self._outage.glance() if is_awaited else "it took too long to answer"
        answer = {"down": down} if down else self._guarded(event, self._answers.to)
        self._capturer.take(event)
        if not send(answer):
            self._answers.was_missed(event, answer)

    def tend(self, idle: float) -> bool:
        """Called often, with the seconds since the last request. True once it is time to leave."""
        is_asleep = bool(self._night and self._night.is_alive())
        if self._outage.cause:  # What is owed is noted in the quarters, for the next resident.
            return idle >= self._idle_seconds
        if is_asleep or self._capturer.is_busy():
            return False
        if idle >= min(DROWSY_SECONDS, self._idle_seconds) and self._is_tired():
            self._slept_at = time.time()
            self._night = threading.Thread(target=self._sleep, name="cingulum-sleep", daemon=True)
            self._night.start()
            return False
        self._is_done = idle >= self._idle_seconds and not self._is_reading
        if not self._is_done and time.monotonic() - self._tended_at > TEND_SECONDS:
            self._tended_at = time.monotonic()
            self._capturer.tend(self._idle_seconds)
            reads = not self._quarters.server and self._brain.models.background
            if reads and not (self._extracting and self._extracting.is_alive()):
                self._extracting = threading.Thread(target=self._extract, name="cingulum-extract", daemon=True)
                self._extracting.start()
        return self._is_done

    def is_stuck(self) -> bool:
        since = self._capturer.working_since
        return since is not None and time.monotonic() - since > STUCK_SECONDS

    def close(self) -> None:
        self._capturer.close(concluding=self._is_done)
        if not self._quarters.server:
            self._brain.models._close()  # A model may take minutes, and its work stays in the queue.
        for thread in filter(None, (self._night, self._extracting)):
            thread.join()
        self._heartbeat.stop()
        for brain in {self._brain, self._behind}:
            brain.close()

    def _guarded(self, event: Event, answer: Callable[[Event], Fields]) -> Fields:
        try:
            given = answer(event)
        except Exception as error:  # noqa: BLE001  Whatever it is, the hook is told.
            if self._outage.notice(error):
                return {"down": str(error)}
            if self._failure != cause(error):
                log.exception("%s failed.", event.name)
            self._failure = cause(error)
            return {"down": self._failure}
        if event.kind == "prompt":
            self._failure = ""
        return given

    def _probe(self, _: Event) -> Fields:
        return {**probe.run(self._brain), "failure": self._failure or self._capturer.failure}

    def _extract(self) -> None:
        """The log gets no model's error, which may quote a conversation. `status` says what holds the queue up."""
        try:
            self._is_reading = self._brain.extraction.is_due()
            if self._is_reading and self._brain.extraction.run().failures:
                log.warning(" ".join(self._brain.extraction.problems()) or "Extraction failed.")
        except Exception as error:  # noqa: BLE001  The hooks must go on.
            if self._failure != cause(error):
                log.exception("Extraction failed.")
            self._failure = cause(error)
        finally:
            self._is_reading = False

    def _is_tired(self) -> bool:
        """A clock that was put back does not keep the brain awake until it catches up. A server sleeps its own."""
        return not self._quarters.server and abs(time.time() - self._slept_at) >= NIGHTS_APART_SECONDS

    def _sleep(self) -> None:
        try:
            # Beforehand, so that a night that fails is not tried again and again.
            self._quarters.write({"at": self._slept_at}, SLEPT)
            night = self._brain.sleep()
            log.info("Sleep stopped: %s.", night.stopped) if night.stopped else log.info("Slept.")
        except (Error, OSError):
            log.exception("Sleep failed.")


def _reach(server: Address, chosen: settings.Settings) -> tuple[Brain, Brain]:
    """One for answers, which gives up before the hook does, and a more patient one for capture."""
    from cingulum.remote import opening as remote
    from cingulum.remote.line import Patience

    quick = Patience(connect_seconds=CONNECT_SECONDS, seconds=ANSWER_SECONDS, retries=0)
    return remote.open(server, chosen, ACTOR, patience=quick), remote.open(
        server, chosen, ACTOR, patience=Patience(retries=0)
    )


def _load_model(chosen: settings.EmbedderSettings, announce: Callable[[str], None]) -> None:
    # A hosted model has nothing to load, and one that is down must not delay the first hook.
    if not is_hosted(model := chosen.model) and (embedder := embedder_of(chosen)):
        if not (hub.find_local(model) or hub.is_folder(model)):
            announce(f"it is downloading the model {model}, which happens once")
        with suppress(ModelUnavailable):  # Recall goes on by words, and says so.
            embedder.embed(["ready"])
