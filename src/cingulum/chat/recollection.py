"""Hold an answer about the past to what memory had, so that an invention does not pass for a recollection."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel

from cingulum.cognition.fence import fenced
from cingulum.errors import Error
from cingulum.models.language.chain import Chain
from cingulum.turn import grounding

DO_NOT_KNOW = "I don't know. I found nothing about that in my memory."
UNFOUNDED = "My memory holds nothing on this, so what follows is not from it."
UNSURE = "I can't find that in my memory, though, so I am not sure of it."
# A longer reply does more than answer the question, and is worth keeping under a warning.
SHORT_REPLY = 600
NOTES_CHARACTERS, QUOTE_CHARACTERS, QUOTE_WORDS, BASIS_TOKENS = 8000, 200, 3, 120
_EXPLAIN = (
    'Say what the answer rests on. "notes": it follows from words in the notes, which you copy exactly into quote. '
    '"general": it is general knowledge, true for anyone. "nothing": neither, as for a guess about this user.'
)


class Basis(BaseModel):
    quote: str
    rests_on: Literal["nothing", "notes", "general"]


class Passed(NamedTuple):
    text: str
    notice: str = ""


def after_abstain(reply: str, question: str, known: Sequence[str], notes: str, chain: Chain) -> Passed:
    """Words cannot show that "Germany" follows from "Munich", so the model may quote the `notes` for it."""
    if reply.strip() and (grounding.admits(reply) or grounding.rests_on(reply, question, known)):
        return Passed(reply)
    if len(reply) > SHORT_REPLY:
        return Passed(f"{UNFOUNDED}\n\n{reply}")
    basis = _basis(reply, question, notes, chain) if reply.strip() else None
    if basis and basis.rests_on == "general":
        return Passed(f"{UNFOUNDED}\n\n{reply}")
    quote = " ".join(basis.quote.split()).strip('"') if basis and basis.rests_on == "notes" else ""
    if len(quote.split()) >= QUOTE_WORDS and quote in " ".join(notes.split()):
        return Passed(f'{reply}\n\nI only infer that, from "{quote[:QUOTE_CHARACTERS]}".')
    return Passed(DO_NOT_KNOW, "The model's answer rested on nothing in memory.")


def after_hits(reply: str, question: str, known: Sequence[str]) -> Passed:
    """Memory had something like an answer, such as the dog's name for the cat's. The reply has been shown."""
    if grounding.invents(reply, question, known):
        return Passed(f"{reply}\n\n{UNSURE}", "No name, number or date in the answer is in what memory found.")
    return Passed(reply)


def _basis(reply: str, question: str, notes: str, chain: Chain) -> Basis | None:
    asked = f"Notes:\n{fenced(notes[-NOTES_CHARACTERS:])}\n\nQuestion: {question}\nAnswer: {reply}"
    try:
        return chain.structured(_EXPLAIN, asked, Basis, "gate", BASIS_TOKENS)
    except Error:  # The answer is then replaced, and that is said.
        return None
