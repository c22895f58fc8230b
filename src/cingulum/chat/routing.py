"""Choose a message's mode from its wording. Whatever is not recognised is `chat`, which costs the least."""

from cingulum.cognition.cues import history, past
from cingulum.cognition.cues.text import END_CHARACTERS, compiled, either, ends, find, is_long, plain, prose
from cingulum.records import Mode

# A question that needs this many words to put is seldom met by a short answer.
INVOLVED_WORDS = 45

_POLITE = either(
    r"hey|hi|ok|okay|so|and|also|now|then|first|please|pls|plz|just|actually|kindly|\w+ly|go ahead and|lets|help me",
    r"(?:can|could|would|will) you|(?:i want|i need|id like|i would like) you to|you can",
)
# What comes before the verb of an order.
_ORDER = rf"(?:^|(?<=[,:;] )|(?=(?:can|could) you ))(?:{_POLITE},? ){{0,4}}"
# "Design review went well" and "plan is to leave" open with a noun.
_AS_NOUN = (
    r"(?! (?:(?!(?:how|what|why|this|that|it|which|who|where|if)\b)\w+ )?(?:is|was|went|looks|starts|ends|has)\b)"
)
_QUESTION = r"^(?:\w+, )?(?:(?:what|how|why|where|who)s?|which|should|is|are|does|do|did|can|could|would|have|has)"
_REQUEST = _ORDER + either(
    r"give|tell|show|find|list|search|do|go|dig|dive|research|look|pull|gather|collect|compile|write|make|check|be",
    r"analy[sz]e|investigate|think|summari[sz]e|recap|review|compare|trace|explain|take|leave|use|catch|bring|walk",
    r"i (?:want|need)|id like|deep dive|put together|remind|(?:everything|all the \w+) (?:i|ive|we|weve|you|about)",
)
_TEACHES = rf"{_ORDER}(?:remember|note|(?:make|take) a note|write (?:\w+ )?down|keep in mind)(?! (?:what|when|how))"

_EXHAUSTIVE = either(
    r"(?:be|an|and) exhaustive|exhaustively|^exhaustive|no stone unturned|absolutely every\w*",
    r"every (?:single|last) (?!day|time|morning|night|week|month|year|\w+day)\w+|max(?:imum)? (?:effort|depth|mode)",
    r"(?:(?<!i )dont|(?<!i )do not|without) (?:miss|skip|omit|leave out|leaving out)\w* (?:any\w*|a single|a thing)",
    r"(?:miss|omit|skip) nothing|leav(?:e|ing) (?:nothing|anything) out|nothing is (?:miss\w+|left out)",
)
_DEPTH = _ORDER + either(
    r"(?:(?:do|give|write|provide|run|take|prepare|i want|i need|id like) (?:me )?(?:an? )?(?:[\w-]+,? ){0,2})?"
    r"(?:deep[- ](?:dive|research|analysis|look)|in[- ]depth|(?:thorough|comprehensive)(?= \w))",
    r"(?:.* and )?(?:dig|go|dive|think|look) (?:\w+ )?deep(?:ly)?|(?:thoroughly|deeply) \w+|be (?:\w+ )?thorough",
    r"(?:research|analy[sz]e|investigate|review|examine|go through|look into)\b.*\b(?:thoroughly|in[- ]depth|deeply)",
)

_STORED = either(
    r"memor(?:y|ies)(?! (?:leak|usage|limit|alloc\w+))|(?:my|your|the|that|old) (?:\w+ )?notes?",
    r"(?:entry|entries|facts?|everything|anything) (?:about|on)|(?:i|ive) (?:told you|said)",
    r"(?:what|everything|anything|all|whatever) (?:you|youve) (?:\w+ )?(?:know|have|got|saved|stored|remember)",
    r"(?:my|your) (?:saved|stored) \w+|on file",
)
_CHANGE = either(
    r"delete|remove|erase|wipe|purge|drop|clear|update|correct|fix|change|edit|replace|merge|tidy|clean|prune|dedupe",
    r"deduplicate|(?:re)?organi[sz]e|consolidate|archive|rename|amend|get rid of|scrub|pin|link|move",
)
_ACTS = either(
    rf"{_ORDER}forget(?! (?:about )?(?:it|that)(?:\W*$|,))(?= \w)|stop remembering",
    r"(?:dont|no longer) want you to (?:remember|keep)",
    rf"{_ORDER}(?:look up|recall)\b.*\b(?:and|then) (?:{_CHANGE}|save|store|add)",
    rf"{_ORDER}{_CHANGE} my (?:\w+ )?(?:address|number|name|birthday|details|preferences?)(?!.*\b(?:in|on) )",
)
_LOOKS_THEN_ACTS = rf"{_ORDER}(?:look|find|search|check|read|go through)\b.*\b(?:and|then)\b.*\b(?:{_CHANGE}|save|add)"

