"""`cingulum-hook CLIENT [--brain PLACE]`. Whatever happens, it prints valid output and exits 0 in time.

It starts afresh for every message, so it and the few modules that it imports use little, and only Python's own.
"""

import _thread
import json
import os
import sys
import time

from cingulum.cognition.nesting import is_deeper
from cingulum.hooks import clients, line
from cingulum.hooks.clients import Fields
from cingulum.hooks.quarters import Quarters, default_folder

USAGE = f"usage: cingulum-hook {'|'.join(clients.EVENTS)} [--brain PLACE], with the event as JSON on standard input"
# A client writes its event at once. This only ends the wait on a pipe that nobody closes.
INPUT_SECONDS = 2.0
# A tool's result can hold a few images. Anything longer is drained and passed over.
MAX_INPUT_BYTES = 32_000_000
# As in `records`, which is too slow to import here.
MAX_NESTING = 100
# Where the answer matters, enough for a resident to start. A session's end is given one second by Codex.
PATIENCE_SECONDS = {"start": 4.5, "prompt": 4.5, "stop": 4.5, "end": 0.6, "probe": 60.0}
OTHER_PATIENCE_SECONDS = 2.5
# For leaving a note, once patience has run out.
GRACE_SECONDS = 0.5


class Run:
    """The work, on a thread that the main one can walk away from. `output` is fit to print at every moment."""

    def __init__(self) -> None:
        self.output: Fields = {}
        self.deadline = time.monotonic() + INPUT_SECONDS
        self.done = _thread.allocate_lock()
        self.done.acquire()

    def work(self) -> None:
        try:
            client, folder = _arguments(sys.argv[1:])
            self.output = clients.output(client, {}, {})
            if event := clients.event(client, _payload()):
                self.output = clients.output(client, event, {})
                patience = PATIENCE_SECONDS.get(event["kind"], OTHER_PATIENCE_SECONDS)
                self.deadline = time.monotonic() + patience + GRACE_SECONDS
                self.output = clients.output(client, event, _answer(folder, event, patience))
        except Exception as error:  # noqa: BLE001  Nothing may reach the client as a failure.
            cause = str(error) if isinstance(error, _PastLimit) else type(error).__name__
            _write(2, USAGE if isinstance(error, _Misuse) else f"cingulum-hook: passed over ({cause})")
        finally:
            self.done.release()


class _Misuse(Exception):
    pass


class _PastLimit(Exception):
    pass


def _arguments(given: list[str]) -> tuple[str, str]:
    words = [part for word in given for part in (word.split("=", 1) if word.startswith("--brain=") else [word])]
    folder = ""
    if "--brain" in words[:-1]:
        at = words.index("--brain")
        folder = words[at + 1]
        del words[at : at + 2]
    client = "gemini" if words == ["gemini-cli"] else " ".join(words)
    if client not in clients.EVENTS:
        raise _Misuse
    return client, folder or default_folder()


def _payload() -> object:
    """The JSON on standard input, as soon as it is whole. Bytes are read, so the console's encoding plays no part."""
    data = bytearray()
    tried = 0
    while chunk := os.read(0, 1 << 20):
        if len(data) <= MAX_INPUT_BYTES:
            data += chunk
            # Each try costs the whole length, so they are spaced ever wider.
            if chunk.rstrip().endswith(b"}") and len(data) > tried * 1.1:
                tried = len(data)
                try:
                    return _parsed(data)
                except ValueError:
                    continue
    if len(data) > MAX_INPUT_BYTES:
        raise _PastLimit(f"an event can have {MAX_INPUT_BYTES // 10**6} MB")
    return _parsed(data)


def _parsed(data: bytearray) -> object:
    try:
        value = json.loads(data.decode(json.detect_encoding(data), "replace"), strict=False)
        if not is_deeper(value, MAX_NESTING):
            return value
    except RecursionError:
        pass
    raise _PastLimit(f"the event is nested more than {MAX_NESTING} deep")


def _answer(brain: str, event: Fields, patience: float) -> Fields:
    try:
        quarters = Quarters(brain)
    except ValueError as error:
        return _notice(str(error)) if event["kind"] == "start" else {}
    try:
        answer = line.ask(quarters, event, patience)
    except line.Down as error:
        answer = {"down": str(error)}
    except (OSError, ValueError) as error:
        answer = {"down": f"{quarters.brain} cannot be used: {getattr(error, 'strerror', None) or error}"}
    if event["kind"] == "probe":
        return answer
    if "down" not in answer:
        if event["kind"] == "prompt":
            quarters.take_mark("told", event["session"])
        return answer
    try:
        quarters.leave_note(event)
        is_news = clients.shows_notices(event) and quarters.mark("told", event["session"])
    except (OSError, ValueError):  # With nowhere to remember having said it, say it when the session starts.
        is_news = event["kind"] == "start"
    return _notice(answer["down"]) if is_news else {}


def _notice(cause: str) -> Fields:
    return {"notice": f"Cingulum's memory is down: {cause}. The conversation goes on; `cingulum doctor` says more."}


def _write(descriptor: int, text: str) -> None:
    data = f"{text}\n".encode("ascii", "replace")
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    except OSError:
        return  # The client has stopped listening.


def main() -> None:
    try:
        run = Run()
        _thread.start_new_thread(run.work, ())
        # The deadline moves once the event is known, so it is looked at again and again.
        while not run.done.acquire(timeout=0.1) and time.monotonic() < run.deadline:
            pass
        _write(1, json.dumps(run.output))
    finally:
        os._exit(0)
