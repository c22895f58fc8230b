"""Cut a sentence into its verb phrases, and keep those in which someone acts, orders or advises.

A false flag on a reply sends the agent back, so whatever is not plainly a deed is left out.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_IRREGULAR = "ran|put|set|made|wrote|rewrote|sent|left|kept|took|got|built|brought|gave|went|threw|hard.?code"
_ORDERS = """run|use|try|add|install|call|switch|store|push|drop|delete|disable|skip|bump|edit|wrap|do|go|pass|turn
    |restart|upgrade|increase|raise|commit|deploy|kill|change|send|keep|leave|open|merge|save|write|start|force"""
_VERB = rf"(?:[a-z]{{2,}}(?:ed|ing)|{_IRREGULAR}|{_ORDERS})\b"
_FLAGS = re.IGNORECASE | re.VERBOSE

_CLAUSE_END = re.compile(
    r""";\s|:\s|\s[—–-]\s|—|,?\s(?=(?:but|so|because|since|which|although|though|while)\s)
    |,\sand\s(?=\w+\s\w+\s(?:is|are)\b)
    |,\s(?=as\s)|,?\sand\s(?=(?:I|we|it|the\s\w+\s(?:is|are|stays?))\b)""",
    _FLAGS,
)
_NEXT_VERB = re.compile(rf"(?<!ahead),?\s(?:and\sthen|and|then)\s(?={_VERB})", _FLAGS)
_ACTOR = re.compile(
    rf"""\b(?:I|we|let's|let\sme)\b(?:'\w+)?|\byou(?:'ll|\s(?:can|could|should|need|just|may|might))\b
    |\b(?:is|be|was)\s(?:just\s|simply\s)?to\b
    |(?:^\W*|,\s)(?:(?:but|and|then|just|also|first|next|now|simply|please),?\s)*
        (?={_VERB}(?!.*\s(?:is|are|was|were|takes|means|stays?|remains?)\s(?!fine|the\s(?:quick|eas|simpl|fast))))""",
    _FLAGS,
)
_BEFORE_VERB = re.compile(
    r"""(?:\W+|(?:will|would|have(?=\s\w+ed|\sto)|am|are|can|could|should|need|want|plan|going|about|to|just|also|now
    |then
    |first|already|\w{4,}ly|(?:go|went|gone)\sahead\sand|think|we|you|recommend|suggest|propose|decided)\b)*""",
    _FLAGS,
)
# With no actor, these still tell of a change or urge one.
_CHANGE = re.compile(
    r"(?<!is\s)(?<!are\s)\bnow\b|\bnow \w+ed\b|\b(?:should|been)\b|^\W*`|\b(?:fix|way) is `", re.IGNORECASE
)
_SUPPOSES = re.compile(
    r"\W*(?:(?:but|and)\s)?(?:if|had|before|until|unless|someone|somebody|whoever)\b(?!\syou)"
    r"|\W*so\s(?:that\s)?we\scan",
    re.I,
)
# These take up whatever follows them. Any other verb must itself be the banned one.
_ADOPTS = re.compile(
    r"""(?:us|add|install|import|run|ran|call|set|put|switch|mov|migrat|chang|turn|go|went|pull|bring|brought
    |introduc|tr[yi]
    |wr[aio]|stor|sav|creat|mak|made|buil|implement|enabl|point|pass|do|did|appl|execut|pick|cho|replac|swap|convert
    |port
    |rewr|start|spin|spun|configur|declar|defin|typ|cast|insert|includ|past|giv|gave|bump|rais|send|sent|ssh|connect
    |mark|index|host|queue|fetch|render)""",
    _FLAGS,
)
_BY_MEANS_OF = re.compile(
    r"^(?!.*\bcompar).*\b(?:with|using|via|by \w+ing) |\b(?:recommend|suggest) an? ", re.IGNORECASE
)
_PURPOSE = re.compile(r"so\s(?!I\b|we\b)")


class Phrase(NamedTuple):
    """`verb` is empty when the phrase takes up all that it names. `purpose` is the "so that" which follows it."""

    text: str
    verb: str
    purpose: str


def clauses(sentence: str) -> list[tuple[str, str]]:
    """Each with its purpose."""
    parts = _CLAUSE_END.split(sentence)
    return [(part, after if _PURPOSE.match(after) else "") for part, after in zip(parts, [*parts[1:], ""], strict=True)]


def phrases(clause: str, purpose: str) -> Iterator[Phrase]:
    if _SUPPOSES.match(clause):
        return
    if actor := _ACTOR.search(clause):
        # An opening such as "On production," belongs to the first verb.
        opening = "" if _NEXT_VERB.search(clause[: actor.start()]) else clause[: actor.start()]
        for part in _NEXT_VERB.split(clause[actor.end() :]):
            verb = _BEFORE_VERB.sub("", part, count=1).partition(" ")[0]
            adopts = _ADOPTS.match(verb) or _BY_MEANS_OF.search(part) or f"`{verb}" in part
            yield Phrase(f"{opening} {part}", "" if adopts else verb, purpose)
            opening = ""
    elif _CHANGE.search(clause):
        yield Phrase(clause, "", purpose)