_SHARED = either(
    rf"(?:i|ive|we|weve|you|youve) (?:\w+ )?(?:{history.TALKED}|mentioned|said|told|learn(?:ed|t)|{history.ADVISED})",
    r"(?:have|did) (?:i|we)|you (?:know|remember|have) (?:about|on) (?:me|my|our|us)|(?<!can )(?<!could )you remember",
    rf"(?:our|past|previous|earlier) (?:\w+ )?(?:{history.CONVERSATION}|talks|decisions)",
    r"(?:my|your) (?:notes|memories)|your memory|i (?:talk|complain|mention)|where we (?:are|stand)",
    r"(?:all|every|list)(?: \w+){1,4} (?:ive|weve|we) (?:ever )?(?:\w+ed|been|made|had|read|met|seen|bought|hit|done)",
)
_GATHERS = either(
    r"everything|all(?! about)|every|(?:^|(?:a|you|please) )list|summar(?:y|i[sz]e)|sum up",
    r"recap|overview|timeline|history of",
    r"chronolog\w+|(?:what|which|the|in) order|so far|over (?:time|the)|across|total|altogether|combined|compared?",
    r"themes?|patterns?|trends?|contradict\w*|changed|evolved?|progress(?:ed)?|between|the most|gather|compile",
    r"(?:pull|put) together|(?:go|look|search) through|(?:know|remember) about|ever said|first(?=.* or )",
    r"how many (?:\w+ ){1,3}(?:have|did) (?:i|we)|(?:what|who) have (?:i|we)",
    r"(?:what|which) (?:\w+ )?(?:\w{2,}[^\Wsu]s|people) (?:have|did)",
)
_SURVEYS = either(
    r"^(?:how )?(?:has|have|did) (?:my|our) .*\b(?:chang|evolv|develop|progress|shift|improv|grow)\w*",
    r"what (?:has |have )?changed (?:\w+ )?(?:my|our)|(?:recurring|themes?|patterns?) (?:\w+ )?in (?:my|our) \w+s\W*$",
    r"catch me up|bring me up to (?:date|speed)|(?:recap|timeline|history) of (?:my|our)",
    r"list (?:all )?(?:of )?(?:my|our) \w+(?: \w+)?\W*$",
    r"(?:summari[sz]e|recap) (?:my|our) (?:\w+ )?(?:projects|goals|preferences|decisions|week|month|year|plans)",
    r"^(?:what|where|when|who)s? (?:\w+ ){0,3}the \w+ (?:who|that) \w+ed (?:my|me|our)",
)
_ADVICE = r"should|tips|advice|recommend|suggest|do you think|(?:can|could|do) i|help me"

