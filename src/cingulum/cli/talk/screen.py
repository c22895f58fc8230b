"""What the chat draws: plain lines, and a reply as it streams."""

import time
from collections.abc import Iterable
from contextlib import AbstractContextManager
from math import ceil
from typing import Self

from rich.console import Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text
from rich.theme import Theme

from cingulum.chat.reply import Reply
from cingulum.cli.drawing import Console
from cingulum.cli.talk import markdown, plain
from cingulum.display.text import harmless
from cingulum.records import Piece

QUIET, WARNING = "dim", "yellow"
FRAMES_A_SECOND = 12
# Rows of the terminal that the moving part leaves free.
MARGIN = 4
INDENT = "  "
THINKING_ROWS, STEP_ROWS = 3, 2
MEMORY_LINES = 6
LONG_BLOCK = 2000


class Screen:
    """Everything is printed as `Text`, so nothing in it is taken for Rich's markup."""

    def __init__(self) -> None:
        self.console = Console(theme=Theme({"markdown.code": "cyan"}), highlight=False)

    def say(self, *lines: str, style: str = "") -> None:
        for line in lines:
            self.console.print(Text(harmless(line), style))

    def aside(self, line: str, style: str = QUIET, *, rows: int | None = None) -> None:
        """Set in from the margin, so that it is not taken for the reply, and cut to `rows`."""
        lines = self.set_in(line if rows is None else " ".join(line.split()), style)
        if rows and lines[rows:]:
            lines[rows - 1].truncate(self.console.width - 1)
            lines[rows - 1].append("…", style)
        self.console.print(Group(*lines[:rows]))

    def set_in(self, words: str, style: str) -> list[Text]:
        lines = Text(harmless(words), style).wrap(self.console, max(1, self.console.width - len(INDENT)))
        for line in lines:
            line.rstrip()
        return [Text(INDENT) + line for line in lines]

    def markdown(self, source: str) -> None:
        if lines := markdown.rendered(source, self.console):
            self.console.print(Group(*lines))


class _Live(Live):
    def held(self) -> AbstractContextManager[object]:
        """Rich works out how much to erase before it prints, so no frame may be drawn in between."""
        return self._lock


class Stream:
    """Draws one reply. What fits on the screen stays open to change; whole blocks above that go to the scrollback."""

    def __init__(self, screen: Screen) -> None:
        self.thinking = ""
        self._screen, self._console = screen, screen.console
        self._thought = ""
        # What was said before each tool; and since the last one, what is printed for good and what is not yet.
        self._earlier: list[str] = []
        self._printed = self._open = ""
        self._last_was_aside: bool | None = None
        self._memories = 0
        self._next_scroll = 0.0
        self._noticed: set[str] = set()
        self._spinner = Spinner("dots", Text("Ctrl-C stops", QUIET), style=QUIET)
        self._live = _Live(
            console=self._console, get_renderable=self._moving, refresh_per_second=FRAMES_A_SECOND, transient=True
        )

    def __enter__(self) -> Self:
        self.resume()
        return self

    def __exit__(self, *_: object) -> None:
        self.pause()

    def resume(self) -> None:
        self._live.start(refresh=True)

    def pause(self) -> None:
        """Print all that has come, and give up the terminal."""
        try:
            self._flush()
        finally:
            self._live.stop()

    def take(self, piece: Piece) -> None:
        match piece.kind:
            case "thinking":
                self.thinking += piece.text
                self._thought += piece.text
            case "text":
                self._fold_thought()
                self._open += piece.text
                if "\n" in piece.text:
                    self._scroll()
            case "restart":
                self._open = self._thought = ""
                self._void("That was broken off. It begins again:")
            case "tool":
                self._flush()
                self._earlier.append(self._printed)
                self._printed = ""
                self.aside(f"→ {piece.text}", rows=STEP_ROWS)
            case "memory":
                self._memories += 1
                if self._memories <= MEMORY_LINES:
                    self.aside(f"memory: {piece.text}", rows=STEP_ROWS)
                elif self._memories == MEMORY_LINES + 1:
                    self.aside("memory: and more")
            case "mode":
                self.aside(f"mode: {piece.text}")
            case "notice":
                self._notice([piece.text])

    def finish(self, reply: Reply) -> None:
        """Put the final text in the place of the streamed one."""
        final = reply.text.strip()
        for said in self._earlier:
            final = final.removeprefix(said.strip()).lstrip()
        printed = self._printed.strip()
        if final.startswith(printed):
            self._open = final.removeprefix(printed)
        else:
            self._open = ""
            self._void("The reply was corrected. As it stands:")
            self._open = final
        self._flush()
        for line in plain.sources(reply.sources):
            self.aside(line, rows=STEP_ROWS)
        self._notice(reply.notices)

    def _notice(self, notices: Iterable[str]) -> None:
        for notice in notices:
            if notice not in self._noticed:
                self._noticed.add(notice)
                self.aside(notice, WARNING)

    def _void(self, why: str) -> None:
        if self._printed.strip():
            self.aside(why, WARNING)
        self._printed = ""

    def aside(self, line: str, style: str = QUIET, *, rows: int | None = None) -> None:
        with self._live.held():
            self._live.refresh()
            if self._last_was_aside is False:
                self._console.line()
            self._last_was_aside = True
            self._screen.aside(line, style, rows=rows)

    def _fold_thought(self) -> None:
        thought, self._thought = " ".join(self._thought.split()), ""
        if thought:
            self.aside(f"thinking: {thought[: 2 * self._console.width]}", rows=1)

    def _flush(self) -> None:
        self._fold_thought()
        self._print(len(self._open))

    def _print(self, characters: int) -> None:
        source = self._open[:characters]
        lines = markdown.rendered(source, self._console)
        with self._live.held():
            self._printed, self._open = self._printed + source, self._open[characters:]
            if lines:
                gap, self._last_was_aside = self._gap(), False
                self._live.refresh()
                self._console.print(Group(*gap, *lines))

    def _gap(self) -> list[Text]:
        return [] if self._last_was_aside is None else [Text()]

    def _scroll(self) -> None:
        # Parsing a long block again for each of its lines would take longer than the model does to write it.
        if len(self._open) > LONG_BLOCK and time.monotonic() < self._next_scroll:
            return
        width, height = self._console.size
        if sum(ceil(len(line) / width) or 1 for line in self._open.split("\n")) > height - MARGIN:
            self._print(markdown.settled(self._open))
        self._next_scroll = time.monotonic() + 1 / FRAMES_A_SECOND

    def _moving(self) -> RenderableType:
        """Called by the thread that draws. It is never taller than the screen, or it could not be erased."""
        rows = max(1, self._console.height - MARGIN)
        lines = self._open.split("\n")
        # Of a long block only the end is seen, and its first two lines say whether it is code or a table.
        source = "\n".join(lines[:2] + lines[max(2, len(lines) - 2 * rows) :])
        said = markdown.rendered(source, self._console)
        shown: list[RenderableType] = [*self._gap(), *said] if said else []
        if thought := " ".join(self._thought[-self._console.width * THINKING_ROWS * 2 :].split()):
            shown += self._screen.set_in(thought, QUIET)[-THINKING_ROWS:]
        return Group(*shown[-rows:], self._spinner)
