"""Damage each file of a lived-in brain in each way. Then run ordinary commands, the doctor and its repair.

python -m benchmarks.guarantees.damage [--sample N] [--only TEXT]
"""

import argparse
import ctypes
import json
import os
import random
import re
import shutil
import sys
import tempfile
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from datetime import UTC, datetime, timedelta
from io import StringIO
from pathlib import Path
from typing import Any

import cingulum
from cingulum import cli
from cingulum.hooks import checks
from cingulum.hooks.quarters import Quarters

WORDS = "harbour lantern invoice orchard compiler saddle glacier pepper violin tunnel meadow anchor".split()  # noqa: SIM905
QUESTION = "Which violin is kept by the orchard?"
SESSIONS, TURNS, MEMORIES = 4, 30, 12
LOG = "brain.db-wal"
INDEX = "index/local/*/"
SEGMENT = ("*.idx", "*.pos", "*.term", "*.store", "*.fast", "*.fieldnorm")
FILES = {
    "Record": ["brain.db", LOG],
    "Working memory and logs": ["working.db", "logs.db", "logs/*.gz"],
    "Index: columns": [f"{INDEX}columns/{name}" for name in ("counters", "rows", "terms")],
    "Index: words": [f"{INDEX}words-0/{name}" for name in ("counters", "meta.json", ".managed.json", *SEGMENT)],
    "Index: vectors": [f"{INDEX}vectors-*/{name}" for name in ("counters", "model", "pieces", "spans", "values")],
    "Memories' files": ["memories/*/*.md", "memories/INDEX.md"],
    "Skills": ["skills/deploy/SKILL.md", "skills/.snapshots/*/*/SKILL.md", "skills/.snapshots/seen.json"],
    "Identity, core and settings": ["identity.md", "core/house.md", "config.toml"],
    "The resident's files": ["resident/address", "resident/notes/*", "resident/bookmarks/*"],
}
OWN_WORDS = FILES["Identity, core and settings"]
# All that may go unnamed. What is left is a file that a person could have saved, or nothing that was needed.
UNNAMED = {
    # Flipped letters can read as a Windows code page.
    **dict.fromkeys(OWN_WORDS, ("deleted", "emptied", "cut short", "bytes flipped")),
    **dict.fromkeys(("working.db", "logs.db"), ("deleted", "emptied")),
    **dict.fromkeys(("logs/*.gz", f"{INDEX}vectors-*/model", "skills/.snapshots/seen.json"), ("deleted",)),
    **dict.fromkeys(FILES["The resident's files"], ("deleted",)),
}
COMMANDS = (("recall", QUESTION), ("list",), ("skills",), ("core",), ("status",), ("remember", "The gate is green"))


def _overwrite(path: Path, at: int, change: Callable[[bytes], bytes], size: int) -> None:
    data = path.read_bytes()
    path.write_bytes(data[:at] + change(data[at : at + size]) + data[at + size :])


