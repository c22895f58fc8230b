"""Recognises a reply that says it does not remember."""

from cingulum.turn.audit.lazy import Lazy, words

_NOT = r"(?:do not|don't|can not|cannot|can't|couldn't|didn't|won't|am (?:not able|unable) to|no longer)"
_FILLER = r"(?:(?:really|actually|currently|quite|honestly|unfortunately|simply|just|seem to|appear to) ){0,2}"
_I = rf"\bi {_FILLER}"
_TALK = r"(?:conversations?|sessions?|chats?|discussions?|interactions?|exchanges?|threads?|messages)"
_PAST = (
    rf"(?:(?:previous|prior|past|earlier|last|other|old|older|former|\w+day's|week's) (?:\w+ )?{_TALK}"
    rf"|(?:that|those) (?:conversation|discussion|chat)s?|(?:conversation|chat|session) history"
    rf"|(?:between|across) {_TALK}"
    rf"|our {_TALK}|(?:what|anything|whatever|which \w+) (?:we|you) (?:\w+ )?"
    r"(?:discussed|decided|said|told|talked|agreed|did|chose|mentioned|worked|settled|picked)"
    r"|what was (?:\w+ )?(?:decided|discussed|agreed|said)|(?:context|memory|information|details) (?:from|of|about"
    r"|on) (?:yesterday|last \w+|earlier|before)"
    r"|last time|(?:outside|before|beyond) (?:of )?this (?:conversation|session|chat))"
)
_DENIAL = Lazy(
    rf"(?:{_I}{_NOT}|\bi'm (?:not able|unable) to) {_FILLER}(?:remember|recall|recollect)\b"
    rf"|(?:{_I}(?:have|retain|keep|hold|see|find) no|i've (?:got )?no|{_I}{_NOT} {_FILLER}(?:have|retain|keep|see"
    rf"|find))"
    r" (?:(?:any|a|the|persistent|long-term|stored|saved|prior) ){0,2}"
    r"(?:memory(?! (?:leak|usage|issue|profil|problem|limit|error|spike|growth|pressure|dump|stat|metric))|memories"
    r"|recollection|(?:records?|notes?|history) (?:of|about|on|from) (?:that|this|it|us|you|your|our|what|any|such|ever"
    r"|having|discussing|a (?:decision|conversation|discussion))\b)"
    rf"|\bi(?: {_FILLER}(?:{_NOT}|have no|lack)|'m (?:not able|unable)|'ve no)\b[^;]{{0,60}}?{_PAST}"
    rf"|{_PAST}[^;]{{0,40}}?(?:n't|not|no longer) (?:\w+ )?(?:available to me|visible to me|accessible"
    rf"|carr(?:y|ied) over"
    r"|in my (?:context|memory)|something i)"
    r"|(?:each|every) (?:new )?(?:conversation|chat|session) (?:with me )?(?:starts|begins) (?:fresh|from scratch"
    r"|anew|blank)"
    r"(?: for me|,? (?:so|and) i\b)|\bi start (?:each|every|fresh)\b|\bmy (?:memory|context) (?:doesn't|does not"
    r"|resets|is (?:reset|wiped))"
    r"|(?:doesn't|does not) ring (?:a|any) bell|\bi(?:'ve| have) forgotten|(?:\bnothing|\bnot|n't) in my memory"
    r"|\bi(?:'m| am) not aware of (?:any |us |our )?(?:previous|prior|earlier|discussing|having discussed)"
    r"|\bwe (?:haven't|have not|never) (?:discussed|talked about) (?:this|that|it)\b|\bfirst i(?:'ve| have) heard"
    r"|\b(?:this|the) (?:session|conversation|chat) (?:started|starts|began) (?:fresh|from scratch|blank)"
    r"|\bi(?: have|'ve got) nothing (?:stored|saved|on record|on file|remembered)"
    r"|\bi (?:don't|do not) have anything (?:stored|saved|on record)"
    r"|\byou (?:haven't|have not|never) (?:told me|mentioned) (?:that|this|it)\b"
    r"|\bi (?:can only see|only have access to) (?:the current|this) (?:conv|chat|sess)"
    rf"|\b(?:different|separate|another|previous|earlier) {_TALK},? (?:which|that|and) i {_NOT} (?:see|access|read)"
    rf"|\bi (?:wasn't|was not) (?:part of|in|there for) (?:that|the) {_TALK}"
    r"|^(?:sorry, )?no (?:memory|recollection) of"
)
_CONDITION = words("if|when|whenever|unless|in case|say|saying|says")
# A record that is missing from a log or a table is a finding about that place.
_ELSEWHERE = Lazy(r"\b(?:in|from) (?:the|your) (?:\w+ ){0,2}(?:logs?|database|table|repo|repository|file|output|git)\b")
_CUE = Lazy(r"n't|\bno|unable|cannot|fresh|scratch|start|anew|blank|forgot|never|lack|first|only|my ")
_LOOKED_IT_UP = Lazy(r"\bso i (?:checked|looked|read|searched|ran)")


def denies_memory(text: str) -> bool:
    match = _DENIAL.re.search(text) if _CUE(text) else None
    if match is None:
        return False
    clause = text[: match.start()].rpartition(",")[2]
    return not _CONDITION(clause) and not _LOOKED_IT_UP(text) and not _ELSEWHERE(text[match.end() :].partition(",")[0])
