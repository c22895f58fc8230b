"""The command in a real pseudo-terminal, read through a terminal emulator as a person would see it."""

import os
import select
import subprocess
import sys
import time

import pyte
import pytest
from helpers import COMMAND

pty = pytest.importorskip("pty")
ENTER, UP, TAB, ALT_ENTER, CTRL_C, CTRL_D = "\r", "\x1b[A", "\t", "\x1b\r", "\x03", "\x04"
PATIENCE_SECONDS = 60
# Only a controlling terminal turns Ctrl-C into a signal.
_TAKE_CONTROL = "import fcntl,os,sys,termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0); os.execv(sys.argv[1], sys.argv[1:])"


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


class Emulator(pyte.HistoryScreen):
    def __init__(self, columns=80, rows=24):
        super().__init__(columns, rows, history=10_000)
        self.feed = pyte.ByteStream(self).feed

    def text(self):
        """The scrollback, and then the screen."""
        columns = range(self.columns)
        above = ["".join(line[column].data for column in columns) for line in self.history.top]
        return "\n".join(line.rstrip() for line in [*above, *self.display]).rstrip()


class Terminal:
    def __init__(self, *arguments, columns=100, rows=24):
        import termios

        self._main, self.side = pty.openpty()
        termios.tcsetwinsize(self.side, (rows, columns))
        self.raw, self.screen = b"", Emulator(columns, rows)
        self.screen.write_process_input = self.type
        env = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES", "NO_COLOR")}
        self.process = subprocess.Popen(
            [sys.executable, "-S", "-c", _TAKE_CONTROL, COMMAND, *map(str, arguments)],
            env=env | {"TERM": "xterm-256color"},
            start_new_session=True,
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.side),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._main)
        os.close(self.side)

    @property
    def text(self):
        return self.screen.text()

    def type(self, keys):
        os.write(self._main, keys.encode())

    def see(self, words, times=1):
        self.until(lambda: self.text.count(words) >= times, words)

    def answer(self, prompt, keys):
        """Type once the cursor waits after this prompt."""
        self.at(prompt)
        self.type(keys)

    def at(self, prompt):
        cursor = self.screen.cursor
        self.until(lambda: self.screen.display[cursor.y][: cursor.x].rstrip().endswith(prompt), prompt)

    def say(self, message, *, see):
        before = self.text.count(see)
        self.answer("›", message + ENTER)
        self.see(see, before + 1)

    def status(self):
        self.until(lambda: self.process.poll() is not None, "the end")
        return self.process.returncode

    def until(self, condition, what):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            ended = self.process.poll() is not None
            while select.select([self._main], [], [], 0.01)[0]:
                data = os.read(self._main, 65536)
                self.raw += data
                self.screen.feed(data)
            if condition():
                return
            if ended:
                break
        pytest.fail(f"waited in vain for {what!r}:\n{self.text}")
