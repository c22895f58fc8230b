"""Which questions each set of weights may be fitted on, and which weights each question is scored with."""

import random
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.cache import CACHE
from benchmarks.datasets import READERS, History, Question
from cingulum.recall.weights import SHIPPED

FOLDS = [f"fold-{number}" for number in range(4)]
WITHOUT = [f"without-{name}" for name in READERS]
MODELS = ["shipped", *FOLDS, *WITHOUT]

# These sets have a fixed part to fit on. The others are cross-validated.
FITTED_ON = {"locomo": {"conv-26", "conv-41", "conv-43", "conv-47", "conv-49"}, "everyday": {"shop", "lab"}}
SMALL_BRAINS = (2, 4, 8, 16)


def weights_file(model: str) -> Path:
    return SHIPPED if model == "shipped" else CACHE / "weights" / f"{model}.json"


def _fold(name: str, history: History, question: Question) -> str:
    # MuSiQue is one brain, so its questions are split. Elsewhere a whole history stays together.
    unit = question.text if name == "musique" else history.name.partition("+")[0]
    return FOLDS[zlib.crc32(unit.encode()) % len(FOLDS)]


def may_fit(model: str, name: str, history: History, question: Question) -> bool:
    if model == f"without-{name}":
        return False
    if name in FITTED_ON:
        return history.name.partition("+")[0] in FITTED_ON[name]
    return model != _fold(name, history, question)


def unseen_by(name: str, history: History, question: Question) -> str | None:
    """The weights to report this question with, or None if all of them were fitted on it."""
    model = "shipped" if name in FITTED_ON else _fold(name, history, question)
    return None if may_fit(model, name, history, question) else model


def with_gaps(name: str, history: History) -> Iterator[History]:
    """Copies in which about half the questions have lost every session that held their evidence.

    Such a question has no evidence left. One that lost only some of it is left out.
    """
    chance = random.Random(history.name)
    units = [{tag for tag, _ in session} for session in history.sessions] + [{tag} for tag, _ in history.memories]
    chance.shuffle(units)
    if name == "longmemeval":
        gone = history.questions[0].evidence if chance.random() < 0.5 else set()
        choices = {"gap": [unit for unit in units if not unit & gone]} if gone else {}
        if not gone:
            yield history
    else:
        choices = {"first": units[::2], "second": units[1::2]}
    if name == "everyday":  # A new brain is small, and its best match is often a poor one.
        choices |= {f"{size}-{turn}": chance.sample(units, size) for size in SMALL_BRAINS for turn in range(3)}
    for label, kept_units in choices.items():
        kept = set().union(*kept_units)
        held = [each for each in history.questions if each.evidence and each.evidence <= kept]
        lost = [replace(each, evidence=set()) for each in history.questions if not each.evidence & kept]
        if name == "everyday":
            lost = chance.sample(lost, min(len(lost), max(1, len(held))))
        sessions = [session for session in history.sessions if session[0][0] in kept]
        yield History(
            f"{history.name}+{label}", held + lost, sessions, [each for each in history.memories if each[0] in kept]
        )
