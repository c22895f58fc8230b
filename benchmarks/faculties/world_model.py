"""The world model's Brier score beside the base rate's, with each step predicted before it is seen.

python -m benchmarks.faculties.world_model [TRANSCRIPTS ...]

Transcripts are read through the importers. Simulated traces are always reported, as such. Seed 0 is for tuning.
"""

import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from statistics import fmean
from typing import NamedTuple

import cingulum
from cingulum.attention.protocol import Step
from cingulum.mind.world_model.acts import act_of
from cingulum.mind.world_model.catching_up import steps_in
from cingulum.mind.world_model.habits import Habit
from cingulum.mind.world_model.learning import Lesson, Seen
from cingulum.mind.world_model.trail import Trail
from cingulum.store import shelf

HELD_OUT_SEEDS = (1, 2, 3)
COMMANDS = ("make build", "npm run lint", "git push", "docker compose up", "./deploy.sh", "curl localhost:8000/health")


class Deed(NamedTuple):
    session: str
    scope: str
    seen: Seen


def imported(paths: Iterable[str]) -> list[Deed]:
    with tempfile.TemporaryDirectory() as folder, cingulum.open(folder, embedder="off") as brain:
        for path in paths:
            brain.import_from(path)
        store = brain._desk.store.seen_from("*")
        return [
            Deed(session.id, session.scope, each)
            for session in shelf.newest(store)[::-1]
            for each in steps_in(list(shelf.read(store, session.id)))
        ]


def simulated(seed: int, sessions: int = 40) -> Iterator[Deed]:
    """Edits break and mend the tests, each other command has a rate that can jump, and a retry mostly fails again."""
    dice, at = random.Random(seed), datetime(2025, 1, 1, tzinfo=UTC)
    rates = {each: dice.betavariate(2, 0.6) for each in COMMANDS}
    for number in range(sessions):
        at += timedelta(hours=dice.expovariate(1 / 30))
        rates = {each: dice.betavariate(2, 0.6) if dice.random() < 0.05 else rate for each, rate in rates.items()}
        is_green, steps = dice.random() < 0.85, []
        for _ in range(dice.randint(2, 8)):
            if (roll := dice.random()) < 0.45:
                is_green = dice.random() < (0.7 if is_green else 0.5)
                steps += [("edit src/app.py", True), (dice.choice(["pytest", "pytest -q", "pytest -x"]), is_green)]
            elif roll < 0.6:
                steps.append((f"python scripts/once_{dice.randrange(10**6)}.py", dice.random() < 0.7))
            else:
                command = dice.choice(COMMANDS)
                steps.append((command, worked := dice.random() < rates[command]))
                if not worked and dice.random() < 0.5:
                    steps.append((command, dice.random() < 0.3 * rates[command]))
        yield from (Deed(f"s{number}", "app", Seen(Step(action, "", ok, "other"), at)) for action, ok in steps)


def scores(deeds: Iterable[Deed]) -> dict[str, float]:
    """The rivals: the running rate, the best single rate in hindsight, and each command's running rate."""
    now, outcomes, tally = datetime.now(UTC), list[bool](), Counter[tuple[str, bool]]()
    chances: dict[str, list[float]] = {"model": [], "running rate": [], "rate by command": []}
    with tempfile.TemporaryDirectory() as folder, cingulum.open(folder, embedder="off", clock=lambda: now) as brain:
        reach, world = brain._reach(), brain.world
        for session, scope, seen in deeds:
            now, action = seen.at, seen.step.action
            if act_of(action).program:
                rate = (sum(outcomes) + 1) / (len(outcomes) + 2)
                own = tally[action, True], tally[action, False]
                chances["model"].append(world.predict(action, session=session, scope=scope).chance)
                chances["running rate"].append(rate)
                chances["rate by command"].append((own[0] + 2 * rate) / (sum(own) + 2))
                outcomes.append(seen.step.worked)
                tally[action, seen.step.worked] += 1
            with reach.ledger(Habit).writing() as page:
                Lesson(page, reach.ledger(Trail), session, scope).learn([seen], "live")
    chances["rate in hindsight"] = [fmean(outcomes)] * len(outcomes)
    briers = {name: fmean((p - o) ** 2 for p, o in zip(each, outcomes, strict=True)) for name, each in chances.items()}
    return {"commands": len(outcomes), "failures": outcomes.count(False), **briers}


def main() -> None:
    runs = {f"simulated, seed {seed}": list(simulated(seed)) for seed in HELD_OUT_SEEDS}
    if sys.argv[1:]:
        runs["transcripts"] = imported(sys.argv[1:])
    for name, deeds in runs.items():
        print(f"{name}: {len(deeds)} steps, " + ", ".join(f"{k} {v:.3g}" for k, v in scores(deeds).items()))


if __name__ == "__main__":
    main()
