"""What the person types: the prompt and its keys, its history, and the terminal's manners while a reply comes."""

import asyncio
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app, run_in_terminal
from prompt_toolkit.completion import Completer
from prompt_toolkit.filters import Condition, is_searching
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.input.typeahead import get_typeahead, store_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from cingulum.cli.talk.screen import QUIET, Screen
from cingulum.display.text import harmless

NEWS_SECONDS = 0.5
# A second Ctrl-C this soon is impatience, and would cut into the keeping of the reply.
GRACE_SECONDS = 2.0


class Ended(KeyboardInterrupt):
    """The window was closed, or the process was told to end. A reply is kept as it is on Ctrl-C."""


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter", filter=~is_searching)
    def send(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.document.text_before_cursor.endswith("\\"):
            buffer.delete_before_cursor()
            buffer.insert_text("\n")
        elif buffer.text.strip():
            buffer.validate_and_handle()

    @keys.add("escape", "enter")
    @keys.add("c-j")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    return keys


class Keyboard:
    """`earlier` is the history, oldest first. It is held in no file, which `erase` would have to reach."""

    def __init__(self, screen: Screen, earlier: Iterable[str], completer: Completer) -> None:
        self._screen = screen
        self._session = PromptSession[str](
            multiline=True,
            prompt_continuation=lambda width, *_: " " * width,
            history=InMemoryHistory([harmless(each) for each in earlier]),
            key_bindings=_keys(),
            completer=completer,
            complete_while_typing=Condition(lambda: get_app().current_buffer.text.startswith("/")),
            enable_suspend=True,
        )

    def read(self, label: str, news: Callable[[], list[str]]) -> str:
        """One message or command. `news` is shown above the prompt as it comes. Ctrl-D raises EOFError."""
        session = self._session
        while True:
            try:
                return session.prompt(
                    [("bold fg:ansicyan", f"{label}› ")],
                    pre_run=lambda: self._listen(news),
                )
            except Ended:
                raise
            except KeyboardInterrupt:
                if typed := session.default_buffer.text.strip():
                    session.history.append_string(session.default_buffer.text)
                self._screen.say("Set aside; ↑ brings it back." if typed else "Ctrl-D leaves.", style=QUIET)

    def agrees(self, question: str) -> bool:
        """What was typed before the question appeared is no answer to it, and waits for the next prompt."""
        source = self._session.input
        early = [*get_typeahead(source), *source.read_keys(), *source.flush_keys()]
        self._screen.say(question)
        try:
            return PromptSession[str]().prompt("[yes/NO] ").strip().lower() in ("y", "yes")
        except EOFError:
            return False
        finally:
            store_typeahead(source, early)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """While a reply comes, a paste stays one message, and Ctrl-C pressed twice counts once."""
        last = -GRACE_SECONDS

        def interrupt(*_: object) -> None:
            nonlocal last
            if time.monotonic() - last >= GRACE_SECONDS:
                last = time.monotonic()
                raise KeyboardInterrupt

        output, before = self._session.output, signal.signal(signal.SIGINT, interrupt)
        try:
            output.enable_bracketed_paste()
            output.flush()
            yield
        finally:
            signal.signal(signal.SIGINT, before)
            output.disable_bracketed_paste()
            output.flush()

    def _listen(self, news: Callable[[], list[str]]) -> None:
        async def relay() -> None:
            while True:
                await asyncio.sleep(NEWS_SECONDS)
                for line in news():
                    await run_in_terminal(partial(self._screen.aside, line))

        self._session.app.create_background_task(relay())


def end_gently() -> None:
    def end(*_: object) -> None:
        raise Ended

    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), end)


@contextmanager
def typing_ahead() -> Iterator[None]:
    """Keys pressed during a reply are not echoed into it, and wait for the prompt, even past a Ctrl-C."""
    if sys.platform == "win32":  # Its console echoes only while it is being read.
        yield
        return
    import termios
    import tty

    before, quiet = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    quiet[tty.IFLAG] &= ~termios.ICRNL
    quiet[tty.LFLAG] = quiet[tty.LFLAG] & ~(termios.ECHO | termios.ICANON) | termios.NOFLSH
    quiet[tty.CC][termios.VMIN], quiet[tty.CC][termios.VTIME] = 1, 0
    termios.tcsetattr(sys.stdin, termios.TCSANOW, quiet)
    try:
        yield
    finally:
        with suppress(termios.error):  # The window may be gone.
            termios.tcsetattr(sys.stdin, termios.TCSANOW, before)
