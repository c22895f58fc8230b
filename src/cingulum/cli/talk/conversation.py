"""The chat at a terminal: read, send, draw, and leave with nothing lost."""

from collections.abc import Iterator
from contextlib import suppress

from cingulum.brain import Brain
from cingulum.chat.chat import Chat
from cingulum.chat.reply import Reply
from cingulum.cli.talk import keyboard, plain, slash
from cingulum.cli.talk.screen import QUIET, WARNING, Screen, Stream
from cingulum.display import text
from cingulum.errors import Error, NotFound
from cingulum.records import Mode, StoredTurn, Usage

HISTORY_CHATS, HISTORY_TURNS = 10, 200
REPLAYED_MESSAGES = 3


class Conversation:
    def __init__(self, brain: Brain, mode: Mode | None) -> None:
        self.brain = brain
        self.chat = Chat(brain, mode=mode, confirm=self._confirm)
        self.screen = Screen()
        self.usage = Usage()
        # The last message, and what came of it.
        self.message = ""
        self.reply: Reply | None = None
        self.stream = Stream(self.screen)
        self._spoke = False
        self._keyboard = keyboard.Keyboard(self.screen, self._history(), slash.Completions(self))

    def run(self, resume: str | None) -> None:
        keyboard.end_gently()
        try:
            with keyboard.typing_ahead():
                self._greet(resume)
                with suppress(EOFError):
                    while True:
                        self._take_turn()
                self._leave()
        except keyboard.Ended:
            pass
        finally:
            self.chat.close(wait=False)

    def send(self, message: str, mode: Mode | None = None) -> None:
        self.message, self.reply, self.stream, self._spoke = message, None, Stream(self.screen), True
        try:
            with self._keyboard.waiting(), self.stream:
                self.reply = self.chat.send(message, self.stream.take, mode=mode)
                self.usage += self.reply.usage
                self.stream.finish(self.reply)
        except keyboard.Ended:
            raise
        except KeyboardInterrupt:
            self.stream.aside("Stopped. What was said so far is kept.", WARNING)
        except Error as error:
            self.stream.aside(f"{error}\n/retry sends the message again.", "red")

    def switch(self, id: str | None) -> None:
        """None begins a new chat, and "" goes back to the latest other one."""
        if id is None:
            self.chat.switch(None)
        else:
            plain.resume(self.chat, id)
        self.message, self.reply, self.stream = "", None, Stream(self.screen)
        if id is not None:
            self._replay()

    def _greet(self, resume: str | None) -> None:
        if resume is not None:
            plain.resume(self.chat, resume)
        models = ", then ".join(self.brain.models.chat.names)
        self.screen.say(f"Cingulum · {models} · {text.scope_name(self.brain.scope)} scope", style="bold")
        self.screen.say(plain.KEPT, "/help lists the commands and keys. Ctrl-D leaves.", style=QUIET)
        if resume is not None:
            self._replay()

    def _take_turn(self) -> None:
        try:
            self._tell_news()
            self.screen.say("")
            typed = self._keyboard.read("" if self.chat.mode == "auto" else f"{self.chat.mode} ", self.chat.news)
            if not slash.obeyed(self, typed):
                self.send(typed.strip())
        except keyboard.Ended:
            raise
        except KeyboardInterrupt:
            self.screen.aside("Stopped.", WARNING)
        except Error as error:
            self.screen.aside(str(error), "red")

    def _leave(self) -> None:
        if self._spoke:
            try:
                with self.screen.console.status("Choosing what to remember. Ctrl-C leaves that for later."):
                    self.chat.close()
            except KeyboardInterrupt:
                self.screen.say("The rest is left for later.", style=QUIET)
        self._tell_news()
        if self.message:
            self.screen.say(f"`cingulum chat --resume {self.chat.session}` goes on from here.", style=QUIET)

    def _tell_news(self) -> None:
        for line in self.chat.news():
            self.screen.aside(line)

    def _confirm(self, question: str) -> bool:
        self.stream.pause()
        try:
            return self._keyboard.agrees(question)
        finally:
            self.stream.resume()

    def _replay(self) -> None:
        with suppress(NotFound):  # Nothing has been said in it yet.
            self.screen.say("", f"Resumed {text.session_line(self.brain.read(self.chat.session, limit=1).session)}")
            turns = self._ending(self.chat.session)
            asked = [number for number, turn in enumerate(turns) if turn.speaker == "user"]
            for turn in turns[min(asked[-REPLAYED_MESSAGES:], default=0) :]:
                self.screen.say("")
                if turn.speaker == "user":
                    self.message = turn.text
                    self.screen.say("› " + turn.text.replace("\n", "\n  "), style="bold")
                else:
                    self.screen.markdown(turn.text)

    def _history(self) -> Iterator[str]:
        for session in reversed(self.chat.sessions(HISTORY_CHATS)):
            yield from (turn.text for turn in self._ending(session.id) if turn.speaker == "user")

    def _ending(self, session: str) -> list[StoredTurn]:
        start = max(0, self.brain.read(session, limit=1).session.turns - HISTORY_TURNS)
        turns = self.brain.read(session, start=start).turns
        return [turn for turn in turns if turn.text and turn.speaker in ("user", "assistant")]
