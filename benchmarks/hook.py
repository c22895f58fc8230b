"""A warm prompt hook as a whole process, against Python starting and importing json and socket. Use an idle machine."""

import compileall
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

import cingulum
from benchmarks import corpus
from benchmarks.brains import arguments
from cingulum.hooks.quarters import ADDRESS, Quarters

MEMORIES = 300
WARM_UP = 20
SESSION_PROMPTS = 20
# Capture follows each answer. A person leaves it far longer than this before the next prompt.
PAUSE_SECONDS = 0.1
PROGRAMS = Path(sys.executable).parent
FLOOR = [sys.executable, "-c", "import json, socket"]


def timed(command: list[str], payload: bytes) -> tuple[float, bytes]:
    time.sleep(PAUSE_SECONDS)
    started = time.perf_counter()
    done = subprocess.run(command, input=payload, capture_output=True, check=True)
    return (time.perf_counter() - started) * 1000, done.stdout


def prepare(data: Path, size: int, scratch: Path) -> tuple[Path, Path]:
    """A copy of the brain, and a repository whose scope holds a tenth of its turns and all of its memories."""
    folder, project = shutil.copytree(corpus.brain(data, size), scratch / "brain"), scratch / "project-0"
    subprocess.run(["git", "init", "-q", project], check=True)
    with cingulum.open(folder, project=project) as brain:
        assert brain.sessions(limit=1), "the repository did not get the scope of the turns"
        for text in corpus.texts(data, MEMORIES, 77):
            brain.remember(text)
        assert not brain.reindex(missing_only=True)
    return folder, project


def measure(folder: Path, project: Path, prompts: list[str]) -> list[tuple[float, float, str]]:
    """For each prompt: the floor, the hook, and the context that it gave."""
    command, runs = [str(PROGRAMS / "cingulum-hook"), "claude-code", "--brain", str(folder)], []
    subprocess.run([PROGRAMS / "cingulum", "doctor", "--brain", folder], capture_output=True)
    for number, prompt in enumerate(prompts):
        session = f"timed-session-{number // SESSION_PROMPTS:03}"
        transcript = project.parent / f"{session}.jsonl"
        event = {"session_id": session, "cwd": str(project), "transcript_path": str(transcript)}
        if number % SESSION_PROMPTS == 0:
            timed(command, json.dumps(event | {"hook_event_name": "SessionStart"}).encode())
        floor, _ = timed(FLOOR, b"")
        took, printed = timed(
            command, json.dumps(event | {"hook_event_name": "UserPromptSubmit", "prompt": prompt}).encode()
        )
        output = json.loads(printed)
        assert not Quarters(str(folder)).has_mark("told", session), f"memory was down: {output}"
        runs.append((floor, took, output.get("hookSpecificOutput", {}).get("additionalContext", "")))
        with transcript.open("a", encoding="utf-8") as file:
            said = {"type": "user", "uuid": str(number), "sessionId": session, "message": {"content": prompt}}
            file.write(json.dumps(said) + "\n")
    return runs


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--prompts", type=int, default=200)
    chosen = parser.parse_args()
    compileall.compile_dir(Path(cingulum.__file__).parent, quiet=1)  # As an installer does.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder, project = prepare(chosen.data, chosen.size, Path(scratch))
        try:
            runs = measure(folder, project, corpus.queries(chosen.data)[: WARM_UP + chosen.prompts])[WARM_UP:]
        finally:
            if pid := Quarters(str(folder)).read(ADDRESS).get("pid"):
                os.kill(pid, signal.SIGTERM)
    floors, hooks, contexts = zip(*runs, strict=True)
    print("| Items | Prompts | Given context | Floor, ms | Median, ms | 95th percentile, ms | Median / floor |")
    print("|---|---|---|---|---|---|---|")
    print(
        f"| {chosen.size + MEMORIES:,} | {len(runs)} | {sum(map(bool, contexts))} | {median(floors):.1f} "
        f"| {median(hooks):.1f} | {quantiles(hooks, n=20)[-1]:.1f} | {median(hooks) / median(floors):.1f} |"
    )


if __name__ == "__main__":
    main()
