"""Fit the usefulness judge's weights to the model-labelled tuning cases: python -m benchmarks.turn.fit_usefulness"""

import json
from pathlib import Path

import numpy as np

from benchmarks.cache import CachedEmbedder
from cingulum.models.entailment import Entailer
from cingulum.settings import SleepSettings
from cingulum.turn import usefulness
from cingulum.turn.traces import Exchange

CASES = Path(__file__).with_name("usefulness-tuning.jsonl")
WEIGHTS = Path(usefulness.__file__).with_suffix(".json")
# Shrinks the weights, which a few hundred cases cannot pin down.
PENALTY = 2.0
# The share of cases that is taken to be used, whatever the share in the file.
PRIOR = 0.37


def fit(signs, used):
    """Logistic regression by Newton's method."""
    names = list(signs[0])
    x = np.array([[*(each[name] for name in names), 1.0] for each in signs])
    penalty = np.diag(PENALTY * x.var(axis=0) + 1e-6)
    share = np.where(used, PRIOR / used.mean(), (1 - PRIOR) / (1 - used.mean()))
    weights = np.zeros(x.shape[1])
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ weights))
        slope = x.T @ (share * (p - used)) + penalty @ weights
        weights -= np.linalg.solve((x.T * share * p * (1 - p)) @ x + penalty, slope)
    return {name: round(float(weight), 3) for name, weight in zip([*names, "bias"], weights, strict=True)}


def cross_validated(signs, used, folds):
    chances = np.zeros(len(used))
    for fold in set(folds):
        weights = fit(signs[folds != fold], used[folds != fold])
        chances[folds == fold] = [usefulness.chance(each, weights) for each in signs[folds == fold]]
    return chances


def report(name, chances, used):
    verdicts = np.array([usefulness.verdict(each) for each in chances])
    called, right = verdicts != "unsure", (verdicts == "used") == used
    each = ", ".join(
        f"{call} {right[verdicts == call].sum()} of {sum(verdicts == call)}" for call in ("used", "ignored")
    )
    print(f"{name}: calls {called.mean():.0%}, right in {right[called].mean():.0%} ({each})")


def main():
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    written = len(cases)
    # Many injected memories have nothing to do with the reply, and few such cases were written.
    cases += [
        cases[each] | {"memory": cases[each - written // 3]["memory"], "label": "ignored"}
        for each in range(0, written, 5)
    ]
    embedder, entailer = CachedEmbedder(), Entailer(SleepSettings().entailer)
    plain, reasoned = [], []
    for case in cases:
        exchange = Exchange(case["prompt"], case["reply"], [case["memory"]], embedder)
        traces = exchange.traces()
        plain.append(traces[0].signs)
        reasoned += exchange.reasoned(traces, entailer)
    used = np.array([case["label"] == "used" for case in cases])
    # Cases written together are alike, so each batch is judged by a model that saw none of it.
    batches = np.array([case["batch"] for case in cases])

    models = {"without_entailment": np.array(plain), "with_entailment": np.array(reasoned)}
    without, with_ = (cross_validated(signs, used, batches)[:written] for signs in models.values())
    both = np.where(without > usefulness.PLAINLY_IGNORED, with_, without)
    print(f"Cross-validated by batch, on {written} cases")
    report("Without the entailment model", without, used[:written])
    report("With it", both, used[:written])
    for batch in np.unique(batches):
        within = batches[:written] == batch
        report(f"  batch {batch}", both[within], used[:written][within])
    WEIGHTS.write_text(json.dumps({name: fit(signs, used) for name, signs in models.items()}, indent=2) + "\n")


if __name__ == "__main__":
    main()
