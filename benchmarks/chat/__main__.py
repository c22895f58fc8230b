"""The judgements that the chat makes without a language model, on cases that they were not tuned on."""

import argparse
import json
import re
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from benchmarks import datasets
from benchmarks.splits import FITTED_ON
from cingulum.chat import routing
from cingulum.cognition.cues import past
from cingulum.turn import grounding

HERE = Path(__file__).parent
# Each measure, with whether it held for each text.
Rows = Iterator[tuple[str, list[tuple[str, bool]]]]


def _cases(name: str, tuning: bool) -> list[dict]:
    path = HERE / f"{name}{'-tuning' if tuning else ''}.jsonl"
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def questions(tuning: bool) -> Rows:
    cases = _cases("past", tuning)
    for wanted, measure in ((True, "Question for memory: recognised"), (False, "Other message: left alone")):
        yield (
            measure,
            [(each["message"], past.asks(each["message"]) == wanted) for each in cases if each["asks"] == wanted],
        )


def routes(tuning: bool) -> Rows:
    cases = _cases("routes", tuning)
    for mode in dict.fromkeys(each["mode"] for each in cases):
        messages = [each["message"] for each in cases if each["mode"] == mode]
        yield f"Message for `{mode}`: sent there", [(each, routing.route(each) == mode) for each in messages]


def replies(tuning: bool) -> Rows:
    cases = _cases("replies", tuning)
    for kind, measure in (
        ("admits", "Reply that admits not knowing: kept"),
        ("rests", "Reply that rests on what is known: kept"),
        ("invents", "Reply that invents: replaced"),
    ):
        yield measure, [(each["reply"], _is_kept(each) != (kind == "invents")) for each in cases if each["is"] == kind]


def _is_kept(case: dict) -> bool:
    return grounding.admits(case["reply"]) or grounding.rests_on(case["reply"], case["question"], case["known"])


def everyday(tuning: bool) -> Rows:
    histories = [each for each in datasets.everyday() if (each.name in FITTED_ON["everyday"]) == tuning]
    texts = [each.text for history in histories for each in history.questions if each.text.endswith("?")]
    yield "Any question put to the everyday brains: recognised", [(each, past.asks(each)) for each in texts]


def public(data: Path, tuning: bool) -> Rows:
    def asked(name: str) -> list[str]:
        return [question.text for history in datasets.read(name, data) for question in history.questions]

    # LongMemEval's preference questions ask for advice.
    own = [
        question.text
        for history in datasets.read("longmemeval", data)
        for question in history.questions
        if "preference" not in question.category and re.search(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur)\b", question.text)
    ]
    for measure, texts, wanted in (
        ("LongMemEval, in the first person: recognised", own, True),
        ("PrefEval's requests: left alone", _requests(data / "prefeval"), False),
        ("MuSiQue's questions: left alone", asked("musique"), False),
    ):
        half = [each for each in dict.fromkeys(texts) if zlib.crc32(each.encode()) % 2 == tuning]
        yield measure, [(each, past.asks(each) == wanted) for each in half]


def _requests(folder: Path) -> list[str]:
    with tarfile.open(next(folder.glob("*.tar*"))) as archive:
        files = [each for each in archive if re.search(r"explicit_preference/.*\.json$", each.name)]
        return [case["question"] for each in files for case in json.load(archive.extractfile(each))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder of public sets, for an outside check")
    parser.add_argument("--tuning", action="store_true", help="score the tuning cases, and list those that fail")
    chosen = parser.parse_args()
    parts = [each(chosen.tuning) for each in (questions, everyday, routes, replies)]
    if chosen.data:
        parts.append(public(chosen.data, chosen.tuning))
    print("| | Cases | Share |\n|---|---|---|")
    for measure, results in (row for part in parts for row in part):
        failed = [text for text, held in results if not held]
        passed = len(results) - len(failed)
        print(f"| {measure} | {passed} of {len(results)} | {passed / len(results):.0%} |")
        if chosen.tuning:
            print("".join(f"    {each!r}\n" for each in failed), end="")


if __name__ == "__main__":
    main()
