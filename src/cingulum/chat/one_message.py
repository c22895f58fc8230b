"""A chat that lasts for one message, for a door that is lent its brain a request at a time."""

import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue

from cingulum.brain import Brain
from cingulum.chat import behind
from cingulum.chat.chat import Chat
from cingulum.chat.reply import Reply
from cingulum.chat.scribe import AUDIT, CLOSING_SECONDS, SOURCE, Scribe
from cingulum.chat.tools import Function, Tools
from cingulum.errors import Error, NotFound
from cingulum.intake.language import Models
from cingulum.models.language.chain import Chain
from cingulum.records import Finding, Mode, Piece, Session

# How soon a listener who has left is noticed, while the model is silent.
PULSE_SECONDS = 0.25


@dataclass(frozen=True, slots=True)
class Begun:
    session: str


@dataclass(frozen=True, slots=True)
class Afterwards:
    findings: Sequence[Finding]
    news: Sequence[str]


Event = Begun | Piece | Reply | Afterwards


class Stopped(Error):
    """Nobody listens any more."""


class _Passing(Chat):
    def __init__(self, brain: Brain, session: str | None, chain: Chain, discreet: Callable[[str], str] | None) -> None:
        self._discreet = discreet
        super().__init__(brain, session)
        self._chain = chain

    def send_and_leave(self, message: str, mode: Mode | None, tell: Callable[[Event], None]) -> None:
        """The conversation is left open, for the next message to resume."""
        findings: Sequence[Finding] = ()
        try:
            tell(Begun(self.session))
            reply = self.send(message, tell, mode=mode)
            self._scribe.settle(CLOSING_SECONDS)  # The next message reads this one from the shelf.
            tell(reply)
            with suppress(Error):  # It is in the news.
                findings = reply.findings
        finally:
            self._scribe.close(waits=True, extracts=False)
        tell(Afterwards(findings, [line for line in self.news() if not line.startswith(AUDIT)]))

    def _equipped(self, tools: Sequence[Function], confirm: Callable[[str], bool] | None) -> tuple[Scribe, Tools]:
        scribe = Scribe(self._brain, stays=False)
        return scribe, Tools(self._brain, scribe, lambda: self._speaking_in, tools, confirm, self._discreet)


def resumable(brain: Brain, id: str) -> Session | None:
    """The chat with this id, unless it is gone, or is another kind of conversation or another scope's."""
    try:
        found = brain.read(id, start=0, limit=1)
    except NotFound:
        return None
    session = found.session
    return session if found.turns and (session.source, session.scope) == (SOURCE, brain.scope) else None


def answer(
    brain: Brain, session: str | None, message: str, mode: Mode | None, discreet: Callable[[str], str]
) -> Generator[Event | None, None, None]:
    """What happens, and None as a pulse while nothing does. Closing it hangs up on the model.

    However it ends, it first waits for the threads that it began.
    """
    crew, stopped, events = _crew(brain), threading.Event(), SimpleQueue[Event | None]()
    # Its own line to the models, so that hanging up drops nobody else's request.
    models = Models(brain.settings.model, brain.path, brain._desk.store.owner, brain.clock)

    def tell(event: Event) -> None:
        if stopped.is_set():
            raise Stopped
        events.put(event)

    def work() -> None:
        chat = _Passing(brain, session, models.chat, discreet if brain._desk.served else None)
        chat.send_and_leave(message, mode, tell)

    answering = behind.start(partial(crew.do, work))
    answering.add_done_callback(lambda _: events.put(None))
    try:
        while not (answering.done() and events.empty()):
            try:
                yield events.get(timeout=PULSE_SECONDS)
            except Empty:
                yield None
        answering.result()
    finally:
        stopped.set()
        models._close()
        wait([answering])
        wait(crew.started, CLOSING_SECONDS)


def end(brain: Brain, session: str) -> None:
    """Queue it for the extractor, and judge it."""
    crew = _crew(brain)
    crew.do(partial(brain.extraction.request, session))
    crew.do(partial(brain.conclude, session))


def _crew(brain: Brain) -> behind.Crew:
    """Whoever typed the message, it is a model that acts on it. In an organisation the member is still named."""
    _, colon, member = brain._desk.actor.partition(":")
    return behind.Crew(partial(brain._acting, f"agent{colon}{member}", brain.scope, brain._desk.circle))
