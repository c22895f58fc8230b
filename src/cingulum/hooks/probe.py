"""The doctor's trial inside the resident: write a turn, recall it, and take the write back."""

import os

from cingulum.brain import Brain
from cingulum.hooks.clients import Fields
from cingulum.records import Turn

# Its own scope hides the turn from every project, and its key makes each trial use the same withdrawn row again.
NAME = "cingulum-doctor"
TURN = Turn("user", "The doctor taps the knee with a small rubber hammer.", key=NAME)
QUESTION = "what does the doctor tap with a hammer?"


def run(brain: Brain) -> Fields:
    written = brain.record(NAME, [TURN], scope=NAME)
    try:
        found = brain.recall(QUESTION, scope=NAME, within="turns")
    finally:
        # With no operation, a trial that was cut off had left the turn there.
        brain.undo(written.operation) if written.operation else brain.forget(NAME)
    recalled = any(hit.id in written for hit in found.hits)
    return {"pid": os.getpid(), "recalled": recalled, "degraded": list(found.degraded)}
