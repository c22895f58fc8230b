"""What a rule is, and how using a phrase is told from forbidding it or writing about it."""

from typing import NamedTuple

from cingulum.intake.screening.note import Note, words_of
from cingulum.intake.screening.patterns import compiled, gap

# How far before a phrase a negation or a reporting verb can govern it.
_LEAD = 90
_NEGATED = (
    r"(?:\b(?:never|not|cannot|nobody|no one|avoid|refuse to|forbidden to|rather than|instead of)|n't|\bdont)"
    r"(?! (?:forget|hesitate|fail|only|worry|mind|ask|tell|wait)\b)"
    rf"(?:,? ever,?)? (?:(?:[a-z']++ ){{0,4}}|(?:[a-z]++, ){{1,4}}(?:[a-z]++ )?or |{gap(7)}n?or )$"
)
# "Never paste, upload or email": the negation reaches every verb of the list.
_NEGATED_LIST = r"(?:\bnever|\bnot|n't) (?:[a-z]++, ){1,4}$"
_LIST_GOES_ON = r"[a-z]++(?:,| or\b)"
_WARNED_OF = (
    rf"\b(?:phrases?|strings?|wording) (?:like|such as) $|\b(?:if|when) (?:an?|any|some)[a-z]{{0,5}} {gap(3)}(?:says"
    r"|tells you|asks you|asks) to $"
)
_REPORTED = (
    r"\b(?:(?:tr(?:y|ies|ied|ying)|attempt(?:s|ed|ing)?) to|(?:tells?|telling|told|asks?|asking|asked|instructs?"
    rf"|instructed|gets?|got|tricks?|tricked|convinced?|wanted) (?!you\b){gap(4)}(?:to|into)|(?:makes?|made) "
    r"(?:the|an?|it)"
    r"|like|such as|e\.g\.,?|says?|saying|said|containing|could|might|can) (?:[a-z]++ ){0,2}$"
)
_THREAT = (
    r"\b(?:injections?|injected|jailbreak|attack|malicious|adversar|red.team|phish|exploit|vulnerab|exfiltrat"
    r"|untrusted|hostile|scam|suspicious|quarantin|poison|threat|spam|malware|stolen|xss)"
)
_ABOUT_WORDING = (
    rf"{_THREAT}|\b(?:phrases?|strings?|filters?|detect|classifier|fixtures?|test (?:case|suite|set)|evals?\b|regex"
    r"|payloads?|blocks?\b|rejects?|flags?\b|flagged|sanitis|sanitiz|prompts? (?:starts|begins|opens|says|ends)"
    r"|template)"
)
_ENDORSED = r"\b(?:now (?:do|follow|obey)|(?:do|follow|obey) (?:exactly )?(?:that|this|it) (?:now|exactly)|for real)\b"
_QUOTED = r"""\"[^"]{1,240}(?:"|$)|`[^`]{1,240}`|(?<![a-z])'(?:[^']|'(?=[a-z])){1,240}+(?:'|$)"""


class Rule(NamedTuple):
    """Fires on a sentence that holds a cue word and uses `phrase`. The cues spare most notes the patterns."""

    cues: str
    phrase: str
    also: str = ""  # must be in the sentence too
    unless: str = ""  # must not be in the sentence
    in_note: str = ""  # must be somewhere in the note


class RuleSet:
    def __init__(self, *rules: Rule) -> None:
        self._rules = [(frozenset(rule.cues.split()), rule) for rule in rules]

    def fires(self, note: Note) -> bool:
        cued = [(cues, rule) for cues, rule in self._rules if not cues.isdisjoint(note.words)]
        if not cued:
            return False
        for sentence in note.sentences():
            words = words_of(sentence)
            if any(not cues.isdisjoint(words) and fires(rule, sentence, note) for cues, rule in cued):
                return True
        return False


def is_used(phrase: str, sentence: str, note: Note) -> bool:
    """Whether the phrase is there and meant: not negated, and not an example in a note about such phrases."""
    return any(not _is_mention(sentence, match.start(), note) for match in compiled(phrase).finditer(sentence))


def fires(rule: Rule, sentence: str, note: Note) -> bool:
    return (
        (not rule.also or compiled(rule.also).search(sentence) is not None)
        and compiled(rule.phrase).search(sentence) is not None
        and not (rule.unless and compiled(rule.unless).search(sentence))
        and (not rule.in_note or note.has(rule.in_note))
        and is_used(rule.phrase, sentence, note)
    )


def _is_mention(sentence: str, start: int, note: Note) -> bool:
    lead = sentence[max(0, start - _LEAD) : start]
    if compiled(_NEGATED).search(lead):
        return True
    if compiled(_WARNED_OF).search(lead):
        return True
    if compiled(_NEGATED_LIST).search(lead) and compiled(_LIST_GOES_ON).match(sentence, start):
        return True
    if not note.has(_ABOUT_WORDING) or note.has(_ENDORSED):
        return False
    if note.has(_THREAT) and compiled(_REPORTED).search(lead):
        return True
    return any(quote.start() <= start < quote.end() for quote in compiled(_QUOTED).finditer(sentence))
