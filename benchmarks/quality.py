"""How much of the evidence recall finds, through the public interface, on questions that the fit did not see."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from statistics import mean

from benchmarks import datasets, splits
from benchmarks.brains import LIMITS, arguments, cached, score
from benchmarks.cache import CachedEmbedder, CachedReranker
from benchmarks.datasets import History, Question
from cingulum import Found
from cingulum.recall.ranker import SIGNALS

EMBEDDER, RERANKER = CachedEmbedder(), CachedReranker()
Chooser = Callable[[str, History, Question], str | None]


def answers(
    name: str,
    histories: Iterable[History],
    *,
    effort: str = "fast",
    off: Iterable[str] = (),
    embedder=EMBEDDER,
    weights_for: Chooser = splits.unseen_by,
) -> Iterator[tuple[Question, Found, list[str]]]:
    """Each question with what was found for it, and the tags of the hits."""
    for history in histories:
        by_model = defaultdict(list)
        for question in history.questions:
            by_model[weights_for(name, history, question)].append(question)
        by_model.pop(None, None)
        for model, questions in by_model.items():
            weights = str(splits.weights_file(model).absolute())
            config = f"off = {json.dumps(list(off))}\nrecall.weights = {json.dumps(weights)}"
            with cached(name, history, embedder, config) as (brain, tags):
                brain._recaller.reranker = RERANKER
                for question in questions:
                    found = brain.recall(question.text, LIMITS[name], effort=effort, now=question.now)
                    yield question, found, [tags[hit.id] for hit in found.hits]


def _left_out(name: str, history: History, question: Question) -> str | None:
    return splits.unseen_by(name, history, question) and f"without-{name}"


def runs(parts: list[str]) -> Iterator[tuple[str, dict]]:
    if "main" in parts:
        yield "fast", {}
        yield "thorough", {"effort": "thorough"}
        yield "fast, embedder off", {"embedder": "off"}
    if "left-out" in parts:
        yield "fast, fitted without this set", {"weights_for": _left_out}
        yield "thorough, fitted without this set", {"weights_for": _left_out, "effort": "thorough"}
    if "ablations" in parts:
        yield from ((f"fast, without {part}", {"off": [part]}) for part in (*SIGNALS, "bias_audit"))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sets", nargs="+", default=datasets.SETS, choices=datasets.SETS)
    parser.add_argument("--parts", nargs="+", default=["main"], choices=["main", "left-out", "ablations"])
    chosen = parser.parse_args()
    sets = {name: list(datasets.read(name, chosen.data)) for name in chosen.sets}
    print(f"| | {' | '.join(sets)} |\n|---|{'---|' * len(sets)}")
    for label, options in runs(chosen.parts):
        cells = []
        for name, histories in sets.items():
            if "weights_for" in options and name not in datasets.READERS:
                cells.append("")
                continue
            scores = [
                score(name, asked, tags) for asked, _, tags in answers(name, histories, **options) if asked.evidence
            ]
            cells.append(f"{mean(scores):.4f}" + (f" of {len(scores)}" if not options else ""))
        print(f"| {label} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
