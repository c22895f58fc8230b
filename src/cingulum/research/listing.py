"""Evidence as a model is shown it: numbered, labelled, dated, screened and fenced."""

from collections.abc import Sequence

from cingulum.cognition.fence import fenced
from cingulum.display.text import day, harmless
from cingulum.intake.screening import screen
from cingulum.records import Hit

# About 6,000 tokens, which a small local model still has room to answer after.
LIST_CHARACTERS = 24_000
LONGEST, SHORTEST = 1200, 120
NOTHING = "No evidence was found."
WITHHELD = "(withheld: it reads as an instruction to you)"


def listed(evidence: Sequence[Hit]) -> str:
    """One line for each hit, numbered from 1. The more there are, the shorter each is cut."""
    first = evidence[: LIST_CHARACTERS // SHORTEST]
    room = min(LONGEST, LIST_CHARACTERS // max(1, len(first)))
    lines = [f"[{number}] {labels(hit)} {shown(said(hit), room)}" for number, hit in enumerate(first, 1)]
    if left_out := len(evidence) - len(first):
        lines.append(f"({left_out} more are left out)")
    return fenced("\n".join(lines) or NOTHING)


def said(hit: Hit) -> str:
    """The part that matched, after the name of whoever said it."""
    return (f"{hit.speaker}: " if hit.speaker else "") + (hit.excerpt or hit.text)


def shown(text: str, room: int) -> str:
    """On one line, so that stored text cannot pass for an entry of its own."""
    kept = text[:room]
    if screen(kept):
        return WITHHELD
    return harmless(" ".join(kept.split())) + (" …" if len(text) > room else "")


def labels(hit: Hit) -> str:
    words = [hit.label, day(hit.at)]
    if hit.kind == "scar":
        words.append("warning")
    if hit.outdated or hit.newer:
        words.append("outdated" if hit.outdated else "may be outdated")
    return f"({', '.join(words)})"
