"""The fitted numbers, as benchmarks/fit.py writes them."""

import json
from dataclasses import dataclass
from pathlib import Path

from cingulum.errors import InvalidInput

SHIPPED = Path(__file__).with_name("weights.json")


@dataclass(frozen=True, slots=True)
class Weights:
    """`ranking` has a table for "words" alone and one for "fast"; `confidence` has a third for "thorough"."""

    ranking: dict[str, dict[str, list[float]]]
    reranking: dict[str, list[float]]
    confidence: dict[str, dict[str, float]]


def load(path: str) -> Weights:
    file = Path(path).expanduser() if path else SHIPPED
    try:
        return Weights(**json.loads(file.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise InvalidInput(f"{file} is not a file of weights: {error}") from error
