"""Hearing and cue firing, on model-labelled cases: python -m benchmarks.faculties.intentions [tuning|held-out].

With `unasked DATA`, it counts what is heard in LongMemEval's conversations.
"""

import sys
import tempfile
from collections import Counter
from datetime import datetime
from itertools import islice
from pathlib import Path

import cingulum
from benchmarks import datasets
from cingulum.cognition.upcoming import wall
from cingulum.mind.intentions import hearing
from cingulum.mind.intentions.entries import Intention

NOW = datetime(2025, 1, 7, 10).astimezone()
# The rules were corrected on the histories before these.
UNSEEN = range(100, 160)


def cases(section, part):
    text = Path(__file__).with_suffix(".txt").read_text().partition(f"[{section}]\n")[2].partition("\n[")[0]
    rows = [line.replace("\\n", "\n").split(" | ") for line in text.splitlines() if not line.startswith("#")]
    return rows[part == "held-out" :: 2]


def heard(speaker, label, text):
    found = (hearing.in_message if speaker == "user" else hearing.in_reply)(text, NOW)
    for each in found:
        if isinstance(each, Intention):
            return "cue" if each.cue else "loop" if label == "loop" else wall(each.due).date().isoformat()
    return "none"


def fires(brain, cue, text, session):
    reminder = brain.intentions.add("the zebra", when=cue)
    said = brain.warn(text[2:], session) if text.startswith("$ ") else brain.perceive(text, session)
    brain.intentions.cancel(reminder.id)
    return "the zebra" in said.text


def unasked(data):
    seen, said, found = set(), Counter(), Counter()
    for number, history in enumerate(islice(datasets.read("longmemeval", Path(data)), UNSEEN.stop)):
        for _, turn in (each for session in history.sessions for each in session):
            if turn.text not in seen and number in UNSEEN:
                said[turn.speaker] += 1
                found[turn.speaker] += len(
                    (hearing.in_message if turn.speaker == "user" else hearing.in_reply)(turn.text, NOW)
                )
            seen.add(turn.text)
    for speaker, count in said.items():
        print(f"{speaker}: {found[speaker]} heard in {count:,} turns")


def main(part="held-out"):
    results = [(label, heard(speaker, label, text), text) for speaker, label, text in cases("hearing", part)]
    right = sum(label == got != "none" for label, got, _ in results)
    made, meant = (sum(each[side] != "none" for each in results) for side in (1, 0))
    print(f"Hearing, {len(results)} cases: {right} right of {made} heard, and of {meant} meant")
    with tempfile.TemporaryDirectory() as folder, cingulum.open(folder, clock=lambda: NOW) as brain:
        tried = [
            (place < 2, fires(brain, cue, text, f"{cue} {place}"), f"{cue}: {text}")
            for cue, *texts in cases("cues", part)
            for place, text in enumerate(texts)
        ]
    for name, wanted in (("paraphrases", True), ("near misses", False)):
        fired = [got for label, got, _ in tried if label == wanted]
        print(f"Cues: fired on {sum(fired)} of {len(fired)} {name}")
    if part == "tuning":
        print(*(each for each in (*results, *tried) if each[0] != each[1]), sep="\n")


if __name__ == "__main__":
    unasked(sys.argv[2]) if sys.argv[1:2] == ["unasked"] else main(*sys.argv[1:])