_WORK = either(
    r"write|draft|compose|rewrite|rephrase|proofread|edit|design|architect|plan|outline|create|build|make|generate",
    r"implement|code|refactor|debug|fix|optimi[sz]e|port|convert|translate|review|critique|evaluate|assess|improve",
    r"explain|describe|teach|walk me|show me how|compare|contrast|analy[sz]e|summari[sz]e|brainstorm|weigh|rank|decide",
    r"solve|prove|derive|calculate|compute|estimate|simplify|integrate|differentiate|(?:work|figure) out|reason|choose",
    r"think (?:through|about|hard|it)|come up with|put together|break down|elaborate|research|investigate|discuss",
    r"list|provide|expand|shorten|tell me (?:more )?about(?! your| my| me)|help me(?! with something| out)",
)
_PIECE = either(
    r"essay|story|poem|limerick|sonnet|song|letter|recipe|itinerary|plan|schedule|script|function|regex|query|sql",
    r"algorithm|proof|outline|structure|architecture|guide|tutorial|examples?|template|strategy|speech|one-liner",
    r"snippet|ideas|breakdown|overview|summary|steps|tips|advice|questions|list",
)
_DEMANDS = either(
    rf"{_ORDER}{_WORK}{_AS_NOUN}(?! (?:sure|sense|it quick)\b)(?=:? \S)|step[- ]by[- ]step",
    r"(?:(?:give|tell|show|get) me|i (?:need|want)|id like|suggest|what would be) (?:an?|some|the|\d+) "
    rf"(?:[\w-]+ ){{0,3}}{_PIECE}",
    rf"^(?:an? )?{_PIECE} (?:to|for|that|about)|^(?:pros and cons|difference between)|^[\w.+#-]+ (?:vs|versus)",
    r"keeps? (?:crash|fail|exit|freez|restart|tim|throw|hang)\w*ing",
)
_HARD_QUESTION = either(
    r"why(?= \w+ \w)|how (?:do|can|could|should|would|might) (?:i|we|one|you)(?! (?:spell|say|pronounce|feel|like)|"
    r" do\W*$)",
    r"how to|how (?:does|do|did) .*\b(?:work|differ|compare|affect)|differences?|pros and cons|trade-?offs?|vs|versus",
    r"(?:should (?:i|we)|which is \w+er|better)\b.*\bor|best (?:way|approach|practice)s?|where do i (?:start|begin)",
    r"probability|derivative|integral|complexity|implications|consequences|what (?:caused|causes)|any (?:ideas|tips)",
    r"whats (?:wrong|going on with|causing)|what (?:would happen|happens) if|^if|fails?|failing|crash\w*|bug",
)
_EDITS = rf"{_ORDER}(?:{_CHANGE}|add|find|sort|parse|reverse|turn|split|count|set up|install){_AS_NOUN}(?= \w)"
_PROGRAMMING = either(
    r"python|(?:java|type)script|java|rust|sql|bash|css|html|json|yaml|regex|function|method|class|script|code|bug",
    r"array|string|loop|tests?|types?|parser|endpoint|query|rows|columns?|component|docker\w*|git",
)
_CODE = either(
    r"```|Traceback \(|\b[A-Z]\w{1,40}(?:Error|Exception)\b|\berror(?:\[\w+\]| \w+)?:|\bdef \w+\(|\) ?(?:=>|\{)",
    r"\bSELECT\b.{1,200}\bFROM\b|\b\d*[a-z]\^\d|\b\d+[a-z] ?[-+=] ?\d+ ?=",
)
# Years are left out: two of them make a question of history, not a sum.
_FIGURE = r"\b(?!(?:19|20)\d\d\b)\d+(?:[.,:]\d+)*|\b(?:two|three|four|five|six|seven|eight|nine|ten|half|twice)\b"
_QUANTITY = r"how (?:many|much|long|far|fast|old)|what|whats|when"
# One step on figures this small is done at a glance.
_SMALL_SUM = r"\D*\d\d?\D{1,14}\d\d?\W*$"


def route(message: str) -> Mode:
    said = prose(message)
    parts = [each for each in map(plain, ends(said)) if not find(_TEACHES, each) or find(_SHARED, each)]
    wants = [each for each in parts if "?" in each or find(_QUESTION, each) or find(_REQUEST, each)]
    if any(map(_acts, parts)):
        return "agent"
    # In a long message these words are as likely to have been pasted, and the two modes cost the most.
    if wants and not is_long(said):
        if any(find(_EXHAUSTIVE, each) for each in parts if each in wants or find(r"^(?:dont|do not|miss)", each)):
            return "max"
        if any(find(_DEPTH, each) for each in parts):
            return "deep"
    recalls = past.asks(message)
    if any(_gathers(each, recalls) for each in wants):
        return "research"
    if recalls:
        return "chat"
    has_code = compiled(_CODE).search(f"{message[:END_CHARACTERS]}\n{message[-END_CHARACTERS:]}")
    return "think" if has_code or any(map(_orders_work, parts)) or _is_hard(wants, " ".join(parts)) else "chat"


def _acts(sentence: str) -> bool:
    changes = find(_ORDER + _CHANGE + r"(?= \w)", sentence) or find(_LOOKS_THEN_ACTS, sentence)
    return bool(find(_ACTS, sentence) or (changes and find(_STORED, sentence)))


def _gathers(sentence: str, recalls: bool) -> bool:
    if find(_ADVICE, sentence) and not recalls:
        return False
    return bool(find(_SURVEYS, sentence) or (find(_GATHERS, sentence) and (recalls or find(_SHARED, sentence))))


def _orders_work(sentence: str) -> bool:
    return bool(find(_DEMANDS, sentence) or (find(_EDITS, sentence) and find(_PROGRAMMING, sentence)))


def _is_hard(wants: list[str], words: str) -> bool:
    if wants and len(words.split()) >= INVOLVED_WORDS:
        return True
    has_figures = len(compiled(_FIGURE).findall(words)) >= 2 and not compiled(_SMALL_SUM).match(words)
    return any(find(_HARD_QUESTION, each) or (has_figures and find(_QUANTITY, each)) for each in wants)
