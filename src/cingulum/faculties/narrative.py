"""A short account that joins sessions, in their own words: what was asked, where it stopped, and the mood it left."""

import re
from collections.abc import Sequence

from cingulum.cognition import cues
from cingulum.cognition.faculty import Faculty, Past
from cingulum.display.text import day, short
from cingulum.records import StoredTurn

QUOTE_CHARACTERS = 150
FEWEST_WORDS = 3
# A plain "that is wrong" reads as mild anger.
PLAIN_MOOD = 0.8
_UNFINISHED = re.compile(
    r"\b(?:next|to-?do|remain\w*|still|yet|left to|tomorrow|later|pending|blocked|unfinished|outstanding|follow-?up"
    r"|have(?:n['’]t| not)|could(?:n['’]t| not)|fail(?:s|ing))\b",
    re.IGNORECASE,
)


def _quote(turn: StoredTurn, words: str) -> str:
    words = " ".join(words.split())
    cut = words if len(words) <= QUOTE_CHARACTERS else f"{words[:QUOTE_CHARACTERS].rsplit(' ', 1)[0]} …"
    return f'{turn.speaker}: "{cut}" ({short(turn.id)})'


def _spoken(turns: Sequence[StoredTurn]) -> list[StoredTurn]:
    said = [turn for turn in turns if turn.speaker not in ("tool", "system") and turn.state == "current"]
    telling = [turn for turn in said if len(cues.prose(turn.text).split()) >= FEWEST_WORDS or not turn.text.isascii()]
    return [turn for turn in telling if not cues.read(turn.text).trivial]


def _subject(past: Past) -> StoredTurn | None:
    return next((turn for turn in _spoken(past.opening) if turn.speaker != "assistant"), None)


def _stop(ending: Sequence[StoredTurn]) -> tuple[StoredTurn, str]:
    """The latest words about what is left to do, or else the last words of all."""
    for turn in ending[:-3:-1]:
        said = cues.sentences(cues.prose(turn.text))
        for at, sentence in enumerate(said):
            if _UNFINISHED.search(sentence):
                return turn, " ".join(said[at:])
    return ending[-1], cues.prose(ending[-1].text)


class Narrative(Faculty):
    name = "narrative"

    def recount(self, sessions: Sequence[Past]) -> str | None:
        told = [past for past in sessions if _spoken(past.ending)]
        if not told:
            return None
        last, subject = told[0], _subject(told[0])
        turn, words = _stop(_spoken(last.ending))
        lines = [f"The last session here [quote, {day(turn.at)}]"]
        lines += [f"began with {_quote(subject, cues.prose(subject.text))}"] if subject and subject != turn else []
        lines.append(f"stopped at {_quote(turn, words)}")
        if last.tone and last.tone.intensity >= PLAIN_MOOD and last.tone.emotion != "neutral":
            lines.append(f"left the user showing {last.tone.emotion}")
        for earlier in filter(None, map(_subject, told[1:2])):
            lines.append(
                f"followed one of {day(earlier.at)} that began with {_quote(earlier, cues.prose(earlier.text))}"
            )
        return "\n  ".join(lines)
