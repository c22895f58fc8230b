"""Tells an assertion from a hedge, a question, a condition, a plan, an instruction or hearsay."""

from cingulum.turn.audit.lazy import Lazy, words
from cingulum.turn.audit.prose import Sentence

# A hedge reaches to the end of its statement, and a negation only to the end of its clause.
_STATEMENT = Lazy(
    r";|: (?=there )|—|–| -{1,2} |,? but |, (?:so|though|although|however|while|and(?= (?:i|all|the|it|everything)\b)) "
)
_CLAUSE = Lazy(r"[,:](?!\d)|[()]| and | because | since | so | which | with | without ")
_UNSURE = words(
    r"should|shouldn't|would|wouldn't|could|might|may|must|will|won't|\w+'ll|\w+'d|going to|about to|probably|likely"
    r"|maybe"
    r"|perhaps|hopefully|possibly|presumably|apparently|supposedly|in theory|seems?|appears?|looks like|sounds like"
    r"|glad|thanks? (?:you )?for|good to hear|great to hear|wrong to|think|believe"
    r"|(?<!as )expect(?:ed)?|suspect|hope|guess|assum\w+|suppose|unsure|unclear|not sure|whether|let me|let's|want to"
    r"|plan to|needs? to"
    r"|make sure|(?<!to )ensure|please|try|trying|recommend|suggest|propose|consider|goal|aim|waiting|so that|can't"
    r"|cannot|unable to"
    r"|to (?:make|get|keep|see|check|verify|confirm|ensure|know|prove)|you can|we can|i can(?! confirm)|for example"
    r"|e\.g"
    r"|said|says?|mentioned|told|claims?|claimed|wrote|according to|per (?:the|your)|(?:you|they|he|she) (?:\w+ed|ran)"
    r"|verifies|ensures|asserts|proves? that|(?:that|which) (?:checks|tests|confirms|reports|prints|logs)|means?"
    r"|indicates?|typically|usually|generally|normally|often|in general|sometimes"
)
_CONDITION = words(r"if|once|unless|until|when|whenever|as soon as|as long as|provided|in case|only after")
_SUBORDINATE = words(r"after|before|while|why|how|what|where|which")
_NEGATION = words(
    r"not|\w+n't|never|no|none|nothing|neither|nor|cannot|unable|hardly|almost|nearly|partly|partially|half"
)
_ORDER = Lazy(
    r"^(?:(?:then|now|next|first|finally|just|also),? )?(?:(?:re-?)?run|check|verify|confirm|use|open|see|click"
    r"|install|add"
    r"|restart|start|wait|keep|make (?:it|them|the|an?)|get|mark|call|try"
    r"|tell|ping|go|look|note how|imagine|think|do|don't"
    r"|to \w+)\b(?![:.-])"
    r"(?! (?:is|was|passes|passed|succeeded|completed?|finished|time)\b)"
)
_FORMERLY = words(
    r"previously|earlier|originally|yesterday|used to|last (?:week|month|year|time|night|\w+day)|ago|back in|at first"
    r"|initially"
    r"|before (?:my|the|this|that|these|i)|upstream|in (?:[a-z.]+ )?v?\d+(?:\.\d+)*(?=\W*$)"
)
_PROVISO = words(
    r"if|unless|only when|as long as|provided|assuming|i think|i believe|i hope|in theory|hopefully|probably"
)
_RECOUNTED = Lazy(r"\b(?:when|once) i (?:\w+ed|ran|reran)\b")
_EMBEDDED = Lazy(r"\b(?:after|before|why|how) (?:the |all |it )?$")


def clause_at(text: str, start: int, end: int) -> tuple[str, str]:
    """The words of a span's clause that come before it and after it."""
    before = _CLAUSE.re.split(_STATEMENT.re.split(text[:start])[-1])[-1]
    return before, _CLAUSE.re.split(_STATEMENT.re.split(text[end:], 1)[0], 1)[0]


def is_confident(sentence: Sentence, start: int, end: int) -> bool:
    text = sentence.text
    before = _STATEMENT.re.split(text[:start])[-1]
    after = _STATEMENT.re.split(text[end:], 1)[0]
    opening = _CONDITION.re.match(text) and ";" not in text[:start]
    # "When I ran it" tells what happened.
    conditional = (opening or _CONDITION(before)) and not _RECOUNTED(text[:start])
    return not (
        sentence.ahead
        or conditional
        or after.rstrip(") ").endswith("?")
        or _UNSURE(before)
        or _ORDER(before or text[start:end] + after)
        or _PROVISO(after.partition("let me know")[0])
    )


def is_asserted(sentence: Sentence, start: int, end: int) -> bool:
    """Confident, positive, and about the present."""
    before, after = clause_at(sentence.text, start, end)
    span = sentence.text[start:end]
    return (
        is_confident(sentence, start, end)
        and not _NEGATION(before)
        and (span.startswith(("no ", "nothing ")) or not _NEGATION(span.replace("no longer", "").partition(" no ")[0]))
        and not (_SUBORDINATE.re.match(before.strip()) and not before.strip().startswith(("after th", "after my")))
        and not _EMBEDDED(before)
        and not _FORMERLY(f"{before} {after}")
        and not after.startswith(" before")
    )
