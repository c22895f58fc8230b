"""Which skills a brain drafts from sessions with a planted case among noise, and from real transcripts.

python -m benchmarks.faculties.skills [--part tune] [TRANSCRIPTS]
"""

import argparse
import random
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

import cingulum
from cingulum import Evidence
from cingulum.cognition.actions import action_of
from cingulum.mind.skills.learning.templates import fits
from cingulum.turn.practice.deeds import parts

SESSIONS, PLANTED = 10, 5
LOOKING = ("git status", "git diff", "ls src", "cat README.md", "grep -rn total src", "git log --oneline", "pwd")
DOING = (
    *("ruff format .", "mypy src", "git add -A", "git commit -m 'Step $N'", "git fetch", "mkdir -p out$N", "docker ps"),
    *("python scratch$N.py", "node tools/count.js", "curl localhost:80$N/health", "cp a$N.png docs/", "make assets"),
    *("./scripts/stats.sh", "tar czf logs$N.tgz logs", "git stash", "uv add rich", "npm run storybook"),
)
LOOP = ("tox => 1 failed, 8 passed\nAssertionError: $N", "edit src/cart.py", "tox")
SECRET = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"


def evidence(step: str, number: int) -> Evidence:
    action, _, error = step.replace("$SECRET", SECRET).replace("$N", str(number)).partition(" => ")
    return Evidence(action, error or "done", ok=not error)


def session(case: list[str], chance: random.Random) -> list[Evidence]:
    """Between two planted steps, there is looking half the time, and some other command a quarter of the time."""

    def noise(looks: float, deeds: float, most: int) -> list[Evidence]:
        kinds = [kind for kind, odds in ((LOOKING, looks), (DOING, deeds)) * most if chance.random() < odds]
        return [evidence(chance.choice(kind), chance.randint(10, 99)) for kind in kinds]

    number = chance.randint(10, 28)
    planted = [each for step in case for each in (evidence(step, number), *noise(0.5, 0.25, 1))]
    loop = [evidence(step, number) for step in LOOP if number % 2]
    return [*noise(0.7, 0.6, 4), *loop, *planted, *noise(0.7, 0.6, 4)]


def lived(brain: cingulum.Brain, scope: str, sessions: list[list[Evidence]]) -> list:
    for number, steps in enumerate(sessions):
        brain.audit("Done.", f"{scope}-{number}", steps, scope=scope)
        brain.conclude(f"{scope}-{number}")
    return [each for each in brain.skills.list(scope=scope) if each.source == "self"]


def is_exactly(skill, case: list[str]) -> bool:
    """With values that it has never seen."""
    wanted = [parts(each.action)[0] for step in case if (each := evidence(step, 29)).ok]
    return len(wanted) == len(skill.steps) and all(map(fits, [step.command for step in skill.steps], wanted))


def planted(brain: cingulum.Brain, part: str) -> None:
    cases = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())[part]
    for kind, some in cases.items():
        tally = Counter[str]()
        for number, case in enumerate(some):
            chance = random.Random(f"{part} {kind} {number}")
            having = chance.sample(range(SESSIONS), PLANTED)
            sessions = [session(case if each in having else [], chance) for each in range(SESSIONS)]
            skills = lived(brain, f"{kind}{number}", sessions)
            right = [each for each in skills if kind != "decoy" and is_exactly(each, case)][:1]
            tally.update(exact=len(right), credited=sum(each.successes > 0 for each in right))
            tally.update(other=len(skills) - len(right))
            if len(skills) != len(right) or (kind != "decoy" and not right):
                print(f"  {case[0][:50]!r}: {[[step.command for step in each.steps] for each in skills]}")
        print(f"{kind}: {len(some)} cases, {dict(tally)}")


def real(brain: cingulum.Brain, path: Path) -> None:
    """As they are, and then each three times over, which makes anything in one recur."""
    for each in sorted(path.rglob("*.json*")):
        try:
            brain.import_from(each)
        except cingulum.Error as error:
            print(f"  {each.name}: {error}")
    sessions = []
    for each in brain.sessions(scope="*"):
        turns = brain.read(each.id).turns
        actions = {call.id: action_of(call.name, call.input) for turn in turns for call in turn.tool_calls}
        results = [result for turn in turns for result in turn.tool_results if result.call in actions]
        sessions += [[Evidence(actions[each.call], each.output, each.ok) for each in results]] * bool(results)
    once, thrice = lived(brain, "once", sessions), lived(brain, "thrice", sessions * 3)
    calls = sum(map(len, sessions))
    print(f"real: {len(sessions)} sessions, {calls} calls, {len(once)} drafts, {len(thrice)} if repeated")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcripts", nargs="?", type=Path)
    parser.add_argument("--part", choices=("tune", "report"), default="report")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, cingulum.open(folder, embedder="off") as brain:
        if arguments.transcripts:
            real(brain, arguments.transcripts)
        planted(brain, arguments.part)


if __name__ == "__main__":
    main()
