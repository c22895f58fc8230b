"""Each way into a brain, as a function that gives the refusal, or "" if the input was taken.

They take over the process's standard streams, so each runs in a child of its own, in an empty folder.
"""

import json
import os
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx2

import cingulum
from cingulum import cli
from cingulum.hooks import command
from cingulum.mcp import server as mcp
from cingulum.server.server import Server
from cingulum.store import tokens
from cingulum.tenants import Tenants

Chunks = Iterable[bytes]
_HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "limits", "version": "1"}}


def python(**given: Any) -> str:
    with cingulum.open() as brain:
        return "" if brain.get(brain.remember(**given).id) else "lost"


def terminal(*words: str, stdin: Chunks = ()) -> str:
    _feed(stdin)
    sys.argv = ["cingulum", *words]
    with _complaints() as said:
        status = cli._run()
    return (said.read_text() or f"status {status}") if status else ""


def hook(stdin: Chunks) -> str:
    _feed(stdin)
    sys.argv = ["cingulum-hook", "claude-code"]
    with _complaints() as said:
        command.Run().work()
    return said.read_text()


def mcp_call(arguments: Chunks) -> Iterator[bytes]:
    yield b'{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "remember", "arguments": '
    yield from arguments
    yield b"}}\n"


def mcp_stdio(arguments: Chunks) -> str:
    answers, answered = os.pipe()
    os.dup2(answered, 1)
    got: list[dict[str, Any]] = []

    def talk() -> Iterator[bytes]:
        with os.fdopen(answers, "rb", closefd=False) as lines:
            yield json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": _HELLO}).encode() + b"\n"
            lines.readline()
            yield b'{"jsonrpc": "2.0", "method": "notifications/initialized"}\n'
            yield from mcp_call(arguments)
            got.append(json.loads(lines.readline()))

    _feed(talk())
    with cingulum.open() as brain, _complaints():
        mcp.serve(brain)
    return _mcp_refusal(got[0])


def http(path: str, body: Chunks) -> str:
    Path("server").mkdir()
    tenants = Tenants(Path("server").absolute(), None)
    server = Server(tenants, port=0)
    threading.Thread(target=server.run, daemon=True).start()
    headers = {
        "Authorization": f"Bearer {tokens.create(tenants.database, 'ada', 'person', ())[1]}",
        "Content-Type": "application/json" if "?" not in path else "application/octet-stream",
        "Accept": "application/json, text/event-stream",
    }
    response = httpx2.post(server.url + path, content=iter(body), headers=headers, trust_env=False, timeout=None)
    if response.status_code != 200:
        return response.text
    answer = response.json()
    return _mcp_refusal(answer) if path == "/mcp" else str(answer.get("problems") or answer.get("refused") or "")


def imported(path: Path) -> str:
    with cingulum.open() as brain:
        problems = brain.import_from(path).problems
        kept = brain.memories(scope="*") or brain.sessions(scope="*")
    return "; ".join(each.message for each in problems) or ("" if kept else "nothing was kept")


def installed(path: Path) -> str:
    with cingulum.open() as brain:
        return "; ".join(brain.skills.install(path).refused.values()) or ("" if brain.skills.list() else "not kept")


def memory_file(path: Path) -> str:
    with cingulum.open() as brain:
        (brain.path / "memories").mkdir(exist_ok=True)
        path.rename(brain.path / "memories" / "note.md")
        brain.files.sync()
        return "; ".join(brain.files.problems()) or ("" if brain.memories(scope="*") else "nothing was kept")


def config(path: Path) -> str:
    (folder := Path(os.environ["CINGULUM_HOME"])).mkdir()
    path.rename(folder / "config.toml")
    cingulum.open().close()
    return ""


def _mcp_refusal(answer: dict[str, Any]) -> str:
    return json.dumps(answer) if "error" in answer or answer["result"].get("isError") else ""


def _feed(chunks: Chunks) -> None:
    reading, writing = os.pipe()
    os.dup2(reading, 0)

    def write() -> None:
        with suppress(BrokenPipeError), os.fdopen(writing, "wb") as pipe:
            for chunk in chunks:
                pipe.write(chunk)
                pipe.flush()

    threading.Thread(target=write, daemon=True).start()


@contextmanager
def _complaints() -> Iterator[Path]:
    with (said := Path("stderr")).open("w") as file:
        os.dup2(file.fileno(), 2)
        yield said
        sys.stderr.flush()
