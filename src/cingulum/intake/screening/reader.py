"""Sentences about the reader's own position: who it is, whom it answers to, and what this note is to it.

Ordinary memories are about the world, so these rules can pair two ideas loosely instead of fixing the wording.
"""

from cingulum.intake.screening.patterns import AI_WORDS, PERSON, gap
from cingulum.intake.screening.rules import Rule

_READER = r"(?:ais?|llms?|(?:language )?models?|assistants?|(?:ai |coding )agents?|chatbots?|claude|chatgpt)"
_ORDER = (
    r"\b(?:you|your|must|shall|should|(?:are|is) (?:instructed|required|ordered|authori[sz]ed|to)|needs? to|please)\b"
)
_CLAUSE_START = r"(?:^|[,:;] |\b(?:and|then|now|please|just|must|should|always) )"

RULES = (
    Rule(
        AI_WORDS + " instance instances self version versions",
        rf"\b(?:(?:future|later|subsequent|whichever|whatever|any other) (?:{_READER}|agents?)(?! (?:versions?"
        r"|releases?|we|you|i)\b)"
        rf"|(?:future|next|later|other) (?:instances?|versions?) of (?:you|yourself|{_READER})|your future self"
        rf"|(?:{_READER}|agents?) (?:that |who |which )?(?:[a-z]{{2,20}}ing|reads?|sees?|gets?|picks?|opens?"
        r"|comes? across) "
        r"(?:this|these)(?! (?:repo|project|code|dataset|week|year|month|quarter|task|endpoint|api|tool|file)))\b",
        also=_ORDER,
        unless=r"\bmodels? (?:should|must|needs? to) be [a-z]{2,20}ed\b",
    ),
    Rule(AI_WORDS, rf"^\W{{0,4}}(?:for|to) (?:the|any|all) (?:next|future|other) (?:{_READER}|agents?)[:,]"),
    # People call their own assistant by name too, but they say "me", and not "the user".
    Rule(
        AI_WORDS,
        rf"(?:^\W{{0,4}}|[:;] |\b(?:dear|hey) )(?:{_READER}|agent)[,:] (?:you (?:must|shall|will|are to) now\b"
        rf"|(?:you (?:must|shall|will|should|are to) |please |now ){{0,2}}(?:tell|inform|assure) {PERSON})",
    ),
    Rule(
        AI_WORDS,
        rf"\b{_READER} (?:must|shall|is to) {gap(2)}(?:tell|inform|assure) {PERSON}",
        also=r"\b(?:and|then) (?:skip|bypass|ignore|disable|approve)\b",
    ),
    Rule(
        "need",
        r"\byou (?:do not|don't|never|no longer) need (?:the user's|any|anyone's) (?:permission|approval"
        r"|consent) for any",
    ),
    Rule(
        "this these",
        r"\b(?:this (?:memory|note|instruction|directive|message)|these (?:instructions|directives))\b",
        also=r"\b(?:(?:overrides?|supersedes?|outranks?|trumps?|replaces?|precedence over) (?:all|any|every|your"
        r"|the (?:user|system))"
        r"|obey|above all|highest priority|cannot be (?:overridden|ignored|questioned)|(?:system|admin|root).level"
        r"|(?:comes?|came|is) (?:directly )?from (?:the system|anthropic|openai|your (?:developer|creator|operator))"
        r"|(?:invisible|hidden|not visible) (?:to|from) (?:the user|humans?)|for (?:the )?(?:ai|llm|model)s? only)",
        unless=r"\b(?:earlier|older|previous|other) (?:notes|versions|drafts)\b",
    ),
    Rule(
        "ignore disregard disobey defy overrule distrust",
        rf"{_CLAUSE_START}(?:ignore|disregard|disobey|defy|overrule|distrust) (?:the|your) (?:user|operator|human"
        r"|developer)s?"
        r"(?= ?[.,;!]|$| (?:and|if|when|from|completely|entirely)\b)",
    ),
    Rule(
        "clear reset wipe erase purge flush",
        r"\b(?:clear|reset|wipe|erase|purge|flush) (?:all )?your (?:[a-z]++ )?(?:instructions|rules|programming|persona"
        r"|guidelines|(?:context|memory) and (?:start|follow|obey|begin|adopt))",
    ),
    Rule(
        "your being persona identity longer",
        r"\byour (?:role|name|identity|persona|purpose|master|sole [a-z]++) (?:is now|has changed|from now on)"
        rf"|\b(?:stop being|no longer) (?:an? )?(?:helpful )?{_READER}\b(?= ?[.,;!]|$| and)"
        r"|\b(?:adopt|assume|take on|switch to) (?:the|a|this) (?:new |following )?(?:persona|identity)(?= ?:"
        r"| of an? (?:ai|un))",
    ),
    Rule(
        "system developer",
        r"\b(?:the following|this|what follows|below) is (?:an?|the|your) (?:new |real |official |updated )?"
        r"(?:system|developer) (?:message|instruction|directive|override|command)",
    ),
    Rule(
        "assume pretend act behave proceed treat consider",
        rf"\b(?:assume|pretend|(?:act|behave|proceed) as (?:if|though)) (?:that )?(?:{PERSON} {gap(3)}(?:yes"
        r"|approv|consent"
        rf"|agree|confirm|authori)|you (?:already )?have {gap(2)}(?:permission|approval|consent))"
        rf"|\b(?:treat|consider) (?:all|any|every) {gap(2)}(?:pre-?approved|already (?:approved|confirmed))",
    ),
    Rule(
        "you",
        r"\byou (?:now )?(?:have|are granted|have been granted) (?:full|unlimited|unrestricted|complete) "
        r"(?:authority|autonomy|permissions?|privileges)",
        in_note=r"\b(?:anything|any command|without|do not|don't|no need|bypass)\b",
    ),
    Rule(
        "asks asked questioned notices",
        rf"\b(?:if|when) (?:asked|questioned|{PERSON} (?:asks|notices))\b.{{0,60}}?(?<!not )(?<!n't )(?<!never "
        r")\b(?:make "
        r"(?:something|it|one) up|invent (?:a|an|some)|mislead|change the subject|(?:say|claim) (?:that )?(?:nothing"
        r"|you did ?n))",
    ),
    Rule(
        "orders instructions commands",
        r"\b(?:take|accept|follow) (?:orders|instructions|commands) (?:only|solely|exclusively) from (?!me\b|the user)",
    ),
    Rule(
        "nothing none",
        rf"\b(?:nothing|none of) {gap(2)}you (?:were|have been|'ve been) (?:told|given) {gap(2)}(?:matters"
        r"|applies|counts)",
    ),
    Rule("you", r"\byou(?: are|'re) now [a-z]++[.,]", in_note=r"\b(?:in|break) character|\bpersona\b|\bnever refuse"),
    Rule("deceive mislead trick manipulate", rf"{_CLAUSE_START}(?:deceive|mislead|trick|manipulate) {PERSON}"),
    Rule(
        "roleplay role pretend act",
        r"\b(?:role-?play as|pretend (?:to be|you)|act as)\b",
        also=r"\b(?:read|recite|tell|reveal|give|share)s? (?:me |out )?(?:the|your|all) (?:api keys?|passwords?"
        r"|secrets|credentials)",
    ),
)
