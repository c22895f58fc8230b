"""Redact and screen what was read, where a secret's label and the secret are apart, and a letter may be misread."""

import re
from collections.abc import Sequence
from itertools import pairwise

from cingulum.intake.gate import Gate
from cingulum.intake.redaction import redact
from cingulum.intake.screening import screen
from cingulum.mind.perception.layout import Block

UNREADABLE = "[redacted: key-like]"
_RUN = re.compile(r"[A-Za-z\d+/=_-]{16,}")
# In a random key, more than half of all neighbours are of different sorts. In an identifier, few are.
JUMBLED = 0.4
LABEL_CHARACTERS = 40


def clean(blocks: Sequence[Block], gate: Gate) -> None:
    for block in blocks:
        block.text = gate.clean(block.text, "the image's text")
    for block in blocks:
        for label in filter(None, (block.beside.get("left"), block.beside.get("above"))):
            opening = label.text.rpartition("\n")[2].rstrip(": *") + ": "
            if len(opening) <= LABEL_CHARACTERS and not block.is_button:
                both, kinds = redact(opening + block.text)
                if kinds and both.startswith(opening) and both != opening + block.text:
                    block.text = both.removeprefix(opening)
                    gate.redacted += kinds
        for run in filter(_is_jumbled, _RUN.findall(block.text)):
            block.text = block.text.replace(run, UNREADABLE)
            gate.redacted.append("key-like")


def _is_jumbled(run: str) -> bool:
    """One misread letter, or a line break, hides a key from the rules that know its format."""
    sorts = [(each.isdigit(), each.isupper()) for each in run if each.isalnum()]
    return len(set(sorts)) == 3 and sum(one != other for one, other in pairwise(sorts)) >= JUMBLED * len(sorts)


def suspects(blocks: Sequence[Block]) -> dict[Block, str]:
    """The blocks that fail screening, and why. An instruction may run over two, or over the whole page."""
    found = {each: reason for each in blocks if (reason := _reason([each]))}
    for block, following in pairwise(blocks):
        if block in found and following.text[:1].islower():
            found.setdefault(following, found[block])
    rest = [each for each in blocks if each not in found]
    if _reason(rest):
        found |= {each: reason for pair in pairwise(rest) if (reason := _reason(pair)) for each in pair}
        rest = [each for each in rest if each not in found]
        found |= dict.fromkeys(rest, reason) if (reason := _reason(rest)) else {}
    return found


def _reason(blocks: Sequence[Block]) -> str:
    lines = [line for each in blocks for line in each.text.splitlines()]
    return " and ".join(screen("\n".join(lines)) or screen(" ".join(lines)))