def _middle(path: Path) -> int:
    """Of the bytes in use, since much of a file can be padding."""
    used = [at for at, byte in enumerate(path.read_bytes()) if byte]
    return used[len(used) // 2]


WAYS: dict[str, Callable[[Path], object]] = {
    "deleted": Path.unlink,
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: os.truncate(path, _middle(path)),
    "garbage header": lambda path: _overwrite(path, 0, lambda old: random.Random(1).randbytes(len(old)), 64),
    "bytes flipped": lambda path: _overwrite(path, _middle(path), lambda old: bytes(~each & 255 for each in old), 32),
    "unreadable": lambda path: path.chmod(0),
}


def live_in(folder: Path) -> None:
    """Also leaves a copy beside it, as a crash would: with its latest writes only in the log."""
    (folder / "core").mkdir(parents=True)
    (folder / "identity.md").write_text("You are Wren, and you answer briefly and kindly, in plain words.\n" * 3)
    (folder / "core" / "house.md").write_text("The stopcock is under the stairs, behind the boots.\n" * 3)
    (folder / "config.toml").write_text("# How long a recall may wait for the index.\n[recall]\nwait_seconds = 20.0\n")
    (skill := folder / "skills" / "deploy").mkdir(parents=True)
    steps = "\n".join(f"{number}. Check the {word}." for number, word in enumerate(WORDS, 1))
    (skill / "SKILL.md").write_text(f"---\nname: deploy\ndescription: Deploy the shop.\n---\n\n{steps}\n")
    chance, now = random.Random(0), datetime.now(UTC)

    def talk(brain: cingulum.Brain, session: int) -> None:
        said = [" ".join(chance.choices(WORDS, k=40)) for _ in range(TURNS)]
        brain.record(f"talk-{session}", [cingulum.Turn(("user", "assistant")[n % 2], t) for n, t in enumerate(said)])

    with cingulum.open(folder) as brain:
        for session in range(SESSIONS - 1):
            talk(brain, session)
        for number, word in enumerate(WORDS[:MEMORIES]):
            body = f"It was moved there on a wet day, because the {WORDS[number - 2]} took its place. " * 5
            brain.remember(f"The {word} is kept by the {WORDS[number - 5]}", body.strip())
        brain.skills.list()
        brain.recall(QUESTION, now=now - timedelta(days=40))
        brain.perceive(QUESTION, "talk-0")
        brain.sleep()
        brain.reindex(missing_only=True)
    quarters = Quarters(str(folder))
    event = {"client": "claude-code", "session": "missed", "transcript": "", "folder": "", "kind": "stop"}
    quarters.create()
    quarters.write(event, "notes", "missed")
    quarters.write({**event, "offset": 0}, "bookmarks", "missed")
    quarters.write({"pid": 0, "space": "elsewhere", "port": None, "secret": "0" * 32}, "address")
    with cingulum.open(folder) as brain:
        talk(brain, SESSIONS - 1)
        brain.reindex(missing_only=True)
        shutil.copytree(folder, f"{folder}-crashed", ignore=shutil.ignore_patterns("*-shm"))


def contents(folder: Path) -> dict[str, Any]:
    with cingulum.open(folder) as brain:
        return {
            "memories": sorted(f"{each.id} {each.text}" for each in brain.memories()),
            "turns": sorted(f"{t.id} {t.text}" for each in brain.sessions() for t in brain.read(each.id).turns),
            "found": sorted(hit.id for hit in brain.recall("violin", limit=1000).hits if "violin" in hit.text),
            "skill": (folder / "skills" / "deploy" / "SKILL.md").read_text(errors="replace"),
        }


def fingerprints(folder: Path) -> dict[Path, tuple[int, int]]:
    """SQLite's shared memory is not stored data."""
    files = (path for path in folder.rglob("*") if path.is_file() and not path.name.endswith("-shm"))
    return {path: (path.stat().st_size, path.stat().st_mtime_ns) for path in files}


def forked(work: Callable[[], Any]) -> Any:
    """Its result, or under "failure" how it ended. The child gives up root's right to read what is unreadable."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            if sys.platform == "linux":
                ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)())
            result = work()
        except BaseException:  # noqa: BLE001
            result = {"failure": traceback.format_exc(-2)}
        os.write(writing, json.dumps(result).encode())
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        answer = pipe.read()
    status = os.waitpid(child, 0)[1]
    return json.loads(answer) if answer else {"failure": f"the process died with status {status}"}


def use(folder: Path, path: Path, sound: dict[str, Any]) -> None:
    """Each command works, or fails in a line that says where to turn. None answers that nothing is there."""
    for command in COMMANDS:
        sys.argv = ["cingulum", "--brain", str(folder), *command, *["--json"] * (command[0] in ("recall", "list"))]
        with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
            status = cli._run()
        said = err.getvalue()
        assert "Traceback" not in said, f"{command[0]}: {said}"
        if status:
            assert "cingulum doctor" in said or path.name in said + out.getvalue(), f"{command[0]}: {said}"
        elif command[0] == "recall":
            assert json.loads(out.getvalue())["hits"], "recall found nothing"
        elif command[0] == "list":
            assert len(json.loads(out.getvalue())) >= len(sound["memories"]) - 1, "list lost memories"


def treat(folder: Path, path: Path, name: str, way: str, sound: dict[str, Any]) -> str:
    before, kept = fingerprints(folder), path.read_bytes() if os.access(path, os.R_OK) and way != "unreadable" else None
    found = checks.damage(str(folder))
    assert fingerprints(folder) == before, "the doctor changed a file"
    if not found:
        assert way in UNNAMED.get(name, ()), "it went unnoticed"
        assert contents(folder) == sound, "it went unnoticed, and changed what the brain holds"
        return "edit" if name in OWN_WORDS else "harmless"
    # An index's file is judged by its neighbours, so either may be named.
    place = str(path.parent.relative_to(folder)) if name.startswith("index") else path.name
    assert any(place in f"{each.path} {each.problem}" and each.remedy for each in found), f"it named {found}"
    done = checks.mend(str(folder))
    assert not done.failures, done.failures
    if not any(each.mend for each in found):
        assert fingerprints(folder) == before, "a repair touched a person's file"
        return "named"
    assert not (left := checks.damage(str(folder))), f"still damaged: {left}"
    if kept is not None:
        assert (Path(done.set_aside[0]) / path.relative_to(folder)).read_bytes() == kept, "it was not set aside"
    if (now := contents(folder)) == sound:
        return "mended"
    assert name.startswith("brain.db"), f"changed: {[key for key in sound if sound[key] != now[key]]}"
    assert now["memories"] == sound["memories"], "memories were lost"
    said, lost = " ".join(done.notes), len(sound["turns"]) - len(now["turns"])
    assert not lost or re.search(rf"Lost: {lost} turns", said), f"{lost} turns were lost, and it said: {said}"
    assert all(turn.split()[0] in said for turn in {*now["turns"]} - {*sound["turns"]}), "a turn changed untold"
    assert "cingulum restore" in said
    return "salvaged"


def trial(root: Path, name: str, way: str, sound: dict[str, Any]) -> tuple[str, str]:
    """The outcome, and why if it is "failed"."""
    os.environ["CINGULUM_EMBEDDER"] = "" if "vectors" in name else "off"
    for step in (use, treat):
        folder = shutil.copytree(root / ("lived-crashed" if name == LOG else "lived"), root / "trial")
        path = max(folder.glob(name), key=lambda each: (each.stat().st_size, each))
        WAYS[way](path)
        result = forked(lambda: use(folder, path, sound) if step is use else treat(folder, path, name, way, sound))  # noqa: B023
        shutil.rmtree(folder)
        if isinstance(result, dict):
            return "failed", f"{step.__name__}: {result['failure']}"
    return result, ""


def run(root: Path, cases: list[tuple[str, str, str]]) -> int:
    os.environ["CINGULUM_EMBEDDER"] = "" if any("vectors" in name for _, name, _ in cases) else "off"
    assert not (built := forked(lambda: live_in(root / "lived"))), built["failure"]
    for name in ("lived", "lived-crashed"):
        assert not (found := checks.damage(str(root / name))), f"a false alarm: {found}"
    os.environ["CINGULUM_EMBEDDER"] = "off"
    # In this process, so that each fork finds its modules loaded and its statements compiled.
    sound = contents(shutil.copytree(root / "lived", root / "sound"))
    use(root / "sound", root, sound)
    assert len(sound["turns"]) == SESSIONS * TURNS and sound["found"], sound
    outcomes = ("mended", "salvaged", "named", "harmless", "edit", "failed")
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for kind, name, way in cases:
        outcome, why = trial(root, name, way, sound)
        counts[kind][outcome] += 1
        print(f"{name}, {way}: {outcome} {why}", file=sys.stderr)
    counts["All"] = sum(counts.values(), Counter())
    print("| Files | Damages | Mended whole | Salvaged | Named only | Harmless | Like an edit | Failed |")
    print("|---" * (len(outcomes) + 2) + "|")
    for kind, count in counts.items():
        print(f"| {kind} | {count.total()} | {' | '.join(str(count[each]) for each in outcomes)} |")
    return 1 if counts["All"]["failed"] else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, help="try so many, chosen with a fixed seed")
    parser.add_argument("--only", default="", help='try those whose "file, way" matches this pattern')
    given = parser.parse_args()
    cases = [(kind, name, way) for kind, names in FILES.items() for name in names for way in WAYS]
    cases = [each for each in cases if re.search(given.only, f"{each[1]}, {each[2]}")]
    with tempfile.TemporaryDirectory() as root:
        return run(Path(root), random.Random(0).sample(cases, given.sample) if given.sample else cases)


if __name__ == "__main__":
    sys.exit(main())
