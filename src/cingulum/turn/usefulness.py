"""Did a memory shape the reply? A small logistic model weighs the signs in `traces`, and abstains in the middle."""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Literal

from cingulum.errors import ModelUnavailable
from cingulum.models.entailment import Entailer
from cingulum.records import Embedder
from cingulum.turn.traces import Exchange

Use = Literal["used", "ignored", "unsure"]

# A bad signal is worse than none, so a call needs odds of four to one.
SURE = 0.8
# Under this chance the entailment model, the dearest step, does not change the verdict.
PLAINLY_IGNORED = 0.1
# When less of a reply than this was read, the use may lie in the rest, and only a plain case is called ignored.
MOSTLY_READ = 0.75


def judge(prompt: str, reply: str, memories: Sequence[str], embedder: Embedder | None, entailer: Entailer) -> list[Use]:
    """One verdict for each memory. Use is what a memory adds to the prompt turning up in the reply."""
    unsure: list[Use] = ["unsure"] * len(memories)
    if embedder is None or not memories or not reply.strip():
        return unsure
    exchange = Exchange(prompt, reply, memories, embedder)
    try:
        traces = exchange.traces()
    except ModelUnavailable:
        return unsure
    chances = [chance(trace.signs, _weights()["without_entailment"]) for trace in traces]
    doubtful = [position for position, each in enumerate(chances) if each > PLAINLY_IGNORED]
    with suppress(ModelUnavailable):
        reasoned = exchange.reasoned([traces[position] for position in doubtful], entailer)
        for position, signs in zip(doubtful, reasoned, strict=True):
            chances[position] = chance(signs, _weights()["with_entailment"])
    return [verdict(each, exchange.share_read) for each in chances]


def chance(signs: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-weights["bias"] - sum(weights[name] * value for name, value in signs.items())))


def verdict(chance_of_use: float, share_read: float = 1.0) -> Use:
    if chance_of_use >= SURE:
        return "used"
    return "ignored" if chance_of_use <= (1 - SURE if share_read >= MOSTLY_READ else PLAINLY_IGNORED) else "unsure"


@cache
def _weights() -> dict[str, dict[str, float]]:
    """Written by benchmarks/turn/fit_usefulness.py."""
    return dict(json.loads(files("cingulum.turn").joinpath("usefulness.json").read_bytes()))
