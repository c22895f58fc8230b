"""Wording that points at an earlier conversation."""

from cingulum.cognition.cues.text import either, find, plain

_ADVERB = r"(?:(?:had|have|ever|already|once|just|both|\w+ly) )?"
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
TALKED = either(
    r"talked|spoke|discussed|decided|agreed|settled|concluded|chose|picked|planned|covered|ruled out|figured out",
    r"went (?:over|with|through)|(?:landed|arrived) (?:on|at)|came up with|worked out|sketched|drafted|left off",
)
_TALK = r"(?:talk|discuss|decide|agree|settle|conclude|choose|pick|cover|say|tell|mention|try|fix|solve)"
ADVISED = r"(?:suggested|recommended|proposed|advised|mentioned|warned|explained|(?:told|showed|gave|walked) me)"
DID = either(r"\w{2,}ed|did|had|made|wrote|built|said|told|gave|found|got|ran|went|hit|saw|set|put|spent|were|chose")
EARLIER = either(
    rf"last (?:time|week|month|year|night|session|sprint|{_DAY})|yesterday|the other (?:day|week|night)",
    rf"(?:while|ages|days?|weeks?|months?|sessions?) (?:ago|back)|back (?:in|when)|on {_DAY}|previously",
    r"earlier (?:this \w+|today)|this morning|at some point",
)
CONVERSATION = r"(?:session|conversation|convo|chat|discussion|brainstorm)s?"
ASKS_TO_RECALL = either(
    r"(?:do|can|dont|youll) (?:you )?(?:still )?(?:remember|recall)|refresh my memory|rings? (?:a|any) bells?",
    r"^(?:you )?remember (?:when|how|what|why|our|that (?:\w+ ){1,3}(?:we|you|i))|^remember the [^?]*\?|think back",
    r"remind me (?:what|how|why|where|which|when|who|of|about)",
)
_ASKS_WHAT_WAS_DONE = either(
    rf"(?:what|why|how|where|when|which)(?: \w+){{0,3}} (?:did|had) we|howd we|did(?:nt)? we {_ADVERB}{_TALK}",
    rf"did(?:nt)? (?:i|you) {_ADVERB}(?:say|tell (?:you|me)|mention|suggest|recommend)|didnt (?:we|you) already",
    r"have(?:nt)? (?:we|you and i) (?:ever|already|\w+ed|seen|hit|had|run into)|did we ever|where were we",
)
_CITES = either(
    rf"(?:we|weve|you and i) {_ADVERB}{TALKED}(?! (?:to|with) )|as (?:discussed|agreed)|where (?:we|i) (?:left|were)",
    rf"(?:as|like|that) i (?:mentioned|told you)|you {_ADVERB}{ADVISED}",
    rf"(?:our|(?:in|from|during) (?:an?|the) (?:previous|last|earlier|prior|other)) (?:\w+ )?{CONVERSATION}"
    r"(?! (?:id|store|cookie|token|table|feature|widget|app|service|handling)s?\b)",
    r"(?:like|same (?:\w+ )?as|from) before(?! \w)|(?<!the )last time",
    rf"(?:continue|resume|finish|carry on|pick up|back to)\b[^.?!]{{0,40}}\b(?:(?:yesterday|{_DAY})s|from {EARLIER})",
    rf"^(?:that|the thing) (?:\w+ ){{0,3}}from {EARLIER}",
    r"i (?:told|was telling) you about|what i told you|i (?:recall|remember) (?:you|us|we)",
)
# "We shipped it last week and now it is slow" is news, so "we" and a date count only where they describe something.
_DATED = either(
    rf"(?:you|(?<=\w )(?<!and )(?<!but )(?<!since )(?<!after )we) {_ADVERB}{DID}\b[^.?!]{{0,80}}\b{EARLIER}",
    rf"{EARLIER},? you",
)


def points_back(sentence: str) -> bool:
    return bool(find(either(ASKS_TO_RECALL, _ASKS_WHAT_WAS_DONE, _CITES, _DATED), plain(sentence)))
