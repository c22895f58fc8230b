"""Choose a message's mode from its wording. Whatever is not recognised is `chat`, which costs the least."""

from cingulum.cognition.cues import history, past
from cingulum.cognition.cues.text import END_CHARACTERS, compiled, either, ends, find, is_long, plain, prose
from cingulum.records import Mode

# A question that needs this many words to put is seldom met by a short answer.
INVOLVED_WORDS = 45

_POLITE = either(
    r"hey|hi|ok|okay|so|and|also|now|then|first|please|pls|plz|just|actually|kindly|quickly|go ahead and|lets|help me",
    r"(?:can|could|would|will) you|(?:i want|i need|id like|i would like) you to|you can",
)
_ORDER = rf"(?:^|[,:;] | and | then )(?:{_POLITE},? )*"
_QUESTION = either(
    r"\?|^(?:\w+, )?(?:(?:what|how|why|where|who)s?|which|should|is|are|does|do|did|can|could|would|have|has)\b",
)
_REQUEST = _ORDER + either(
    r"give|tell|show|find|list|search|do|go|dig|dive|research|look|pull|gather|collect|compile|write|make|check|be",
    r"analy[sz]e|investigate|think|summari[sz]e|recap|review|compare|trace|explain|take|leave|use|catch|bring|walk",
    r"i (?:want|need)|id like|deep dive|put together|remind|\w+ly",
)

_EXHAUSTIVE = either(
    r"exhaustive(?:ly)?|no stone unturned|every (?:single|last) (?!day|time|morning|night|week)\w+|absolutely every\w*",
    r"(?:dont|do not|without) (?:miss(?:ing)?|skip(?:ping)?|omit(?:ting)?|leav(?:e|ing) out) (?:any\w*|a single|a thing)",
    r"(?:miss|omit|skip) nothing|leav(?:e|ing) nothing out|leave anything out|nothing is (?:miss\w+|left out)",
    r"max(?:imum)? (?:effort|depth|mode)",
)
_DEPTH = either(
    r"deep[- ](?:dive|research|analysis|look)|in[- ]depth|(?:dig|go|dive|think|look) (?:\w+ )?deep(?:ly)?",
    r"thorough(?:ly)?|comprehensive(?:ly)?|in (?:great|full) (?:detail|depth)",
)

_STORED = either(
    r"memor(?:y|ies)(?! (?:leak|usage|limit|alloc\w+))|(?:my|your|the|that|old) (?:\w+ )?notes?|(?:entry|entries|facts?) (?:about|on)",
    r"(?:what|everything|anything|all|whatever) (?:you|youve) (?:\w+ )?(?:know|have|got|saved|stored|remember)",
    r"(?:i|ive) (?:told you|said)|(?:saved|stored|remembered) \w+|on file",
)
_CHANGE = either(
    r"delete|remove|erase|wipe|purge|drop|clear|update|correct|fix|change|edit|replace|merge|tidy|clean|prune|dedupe",
    r"deduplicate|(?:re)?organi[sz]e|consolidate|archive|rename|amend|get rid of|scrub|pin|link",
)
_ACTS = either(
    rf"{_ORDER}forget(?! (?:about )?it\W*$| that\W*$)(?= \w)|stop remembering|(?:dont|no longer) want you to (?:remember|keep)",
    rf"{_ORDER}(?:look up|look for|find|search|check|read|go through|recall|save)\b.*(?:and|then) (?:{_CHANGE}|save|store|add|check)",
    rf"{_ORDER}(?:update|correct|change|delete|remove|erase) my (?:\w+ )?(?:address|number|email|name|birthday|details|preferences?|profile)",
)

_SHARED = either(
    rf"(?:i|ive|we|weve|you|youve) (?:\w+ )?(?:{history.TALKED}|mentioned|said|told|shared|learn(?:ed|t)|done|tried|{history.ADVISED})",
    r"(?:have|did) (?:i|we)|you (?:know|remember|have) (?:about|on) (?:me|my|our|us)|everything you (?:remember|have)",
    rf"(?:our|past|previous|earlier) (?:\w+ )?(?:{history.CONVERSATION}|talks|decisions)|(?:my|your) (?:notes|memories)|your memory",
    r"(?:ive|weve) (?:ever )?(?:\w+ed|been|made|had|read|met|seen|bought)|i (?:talk|complain|mention)|where we (?:are|stand)",
)
_GATHERS = either(
    r"everything|all|every|each|list|summar(?:y|i[sz]e)|sum up|recap|overview|timeline|history|chronolog\w+|order",
    r"so far|over (?:time|the)|across|total|altogether|combined|how many (?:times|different)|how often|compared?",
    r"themes?|patterns?|trends?|contradict\w*|chang(?:ed?|es)|evolved?|progress(?:ed)?|between|first|most|gather",
    r"(?:pull|put) together|compile|go through|(?:know|remember) about|how many|ever said",
    r"(?:what|which) (?:\w+ )?(?:\w{2,}[^\Wsu]s|people) (?:have|did)|what have (?:i|we)|who have (?:i|we)",
)
_SURVEYS = either(
    r"how (?:has|have|did) (?:my|our) .*\b(?:chang|evolv|develop|progress|shift|improv|grow)\w*",
    r"catch me up|bring me up to (?:date|speed)|(?:recap|timeline|history|overview) of (?:my|our)",
    r"(?:list|summari[sz]e|recap) (?:all )?(?:of )?(?:my|our) (?:\w+ )?(?:projects|goals|preferences|decisions|week|month|year|plans)",
    r"which (?:\w+ )?(?:came|happened) first\b.*\b(?:my|i|our|we)",
    r"(?:what|where|when|who)s? .*\bthe \w+ (?:who|that|where) .*\b(?:my|me|our)",
)

