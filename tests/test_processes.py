import signal
import subprocess
import sys

import pytest
from helpers import ids

import cingulum
from benchmarks.guarantees.kills import races

WRITER = """
import sys, cingulum
name, count = sys.argv[1], int(sys.argv[2])
with cingulum.open() as brain:
    for number in range(count):
        word = f"{name}q{number}z"
        if number % 2:
            id = brain.remember(f"The marker is {word}").id
        else:
            id = brain.record("shared", [cingulum.Turn("user", f"I said {word}")])[0]
        print(id, word, flush=True)
        assert id in [hit.id for hit in brain.recall(word).hits]
"""


@pytest.mark.slow
def test_four_writers_lose_no_acknowledged_write_when_one_is_killed(embedder):
    """Field report: two agents on one store were locked out, lost writes, or corrupted the index."""
    embedder.embed(["fetch the model once"])
    counts = {"a": 100_000, "b": 60, "c": 60, "d": 60}
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, name, str(count)], stdout=subprocess.PIPE, text=True)
        for name, count in counts.items()
    ]
    lines = [writers[0].stdout.readline() for _ in range(25)]
    writers[0].send_signal(signal.SIGKILL)
    for writer in writers:
        lines += writer.stdout.readlines()
    assert [writer.wait() for writer in writers] == [-signal.SIGKILL, 0, 0, 0]
    acknowledged = [line.split() for line in lines if line.endswith("\n")]
    assert len(acknowledged) >= 205
    with cingulum.open(embedder=embedder) as brain:
        for id, word in acknowledged:
            assert word in brain.get(id).text
            found = brain.recall(word)
            assert id in ids(found) and not found.degraded


@pytest.mark.parametrize("occasion", ["first open", "migration"])
def test_processes_that_race_to_open_a_brain_all_get_the_same_one(occasion, folder):
    races.race(occasion, folder)
