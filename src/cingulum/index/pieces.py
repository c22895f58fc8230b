"""Cut a long text into pieces small enough for one vector to stand for each."""

import re

# About 130 tokens: a passing remark still moves its piece's vector.
PIECE_CHARACTERS = 600
# Bounds the cost of one huge paste. Its pieces are then sampled evenly; every word is still indexed.
MAX_PIECES = 200

# Best first: a paragraph, a line or sentence, a word.
_BREAKS = (re.compile(r"\n\s*\n"), re.compile(r"\n|[.!?]\s|[。！？]"), re.compile(r"\s"))


def spans(text: str) -> list[tuple[int, int]]:
    """Where each piece starts and ends. Pieces are of similar length, so none is a stub."""
    found = []
    start = 0
    while (left := len(text) - start) > PIECE_CHARACTERS:
        even = left // -(-left // PIECE_CHARACTERS)
        end = _break_near(text, start + even // 2, start + even, start + PIECE_CHARACTERS)
        found.append((start, end))
        start = end
    found.append((start, len(text)))
    found = [(start, end) for start, end in found if text[start:end].strip()]
    if len(found) > MAX_PIECES:
        return [found[number * (len(found) - 1) // (MAX_PIECES - 1)] for number in range(MAX_PIECES)]
    return found


def pieces(text: str) -> list[str]:
    return [text[start:end].strip() for start, end in spans(text)]


def _break_near(text: str, earliest: int, ideal: int, latest: int) -> int:
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, earliest, latest)]:
            return min(ends, key=lambda end: abs(end - ideal))
    return ideal
