"""Past a limit, the answer is a refusal that names it, within caps on memory and CPU time."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

# One for each guard. benchmarks/guarantees/limits.py has them all.
SAMPLE = (
    *("title: terminal, just past", "body: memory file, just past", "scope: Python, inside", "scope: Python, vast"),
    *("request: MCP, far past", "request: hook, far past", "request: remember from stdin"),
    *("request: import of rows that", "request: import of very many tiny"),
    *("nesting: MCP, far past", "nesting: hook, just past", "nesting: config.toml", "nesting: memory file, just past"),
    *("archive: Python, false size", "archive: Python, parent path", "archive: Python, very many members"),
    *("archive: Python, deep folders", "archive: Python, endless blank", "archive: Python, gzip in a zip"),
)


@pytest.mark.slow
def test_a_sample_of_the_limits_holds_under_the_caps():
    # A process of its own, since this one has threads and cannot safely fork.
    command = [sys.executable, "-m", "benchmarks.guarantees.limits", *SAMPLE]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert sum(int(row.split("|")[3]) for row in done.stdout.splitlines()[2:]) >= len(SAMPLE)


def test_the_caps_stop_what_is_greedy():
    script = (
        "from benchmarks.guarantees.limits_child import capped\n"
        "print(capped(int, lambda _: bytearray(10**8), megabytes=50, seconds=5).crash)\n"
        "print(capped(int, lambda _: sum(range(10**10)), megabytes=50, seconds=1).crash)"
    )
    said = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[2], text=True)
    assert "MemoryError" in said and "over 1 s of CPU time" in said
