"""`cingulum.Chat`: an assistant with the brain's identity and memory."""

import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Self, cast

from cingulum.brain import Brain
from cingulum.chat import prompt, routing
from cingulum.chat.answering import Answering
from cingulum.chat.history import SMALLEST_WINDOW, History
from cingulum.chat.looking import Looking
from cingulum.chat.reply import Reply
from cingulum.chat.scribe import BRIEF_SECONDS, SOURCE, Scribe
from cingulum.chat.speaking import Speaking
from cingulum.chat.tools import Function, Tools
from cingulum.cognition.fence import without_fenced
from cingulum.errors import Error, InvalidInput, ModelUnavailable, NotFound
from cingulum.intake import gate
from cingulum.models.language.messages import Listener
from cingulum.records import Mode, Piece, Session, Turn

TITLE_CHARACTERS = 80
NO_MODEL = (
    "no language model is set up; name one with --model, CINGULUM_MODEL or model.chat in config.toml, "
    'such as "ollama:qwen3" or "anthropic:claude-sonnet-5-6"'
)


def earlier(brain: Brain, limit: int = 20) -> list[Session]:
    """The latest chats, each under its opening words."""
    found = brain.sessions(source=SOURCE, limit=limit)
    openings = [brain.read(each.id, limit=1).turns for each in found]
    titles = [" ".join(turns[0].text.split())[:TITLE_CHARACTERS] if turns else "" for turns in openings]
    return [replace(each, title=each.title or title) for each, title in zip(found, titles, strict=True)]


