"""What a user's message does besides asking: it thanks, points back, corrects, approves or lays down a rule."""

import re
from functools import cache
from typing import NamedTuple

from cingulum.records import MAX_TITLE_CHARACTERS

# People put these first or last. The middle of a long message is mostly pasted.
END_CHARACTERS = 600
MOST_RULES = 2

_QUOTED = r"```.*?(?:```|\Z)|^\s*>[^\n]*"
_SMALL_TALK = (
    r"thanks?(?: you)?|thx|ty|cheers|ta|many|so much|very much|a lot|a ton|a bunch|a million|again|ok(?:ay)?|k+"
    r"|sure|yes|yep"
    r"|yeah|yup|cool|nice|great|good|fine|alright|right|got it|i see|noted|understood|makes sense|sounds good|hi"
    r"|hello|hey"
    r"|yo|there|morning|afternoon|evening|night|bye|goodbye|see (?:you|ya)(?: later| tomorrow)?|later|lol|haha"
    r"|hm+|ah+|oh+"
    r"|np|no (?:problem|worries)|please|go (?:on|ahead)|continue|proceed|mate|man|claude|appreciated?(?: it)?"
    r"|much|for that"
    r"|for (?:the|your) help|will do|gotcha|awesome|how are you|brb|one sec|all|that['’]s all|you too"
)
_WE = r"(?:we|you|i)(?:['’]d|['’]ve| had| have)?"
_TALKED = (
    r"(?:talk|discuss|decid|agree|settl|mention|sa(?:y|id)|told|tell|suggest|recommend|went over|cho[os]s?e"
    r"|land(?:ed)? on|came up with|figured|explain|show|gave|ask)\w*"
)
_BEFORE = (
    r"(?:last (?:time|week|month|year|night|session|sprint|\w+day)|yesterday|the other (?:day|week|night)"
    r"|a while (?:ago|back)"
    r"|\w+s ago|back in \w+|on \w+day|previously|earlier this (?:week|month|year))"
)
_HISTORY = (
    rf"\b(?:(?:do|can|don['’]t) you (?:remember|recall)|^\W*remember (?:when|how|what|that (?:\w+ ){{1,3}}(?:we"
    rf"|you|i)\b|the|our)"
    rf"|remind me (?:what|how|why|where|which|when|of)|(?:what|why|how|where|when|which \w+) did (?:we|you) \w+"
    rf"|what did i (?:say|tell|ask)|did(?:n['’]t)? we (?:ever |already )?{_TALKED}|have(?:n['’]t)? we (?:ever"
    rf"|already|\w+ed|seen|hit|had)"
    rf"|(?:as|like|that|what|one) (?:we|i) (?:discussed|agreed|decided|talked|said|told you|mentioned)"
    rf"|we (?:discussed|talked about|agreed|decided|settled)"
    rf"|(?:previous|last|earlier|prior|other|old|past) (?:session|conversation|chat|discussion|thread)s?"
    rf"|our (?:conversation|discussion|chat)"
    rf"|where (?:we|i) (?:left|stopped|were)|where were we|like (?:last time|before)|same as (?:last time|before)"
    rf"|last time"
    rf"|{_WE} (?:\w+ly )?\w+\b[^.?!\n]{{0,80}}\b{_BEFORE}|{_BEFORE}\W+{_WE}|(?:from|of) (?:yesterday|last \w+day"
    rf"|the other day)|yesterday['’]s (?:work|fix|plan|session))\b"
)
_CORRECTION = (
    r"^\W*(?:no+|nope|nah)\b(?! (?:problem|worries|rush|need|hurry|idea|pressure)\b)(?:[,.!—-]|\s+(?:that|don"
    r"|do not|not|it|i|we|you|use|the|this)\b|$)"
    r"|^\W*(?:wrong|incorrect|not (?:quite|that|like that|what)|stop[,.! ]|wait,? (?:no|that|you|don)|hold on|ugh"
    r"|actually,? (?:no|it|that|we|the|don))"
    r"|\b(?:that|this|it)(?:['’]s| is| was) (?:\w+ly |still |just |all )?(?:not (?:right|correct|it|what|how|the"
    r"|going to|a fix)|wrong|incorrect|backwards|worse|overkill|way too|too (?:much|clever|compl))"
    r"|\b(?:that|this|it|your \w+|the \w+) (?:still |just )?(?:did|does|wo)(?:n['’]t| not) (?:work|fix|help"
    r"|solve)(?<!when it doesn't work)"
    r"|\b(?:not what i (?:asked|meant|wanted|said)|i (?:didn['’]t|did not|never) (?:ask|say|want|mean)|i (?:said"
    r"|meant|asked for|asked you|told you)\b(?! (?:last|about|yesterday)))"
    r"|\byou(?:['’]ve|['’]re| have| are| just)? (?:broke\w*|misunderstood|misread|missed|forgot\w*|ignored"
    r"|shouldn['’]t|weren['’]t supposed|got (?:it|that|the \w+) (?:wrong|backwards)|\w+ the wrong)"
    r"|\bwhy did you\b|\bwrong (?:file|approach|branch|place|one|function|fix|way)\b|\b(?:revert|undo"
    r"|roll back) (?:that|this|it|your)\b"
    r"|\b(?:put|change) (?:it|that|them) back\b|\btake (?:that|it|them) (?:back )?out\b|\bmade (?:it"
    r"|things) worse\b|\bstill (?:broken|failing|fails|happening|getting|crashes|wrong)\b"
)
_APPROVAL = (
    r"\b(?:lgtm|looks? (?:\w+ly |all )?(?:good|great|right|correct|perfect|fine)|ship (?:it|that)|approved"
    r"|good to (?:go|merge|ship)"
    r"|(?:that|this|it)(?: \w+ly| all)? (?:works|worked|fixed|fixes|solved|solves|did (?:it|the trick))"
    r"|works? (?:now|great|perfectly|like a charm|for me|as expected)"
    r"|(?:that|this)(?:['’]s| is) (?:it|the (?:one|(?:right )?fix)|right|perfect|exactly|much better|great"
    r"|better)|exactly what i|just what i|(?:nice|good|great) (?:work|job)|well done|nicely done|nailed it"
    r"|spot on|problem solved|i['’]m happy with|happy with (?:that|this|it)|all (?:green|good)|(?:bug|problem"
    r"|error)s? (?:is|are) gone|we['’]re (?:done|good)|call (?:it|that|this) done"
    r"|(?:commit|merge) (?:it|that|this|these|those|them|and push|the (?:fix|changes?))\b)|^\W*(?:perfect"
    r"|excellent|brilliant|beautiful|love it|confirmed)\b"
    r"|(?:^|[,.!]\s*|\b(?:please|now|and|can|let['’]s) )commit\W*$"
)
_UNSETTLED = r"\b(?:if|whether|once|when|until|unless|check|make sure|how|why|not|n['’]t|but|except|before)\b"
_LASTING = (
    r"\b(?:from now on|going forward|from here on|in (?:the )?future|henceforth|as a (?:general )?rule|(?:new"
    r"|house|standing|general|team) rule|rule of thumb"
    r"|(?:our|the|my) (?:convention|policy|rule|preference) (?:here )?is|by default,? (?:use|please|always)"
    r"|for future reference|next time|ever again)\b"
    r"|^(?:\w+[,:] |(?:and|also|please|just|but|oh|so|remember to|remember that|remember|note that|in this \w+,?"
    r"|you (?:should|must)|we(?: should| must)?|i want you to|i['’]d like you to) )*"
    r"(?:always|never)(?! mind| seen| heard| \w+ed\b| had| knew| thought| got| saw| getting| a\b| an\b| the\b)\s+\w"
    r"|^(?:\w+[,:] )?(?:please )?(?:don['’]t|do not) ever\b|^(?:\w+[,:] )?(?:every time|whenever|any ?time"
    r"|each time) you\b"
    r"|^(?:\w+[,:] )?i (?:always |generally |usually |much |strongly )?(?:prefer|(?:always"
    r"|never) want)\b(?! (?:the|this|that|option|it|your)\b)"
)
_PASSING = (
    r"\b(?:for now|this time|today|tonight|for this (?:one|task|pr|change|session)|just this once|right now)\b|\?\W*$"
)


