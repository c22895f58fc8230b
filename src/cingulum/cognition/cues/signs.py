"""Kinds of wording that prove nothing alone. A sentence's vector tells mostly its subject, and these tell its stance.

The weights in `models/cues.json` follow their order: after a change, run `python -m benchmarks.turn.fit_cues`.
"""

from cingulum.cognition.cues import history, small_talk, standing, verdicts
from cingulum.cognition.cues.text import either, find, plain

_LEAD = standing.LEAD_IN
_BACK = {
    "earlier": history.EARLIER,
    "vaguely earlier": r"before|earlier|already|once|ago|again|back to|that time|originally|in the end|end up|so far",
    "conversation": rf"{history.CONVERSATION}|{history.TALKED}|discuss\w*|decision|agreement|conclusion|verdict",
    "recalling": rf"{history.ASKS_TO_RECALL}|remember|recall|remind me|forgot\w*|recap|revisit|resume|pick\w* .*up",
    "we did": rf"(?:we|weve|you and i) (?:\w+ )?{history.DID}|weve|(?:did|didnt|had|have|havent|were) we",
    "what we did": rf"(?:the|that|those|same|whatever) (?:\w+ ){{1,3}}(?:we|you|i) (?:\w+ )?{history.DID}",
    "you said": rf"you (?:\w+ )?(?:{history.ADVISED}|said|had|helped|wrote)|of yours|(?:did|didnt|werent) you",
    "i told you": r"i (?:\w+ )?(?:told|gave|showed|asked|telling|sent) you|i (?:mentioned|explained)|(?:did|have) i",
    "asks about the past": r"(?:what|whats|which|why|how|where|when) (?:\w+ ){0,3}(?:was|were|did|had)|^was",
}
_JUDGING = {
    "you did": rf"you(?:ve| have)? (?:\w+ )?(?:{history.DID}|left|lost|broke|didnt|keep)|youre|youve",
    "your": r"your|yours",
    "you": r"(?<!can )(?<!could )(?<!would )(?<!do )(?<!did )(?<!thank )you(?:re|ve|r)?(?! can| will)",
    "bare that": r"(?:^|(?<=[,.!] ))(?:thats|that (?:is|was|just|only|\w+nt|\w+s|\w+ed|made|broke|did))",
    "own doing": r"my (?:mistake|bad|fault)|i (?:pasted|gave|broke|havent|dont have|changed|forgot)|locally",
    "that is": r"^(?:\w+,? ){0,2}(?:that|thats|thatll|this|those|it|its)",
    "refuses": rf"{verdicts.REFUSES}|^(?:not|no|hm+|er|wait|sorry|actually|unfortunately)",
    "negated": r"not|isnt|arent|doesnt|didnt|wont|cant|wasnt|nothing",
    "contrast": r"\w+, not|not an?|instead|rather than|should have|supposed to|meant|opposite|the other",
    "fault": r"wrong|incorrect|worse|broke\w*|breaks|mistake\w*|flawed|bad|hack\w*|too \w+|missing|misses|lost",
    "failure": r"errors?|fail\w*|crash\w*|throws|bug|hangs|slow\w*",
    "persists": rf"{verdicts.PERSISTS}|still|same|again|as before",
    "undoes": rf"{verdicts.UNDOES}|revert|undo|redo|restore|get rid|try again",
    "restates": rf"{verdicts.RESTATES}|i (?:\w+ )?(?:asked|wanted|needed)",
    "praise": r"good|great|nice\w*|perfect\w*|love\w*|awesome|amazing|brilliant|excellent|sweet|solid|neat|clean\w*"
    r"|better|happy|beautiful|fantastic|wonderful|superb|exactly|fine",
    "success": r"works|working|worked|fixed|solved|resolve[sd]|sorted|pass(?:es|ed|ing)|green|gone|correct\w*|right"
    r"|done|finally|no more|any ?more|stable|properly|success\w*|match(?:es)?",
    "checked": r"verified|confirmed|tested|checked|reviewed|tried|ran|approved?|accept\w*|sign.off",
    "now": r"(?<=\w )now|this time",
    "release": r"commit|merge[d]?|push|ship|land|pr|pull request|publish|keep (?:it|that|this)|wrap",
    "assent": r"^(?:yes+|yep|yeah|yup|ok|okay|right|cool)",
    "thanks": r"thanks?|thx|ty|cheers|appreciate\w*",
    "greeting": small_talk.GREETING,
    "reservation": verdicts.RESERVATION,
    "condition": r"if|whether|once|until|make sure|check|ensure",
}
_LASTING = {
    "from now": rf"{standing.FROM_NOW}|{standing.NAMES_A_RULE}|in general|generally|usually|by default|default to",
    "always": r"always|never|ever",
    "orders always": rf"{standing.ORDERS_ALWAYS}|(?:should|must|i|id|we|and) (?:always|never)|, (?:always|never|ever)",
    "you each time": r"(?:when|whenever|if|before|after|time|anything|everything|\w+s) (?:you|youre)(?! \w+ed)",
    "always happens": r"(?:always|never) (?:\w+s|\w+ed|\w+ing|\w+t|see|get)|(?:is|are) (?:always|never)",
    "taste": rf"{standing.TASTE}|(?:i|im) (?:\w+ )?(?:like|love|hate|prefer|favou?r|tend|expect|partial|fan|rather)"
    r"|my (?:taste|preference|style)|to me",
    "we do": r"we (?:only |always |never |dont |do not )?(?!need|have|are|should|want|were|had|got|can)\w+(?<!ed)",
    "obliges": r"must|should|needs an?|required?|are to|(?:has|have) to|belongs?|go(?:es)? (?:in|through|under)",
    "forbids": rf"{_LEAD}(?:dont|do not|avoid|stop \w+ing|no \w+s|nobody|only)|off limits|not allowed|forbidden",
    "keeps to": rf"{_LEAD}(?:use|keep|stick|prefer|ask|treat|leave|follow|answer|reply)",
    "every": r"every|all|any|each|anything|everything|everywhere|throughout",
    "on each occasion": r"whenever|(?:every|any|each) ?time|(?:before|after|when|without|unless) (?:you|\w+ing|each"
    r"|every)",
    "in this place": r"(?:this|our|my) (?:repo\w*|projects?|codebase|team|code)|here|convention\w*|policy",
    "how to speak": r"answers|replies|responses|explanations|messages|comments|names|commits|prs|ask me|with me",
    "nothing particular": r"^(?!.*\b(?:the|this|that|these|those|it|a|an)\b)\w+ \w+ \w+",
    "one thing": r"(?:this|these|that|the) (?!repo|project|codebase|team)\w+",
}
_ASKING = {
    "task": rf"{_LEAD}(?:now |then |next )?(?:add|fix|write|make|create|implement|show|find|list|run|update|explain"
    r"|look|check|set|build|rename|convert|remove|delete|refactor|generate|investigate|help|move|replace|start)",
    "request": r"(?:can|could|would) you|(?:i|we) (?:need|want|would like)|id like|lets",
    "question": either(r"^(?:how|what|whats|why|where|which|is|are|does|do|should|can)", r"\w+(?=\?)"),
    "reports": r"^(?:the|our|my|users|customers) (?:\w+ ){1,3}(?:is|are|\w+s|doesnt|cant|never|always)",
}
_PATTERNS = (*_BACK.values(), *_JUDGING.values(), *_LASTING.values(), *_ASKING.values())
# Small talk and verdicts are brief.
WORD_COUNTS = (3, 6)


def of(passage: str) -> list[bool]:
    words = plain(passage)
    return [*(bool(find(each, words)) for each in _PATTERNS), *(len(words.split()) <= most for most in WORD_COUNTS)]


def promise(sentence: str) -> int:
    """How many hints it has of a rule or of the past, to choose which sentences deserve a vector."""
    words = plain(sentence)
    hints = [pattern for name, pattern in (_BACK | _LASTING).items() if name not in ("one thing", "always happens")]
    return sum(bool(find(each, words)) for each in hints)