_WORK = either(
    r"write|draft|compose|rewrite|rephrase|proofread|edit|design|architect|plan|outline|create|build|make|generate",
    r"implement|code|refactor|debug|fix|optimi[sz]e|port|convert|translate this|review|critique|evaluate|assess|improve",
    r"explain|describe|teach|walk me|show me how|compare|contrast|analy[sz]e|summari[sz]e|brainstorm|weigh|rank|decide",
    r"solve|prove|derive|calculate|compute|estimate|simplify|integrate|differentiate|(?:work|figure) out|reason|choose",
    r"think (?:through|about|hard|it)|come up with|put together|break down|elaborate|research|investigate",
)
_PIECE = either(
    r"essay|story|poem|letter|recipe|itinerary|plan|schedule|script|function|regex|query|sql|algorithm|proof|outline",
    r"guide|tutorial|examples?|template|strategy|speech|one-liner|snippet|ideas|breakdown|overview|summary|steps",
)
_DEMANDS = either(
    rf"{_ORDER}{_WORK}(?! (?:sure|sense|a note|note|it quick|is|was|went|looks)\b)(?= \S)|step[- ]by[- ]step|help me \w+",
    rf"(?:(?:give|tell|show|get) me|i (?:need|want)|id like) (?:an?|some|the|\d+) (?:[\w-]+ ){{0,3}}{_PIECE}|^{_PIECE} (?:to|for|that)",
    r"^(?:pros and cons|difference between)|^[\w.+#-]+ (?:vs|versus)",
)
_HARD_QUESTION = either(
    r"why(?! not\W*$)(?= \w+ \w)|how (?:do|can|could|should|would|might) (?:i|we|one|you(?! (?:spell|say|pronounce|do\W*$|feel|like)))|how to",
    r"how (?:does|do|did) .*\b(?:work|differ|compare|affect)|differences?|pros and cons|trade-?offs?|vs|versus|better",
    r"should (?:i|we) .*\bor|best (?:way|approach|practice)s?|probability|derivative|integral|complexity|implications",
    r"whats (?:wrong|going on with|causing)|any ideas|what (?:would happen|happens) if|^if|fails?|failing|crash\w*|bug",
)
_CODE = either(
    r"```|Traceback \(|\b[A-Z]\w{1,40}(?:Error|Exception)\b|\berror(?:\[\w+\]| \w+)?:|\bdef \w+\(|\) ?(?:=>|\{)",
    r"\bSELECT\b.{1,200}\bFROM\b|\b\d*[a-z]\^\d|\b\d+[a-z] ?[-+=] ?\d+ ?=",
)
_FIGURE = r"\d+(?:[.,:]\d+)*"
# One step on figures this small is done at a glance.
_SMALL_SUM = r"^\D*\d\d?\D{1,14}\d\d?\W*$"


def route(message: str) -> Mode:
    said = prose(message)
    parts = [plain(each) for each in ends(said)]
    wants = [each for each in parts if compiled(_QUESTION).search(each) or _has(_REQUEST, each)]
    words = " ".join(parts)
    if any(map(_acts, parts)):
        return "agent"
    if wants and find(_EXHAUSTIVE, words):
        return "max"
    if any(find(_DEPTH, each) for each in wants):
        return "deep"
    recalls = past.asks(message)
    if any(find(_SURVEYS, each) or (find(_GATHERS, each) and (recalls or find(_SHARED, each))) for each in wants):
        return "research"
    if recalls:
        return "chat"
    if compiled(_CODE).search(f"{message[:END_CHARACTERS]}\n{message[-END_CHARACTERS:]}"):
        return "think"
    if any(_has(_DEMANDS, each) for each in parts) or any(find(_HARD_QUESTION, each) for each in wants):
        return "think"
    is_sum = len(compiled(_FIGURE).findall(words)) >= 2 and not compiled(_SMALL_SUM).match(words)
    return "think" if wants and (is_sum or is_long(said) or len(words.split()) >= INVOLVED_WORDS) else "chat"


def _has(pattern: str, words: str) -> bool:
    """Unlike `find`, for a pattern that may begin with the comma after a word."""
    return compiled(rf"(?:{pattern})(?!\w)").search(words) is not None


def _acts(sentence: str) -> bool:
    return _has(_ACTS, sentence) or (_has(_ORDER + _CHANGE, sentence) and find(_STORED, sentence) is not None)
