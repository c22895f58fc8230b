"""How much of the evidence for multi-hop questions research finds, against one recall with as many results."""

import random
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import cingulum
from benchmarks import datasets, splits
from benchmarks.brains import LIMITS, arguments, build, cached, score
from benchmarks.datasets import Question
from benchmarks.quality import EMBEDDER, RERANKER
from cingulum.chat import citations
from cingulum.chat.modes import HARNESSES
from cingulum.models.entailment import Entailer
from cingulum.research import support
from cingulum.research.listing import said
from cingulum.research.wording import telling
from cingulum.settings import SleepSettings

BRIEF_TOKENS = 100
MULTI_HOP = "1"
RESAMPLES = 2000


def asked(name: str, data: Path, fitting: bool) -> Iterator[tuple[cingulum.Brain, dict[str, str], Question]]:
    """MuSiQue is one brain, and every other question of it is for fitting."""
    for history in datasets.read(name, data):
        if name == "musique":
            questions = history.questions[not fitting :: 2]
        elif (history.name in splits.FITTED_ON[name]) == fitting:
            questions = [each for each in history.questions if each.category == MULTI_HOP]
        else:
            continue
        with cached(name, history, EMBEDDER) as (brain, tags):
            brain._recaller.reranker = RERANKER
            if now := questions[0].now:
                brain._desk.clock = lambda: now
            yield from ((brain, tags, question) for question in questions)


def interval(differences: list[float]) -> str:
    """The mean, with a 95% bootstrap interval over the questions."""
    chance = random.Random(0)
    means = sorted(mean(chance.choices(differences, k=len(differences))) for _ in range(RESAMPLES))
    return f"{mean(differences):+.3f} ({means[RESAMPLES // 40]:+.3f} to {means[-RESAMPLES // 40]:+.3f})"


def finding(name: str, data: Path, limit: int, modes: list[str], fitting: bool) -> None:
    scores = defaultdict(list)
    for brain, tags, question in asked(name, data, fitting):
        hits = {effort: brain.recall(question.text, limit, effort=effort).hits for effort in ("fast", "thorough")}
        hits |= {mode: brain.research(question.text, limit, mode=mode, use_model=False).evidence for mode in modes}
        for way, found in hits.items():
            scores[way].append(score(name, question, [tags[hit.id] for hit in found]))
    print(f"| {name}, {len(scores['fast'])} questions | recall@{limit} | All found | Over fast | Over thorough |")
    print("|---|---|---|---|---|")
    for way, found in scores.items():
        gains = [
            interval([ours - theirs for ours, theirs in zip(found, scores[effort], strict=True)])
            if way in modes
            else ""
            for effort in ("fast", "thorough")
        ]
        print(f"| {way} | {mean(found):.3f} | {mean(each == 1 for each in found):.3f} | {' | '.join(gains)} |")


def answering(data: Path, model: str, few: int, mode: str, brief: bool) -> None:
    """Each question gets a new brain, since an answer's findings are written back."""
    if brief:
        HARNESSES[mode] = HARNESSES[mode]._replace(depth="none", max_tokens=BRIEF_TOKENS)
    entailer, rows = Entailer(SleepSettings().entailer), []
    pool = [
        (history, question)
        for history in datasets.read("locomo", data)
        if history.name not in splits.FITTED_ON["locomo"]
        for question in history.questions
        if question.category == MULTI_HOP
    ]
    for history, question in random.Random(0).sample(pool, min(few, len(pool))):
        with tempfile.TemporaryDirectory() as folder:
            tags = build(history, Path(folder), EMBEDDER)
            with Path(folder, "config.toml").open("a") as config:
                config.write("\n[research]\nrounds = 1\n" * brief)
            with cingulum.open(folder, embedder=EMBEDDER, model=model) as brain, cingulum.Chat(brain) as chat:
                reply = chat.ask(question.text, mode=mode)
        sentences = list(citations.claims(citations.Cited(reply.text, reply.sources, [])))
        marked = [(claim, sources) for claim, sources in sentences if sources]
        wanted = telling(question.answer) - telling(question.text) or telling(question.answer)
        rows.append(
            {
                "covered": len(wanted & telling(reply.text)) / max(1, len(wanted)),
                "shown": score("locomo", question, [tags.get(hit.id) for hit in reply.memories]),
                "cited": score("locomo", question, [tags.get(hit.id) for hit in reply.sources.values()]),
                "sentences": len(sentences),
                "marked": len(marked),
                "supported": sum(support.follows(claim, sources, entailer) for claim, sources in marked),
            }
        )
        print(f"Q: {question.text}\nWanted: {question.answer}\nA: {reply.text}")
        print(*(f"  [{n}] {said(hit)}" for n, hit in reply.sources.items()), *reply.notices, rows[-1], "", sep="\n")
    total = {name: sum(row[name] for row in rows) for name in rows[0]}
    print(f"The wanted answers' words that were given: {total['covered'] / len(rows):.2f}, on {len(rows)} questions")
    print(f"Evidence shown to the model: {total['shown'] / len(rows):.2f}; cited: {total['cited'] / len(rows):.2f}")
    print(f"Sentences with a mark: {total['marked']} of {total['sentences']}")
    print(f"Of those, entailed by what they cite: {total['supported']}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--set", default="locomo", choices=["locomo", "musique"])
    parser.add_argument("--limit", type=int)
    parser.add_argument("--modes", nargs="+", default=["research"], choices=["research", "deep", "max"])
    parser.add_argument("--fitting", action="store_true", help="use the questions that the weights were chosen on")
    parser.add_argument("--model", help="have this language model answer a few of LoCoMo's questions instead")
    parser.add_argument("--brief", action="store_true", help="one round and a short answer, for a slow model")
    parser.add_argument("--few", type=int, default=5)
    chosen = parser.parse_args()
    if chosen.few < 1:
        parser.error("--few must be at least 1")
    if chosen.model:
        answering(chosen.data, chosen.model, chosen.few, chosen.modes[0], chosen.brief)
    else:
        finding(chosen.set, chosen.data, chosen.limit or LIMITS[chosen.set], chosen.modes, chosen.fitting)


if __name__ == "__main__":
    main()
