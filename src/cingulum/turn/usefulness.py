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

Use = Literal["used", "ignored", "unsure"]

# A bad signal is worse than none, so each bar is set where about 95% of its cross-validated calls are right.
SURELY_USED = 0.85
# The stricter of the two, as a reply can follow a memory and share no word with it.
SURELY_IGNORED = 0.1
# Under this chance the entailment model, the dearest step, seldom changes the verdict.
PLAINLY_IGNORED = 0.05
# When less of a reply than this was read, the use may lie in the rest, and only a plain case is called ignored.
MOSTLY_READ = 0.75


def judge(prompt: str, reply: str, memories: Sequence[str], embedder: Embedder | None, entailer: Entailer) -> list[Use]:
    """One verdict for each memory. Use is what a memory adds to the prompt turning up in the reply."""
    unsure: list[Use] = ["unsure"] * len(memories)
    if embedder is None or not memories or not reply.strip():
        return unsure
    # Its word lists are slow to load, and most commands judge nothing.
    from cingulum.turn.traces import Exchange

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
    if chance_of_use >= SURELY_USED:
        return "used"
    return (
        "ignored" if chance_of_use <= (SURELY_IGNORED if share_read >= MOSTLY_READ else PLAINLY_IGNORED) else "unsure"
    )


@cache
def _weights() -> dict[str, dict[str, float]]:
    """Written by benchmarks/turn/fit_usefulness.py."""
    return dict(json.loads(files("cingulum.turn").joinpath("usefulness.json").read_bytes()))
