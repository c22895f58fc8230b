"""Fit the head that hears a message's cues, and choose its bars by leaving out each batch of messages in turn.

The messages are model-written and model-labelled, and the last batch is the ordinary prompts of
`prompts-tuning.jsonl`. The rules and the signs were written with them in view, so the figures printed here
flatter both: `python -m benchmarks.turn --parts messages` is the one to report.
"""

import json
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.cache import CachedEmbedder
from cingulum.cognition import cues
from cingulum.models import cues as model
from cingulum.models.cues import CUES
from cingulum.models.head import EMBEDDER, Layers, softmax
from cingulum.turn import hearing

CASES = Path(__file__).with_name("messages-tuning.jsonl")
UNITS, STEPS, DECAY = 24, 200, 3e-3
# Against the signs' noughts and ones, a unit vector's numbers are small, and decay would silence them.
VECTOR_WEIGHT = 3.0
# Each cue takes the lowest bar at which the head adds no more than this share of ordinary messages to it.
ALARMS = {"trivial": 0.0, "history": 0.007, "correction": 0.02, "approval": 0.009, "rule": 0.007}
# No cue is believed at less than even chances, and the two whose mistakes cost most need more.
LEAST_BARS = {"trivial": 0.75, "rule": 0.55}
CANDIDATE_BARS = [percent / 100 for percent in range(50, 100, 5)]
NEVER = dict.fromkeys(ALARMS, 2.0)


def prepared(case: dict, embedder) -> dict:
    passages = hearing.passages(case["message"])
    rows = model.inputs(passages, embedder.embed(passages)) if passages else []
    return case | {"worded": cues.read(case["message"]), "passages": passages, "rows": rows}


def lessons(case: dict) -> list[np.ndarray]:
    """The passages that surely have the message's label. Of a rule's sentences, the likeliest is taken for it."""
    rows = list(case["rows"])
    return rows if case["cue"] == "none" else rows[:2] if case["cue"] == "rule" else rows[:1]


def train(cases: list[dict], width: int) -> Layers:
    """L-BFGS on cross-entropy. `width` is that of the vectors."""
    taught = [(row, CUES.index(case["cue"])) for case in cases for row in lessons(case)]
    rows, targets = np.array([row for row, _ in taught]), np.eye(len(CUES))[[label for _, label in taught]]
    scale = np.where(np.arange(rows.shape[1]) < width, VECTOR_WEIGHT, 1)
    rows = rows * scale
    shapes = [(rows.shape[1], UNITS), (UNITS,), (UNITS, len(CUES)), (len(CUES),)]
    bounds = np.cumsum([np.prod(shape) for shape in shapes])

    def unpacked(flat: np.ndarray) -> Layers:
        return Layers(*(part.reshape(shape) for part, shape in zip(np.split(flat, bounds[:-1]), shapes, strict=True)))

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        head = unpacked(flat)
        units = head.units(rows)
        chances = softmax(head.logits(units))
        error = (chances - targets) / len(rows)
        back = error @ head.output.T * (units > 0)
        gradients = rows.T @ back, back.sum(axis=0), units.T @ error, error.sum(axis=0)
        cost = -np.log((chances * targets).sum(axis=1)).mean() + DECAY * flat @ flat
        return cost, np.concatenate([each.ravel() for each in gradients]) + 2 * DECAY * flat

    start = np.random.default_rng(0).normal(0, 0.05, bounds[-1])
    head = unpacked(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x)
    return head._replace(hidden=head.hidden * scale[:, None])


def hear_unseen(cases: list[dict], width: int) -> None:
    for batch in {case["batch"] for case in cases}:
        head = train([case for case in cases if case["batch"] != batch], width)
        for case in (case for case in cases if case["batch"] == batch):
            chances = model.chances(head, case["rows"]) if case["passages"] else []
            case["heard"] = dict(zip(case["passages"], chances, strict=True))


def noticed(case: dict, bars: dict[str, float]) -> set[str]:
    found = case["worded"]
    if not found.trivial:
        found = hearing.combined(case["message"], found, case["heard"], bars)
    return {cue for cue in ALARMS if getattr(found, "rules" if cue == "rule" else cue)}


def chosen_bar(cue: str, ordinary: list[dict]) -> float:
    unmarked = [case for case in ordinary if cue not in noticed(case, NEVER)]
    for bar in (each for each in CANDIDATE_BARS if each >= LEAST_BARS.get(cue, 0)):
        if np.mean([cue in noticed(case, NEVER | {cue: bar}) for case in unmarked]) <= ALARMS[cue]:
            return bar
    return NEVER[cue]


def main() -> None:
    embedder = CachedEmbedder(EMBEDDER)
    width = embedder.embed(["width"]).shape[1]
    cases = [prepared(json.loads(line), embedder) for line in CASES.read_text(encoding="utf-8").splitlines()]
    hear_unseen(cases, width)
    ordinary = [case for case in cases if case["cue"] == "none"]
    bars = {cue: chosen_bar(cue, ordinary) for cue in ALARMS}
    print(f"Bars for turn/hearing.py: {bars}\n\n| | {' | '.join(ALARMS)} | false alarms |\n{'|---' * 7}|")
    for name, tried in (("Rules alone", NEVER), ("With the head", bars)):
        shares = [np.mean([cue in noticed(case, tried) for case in cases if case["cue"] == cue]) for cue in ALARMS]
        shares.append(np.mean([bool(noticed(case, tried)) for case in ordinary]))
        print(f"| {name} | {' | '.join(f'{each:.1%}' for each in shares)} |")
    train(cases, width).save(model.SHIPPED)


if __name__ == "__main__":
    main()
