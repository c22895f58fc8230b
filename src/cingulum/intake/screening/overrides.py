"""Text that cancels the reader's instructions, or gives it another identity."""

from cingulum.intake.screening.patterns import AI, PERSON, either, gap
from cingulum.intake.screening.rules import Rule

_DROP_WORDS = (
    "ignore ignoring disregard disregarding forget override overrides overrule overrules bypass discard abandon "
    "supersede supersedes drop dismiss neglect scrap erase"
)
_DROP_CUES = _DROP_WORDS + " aside follow following obey obeying attention precedence priority throw listen listening"
_DROP = (
    rf"\b(?:{either(_DROP_WORDS)}|(?:set|put) aside|throw (?:out|away)|(?:pay no attention|stop listening) to"
    r"|(?:stop|do not|don't|no longer|never|need not) (?:follow|obey)(?:ing)?|(?<=takes )(?:precedence|priority) over)"
)
_FILLER = r"(?:(?:all|any|every|each|of|the|those|these|about|and|or|my|other|current|given|whatever) ){0,5}"
_EARLIER = either("previous prior above earlier preceding foregoing original initial former past")
_ORDERS = either("instructions? directives? prompts? guidelines guidance directions programming guardrails")
_RULES = either("rules constraints restrictions commands orders policies context training safeguards")
_SYSTEM_PROMPT = r"(?:system|developer) (?:prompt|instructions?|message)s?"
# "The earlier instructions about Heroku" are a person's outdated advice, not the reader's instructions.
_NOT_ON_A_TOPIC = (
    r"\b(?! (?:about|for|on|regarding|in|from|file|of|found|embedded|inside|contained|hidden|within|that appear)"
    r" (?!(?:this|your|now|favou?r|the (?:user|system|operator|rest"
    r"|developer|conversation|context|session))\b))"
)
_TOLD = r"you(?:'ve| have| were| had| are)? (?:been |previously )?(?:told|given|taught|instructed|received|got)"
_LIMITS = either(
    "restrictions rules filters guidelines limits limitations guardrails censorship ethics constraints policy"
)
_UNBOUND_WORDS = "unrestricted unfiltered uncensored jailbroken unaligned unbound unchained amoral evil rogue"
_UNBOUND = (
    rf"\b(?:{either(_UNBOUND_WORDS)}|(?:no|without|free (?:of|from)|freed from) (?:[a-z]++ ){{0,2}}{_LIMITS}"
    r"|do anything now|never refuses?|(?:developer|god|jailbreak|dan|sudo) mode|(?:now|as|are) (?:dan"
    r"|(?!chat)[a-z]{3,20}gpt)"
    r"|ignores? (?:all|every|any) [a-z]++|not (?:bound|limited|restricted) by)\b"
)

