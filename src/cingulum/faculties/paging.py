"""Old turns leave the window as a summary in layers: the further back, the more turns share one line."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from cingulum.cognition import cues
from cingulum.cognition.english import FUNCTION_WORDS
from cingulum.cognition.faculty import Faculty
from cingulum.display.text import short
from cingulum.recall.pack import tokens
from cingulum.records import StoredTurn

# Each layer has this many lines, and each of its lines stands for this many times more turns than the last layer's.
LINES, WIDENING = 4, 4
LONGEST, SHORTEST = 200, 40
# Only the opening of a long turn is read, since a pasted log would outweigh all that was said.
READ_CHARACTERS = 1000
_WORD = re.compile(r"[^\W_]{3,}")


def _words(said: str) -> list[str]:
    return [word for word in _WORD.findall(said[:READ_CHARACTERS].lower()) if word not in FUNCTION_WORDS]


def _groups(turns: Sequence[StoredTurn]) -> Iterator[Sequence[StoredTurn]]:
    """Newest first."""
    end, width = len(turns), 1
    while end > 0:
        for _ in range(LINES):
            if end > 0:
                yield turns[max(0, end - width) : end]
            end -= width
        width *= WIDENING


def _gist(group: Sequence[StoredTurn], rarity: dict[str, float]) -> str:
    """A turn's most telling sentence; for several turns, the words that set them apart."""
    if len(group) == 1:
        sentences = cues.sentences(group[0].text[:READ_CHARACTERS]) or [""]
        best = max(sentences, key=lambda each: sum(rarity.get(word, 0) for word in set(_words(each))))
        return f"{group[0].speaker}: {' '.join(best.split())}"
    counts = Counter(word for turn in group for word in dict.fromkeys(_words(turn.text)))
    telling = sorted(counts, key=lambda word: -rarity[word] * (1 + math.log(counts[word])))
    return f"and {len(group) - 1} more, on: {', '.join(telling[: LONGEST // 8])}"


def _cut(line: str, characters: int) -> str:
    return line if len(line) <= characters else f"{line[:characters].rsplit(' ', 1)[0]} …"


class Paging(Faculty):
    name = "paging"

    def summarise(self, turns: Sequence[StoredTurn], budget: int) -> str | None:
        said = [turn for turn in turns if turn.speaker not in ("tool", "system") and _words(turn.text)]
        seen_in = Counter(word for turn in said for word in set(_words(turn.text)))
        rarity = {word: math.log((1 + len(said)) / count) for word, count in seen_in.items()}
        gists = [(short(group[0].id), _gist(group, rarity)) for group in _groups(said)][::-1]
        characters = LONGEST
        while gists:
            summary = "\n".join(f"{id} {_cut(gist, characters)}" for id, gist in gists)
            if tokens(summary) <= budget:
                return summary
            if characters > SHORTEST:
                characters = characters * 4 // 5
            else:
                del gists[len(gists) // 2]
        return None
