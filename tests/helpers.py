import json
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import forked

COMMAND = str(Path(sys.executable).with_name("cingulum"))


def when(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


class Clock:
    def __init__(self):
        self.now = when("2025-01-06T09:00")

    def __call__(self):
        return self.now

    def wait(self, **time):
        self.now += timedelta(**time)


def configure(folder, settings):
    folder.mkdir(exist_ok=True)
    (folder / "config.toml").write_text(settings)


def ids(found):
    return [hit.id for hit in found.hits]


def run(*arguments, **options):
    """With its own `env` or `stdin`, the installed command starts afresh."""
    command = [COMMAND, *map(str, arguments)]
    if not options.keys() & {"env", "stdin"}:
        return forked.run(command, **options)
    options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)


def run_json(*arguments, **options):
    done = run(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def files_holding(folder, needle):
    needle = needle.encode() if isinstance(needle, str) else needle
    return [path for path in folder.rglob("*") if path.is_file() and needle in path.read_bytes()]


def repository(path, remote=None):
    subprocess.run(["git", "init", "-q", path], check=True)
    if remote:
        subprocess.run(["git", "-C", path, "remote", "add", "origin", remote], check=True)
    return path


def transcript(path, session, folder, texts):
    """A Claude Code transcript in which the user and the assistant take turns, a minute apart."""
    lines = []
    for number, text in enumerate(texts):
        role = ("user", "assistant")[number % 2]
        at = f"2025-03-04T{9 + number // 60 % 12:02}:{number % 60:02}:00Z"
        header = {"type": role, "uuid": f"u{number}", "parentUuid": None, "sessionId": session, "cwd": str(folder)}
        lines.append(json.dumps({**header, "timestamp": at, "message": {"role": role, "content": text}}) + "\n")
    path.write_text("".join(lines))
    return path


def eventually(condition, seconds=10):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return result
