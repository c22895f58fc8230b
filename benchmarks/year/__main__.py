"""Live through a year with the lifecycle on and off, and draw docs/year.svg."""

import argparse
import random
import tempfile
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import mean

import cingulum
from benchmarks.brains import NO_FILES
from benchmarks.cache import CachedEmbedder, CachedReranker
from benchmarks.year import world

START = datetime(2025, 1, 1, 9, tzinfo=UTC)
SHOWN = 5
# The reader says how the hits served this often, and then is wrong this often.
REPORTS, ERRS = 0.7, 0.1
MONTH_DAYS = 30.5
# How long after a new answer arrives it is expected to lead.
SETTLING_DAYS = 60
ARMS = {
    "Lifecycle on": "",
    "On, without replay": "sleep.replays = 0",
    "Lifecycle off": 'off = ["strength", "association", "affect"]\nlifecycle.status_days = 0',
}
COLOURS = ("#2f6fb5", "#8fa3bf", "#b5562f")


@dataclass
class Outcome:
    """`first` holds, for each question, its day and whether the first hit was the answer."""

    first: list[tuple[int, bool]] = field(default_factory=list)
    after_drift: list[bool] = field(default_factory=list)
    important_first: list[bool] = field(default_factory=list)
    important_strength: list[float] = field(default_factory=list)


def live(seed: int, arm: str, embedder, outcome: Outcome, days: int = world.DAYS) -> None:
    year, chance, now, ids = world.year(seed), random.Random(seed), START, {}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.toml").write_text(f"{NO_FILES}\n{ARMS[arm]}")
        with cingulum.open(folder, embedder=embedder, clock=lambda: now) as brain:
            brain._recaller.reranker = CachedReranker()  # Curiosity searches thoroughly each night.
            for number, day in enumerate(year.days[:days]):
                now = START + timedelta(days=number)
                ids |= {title: brain.remember(title, kind=kind).id for title, kind in day.notes}
                for question, answer in day.asked:
                    shown = [hit.id for hit in brain.recall(question, SHOWN).hits]
                    outcome.first.append((number, shown[0] == ids[answer]))
                    if number >= year.drifts.get(answer, world.DAYS) + SETTLING_DAYS:
                        outcome.after_drift.append(shown[0] == ids[answer])
                    if arm != "Lifecycle off" and chance.random() < REPORTS:
                        thanked = chance.choice(shown) if chance.random() < ERRS else ids[answer]
                        brain.feedback([id for id in shown if id == thanked], [id for id in shown if id != thanked])
                if arm != "Lifecycle off":
                    brain.sleep(now + timedelta(hours=14))
            for title, question in year.important:
                outcome.important_first.append(brain.recall(question).hits[0].id == ids[title])
                outcome.important_strength.append(brain.profile(ids[title]).strength)


def draw(outcomes: dict[str, Outcome], path: Path) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "cingulum", "font.family": "sans-serif"})
    figure, axes = plt.subplots(figsize=(9, 3.4), layout="constrained")
    for (arm, outcome), colour in zip(outcomes.items(), COLOURS, strict=False):
        months = [mean(right for day, right in outcome.first if day // MONTH_DAYS == month) for month in range(12)]
        axes.plot(range(1, 13), months, marker="o", label=arm, color=colour)
    axes.axvspan(
        *(0.5 + day / MONTH_DAYS for day in world.DRIFT_DAYS), color="#eeeeee", label="Some answers change", zorder=0
    )
    axes.set(xlabel="Month", ylabel="First hit is the answer", ylim=(0, 1), xticks=range(1, 13))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None} if path.suffix == ".svg" else None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3], help="seed 0 is kept for tuning")
    parser.add_argument("--arms", nargs="+", default=list(ARMS), choices=list(ARMS))
    parser.add_argument("--plot", type=Path, default=Path(__file__).parents[2] / "docs" / "year.svg")
    chosen, embedder = parser.parse_args(), CachedEmbedder()
    outcomes = {arm: Outcome() for arm in chosen.arms}
    print("| | Whole year | Last quarter | After a change | Important event first | Its strength |")
    print("|---" * 6 + "|")
    for arm, outcome in outcomes.items():
        for seed in chosen.seeds:
            live(seed, arm, embedder, outcome)
        late = [right for day, right in outcome.first if day >= 0.75 * world.DAYS]
        columns = (
            [right for _, right in outcome.first],
            late,
            outcome.after_drift,
            outcome.important_first,
            outcome.important_strength,
        )
        print(f"| {arm} | {' | '.join(f'{mean(each):.2f}' for each in columns)} |", flush=True)
    draw(outcomes, chosen.plot)


if __name__ == "__main__":
    main()
