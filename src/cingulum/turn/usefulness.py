"""Did a memory shape the reply? A small logistic model weighs the signs in `traces`, and abstains in the middle."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Literal

from cingulum.errors import ModelUnavailable
from cingulum.models.entailment import Entailer
from cingulum.records import Embedder
from cingulum.turn.traces import traces

Use = Literal["used", "ignored", "unsure"]

# A bad signal is worse than none, so a call needs odds of three to one.
SURE = 0.75


def judge(prompt: str, reply: str, memories: Sequence[str], embedder: Embedder | None, entailer: Entailer) -> list[Use]:
    """One verdict for each memory. Use is what a memory adds to the prompt turning up in the reply."""
    if embedder is None or not memories or not reply.strip():
        return ["unsure"] * len(memories)
    try:
        found = traces(prompt, reply, memories, embedder, entailer)
    except ModelUnavailable:
        return ["unsure"] * len(memories)
    return [verdict(chance(signs)) for signs in found]


def chance(signs: Mapping[str, float]) -> float:
    weights = _weights()["with_entailment" if "contradicted" in signs else "without_entailment"]
    return 1 / (1 + math.exp(-weights["bias"] - sum(weights.get(name, 0) * value for name, value in signs.items())))


def verdict(chance_of_use: float) -> Use:
    return "used" if chance_of_use >= SURE else "ignored" if chance_of_use <= 1 - SURE else "unsure"


@cache
def _weights() -> dict[str, dict[str, float]]:
    """Written by benchmarks/turn/fit_usefulness.py."""
    return dict(json.loads(files("cingulum.turn").joinpath("usefulness.json").read_bytes()))
