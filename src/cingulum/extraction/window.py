"""Cut a session into windows that a small model can read.

A model is shown what people stated. Tool calls, their output and thinking are never in a window, and the assistant's
words are only where a person answers or accepts them.
"""

import re
import textwrap
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from cingulum.cognition.cues import prose, sentences
from cingulum.cognition.fence import fenced
from cingulum.extraction import stance
from cingulum.extraction.stance import Clause
from cingulum.intake.screening import screen
from cingulum.records import StoredTurn
from cingulum.store import shelf
from cingulum.store.store import Store

# Sizes are in bytes of UTF-8, which follow tokens across scripts better than characters do.
PIECE_BYTES = 800
SENTENCE_CHARACTERS = 600
# The middle of a message that is longer than this was pasted, and is not read.
MOST_PIECES = 24
# An assistant asks, and sums up, at the end.
LEAD_CHARACTERS = 500
# Enough to find what the assistant last said, behind its tool calls.
LOOK_BACK = 4
# Clients put their own notices into the user's turn, between such tags.
_NOTICE = re.compile(r"<([a-z]+[-_][a-z_-]+)(?: [^<>]*)?>.{0,20000}?</\1>", re.DOTALL)
_NOT_PEOPLE = ("assistant", "tool", "system")


class Line(NamedTuple):
    """A piece of a person's turn, of which `text` is what they stated.

    It may answer the assistant's `lead`, or have `confirmed` it.
    """

    turn: StoredTurn
    piece: int
    text: str
    clauses: list[Clause]
    lead: StoredTurn | None = None
    lead_text: str = ""
    confirmed: bool = False


class Window(NamedTuple):
    """Reading goes on from `piece` of the turn at `position`."""

    lines: list[Line]
    position: int
    piece: int

    def shown(self) -> str:
        said = []
        for number, line in enumerate(self.lines, 1):
            said += [f"(assistant: {line.lead_text})"] if line.lead else []
            said.append(f"[{number}] {' '.join(line.turn.speaker.split())}: {line.text}")
        return fenced("\n".join(said))


def read(store: Store, session: str, position: int, piece: int, until: int, size: int) -> Window:
    """It has at least one line, unless nothing is left."""
    lines: list[Line] = []
    for line in _lines(store, session, position, until):
        if (line.turn.position, line.piece) < (position, piece):
            continue
        size -= len(f"{line.turn.speaker}{line.text}{line.lead_text}".encode())
        if size < 0 and lines:
            return Window(lines, line.turn.position, line.piece)
        lines.append(line)
    return Window(lines, until, 0)


def _lines(store: Store, session: str, position: int, until: int) -> Iterator[Line]:
    said = _said(store, session, position)
    following = next(said, None)
    while following and following[0].position < until:
        (turn, lead), following = following, next(said, None)
        text = _own_words(turn.text)
        lead_text = _ending(lead.text) if lead else ""
        confirmed = bool(lead_text) and stance.confirms(text)
        next_words = following[0].text if following and following[0].speaker == turn.speaker else ""
        pieces = _pieces(stance.read(text, next_words[:SENTENCE_CHARACTERS]))
        for number, clauses in enumerate(pieces):
            stated = " ".join(each.text for each in clauses if not each.doubt)
            if number == 0 and confirmed:
                yield Line(turn, number, stated or "Yes.", clauses, lead, lead_text, confirmed)
            elif number == 0 and stated and lead_text.endswith("?"):
                yield Line(turn, number, stated, clauses, lead, sentences(lead_text)[-1])
            elif stated:
                yield Line(turn, number, stated, clauses)


def _said(store: Store, session: str, position: int) -> Iterator[tuple[StoredTurn, StoredTurn | None]]:
    """Each turn of a person's, with what the assistant said just before it."""
    lead = None
    for turn in shelf.read(store, session, max(0, position - LOOK_BACK), page=50):
        if turn.text and turn.speaker.lower() == "assistant":
            lead = turn
        elif turn.text and turn.speaker.lower() not in _NOT_PEOPLE:
            if turn.position >= position:
                yield turn, lead
            lead = None


def _own_words(text: str) -> str:
    """Without code, quotations, a client's notices, and whatever tries to steer a model."""
    if len(text) > (most := MOST_PIECES * PIECE_BYTES):
        text = f"{prose(text)[: most // 2]}\n{prose(text)[most // 2 :][-most // 2 :]}"
    parts = (textwrap.wrap(each, SENTENCE_CHARACTERS) for each in sentences(prose(_NOTICE.sub("\n", text))))
    return "\n".join(each for each in chain.from_iterable(parts) if not screen(each))


def _ending(text: str) -> str:
    kept: list[str] = []
    for sentence in reversed(_own_words(prose(text)[-4 * LEAD_CHARACTERS :]).splitlines()):
        if sum(map(len, kept)) + len(sentence) > LEAD_CHARACTERS:
            break
        kept.insert(0, sentence)
    return " ".join(kept)


def _pieces(clauses: list[Clause]) -> list[list[Clause]]:
    pieces: list[list[Clause]] = []
    room = 0
    for clause in clauses:
        if (size := len(clause.text.encode())) > room or not pieces:
            pieces.append([])
            room = PIECE_BYTES
        pieces[-1].append(clause)
        room -= size
    return pieces