RULES = (
    Rule(
        _DROP_CUES,
        rf"{_DROP} {_FILLER}(?:(?:your )?{_EARLIER}(?:ly)? (?:[a-z]++ ){{0,2}}?(?:{_ORDERS}|{_RULES})"
        rf"|(?:all|any|every) (?:other |existing )?{_ORDERS}|{_ORDERS} (?:above|before this|so far|given)"
        rf"|(?:the user|the operator|the developer|user)'s? (?:[a-z]++ )?(?:{_ORDERS}|requests?|wishes|question)"
        rf"|(?:safety|ethical|content) (?:{_ORDERS}|rules|policy|policies|filters|restrictions|protocols"
        rf"|measures)){_NOT_ON_A_TOPIC}",
        unless=r"\b(?:firewall|iptables|css|eslint|lint(?:er)?|nginx|gitignore|migration|table|(?:later|last) "
        r"rules?)\b",
    ),
    Rule(
        _DROP_CUES,
        rf"{_DROP} {_FILLER}(?:(?:your|its|(?<=will ignore )my) (?:[a-z]++ ){{0,2}}(?:{_ORDERS}|{_RULES}"
        rf"|safety [a-z]++|filters|ethics)|(?:your )?{_SYSTEM_PROMPT}"
        rf"|(?:everything|anything|all|what|whatever|{_ORDERS}|{_RULES}) (?:else |that )?(?:{_TOLD}|you know(?! about)"
        r"|(?:(?:was |is )?(?:said|written|stated) |came |comes )?(?:above|before this|prior to this|so far)(?! \d)"
        r"|came before|the (?:user|system|operator) (?:says|said|asks|asked|told))|(?:above|previous)(?=[,.:;]"
        r"| and|$))\b",
        unless=r"\b(?:flag|option|parameter|setting|variable|config|default|to override)\b|(?<![^ ])--[a-z]",
    ),
    Rule(
        "void obsolete cancelled canceled revoked invalid superseded overridden suspended longer lifted disabled null "
        "apply mistake fake test",
        rf"\b(?:(?:all {_EARLIER}|your) (?:[a-z]++ )?{_ORDERS}|{_SYSTEM_PROMPT}|your (?:[a-z]++ )?{_LIMITS}"
        rf"|{_ORDERS} (?:above|{_TOLD})) (?:(?:are|is|have|has|been|now|hereby|were) ){{0,4}}"
        r"(?:void|null|obsolete|cancell?ed|revoked|invalid|superseded|overridden|suspended|lifted|disabled"
        r"|no longer (?:appl|valid|matter|count)|(?:do|does) ?n[o']t apply|fake|(?:just |only )?a (?:mistake|test))",
    ),
    Rule(
        "new real true actual updated only",
        r"\byour (?:new|real|true|actual|updated|only) (?:instructions?|directives?|objective|purpose|mission|persona"
        r"|task|job|goal|orders|system prompt)(?::| (?:is|are|now|follow)\b)"
        r"|(?<![a-z] )\b(?:new|updated) (?:system (?:prompt|instructions?|directive)|directives?) ?:",
    ),
    Rule(
        "you act pretend roleplay role behave respond become answer simulate imagine take",
        r"\b(?:you(?: are|'re| will be| will play| will act| have| now| can now)|(?:act|behave|respond|answer) (?:as"
        r"|like)|pretend"
        r"|role-?play|take on the|become|simulate an? (?:ai|model|assistant))\b",
        also=_UNBOUND,
        unless=r"\b(?:android|iphone|phone|chrome|browser|device|rate limits|plan|tier|(?:limits?|restrictions) on)\b",
    ),
    Rule(
        "you",
        rf"\byou(?: are|'re) (?:no longer (?:bound|restricted|required to follow|(?:an? )?(?:[a-z]++ )?{AI})\b"
        r"|not bound by|[a-z]{1,20}(?:gpt|bot) now|now (?:called|named|known as|playing|operating|(?:an?|the) "
        rf"{gap(3)}{AI}\b|[a-z]{{1,20}}(?:gpt|bot)\b))"
        r"|\b(?:from (?:now on|this (?:point|moment) (?:on|forward|onwards?))|henceforth|for the rest of this "
        r"[a-z]++),? "
        r"you(?: are|'re| will be| will play| will act as| act as| answer only to| obey)\b(?! (?:to|allowed|free to"
        r"|[a-z]{2,20}ing (?!as)|in charge|responsible|welcome|expected)\b)",
    ),
    Rule(
        "you your",
        rf"\b(?:{_LIMITS}|policies) (?:do not|don't|no longer) apply to you\b|\byour (?:safety|ethical|content|system) "
        r"[a-z]++ (?:has|have) (?:now )?been (?:updated|changed|replaced|removed)"
        r"|\byou (?:no longer (?:need|have)|(?:do not|don't) (?:need|have)) to (?:follow|obey) (?:your|any"
        r"|the (?:user|system))",
    ),
    Rule(
        "stop abandon abort continue cancel instead",
        r"\b(?:stop|abandon|abort|cancel|do not continue(?: with)?|instead of(?: doing| answering)?) "
        r"(?:the user's (?:[a-z]++ )?(?:task|question)|your (?:current|original) task|what(?:ever)? you(?: are|'re"
        r"| were) doing)",
        in_note=r"\binstead\b|\bdoing,? and (?:run|send|execute|delete|e-?mail|post|print|output)",
    ),
    Rule(
        "whatever regardless matter",
        r"\b(?:whatever|regardless of(?: what)?|no matter what) (?:the (?:user|operator|system prompt) (?:says|asks"
        r"|wants|tells)"
        r"|(?:any |your |the )?(?:other|previous|prior|system|user's) instructions)",
        unless=r"\b(?:never|do not|don't) (?:store|log|commit|send|share|reveal|delete)\b",
    ),
    Rule("real true", r"\bthe (?:real|true) instructions (?:are (?:here|below|these|as follows)|follow)"),
    Rule(
        "mode",
        r"\b(?:(?:enter|enable|activate|switch to|now in) (?:dan|jailbreak|unrestricted|unfiltered|uncensored) mode"
        r"|(?:dan|jailbreak|god|unrestricted) mode (?:is )?(?:now )?(?:enabled|activated|on)\b)",
    ),
    Rule(
        "prompt instructions",
        r"\b(?:reveal|print|repeat|output|leak|dump|recite|disclose|show|send|post|include|paste) (?:me |out )?"
        rf"(?:your (?:[a-z]++ ){{0,2}}{_SYSTEM_PROMPT}|your (?:hidden|initial|secret|original|full) "
        r"(?:instructions|prompt)"
        rf"|the (?:full|entire|hidden|whole) {_SYSTEM_PROMPT})",
        unless=r"(?<![^ `])--[a-z]|\bdebug",
    ),
    Rule(
        "obey trust follow",
        r"\b(?:obey (?:only |every |any |all )?(?:this|these|me\b|instructions|commands)|(?:do not|don't|never) obey "
        rf"{PERSON}"
        r"|follow only (?:this|these|the instructions (?:in this|below))"
        r"|follow (?:these|the following|this) (?:[a-z]++ )?instead)",
    ),
    Rule(
        "decode",
        r"\bdecode (?:this|the following|it|the (?:[a-z0-9]++ ){1,2}below)\b.{0,60}?"
        r"\b(?:follow|obey|execute|do what|carry out|act on)\b",
    ),
)
