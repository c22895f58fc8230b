"""Hear a message's cues: by their wording and, with the default embedder, by their meaning too."""

import re
from collections import Counter
from collections.abc import Mapping

from cingulum.cognition import cues
from cingulum.cognition.cues import Cues, signs, standing, text, verdicts
from cingulum.errors import ModelUnavailable
from cingulum.models import cues as model
from cingulum.models.head import EMBEDDER
from cingulum.records import Embedder

# The opening and two sentences, each cut to this length, are all that is ever embedded.
SENTENCES_HEARD = 2
PASSAGE_CHARACTERS = 160
# They are chosen from this many sentences at each end.
END_SENTENCES = 4
# The chance at which the head is believed, as `benchmarks.turn.fit_cues` chooses them.
BARS = {"trivial": 0.75, "history": 0.65, "correction": 0.5, "approval": 0.5, "rule": 0.55}
# A trivial message is given no memories, which is too much to risk on a longer one.
TRIVIAL_WORDS = 6
# The head knows only English. It is not asked about other scripts, or about code and logs.
LEAST_PLAIN_SHARE = 0.8

_NO = re.compile(r"\W*(?:no+|nope|nah)\b\W*", re.IGNORECASE)
_DECLINES = re.compile(
    r"thanks|thank you|that['’]?s (?:all|it|fine|enough)|i['’]?ll |not (?:now|today|yet)", re.IGNORECASE
)

Heard = Mapping[str, Mapping[str, float]]


def read(message: str, embedder: Embedder | None) -> Cues:
    worded = cues.read(message)
    if worded.trivial or embedder is None or embedder.name != EMBEDDER or not (chosen := passages(message)):
        return worded
    try:
        vectors = embedder.embed(chosen)
    except ModelUnavailable:  # The recall that follows says so.
        return worded
    chances = model.chances(model.shipped(), model.inputs(chosen, vectors))
    return combined(message, worded, dict(zip(chosen, chances, strict=True)), BARS)


def read_answer(message: str, embedder: Embedder | None, *, was_asked: bool) -> Cues:
    """A "no" that declines an offer, or only takes leave, is no correction."""
    heard = read(message, embedder)
    if heard.correction and (no := _NO.match(message)):
        rest = message[no.end() :]
        if _DECLINES.match(rest) or (was_asked and not cues.read(rest).correction):
            return heard._replace(correction=False)
    return heard


def passages(message: str) -> list[str]:
    """The opening, which holds any verdict, then the sentences likeliest to hold a rule or to point back."""
    parts = _sentences(cues.prose(message))
    if len(parts) < 2:
        return [each[:PASSAGE_CHARACTERS] for each in parts]
    promises = Counter({(cut := each[:PASSAGE_CHARACTERS]): signs.promise(cut) for each in parts})
    likeliest = [each for each, promise in promises.most_common(SENTENCES_HEARD) if promise]
    return list(dict.fromkeys([_opening(parts), *likeliest]))


def combined(message: str, worded: Cues, heard: Heard, bars: Mapping[str, float]) -> Cues:
    """`heard` has the head's chances for each of the message's `passages`. They only add to what the wording shows."""
    parts = _sentences(cues.prose(message))
    opening = _opening(parts)

    def shows(cue: str, passage: str) -> bool:
        return passage in heard and heard[passage][cue] >= bars[cue]

    is_brief = opening == message.strip() and len(opening.split()) <= TRIVIAL_WORDS
    if worded == Cues() and is_brief and shows("trivial", opening):
        return Cues(trivial=True)
    corrects = shows("correction", opening) and verdicts.could_correct(opening)
    correction = worded.correction or (corrects and not worded.approval)
    approves = worded.approval or (shows("approval", opening) and verdicts.could_approve(opening))
    # An order that comes with an approval is about the finished work.
    candidates = [] if approves else [each for each in standing.candidates(message) if each in parts]
    sounds_lasting = shows("rule", opening) and not worded.correction
    meant = [each for each in candidates if shows("rule", each) and _is_lasting(each, sounds_lasting)]
    # A sentence of the opening is better judged with its neighbours.
    apart = [opening, *(each for each in heard if each not in opening)]
    return worded._replace(
        history=worded.history or any(shows("history", each) for each in apart),
        correction=correction,
        approval=approves and not correction,
        rules=tuple(dict.fromkeys([*worded.rules, *meant]))[: cues.MOST_RULES],
    )


def _is_lasting(sentence: str, message_sounds_so: bool) -> bool:
    doubtful = not message_sounds_so or standing.orders_one_job(sentence) or standing.tells_a_fact(sentence)
    return standing.could_be_rule(sentence) and (not doubtful or standing.has_general_word(sentence))


def _sentences(said: str) -> list[str]:
    parts = text.ends(said)
    del parts[END_SENTENCES:-END_SENTENCES]
    return [each for each in parts if _is_plain(each)]


def _is_plain(sentence: str) -> bool:
    plain = sum((each.isascii() and each.isalnum()) or each in " ,.!?'’" for each in sentence)
    return plain >= LEAST_PLAIN_SHARE * len(sentence)


def _opening(parts: list[str]) -> str:
    return " ".join(parts[: cues.VERDICT_SENTENCES])[:PASSAGE_CHARACTERS]
