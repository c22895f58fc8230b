"""Wording that lays down a rule or a taste. The sentence is stored as it is, so a doubtful one is left out."""

from cingulum.cognition.cues import own
from cingulum.cognition.cues.text import either, find, is_long, plain, prose, sentences
from cingulum.records import MAX_TITLE_CHARACTERS

FEWEST_WORDS = 3

# What may come before the first telling word of an instruction.
LEAD_IN = (
    r"(?:^|(?<=: ))(?:\w+, |(?:and|also|please|pls|just|but|oh|so|btw|fyi|remember(?: to| that)?|note that"
    r"|in this \w+,?|make sure(?: you| to)?|(?:i want|id like) you to) ){0,4}"
)
FROM_NOW = either(
    r"from (?:now|here) on|(?:going|moving) forward|henceforth|in future|for future reference|ever again",
    r"in the future(?!,? (?:we|i|it|this) (?:may|might|could|will))|(?<!the )next time",
)
NAMES_A_RULE = either(
    r"as a (?:general )?(?:rule|principle)|(?:house|standing|general|team|ground) (?:rule|style|instruction)",
    r"(?:our|my)(?: teams)? (?:convention|policy|rule|preference) (?:here )?is|the (?:rule|convention) here is",
    r"^(?:new )?rule(?=:)|rule of thumb|(?:make it a|into the) habit|under no circumstances|unless i (?:say|ask|tell)",
)
# After a bare "always" or "never", these begin a complaint or a remark, and no instruction.
_NOT_AN_ORDER = r"(?:mind|seen|heard|had|knew|thought|got|saw|been|an?|the|\w{2,}[^e]ed|\w{3,}ing|\w+[^su]s)\b"
ORDERS_ALWAYS = LEAD_IN + either(
    rf"(?:(?:you|we) (?:should|must) |we )?(?:always|never) "
    rf"(?!{_NOT_AN_ORDER})(?!(?<=we never )(?:get|got|see|did)\b)\w+",
    r"(?:dont|do not) ever|(?:every time|whenever|any ?time|each time) you|by default,? (?:use|please|always|make)",
)
TASTE = LEAD_IN + either(
    r"(?:i (?:always |generally |usually |much |really |strongly )?|(?!\w+-))(?:prefer|favou?r)"
    r"(?! (?:the|this|that|option|it|your)\b)(?= )",
    r"i (?:always|never|usually|generally) want|i like (?:my|it when)|i (?:cant stand|dislike)(?! (?:the|this|that)\b)",
    r"im not a fan of(?! (?:the|this|that)\b)",
)
_GENERALISES = either(
    r"\w+, (?:always|ever|every time|no exceptions)\W*$|for all (?:new|future)|(?:important|matters) to me that",
    r"^whenever (?!i\b)[^,]+, (?:please )?(?:tell|show|ask|run|use|add|write|update|let)",
    LEAD_IN + r"stop \w{3,}ing [^.]*\b(?:replies|answers|responses|messages|the (?:word|phrase))",
    r"^(?:please )?(?:remember|keep in mind|make a note|bear in mind)(?: that|:)? (?:we|i) (?:only|use|always|never)",
)
PASSING = either(
    r"for now|this time|today|tonight|right now|just this once|at the moment|yet",
    r"(?:for|in|on) this (?:one|task|pr|change|session|run|commit|ticket|function)|before you (?:start|begin),",
    r"for (?:this|that)\W*$",
)
_ONLY_NOW = r"(?:just|only) (?:for )?(?:today|now|this (?:once|time|session))"
_LASTING = either(FROM_NOW, NAMES_A_RULE, ORDERS_ALWAYS, TASTE, _GENERALISES)
_QUESTION = r"[^?]*\?\W*$|^(?:how|why|what|whats|where|which|is|are|does|(?:do|should|can) (?:i|we))"
_ONE_JOB = r"(?:(?:write|make|create|give me|build) an?|add|remove|delete|fix|rename|replace|convert|list|find)"
# "Never do that again" means nothing outside its conversation.
_POINTS = r"(?:do|use|try|like) (?:that|this|it)(?: again| way)?\W*$|the (?:first|second|other|last|same) one"
# What keeps happening, or never did, is a report.
_REPORTS = either(
    r"(?<=\w )(?<!you )(?<!we )(?<!i )(?<!should )(?<!must )(?<!and )(?:always|never) (?!focus|discuss)\w+[^su]s",
    r"(?:i|we|ive|weve) (?:have )?(?:always|never) "
    r"(?:\w{2,}[^e]ed|got|get|had|knew|saw|seen|understood|forget|receive)",
    r"^(?:it|the|this|my)\b.* (?:every|each) time i|i (?:recall|remember)",
    r"^from now on,? (?:the|my|it)\b.*\bi (?:cant|cannot)",
    r"(?:isnt|arent|not) \w{3,}ing|^i like (?:the|this|that|your) (?!\w+ to )\w+",
)


def is_rule(sentence: str) -> bool:
    return could_be_rule(sentence) and bool(find(_LASTING, plain(sentence)))


def is_only_for_now(said: str) -> bool:
    return bool(find(_ONLY_NOW, plain(said)))


def candidates(message: str) -> list[str]:
    """The sentences in which a rule may stand: the user's own, whole, and not taken back as only for the moment."""
    if is_long(said := prose(message)) or is_only_for_now(said):
        return []
    return [each for each in sentences(own.spoken(message)) if own.GAP not in each and each in message]


def could_be_rule(sentence: str) -> bool:
    """It is no question or report, is not only for the moment, and makes sense alone as a memory's title."""
    if len(sentence.split()) < FEWEST_WORDS or len(sentence) > MAX_TITLE_CHARACTERS:
        return False
    return not find(either(PASSING, _POINTS, _REPORTS, _QUESTION), plain(sentence))


def orders_one_job(sentence: str) -> bool:
    return bool(find(LEAD_IN + _ONE_JOB, plain(sentence)))


def tells_a_fact(sentence: str) -> bool:
    """As in "Remember my dog is called Biscuit", which is to be kept and is no rule."""
    return bool(find(LEAD_IN + r"(?:my|our|the) (?:\w+ ){1,3}(?:is|are|was|were|has|lives)", plain(sentence)))


def has_general_word(sentence: str) -> bool:
    """What tells "Write tests for every route" from "Write tests for the cart"."""
    return bool(find(r"always|never|ever|every|whenever|in general|generally|i (?:like|hate)", plain(sentence)))