class Chat:
    """One conversation at a time, which goes on the shelf. `session` resumes an earlier one.

    `mode` pins a mode. `tools` are plain functions with annotations and a docstring. `confirm` is asked before the
    model may forget something; without it, the model cannot.
    """

    def __init__(
        self,
        brain: Brain,
        session: str | None = None,
        *,
        mode: Mode | None = None,
        tools: Sequence[Function] = (),
        confirm: Callable[[str], bool] | None = None,
    ) -> None:
        if not brain.models.chat:
            raise ModelUnavailable(NO_MODEL)
        if brain.settings.chat.window < SMALLEST_WINDOW:
            raise InvalidInput(f"chat.window must be at least {SMALLEST_WINDOW} tokens")
        self.mode: Mode = gate.choice(mode or cast(Mode, brain.settings.chat.mode), Mode, "the mode")
        self._brain, self._chain = brain, brain.models.chat
        self._scribe, self._tools = self._equipped(tools, confirm)
        self._lock = threading.Lock()
        self._core = "", ""
        self._has_spoken = self._is_closed = self._is_used = False
        self.switch(session)
        self._scribe.keep_time()  # Only once nothing can be refused, or nobody would stop it.
        self._looking = Looking(brain)

    def send(self, message: str, on: Listener | None = None, *, mode: Mode | None = None) -> Reply:
        """Answer a message. `on` hears each `Piece` as it comes, and the reply's text is the final one.

        If it is interrupted or the model fails, the message and the words so far are kept.
        """
        with self._lock:
            try:
                return self._answer(message, self.session, on, mode)
            finally:
                if self._has_spoken and not self._is_closed:
                    self._scribe.settle(BRIEF_SECONDS)
                    self._scribe.after_reply(self.session)

    def ask(self, question: str, on: Listener | None = None, *, mode: Mode | None = None) -> Reply:
        """Answer one question from memory, with citations, apart from the conversation. It is not shelved."""
        with self._lock:
            return self._answer(question, None, on, mode)

    def sessions(self, limit: int = 20) -> list[Session]:
        """The latest chats, each under its opening words."""
        self._scribe.settle()
        return earlier(self._brain, limit)

    def switch(self, session: str | None = None) -> None:
        """Go on with an earlier session, or begin a new one."""
        with self._lock:
            self._scribe.settle()
            past = None if session is None else self._brain.read(session, start=0)
            if self._has_spoken:
                self._scribe.end(self.session)
            self.session: str = past.session.id if past else _new_id("chat")
            self._history = History(self._brain.settings.chat.window, past.turns if past else ())
            self._has_spoken = False
            self._skills: str | None = None

    def news(self) -> list[str]:
        """What has happened behind the replies since this was last asked: memories kept, audits and failures."""
        return self._scribe.news()

    def close(self, wait: bool = True) -> None:
        """Finish writing, and extract the conversation's facts. Without `wait`, that stays queued for later."""
        if self._is_closed:
            return
        self._is_closed = True
        if self._has_spoken:
            self._scribe.end(self.session)
        self._scribe.close(waits=wait, extracts=wait and self._is_used)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.close(wait=failure is None)

    def _equipped(self, tools: Sequence[Function], confirm: Callable[[str], bool] | None) -> tuple[Scribe, Tools]:
        scribe = Scribe(self._brain)
        return scribe, Tools(self._brain, scribe, lambda: self._speaking_in, tools, confirm)

    def _answer(self, message: str, conversation: str | None, on: Listener | None, mode: Mode | None) -> Reply:
        if self._is_closed:
            raise InvalidInput("the chat is closed")
        if not without_fenced(message := gate.text(message, "the message")).strip():
            raise InvalidInput("the message is empty")
        chosen: Mode = gate.choice(mode or self.mode, Mode, "the mode")
        self._scribe.wake()
        self._tools.shown.clear()
        self._speaking_in = session = conversation or _new_id("ask")
        notices = self._scribe.settle(self._brain.settings.chat.recall_seconds, says_if_late=True)
        is_afresh = bool(conversation and self._drop_what_is_gone(notices)) or not self._has_spoken
        history = self._history if conversation else None

        def keep(turn: Turn) -> str:
            if history is None:
                return ""
            self._scribe.shelve(session, turn, history.quoted.update)
            self._has_spoken = self._is_used = True
            history.next += 1
            if turn.speaker == "tool":  # The model may want to read it next.
                self._scribe.settle(BRIEF_SECONDS)
            return f"Read {session} with start={history.next - 1} for all of it."

        speaking = Speaking(
            chain=self._chain,
            tools=self._tools,
            settings=self._brain.settings.chat,
            keep=keep,
            on=on or (lambda _: None),
            mode=routing.route(message) if chosen == "auto" else chosen,
            pinned=chosen != "auto",
        )
        speaking.on(Piece("mode", speaking.mode))
        for line in notices:
            speaking.notice(line)
        answering = Answering(
            brain=self._brain,
            looking=self._looking,
            scribe=self._scribe,
            speaking=speaking,
            history=history,
            session=session,
            system=self._stable(speaking),
            core=self._core[1],
            message=message,
        )
        reply = answering.run(start=is_afresh)
        if history is None:
            self._scribe.end(session)
        return reply

    def _drop_what_is_gone(self, notices: list[str]) -> bool:
        """Once anything in the window is forgotten or erased, it is read again from the shelf."""
        try:
            if not (self._history.quoted and self._brain.gone(list(self._history.quoted))):
                return False
            turns = self._brain.read(self.session, start=0).turns
        except NotFound:
            turns = ()
        except Error as error:
            notices.append(f"The window may hold what has been forgotten: {error}.")
            return False
        self._history = History(self._history.budget, turns)
        return True

    def _stable(self, speaking: Speaking) -> str:
        try:
            self._core = self._brain.core.identity(), self._brain.core.text()
        except Error as error:
            speaking.notice(f"The identity and core knowledge are as they were last read: {error}.")
        tools = self._tools.specs if speaking.chain.takes_tools else []
        if self._skills is None:  # Fixed for the session, so that the cache holds.
            try:
                self._skills = self._brain.skills.for_prompt()
            except Error as error:
                self._skills = ""
                speaking.notice(f"The skills could not be read: {error}.")
        return prompt.stable(*self._core, tools, self._brain.settings, self._skills)


def _new_id(kind: str) -> str:
    return f"{kind}-{secrets.token_hex(5)}"