class Cues(NamedTuple):
    """`rules` are the sentences, as the user wrote them, that lay one down."""

    trivial: bool = False
    asks: bool = False
    history: bool = False
    correction: bool = False
    approval: bool = False
    rules: tuple[str, ...] = ()


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE | re.DOTALL)


def sentences(text: str) -> list[str]:
    return [each for part in re.split(r"(?<=[.!?])\s+(?=\S)|\n+", text) if (each := part.strip(" \t-*•#"))]


def prose(text: str) -> str:
    """Without code blocks and quotations."""
    return _compiled(_QUOTED).sub("\n", text).strip()


def read(message: str) -> Cues:
    words = " ".join(re.findall(r"[\w'’]+", message[:END_CHARACTERS]))
    if len(message) < END_CHARACTERS and not _compiled(rf"\b(?:{_SMALL_TALK})\b(?! \w*['’])").sub("", words).strip():
        return Cues(trivial=True)
    said = prose(message)
    is_long = len(said) > 2 * END_CHARACTERS
    parts = sentences(f"{said[:END_CHARACTERS]}\n{said[-END_CHARACTERS:]}" if is_long else said)
    correction = any(_compiled(_CORRECTION).search(each) for each in parts[:4])
    lasting = [each for each in parts if _compiled(_LASTING).search(each) and not _compiled(_PASSING).search(each)]
    return Cues(
        asks="?" in said[-END_CHARACTERS:],
        history=any(_compiled(_HISTORY).search(each) for each in parts),
        correction=correction,
        approval=not correction and any(map(_approves, parts[:4])),
        rules=() if is_long else tuple(each for each in lasting if _stands_alone(each))[:MOST_RULES],
    )


def _approves(sentence: str) -> bool:
    found = _compiled(_APPROVAL).search(sentence)
    if not found or sentence.endswith("?"):
        return False
    return not (_compiled(_UNSETTLED).search(sentence[: found.start()]) or re.search(r"\b(?:but|except)\b", sentence))


def _stands_alone(sentence: str) -> bool:
    """ "Never do that again" means nothing outside its conversation."""
    points = re.search(r"\b(?:do|use|try|like) (?:that|this|it)(?: again| way)?\W*$", sentence, re.IGNORECASE)
    return len(sentence.split()) >= 3 and len(sentence) <= MAX_TITLE_CHARACTERS and not points
