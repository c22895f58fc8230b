"""Processes that all open a brain at the same moment, when there is none or it is of an older format."""

import logging
import os
from functools import partial
from pathlib import Path

from benchmarks.guarantees.kills import checks
from benchmarks.guarantees.kills.scenes import SCENES, opened
from benchmarks.guarantees.kills.steps import Child

TITLES = (
    "Comets have tails",
    "Rice needs flooding",
    "Violins have strings",
    "Tin melts early",
    "Moss likes shade",
)


def race(name: str, folder: Path) -> None:
    """Each opens it and writes at once. None may fail, and no write may be lost."""
    scene = SCENES[name]
    scene.prepare(folder)
    waiting, start = os.pipe()

    def racer(title: str) -> str:
        logging.disable()
        os.read(waiting, 1)
        with opened(folder) as brain:
            return brain.remember(title).id

    with scene.staged():
        racers = [Child(partial(racer, title)) for title in TITLES]
        os.write(start, bytes(len(racers)))
        ids = [each.result() for each in racers]
        os.close(waiting)
        os.close(start)
        with opened(folder) as brain:
            assert tuple(brain.get(id).text for id in ids) == TITLES
            checks.recall_agrees(brain)
            checks.files_agree(folder)
    assert set(checks.state(folder).values()) == {1}, "something was done twice"
