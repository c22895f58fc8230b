"""How well goals are heard, closed and brought up: `python -m benchmarks.faculties.goals [--tuning]`."""

import json
import sys
import tempfile
import tomllib
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import cingulum
from cingulum.mind.goals import hearing

HERE = Path(__file__).parent
NOW = datetime(2025, 1, 6, 9, tzinfo=UTC)


def _lines(name: str) -> list[dict[str, str]]:
    return [json.loads(line) for line in (HERE.parent / "turn" / name).read_text().splitlines()]


def main(tuning: bool) -> None:
    every = tomllib.loads((HERE / "goals.toml").read_text())["goals"]
    goals, part = (every[: len(every) // 2], "-tuning") if tuning else (every[len(every) // 2 :], "")
    titles, hits, tried = [each[0] for each in goals], Counter[str](), Counter[str]()

    def count(what: str, message: str, happened: object, *, wanted: bool = True) -> None:
        tried[what] += 1
        hits[what] += bool(happened)
        if tuning and bool(happened) != wanted:
            print(f"  {what}: {message}")

    ordinary = [each["message"] for each in _lines(f"messages{part}.jsonl")]
    unrelated = [each["prompt"] for each in _lines(f"prompts{part}.jsonl") if not each["wanted"]]
    for message in (*ordinary, *unrelated):
        heard = hearing.stated(message, NOW) or list(hearing.reports(message, titles, NOW))
        count("ordinary messages taken for a goal or a report", message, heard, wanted=False)
    with tempfile.TemporaryDirectory() as folder, cingulum.open(folder, clock=lambda: NOW) as brain:
        sessions = map(str, range(10_000))

        def raised(message: str) -> list[str]:
            session = next(sessions)
            brain.perceive("", session, scope="elsewhere", start=True)
            said = brain.perceive(message, session, scope="here").text
            return [each for each in titles if each in said]

        for title in titles:
            brain.goals.add(title, scope="here")
        for title, *messages in goals:
            for message in messages[:2]:
                count("statements heard", message, hearing.stated(message, NOW))
            for message in messages[2:4]:
                count("reports heard", message, [*hearing.reports(message, titles, NOW)])
            count(
                "near misses taken for reports", messages[4], [*hearing.reports(messages[4], titles, NOW)], wanted=False
            )
            for message in messages[5:]:
                count("related messages that raise the goal", message, title in raised(message))
        for message in unrelated:
            count("unrelated prompts that raise one", message, raised(message), wanted=False)
    for what, number in tried.items():
        print(f"{what}: {hits[what]} of {number}")


if __name__ == "__main__":
    main("--tuning" in sys.argv)
